"""What a conversation remembers between turns: phrases and codes, never prices or stock."""

from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import StrEnum
from typing import Annotated

from pydantic import Field, TypeAdapter, ValidationError

from agent.languages.language import Language
from guardrails.estimate_inputs import Asking
from index.results import Order
from sales.lines import Line
from sales.sale import Sale

_SUBJECTS_REMEMBERED = 6


@dataclass(frozen=True, slots=True)
class Subject:
    """The product under discussion."""

    phrase: str
    listed: tuple[str, ...] = ()  # the codes last shown, in the order shown
    focus: str = ""  # the one code that "esse" means
    seen: int = 0  # how many matches have been paged through
    order: Order = Order.RELEVANCE
    suggested: bool = False  # `listed` holds near things and not matches
    without: tuple[str, ...] = ()
    budget: Decimal | None = None
    beside: tuple[str, ...] = ()  # every product that the same message asked for
    chosen_from: tuple[str, ...] = ()  # the list from which a line's row was taken
    picked: bool = False  # the customer chose `focus`, and has not said how many

    @property
    def as_line(self) -> Line:
        return Line(self.phrase, without=self.without, budget=self.budget, order=self.order)


@dataclass(frozen=True, slots=True)
class JobInView:
    """The last estimate, which an answer completes and a correction replaces."""

    asking: Asking
    subject: str
    added: tuple[tuple[str, Decimal], ...] = ()  # what it put in the quote, by the lines' phrases


@dataclass(frozen=True, slots=True)
class OpenEdit:
    """A change whose line the last reply asked for."""

    message: str
    words: str = ""  # what it called the line, if anything
    narrowed: str = ""  # an answer that still fitted several lines


class Awaiting(StrEnum):
    """The question that the last reply asked, and so what a short answer means."""

    NOTHING = "nothing"
    PERSON = "person"
    SUGGESTION = "suggestion"
    ALERT = "alert"
    ALERT_CHOICE = "alert_choice"
    QUANTITY = "quantity"  # of the row that was picked
    LINE_CHOICE = "line_choice"
    LINE_QUANTITY = "line_quantity"
    SIZE_INPUT = "size_input"
    JOB_INPUT = "job_input"
    CLEAR = "clear"
    CLOSE = "close"
    REMOVE = "remove"
    SWAP = "swap"  # the row in view for the line that it rivals
    DISTRICT = "district"  # for the freight, before any closing
    NAME = "name"
    HANDOVER = "handover"
    ADDRESS = "address"
    PLACE = "place"
    PAYMENT = "payment"
    ORDER = "order"  # the summary was shown, and a yes places it


ABOUT_A_LINE = (Awaiting.LINE_CHOICE, Awaiting.LINE_QUANTITY)
CLOSING = (Awaiting.NAME, Awaiting.HANDOVER, Awaiting.ADDRESS, Awaiting.PLACE, Awaiting.PAYMENT)
_NOT_STORED = Field(exclude=True)


@dataclass(frozen=True, slots=True)
class Context:
    """`sale` is the stored quote, and `lines` this turn's working copy of its lines."""

    subject: Subject | None = None
    earlier: tuple[Subject, ...] = ()  # most recent first
    lines: Annotated[tuple[Line, ...], _NOT_STORED] = ()
    cursor: int | None = None  # the line under discussion
    awaiting: Awaiting = Awaiting.NOTHING
    closing: bool = False  # the customer asked to close, and has not put it off
    topic: str = ""  # the last turn's tool, or what it declined
    sizing: tuple[str, ...] = ()  # the messages of the sizing under discussion
    job: JobInView | None = None
    wanted: Line | None = None  # the quantity that an accepted suggestion takes
    misunderstandings: int = 0
    undo: tuple[Line, ...] | None = None  # the lines before the last change
    doomed: tuple[int, ...] = ()  # the lines that a "sim" would remove
    idle: int = 0  # messages in a row that asked for nothing
    last_said: int = 0  # a checksum of the last message, to know a repeat
    sale: Annotated[Sale, _NOT_STORED] = field(default_factory=Sale)
    edition: str = ""  # the stored quote's revision, to which the cursor and the question refer
    dormant: bool = False  # the quote is from an earlier talk, so a new list starts another
    unseen: Annotated[bool, _NOT_STORED] = False  # the last reply has not reached the customer
    language: Language | None = None  # None before the first message
    open_edit: OpenEdit | None = None

    @property
    def line(self) -> Line | None:
        return None if self.cursor is None else self.lines[self.cursor]

    @property
    def is_browsing(self) -> bool:
        """Whether the last goods shown were a lookup's rows, and not the quote."""
        return self.subject is not None and self.cursor is None

    def about(self, subject: Subject) -> "Context":
        """Return the context with a new subject, remembering the one that it replaces."""
        known = (self.subject, *self.earlier) if self.subject else self.earlier
        earlier = tuple(other for other in known if other.phrase != subject.phrase)
        return replace(self, subject=subject, earlier=earlier[:_SUBJECTS_REMEMBERED])

    def without_question(self) -> "Context":
        """Forget what refers to the quote's lines as they were."""
        unasked = replace(self, awaiting=Awaiting.NOTHING, doomed=(), open_edit=None)
        return replace(unasked, cursor=None, undo=None)

    def dump(self) -> str:
        return _STORED.dump_json(self).decode()

    @classmethod
    def parse(cls, stored: str | None) -> "Context":
        """A context that another version wrote and this one cannot read starts afresh."""
        try:
            return _STORED.validate_json(stored) if stored else cls()
        except ValidationError:
            return cls()


_STORED = TypeAdapter(Context)
