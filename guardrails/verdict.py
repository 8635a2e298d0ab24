"""What the check answers."""

from dataclasses import dataclass
from enum import StrEnum


class Fault(StrEnum):
    """The kind of claim that the evidence does not support."""

    WORD = "word"
    FIGURE = "figure"
    ATTRIBUTE = "attribute"
    PRICE = "price"
    STOCK = "stock"
    UNIT = "unit"
    TOTAL = "total"
    COMPARISON = "comparison"
    COMPLETENESS = "completeness"
    DENIAL = "denial"
    AFFIRMATION = "affirmation"
    PROMISE = "promise"
    FORM = "form"


@dataclass(frozen=True, slots=True)
class Violation:
    kind: Fault
    text: str  # the span, as the draft has it
    reason: str
    start: int = 0
    end: int = 0

    def as_json(self) -> dict[str, object]:
        span = {"start": self.start, "end": self.end}
        return {"kind": self.kind.value, "text": self.text, "reason": self.reason, **span}


@dataclass(frozen=True, slots=True)
class Verdict:
    ok: bool
    violations: tuple[Violation, ...] = ()

    def as_json(self) -> dict[str, object]:
        return {"ok": self.ok, "violations": [found.as_json() for found in self.violations]}
