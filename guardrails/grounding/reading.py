"""One draft under examination: its text, its evidence and what was found wrong so far."""

from dataclasses import dataclass, field

from guardrails.grounding.mentions import Mention
from guardrails.grounding.pieces import Piece
from guardrails.grounding.plain import Plain
from guardrails.grounding.question import Question
from guardrails.grounding.shelf import RowSet, Shelf
from guardrails.verdict import Fault, Violation


@dataclass(slots=True)
class Reading:
    draft: str
    text: Plain
    shelf: Shelf
    question: Question
    violations: dict[int, Violation] = field(default_factory=dict)

    def reject(self, kind: Fault, piece: Piece, reason: str) -> None:
        """Record the first fault of a span, in the draft's own characters."""
        start, end = self.text.origins[piece.start], self.text.origins[piece.end - 1] + 1
        self.violations.setdefault(
            start, Violation(kind, self.draft[start:end], reason, start, end)
        )

    def require(
        self, mention: Mention, piece: Piece, true_of: RowSet, kind: Fault, reason: str
    ) -> None:
        """Narrow the mention to the rows that a claim is true of; with none left, reject it."""
        if not all(rows & true_of for rows in mention.branches):
            self.reject(kind, piece, reason)
        mention.branches = [rows & true_of or rows for rows in mention.branches]
