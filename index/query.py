"""A question as the index understands it."""

from dataclasses import dataclass
from enum import StrEnum

from catalog.families import Family
from catalog.product import Kind
from catalog.sizes import Size
from index.rows import Rows


@dataclass(slots=True)
class Meaning:
    """The rows that a word or phrase finds, by itself and through its synonyms. It is shared."""

    stems: tuple[str, ...]
    anywhere: Rows
    as_product: Rows
    as_typed: Rows  # the rows that need no synonym
    is_noun: bool
    synonyms: tuple[tuple[str, ...], ...] = ()


class Role(StrEnum):
    PRODUCT = "product"
    BRAND = "brand"
    REQUIRED = "required"  # a grade, a code, or what makes another product
    QUALIFIER = "qualifier"
    PACKAGING = "packaging"  # the saco of "saco de cimento"


# Before Python 3.12, naming a member through its class costs ten times as much.
PRODUCT, BRAND, REQUIRED, QUALIFIER, PACKAGING = Role


@dataclass(slots=True)
class Term:
    meaning: Meaning
    start: int
    end: int
    link: str = ""  # "of", "with", "without" or "for"
    role: Role = QUALIFIER


@dataclass(slots=True)
class Requirement:
    """A measure, and the rows that confirm it."""

    size: Size
    rows: Rows
    likeliest: Rows | None = None  # where it has the role that this family gives it first
    stated: Rows | None = None  # where the row writes the unit too


@dataclass(slots=True)
class Query:
    text: str
    family: Family
    terms: list[Term]
    measures: list[Requirement]
    product: Term | None = None

    @property
    def sizes(self) -> list[Size]:
        return [measure.size for measure in self.measures]

    @property
    def bores(self) -> list[Size]:
        return [measure.size for measure in self.measures if measure.size.kind is Kind.DIAMETER]

    def typed(self, term: Term) -> str:
        return self.text[term.start : term.end]

    def typed_measure(self, measure: Requirement) -> str:
        return self.text[measure.size.written.start : measure.size.written.end]

    def phrase(self, term: Term) -> str:
        """Return the term as typed, with the "sem" without which it would mean the opposite."""
        return f"sem {self.typed(term)}" if term.link == "without" else self.typed(term)
