"""Fast, constant-time elliptic-curve cryptography over binary fields.

>>> key = SecretKey.generate("K-283")
>>> key.public_key().verify(key.sign(b"message"), b"message")

`bincurve.zigbee` has Zigbee's key establishment, `bincurve.lab` runs and counts published
methods, and `bincurve.pyca` serves code written for the `cryptography` package.
`bincurve.gls254` is the fastest group, for protocols such as private set intersection.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from . import gls254, zigbee
from ._documents import (
    FindingWarning,
    decrypt,
    encrypt,
    extend,
    sign_asic,
    sign_cms,
    sign_pdf,
    sign_xml,
)
from ._native import (
    Certificate,
    CertificateRequest,
    Content,
    Curve,
    Digest,
    EcqvLayout,
    Error,
    ExternalKey,
    Field,
    FieldElement,
    InvalidSignature,
    KeyStore,
    PasswordError,
    Point,
    PublicKey,
    RefusedError,
    RevocationList,
    SecretKey,
    Trust,
    UnsupportedError,
    __version__,
    backend,
    check_signatures,
    curves,
    derive_many,
    digest,
    inspect,
    make_cert,
    make_crl,
    make_request,
    sign_many,
    verify_many,
)

if TYPE_CHECKING:
    from . import lab
    from ._report import Document, Finding, Report, SignerReport
else:

    def __getattr__(name):
        """Few programs use the lab or reports, whose imports would slow every start."""
        if name == "lab":
            return import_module(".lab", __name__)
        if name in ("Document", "Finding", "Report", "SignerReport"):
            return getattr(import_module("._report", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted({*globals(), *__all__})


__all__ = [
    "Certificate",
    "CertificateRequest",
    "Content",
    "Curve",
    "Digest",
    "Document",
    "EcqvLayout",
    "Error",
    "ExternalKey",
    "Field",
    "FieldElement",
    "Finding",
    "FindingWarning",
    "InvalidSignature",
    "KeyStore",
    "PasswordError",
    "Point",
    "PublicKey",
    "RefusedError",
    "Report",
    "RevocationList",
    "SecretKey",
    "SignerReport",
    "Trust",
    "UnsupportedError",
    "__version__",
    "backend",
    "check_signatures",
    "curves",
    "decrypt",
    "derive_many",
    "digest",
    "encrypt",
    "extend",
    "gls254",
    "inspect",
    "lab",
    "make_cert",
    "make_crl",
    "make_request",
    "sign_asic",
    "sign_cms",
    "sign_many",
    "sign_pdf",
    "sign_xml",
    "verify_many",
    "zigbee",
]
