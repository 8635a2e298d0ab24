"""What a finished turn hands to a channel."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from agent.languages.language import Language
from agent.replies.blocks import Block
from sales.amounts import Amounts


class Outcome(StrEnum):
    ANSWERED = "answered"
    CLARIFY = "clarify"
    NOT_FOUND = "not_found"
    NO_DATA = "no_data"
    OUT_OF_SCOPE = "out_of_scope"
    NOT_UNDERSTOOD = "not_understood"
    HANDOFF = "handoff"
    SMALLTALK = "smalltalk"


class Act(StrEnum):
    """What a message mainly wants, whatever then comes of it."""

    LOOKUP = "lookup"
    ORDER = "order"
    FOLLOW_UP = "followup"
    EDIT = "edit"
    TOTAL = "total"
    CLOSE = "close"
    POLICY = "policy"
    DISCOUNT = "discount"
    PERSON = "person"
    ADVICE = "advice"
    CHAT = "chat"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class Choice:
    """A button or list row. A tap sends `says` back as the customer's next message."""

    label: str
    says: str


@dataclass(frozen=True, slots=True)
class Quoted:
    sku: str
    quantity: Decimal
    assumed: bool = False


@dataclass(frozen=True, slots=True)
class Turn:
    """A recorded reply, as chat text. It is empty while a person has the conversation."""

    reply: str
    outcome: Outcome
    shown: tuple[str, ...] = ()
    suggested: tuple[str, ...] = ()
    quote: tuple[Quoted, ...] = ()
    tools: tuple[str, ...] = ()
    ref: str = ""
    choices: tuple[Choice, ...] = ()
    act: Act | None = None  # None when no message was read
    blocks: tuple[Block, ...] = ()  # empty in a replay
    replayed: bool = False  # these message ids had been answered already
    order: str = ""  # the reference of the stored quote or order whose amounts the reply tells
    amounts: Amounts | None = None
    pix: str = ""  # a code in the reply, which a channel sends as a message of its own
    as_pdf: bool = False  # the customer asked for that order as a document
    spoken: str = ""  # the words of the voice reply, if one was asked for
    language: Language = Language.PORTUGUESE

    def as_json(self) -> dict[str, object]:
        return {
            "reply": self.reply,
            "outcome": self.outcome.value,
            "act": self.act and self.act.value,
            "language": self.language.value,
            "shown": list(self.shown),
            "suggested": list(self.suggested),
            "quote": [
                {"sku": line.sku, "quantity": _number(line.quantity), "assumed": line.assumed}
                for line in self.quote
            ],
            "amounts": self.amounts.as_json() if self.amounts else None,
            "order": self.order or None,
            "pix": self.pix or None,
            "tools": list(self.tools),
            "ref": self.ref,
            "choices": [{"label": choice.label, "says": choice.says} for choice in self.choices],
        }


def _number(quantity: Decimal) -> int | float:
    return int(quantity) if quantity == quantity.to_integral_value() else float(quantity)
