"""Signing, encrypting and decrypting documents."""

import io
from pathlib import Path

import bincurve
import pytest
from bincurve import Certificate, KeyStore, SecretKey

DOCUMENT = b"\0a contract\n"
FOX = b"The quick brown fox jumps over the lazy dog"


@pytest.fixture
def party(openssl):
    def make(name):
        openssl(f"ecparam -name sect283k1 -genkey -out {name}.key")
        openssl(f"req -x509 -key {name}.key -subj /CN={name} -out {name}.crt")
        return SecretKey.load(Path(f"{name}.key").read_bytes()), Path(f"{name}.crt").read_bytes()

    return make


def test_openssl_accepts_what_is_signed(openssl, party):
    (a, a_certificate), (b, b_certificate) = party("a"), party("b")
    verify = "cms -verify -binary -inform DER -noverify"
    message = bincurve.sign_cms(DOCUMENT, a, [a_certificate], hash="sha384")
    assert openssl(verify, message) == DOCUMENT

    long = DOCUMENT * 200_000
    Path("document").write_bytes(long)
    first = bincurve.sign_cms(io.BytesIO(long), a, [Certificate.load(a_certificate)], True)
    both = bincurve.sign_cms(bytearray(long), b, [b_certificate], add_to=first)
    assert len(both) < 3000 and openssl(f"{verify} -content document", both) == long
    assert [each.common_name for each in bincurve.check_signatures(both, long).signers] == [
        "a",
        "b",
    ]
    with pytest.raises(bincurve.InvalidSignature):
        bincurve.sign_cms(DOCUMENT, b, [b_certificate], add_to=first)


def test_mistakes_are_named(party):
    (a, a_certificate), (_, b_certificate) = party("a"), party("b")
    with pytest.raises(
        bincurve.Error,
    ) as raised:
        bincurve.sign_cms(DOCUMENT, a, [b_certificate])
    assert raised.value.code == "foreign-certificate"
    for content in ("text", io.StringIO("text")):
        with pytest.raises(TypeError, match="bytes"):
            bincurve.sign_cms(content, a, [a_certificate])
    with pytest.raises(TypeError, match="KeyStore or a SecretKey"):
        bincurve.sign_cms(DOCUMENT, a.public_key(), [a_certificate])
    with pytest.raises(TypeError, match="a list"):
        bincurve.encrypt(DOCUMENT, a_certificate)
    with pytest.raises(bincurve.Error, match="need its key"):
        bincurve.encrypt(DOCUMENT, [b_certificate], certificates=[a_certificate])
    with pytest.raises(bincurve.Error, match="not encrypted for this key"):
        bincurve.decrypt(bincurve.encrypt(DOCUMENT, [b_certificate]), a)


def test_envelopes_pass_both_ways_with_openssl(openssl, party):
    key, certificate = party("a")
    sealed = bincurve.encrypt(DOCUMENT, [certificate])
    assert openssl("cms -decrypt -binary -inform DER -inkey a.key", sealed) == DOCUMENT
    assert (
        bincurve.decrypt(openssl("cms -encrypt -binary -aes128 a.crt", DOCUMENT), key) == DOCUMENT
    )


@pytest.mark.filterwarnings("ignore:the certificate expired")
def test_a_store_signs_encrypts_and_decrypts(vectors):
    store = KeyStore.load(vectors("ukraine/containers/3da-test.p12"), "testpassword")
    agreeing, signing = (vectors(f"ukraine/certs/3da-user-{use}.cer") for use in ("kep", "sign"))
    assert bincurve.decrypt(vectors("ukraine/enveloped/kalyna.p7e"), store) == FOX

    options = {"transport": {"EDRPOU": "1"}, "allow_expired": True}
    with pytest.warns(bincurve.FindingWarning, match="expired") as warned:
        message = bincurve.sign_cms(FOX, store, [agreeing, signing], **options)
    assert (warned[0].message.code, warned[0].filename) == ("expired", __file__)
    assert message.startswith(b"TRANSPORTABLE\0")
    report = bincurve.check_signatures(message)
    assert (report.content, report.signers[0].certificate) == (FOX, Certificate.load(signing))

    for cipher in ("gost", "kalyna"):
        sealed = bincurve.encrypt(
            FOX,
            [agreeing],
            cipher=cipher,
            key=store,
            certificates=[signing, agreeing],
            transport={},
        )
        assert b"CERTCRYPT\0" in sealed and bincurve.decrypt(sealed, store) == FOX
