"""The shape of estimates.toml: jobs, the figures that they ask for, and what each one takes."""

from datetime import date
from decimal import Decimal
from typing import Literal, Self

from pydantic import Field, model_validator

from guardrails.sizing_rules import RuleTable, Wanted, refuse


class JobInput(Wanted):
    """A job's size is its inputs multiplied: the area, times the coats, times the sides."""

    unless: tuple[str, ...] = ()  # what is measured instead: a room's floor is not its walls
    lengths: tuple[str, ...] = ()  # with these, "12 metros" is a length and not 12 m²


class Material(RuleTable):
    """A product that a job takes. Materials of one name are alternatives, the usual one first."""

    name: str = Field(min_length=1)
    words: tuple[str, ...] = ()  # what else customers call it
    search: str = Field(min_length=1)  # the rows for which the rate holds
    when: tuple[str, ...] = ()  # taken only if the job has one of these words
    each: Decimal = Field(gt=0)  # for one unit of the job's size
    unit: Literal["un", "m", "m²", "m³", "kg", "L"] = "un"
    waste: Decimal = Field(default=Decimal(0), ge=0, le=100)  # per cent
    packs: tuple[Decimal, ...] = ()  # the sizes in which it is sold, in `unit`
    step: Decimal = Field(default=Decimal(1), gt=0)  # loose goods round up to a multiple of this

    @model_validator(mode="after")
    def _is_countable(self) -> Self:
        refuse(
            {
                "every pack needs a positive size": any(size <= 0 for size in self.packs),
                "packs need the unit kg or L": self.packs and self.unit not in ("kg", "L"),
                "pieces need a whole step": self.unit == "un" and self.step % 1,
            }
        )
        return self


class Job(RuleTable):
    subject: str = Field(min_length=1)
    words: tuple[str, ...] = Field(min_length=1)  # name the job
    unless: tuple[str, ...] = ()  # name a relative that the rule does not cover
    inputs: tuple[JobInput, ...] = Field(min_length=1, alias="input")
    materials: tuple[Material, ...] = Field(min_length=1, alias="material")
    assumes: str = ""  # what the rates take for granted, said with the answer
    validated: date | None = None
    note: str = ""

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        refuse(
            {
                "at least one input must have no default": all(i.default for i in self.inputs),
                "only one input may be an area": sum(i.kind == "area" for i in self.inputs) > 1,
            }
        )
        return self

    @property
    def names(self) -> dict[str, tuple[str, ...]]:
        """Each material's name, the main one first, with all that customers call it."""
        names: dict[str, tuple[str, ...]] = {}
        for material in self.materials:
            names[material.name] = (*names.get(material.name, (material.name,)), *material.words)
        return names


class EstimateRules(RuleTable):
    rules: tuple[Job, ...] = Field(default=(), alias="rule")
