"""Runs, counts and times published methods of elliptic-curve arithmetic.

Everything here runs in variable time. Give it no secret.

A report is what the `bincurve lab` command of the same name prints with `--json`. A curve
is a `Curve`, a name, or the path of a JSON file. A string is read as on the command line.
"""

import json
import operator
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, SupportsIndex

from . import _native
from ._native import Curve, Field, FieldElement, Point

__all__ = ["check_hints", "compare", "field", "hints", "methods", "mul", "table", "tables"]

_Curve = Curve | str | os.PathLike[str]
_Scalar = SupportsIndex | str
_Point = Point | bytes | str
_Element = FieldElement | int | Sequence[int | str] | str


def _curve(curve: _Curve) -> str:
    return curve.name if isinstance(curve, Curve) else os.fspath(curve)


def _scalar(scalar: _Scalar) -> str:
    return scalar if isinstance(scalar, str) else hex(operator.index(scalar))


def _point(point: _Point | None) -> str | None:
    return bytes(point).hex() if isinstance(point, Point | bytes) else point


def _element(element: _Element) -> str:
    if isinstance(element, FieldElement | bytes):
        return bytes(element).hex()
    if isinstance(element, int):
        return hex(element)
    return element if isinstance(element, str) else ",".join(map(str, element))


def _object(text: str) -> dict[str, Any]:
    return dict(json.loads(text))


def methods(curve: _Curve | None = None) -> list[dict[str, Any]]:
    """Every method, or those that suit a curve. Each has a "name", a "kind" and a "source"."""
    return list(json.loads(_native.lab_methods(None if curve is None else _curve(curve))))


def mul(
    curve: _Curve,
    method: str,
    scalar: _Scalar,
    point: _Point | None = None,
    *,
    scalar2: _Scalar | None = None,
    point2: _Point | None = None,
    window: int | None = None,
    hints: str | None = None,
    trace: bool = False,
) -> dict[str, Any]:
    """kP, or kP + lQ, by one method. The points default to the generator.

    The result has "x" and "y" (None at infinity) and "counts", which is the sum of "precompute"
    and "main". With `trace` it lists each step's coordinates. `hints` are those of P's owner, for
    a method that uses them; they are checked first.
    """
    first = (_scalar(scalar), _point(point))
    second = (None if scalar2 is None else _scalar(scalar2), _point(point2))
    return _object(_native.lab_mul(_curve(curve), method, first, second, window, hints, trace))


def hints(curve: _Curve, point: _Point | None = None) -> str:
    """The hint bits, in hex, that the owner of a point would publish for Doche's methods."""
    return _native.lab_hints(_curve(curve), _point(point))


def check_hints(curve: _Curve, hints: str, point: _Point | None = None) -> bool:
    """Whether every bit of a point's hints is right."""
    return _native.lab_check_hints(_curve(curve), _point(point), hints)


def field(
    field: Field | Sequence[int] | _Curve,
    method: str,
    a: _Element,
    b: _Element | None = None,
    *,
    window: int | None = None,
) -> dict[str, Any]:
    """One operation in a field, which may be given by a curve or by exponents.

    An element of GF(p^n) is a list of coefficients, lowest degree first. The result has "result"
    and "counts".
    """
    if isinstance(field, Field):
        field = field.exponents
    name = _curve(field) if isinstance(field, Curve | str | os.PathLike) else _element(field)
    second = None if b is None else _element(b)
    return _object(_native.lab_field(name, method, _element(a), second, window))


def compare(
    curve: _Curve, *, seconds: float = 0.02, plot: str | os.PathLike[str] | None = None
) -> dict[str, Any]:
    """Counts every method that suits a curve, and times each for about `seconds`.

    `plot` is the path of an SVG file to write.
    """
    report, svg = _native.lab_compare(_curve(curve), seconds)
    if plot is not None:
        Path(plot).write_text(svg, encoding="utf-8")
    return _object(report)


def tables() -> list[dict[str, Any]]:
    """The "name" and "title" of each table that `table` knows."""
    return list(json.loads(_native.lab_tables()))


def table(name: str, *, seconds: float = 0.02) -> dict[str, Any]:
    """A paper's table, such as "fong-5", measured here for about `seconds` a figure."""
    return _object(_native.lab_table(name, seconds))
