"""One draft under examination: its text, its evidence and what was found wrong so far."""

from dataclasses import dataclass, field

from guardrails.grounding.mentions import Mention
from guardrails.grounding.pieces import Piece
from guardrails.grounding.plain import traced
from guardrails.grounding.question import Question
from guardrails.grounding.shelf import RowSet, Shelf
from guardrails.verdict import Fault, Violation


@dataclass(slots=True)
class Reading:
    draft: str
    shelf: Shelf
    question: Question
    violations: dict[int, Violation] = field(default_factory=dict)
    _origins: list[int] = field(default_factory=list)  # traced at the first fault

    def reject(self, kind: Fault, piece: Piece, reason: str) -> None:
        """Record the first fault of a span, in the draft's own characters."""
        self._origins = self._origins or traced(self.draft)[1]
        start, end = self._origins[piece.start], self._origins[piece.end - 1] + 1
        self.violations.setdefault(
            start, Violation(kind, self.draft[start:end], reason, start, end)
        )

    def require(
        self, mention: Mention, piece: Piece, true_of: RowSet, kind: Fault, reason: str
    ) -> None:
        """Narrow the mention to the rows that a claim is true of; with none left, reject it."""
        narrowed = [rows & true_of for rows in mention.branches]
        if not all(narrowed):
            self.reject(kind, piece, reason)
            narrowed = [rows & true_of or rows for rows in mention.branches]
        mention.branches = narrowed
