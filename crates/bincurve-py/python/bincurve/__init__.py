"""Fast, constant-time elliptic-curve cryptography over binary fields.

>>> key = SecretKey.generate("K-283")
>>> key.public_key().verify(key.sign(b"message"), b"message")

`bincurve.zigbee` has Zigbee's key establishment, `bincurve.lab` runs and counts published
methods, and `bincurve.pyca` serves code written for the `cryptography` package.
`bincurve.gls254` is the fastest group, for protocols such as private set intersection.
"""

from . import gls254, lab, zigbee
from ._native import (
    Certificate,
    CertificateRequest,
    Curve,
    EcqvLayout,
    Error,
    Field,
    FieldElement,
    InvalidSignature,
    KeyStore,
    PasswordError,
    Point,
    PublicKey,
    RevocationList,
    SecretKey,
    Trust,
    UnsupportedError,
    __version__,
    backend,
    curves,
    decrypt,
    derive_many,
    digest,
    encrypt,
    inspect,
    make_cert,
    make_crl,
    make_request,
    sign_cms,
    sign_many,
    verify_cms,
    verify_many,
)
from ._report import Finding, Report, SignerReport

__all__ = [
    "Certificate",
    "CertificateRequest",
    "Curve",
    "EcqvLayout",
    "Error",
    "Field",
    "FieldElement",
    "Finding",
    "InvalidSignature",
    "KeyStore",
    "PasswordError",
    "Point",
    "PublicKey",
    "Report",
    "RevocationList",
    "SecretKey",
    "SignerReport",
    "Trust",
    "UnsupportedError",
    "__version__",
    "backend",
    "curves",
    "decrypt",
    "derive_many",
    "digest",
    "encrypt",
    "gls254",
    "inspect",
    "lab",
    "make_cert",
    "make_crl",
    "make_request",
    "sign_cms",
    "sign_many",
    "verify_cms",
    "verify_many",
    "zigbee",
]
