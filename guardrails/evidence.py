"""What a turn's tools found: rows for the check, and the outcomes of the shop's rules."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from catalog.product import Product
from index.results import Facet, Result, Suggestion


@dataclass(frozen=True, slots=True)
class Rows:
    """One search. With no hits and a total of zero, it proves that nothing was found."""

    query: str = ""  # the customer's words: good for asking and denying, never for stating
    hits: tuple[Product, ...] = ()
    total: int = 0  # over all matches; the hits may be only some of them
    suggestions: tuple[Suggestion, ...] = ()
    unconfirmed: tuple[str, ...] = ()  # qualifiers on which the hits are silent
    facets: tuple[Facet, ...] = ()  # those that the reply asks about
    lowest: Decimal | None = None  # listed price extremes over all matches, when computed
    highest: Decimal | None = None
    offset: int = 0  # matches shown on earlier pages

    @classmethod
    def of(cls, result: Result, *, extremes: bool = False) -> "Rows":
        """The extremes visit every match, so they are computed only on request."""
        matches = result.every_match() if extremes else ()
        prices = [price for match in matches if (price := match.listed_price) is not None]
        return cls(
            result.query,
            result.hits,
            result.total,
            result.suggestions,
            result.unconfirmed,
            lowest=min(prices, default=None),
            highest=max(prices, default=None),
            offset=result.offset,
        )

    @property
    def complete(self) -> bool:
        return self.total <= len(self.hits)


class SizingStatus(StrEnum):
    SIZED = "sized"  # `product` is the smallest unit that covers the need
    NO_UNIT = "no_unit"  # the need is known, and nothing in the catalogue covers it
    MISSING_INPUT = "missing_input"
    OUT_OF_RANGE = "out_of_range"
    NO_RULE = "no_rule"


@dataclass(frozen=True, slots=True)
class Sizing:
    """A validated rule's answer. The texts are phrases that a reply may repeat whole."""

    status: SizingStatus
    subject: str = ""  # "caixa d'água"
    given: tuple[str, ...] = ()  # the inputs as understood: "4 moradores"
    need: str = ""  # "800 L"
    product: Product | None = None
    search: str = ""  # finds the units of that product's kind and capacity
    ask: str = ""  # the rule's question for the missing input
    valid_range: str = ""  # "1 a 10 moradores"
    note: str = ""  # the owner's remark on the rule, such as that it is only an example


@dataclass(frozen=True, slots=True)
class Policy:
    """A section of the owner's file, which goes out as written."""

    title: str
    text: str


class ProposalKind(StrEnum):
    DISCOUNT = "discount"
    DELIVERY = "delivery"


class ProposalStatus(StrEnum):
    DECLINED = "declined"  # outside the owner's limits, or refused by a person
    PENDING = "pending"  # inside the limits, and waiting for a person
    APPROVED = "approved"  # by a person, never by code or a model
    NO_LIMITS = "no_limits"
    NO_QUOTE = "no_quote"


@dataclass(frozen=True, slots=True)
class Proposal:
    kind: ProposalKind
    status: ProposalStatus
    percent: Decimal | None = None  # as requested
    amount: Decimal | None = None  # as requested, in reais
    minimum_order: Decimal | None = None  # only when the customer may be told


@dataclass(frozen=True, slots=True)
class Evidence:
    """All that a model's draft may rest on."""

    searches: tuple[Rows, ...] = ()
    hide_stock_counts: bool = False
    stale_prices: bool = False  # the export is too old, so no price may be stated

    @property
    def products(self) -> tuple[Product, ...]:
        """Every product that the draft may speak of, once each."""
        found: list[Product] = []
        for rows in self.searches:
            found += rows.hits
            found += (suggestion.product for suggestion in rows.suggestions)
        return tuple({(product.sku, product.description): product for product in found}.values())
