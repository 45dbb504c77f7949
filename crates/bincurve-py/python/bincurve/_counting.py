"""A binary field that counts the work of its elements' operators."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, SupportsIndex

from ._native import Error, Field, FieldElement

if TYPE_CHECKING:
    from typing_extensions import Buffer


class CountingField:
    """GF(2^m) that counts, for costing a formula of one's own.

    Call it with an int or with big-endian bytes for an element, as with `Field`.
    """

    __module__ = "bincurve.lab"

    def __init__(self, exponents: Sequence[int]) -> None:
        self._field = Field(exponents)
        self.reset()

    @property
    def degree(self) -> int:
        """m."""
        return self._field.degree

    @property
    def exponents(self) -> tuple[int, ...]:
        """The exponents of the reduction polynomial, from m down to 0."""
        return self._field.exponents

    @property
    def counts(self) -> dict[str, int]:
        """A copy of the counts so far, under a report's keys: "M", "S", "I", "H" and "R"."""
        return dict(self._counts)

    def reset(self) -> None:
        """Sets every count to zero."""
        self._counts = dict.fromkeys("MSIHR", 0)

    def __call__(self, value: SupportsIndex | Buffer) -> CountingElement:
        return CountingElement(self, self._field(value))

    def __repr__(self) -> str:
        return f"CountingField({self.exponents})"


class CountingElement:
    """An element of a `CountingField`, with the operators +, -, *, / and **.

    `x * x` and `x ** 2` count as S, and `x / y` as I + M. The ints 0 and 1 may stand for elements,
    and a product by one of them is free, as one by a curve's a or b is in the lab.
    """

    __module__ = "bincurve.lab"
    __slots__ = ("_field", "_value")

    def __init__(self, field: CountingField, value: FieldElement) -> None:
        self._field, self._value = field, value

    @property
    def field(self) -> CountingField:
        """The element's field."""
        return self._field

    def _result(self, value: FieldElement, letters: str = "") -> CountingElement:
        for letter in letters:
            self._field._counts[letter] += 1
        return CountingElement(self._field, value)

    def _with(
        self,
        other: _Operand,
        operation: Callable[[FieldElement, FieldElement], FieldElement],
        letters: str = "",
        with_int: str = "",
    ) -> CountingElement:
        if isinstance(other, CountingElement):
            if other._field is not self._field:
                raise Error("the elements are of two CountingFields, which count apart")
            return self._result(operation(self._value, other._value), letters)
        if not isinstance(other, int) or other not in (0, 1):
            raise TypeError(f"{other!r} is neither 0, 1 nor an element of this CountingField")
        return self._result(operation(self._value, self._value.field(other)), with_int)

    def square(self) -> CountingElement:
        """The square: one S."""
        return self._result(self._value.square(), "S")

    def sqrt(self) -> CountingElement:
        """The square root: one R."""
        return self._result(self._value.sqrt(), "R")

    def invert(self) -> CountingElement:
        """The inverse: one I. Raises ZeroDivisionError on zero."""
        return self._result(self._value.invert(), "I")

    def trace(self) -> int:
        """The trace to GF(2), which is free."""
        return self._value.trace()

    def solve_quadratic(self) -> CountingElement | None:
        """A z with z^2 + z equal to this element: one H. It is None, and free, at trace 1."""
        root = self._value.solve_quadratic()
        return None if root is None else self._result(root, "H")

    def __add__(self, other: _Operand) -> CountingElement:
        return self._with(other, operator.add)

    __radd__ = __sub__ = __rsub__ = __add__

    def __neg__(self) -> CountingElement:
        return self

    def __mul__(self, other: _Operand) -> CountingElement:
        return self.square() if other is self else self._with(other, operator.mul, "M")

    __rmul__ = __mul__

    def __truediv__(self, other: _Operand) -> CountingElement:
        return self._with(other, operator.truediv, "IM")

    def __rtruediv__(self, other: int) -> CountingElement:
        return self._with(other, lambda own, dividend: dividend / own, with_int="I")

    def __pow__(self, exponent: SupportsIndex) -> CountingElement:
        """Counts as square-and-multiply does, with one I if the exponent is negative."""
        e = operator.index(exponent)
        letters = "S" * (e.bit_length() - 1) + "M" * (e.bit_count() - 1) + "I" * (e < 0)
        return self._result(self._value**e, letters)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int) and other in (0, 1):
            return int(self) == other
        return self._value == (other._value if isinstance(other, CountingElement) else other)

    def __hash__(self) -> int:
        return hash(int(self) if int(self) in (0, 1) else self._value)

    def __bool__(self) -> bool:
        return bool(self._value)

    def __int__(self) -> int:
        return int(self._value)

    def __bytes__(self) -> bytes:
        return bytes(self._value)

    def __repr__(self) -> str:
        return f"{self._field!r}({int(self):#x})"


_Operand = CountingElement | int
