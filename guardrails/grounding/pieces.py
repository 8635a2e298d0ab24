"""The piece: one word, phrase, figure or mark of a draft, with the part that it plays."""

from dataclasses import dataclass
from decimal import Decimal

from guardrails.grounding.shelf import RowSet
from guardrails.grounding.vocabulary import Role
from units.registry import Dimension
from units.tokens import Measure


@dataclass(slots=True, eq=False)
class Piece:
    role: Role
    key: str  # its folded text
    start: int  # in the plain draft
    end: int
    rows: RowSet = 0  # the products that it is true of
    measures: tuple[Measure, ...] = ()  # several in a chain such as 14x19x39
    amount: Decimal | None = None  # of money, or a bare number's value
    dimensions: frozenset[Dimension] = frozenset()  # that a label's value may have
    negated: bool = False  # "sem tampa"
    echo: bool = False  # the customer's word, repeated where that states nothing
