"""Elements of GF(p^n) on the lab's arithmetic, with the methods of a `FieldElement`."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NoReturn

from ._native import Error

if TYPE_CHECKING:
    from ._native import LabField


@dataclass(frozen=True, eq=False)
class OddElement:
    field: LabField
    text: str

    def _apply(self, operator: str, other: OddElement | None = None) -> OddElement:
        result = self.field.evaluate(operator, self.text, (other or self).text)
        if result is None:
            raise ZeroDivisionError("zero has no inverse")
        return OddElement(self.field, result)

    @property
    def coefficients(self) -> tuple[int, ...]:
        return tuple(map(int, self.text.split(",")))

    def __add__(self, other: OddElement) -> OddElement:
        return self._apply("add", other)

    def __sub__(self, other: OddElement) -> OddElement:
        return self._apply("sub", other)

    def __mul__(self, other: OddElement) -> OddElement:
        return self._apply("mul", other)

    def square(self) -> OddElement:
        return self._apply("mul")

    def invert(self) -> OddElement:
        return self._apply("invert")

    def sqrt(self) -> NoReturn:
        raise Error("square roots, traces and solving x^2 + x = c need GF(2^m)")

    trace = solve_quadratic = sqrt

    def __eq__(self, other: object) -> bool:
        return isinstance(other, OddElement) and self.text == other.text

    def __hash__(self) -> int:
        return hash(self.text)

    def __int__(self) -> int:
        p = int(self.field.dimensions()[0])
        return sum(coefficient * int(p**i) for i, coefficient in enumerate(self.coefficients))
