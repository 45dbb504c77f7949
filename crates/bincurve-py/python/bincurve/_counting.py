"""A field that counts the work of its elements' operators."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _lab_input, _lab_report, _native
from ._native import Error, Field, FieldElement
from ._odd import OddElement

if TYPE_CHECKING:
    from typing_extensions import Buffer

    _Value = SupportsIndex | Buffer | Sequence[int | str] | FieldElement | str

_MOST_TIMED = 5000


class CountingField:
    """GF(2^m) or GF(p^n) that counts, for costing a formula of one's own.

    It is made from a curve, a `Field`, exponents, or a string such as "p=7,n=3,omega=2". Call it
    for an element: with an int or bytes as with `Field`, or over GF(p^n) with coefficients.
    """

    __module__ = "bincurve.lab"

    def __init__(self, exponents: _lab_input.FieldLike) -> None:
        self._source = _lab_input.field(exponents)
        self._native = _native.LabField(self._source)
        p, self._degree = self._native.dimensions()
        self._p = int(p)
        self._binary = Field(self._native.exponents()) if self._p == 2 else None
        self._names = 0
        self.reset()

    @property
    def characteristic(self) -> int:
        """2, or p."""
        return self._p

    @property
    def degree(self) -> int:
        """m, or n."""
        return self._degree

    @property
    def exponents(self) -> tuple[int, ...]:
        """The exponents of the reduction polynomial of GF(2^m), from m down to 0."""
        if self._binary is None:
            raise Error("only GF(2^m) is given by exponents")
        return self._binary.exponents

    @property
    def a(self) -> CountingElement:
        """The a of the curve that it was made from, as a constant."""
        return self.constant(self._native.coefficients()[0])

    @property
    def b(self) -> CountingElement:
        """The b of that curve, as a constant."""
        return self.constant(self._native.coefficients()[1])

    @property
    def counts(self) -> dict[str, int]:
        """A copy of the counts so far, under a report's keys: "M", "S", "I", "H" and "R".

        "D" joins them after a product by a constant, and over GF(p^n) "A" counts additions.
        """
        return dict(self._counts)

    def reset(self) -> None:
        """Sets every count to zero, and forgets the operations that `time` would time."""
        self._counts = dict.fromkeys("MSIHR" if self._binary else "MSIHRA", 0)
        self._lines: list[str] = []

    def time(self, seconds: float = 0.02) -> dict[str, Any]:
        """Times the operations since the last `reset` in compiled code, on random elements.

        The result has "ns_per_op", "cycles", and "multiplication_ns" for one product.
        """
        if len(self._lines) > _MOST_TIMED:
            raise Error(f"at most {_MOST_TIMED} operations can be timed; call reset() before them")
        timed = _native.lab_time_formula(self._source, "\n".join(self._lines), seconds)
        report: dict[str, Any] = _lab_report.read(timed)
        del report["cost"]
        report["counts"] = self.counts
        return report

    def _value(self, value: _Value) -> Any:
        if self._binary is not None:
            if isinstance(value, str):
                return self._binary(int(value, 16))
            return self._binary(bytes(value) if isinstance(value, FieldElement) else value)  # type: ignore[arg-type]
        if isinstance(value, SupportsIndex):
            value = operator.index(value) % self._p
        text = self._native.evaluate("add", _lab_input.element(value), "0")  # type: ignore[arg-type]
        return OddElement(self._native, text or "")

    def __call__(self, value: _Value) -> CountingElement:
        return CountingElement(self, self._value(value))

    def constant(self, value: _Value) -> CountingElement:
        """An element that is known in advance, such as a curve's b.

        A product by it counts as D, or as nothing if it is 0 or 1. Work on constants alone is free.
        """
        return CountingElement(self, self._value(value), constant=True)

    def __repr__(self) -> str:
        return f"CountingField({self.exponents if self._binary else self._source!r})"


class CountingElement:
    """An element of a `CountingField`, with the operators +, -, *, / and **.

    `x * x` and `x ** 2` count as S, and `x / y` as I + M. An int stands for a constant: over
    GF(2^m) only 0, 1 and the curve's a and b. Over GF(p^n), 2 to 16 multiply by additions.
    """

    __module__ = "bincurve.lab"
    __slots__ = ("_constant", "_field", "_name", "_value")

    def __init__(self, field: CountingField, value: Any, constant: bool = False) -> None:
        self._field, self._value, self._constant = field, value, constant
        field._names += 1
        self._name = f"v{field._names}"

    @property
    def field(self) -> CountingField:
        """The element's field."""
        return self._field

    @property
    def coefficients(self) -> tuple[int, ...] | None:
        """Over GF(p^n) its coefficients, lowest degree first. Over GF(2^m) use `int`."""
        return None if self._field._binary else tuple(self._value.coefficients)

    def _result(
        self, value: Any, letter: str, form: str, *others: CountingElement
    ) -> CountingElement:
        """The value as an element. `form` writes the operation for `CountingField.time`."""
        field, operands = self._field, (self, *others)
        result = CountingElement(field, value, all(operand._constant for operand in operands))
        if not result._constant:
            if letter != "A" or not field._binary:
                field._counts[letter] = field._counts.get(letter, 0) + 1
            if len(field._lines) <= _MOST_TIMED:
                names = (operand._name for operand in operands)
                field._lines.append(f"{result._name} = {form.format(*names)}")
        return result

    def _operand(self, other: _Operand) -> CountingElement:
        field = self._field
        if isinstance(other, CountingElement):
            if other._field is not field:
                raise Error("the elements are of two CountingFields, which count apart")
            return other
        if isinstance(other, int):
            if not field._binary or other in (0, 1):
                return field.constant(other)
            if field._native.has_curve() and other in (int(field.a), int(field.b)):
                return field.constant(other)
        raise TypeError(
            f"{other!r} is neither 0, 1 nor an element of this CountingField; "
            "its constant() makes one"
        )

    def square(self) -> CountingElement:
        """The square: one S."""
        return self._result(self._value.square(), "S", "{}^2")

    def sqrt(self) -> CountingElement:
        """The square root in GF(2^m): one R."""
        return self._result(self._value.sqrt(), "R", "sqrt({})")

    def invert(self) -> CountingElement:
        """The inverse: one I. Raises ZeroDivisionError on zero."""
        return self._result(self._value.invert(), "I", "1/{}")

    def trace(self) -> int:
        """The trace to GF(2), which is free."""
        return int(self._value.trace())

    def solve_quadratic(self) -> CountingElement | None:
        """A z with z^2 + z equal to this element: one H. It is None, and free, at trace 1."""
        root = self._value.solve_quadratic()
        return None if root is None else self._result(root, "H", "solve({})")

    def __add__(self, other: _Operand) -> CountingElement:
        other = self._operand(other)
        return self._result(self._value + other._value, "A", "{} + {}", other)

    __radd__ = __add__

    def __sub__(self, other: _Operand) -> CountingElement:
        other = self._operand(other)
        return self._result(self._value - other._value, "A", "{} - {}", other)

    def __rsub__(self, other: int) -> CountingElement:
        return self._operand(other) - self

    def __neg__(self) -> CountingElement:
        return self if self._field._binary else 0 - self

    def __mul__(self, other: _Operand) -> CountingElement:
        if other is self:
            return self.square()
        if isinstance(other, int) and not self._field._binary and 1 <= abs(other) <= 16:
            multiple = self
            for bit in f"{abs(other):b}"[1:]:
                multiple += multiple
                multiple = multiple + self if bit == "1" else multiple
            return multiple if other > 0 else -multiple
        other = self._operand(other)
        for constant, factor in ((other, self), (self, other)):
            if constant._constant and int(constant) in (0, 1):
                return factor if constant else constant
        letter = "D" if self._constant or other._constant else "M"
        return self._result(self._value * other._value, letter, "{} * {}", other)

    __rmul__ = __mul__

    def __truediv__(self, other: _Operand) -> CountingElement:
        return self * self._operand(other).invert()

    def __rtruediv__(self, other: int) -> CountingElement:
        return self._operand(other) * self.invert()

    def __pow__(self, exponent: SupportsIndex) -> CountingElement:
        """Counts as square-and-multiply does, with one I if the exponent is negative."""
        e = operator.index(exponent)
        if e == 0:
            return self._operand(1)
        power = base = self.invert() if e < 0 else self
        for bit in f"{abs(e):b}"[1:]:
            power = power.square() * base if bit == "1" else power.square()
        return power

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int) and other in (0, 1):
            return int(self) == other
        return bool(self._value == (other._value if isinstance(other, CountingElement) else other))

    def __hash__(self) -> int:
        return hash(int(self) if int(self) in (0, 1) else self._value)

    def __bool__(self) -> bool:
        return int(self) != 0

    def __int__(self) -> int:
        """Its coefficients as the digits of a number in base 2, or in base p."""
        return int(self._value)

    def __bytes__(self) -> bytes:
        return bytes(self._value)

    def __repr__(self) -> str:
        return f"{self._field!r}({self.coefficients or hex(int(self))})"


_Operand = CountingElement | int
