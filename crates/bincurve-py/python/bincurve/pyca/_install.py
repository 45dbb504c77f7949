"""Putting the binary curves back into `cryptography` itself."""

import sys
from types import ModuleType

from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import pkcs12

from . import _curves, _files, _keys, _original

_REPLACED = {
    _curves: ["get_curve_for_oid"],
    _files: [
        "load_der_private_key",
        "load_der_public_key",
        "load_key_and_certificates",
        "load_pem_private_key",
        "load_pem_public_key",
    ],
    _keys: [
        "EllipticCurvePrivateNumbers",
        "EllipticCurvePublicNumbers",
        "derive_private_key",
        "generate_private_key",
    ],
}


def install() -> None:
    """Makes `cryptography`'s own loaders, curve classes and certificates serve the binary curves.

    It is for packages that cannot be edited, and holds for the whole process. Other keys behave
    as before, and a second call changes nothing.
    """
    ours = {name: getattr(home, name) for home, names in _REPLACED.items() for name in names}
    # `cryptography` wraps some of its modules, whose names `vars` then does not show.
    for home in (ec, pkcs12, serialization):
        for name in ours.keys() & dir(home):
            setattr(home, name, ours[name])
    # A package may have already run `from cryptography... import name`.
    for module_name, module in list(sys.modules.items()):
        is_kept = module is _original or module_name.startswith("cryptography.hazmat.bindings")
        if type(module) is ModuleType and not is_kept:
            for name, replacement in ours.items():
                if vars(module).get(name) is getattr(_original, name):
                    setattr(module, name, replacement)

    additions: list[tuple[object, str, object]] = [
        (x509.Certificate, "public_key", _files.certificate_public_key),
        (x509.Certificate, "verify_directly_issued_by", _files.verify_directly_issued_by),
        (
            ec.EllipticCurvePublicKey,
            "from_encoded_point",
            staticmethod(_keys.EllipticCurvePublicKey.from_encoded_point),
        ),
    ]
    for curve in _curves.CURVES.values():
        additions.append((ec, curve.__name__, curve))
        oid = getattr(_curves.EllipticCurveOID, curve.__name__)
        additions.append((ec.EllipticCurveOID, curve.__name__, oid))
    for owner, name, value in additions:
        setattr(owner, name, value)
