"""Python's values as the text that the lab reads."""

import json
import operator
import os
from collections.abc import Mapping, Sequence
from typing import Any, SupportsBytes, SupportsIndex, SupportsInt

from . import _native
from ._native import Curve, Error, Field, Point

PathLike = str | os.PathLike[str]
CurveLike = Curve | Mapping[str, Any] | PathLike
FieldLike = Field | Sequence[int] | CurveLike
ScalarLike = SupportsIndex | str
ElementLike = SupportsBytes | SupportsInt | Sequence[int | str] | str
PointLike = Point | bytes | str | Sequence[ElementLike]

Source = str | tuple[str]
"""A name or a path, or else a definition in JSON, alone in a tuple."""


def _quoted(value: object) -> object:
    """JSON would round a long integer."""
    if isinstance(value, Mapping):
        return {key: _quoted(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_quoted(item) for item in value]
    return str(value) if isinstance(value, int) else value


def _definition(keys: Mapping[str, Any]) -> Source:
    if "poly" not in keys:
        return (json.dumps(_quoted(keys)),)
    numbers = {key: keys[key] for key in ("a", "b", "gx", "gy", "n", "h") if key in keys}
    return (json.dumps({**keys, **{key: element(value) for key, value in numbers.items()}}),)


def curve(curve: CurveLike) -> Source:
    if isinstance(curve, Mapping):
        return _definition(curve)
    if isinstance(curve, str | os.PathLike):
        return os.fspath(curve)
    if not isinstance(curve, Curve):
        kinds = "a Curve, a name, a path or a dict with a curve file's keys"
        raise TypeError(f"a curve must be {kinds}, not {type(curve).__name__}")
    if curve.name != "custom":
        return curve.name
    g = curve.generator
    numbers = dict(a=curve.a, b=curve.b, gx=g.x, gy=g.y, n=curve.order, h=curve.cofactor)
    return _definition({"poly": curve.field.exponents, **numbers})


def field(field: FieldLike) -> Source:
    if isinstance(field, Field):
        field = field.exponents
    if isinstance(field, Mapping) and not {"a", "b"} & field.keys():
        if "poly" in field:
            return element(field["poly"])
        return ",".join(f"{key}={value}" for key, value in field.items())
    if isinstance(field, Sequence) and not isinstance(field, str):
        return element(field)
    return curve(field)


def scalar(scalar: ScalarLike) -> str:
    return scalar if isinstance(scalar, str) else hex(operator.index(scalar))


def element(element: ElementLike) -> str:
    coefficients = getattr(element, "coefficients", None)
    if coefficients is not None:
        return ",".join(map(str, coefficients))
    if isinstance(element, str):
        return element
    if isinstance(element, bytes | SupportsBytes):
        return bytes(element).hex()
    if isinstance(element, Sequence):
        return ",".join(map(str, element))
    if isinstance(element, SupportsIndex):
        return hex(element)
    kinds = "an int, a field's element, a list of coefficients or a string"
    raise TypeError(f"an element must be {kinds}, not {type(element).__name__}")


def point(on: Source, point: PointLike | None) -> str | None:
    if point is None or isinstance(point, str):
        return point
    if isinstance(point, Point | bytes):
        return bytes(point).hex()
    if not isinstance(point, Sequence) or len(point) != 2:
        raise TypeError(f"a point must be a Point, bytes, a string or (x, y), not {point!r}")
    if all(coordinate is None for coordinate in point):
        return "00"
    x, y = map(element, point)
    p, degree = _native.LabField(on).dimensions()
    if p != "2":
        return f"{x}:{y}"
    digits = 2 * ((degree + 7) // 8)
    x, y = (text.removeprefix("0x").lstrip("0").zfill(digits) for text in (x, y))
    if len(x + y) > 2 * digits:
        raise Error("cannot use the point: a coordinate has more bits than the field")
    return f"04{x}{y}"
