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


# A model reads these when it is asked to rewrite.
REASONS = {
    Fault.WORD: "no row of this turn states it",
    Fault.FIGURE: "the row spoken of has no such figure",
    Fault.ATTRIBUTE: "the row spoken of does not state this",
    Fault.PRICE: "not this row's price",
    Fault.STOCK: "the row's stock does not bear this out",
    Fault.UNIT: "the ERP's unit and a pack count may only be repeated as written",
    Fault.TOTAL: "not the recomputed total for this quantity",
    Fault.COMPARISON: "the rows do not compare this way",
    Fault.COMPLETENESS: "other rows match too, or not as many",
    Fault.DENIAL: "the rows state what is denied, or are silent on it",
    Fault.AFFIRMATION: "it lets the customer's words stand, and no row bears them out",
    Fault.PROMISE: "no row can bear out a promise or a time",
    Fault.FORM: "too long to read safely",
}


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
