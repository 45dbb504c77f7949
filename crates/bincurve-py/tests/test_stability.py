"""What a release has pickled must keep loading. Never regenerate these files."""

import pickle
import subprocess
import sys
from datetime import datetime, timezone
from pathlib import Path

import bincurve
from bincurve import Curve, SecretKey, gls254


def pickled():
    curve = Curve("K-163")
    double = 2 * curve.generator
    return [
        curve,
        Curve.custom(curve.field.exponents, curve.a, curve.b, bytes(double), curve.order),
        double,
        curve.field(5),
        SecretKey.from_int(curve, 5).public_key(),
        SecretKey.from_int("dstu4145-m163-pb", 5).public_key(),
    ]


def test_pickles_of_the_first_release_load():
    data = bytes.fromhex(Path(__file__).with_name("pickle-0.1.0.hex").read_text())
    assert pickle.loads(data) == pickled()


def test_its_certificates_trust_and_reports_load():
    stored = pickle.loads(Path(__file__).with_name("pickle-0.1.0-documents.bin").read_bytes())
    root, certificate = stored["root"], stored["certificate"]
    assert stored["request"].public_key() == certificate.public_key()
    stored["crl"].verify_signature(root)
    assert (stored["zigbee"].subject, stored["field"]) == (b"meter 01", Curve("K-233").field)
    assert stored["element"] == stored["gls254_key"].element == 5 * gls254.Element.generator()
    assert isinstance(stored["error"], bincurve.PasswordError) and stored["error"].code

    passed, failed = stored["passed"], stored["failed"]
    for report in (passed, pickle.loads(pickle.dumps(passed))):
        assert (bool(report), report.content, report.documents) == (True, b"stored\n", ())
        assert report.signers[0].path == [certificate, root] and report.signers[0]
        assert "passed" in str(report) and "CN=Signer" in repr(report)
    assert (failed.verdict, failed.findings[0].code, failed.content) == ("failed", "expired", None)
    at = datetime(2030, 1, 1, tzinfo=timezone.utc)
    assert stored["trust"].verify_cms(stored["message"], at=at).content == b"stored\n"


def test_the_lab_and_reports_are_imported_on_first_use():
    script = "import bincurve, sys; print(*sys.modules); bincurve.Report, bincurve.Finding"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "bincurve._native" in loaded and not {"bincurve.lab", "bincurve._report"} & set(loaded)
    assert set(bincurve.__all__) <= set(dir(bincurve))
