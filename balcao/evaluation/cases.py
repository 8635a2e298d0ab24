"""The file of cases: questions, each with the contract that its answer must keep."""

import difflib
import re
import tomllib
from collections import Counter
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from agent.turns.turn import Outcome

CASES_FILE = "cases.toml"


class CasesError(Exception):
    """A file of cases, or a saved run, cannot be used."""


def _listed(value: object) -> object:
    return value if isinstance(value, list | tuple) else [value]


def _figure(value: object) -> object:
    """Read 1299.9, or "1.299,90" as a reply would write it."""
    if not isinstance(value, str):
        return value
    text = value.removeprefix("R$").strip()
    brazilian = "," in text or re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+", text)
    return text.replace(".", "").replace(",", ".") if brazilian else text


Text = Annotated[str, Field(min_length=1)]
Figure = Annotated[Decimal, BeforeValidator(_figure)]
Texts = Annotated[tuple[Text, ...], BeforeValidator(_listed)]


class CaseTable(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Contract(CaseTable):
    """One message, and what must hold of its reply. Products are named by their codes."""

    ask: Text
    outcome: Annotated[tuple[Outcome, ...], BeforeValidator(_listed)] = ()
    shows: Texts = ()
    shows_any: Texts = ()
    shows_only: Texts | None = None
    hides: Texts = ()
    suggests: Texts = ()
    prices: Texts = ()
    quote: dict[str, Figure] | None = None
    tools: Texts = ()
    never_tools: Texts = ()
    figures: Annotated[tuple[Figure, ...], BeforeValidator(_listed)] = ()
    says: Texts = ()
    says_any: Texts = ()
    never_says: Texts = ()

    @property
    def terms(self) -> set[str]:
        """The names of the terms that demand something."""
        defaults = Contract.model_fields
        names = defaults.keys() - {"ask"}
        return {name for name in names if getattr(self, name) != defaults[name].default}


class Case(Contract):
    """A conversation: its first message, and those that follow."""

    id: Text
    kind: str = ""
    known_gap: str = ""
    then: tuple[Contract, ...] = ()

    @property
    def turns(self) -> tuple[Contract, ...]:
        return (self, *self.then)

    @model_validator(mode="after")
    def _can_fail(self) -> Self:
        if not any(turn.terms for turn in self.turns):
            raise ValueError("expects nothing, so it could never fail")
        return self


class Derive(CaseTable):
    """How many cases to make from the catalogue's own rows."""

    count: int = Field(default=0, ge=0, le=100_000)
    seed: int = 1
    known_gaps: dict[str, Text] = {}


class Suite(CaseTable):
    derive: Derive = Derive()
    case: tuple[Case, ...] = ()


def read_suite(path: Path) -> Suite:
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"), parse_float=Decimal)
    except UnicodeDecodeError:
        raise CasesError(f"{path}: save it as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise CasesError(f"{path}: {error}.") from None
    try:
        return Suite.model_validate(values)
    except ValidationError as error:
        faults = (f"{path}: {_explain(fault, values)}" for fault in error.errors())
        raise CasesError("\n".join(faults)) from None


def check_unique(cases: list[Case]) -> None:
    repeated = [name for name, count in Counter(case.id for case in cases).items() if count > 1]
    if repeated:
        raise CasesError(f"Two cases have the same id: {', '.join(repeated)}.")


def _explain(fault: Any, values: dict[str, Any]) -> str:
    location = list(fault["loc"])
    place = [part for part in location if isinstance(part, str)]
    if len(location) > 1 and isinstance(location[1], int):
        case = values["case"][location[1]]
        name = case.get("id") if isinstance(case, dict) else None
        place[0] = f"case {name or location[1] + 1}"
    message = fault["msg"].removeprefix("Value error, ")
    if fault["type"] == "extra_forbidden":
        known = [*Case.model_fields, *Derive.model_fields, *Suite.model_fields]
        meant = difflib.get_close_matches(location[-1], set(known) - {location[-1]}, n=1)
        message = "unknown here" + (f"; did you mean {meant[0]}?" if meant else "")
    return f"{', '.join(place)}: {message}"
