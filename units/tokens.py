"""The pieces that a text is cut into. Each keeps its span in the original text."""

from fractions import Fraction
from typing import NamedTuple

from units.registry import Unit


class Word(NamedTuple):
    """Letters, folded to lower-case ASCII; or a code such as `e27`, matched whole."""

    text: str
    start: int
    end: int


class Measure(NamedTuple):
    """An exact value. A bare number has no unit."""

    value: Fraction
    unit: Unit | None
    start: int
    end: int
    figure: str  # the number in digits, as a customer reads it: "2,5", "1.1/2"
    place: int = 0  # 1, 2, 3 inside a chain such as 14x19x39; 0 when it stands alone
    upper: Fraction | None = None  # the far end of a range such as "8 a 12 mm"

    @property
    def amount(self) -> Fraction:
        """The value in its dimension's base unit, so that 0,5 m equals 50 cm."""
        return self.value * self.unit.factor if self.unit else self.value

    @property
    def approximately(self) -> float:
        """The amount as a float, for ordering only: it is many times cheaper."""
        top, below = self.value.as_integer_ratio()
        scale, part = self.unit.ratio if self.unit else (1, 1)
        return top * scale / (below * part)

    def in_unit(self, unit: Unit | None) -> "Measure":
        value, _, start, end, figure, place, upper = self
        return Measure(value, unit, start, end, figure, place, upper)

    @property
    def is_fraction(self) -> bool:
        return "/" in self.figure

    def equals(self, other: "Measure") -> bool:
        mine, theirs = self.unit, other.unit
        same = mine.dimension is theirs.dimension if mine and theirs else mine is theirs
        return same and self.amount == other.amount

    @property
    def text(self) -> str:
        return self.unit.written_after(self.figure) if self.unit else self.figure


Token = Word | Measure
