"""The parts of a reply. They hold facts and the names of sentences, and no prose."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal

from catalog.product import Product
from guardrails.evidence import Policy
from sales.quote import Quote
from sales.sale import Sale
from sales.terms import Payment, Zone


@dataclass(frozen=True, slots=True)
class Reais:
    fact: Decimal


@dataclass(frozen=True, slots=True)
class Figure:
    fact: Decimal | int


@dataclass(frozen=True, slots=True)
class Stated:
    """Words of the catalogue or of the owner's rules. Several are listed."""

    facts: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class OneOf:
    """Values to choose from."""

    facts: tuple[str, ...]
    or_another: bool = False


@dataclass(frozen=True, slots=True)
class Opening:
    fact: datetime


@dataclass(frozen=True, slots=True)
class Echo:
    """The customer's own words. They are no evidence, so a sentence may only quote them."""

    words: str
    whole: bool = False  # a transcript, of which nothing is cut
    listed: bool = False  # a file's lines, each on its own


@dataclass(frozen=True, slots=True)
class Worded:
    """Another entry of the wording file, such as an attribute's name."""

    key: str


Value = Reais | Figure | Stated | OneOf | Opening | Echo | Worded


@dataclass(frozen=True, slots=True)
class Say:
    """One sentence of the wording file."""

    key: str
    values: Mapping[str, Value] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class ListRows:
    products: tuple[Product, ...]


@dataclass(frozen=True, slots=True)
class QuoteLines:
    """Some of a quote's lines, by place. Those in `detailed` also show the rows near them."""

    quote: Quote
    places: tuple[int, ...]
    detailed: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class QuoteTotal:
    quote: Quote


@dataclass(frozen=True, slots=True)
class LineQuestions:
    """What each of these lines waits for. Those in `detailed` show their options."""

    quote: Quote
    places: tuple[int, ...]
    detailed: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class SaleLines:
    """A stored quote's lines, at the prices offered."""

    sale: Sale


@dataclass(frozen=True, slots=True)
class Payable:
    """What it comes to with discounts and freight."""

    sale: Sale


@dataclass(frozen=True, slots=True)
class SaleDetails:
    sale: Sale


@dataclass(frozen=True, slots=True)
class PixCode:
    code: str


@dataclass(frozen=True, slots=True)
class ZoneTerms:
    zones: tuple[Zone, ...]


@dataclass(frozen=True, slots=True)
class PaymentTerms:
    payments: tuple[Payment, ...]


@dataclass(frozen=True, slots=True)
class PolicySection:
    policy: Policy


@dataclass(frozen=True, slots=True)
class Prose:
    """A model's words around a lookup's rows. Only a draft that passed the check becomes one."""

    text: str


@dataclass(frozen=True, slots=True)
class Reference:
    ref: str


SaleBlock = SaleLines | Payable | SaleDetails | PixCode | ZoneTerms | PaymentTerms
Block = (
    Say
    | SaleBlock
    | ListRows
    | QuoteLines
    | QuoteTotal
    | LineQuestions
    | PolicySection
    | Prose
    | Reference
)
