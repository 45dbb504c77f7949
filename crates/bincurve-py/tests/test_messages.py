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
    assert [each.subject for each in bincurve.verify_cms(both, long)[1]] == ["CN=a", "CN=b"]
    with pytest.raises(bincurve.InvalidSignature, match="this very document"):
        bincurve.sign_cms(DOCUMENT, b, [b_certificate], add_to=first)


def test_mistakes_are_named(party):
    (a, a_certificate), (_, b_certificate) = party("a"), party("b")
    with pytest.raises(bincurve.Error, match="not that of the key"):
        bincurve.sign_cms(DOCUMENT, a, [b_certificate])
    for content in ("text", io.StringIO("text"), Path("a.crt")):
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


def test_a_store_signs_encrypts_and_decrypts(vectors):
    store = KeyStore.load(vectors("ukraine/containers/3da-test.p12"), "testpassword")
    agreeing, signing = (vectors(f"ukraine/certs/3da-user-{use}.cer") for use in ("kep", "sign"))
    assert bincurve.decrypt(vectors("ukraine/enveloped/kalyna.p7e"), store) == FOX

    with pytest.warns(UserWarning, match="expired"):
        message = bincurve.sign_cms(FOX, store, [agreeing, signing], transport={"EDRPOU": "1"})
    assert message.startswith(b"TRANSPORTABLE\0")
    with pytest.warns(UserWarning, match="header"):
        assert bincurve.verify_cms(message) == (FOX, [Certificate.load(signing)])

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
