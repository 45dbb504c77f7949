"""Key files and certificates.

`cryptography` reads each file first, so other keys, and the errors for a bad file or password,
are exactly its own. bincurve gets only what it refuses as unsupported.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, TypeVar

from cryptography import x509
from cryptography.exceptions import InvalidSignature, UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.asymmetric.types import (
    CertificatePublicKeyTypes,
    PrivateKeyTypes,
    PublicKeyTypes,
)

from .. import _native
from . import _original
from ._curves import CURVES, is_binary
from ._keys import PrivateKey, PublicKey, adopt_public, derive_private_key

if TYPE_CHECKING:
    from typing_extensions import Buffer


_Key = TypeVar("_Key", _native.SecretKey, _native.PublicKey)


def _first_block(pem: Buffer, label: bytes) -> bytes:
    """`cryptography` takes the first key of a PEM file. bincurve would refuse to choose."""
    found = re.search(rb"-----BEGIN (%s)-----.*?-----END \1-----" % label, bytes(pem), re.DOTALL)
    return found[0] if found else bytes(pem)


def _load(kind: type[_Key], data: Buffer, password: bytes | None, refusal: Exception) -> _Key:
    """A key on one of the ten curves. For any other, the refusal stands."""
    try:
        key = kind.load(data, password)
    except _native.UnsupportedError:
        raise refusal from None
    if key.scheme != "ecdsa" or key.curve.name not in CURVES:
        raise refusal from None
    return key


def _load_private(data: Buffer, password: bytes | None, refusal: Exception) -> PrivateKey:
    try:
        key = _load(_native.SecretKey, data, None, refusal)
    except _native.PasswordError:
        return PrivateKey(_load(_native.SecretKey, data, password, refusal))
    if password is not None:
        raise TypeError("Password was given but private key is not encrypted.") from None
    return PrivateKey(key)


def _load_public(data: Buffer, refusal: Exception) -> PublicKey:
    return PublicKey(_load(_native.PublicKey, data, None, refusal))


def _adopt(key: Any) -> Any:
    """Takes over a binary key, which a version before 47 still reads, so that all are alike."""
    if isinstance(key, ec.EllipticCurvePrivateKey) and is_binary(key.curve):
        return derive_private_key(key.private_numbers().private_value, key.curve)
    if isinstance(key, ec.EllipticCurvePublicKey) and is_binary(key.curve):
        return adopt_public(key)
    return key


def load_pem_private_key(
    data: Buffer,
    password: bytes | None,
    backend: object = None,
    *,
    unsafe_skip_rsa_key_validation: bool = False,
) -> PrivateKeyTypes:
    """A private key of any type, from PEM."""
    try:
        key: PrivateKeyTypes = _adopt(
            _original.load_pem_private_key(
                memoryview(data),
                password,
                unsafe_skip_rsa_key_validation=unsafe_skip_rsa_key_validation,
            )
        )
    except UnsupportedAlgorithm as refusal:
        block = _first_block(data, b"(?:EC |ENCRYPTED )?PRIVATE KEY")
        return _load_private(block, password, refusal)
    return key


def load_der_private_key(
    data: Buffer,
    password: bytes | None,
    backend: object = None,
    *,
    unsafe_skip_rsa_key_validation: bool = False,
) -> PrivateKeyTypes:
    """A private key of any type, from DER."""
    try:
        key: PrivateKeyTypes = _adopt(
            _original.load_der_private_key(
                memoryview(data),
                password,
                unsafe_skip_rsa_key_validation=unsafe_skip_rsa_key_validation,
            )
        )
    except UnsupportedAlgorithm as refusal:
        return _load_private(data, password, refusal)
    return key


def load_pem_public_key(data: bytes, backend: object = None) -> PublicKeyTypes:
    """A public key of any type, from PEM."""
    try:
        key: PublicKeyTypes = _adopt(_original.load_pem_public_key(data))
    except UnsupportedAlgorithm as refusal:
        return _load_public(_first_block(data, b"PUBLIC KEY"), refusal)
    return key


def load_der_public_key(data: bytes, backend: object = None) -> PublicKeyTypes:
    """A public key of any type, from DER."""
    try:
        key: PublicKeyTypes = _adopt(_original.load_der_public_key(data))
    except UnsupportedAlgorithm as refusal:
        return _load_public(data, refusal)
    return key


def load_key_and_certificates(
    data: Buffer, password: bytes | None, backend: object = None
) -> tuple[PrivateKeyTypes | None, x509.Certificate | None, list[x509.Certificate]]:
    """The first key of a PKCS#12 file, that key's certificate, and the other certificates."""
    try:
        found, certificate, others = _original.load_key_and_certificates(bytes(data), password)
    except UnsupportedAlgorithm as refusal:
        try:
            store = _native.KeyStore.load(data, password)
        except _native.UnsupportedError:
            raise refusal from None
        keys = [key for key in store.keys if key.scheme == "ecdsa" and key.curve.name in CURVES]
        if not keys:
            raise
        return _pair(keys[0], store.certificates)
    return _adopt(found), certificate, others


def _pair(
    key: _native.SecretKey, certificates: list[_native.Certificate]
) -> tuple[PrivateKey, x509.Certificate | None, list[x509.Certificate]]:
    own, others = None, []
    for certificate in certificates:
        theirs = x509.load_der_x509_certificate(certificate.to_der())
        if own is None and _has_key(certificate, key):
            own = theirs
        else:
            others.append(theirs)
    return PrivateKey(key), own, others


def _has_key(certificate: _native.Certificate, key: _native.SecretKey) -> bool:
    try:
        return certificate.public_key() == key.public_key()
    except _native.Error:
        return False


def certificate_public_key(cert: x509.Certificate) -> CertificatePublicKeyTypes:
    """What `cert.public_key()` gave in version 45."""
    try:
        key: CertificatePublicKeyTypes = _adopt(_original.certificate_public_key(cert))
    except UnsupportedAlgorithm as refusal:
        return _load_public(cert.public_bytes(serialization.Encoding.DER), refusal)
    return key


def verify_directly_issued_by(cert: x509.Certificate, issuer: x509.Certificate) -> None:
    """What `cert.verify_directly_issued_by(issuer)` did in version 45.

    Raises ValueError if the names or the algorithms do not match, and InvalidSignature if the
    signature is wrong. It checks nothing else.
    """
    key = certificate_public_key(issuer)
    if not isinstance(key, PublicKey):
        return _original.verify_directly_issued_by(cert, issuer)
    ours = _native.Certificate.load(cert.public_bytes(serialization.Encoding.DER))
    if cert.issuer.public_bytes() != issuer.subject.public_bytes():
        raise ValueError("Issuer certificate subject does not match certificate issuer.")
    try:
        return ours.verify_signature(key._key)
    except _native.InvalidSignature:
        raise InvalidSignature from None
