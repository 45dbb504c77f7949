"""A program for `cryptography` 45 that prints what it finds: pyca_script.py IMPORTS DIRECTORY.

IMPORTS is `cryptography` or `bincurve`, and changes nothing but the imports. The directory holds
key files and certificates made by OpenSSL.
"""

import copy
import datetime
import hashlib
import sys
import warnings
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec as stock
from cryptography.hazmat.primitives.asymmetric import utils

if sys.argv[1] == "bincurve":
    from bincurve import pyca as ec
    from bincurve import pyca as serialization
    from bincurve.pyca import certificate_public_key, verify_directly_issued_by
else:
    from cryptography.hazmat.primitives import serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    certificate_public_key = x509.Certificate.public_key
    verify_directly_issued_by = x509.Certificate.verify_directly_issued_by

Encoding, Private = serialization.Encoding, serialization.PrivateFormat
Public, PLAIN = serialization.PublicFormat, serialization.NoEncryption()
ENCODINGS = ["PEM", "DER", "X962", "Raw", "OpenSSH"]
SHA256 = ec.ECDSA(hashes.SHA256(), deterministic_signing=True)
FILES = Path(sys.argv[2])


def show(label, function, *arguments, **keywords):
    try:
        result = function(*arguments, **keywords)
    except Exception as error:
        result = f"{type(error).__module__}.{type(error).__name__}"
        result = "ValueError" if isinstance(error, ValueError) else result
    if hasattr(result, "private_bytes"):
        result = "private", result.private_bytes(Encoding.DER, Private.PKCS8, PLAIN)
    elif hasattr(result, "public_bytes"):
        result = "public", result.public_bytes(Encoding.DER, Public.SubjectPublicKeyInfo)
    print(label, result)


def signatures(key):
    public = key.public_key()
    for name in ("SHA1", "SHA224", "SHA256", "SHA384", "SHA512", "SHA512_256", "SHA3_256"):
        scheme = ec.ECDSA(getattr(hashes, name)(), deterministic_signing=True)
        show(name, key.sign, bytearray(b"message"), scheme)
        show(
            name,
            public.verify,
            key.sign(b"message", ec.ECDSA(scheme.algorithm)),
            b"message",
            scheme,
        )
    signature, digest = key.sign(b"m", SHA256), hashlib.sha256(b"m").digest()
    prehashed = ec.ECDSA(utils.Prehashed(hashes.SHA256()), deterministic_signing=True)
    show("prehashed", key.sign, digest, prehashed)
    show("short digest", key.sign, digest[1:], prehashed)
    show("prehashed", public.verify, signature, digest, prehashed)
    for wrong in (signature[:-1], signature + b"\0", b"", utils.encode_dss_signature(0, 1), "s"):
        show("wrong signature", public.verify, wrong, b"m", SHA256)
    show("wrong message", public.verify, signature, b"n", SHA256)
    show("text", key.sign, "m", SHA256)
    show("not ECDSA", key.sign, b"m", ec.ECDH())


def numbers(key, curve):
    private, public = key.private_numbers(), key.public_key().public_numbers()
    print(private.private_value, public, private.public_numbers == public)
    again = ec.EllipticCurvePublicNumbers(public.x, public.y, curve)
    print(again == public, hash(again) == hash(public), again.public_key() == key.public_key())
    print(ec.EllipticCurvePrivateNumbers(private.private_value, again) in {private})
    print(isinstance(public, ec.EllipticCurvePublicNumbers))
    print(isinstance(private, ec.EllipticCurvePrivateNumbers))
    for value in (private.private_value, 5):
        show("private numbers", ec.EllipticCurvePrivateNumbers(value, again).private_key, None)
    for x in (public.x ^ 1, -1):
        show("off the curve", ec.EllipticCurvePublicNumbers(x, public.y, curve).public_key)
    show("not an int", ec.EllipticCurvePublicNumbers, "1", 2, curve)
    show("not numbers", ec.EllipticCurvePrivateNumbers, 1, 2)
    for value in (0, -1, curve.group_order, curve.group_order - 1, 1.0):
        show("derive", ec.derive_private_key, value, curve, backend=None)


def encodings(key, curve):
    public = key.public_key()
    for encoding in (getattr(Encoding, name) for name in ENCODINGS):
        for name in ("PKCS8", "TraditionalOpenSSL", "Raw", "OpenSSH", "PKCS12"):
            show(name, key.private_bytes, encoding, getattr(Private, name), PLAIN)
        for name in (
            "SubjectPublicKeyInfo",
            "CompressedPoint",
            "UncompressedPoint",
            "Raw",
            "OpenSSH",
        ):
            show(name, public.public_bytes, encoding, getattr(Public, name))
    show("not an encoding", public.public_bytes, "PEM", Public.SubjectPublicKeyInfo)
    point = public.public_bytes(Encoding.X962, Public.CompressedPoint)
    for data in (point, point[:-1], b"", b"\0", b"\6" + point[1:], point.hex()):
        show("point", ec.EllipticCurvePublicKey.from_encoded_point, curve, data)


def binary_curve(curve):
    print(curve.name, curve.key_size, curve.group_order, isinstance(curve, stock.EllipticCurve))
    print(ec.get_curve_for_oid(getattr(ec.EllipticCurveOID, curve.name.upper())) is type(curve))
    key, peer = ec.derive_private_key(3**100, curve), ec.derive_private_key(5**60, curve)
    fresh = ec.generate_private_key(curve, backend=None)
    print(key.key_size, fresh.public_key().key_size, type(fresh.curve) is type(curve))
    for module in (ec, stock):
        print(isinstance(key, module.EllipticCurvePrivateKey))
        print(isinstance(key.public_key(), module.EllipticCurvePublicKey))
        print(isinstance(key, module.EllipticCurvePublicKey))
    print(copy.copy(key).public_key() == key.public_key() != peer.public_key())
    show("exchange", key.exchange, ec.ECDH(), peer.public_key())
    show("not ECDH", key.exchange, SHA256, peer.public_key())
    show(
        "other curve", key.exchange, ec.ECDH(), ec.generate_private_key(ec.SECP256R1()).public_key()
    )
    signatures(key)
    numbers(key, curve)
    encodings(key, curve)


def files():
    for path in sorted(FILES.glob("*.key")):
        data = path.read_bytes()
        for password in (None, b"right", b"wrong"):
            show(path.name, serialization.load_pem_private_key, data, password, backend=None)
            show(path.name, serialization.load_der_private_key, data, password=password)
        show(path.name, serialization.load_pem_public_key, data)
        show(path.name, serialization.load_der_public_key, data, None)
    key = serialization.load_pem_private_key((FILES / "sect283k1-sec1.key").read_bytes(), None)
    for hash in (hashes.MD5(), hashes.SM3(), hashes.BLAKE2b(64)):
        signature = (FILES / f"{hash.name}.sig").read_bytes()
        show(hash.name, key.public_key().verify, signature, b"m", ec.ECDSA(hash))
    locked = serialization.BestAvailableEncryption(b"right")
    for format in (Private.PKCS8, Private.TraditionalOpenSSL):
        pem = key.private_bytes(Encoding.PEM, format, locked)
        show(pem.splitlines()[0], serialization.load_pem_private_key, pem, b"right")
    show("no such format", key.private_bytes, Encoding.DER, Private.TraditionalOpenSSL, locked)
    return key


def certificates(key):
    name = x509.Name.from_rfc4514_string("CN=built")
    day = datetime.datetime(2030, 1, 1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, day, day)
    found = [x509.load_pem_x509_certificate(p.read_bytes()) for p in sorted(FILES.glob("*.crt"))]
    found.append(builder.sign(key, hashes.SHA256()))
    for certificate in found:
        show("certificate", certificate_public_key, certificate)
        for issuer in found:
            show("issued by", verify_directly_issued_by, certificate, issuer)


warnings.simplefilter("ignore")
for size in (
    "163K1",
    "163R2",
    "233K1",
    "233R1",
    "283K1",
    "283R1",
    "409K1",
    "409R1",
    "571K1",
    "571R1",
):
    binary_curve(getattr(ec, "SECT" + size)())
prime = ec.derive_private_key(3**100, ec.SECP256R1())
print(
    type(prime).__module__.split(".")[0], isinstance(prime.public_key(), ec.EllipticCurvePublicKey)
)
numbers(prime, ec.SECP256R1())
certificates(files())
print("done")
