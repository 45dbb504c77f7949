"""Binary curves for code written against `cryptography`, which dropped them in version 47.

This module stands in for both `ec` and `serialization`:

    from bincurve import pyca as ec
    from bincurve import pyca as serialization

Keys on the ten NIST binary curves are bincurve's. Every other key, curve and name is
`cryptography`'s own.
"""

from typing import Any

try:
    from cryptography.hazmat.primitives import serialization as _serialization
    from cryptography.hazmat.primitives.asymmetric import ec as _ec
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "bincurve.pyca needs the cryptography package: pip install cryptography", name=error.name
    ) from error

from cryptography.hazmat.primitives.asymmetric.ec import (
    ECDH,
    ECDSA,
    EllipticCurve,
    EllipticCurvePrivateKey,
)

from ._curves import (
    SECT163K1,
    SECT163R2,
    SECT233K1,
    SECT233R1,
    SECT283K1,
    SECT283R1,
    SECT409K1,
    SECT409R1,
    SECT571K1,
    SECT571R1,
    EllipticCurveOID,
    get_curve_for_oid,
)
from ._files import (
    certificate_public_key,
    load_der_private_key,
    load_der_public_key,
    load_key_and_certificates,
    load_pem_private_key,
    load_pem_public_key,
    verify_directly_issued_by,
)
from ._install import install
from ._keys import (
    EllipticCurvePrivateNumbers,
    EllipticCurvePublicKey,
    EllipticCurvePublicNumbers,
    derive_private_key,
    generate_private_key,
)

from_encoded_point = EllipticCurvePublicKey.from_encoded_point

__all__ = [
    "ECDH",
    "ECDSA",
    "SECT163K1",
    "SECT163R2",
    "SECT233K1",
    "SECT233R1",
    "SECT283K1",
    "SECT283R1",
    "SECT409K1",
    "SECT409R1",
    "SECT571K1",
    "SECT571R1",
    "EllipticCurve",
    "EllipticCurveOID",
    "EllipticCurvePrivateKey",
    "EllipticCurvePrivateNumbers",
    "EllipticCurvePublicKey",
    "EllipticCurvePublicNumbers",
    "certificate_public_key",
    "derive_private_key",
    "from_encoded_point",
    "generate_private_key",
    "get_curve_for_oid",
    "install",
    "load_der_private_key",
    "load_der_public_key",
    "load_key_and_certificates",
    "load_pem_private_key",
    "load_pem_public_key",
    "verify_directly_issued_by",
]


def __getattr__(name: str) -> Any:
    for module in (_ec, _serialization):
        if not name.startswith("_") and hasattr(module, name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    passed = (name for module in (_ec, _serialization) for name in dir(module))
    return sorted({*globals(), *(name for name in passed if not name.startswith("_"))})
