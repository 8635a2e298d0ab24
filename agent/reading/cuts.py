"""A line, cut into spans that have no tag yet."""

from operator import attrgetter
from typing import NamedTuple

from agent.reading.features import COUNT, GOODS, Passage, Run
from agent.reading.labels import Tag
from agent.reading.layout import LaidLine
from agent.reading.pieces import CODE, Bit

_NAMING = ("noun", "brand", CODE)
_FIRST = attrgetter("first")


class Cut(NamedTuple):
    laid: LaidLine
    pieces: list[Bit]
    kinds: list[str]
    runs: list[Run]
    is_plain: bool = False  # a list's line that layout alone has read

    def recut(self, runs: list[Run]) -> "Cut":
        return Cut(self.laid, self.pieces, self.kinds, sorted(runs, key=_FIRST))

    @property
    def passage(self) -> Passage:
        return Passage(self.pieces, self.kinds, self.runs)

    def overlaid(self, runs: list[Run]) -> "Cut":
        """Return the line with these runs in place of those that they touch."""
        first, after = runs[0].first, runs[-1].after
        return self.recut([*(r for r in self.runs if r.after <= first or r.first >= after), *runs])

    def has(self, label: str) -> bool:
        return label in [run.label for run in self.runs]

    @property
    def is_item(self) -> bool:
        return self.is_plain or (self.has(COUNT) and self.has(GOODS))

    @property
    def counts_last(self) -> bool:
        """Whether the line opens as "enxada 2" does, with goods and then their quantity."""
        if [run.label for run in self.runs[:2]] != [GOODS, COUNT]:
            return False
        name, count = self.runs[:2]
        is_named = any(kind.endswith(_NAMING) for kind in self.kinds[name.first : name.after])
        return is_named and self.between(name, count) in ([], ["x"])

    @property
    def first_word(self) -> int:
        """The first piece after the quantity that layout found."""
        start = len(self.laid.text) - len(self.laid.words)
        return sum(piece.start < start for piece in self.pieces)

    @property
    def free(self) -> list[int]:
        """The pieces that no run holds."""
        held = {at for run in self.runs for at in range(run.first, run.after)}
        return [at for at in range(len(self.pieces)) if at not in held]

    @property
    def free_nouns(self) -> list[int]:
        return [at for at in self.free if self.kinds[at].endswith("noun")]

    def laid_quantity(self) -> list[Run]:
        amount, counter = self.laid.amount, self.laid.counter
        counted = sum(piece.start < len(amount) for piece in self.pieces)
        named = sum(piece.start <= len(amount + counter) for piece in self.pieces)
        return [Run(COUNT, 0, counted), *([Run(Tag.COUNTER, counted, named)] * (named > counted))]

    def words(self, first: int, after: int) -> str:
        return self.laid.text[self.pieces[first].start : self.pieces[after - 1].end]

    def between(self, one: Run, other: Run) -> list[str]:
        return [piece.text for piece in self.pieces[one.after : other.first]]
