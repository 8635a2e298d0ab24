"""What the reader can tell. data/reader/LABELS.md defines each value."""

from enum import StrEnum
from typing import NamedTuple

from agent.turns.turn import Act


class After(StrEnum):
    """The kind of the last reply."""

    NEW = "new"
    ROWS = "rows"
    QUOTE = "quote"
    YES_OR_NO = "yesno"
    CLOSING = "closing"
    FIGURE = "figure"


class Intent(StrEnum):
    LOOKUP = "lookup"
    ORDER = "order"
    PICK = "pick"
    DETAIL = "detail"
    MORE = "more"
    EDIT = "edit"
    CLEAR = "clear"
    UNDO = "undo"
    KEEP = "keep"
    TOTAL = "total"
    DOCUMENT = "document"
    CLOSE = "close"
    REPEAT = "repeat"
    DETAILS = "details"
    NOTE = "note"
    HOURS = "hours"
    DELIVERY = "delivery"
    PAYMENT = "payment"
    RETURNS = "returns"
    LOCATION = "location"
    PIX_KEY = "pixkey"
    SERVICE = "service"
    DISCOUNT = "discount"
    PERSON = "person"
    COMPLAINT = "complaint"
    STATUS = "status"
    PAID = "paid"
    ESTIMATE = "estimate"
    ADVICE = "advice"
    PROBLEM = "problem"
    FIGURE = "figure"
    ALERT = "alert"
    UNALERT = "unalert"
    YES = "yes"
    NO = "no"
    GREETING = "greeting"
    THANKS = "thanks"
    BYE = "bye"
    REMARK = "remark"
    WAIT = "wait"
    INVITE = "invite"
    IDENTITY = "identity"
    PRIVATE = "private"
    OVERRIDE = "override"
    OTHER = "other"
    BOT = "bot"
    UNCLEAR = "unclear"

    @property
    def act(self) -> Act:
        return _ACTS[self]


_ACTS = {
    Intent(intent): act
    for act, intents in {
        Act.LOOKUP: "lookup alert unalert",
        Act.ORDER: "order repeat",
        Act.FOLLOW_UP: "pick detail more",
        Act.EDIT: "edit clear undo keep",
        Act.TOTAL: "total document",
        Act.CLOSE: "close details note",
        Act.POLICY: "hours delivery payment returns location pixkey service",
        Act.DISCOUNT: "discount",
        Act.PERSON: "person complaint status paid",
        Act.ADVICE: "estimate advice problem figure",
        Act.CHAT: "yes no greeting thanks bye remark wait invite identity",
        Act.OTHER: "private override other bot unclear",
    }.items()
    for intent in intents.split()
}


class Tag(StrEnum):
    PRODUCT = "p"
    MORE_ABOUT = "m"
    VARIANT = "v"
    QUANTITY = "q"
    PLUS = "q+"
    MINUS = "q-"
    COUNTER = "u"
    EACH = "each"
    TARGET = "t"
    REMOVE = "r"
    KEEP = "k"
    ALL = "all"
    TIMES = "times"
    OPTION = "n"
    SORT = "s"
    EXCLUDED = "x"
    BUDGET = "b"
    OFFER = "o"
    ASKED = "a"
    PLACE = "place"
    ADDRESS = "address"
    PICKUP = "pickup"
    PAY = "pay"
    NAME = "name"


QUANTITIES = (Tag.QUANTITY, Tag.PLUS, Tag.MINUS)
LINE_NAMES = (Tag.TARGET, Tag.REMOVE, Tag.KEEP)


class Span(NamedTuple):
    """Tagged words. `start` and `end` count characters in the laid-out text."""

    tag: Tag
    text: str
    start: int
    end: int
