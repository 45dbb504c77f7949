"""The ten binary curves that `cryptography` 45 had."""

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509 import ObjectIdentifier

from .._native import Curve
from . import _original


class BinaryCurve(ec.EllipticCurve):
    """A curve that bincurve serves. A subclass's name is the curve's."""

    name = ""
    key_size = 0
    group_order = 0

    def __init_subclass__(cls) -> None:
        if not cls.name:
            curve = Curve(cls.__name__)
            cls.name, cls.group_order = curve.name, curve.order
            cls.key_size = cls.key_size or curve.field.degree
            CURVES[curve.name] = cls


CURVES: dict[str, type[BinaryCurve]] = {}


class SECT163K1(BinaryCurve):
    """NIST K-163."""


class SECT163R2(BinaryCurve):
    """NIST B-163."""


class SECT233K1(BinaryCurve):
    """NIST K-233."""


class SECT233R1(BinaryCurve):
    """NIST B-233."""


class SECT283K1(BinaryCurve):
    """NIST K-283."""


class SECT283R1(BinaryCurve):
    """NIST B-283."""


class SECT409K1(BinaryCurve):
    """NIST K-409."""


class SECT409R1(BinaryCurve):
    """NIST B-409."""


class SECT571K1(BinaryCurve):
    """NIST K-571."""


class SECT571R1(BinaryCurve):
    """NIST B-571. For this curve alone, `cryptography` gave the size of the order."""

    key_size = 570


def _oid(name: str) -> ObjectIdentifier:
    return ObjectIdentifier(Curve(name).oid or "")


class EllipticCurveOID(ec.EllipticCurveOID):
    """The object identifiers of curves, the binary ones among them."""

    SECT163K1 = _oid("sect163k1")
    SECT163R2 = _oid("sect163r2")
    SECT233K1 = _oid("sect233k1")
    SECT233R1 = _oid("sect233r1")
    SECT283K1 = _oid("sect283k1")
    SECT283R1 = _oid("sect283r1")
    SECT409K1 = _oid("sect409k1")
    SECT409R1 = _oid("sect409r1")
    SECT571K1 = _oid("sect571k1")
    SECT571R1 = _oid("sect571r1")


def get_curve_for_oid(oid: ObjectIdentifier) -> type[ec.EllipticCurve]:
    """The class of the curve with this identifier. Raises LookupError if there is none."""
    for name, curve in CURVES.items():
        if _oid(name) == oid:
            return curve
    return _original.get_curve_for_oid(oid)


def is_binary(curve: object) -> bool:
    """Whether this is one of the ten curves. Version 45 took a class for an instance."""
    kind = curve if isinstance(curve, type) else type(curve)
    return issubclass(kind, ec.EllipticCurve) and getattr(curve, "name", None) in CURVES
