import array
import copy
import hashlib
import pickle
from pathlib import Path

import bincurve
import pytest
from bincurve import Curve, InvalidSignature, PublicKey, SecretKey

h = bytes.fromhex


def test_rfc6979(vectors):
    cases = [case for case in vectors("rfc6979.json") if case["curve"][0] != "P"]
    assert len(cases) == 100
    for case in cases:
        key = SecretKey.from_int(case["curve"], int(case["x"], 16))
        public, message, hash = key.public_key(), case["message"].encode(), case["hash"]
        assert (public.x, public.y) == (int(case["Ux"], 16), int(case["Uy"], 16))
        raw = h(case["r"] + case["s"])
        assert key.sign(message, hash, format="raw") == raw
        digest = hashlib.new(hash.replace("-", ""), message).digest()
        assert key.sign(digest, hash, prehashed=True, format="raw") == raw
        assert public.verify(raw, message, hash, format="raw") is None
        assert public.verify(raw, digest, hash, prehashed=True, format="raw") is None


@pytest.mark.parametrize("curve", ["K-233", "B-283", "dstu4145-m257-pb"])
def test_a_prepared_key_stands_for_the_key(curve):
    key, other = SecretKey.generate(curve), SecretKey.generate(curve)
    prepared = key.public_key().prepare()
    assert prepared.is_prepared and not key.public_key().is_prepared
    assert prepared == key.public_key() == pickle.loads(pickle.dumps(prepared))
    prepared.verify(key.sign(b"message"), b"message")
    with pytest.raises(InvalidSignature):
        prepared.verify(other.sign(b"message"), b"message")
    if key.scheme == "ecdsa":
        assert other.derive(prepared) == key.derive(other.public_key())


def test_mistakes_of_other_libraries(vectors):
    for case in vectors("../cases.json")["core"]:
        key = SecretKey.from_int(case["curve"], int(case["d"], 16))
        found = {form: key.public_key().to_bytes(form) for form in ("compressed", "uncompressed")}
        found["sec1_der"] = key.to_der(format="sec1")
        if "peer" in case:
            peer = PublicKey.load(case["peer"], curve=case["curve"])
            found |= {"plain": key.derive(peer), "cofactor": key.derive(peer, cofactor=True)}
        if "message" in case:
            found |= {f: key.sign(case["message"].encode(), format=f) for f in ("der", "raw")}
        assert found.keys() & case.keys()
        for name in found.keys() & case.keys():
            assert found[name] == h(case[name]), case["rule"]


@pytest.mark.parametrize("curve", ["sect163k1", "sect239k1", "sect283r1", "c2tnb191v1"])
def test_against_openssl(openssl, curve):
    pem = openssl(f"ecparam -name {curve} -genkey -noout")
    theirs, ours = SecretKey.load(pem), SecretKey.generate(curve)
    assert theirs.to_pem(format="sec1") == pem
    assert theirs.to_pem() == openssl("pkey", pem)
    assert theirs.public_key().to_der() == openssl("pkey -pubout -outform DER", pem)
    Path("theirs").write_bytes(pem)
    Path("ours").write_bytes(ours.public_key().to_pem(point_form="compressed"))
    message = bytes(range(256)) * 100
    Path("sig").write_bytes(ours.sign(message, hash="sha384"))
    openssl("dgst -sha384 -verify ours -signature sig", message)
    theirs.public_key().verify(openssl("dgst -sha256 -sign theirs", message), message)
    assert ours.derive(theirs.public_key()) == openssl(
        "pkeyutl -derive -inkey theirs -peerkey ours"
    )


def test_passwords(openssl):
    key = SecretKey.generate("K-233")
    locked = openssl("pkcs8 -topk8 -passout pass:päss", key.to_pem())
    assert SecretKey.load(locked.decode(), "päss").to_int() == key.to_int()
    for password in (None, b"wrong"):
        with pytest.raises(bincurve.PasswordError):
            SecretKey.load(locked, password=password)
    assert openssl("pkey -passin pass:x", key.to_pem(password=b"x", format="sec1")) == key.to_pem()
    with pytest.raises(bincurve.Error, match="empty"):
        key.to_pem(password=b"")
    with pytest.raises(TypeError):
        key.to_pem("sec1")  # A format must not pass for a password.


def test_certificates(openssl):
    key = SecretKey.generate("B-233")
    Path("key").write_bytes(key.to_pem())
    pem = openssl("req -x509 -key key -subj /CN=test -set_serial 300")
    certificate = bincurve.Certificate.load(pem)
    assert (certificate.subject, certificate.serial_number) == ("CN=test", 300)
    negative = certificate.to_der().replace(b"\x02\x02\x01\x2c", b"\x02\x02\xff\x2c", 1)
    assert type(certificate).load(negative).serial_number == -212
    assert PublicKey.load(pem) == certificate.public_key() == key.public_key()
    assert pickle.loads(pickle.dumps(certificate)) == certificate
    certificate.verify_signature(certificate)
    with pytest.raises(InvalidSignature):
        certificate.verify_signature(SecretKey.generate("B-233").public_key())
    with pytest.raises(bincurve.Error, match="certificate"):
        SecretKey.load(pem)
    found = bincurve.inspect(pem)
    assert (found["kind"], found["curve"], found["problem"]) == ("certificate", "sect233r1", None)


def test_a_wrong_signature_is_not_an_unusable_input():
    key = SecretKey.generate("K-283")
    good, raw = key.sign(b"m"), key.sign(b"m", format="raw")
    for signature in (key.sign(b"n"), good[:-1], good + b"\0", raw, b""):
        with pytest.raises(InvalidSignature) as caught:
            key.public_key().verify(signature, b"m")
        assert not isinstance(caught.value, ValueError)


def test_every_bytes_like_object_is_a_message():
    key = SecretKey.generate("K-163")
    for message in (bytearray(b"ace"), memoryview(b"abcde")[::2], array.array("B", b"ace")):
        assert key.sign(message) == key.sign(b"ace")
    for message in ("ace", 3, [1, 2], None):
        with pytest.raises(TypeError):
            key.sign(message)


KEY = SecretKey.from_int("K-163", 5)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Curve("sect283k2"), "did you mean"),
        (lambda: Curve("P-256"), "prime"),
        (lambda: SecretKey.from_int("K-163", 0), "out of range"),
        (lambda: SecretKey.from_int("K-163", Curve("K-163").order), "out of range"),
        (lambda: SecretKey.from_int("K-163", -1), "negative"),
        (lambda: SecretKey.generate("K-163", "rsa"), "unknown scheme"),
        (lambda: SecretKey.load(KEY.public_key().to_pem()), "found a public key"),
        (lambda: SecretKey.load(KEY.to_pem(), curve="B-163"), "curves differ"),
        (lambda: PublicKey.load(KEY.to_bytes(), curve="K-163"), "first byte"),
        (lambda: PublicKey.from_bytes("K-163", b"\2" + bytes(21)), "subgroup"),
        (lambda: PublicKey.from_point(Curve("K-163").infinity), "infinity"),
        (lambda: KEY.sign(b"", "md5"), "unknown hash"),
        (lambda: KEY.sign(b"", format="pem"), "der, raw"),
        (lambda: KEY.sign(b"", byte_order="big"), "DSTU"),
        (lambda: KEY.sign(b"short", prehashed=True), "5 bytes"),
        (lambda: KEY.public_key().verify(b"", b"short", prehashed=True), "5 bytes"),
        (lambda: KEY.derive(SecretKey.generate("B-163").public_key()), "curves differ"),
    ],
)
def test_errors_name_their_cause(call, cause):
    with pytest.raises(bincurve.Error, match=cause):
        call()


@pytest.mark.parametrize(
    "load",
    [
        SecretKey.load,
        lambda data: SecretKey.load(data, curve="K-233"),
        PublicKey.load,
        bincurve.Certificate.load,
        bincurve.inspect,
        bincurve.check_signatures,
    ],
)
def test_a_name_is_not_taken_for_contents(load):
    # In UTF-8 the last has the length of a raw key on K-233, and is in its range.
    for name in (
        "key.pem",
        b"key.pem",
        "key",
        "/etc/keys/k1",
        "C:\\k.der",
        "/home/ключі/device-1.pem",
    ):
        with pytest.raises(bincurve.Error, match="contents, not its name"):
            load(name)
    # A message may be of any length, so its Path is taken.
    if load is not bincurve.check_signatures:
        with pytest.raises(TypeError, match="contents, not its name"):
            load(Path("key.pem"))


def test_text_files_load_from_a_str():
    pem = KEY.to_pem().decode()
    for text in (pem, "\ufeff" + pem, "ключ\n" + pem, "\ufeff05\r\n"):
        assert SecretKey.load(text, curve="K-163").to_int() == 5
    with pytest.raises(bincurve.Error) as caught:
        SecretKey.load(pem[:60])
    assert "its name" not in str(caught.value)


def test_a_secret_key_neither_prints_nor_pickles():
    key = SecretKey.generate("K-283")
    assert repr(key) == str(key) == "<SecretKey for ecdsa on sect283k1>"
    for protocol in range(pickle.HIGHEST_PROTOCOL + 1):
        with pytest.raises(TypeError, match="pickle"):
            pickle.dumps(key, protocol)
    assert copy.deepcopy([key])[0].to_bytes() == key.to_bytes()
