"""A quantity as the customer said it."""

from dataclasses import dataclass
from decimal import Decimal

from agent.requests import LARGEST_QUANTITY
from agent.understanding.vocabulary import words
from units.text import fold
from units.tokens import Measure


@dataclass(frozen=True, slots=True)
class Amount:
    value: Decimal
    counted_in: str = ""
    implied: bool = False  # "um cimento" may be an article and no count
    said_in_thousands: bool = False

    @classmethod
    def of(cls, measure: Measure, said: str) -> "Amount | None":
        """Return the measure as a quantity, if its form allows one."""
        counted_in = words().counted_in.get(measure.unit.symbol) if measure.unit else ""
        value = Decimal(measure.value.numerator) / measure.value.denominator
        value = round(value, 3) if value < LARGEST_QUANTITY and value % 1 else value
        if (
            counted_in is None
            or measure.place
            or measure.upper
            or not 0 < value <= LARGEST_QUANTITY
        ):
            return None
        return cls(value, counted_in, said_in_thousands=fold(said).endswith("mil"))
