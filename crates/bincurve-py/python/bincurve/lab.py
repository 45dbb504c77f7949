"""Runs, counts and times published methods of elliptic-curve arithmetic.

Everything here runs in variable time. Give it no secret.

A report is what the `bincurve lab` command of the same name prints with `--json`. A curve
is a `Curve`, a name, the path of a JSON file, or a dict with that file's keys. A point may be a
pair (x, y). A string is read as on the command line. A notebook shows reports as tables.
Where a function takes a `format`, "json" gives dicts and lists, and any other gives a string.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _lab_input, _native
from ._counting import CountingElement, CountingField
from ._lab_input import CurveLike as _Curve
from ._lab_input import ElementLike as _Element
from ._lab_input import PathLike as _Path
from ._lab_input import PointLike as _Point
from ._lab_input import ScalarLike as _Scalar
from ._lab_input import Source as _Source
from ._lab_input import curve as _curve
from ._lab_input import element as _element
from ._lab_input import point as _point
from ._lab_input import scalar as _scalar
from ._lab_report import read as _report
from ._native import Error

__all__ = [
    "CountingElement",
    "CountingField",
    "check_hints",
    "compare",
    "compare_field",
    "conclusions",
    "curve",
    "field",
    "field_vectors",
    "find_curve",
    "formula",
    "hints",
    "methods",
    "mul",
    "table",
    "tables",
    "vectors",
]

_Field = CountingField | _lab_input.FieldLike
_Weights = Mapping[str, float] | str

_LAYOUTS = ("json", "text", "csv", "latex")


def _field(field: _Field) -> _Source:
    return field._source if isinstance(field, CountingField) else _lab_input.field(field)


def _object(text: str) -> dict[str, Any]:
    report: dict[str, Any] = _report(text)
    return report


def _list(text: str) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = _report(text)
    return rows


def _format(format: str, known: Sequence[str]) -> str:
    if format not in known:
        raise Error(f"the format {format!r} is none of {', '.join(known)}")
    return format


def methods(curve: _Curve | None = None) -> list[dict[str, Any]]:
    """Every method, or those that suit a curve. Each has a "name", a "kind" and a "source"."""
    return _list(_native.lab_methods(None if curve is None else _curve(curve)))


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
    and "main". With `trace` it lists the digits, and each step's coordinates and multiple of P.
    `hints` are those of P's owner, for a method that uses them; they are checked first.
    `multiplier`, `inverter` and `solver` name the field methods to run on, and `split` is where a
    two-core method divides the scalar.
    """
    on = _curve(curve)
    options: dict[str, object] = {
        "point": _point(on, point),
        "scalar2": None if scalar2 is None else _scalar(scalar2),
        "point2": _point(on, point2),
        "window": window,
        "hints": hints,
        "trace": trace,
        "arithmetic": (multiplier, inverter, solver),
        "split": split,
    }
    return _object(_native.lab_mul(on, method, _scalar(scalar), options))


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
    on = _curve(curve)
    return _native.lab_hints(on, _point(on, point), method, window)


def check_hints(
    curve: _Curve,
    hints: str,
    point: _Point | None = None,
    *,
    method: str | None = None,
    window: int | None = None,
) -> bool:
    """Whether every bit of a point's hints is right. A short form needs its `method`."""
    on = _curve(curve)
    return _native.lab_check_hints(on, _point(on, point), hints, method, window)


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
    subject: _Source,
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
    plot_value: str = "time",
) -> Any:
    """Counts the `methods`, or all that suit a curve, and times each for about `seconds`.

    Each method that has a window is run at each of the `windows`. Counts are means over `samples`
    inputs from `seed`. `weights`, such as {"I": 8, "S": 0.2}, add a "cost" and sort by it. `plot`
    is the path of an SVG file to write, which shows the `plot_value`: "time", "cost" or "storage".
    `format` is "json", "text", "csv" or "latex". The other arguments are those of `mul`.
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
        plot_value=plot_value,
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
    plot_value: str = "time",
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
        plot_value=plot_value,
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
    request = (method, window, count, seed)
    return _report(_native.lab_vectors(_curve(curve), False, request, format), format)


def field_vectors(
    field: _Field,
    method: str,
    count: int,
    *,
    seed: int = 0,
    window: int | None = None,
    format: str = "json",
) -> Any:
    """As `vectors`, for a field method. Each has "a", perhaps "b", and "result" in hex."""
    format = _format(format, ("json", "csv", "memh"))
    request = (method, window, count, seed)
    return _report(_native.lab_vectors(_field(field), True, request, format), format)


def curve(field: _Field, a: _Element, b: _Element) -> dict[str, Any]:
    """Counts the points of y^2 + xy = x^3 + ax^2 + b over GF(2^m), and finds a generator.

    The result has a curve file's keys, and serves as a curve everywhere in the lab.
    """
    return _object(_native.lab_curve(_field(field), _element(a), _element(b)))


def find_curve(field: _Field, *, cofactor: int = 2, seed: int = 0) -> dict[str, Any]:
    """Searches for a curve over GF(2^m) with `cofactor` times a prime number of points."""
    return _object(_native.lab_find_curve(_field(field), cofactor, seed))


def formula(curve: _Curve, text: _Path, *, seconds: float = 0.02) -> dict[str, Any]:
    """Checks a doubling or an addition on random points, and gives its "cost" and its time.

    `text` is its lines of assignments, or a `Path` to them. A wrong formula raises `Error`.
    """
    lines = Path(text).read_text(encoding="utf-8") if isinstance(text, os.PathLike) else text
    return _object(_native.lab_formula(_curve(curve), lines, seconds))


def conclusions(*, seconds: float = 0.02, format: str = "json") -> Any:
    """Measures each headline claim of the papers on this machine, and says whether it holds.

    `format` is "json", "text", "html" or "markdown".
    """
    format = _format(format, ("json", "text", "html", "markdown"))
    return _report(_native.lab_conclusions(seconds, format), format)


def tables() -> list[dict[str, Any]]:
    """The "name" and "title" of each table that `table` knows."""
    return _list(_native.lab_tables())


def table(name: str, *, seconds: float = 0.02, format: str = "json") -> Any:
    """A paper's table, such as "fong-5", measured here for about `seconds` a figure.

    The name "all" gives a list of them all. `format` is "json", "text", "csv" or "latex".
    """
    format = _format(format, _LAYOUTS)
    if name.lower() == "all":
        return _report(_native.lab_all_tables(seconds, format), format)
    return _report(_native.lab_table(name, seconds, format), format)
