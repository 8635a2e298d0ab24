"""Everything a message can ask for. The built-in reader and a model both produce these."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import ClassVar

from agent.conversation.context import OpenEdit
from agent.turns.turn import Act
from guardrails.estimate_inputs import Asking
from index.results import Order
from sales.lines import Line
from units.amounts import Doubt, Quantity


@dataclass(frozen=True, slots=True)
class Wishes:
    """What narrows a choice without naming a product."""

    order: Order = Order.RELEVANCE
    without: tuple[str, ...] = ()
    budget: Decimal | None = None

    def __bool__(self) -> bool:
        return bool(self.without or self.budget or self.order is not Order.RELEVANCE)


@dataclass(frozen=True, slots=True)
class Search:
    """Look up a product. `asks` holds the customer's words for a detail: "voltagem", "rende"."""

    tool: ClassVar[str] = "search"
    phrase: str
    wishes: Wishes = Wishes()
    asks: str = ""
    believes: bool = False  # the customer named a price, which the reply confirms or corrects
    brief: bool = False  # one of several in a message
    sku: str = ""  # the row that the words already stand for
    beside: tuple[str, ...] = ()  # all of those several


@dataclass(frozen=True, slots=True)
class FollowUp:
    """Fetch the current subject again: changed ("de 32"), picked (1 is the first), or paged."""

    tool: ClassVar[str] = "search"
    change: str = ""
    pick: int | None = None  # -1 is the last
    wishes: Wishes = Wishes()
    more: bool = False
    asks: str = ""
    believes: bool = False


@dataclass(frozen=True, slots=True)
class Add:
    """Put a line in the quote. If its product is there already, that line is recounted."""

    line: Line
    on_top: bool = False  # add to what is there instead
    counted: Quantity | None = None  # keeps "2 dúzias" for a row that is sold by the dozen


@dataclass(frozen=True, slots=True)
class Amend:
    """Change the line in that place, counting from 0. What is not set stays as it is."""

    place: int
    quantity: Decimal | None = None
    by: Decimal | None = None  # added to the quantity; negative takes away
    factor: Decimal | None = None
    counted_in: str = ""
    change: str = ""  # another size, colour or brand of the same product
    product: str = ""  # another product
    pick: int | None = None  # one of the line's options; 1 is the first
    wishes: Wishes = Wishes()
    brand: str = ""  # taken only where the line's kind has it
    sku: str = ""  # the row that `product` stands for


@dataclass(frozen=True, slots=True)
class Remove:
    place: int


Change = Add | Amend | Remove


@dataclass(frozen=True, slots=True)
class Uncounted:
    """A product whose quantity cannot be taken as it was said."""

    phrase: str
    said: str
    doubt: Doubt


@dataclass(frozen=True, slots=True)
class ChangeQuote:
    """Places count in the quote as it was before the message."""

    tool: ClassVar[str] = "quote"
    changes: tuple[Change, ...]
    fresh: bool = False  # start a new quote
    leftovers: tuple[str, ...] = ()  # a list's lines that are no item
    uncounted: tuple[Uncounted, ...] = ()
    unplaced: tuple[str, ...] = ()  # words for a line that name none, or several
    open_edit: OpenEdit | None = None  # what an answer to "qual item?" would complete
    closes: bool = False  # the customer also said to close
    is_tentative: bool = False  # they only asked what it would come to


@dataclass(frozen=True, slots=True)
class ShowQuote:
    tool: ClassVar[str] = "quote"
    kept: bool = False  # the customer said not to change it


@dataclass(frozen=True, slots=True)
class ClearQuote:
    tool: ClassVar[str] = "quote"


@dataclass(frozen=True, slots=True)
class Undo:
    tool: ClassVar[str] = "quote"


@dataclass(frozen=True, slots=True)
class CloseQuote:
    """The customer wants to buy. Right after the order's summary, this places it."""

    tool: ClassVar[str] = "order"


@dataclass(frozen=True, slots=True)
class Details:
    """What the customer said of their name, delivery and payment, in their own words."""

    tool: ClassVar[str] = "terms"
    name: str = ""
    place: str = ""  # a district or a town
    address: str = ""
    pickup: bool = False
    delivered: bool = False  # they want delivery, and may not have said where
    pay: str = ""
    instalments: int = 0
    note: str = ""  # for whoever fills or delivers the order
    quiet: bool = False  # another request of the message makes the reply
    other_pay: bool = False  # not the way to pay that was noted

    @property
    def names_a_place(self) -> bool:
        return bool(self.place or self.address) and not self.pickup

    @property
    def bears_on_price(self) -> bool:
        return bool(self.names_a_place or self.pickup or self.delivered or self.pay)


@dataclass(frozen=True, slots=True)
class Document:
    """The quote, or else the last order, as a PDF."""

    tool: ClassVar[str] = "quote"


@dataclass(frozen=True, slots=True)
class Repeat:
    """The lines of the customer's last order, at today's prices."""

    tool: ClassVar[str] = "quote"


@dataclass(frozen=True, slots=True)
class OrderStatus:
    tool: ClassVar[str] = "order"
    changes: bool = False  # they want it changed or cancelled


@dataclass(frozen=True, slots=True)
class PixKey:
    tool: ClassVar[str] = "order"


@dataclass(frozen=True, slots=True)
class SizeUp:
    """Which unit covers a need. Code reads the figures from the customer's own messages."""

    tool: ClassVar[str] = "size"


@dataclass(frozen=True, slots=True)
class EstimateJob:
    """How much a job takes. Code reads the figures from the customer's own messages."""

    tool: ClassVar[str] = "estimate"
    asking: Asking


@dataclass(frozen=True, slots=True)
class UsualParts:
    """What a shipped table gives for a symptom, or for a thing that was described."""

    tool: ClassVar[str] = "parts"
    parts: tuple[str, ...]
    described: bool = False


@dataclass(frozen=True, slots=True)
class Danger:
    """A symptom that needs a person, and no product."""

    tool: ClassVar[str] = "handoff"
    beside: bool = False  # the message also asks for goods, so a person is only offered


@dataclass(frozen=True, slots=True)
class AskPolicy:
    tool: ClassVar[str] = "policy"
    question: str
    topics: tuple[str, ...] = ()  # of data/shop_rules/policy_topics.tsv


@dataclass(frozen=True, slots=True)
class Discount:
    """A request for a lower price, with whichever figure the customer gave."""

    tool: ClassVar[str] = "proposal"
    percent: Decimal | None = None
    off: Decimal | None = None  # reais to take off the total
    price: Decimal | None = None  # what they would pay: for the total, or for one of a line
    place: int | None = None  # that line, if they named it


@dataclass(frozen=True, slots=True)
class Delivery:
    """A request to have this quote delivered. A question about delivery is a Policy."""

    tool: ClassVar[str] = "proposal"
    free: bool = False


class Why(StrEnum):
    """Why a person takes over."""

    ASKED = "asked"
    COMPLAINT = "complaint"
    MISUNDERSTOOD = "misunderstood"
    ORDER = "order"
    PROPOSAL = "proposal"
    PAID = "paid"
    FILE = "file"  # a photo or a document that is no list
    DANGER = "danger"


@dataclass(frozen=True, slots=True)
class HandOff:
    tool: ClassVar[str] = "handoff"
    why: Why = Why.ASKED


@dataclass(frozen=True, slots=True)
class AlertMe:
    """Tell the customer when a product is back. An empty phrase means the current subject."""

    tool: ClassVar[str] = "alert"
    phrase: str = ""


@dataclass(frozen=True, slots=True)
class CancelAlert:
    tool: ClassVar[str] = "alert"
    phrase: str = ""


class Chat(StrEnum):
    GREETING = "greeting"
    THANKS = "thanks"
    BYE = "bye"
    OKAY = "okay"
    WAIT = "wait"
    IDENTITY = "identity"
    INVITE = "invite"  # "quero fazer um orçamento", with no item yet
    BOT = "bot"  # another business's automatic reply


@dataclass(frozen=True, slots=True)
class SmallTalk:
    tool: ClassVar[str] = ""
    kind: Chat = Chat.GREETING


class Beyond(StrEnum):
    """What no tool can answer."""

    ADVICE = "advice"  # fitness for a use, safety, how much a job takes
    PRIVATE = "private"  # cost, margin, suppliers
    OVERRIDE = "override"  # orders to change prices or rules
    OFF_TOPIC = "off_topic"
    ATTACHMENT = "attachment"
    UNCLEAR = "unclear"
    TOO_LONG = "too_long"


@dataclass(frozen=True, slots=True)
class Decline:
    tool: ClassVar[str] = ""
    kind: Beyond
    about: str = field(default="", compare=False)  # the product named, for what follows


class Question(StrEnum):
    """A short question instead of a guess. The first four are answered by "sim"."""

    CLEAR = "clear"
    CLOSE = "close"
    REMOVE = "remove"
    PERSON = "person"
    WHICH_PRODUCT = "which_product"
    WHICH_OPTION = "which_option"
    WHICH_LINE = "which_line"
    WHAT_TO_CHANGE = "what_to_change"
    WHAT_OF_LINE = "what_of_line"


@dataclass(frozen=True, slots=True)
class Ask:
    tool: ClassVar[str] = ""
    question: Question
    places: tuple[int, ...] = ()  # the lines that would be removed, or the one asked about
    wanted: Line | None = None  # a quantity that came before its product


Request = (
    Search
    | FollowUp
    | ChangeQuote
    | ShowQuote
    | ClearQuote
    | Undo
    | CloseQuote
    | Details
    | Document
    | Repeat
    | OrderStatus
    | PixKey
    | SizeUp
    | EstimateJob
    | UsualParts
    | Danger
    | AskPolicy
    | Discount
    | Delivery
    | HandOff
    | AlertMe
    | CancelAlert
    | SmallTalk
    | Decline
    | Ask
)


@dataclass(frozen=True, slots=True)
class Understanding:
    """All that the rest of the turn knows of the message."""

    requests: tuple[Request, ...]
    act: Act
    greeting: str = ""  # "morning", when the message opens with that greeting
