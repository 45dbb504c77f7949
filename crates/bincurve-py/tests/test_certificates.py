"""Requests, certificates, revocation lists and bundles."""

import pickle
from datetime import datetime, timedelta, timezone

import bincurve
import pytest
from bincurve import Certificate, CertificateRequest, RevocationList, SecretKey
from cryptography import x509

START = datetime(2024, 2, 29, 12, tzinfo=timezone.utc)


@pytest.mark.parametrize("curve", ["K-283", "dstu4145-m257-pb"])
def test_an_authority_issues_and_revokes(curve):
    ca_key, key = SecretKey.generate(curve), SecretKey.generate(curve)
    ca = bincurve.make_cert(ca_key, "CN=CA", ca=True, path_length=0)
    request = CertificateRequest.load(bincurve.make_request(key, "C=UA, CN=Ганна").to_pem())
    request.verify_signature()
    cert = bincurve.make_cert(
        ca_key, request=request, issuer=ca, not_before=START, days=2, usages=["ocsp"], rnokpp="012"
    )
    cert.verify_signature(ca)
    assert cert.public_key() == key.public_key()
    assert (cert.rnokpp, cert.edrpou, cert.usages) == ("012", None, ["sign", "ocsp"])
    assert (ca.is_ca, cert.is_ca) == (True, False)
    crl = bincurve.make_crl(ca_key, ca, [cert], this_update=START, reason="hold", number=7)
    crl.verify_signature(ca)
    with pytest.raises(bincurve.InvalidSignature):
        crl.verify_signature(cert)
    assert crl.entries() == [crl.find(cert)] == [(cert.serial_number, START, "hold")]
    assert (crl.find(ca), len(crl), crl.number) == (None, 1, 7)
    assert pickle.loads(pickle.dumps((request, crl))) == (
        request,
        RevocationList.load(crl.to_pem()),
    )

    theirs = x509.load_pem_x509_certificate(cert.to_pem())
    assert theirs.subject.rfc4514_string() == "CN=Ганна,C=UA"
    assert (theirs.not_valid_before_utc, theirs.not_valid_after_utc) == cert.validity
    assert cert.validity == (cert.not_before, cert.not_after) == (START, START + timedelta(days=2))
    listed = x509.load_der_x509_crl(crl.to_der())
    assert [entry.serial_number for entry in listed] == [theirs.serial_number]
    assert listed.next_update_utc == crl.next_update

    chain = ca.to_pem() + cert.to_pem()
    assert (Certificate.load(chain), Certificate.load_all(chain)) == (cert, [ca, cert])
    found = bincurve.inspect(chain)
    assert [each["rnokpp"] for each in found["certificates"]] == [None, "012"]


def test_mistakes_are_named():
    key, other = SecretKey.generate("K-283"), SecretKey.generate("K-283")
    ca, stranger = bincurve.make_cert(key, "CN=a", ca=True), bincurve.make_cert(other, "CN=b")
    request = bincurve.make_request(other, "")
    for call, cause in [
        (lambda: bincurve.make_cert(key, request=request), "a request and an issuer"),
        (lambda: bincurve.make_cert(key, request=request, issuer=ca), "needs a subject"),
        (lambda: bincurve.make_cert(key, "CN=a", days=1, not_after=START), "not both"),
        (lambda: bincurve.make_cert(key, "CN=a", path_length=1), "ca=True"),
        (lambda: bincurve.make_crl(other, ca), "another key"),
        (lambda: bincurve.make_crl(key, ca, [stranger]), 'issuer is "CN=b"'),
    ]:
        with pytest.raises(bincurve.Error, match=cause):
            call()


def test_a_weak_custom_curve_is_warned_of():
    generator = bytes.fromhex("045491ed57b3f96c6b58415732cf50f7713551ccfb10b31037de36bf02764ecdaf")
    with pytest.warns(UserWarning, match="Weil descent"):
        bincurve.Curve.custom([127, 1, 0], 1, 52, generator, 0x40000000000000005D2AD8EA11243281)
