"""The piece: one word, phrase, figure or mark of a draft, with the part that it plays."""

from collections.abc import Collection
from dataclasses import dataclass, field
from decimal import Decimal

from guardrails.grounding.shelf import RowSet
from guardrails.grounding.vocabulary import NO_LABEL, Label, Role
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
    label: Label = NO_LABEL
    negated: bool = False  # "sem tampa"
    echo: bool = False  # the customer's word, repeated where that states nothing


@dataclass(slots=True, eq=False)
class Run:
    """Pieces that are read together."""

    pieces: list[Piece] = field(default_factory=list, kw_only=True)

    def find(self, roles: Collection[Role]) -> Piece | None:
        for piece in self.pieces:
            if piece.role in roles:
                return piece
        return None

    def has(self, *roles: Role) -> bool:
        for piece in self.pieces:  # noqa: SIM110 - a generator costs three times as much
            if piece.role in roles:
                return True
        return False

    def all(self, roles: Collection[Role]) -> list[Piece]:
        return [piece for piece in self.pieces if piece.role in roles]

    def says(self, *keys: str) -> bool:
        return self.says_any(keys)

    def says_any(self, keys: Collection[str]) -> bool:
        for piece in self.pieces:  # noqa: SIM110 - as above
            if piece.key in keys:
                return True
        return False

    def before(self, piece: Piece) -> list[Piece]:
        """The pieces that come earlier, without the harmless ones."""
        return [p for p in self.pieces if p.start < piece.start and p.role is not Role.FREE]

    def after(self, piece: Piece) -> list[Piece]:
        return [p for p in self.pieces if p.start > piece.start and p.role is not Role.FREE]


def common(terms: list[Piece], rows: RowSet = -1) -> RowSet:
    """Return the rows that all the terms are true of."""
    for term in terms:
        rows &= term.rows
    return rows
