"""Quantities as the customer says them, told apart from sizes."""

import re
from dataclasses import dataclass
from decimal import Decimal

from agent.counting import Counting
from agent.requests import LARGEST_QUANTITY
from agent.understanding.message import Message
from agent.understanding.pieces import NAMING, PARTS, Role
from agent.understanding.vocabulary import words
from units.text import fold
from units.tokens import Measure

_SMALL_COUNT = 9  # "1 bipolar" is a quantity, where "25 soldável" is a size
_DOZENS = re.compile("duzia|dezena")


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


class AmountReader:
    def __init__(self, message: Message, counting: Counting) -> None:
        self._message, self._at, self._counting = message, message.at, counting
        closing = {span.start - 1 for span in message.find("after_quantity") if span.start == 1}
        self.expected = message.ends("before_quantity") | closing
        self.one_a_line = message.text.strip().count("\n") > 1

    def at(self, place: int) -> Amount | None:
        """The piece as a quantity, if its form allows one."""
        piece, table = self._at(place), words()
        if piece.word in table.amounts:
            return Amount(table.amounts[piece.word], implied=piece.word in table.indefinite)
        if piece.role is not Role.MEASURE or not piece.measure:
            return None
        return Amount.of(piece.measure, self._message.said(range(place, place + 1)))

    def leading(self, place: int) -> tuple[Amount | None, int]:
        """Return the quantity that starts here, and where the product's words begin."""
        amount = self.at(place)
        if amount is None:
            return None, place
        first = place + 1 + (self._at(place + 1).word == "x")
        following = self._at(first)
        if (
            self.starts_a_line(place)
            and following.role is Role.PLAIN
            and self._at(first + 1).role in PARTS | {Role.LINK}
        ):
            return amount, first + 1 + (self._at(first + 1).role is Role.LINK)
        unheard_of = self.starts_a_line(place) and following.role is Role.EVERYDAY
        if unheard_of or self.is_counter(first) or self.is_unlisted_counter(first):
            return amount, first
        if self._at(place).word == "meio" or (amount.value % 1 and not amount.counted_in):
            return None, place
        if amount.implied:
            named = following.role in NAMING or following.word in ("de", "desse", "so", "|", "?!")
            counts = following.role is Role.NOUN or (place in self.expected and named)
            return (amount, first) if counts else (None, place)
        linked = following.word in ("de", "do", "da") and self._at(first + 1).role in NAMING
        if self._names_a_size(place):
            return None, place
        if linked:
            return amount, first + (self._at(first + 1).role is not Role.MEASURE)
        plain_count = following.role in NAMING and not amount.counted_in
        counts = (
            following.role is Role.NOUN
            or place in self.expected
            or following.word in ("desse", "dele", "daquele", "so")
            or (following.word in ("do", "da") and self._at(first + 1).word in words().ordinals)
            or bool(_DOZENS.search(fold(self._message.said(range(place, place + 1)))))
            or (plain_count and (amount.value <= _SMALL_COUNT or self.starts_a_line(place)))
        )
        return (amount, first) if counts else (None, place)

    def _names_a_size(self, place: int) -> bool:
        """ "O de 40" and "a 120" are sizes; "preciso de 40" and "preço de 3 telhas" are not."""
        before = self._at(place - 1)
        if place in self.expected or self._at(place).measure is None:
            return False
        if before.role is Role.LINK and self._at(place + 1).role is Role.NOUN:
            opener = self._at(place - 2)
            return before.word == "de" and (
                opener.role is Role.BREAK or opener.word in ("e", "o", "a")
            )
        return before.role is Role.LINK or before.word in ("o", "a")

    def starts_a_line(self, place: int) -> bool:
        return self.one_a_line and self._message.starts_line(place)

    def is_counter(self, place: int) -> bool:
        piece = self._at(place)
        return piece.measure is None and self._counting.is_counter(piece.word)

    def is_unlisted_counter(self, place: int) -> bool:
        """ "2 carradas de areia" counts in something, though no table knows what."""
        return (
            self._at(place).role in (Role.UNKNOWN, Role.EVERYDAY)
            and self._at(place + 1).word == "de"
            and self._at(place + 2).role is Role.NOUN
        )
