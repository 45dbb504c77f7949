"""Fast, constant-time elliptic-curve cryptography over binary fields.

>>> key = SecretKey.generate("K-283")
>>> key.public_key().verify(key.sign(b"message"), b"message")

`bincurve.zigbee` has Zigbee's key establishment, `bincurve.lab` runs and counts published
methods, and `bincurve.pyca` serves code written for the `cryptography` package.
"""

from . import lab, zigbee
from ._native import (
    Certificate,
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
    SecretKey,
    UnsupportedError,
    __version__,
    backend,
    curves,
    derive_many,
    digest,
    inspect,
    verify_cms,
    verify_many,
)

__all__ = [
    "Certificate",
    "Curve",
    "EcqvLayout",
    "Error",
    "Field",
    "FieldElement",
    "InvalidSignature",
    "KeyStore",
    "PasswordError",
    "Point",
    "PublicKey",
    "SecretKey",
    "UnsupportedError",
    "__version__",
    "backend",
    "curves",
    "derive_many",
    "digest",
    "inspect",
    "lab",
    "verify_cms",
    "verify_many",
    "zigbee",
]
