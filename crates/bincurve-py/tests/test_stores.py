import pickle
import subprocess
import sys
from pathlib import Path

import bincurve
import pytest
from bincurve import KeyStore, SecretKey, pyca
from cryptography.hazmat.primitives import hashes


def test_a_store_gives_both_keys_and_certificates_choose(vectors):
    data = vectors("ukraine/containers/3da-test.p12")
    store = KeyStore.load(data, "testpassword")
    assert [key.curve.name for key in store.keys] == ["dstu4145-m257-pb", "dstu4145-m431-pb"]
    assert (store.format, store.certificates, store.skipped) == ("pkcs12", [], [])
    assert store.key_identifiers[1].hex().startswith("55403b0c")
    both = [vectors(f"ukraine/certs/3da-user-{use}.cer") for use in ("kep", "sign")]
    first, second = (key.public_key() for key in store.keys)
    assert store.select(certificates=both).public_key() == first
    assert store.select(certificates=both, purpose="key-agreement").public_key() == second
    assert store.select(2).public_key() == store.select("55403B0C").public_key() == second
    assert SecretKey.load(data, "testpassword", entry=2).public_key() == second
    with pytest.raises(bincurve.Error, match="several"):
        SecretKey.load(data, "testpassword")
    with pytest.raises(bincurve.PasswordError):
        KeyStore.load(data, "wrong")
    with pytest.raises(TypeError):
        pickle.dumps(store)


def test_a_key_may_have_its_own_password(vectors):
    data = vectors("ukraine/containers/two-passwords.jks")
    with pytest.raises(bincurve.PasswordError, match="of its own"):
        KeyStore.load(data, "123456")
    store = KeyStore.load(data, "123456", key_password="qwerty")
    assert (store.names, len(store.certificates)) == (["test", None], 2)


@pytest.mark.parametrize("cipher", ["aes", "gost", "kalyna"])
def test_what_is_written_is_read(cipher):
    keys = [SecretKey.generate("dstu4145-m257-pb"), SecretKey.generate("K-283")]
    data = KeyStore(keys, names=["підпис", None]).to_pkcs12("пароль", cipher=cipher, rounds=5)
    store = KeyStore.load(data, "пароль")
    assert [key.to_bytes() for key in store.keys] == [key.to_bytes() for key in keys]
    assert store.names == ["підпис", None]
    pem = keys[0].to_pem(password="пароль", cipher=cipher, rounds=5)
    assert SecretKey.load(pem, "пароль").to_bytes() == keys[0].to_bytes()
    with pytest.raises(bincurve.Error, match="password"):
        keys[0].to_pem(cipher=cipher)


def make_store(openssl, curve, options=""):
    Path("key").write_bytes(openssl(f"ecparam -name {curve} -genkey -noout"))
    Path("cert").write_bytes(openssl("req -x509 -key key -subj /CN=own"))
    other = "req -x509 -newkey ed25519 -nodes -keyout other.key -subj /CN=other"
    Path("other").write_bytes(openssl(other))
    export = "pkcs12 -export -inkey key -in cert -certfile other -passout pass:right"
    Path("store").write_bytes(openssl(f"{export} {options}"))
    return Path("store").read_bytes()


def test_a_store_without_a_mac_is_warned_of(openssl):
    with pytest.warns(UserWarning, match="no MAC"):
        KeyStore.load(make_store(openssl, "sect283k1", "-nomac"), "right")


def test_a_store_is_not_written_without_one_of_its_keys(openssl):
    keys = [openssl(f"ecparam -name {name} -genkey -noout") for name in ("sect283k1", "prime256v1")]
    with pytest.raises(bincurve.UnsupportedError, match="one of the file's keys"):
        KeyStore.load(b"".join(keys)).to_pkcs12("right", rounds=1)
    keys[1] = openssl("pkcs8 -topk8 -nocrypt", keys[1])
    store = KeyStore.load(b"".join(keys)).to_pkcs12("right", rounds=1)
    assert len(KeyStore.load(store, "right").skipped) == 1


@pytest.mark.parametrize("curve", ["sect283k1", "prime256v1"])
def test_pyca_loads_a_key_and_its_certificates(openssl, curve):
    data = make_store(openssl, curve)
    key, own, others = pyca.load_key_and_certificates(data, b"right")
    assert [each.subject.rfc4514_string() for each in (own, *others)] == ["CN=own", "CN=other"]
    algorithm = pyca.ECDSA(hashes.SHA256())
    pyca.certificate_public_key(own).verify(key.sign(b"m", algorithm), b"m", algorithm)
    with pytest.raises(ValueError, match="password"):
        pyca.load_key_and_certificates(data, b"wrong")


UNEDITED = """
import sys
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import load_pem_private_key, pkcs12

from bincurve import pyca

pyca.install()
pyca.install()

algorithm = ec.ECDSA(hashes.SHA256())
key = load_pem_private_key(Path("key").read_bytes(), None)
curve = getattr(ec, sys.argv[1])()
assert isinstance(key, ec.EllipticCurvePrivateKey) and isinstance(key.curve, type(curve))
assert ec.get_curve_for_oid(getattr(ec.EllipticCurveOID, sys.argv[1])) is type(curve)
signature = key.sign(b"m", algorithm)
Path("signature").write_bytes(signature)

certificate = x509.load_pem_x509_certificate(Path("cert").read_bytes())
certificate.verify_directly_issued_by(certificate)
numbers = key.public_key().public_numbers()
point = key.public_key().public_bytes(
    serialization.Encoding.X962, serialization.PublicFormat.CompressedPoint
)
for public in (
    certificate.public_key(),
    serialization.load_pem_public_key(Path("public").read_bytes()),
    pkcs12.load_key_and_certificates(Path("store").read_bytes(), b"right")[0].public_key(),
    ec.EllipticCurvePublicKey.from_encoded_point(curve, point),
    ec.EllipticCurvePublicNumbers(numbers.x, numbers.y, curve).public_key(),
    ec.derive_private_key(key.private_numbers().private_value, curve).public_key(),
):
    public.verify(signature, b"m", algorithm)
peer = ec.generate_private_key(curve)
assert peer.exchange(ec.ECDH(), key.public_key()) == key.exchange(ec.ECDH(), peer.public_key())
"""


@pytest.mark.parametrize(("curve", "name"), [("sect283k1",) * 2, ("prime256v1", "secp256r1")])
def test_install_serves_code_that_calls_cryptography_itself(openssl, curve, name):
    make_store(openssl, curve)
    Path("public").write_bytes(openssl("pkey -in key -pubout"))
    subprocess.run([sys.executable, "-c", UNEDITED, name.upper()], check=True)
    assert b"OK" in openssl("dgst -sha256 -verify public -signature signature", b"m")
