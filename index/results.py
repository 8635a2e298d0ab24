"""What a search returns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from catalog.product import Kind, Product
from index.query import Query, Term

PAGE = 8


class Order(StrEnum):
    RELEVANCE = "relevance"
    CHEAPEST = "cheapest"
    DEAREST = "dearest"
    SMALLEST = "smallest"
    LARGEST = "largest"


class Reason(StrEnum):
    """Why a row is near the request without being a match."""

    EQUIVALENT = "equivalent"  # the trade's table pairs its size with the one asked for
    OTHER_SIZE = "other_size"
    OTHER_BRAND = "other_brand"
    OTHER_KIND = "other_kind"  # another colour, material, grade or variety
    ACCESSORY = "accessory"  # made for the product, but not the product


@dataclass(frozen=True, slots=True)
class Suggestion:
    product: Product
    reason: Reason
    instead_of: str = ""  # the part of the query that the row does not confirm


@dataclass(frozen=True, slots=True)
class Facet:
    """One attribute that tells the matches apart, with each value's count over all matches."""

    kind: Kind
    options: tuple[tuple[str, int], ...]


class Candidates(NamedTuple):
    """A query's matches beyond the first page, best first, for choosing among them."""

    query: Query | None  # None when the text is a code or a row's whole name
    products: Sequence[Product]
    total: int
    unconfirmed: Sequence[Term]


@dataclass
class Result:
    query: str
    total: int
    hits: tuple[Product, ...]
    suggestions: tuple[Suggestion, ...] = ()
    unconfirmed: tuple[str, ...] = ()  # the customer's qualifiers on which the hits are silent
    offset: int = 0
    order: Order = Order.RELEVANCE
    every_match: Callable[[], Iterable[Product]] = field(default=tuple, repr=False)
    find_facets: Callable[[], tuple[Facet, ...]] = field(default=tuple, repr=False)

    @cached_property
    def facets(self) -> tuple[Facet, ...]:
        """The attributes that tell the matches apart, the most telling first."""
        return self.find_facets()
