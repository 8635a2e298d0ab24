"""A message read against its conversation: what the rules of understanding look at."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from agent.context import Context, Subject
from agent.scene import Scene
from agent.targets import terms
from agent.understanding.message import NAMING, Message, Role
from agent.understanding.vocabulary import words
from agent.understanding.wants import Want, WantReader
from catalog.lexicon import stem
from catalog.varieties import COLOURS
from index.results import Order

_LONG_QUESTION = 7  # pieces
_ORDERS = (Order.CHEAPEST, Order.DEAREST, Order.LARGEST, Order.SMALLEST)
RELAXING = ("any_brand", "any_size", "any_colour")
# Their words ask for something, and name nothing.
_NOT_NAMES = (
    *RELAXING,
    "double",
    "cheapest",
    "dearest",
    "largest",
    "smallest",
    "more",
    "new_topic",
    "line_number",
)
_COMMANDS = ("show_quote", "clear_quote", "alert", "cancel_alert", "thanks", "bye", "okay")


@dataclass(frozen=True)
class Situation:
    message: Message
    scene: Scene
    context: Context

    @property
    def subject(self) -> Subject | None:
        return None if self.message.has("new_topic") else self.context.subject

    @cached_property
    def detail(self) -> str:
        """The words of a question about one attribute; they are no part of the product's name."""
        message = self.message
        if message.has("stock_count", *RELAXING):
            return ""
        spans = list(message.find("detail"))
        if not spans and not message.has("correct"):
            clauses = (range(s.stop, message.clause_end(s.stop)) for s in message.find("proposed"))
            spans = [span for span in clauses if self._proposes_a_value(span)][:1]
            if (
                self.subject
                and self.subject.focus
                and message.at(0).word == "eh"
                and message.has("is_it")
            ):
                spans = [range(1, message.clause_end(1))]
        spans = spans or _parts_asked_about(message) or self._unlisted_amounts()
        asked = " ".join(message.said(span) for span in spans)
        for span in spans:
            message.mute(span)
        return asked

    def _unlisted_amounts(self) -> list[range]:
        """ "Quantas micras?" asks for a figure, whatever it measures."""
        message, is_counter = self.message, self.scene.counting.is_counter
        return [
            range(place, place + 2)
            for place, (piece, following) in enumerate(pairwise(message.pieces))
            if piece.word == "quantos"
            and following.role in (Role.UNKNOWN, Role.QUALIFIER)
            and not is_counter(following.word)
        ]

    def _proposes_a_value(self, span: range) -> bool:
        message = self.message
        asks_price = any(found.start in span for found in message.find("price"))
        named = any(piece.role is Role.NOUN for piece in message.pieces[: span.start])
        roles = NAMING | {Role.EVERYDAY}
        valued = any(message.at(place).role in roles for place in span)
        if message.has("claimed_price"):
            valued = valued and any(message.at(at).word == "#u" for at in span)
        return valued and not asks_price and (named or self.subject is not None)

    @cached_property
    def wants(self) -> list[Want]:
        message = self.message
        _mute_other_numbers(message, self.scene.counting.is_counter)
        _ = self.detail
        for span in message.find("denial"):
            if not message.has("remove"):
                message.mute(range(span.stop, _denied_until(message, span.stop)))
        for span in message.find("replaced_number"):
            number = span[-1] - (message.at(span[-1]).measure is None)
            message.mute(range(number, number + 1))
        for span in message.find("stock_count"):
            if self.scene.counting.is_counter(message.at(span.start + 1).word):
                message.mute(span)
        for span in (span for cue in _NOT_NAMES for span in message.find(cue)):
            message.mute(span)
        for place in (place for cue in _COMMANDS for span in message.find(cue) for place in span):
            if message.at(place).role in (Role.UNKNOWN, Role.QUALIFIER, Role.VERB):
                message.mute(range(place, place + 1))
        known = self.subject is not None or bool(self.context.lines)
        edits = bool(self.context.lines) and message.has("remove", "correct", "add")
        return WantReader(message, self.scene, has_subject=known, edits=edits).read()

    @property
    def named(self) -> list[Want]:
        return [want for want in self.wants if want.name]

    @property
    def counted(self) -> bool:
        """Whether a quantity is stated outright."""
        return any(want.amount and not want.amount.implied for want in self.wants)

    @property
    def specific(self) -> bool:
        """Whether anything is named, counted or sized."""
        return any(want.name or want.changes for want in self.wants) or self.counted

    @property
    def order(self) -> Order:
        return next((order for order in _ORDERS if self.message.has(order.value)), Order.RELEVANCE)

    @property
    def asks(self) -> str:
        """What is asked about the product, in words that the search tool knows."""
        if self.detail:
            return self.detail
        if self.message.has("claimed_price"):
            return "conferir preço"
        if self.message.has("price"):
            return "preço"
        return "estoque" if self.message.has("stock", "stock_count") else ""

    @property
    def asked_for(self) -> bool:
        """Whether a word such as "tem" or "quero" stands right beside a product."""
        ends = self.message.ends("want")
        return any(ends & {want.start, want.start - 1, want.end + 1} for want in self.named)

    @cached_property
    def about_policy(self) -> bool:
        message = self.message
        listed = self.scene.rules.policy.concerns(message.original)
        return (listed or (message.has("service") and not self.detail)) and not message.has(
            "in_stock"
        )

    @property
    def ponders(self) -> bool:
        """Whether the message talks about a product without shopping for it."""
        message = self.message
        if (
            message.has("shopping")
            or (self.context.lines and message.has("correct", "remove", "add"))
            or self.order is not Order.RELEVANCE
        ):
            return False
        if (self.named or not self.detail) and self._weighs_a_use():
            return True
        if not self.named:
            return False
        if self.detail:  # "que bitola de fio vai no chuveiro", but not "qual a bitola do fio"
            return message.has("for_a_use")
        listed = self.counted and (len(self.wants) > 1 or "?" not in message.original)
        return message.has("pondering") and not listed

    def _weighs_a_use(self) -> bool:
        """A long question that sets the product in hand beside other things."""
        message, subject = self.message, self.subject
        if subject is None or self.counted or len(message.pieces) < _LONG_QUESTION:
            return False
        others = all(terms(want.name)[:1] != terms(subject.phrase)[:1] for want in self.named)
        supposes = message.has("supposing")
        return others and supposes and message.has("question")

    def recall(self, want: Want) -> str:
        """Return the want's phrase, or the fuller one said before, to which "a bandeja" points."""
        phrase = want.phrase(self.scene.index)
        table, context = words(), self.context
        known = [line.phrase for line in context.lines]
        if want.amount or want.determiner in table.definite | table.pointing:
            subjects = (context.subject, *context.earlier) if context.subject else context.earlier
            known = [s.phrase for s in subjects if s.listed and not s.suggested][:1] + known
            known += [
                s.phrase for s in subjects if s.listed and not s.suggested and want.determiner
            ]
        said = terms(phrase)
        fuller = (other for other in known if terms(other)[:1] == said[:1])
        return next((other for other in fuller if set(said) <= set(terms(other))), phrase)


def _parts_asked_about(message: Message) -> list[range]:
    """ "A bomba tem motor blindado?" asks about the pump, and not for a motor."""
    for span in message.find("has_part"):
        named = message.at(span.stop - 2).role in NAMING
        owner = any(message.at(place).role is Role.NOUN for place in span)
        part = message.at(span.stop)
        is_part = part.role in (Role.NOUN, Role.QUALIFIER) and stem(part.word) not in COLOURS
        if named and owner and is_part:
            return [range(span.stop, message.clause_end(span.stop))]
    return []


def _mute_other_numbers(message: Message, is_counter: Callable[[str], bool]) -> None:
    """Prices, dates, hours and head counts are neither sizes nor quantities."""
    other = message.ends("before_other")
    for place, piece in enumerate(message.pieces):
        if piece.word != "#":
            continue
        following = message.at(place + 1)
        if following.word in words().not_counted:
            message.mute(range(place, place + 2))
        elif place in other and following.role is not Role.NOUN and not is_counter(following.word):
            message.mute(range(place, place + 1))


def _denied_until(message: Message, start: int) -> int:
    """What is ruled out ends at the first plain word after it: "não de 25 | quanto fica"."""
    named = False
    for place in range(start, message.clause_end(start)):
        piece = message.at(place)
        if named and piece.role not in (*NAMING, Role.LINK):
            return place
        named = named or piece.role in NAMING
    return message.clause_end(start)
