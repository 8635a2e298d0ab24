"""The shape of sizing.toml: the owner's rules, their inputs and their validated ranges."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from units.registry import Unit
from units.scanner import tokenize
from units.tokens import Measure


class RuleTable(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Condition(RuleTable):
    """A circumstance that changes an input's rate, such as a sunny room."""

    label: str
    words: tuple[str, ...] = Field(min_length=1)
    unless: tuple[str, ...] = ()
    each: Decimal = Field(gt=0)


class Wanted(RuleTable):
    """One figure that only the customer can give, and the range in which a rule holds for it."""

    kind: Literal["count", "area"] = "count"
    one: str = "m²"
    many: str = "m²"
    question: str = Field(min_length=1)
    min: Decimal = Field(gt=0)
    max: Decimal = Field(gt=0)
    default: Decimal | None = None
    before: tuple[str, ...] = ()  # said before the number: "somos 4"
    after: tuple[str, ...] = ()  # said after it: "4 pessoas"
    means: dict[str, Decimal] = {}  # said instead of it: "casal"

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        refuse(self._faults())
        return self

    def _faults(self) -> dict[str, object]:
        return {
            "min is above max": self.min > self.max,
            "default is outside min and max": not (
                self.default is None or self.holds(self.default)
            ),
            "a count needs one, many and after": self.kind == "count"
            and not {"one", "many", "after"} <= self.model_fields_set,
        }

    @property
    def phrases(self) -> tuple[str, ...]:
        """Every way in which a customer speaks of this input."""
        return (*self.before, *self.after, *self.means)

    def holds(self, value: Decimal) -> bool:
        return self.min <= value <= self.max and (self.kind == "area" or value % 1 == 0)

    def stated(self, value: Decimal) -> str:
        return f"{figure(value)} {self.one if value == 1 else self.many}"

    @property
    def valid_range(self) -> str:
        return f"{figure(self.min)} a {self.stated(self.max)}"


class Input(Wanted):
    """An input of a sizing rule, and what it adds to the need."""

    each: Decimal | None = Field(default=None, gt=0)
    free: Decimal = Field(default=Decimal(0), ge=0)
    steps: dict[Decimal, Decimal] = {}  # up to this input, that need
    conditions: tuple[Condition, ...] = Field(default=(), alias="condition")

    def _faults(self) -> dict[str, object]:
        return super()._faults() | {
            "give either each or steps": (self.each is None) == (not self.steps),
            "the steps do not reach max": self.steps and max(self.steps) < self.max,
            "every step needs a positive figure": any(need <= 0 for need in self.steps.values()),
            "a condition needs each, not steps": self.steps and self.conditions,
        }

    @property
    def phrases(self) -> tuple[str, ...]:
        conditions = (phrase for c in self.conditions for phrase in (*c.words, *c.unless))
        return (*super().phrases, *conditions)

    def need(self, value: Decimal, condition: Condition | None) -> Decimal:
        if self.each is None:
            return self.steps[min(limit for limit in self.steps if limit >= value)]
        return (condition.each if condition else self.each) * max(value - self.free, Decimal(0))


class Rule(RuleTable):
    subject: str = Field(min_length=1)
    words: tuple[str, ...] = Field(min_length=1)  # name the product
    unless: tuple[str, ...] = ()  # name a relative that the rule does not cover
    asks: tuple[str, ...] = ()  # ask for a size without giving an input
    search: str = Field(min_length=1)
    narrows: dict[str, str] = {}  # the customer's words, and what they add to the search
    unit: str
    inputs: tuple[Input, ...] = Field(min_length=1, alias="input")
    validated: date | None = None
    note: str = ""

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        _read_unit(self.unit)
        if all(item.default is not None for item in self.inputs):
            raise ValueError("at least one input must have no default")
        return self

    @property
    def capacity_unit(self) -> Unit:
        return _read_unit(self.unit)


class SizingRules(RuleTable):
    rules: tuple[Rule, ...] = Field(default=(), alias="rule")


def refuse(faults: Mapping[str, object]) -> None:
    """Raise ValueError with every fault that is present."""
    if found := [fault for fault, present in faults.items() if present]:
        raise ValueError("; ".join(found))


def figure(value: Decimal) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".").replace(".", ",")


def _read_unit(written: str) -> Unit:
    match tokenize(f"10 {written}"):
        case [Measure(unit=Unit() as unit)]:
            return unit
    raise ValueError(f'"{written}" is not a unit such as W, BTU, L or L/min')
