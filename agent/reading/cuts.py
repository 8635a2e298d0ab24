"""A line, cut into spans that have no tag yet."""

from dataclasses import dataclass

from agent.reading.features import COUNT, GOODS, Run
from agent.reading.layout import LaidLine
from agent.reading.pieces import Bit


@dataclass(frozen=True, slots=True)
class Cut:
    laid: LaidLine
    pieces: list[Bit]
    kinds: list[str]
    runs: list[Run]

    def has(self, label: str) -> bool:
        return any(run.label == label for run in self.runs)

    @property
    def is_item(self) -> bool:
        return self.has(COUNT) and self.has(GOODS)

    def words(self, first: int, after: int) -> str:
        return self.laid.text[self.pieces[first].start : self.pieces[after - 1].end]

    def between(self, one: Run, other: Run) -> list[str]:
        return [piece.text for piece in self.pieces[one.after : other.first]]
