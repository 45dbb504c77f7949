"""The jobs on documents, and the table that every front end runs."""

import ctypes
import io
import json
import subprocess
import time
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path

import pytest
from test_library import CODE, DER, LIBRARY, VECTORS, call

TABLE = Path(__file__).parents[2] / "bincurve/tests/front-ends.json"
READ = CFUNCTYPE(c_int64, c_void_p, c_void_p, c_size_t)
SEEK = CFUNCTYPE(c_int64, c_void_p, c_int64, c_int)
WRITE = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)
SIGN = CFUNCTYPE(c_int, *[c_void_p] * 2, c_size_t, c_char_p, c_void_p, c_size_t, POINTER(c_size_t))
FETCH = CFUNCTYPE(c_int, c_void_p, c_char_p, c_int, c_char_p, c_void_p, c_size_t, WRITE, c_void_p)
LIBRARY.bincurve_job_report.restype = c_char_p
SIGNING = "../faults/signing/"


def read(name):
    return (VECTORS / name).read_bytes()


def sized(data):
    return data, c_size_t(len(data))


class Job:
    """Keeps alive all that the library borrows."""

    def __init__(self, **options):
        self.handle, self.trust, self.kept = c_void_p(), c_void_p(), []
        assert LIBRARY.bincurve_job_new(byref(self.handle)) == 0
        for name, value in options.items():
            text = "true" if value is True else value
            self.give("set", name.replace("_", "-").encode(), text.encode())

    def __del__(self):
        LIBRARY.bincurve_job_free(self.handle)
        LIBRARY.bincurve_trust_free(self.trust)

    def give(self, function, *arguments):
        self.kept.append(arguments)
        assert getattr(LIBRARY, f"bincurve_job_{function}")(self.handle, *arguments) == 0

    def certificates(self, kind, data):
        self.give("add_certificates", CODE[kind], *sized(data))

    def input(self, role, data, name=None):
        self.give("add_bytes", CODE[role], name, *sized(data))

    def stream(self, role, file, name=None, seeks=True):
        def take(_, out, size):
            piece = file.read(min(size, 1000))
            ctypes.memmove(out, piece, len(piece))
            return len(piece)

        seek = SEEK(lambda _, offset, whence: file.seek(offset, whence)) if seeks else None
        self.give("add_stream", CODE[role], name, READ(take), seek, None)

    def trusts(self, flags, **files):
        assert LIBRARY.bincurve_trust_new(byref(self.trust), flags) == 0
        for kind, each in files.items():
            for data in each:
                assert LIBRARY.bincurve_trust_add(self.trust, CODE[kind], *sized(data)) == 0

    def written(self, function, *arguments):
        pieces = []
        write = WRITE(lambda _, data, size: pieces.append(ctypes.string_at(data, size)) or 0)
        status = getattr(LIBRARY, f"bincurve_job_{function}")(self.handle, *arguments, write, None)
        return status, b"".join(pieces)

    def run(self, job):
        """The status, the report and the result."""
        now = c_int64(int(time.time()))
        if job == "validate":
            status, result = LIBRARY.bincurve_job_validate(self.handle, self.trust, now), None
        else:
            arguments = {"encrypt": [now], "decrypt": []}.get(job, [self.trust, now])
            status, result = self.written(job, *arguments)
        return status, json.loads(LIBRARY.bincurve_job_report(self.handle)), result


def keys_of(data, password):
    for entry in (b"1", b"2"):
        key = (ctypes.c_uint64 * 48)()
        secret = sized(password.encode()) if password else (None, c_size_t(0))
        if LIBRARY.bincurve_store_key(key, *sized(data), *secret, None, c_size_t(0), entry) == 0:
            yield key


def in_c(step, file):
    names = [
        "detached",
        "transport",
        "allow_expired",
        "level",
        "cipher",
        "at",
        "text",
        "time_stamp",
    ]
    options, job = {name: step[name] for name in names if name in step}, step["job"]
    if job in ("check", "verify-cms", "validate"):
        options |= {} if job == "validate" else {"cms_only": True}
        options |= {"signatures_only": True} if job == "check" else {}
        job = "validate"
    made = Job(**options)
    kinds = {"ANCHORS": "trust", "CERTIFICATES": "certs", "CRLS": "crl"}
    flags = CODE["NO_REVOCATION"] if step.get("no_revocation") else 0
    made.trusts(flags, **{kind: map(read, step.get(key, [])) for kind, key in kinds.items()})
    for name in step.get("cert", []):
        made.certificates("CERTIFICATES", read(name))
    for key, kind in (("signer", "SIGNER"), ("to", "RECIPIENT")):
        if key in step:
            made.certificates(kind, read(step[key]))
    for key in keys_of(read(step["key"]), step.get("password")) if "key" in step else []:
        made.give("add_key", key)
    if file:
        made.input("MESSAGE", file)
    if "content" in step:
        made.stream("DOCUMENT", io.BytesIO(read(step["content"])))

    status, report, result = made.run(job)
    counted = [f for f in report["findings"] if f["effect"] in ("failed", "indeterminate")]
    codes = {"codes": sorted({finding["code"] for finding in counted})}
    if "verdict" in report:
        assert (status == 0) == report["valid"]
        documents = [made.written("extract", c_size_t(i)) for i in range(len(report["contents"]))]
        assert made.written("extract", c_size_t(len(documents)))[0] == CODE["UNKNOWN_ENTRY"]
        found = {key: report[key] for key in ("verdict", "valid")}
        return found | codes | {"sizes": [len(data) for _, data in documents]}, None
    assert (status == 0) == (report["error"] is None)
    if status:
        return {"error": report["error"]["code"]} | (codes if counted else {}), None
    return {"sizes": [len(result)]} if job == "decrypt" else {}, result


@pytest.mark.parametrize("case", json.loads(TABLE.read_text())["cases"], ids=lambda c: c["name"])
def test_the_table(case):
    file = read(case["file"]) if "file" in case else None
    for step in [case, case["then"]] if "then" in case else [case]:
        found, file = in_c(step, file)
        assert found == step["gives"]


def signing(**options):
    job = Job(allow_expired=True, **options)
    job.certificates("CERTIFICATES", read(SIGNING + "e-a.pem"))
    return job, call("secret_key_load", read(SIGNING + "e-a.key"), None)


def checked(message, digest=None):
    job = Job(extract=True)
    job.certificates("SIGNER", read(SIGNING + "e-a.pem"))
    job.stream("MESSAGE", io.BytesIO(message), seeks=False)
    if digest:
        job.give("add_digest", None, *sized(digest))
    return job.run("validate")[:2]


@pytest.mark.parametrize(
    ("form", "name"),
    [("cades", "doc.txt"), ("xades", "doc.xml"), ("pades", "doc.pdf"), ("asic-e", "doc.txt")],
)
def test_an_external_key_signs_in_each_format(form, name):
    def sign(_, digest, size, hash_name, out, __, written):
        data = ctypes.string_at(digest, size)
        signature = call("sign_prehashed", key, hash_name, data, DER)
        ctypes.memmove(out, signature, len(signature))
        written[0] = len(signature)
        return 0

    job, key = signing(format=form)
    job.give("set_external_key", SIGN(sign), None)
    job.input("DOCUMENT", read(f"containers/{name}"), name.encode())
    status, report, message = job.run("sign")
    assert (status, report["format"], report["level"]) == (0, form, "bes")
    status, report = checked(message)
    assert (status, report["format"]) == (0, form)


def test_a_digest_stands_for_its_document():
    job, key = signing(detached=True, hash="sha256")
    job.give("add_key", key)
    digest = call("digest", "sha256", b"a document")
    job.give("add_digest", b"sha256", *sized(digest))
    message = job.run("sign")[2]
    assert checked(message, digest)[0] == 0
    assert checked(message, digest[::-1])[0] == CODE["INVALID_SIGNATURE"]


def test_a_time_stamp_comes_through_the_callers_function(tmp_path):
    def openssl(line):
        command = ["openssl", *line.split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout

    def fetch(_, url, from_certificate, kind, body, size, write, context):
        asked.append((url, from_certificate, kind))
        (tmp_path / "query").write_bytes(ctypes.string_at(body, size))
        reply = openssl("ts -reply -config conf -queryfile query -signer tsa.crt -inkey tsa.key")
        return write(context, reply, len(reply))

    settings = "default_tsa=s [s] serial=n signer_digest=sha256 default_policy=1.2.3 digests=sha256"
    (tmp_path / "conf").write_text("\n".join(["[tsa]", *settings.split()]))
    openssl("ecparam -name sect283k1 -genkey -out tsa.key")
    usage = "-addext extendedKeyUsage=critical,timeStamping"
    openssl(f"req -x509 -key tsa.key -subj /CN=TSA {usage} -out tsa.crt")
    job, asked = Job(level="t", tsa="http://127.0.0.1/tsa"), []
    job.input("MESSAGE", read(SIGNING + "doc.p7s"))
    assert job.run("extend")[0] == CODE["BAD_ARGUMENT"]
    job.give("set_fetch", FETCH(lambda *_: 1), None)
    job.input("MESSAGE", read(SIGNING + "doc.p7s"))
    status, report, result = job.run("extend")
    assert (status, report["findings"][0]["code"], result) == (CODE["REFUSED"], "fetch-failed", b"")
    job.give("set_fetch", FETCH(fetch), None)
    job.input("MESSAGE", read(SIGNING + "doc.p7s"))
    assert checked(job.run("extend")[2])[1]["signers"][0]["level"] == "t"
    assert asked == [(b"http://127.0.0.1/tsa", 0, b"application/timestamp-query")]


def test_nothing_is_ignored_or_signed_by_mistake():
    for options in ({"detatched": True}, {"detached": "yes"}, {"cipher": "aes"}, {"header": "A=1"}):
        job, key = signing(**options)
        job.give("add_key", key)
        job.input("DOCUMENT", b"a document")
        status, report, _ = job.run("sign")
        assert (status, report["error"]["code"]) == (CODE["BAD_ARGUMENT"], "invalid-option")

    job, key = signing()
    job.give("add_key", key)
    job.stream("DOCUMENT", io.BytesIO(), seeks=False)
    assert job.run("sign")[1]["findings"][0]["code"] == "empty-stream"
    job.give("add_stream", CODE["DOCUMENT"], None, READ(lambda *_: -1), None, None)
    assert job.run("sign")[::2] == (CODE["IO_FAILED"], b"")
    now = c_int64(0)
    assert LIBRARY.bincurve_job_sign(job.handle, None, now, None, None) == CODE["NULL_POINTER"]
    assert LIBRARY.bincurve_job_validate(None, None, now) == CODE["NULL_POINTER"]
    assert LIBRARY.bincurve_job_report(None) == b""
