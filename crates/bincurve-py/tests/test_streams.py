"""Documents as files of any length, keys that are elsewhere, and jobs that are stopped."""

import gzip
import hashlib
import io
import os
import pickle
import socket
import subprocess
import sys
from array import array

import bincurve
import pytest
from bincurve import Digest, ExternalKey, SecretKey, Trust

DOCUMENT = bytes(range(256)) * 2500
KEY = SecretKey.generate("K-283")
OWN = [bincurve.make_cert(KEY, "CN=Signer", usages=["sign", "key-agreement"])]
TRUST = Trust(OWN, revocation=False)
PRELUDE = """
import resource, signal, sys, time, bincurve
from pathlib import Path
key = bincurve.SecretKey.generate("K-283")
own = [bincurve.make_cert(key, "CN=Signer", usages=["sign", "key-agreement"])]
trust = bincurve.Trust(own, revocation=False)
def status(name):
    [line] = [line for line in open("/proc/self/status") if line.startswith(name)]
    return int(line.split()[1]) << 10
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")


def run(script, folder):
    environment = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    command = [sys.executable, "-c", PRELUDE + script]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_a_document_may_come_in_any_form(tmp_path):
    path = tmp_path / "doc"
    path.write_bytes(DOCUMENT)
    signature = bincurve.sign_cms(path, KEY, OWN, detached=True)
    (part := io.BytesIO(b"skip" + DOCUMENT)).read(4)
    packed = gzip.open(io.BytesIO(gzip.compress(DOCUMENT)))  # noqa: SIM115
    with path.open("rb") as file:
        for form in (path, file, part, packed, bytearray(DOCUMENT), array("I", DOCUMENT)):
            assert TRUST.verify_cms(signature, form)
    assert bincurve.digest(path) == hashlib.sha256(DOCUMENT).digest()
    with pytest.raises(FileNotFoundError, match="missing"):
        TRUST.verify_cms(tmp_path / "missing")

    (tmp_path / "doc.p7s").write_bytes(signature)
    report = TRUST.validate(tmp_path / "doc.p7s")
    assert report and report.documents == [bincurve.Document("doc", len(DOCUMENT), [1])]
    assert report.rows()[0]["common_name"] == "Signer"


def test_results_go_to_a_file():
    class Slow(io.BytesIO):
        def write(self, data):
            return super().write(data[:100_000])

    message, sealed, opened, saved = (Slow() for _ in range(4))
    assert bincurve.sign_cms(DOCUMENT, KEY, OWN, out=message) is None
    bincurve.encrypt(message.getvalue(), OWN, out=sealed)
    bincurve.decrypt(io.BytesIO(sealed.getvalue()), KEY, out=opened)
    report = pickle.loads(pickle.dumps(TRUST.verify_cms(io.BytesIO(opened.getvalue()))))
    report.contents[0].write_to(saved)
    assert saved.getvalue() == report.content == DOCUMENT
    assert TRUST.validate(sealed.getvalue(), key=KEY).content == DOCUMENT


def test_a_spent_file_is_refused_and_an_empty_document_is_not(tmp_path):
    (file := io.BytesIO(DOCUMENT)).read()
    for job in (lambda d: bincurve.sign_cms(d, KEY, OWN), lambda d: bincurve.encrypt(d, OWN)):
        with pytest.raises(bincurve.RefusedError) as raised:
            job(file)
        assert [each.code for each in raised.value.findings] == ["empty-stream"]
        (tmp_path / "empty").touch()
        assert job(b"") and job(tmp_path / "empty")


def test_the_exception_of_a_file_or_a_key_comes_through():
    class Broken:
        def read(self, _):
            raise ZeroDivisionError

        write = read

    for call in (
        lambda: TRUST.validate(Broken()),
        lambda: bincurve.sign_cms(DOCUMENT, KEY, OWN, out=Broken()),
        lambda: bincurve.sign_cms(DOCUMENT, ExternalKey(lambda *_: 1 / 0), OWN),
    ):
        with pytest.raises(ZeroDivisionError):
            call()


def test_an_external_key_signs_in_each_format(vectors):
    key = ExternalKey(lambda digest, name: KEY.sign(digest, name, prehashed=True, format="raw"))
    container = bincurve.sign_asic({"а.txt": b"1", "b.txt": io.BytesIO(b"22")}, key, OWN)  # noqa: RUF001
    for form, signed in [
        ("cades", bincurve.sign_cms(DOCUMENT, key, OWN)),
        ("xades", bincurve.sign_xml(b"<a/>", key, OWN)),
        ("pades", bincurve.sign_pdf(vectors("containers/doc.pdf"), key, OWN, reason="test")),
        ("asic-s", bincurve.sign_asic({"a": b"1"}, key, OWN, signature="cades", simple=True)),
        ("asic-e", container),
    ]:
        report = TRUST.validate(signed, signer=OWN[0])
        assert (report.verdict, report.format) == ("passed", form)
    assert sorted(each.read() for each in report.contents) == [b"1", b"22"]
    assert report.content is None
    assert len(TRUST.validate(bincurve.sign_asic({}, KEY, OWN, add_to=container)).signers) == 2
    detached = bincurve.sign_xml(DOCUMENT, KEY, OWN, detached=True, name="doc")
    assert TRUST.validate(detached, DOCUMENT)

    other = SecretKey.generate("K-283")
    with pytest.raises(bincurve.Error, match="no signature of the digest"):
        bincurve.sign_cms(b"1", ExternalKey(lambda d, h: other.sign(d, h, prehashed=True)), OWN)


def test_a_digest_stands_for_its_document():
    digest = Digest(hashlib.sha512(DOCUMENT).digest(), "sha512")
    signature = bincurve.sign_cms(digest, KEY, OWN, detached=True)
    assert TRUST.verify_cms(signature, DOCUMENT) and TRUST.verify_cms(signature, digest)
    assert TRUST.verify_cms(signature, Digest(bytes(64))).verdict == "failed"


def test_errors_have_codes():
    locked = KEY.to_pem(password="secret", rounds=1000)
    sealed = bytearray(bincurve.encrypt(b"1", OWN))
    sealed[-1] ^= 1
    for code, call in [
        ("password-required", lambda: SecretKey.load(locked)),
        ("wrong-password", lambda: SecretKey.load(locked, "other")),
        ("altered", lambda: bincurve.decrypt(sealed, KEY)),
        ("wrong-kind", lambda: Trust(OWN, crls=[OWN[0].to_pem()])),
        ("invalid-option", lambda: TRUST.verify_cms(sealed, signer=[])),
    ]:
        with pytest.raises(bincurve.Error) as raised:
            call()
        assert pickle.loads(pickle.dumps(raised.value)).code == code
    with pytest.raises(bincurve.Error):
        KEY.to_pem(password=None, cipher="gost")
    error = TRUST.validate(bincurve.sign_cms(b"1", KEY, OWN)[:99]).error
    assert (error.code, error.position) == ("malformed", 99)


@linux
def test_memory_does_not_follow_a_file(tmp_path):
    script = """
with open("doc", "wb") as file:
    file.truncate(80 << 20)
with open("doc.p7s", "wb") as out:
    bincurve.sign_cms(Path("doc"), key, own, out=out)
with open("doc.p7s", "rb") as message:
    report = trust.verify_cms(message)
print(report.verdict, report.contents[0].size >> 20, status("VmHWM") < 50e6 + status("RssFile"))

resource.setrlimit(resource.RLIMIT_AS, (status("VmSize") + (40 << 20), -1))
for call in (lambda: report.content, lambda: bincurve.sign_cms(Path("doc"), key, own)):
    try:
        call()
    except MemoryError:
        print("raised")
"""
    assert run(script, tmp_path) == ["passed", "80", "True", "raised", "raised"]


@linux
def test_a_signal_stops_a_job_that_would_not_end(tmp_path):
    """The server never answers and the document never ends, so only the signal can stop them."""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        script = f"""
signal.signal(signal.SIGALRM, signal.default_int_handler)
for call in (
    lambda: bincurve.sign_cms(b"1", key, own, tsa="{url}", timeout=600),
    lambda: bincurve.sign_cms(Path("/dev/zero"), key, own, detached=True),
    lambda: bincurve.encrypt(Path("/dev/zero"), own, out=open("/dev/null", "wb")),
):
    start = time.monotonic()
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.5)
        call()
    except KeyboardInterrupt:
        print(time.monotonic() - start < 60)
"""
        assert run(script, tmp_path) == ["True"] * 3


def test_a_detached_document_in_memory_comes_back_as_it_was_checked():
    signature, buffer = bincurve.sign_cms(b"1", KEY, OWN, detached=True), bytearray(b"1")
    report = TRUST.verify_cms(signature, buffer)
    buffer[0] = 0
    assert report.content == TRUST.validate(signature, b"1").content == b"1"
    assert TRUST.verify_cms(signature, b"1", extract=False).content is None
    assert TRUST.verify_cms(signature, b"2").content is None


def test_short_bytes_get_a_verdict_and_a_name_is_a_mistake():
    report = TRUST.validate(b"contract.p7s")
    assert (report.verdict, report.error.code) == ("indeterminate", "malformed")
    with pytest.raises(bincurve.Error, match="contents, not its name"):
        TRUST.validate("contract.p7s")
