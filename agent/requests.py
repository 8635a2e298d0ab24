"""Everything a message can ask for. The built-in understanding and a model both produce these."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import ClassVar

from index.results import Order

LARGEST_QUANTITY = 10_000_000


@dataclass(frozen=True, slots=True)
class Search:
    """Look up a product. `asks` holds the customer's words for a detail: "voltagem", "rende"."""

    tool: ClassVar[str] = "search"
    phrase: str
    order: Order = Order.RELEVANCE
    asks: str = ""
    brief: bool = False  # one of several in a message


@dataclass(frozen=True, slots=True)
class FollowUp:
    """Fetch the current subject again: changed ("de 32"), picked (1 is the first), or paged."""

    tool: ClassVar[str] = "search"
    change: str = ""
    pick: int | None = None  # -1 is the last
    order: Order = Order.RELEVANCE
    more: bool = False
    asks: str = ""


@dataclass(frozen=True, slots=True)
class Item:
    """One line of a list. An empty phrase means the product under discussion."""

    phrase: str
    quantity: Decimal | None = None
    counted_in: str = ""  # the customer's word: "saco", "metro"; empty for a bare number


@dataclass(frozen=True, slots=True)
class AddToQuote:
    tool: ClassVar[str] = "quote"
    items: tuple[Item, ...]
    fresh: bool = False  # start a new quote
    more: bool = False  # a product already in the quote grows instead of being recounted


class Edit(StrEnum):
    SET = "set"
    ADD = "add"
    SUBTRACT = "subtract"
    REMOVE = "remove"


@dataclass(frozen=True, slots=True)
class EditQuote:
    """Change the line that `target` names, or the latest one when it is empty."""

    tool: ClassVar[str] = "quote"
    edit: Edit
    target: str = ""
    quantity: Decimal | None = None
    counted_in: str = ""
    change: str = ""  # another size, colour or product for the line
    pick: int | None = None  # one of the line's options
    order: Order = Order.RELEVANCE  # or the first of them in this order


@dataclass(frozen=True, slots=True)
class ShowQuote:
    tool: ClassVar[str] = "quote"


@dataclass(frozen=True, slots=True)
class ClearQuote:
    tool: ClassVar[str] = "quote"


@dataclass(frozen=True, slots=True)
class CloseQuote:
    """The customer wants to buy, which only a person can settle."""

    tool: ClassVar[str] = "handoff"


@dataclass(frozen=True, slots=True)
class Size:
    """Which unit covers a need. Code reads the figures from the customer's own messages."""

    tool: ClassVar[str] = "size"


@dataclass(frozen=True, slots=True)
class Policy:
    tool: ClassVar[str] = "policy"
    question: str


@dataclass(frozen=True, slots=True)
class Discount:
    """A request for a lower price. Code reads the figures from the customer's own message."""

    tool: ClassVar[str] = "proposal"


@dataclass(frozen=True, slots=True)
class Delivery:
    """A request to have this quote delivered. A question about delivery is a Policy."""

    tool: ClassVar[str] = "proposal"


class Why(StrEnum):
    """Why a person takes over."""

    ASKED = "asked"
    COMPLAINT = "complaint"
    MISUNDERSTOOD = "misunderstood"
    ORDER = "order"
    PROPOSAL = "proposal"


@dataclass(frozen=True, slots=True)
class HandOff:
    tool: ClassVar[str] = "handoff"
    why: Why = Why.ASKED


@dataclass(frozen=True, slots=True)
class Alert:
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


Request = (
    Search
    | FollowUp
    | AddToQuote
    | EditQuote
    | ShowQuote
    | ClearQuote
    | CloseQuote
    | Size
    | Policy
    | Discount
    | Delivery
    | HandOff
    | Alert
    | CancelAlert
    | SmallTalk
    | Decline
)
