"""Runs, counts and times published methods of elliptic-curve arithmetic.

Everything here runs in variable time. Give it no secret.

A report is what the `bincurve lab` command of the same name prints with `--json`. A curve
is a `Curve`, a name, or the path of a JSON file. A string is read as on the command line.
Where a function takes a `format`, "json" gives dicts and lists, and any other gives a string.
"""

import json
import operator
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, SupportsIndex

from . import _native
from ._counting import CountingElement, CountingField
from ._native import Curve, Error, Field, FieldElement, Point

__all__ = [
    "CountingElement",
    "CountingField",
    "check_hints",
    "compare",
    "compare_field",
    "field",
    "hints",
    "methods",
    "mul",
    "table",
    "tables",
    "vectors",
]

_Path = str | os.PathLike[str]
_Curve = Curve | _Path
_Field = Field | CountingField | Sequence[int] | _Curve
_Scalar = SupportsIndex | str
_Point = Point | bytes | str
_Element = FieldElement | CountingElement | int | Sequence[int | str] | str
_Weights = Mapping[str, float] | str

_LAYOUTS = ("json", "text", "csv", "latex")


def _curve(curve: _Curve) -> str | tuple[str]:
    """A name or a path, or else a definition in JSON, alone in a tuple."""
    if not isinstance(curve, Curve):
        return os.fspath(curve)
    if curve.name != "custom":
        return curve.name
    g = curve.generator
    numbers = dict(a=curve.a, b=curve.b, gx=g.x, gy=g.y, n=curve.order, h=curve.cofactor)
    in_hex = {key: f"{value:x}" for key, value in numbers.items()}
    return (json.dumps({"poly": curve.field.exponents, **in_hex}),)


def _field(field: _Field) -> str | tuple[str]:
    if isinstance(field, Field | CountingField):
        field = field.exponents
    return _curve(field) if isinstance(field, Curve | str | os.PathLike) else _element(field)


def _scalar(scalar: _Scalar) -> str:
    return scalar if isinstance(scalar, str) else hex(operator.index(scalar))


def _point(point: _Point | None) -> str | None:
    return bytes(point).hex() if isinstance(point, Point | bytes) else point


def _element(element: _Element) -> str:
    if isinstance(element, FieldElement | CountingElement | bytes):
        return bytes(element).hex()
    if isinstance(element, int):
        return hex(element)
    return element if isinstance(element, str) else ",".join(map(str, element))


def _object(text: str) -> dict[str, Any]:
    return dict(json.loads(text))


def _format(format: str, known: Sequence[str]) -> str:
    if format not in known:
        raise Error(f"the format {format!r} is none of {', '.join(known)}")
    return format


def _report(text: str, format: str) -> Any:
    return json.loads(text) if format == "json" else text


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
    multiplier: str | None = None,
    inverter: str | None = None,
    solver: str | None = None,
    split: int | None = None,
) -> dict[str, Any]:
    """kP, or kP + lQ, by one method. The points default to the generator.

    The result has "x" and "y" (None at infinity) and "counts", which is the sum of "precompute"
    and "main". With `trace` it lists each step's coordinates. `hints` are those of P's owner, for
    a method that uses them; they are checked first. `multiplier`, `inverter` and `solver` name
    the field methods to run on, and `split` is where a two-core method divides the scalar.
    """
    options: dict[str, object] = {
        "point": _point(point),
        "scalar2": None if scalar2 is None else _scalar(scalar2),
        "point2": _point(point2),
        "window": window,
        "hints": hints,
        "trace": trace,
        "arithmetic": (multiplier, inverter, solver),
        "split": split,
    }
    return _object(_native.lab_mul(_curve(curve), method, _scalar(scalar), options))


def hints(
    curve: _Curve,
    point: _Point | None = None,
    *,
    method: str | None = None,
    window: int | None = None,
) -> str:
    """The hint bits, in hex, that the owner of a point would publish for Doche's methods.

    With a `method`, just the few that it reads.
    """
    return _native.lab_hints(_curve(curve), _point(point), method, window)


def check_hints(
    curve: _Curve,
    hints: str,
    point: _Point | None = None,
    *,
    method: str | None = None,
    window: int | None = None,
) -> bool:
    """Whether every bit of a point's hints is right. A short form needs its `method`."""
    return _native.lab_check_hints(_curve(curve), _point(point), hints, method, window)


def field(
    field: _Field,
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
    second = None if b is None else _element(b)
    return _object(_native.lab_field(_field(field), method, _element(a), second, window))


def _compare(
    subject: str | tuple[str],
    seconds: float,
    plot: _Path | None,
    methods: Sequence[str],
    weights: _Weights | None,
    format: str,
    **options: object,
) -> Any:
    if isinstance(weights, Mapping):
        weights = ",".join(f"{letter}={float(weight)}" for letter, weight in weights.items())
    options.update(methods=[methods] if isinstance(methods, str) else methods, weights=weights)
    report, svg = _native.lab_compare(subject, seconds, options, _format(format, _LAYOUTS))
    if plot is not None:
        Path(plot).write_text(svg, encoding="utf-8")
    return _report(report, format)


def compare(
    curve: _Curve,
    *,
    seconds: float = 0.02,
    plot: _Path | None = None,
    methods: Sequence[str] = (),
    windows: Sequence[int] = (),
    samples: int | None = None,
    seed: int = 0,
    weights: _Weights | None = None,
    multiplier: str | None = None,
    inverter: str | None = None,
    solver: str | None = None,
    split: int | None = None,
    format: str = "json",
) -> Any:
    """Counts the `methods`, or all that suit a curve, and times each for about `seconds`.

    Each method that has a window is run at each of the `windows`. Counts are means over `samples`
    inputs from `seed`. `weights`, such as {"I": 8, "S": 0.2}, add a "cost" and sort by it. `plot`
    is the path of an SVG file to write. `format` is "json", "text", "csv" or "latex". The other
    arguments are those of `mul`.
    """
    return _compare(
        _curve(curve),
        seconds,
        plot,
        methods,
        weights,
        format,
        field_alone=False,
        windows=windows,
        samples=samples,
        seed=seed,
        arithmetic=(multiplier, inverter, solver),
        split=split,
    )


def compare_field(
    field: _Field,
    *,
    seconds: float = 0.02,
    plot: _Path | None = None,
    methods: Sequence[str] = (),
    windows: Sequence[int] = (),
    samples: int | None = None,
    seed: int = 0,
    weights: _Weights | None = None,
    format: str = "json",
) -> Any:
    """As `compare`, for the field methods alone."""
    return _compare(
        _field(field),
        seconds,
        plot,
        methods,
        weights,
        format,
        field_alone=True,
        windows=windows,
        samples=samples,
        seed=seed,
        arithmetic=(None, None, None),
        split=None,
    )


def vectors(
    curve: _Curve,
    method: str,
    count: int,
    *,
    seed: int = 0,
    window: int | None = None,
    format: str = "json",
) -> Any:
    """Inputs and results for a test bench: edge scalars first, then random scalars and points.

    Each has "scalar", "point", "x" and "y" in hex. `format` is "json", "csv" or "memh".
    """
    format = _format(format, ("json", "csv", "memh"))
    return _report(_native.lab_vectors(_curve(curve), method, window, count, seed, format), format)


def tables() -> list[dict[str, Any]]:
    """The "name" and "title" of each table that `table` knows."""
    return list(json.loads(_native.lab_tables()))


def table(name: str, *, seconds: float = 0.02, format: str = "json") -> Any:
    """A paper's table, such as "fong-5", measured here for about `seconds` a figure.

    The name "all" gives a list of them all. `format` is "json", "text", "csv" or "latex".
    """
    format = _format(format, _LAYOUTS)
    if name.lower() == "all":
        return _report(_native.lab_all_tables(seconds, format), format)
    return _report(_native.lab_table(name, seconds, format), format)
