"""What one turn knows. A reply may state these facts and nothing else."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from catalog.product import Product, to_centavos
from index.results import Facet, Result, Suggestion


@dataclass(frozen=True, slots=True)
class Rows:
    """One search. With no hits and a total of zero, it proves that nothing was found."""

    query: str = ""  # the customer's words: good for asking and denying, never for stating
    hits: tuple[Product, ...] = ()
    total: int = 0  # over all matches; the hits may be only some of them
    suggestions: tuple[Suggestion, ...] = ()
    unconfirmed: tuple[str, ...] = ()  # qualifiers on which the hits are silent
    facets: tuple[Facet, ...] = ()
    lowest: Decimal | None = None  # listed price extremes over all matches, when computed
    highest: Decimal | None = None
    offset: int = 0  # matches shown on earlier pages

    @classmethod
    def of(cls, result: Result, *, extremes: bool = False, facets: bool = False) -> "Rows":
        """Extremes and facets each visit every match, so they are computed only on request."""
        matches = result.every_match() if extremes else ()
        prices = [price for match in matches if (price := match.listed_price) is not None]
        return cls(
            result.query,
            result.hits,
            result.total,
            result.suggestions,
            result.unconfirmed,
            result.facets if facets else (),
            min(prices, default=None),
            max(prices, default=None),
            result.offset,
        )

    @property
    def complete(self) -> bool:
        return self.total <= len(self.hits)


@dataclass(frozen=True, slots=True)
class PricedLine:
    """A quantity of a priced product, counted in the ERP's own unit."""

    product: Product
    quantity: Decimal
    asked: str = ""  # the customer's words for this line

    @property
    def total(self) -> Decimal:
        return to_centavos((self.product.price or Decimal(0)) * self.quantity)

    @property
    def exceeds_stock(self) -> bool:
        return self.product.stock is not None and self.quantity > self.product.stock


@dataclass(frozen=True, slots=True)
class OpenLine:
    """A line that waits for a choice, a quantity in the ERP's unit, or a price."""

    asked: str
    options: tuple[Product, ...] = ()
    total: int = 0  # all matches, of which the options may be only some
    facets: tuple[Facet, ...] = ()


@dataclass(frozen=True, slots=True)
class Quote:
    priced: tuple[PricedLine, ...] = ()
    open: tuple[OpenLine, ...] = ()
    missing: tuple[str, ...] = ()  # the customer's words for each line that was not found
    valid_until: datetime | None = None  # in the shop's time zone
    valid_days: int | None = None
    removed: tuple[Product, ...] = ()  # taken out of the quote in this turn

    @property
    def total(self) -> Decimal:
        return sum((line.total for line in self.priced), Decimal(0))

    @property
    def partial(self) -> bool:
        return bool(self.open or self.missing)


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
    ask: str = ""  # the rule's question for the missing input
    valid_range: str = ""  # "1 a 10 moradores"
    note: str = ""  # the owner's remark on the rule, such as that it is only an example


@dataclass(frozen=True, slots=True)
class Policy:
    """A section of the owner's file. Only whole paragraphs of it may be quoted, with the title."""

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
class Handoff:
    """The conversation has been given to a person. Merely offering one needs no evidence."""

    next_opening: str = ""  # when the shop is closed, as it is to be said: "amanhã às 7h30"


@dataclass(frozen=True, slots=True)
class Alert:
    """Stock alerts that were saved, cancelled or have come due in this turn."""

    products: tuple[Product, ...]
    cancelled: bool = False
    arrived: bool = False


@dataclass(frozen=True, slots=True)
class Evidence:
    searches: tuple[Rows, ...] = ()
    quote: Quote | None = None
    sizing: Sizing | None = None
    policies: tuple[Policy, ...] = ()
    proposal: Proposal | None = None
    handoff: Handoff | None = None
    alert: Alert | None = None
    transcript: str = ""  # what was heard in a voice note; repeatable only whole, in quotes
    reference: str = ""
    shop_name: str = ""
    hide_stock_counts: bool = False
    stale_prices: bool = False  # the export is too old, so no price may be stated

    @property
    def products(self) -> tuple[Product, ...]:
        """Every product that the turn may speak of, once each."""
        found: list[Product] = []
        for rows in self.searches:
            found += rows.hits
            found += (suggestion.product for suggestion in rows.suggestions)
        if self.quote:
            found += (line.product for line in self.quote.priced)
            found += (option for line in self.quote.open for option in line.options)
            found += self.quote.removed
        if self.sizing and self.sizing.product:
            found.append(self.sizing.product)
        if self.alert:
            found += self.alert.products
        return tuple({(product.sku, product.description): product for product in found}.values())
