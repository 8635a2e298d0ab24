"""A line of a quote: what the customer asked for, and how today's catalogue fills it."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from enum import StrEnum

from catalog.product import Product
from index.results import Order

CENTAVO = Decimal("0.01")
MOST_OPTIONS = 3


@dataclass(frozen=True, slots=True)
class Line:
    """What was asked. It is stored, so it holds words and codes, and never a price."""

    phrase: str
    quantity: Decimal | None = None  # None when the customer has not said
    counted_in: str = ""  # the customer's word, or the ERP's unit; empty for a bare number
    sku: str = ""  # the row that a person chose
    assumed_sku: str = ""  # the row last assumed, which stays while it still fits
    without: tuple[str, ...] = ()  # kinds, colours and brands that are not wanted
    budget: Decimal | None = None  # the most that one may cost
    order: Order = Order.RELEVANCE  # CHEAPEST and DEAREST choose within the usual kind
    brand: str = ""  # preferred where the line's kind has it, and otherwise ignored
    said: str = ""  # the customer's own words, for staff


class LineStatus(StrEnum):
    PRICED = "priced"
    CHOICE = "choice"  # a size or a kind that matters is missing
    DOUBT = "doubt"  # no row confirms a word that makes it another product
    UNIT = "unit"  # the customer's word does not count the ERP's unit
    QUANTITY = "quantity"  # the customer has not said how many
    NO_PRICE = "no_price"  # none, stale, or absurd beside its siblings
    NOT_FOUND = "not_found"


@dataclass(frozen=True, slots=True)
class Conversion:
    """The owner's declaration by which the customer's quantity became the ERP's."""

    holds: Decimal  # what one of the ERP's unit holds
    of: str = ""  # "m", "m²"; empty for pieces
    rounded_up: bool = False


@dataclass(frozen=True, slots=True)
class FilledLine:
    line: Line
    status: LineStatus
    product: Product | None = None  # set unless CHOICE, DOUBT or NOT_FOUND
    quantity: Decimal | None = None  # in the product's own unit; set when PRICED
    conversion: Conversion | None = None
    assumed: bool = False  # other rows fit the words too
    alternatives: tuple[str, ...] = ()  # what else there is, as rows write it: "Tigre", "25 kg"
    has_more: bool = False  # a question has more alternatives than it names
    options: tuple[Product, ...] = ()  # to choose from, nearest rows, or substitutes if sold out
    matches: int = 0  # all rows that fit, of which the options may be only some
    unconfirmed: tuple[str, ...] = ()  # the customer's words that the row does not state
    equivalent: bool = False  # the row has the trade's equivalent of the size asked

    @property
    def total(self) -> Decimal | None:
        if self.status is not LineStatus.PRICED:
            return None
        assert self.product and self.product.price and self.quantity
        return (self.product.price * self.quantity).quantize(CENTAVO, ROUND_HALF_UP)
