"""One draft under examination: its text, its evidence and what was found wrong so far."""

from dataclasses import dataclass, field

from guardrails.grounding.pieces import Piece
from guardrails.grounding.plain import Plain
from guardrails.grounding.question import Question
from guardrails.grounding.shelf import Shelf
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
