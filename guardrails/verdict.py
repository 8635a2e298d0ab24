"""What the check answers."""

from dataclasses import asdict, dataclass
from enum import StrEnum


class Fault(StrEnum):
    """The kind of claim that the evidence does not support."""

    reason: str  # a model reads it when it is asked to rewrite

    def __new__(cls, value: str, reason: str = "") -> "Fault":
        fault = str.__new__(cls, value)
        fault._value_, fault.reason = value, reason
        return fault

    WORD = "word", "no row of this turn states it"
    FIGURE = "figure", "the row spoken of has no such figure"
    ATTRIBUTE = "attribute", "the row spoken of does not state this"
    PRICE = "price", "not this row's price"
    STOCK = "stock", "the row's stock does not bear this out"
    UNIT = "unit", "the ERP's unit and a pack count may only be repeated as written"
    TOTAL = "total", "not the recomputed total for this quantity"
    COMPARISON = "comparison", "the rows do not compare this way"
    COMPLETENESS = "completeness", "other rows match too, or not as many"
    DENIAL = "denial", "the rows state what is denied, or are silent on it"
    AFFIRMATION = "affirmation", "it lets the customer's words stand, and no row bears them out"
    PROMISE = "promise", "no row can bear out a promise or a time"
    FORM = "form", "too long to read safely"


@dataclass(frozen=True, slots=True)
class Violation:
    kind: Fault
    text: str  # the span, as the draft has it
    reason: str
    start: int = 0
    end: int = 0

    def as_json(self) -> dict[str, object]:
        return {**asdict(self), "kind": self.kind.value}


@dataclass(frozen=True, slots=True)
class Verdict:
    ok: bool
    violations: tuple[Violation, ...] = ()

    def as_json(self) -> dict[str, object]:
        return {"ok": self.ok, "violations": [found.as_json() for found in self.violations]}
