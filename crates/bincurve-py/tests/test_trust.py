import csv
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timezone
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec
from pathlib import Path

import bincurve
import pytest
from bincurve import Certificate, Trust
from conftest import missing

JUNE = datetime(2024, 6, 1, tzinfo=timezone.utc)


@pytest.fixture
def read(vectors):
    return lambda name: vectors(f"ukraine/{name}")


def test_a_report_and_its_trust_pickle(read):
    root = Certificate.load(read("certs/czo-test-root.pem"))
    trust = pickle.loads(pickle.dumps(Trust([root], [read("certs/CACertificates.p7b")])))
    message = read("signed/czo-x-long.p7s")
    with ThreadPoolExecutor(2) as pool:
        report, other = pool.map(lambda _: trust.verify_cms(message, at=JUNE), range(2))
    assert report == other == pickle.loads(pickle.dumps(report))
    assert (report.verdict, report.content, bool(report)) == ("passed", b"Test\r\n", True)
    [signer] = report.signers
    assert (signer.level, signer.path[-1], signer.path[0]) == ("x-long", root, signer.certificate)
    assert signer.time_stamp == datetime(2024, 3, 4, 8, 20, 41, tzinfo=timezone.utc)
    assert report.to_dict()["signers"][0]["time_stamp"] == "2024-03-04T08:20:41Z"
    assert "the verdict is passed" in str(report)


def test_only_a_pass_gives_the_content(read):
    waived = Trust([read("certs/3da-root.cer")], revocation=False)
    waived = pickle.loads(pickle.dumps(waived))
    strict = Trust([read("certs/3da-root.cer")])
    message, fox = read("signed/3da-detached.p7s"), read("signed/fox.txt")
    report = waived.verify_cms(message, fox, JUNE)
    assert (report.content, report.signers[0].rnokpp) == (fox, "3333333333")
    for report, verdict, code in [
        (strict.verify_cms(message, fox, JUNE), "indeterminate", "no-revocation-data"),
        (waived.verify_cms(message, at=JUNE), "indeterminate", "content-missing"),
        (waived.verify_cms(message, b"", JUNE), "failed", "signature-invalid"),
        (waived.verify_cms(message, fox, JUNE.replace(year=2026)), "failed", "expired"),
    ]:
        assert (report.verdict, report.findings[0].code, report.content) == (verdict, code, None)
        assert not report and not report.signers[0]


def test_certificates_and_ocsp(read):
    answers = [read(f"ocsp/czo-test-{name}-good.der") for name in ("user", "ca")]
    trust = Trust([read("certs/czo-test-root.pem")], [read("certs/czo-test-ca.pem")], ocsp=answers)
    user = read("certs/czo-test-user.cer")
    assert trust.verify_certificate(user, datetime(2024, 3, 4, 8, 21, tzinfo=timezone.utc))
    assert trust.verify_certificate(Certificate.load(user), JUNE).verdict == "indeterminate"


def test_a_level_is_never_lowered(monkeypatch):
    class Broken(BaseHTTPRequestHandler):
        def do_POST(self):
            asked.append(self.headers["Content-Type"])
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_error(503)

    for name in ("all_proxy", "https_proxy", "http_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    key, asked = bincurve.SecretKey.generate("K-283"), []
    certificate = bincurve.make_cert(key, subject="CN=signer")
    with HTTPServer(("127.0.0.1", 0), Broken) as server, ThreadPoolExecutor(1) as pool:
        server.timeout, url = 30, f"http://127.0.0.1:{server.server_port}"
        pool.submit(server.handle_request)
        for options, words in [
            ({"level": "t"}, "needs a time-stamp server"),
            ({"level": "bes", "tsa": url}, "has no time-stamp"),
            ({"level": "x-long", "tsa": url}, "need trust anchors"),
            ({"tsa": url}, "503"),
        ]:
            with pytest.raises(bincurve.Error, match=words):
                bincurve.sign_cms(b"a document", key, [certificate], **options)
    assert asked == ["application/timestamp-query"]


def test_unusable_arguments(read):
    root = read("certs/3da-root.cer")
    for kind, words, call in [
        (TypeError, "a list", lambda: Trust(root)),
        (bincurve.Error, "anchor", lambda: Trust([])),
        (bincurve.Error, "CMS", lambda: Trust([read("signed/3da-bes.p7s")])),
        (bincurve.Error, "item 0.*OCSP", lambda: Trust([root], ocsp=[root])),
        (bincurve.Error, "timeout", lambda: Trust([root], timeout=0)),
        (bincurve.Error, "certificate", lambda: Trust([root]).verify_cms(root)),
        (TypeError, "datetime", lambda: Trust([root]).verify_certificate(root, date(2024, 6, 1))),
    ]:
        with pytest.raises(kind, match=words):
            call()


def test_the_example_checks_an_archive_on_dask(read, tmp_path):
    find_spec("distributed") or missing("distributed")
    (folder := tmp_path / "signed").mkdir()
    for name in ("czo-x-long.p7s", "czo-t-bad-time-stamp.p7s", "3da-bes.p7s"):
        (folder / name).write_bytes(read(f"signed/{name}"))
    (folder / "=torn.p7s").write_bytes(read("signed/czo-t.p7s")[:99])
    for name in ("czo-test-root.pem", "czo-test-tsa.cer"):
        (tmp_path / name).write_bytes(read(f"certs/{name}"))
    example = Path(__file__).parents[1] / "examples/archive.py"
    options = "signed --trust czo-test-root.pem --certs czo-test-tsa.cer --at 2024-06-01"
    command = [sys.executable, example, *options.split()]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert [[row["file"], row["verdict"]] for row in csv.DictReader(done.stdout.splitlines())] == [
        ["3da-bes.p7s", "indeterminate"],
        ["'=torn.p7s", "indeterminate"],
        ["czo-t-bad-time-stamp.p7s", "failed"],
        ["czo-x-long.p7s", "passed"],
    ], done.stderr
    assert done.returncode == 1
