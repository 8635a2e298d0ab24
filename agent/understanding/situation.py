"""A message read against its conversation: what the rules of understanding look at."""

from dataclasses import dataclass
from functools import cached_property

from agent.context import Context, Subject
from agent.scene import Scene
from agent.targets import terms
from agent.understanding.asides import mute_asides, mute_other_numbers
from agent.understanding.figures import mark_claimed_prices, mark_new_quantity, restore_sizes
from agent.understanding.message import Message
from agent.understanding.questions import attribute_question
from agent.understanding.vocabulary import words
from agent.understanding.wants import Want, WantReader
from index.results import Order

_LONG_QUESTION = 7  # pieces
_NEAR = 2
CLAIMED_PRICE = "conferir preço"
_ORDERS = (Order.CHEAPEST, Order.DEAREST, Order.LARGEST, Order.SMALLEST)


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
        spans = attribute_question(self.message, self.subject, self.scene.counting)
        asked = " ".join(map(self.message.said, spans))
        for span in spans:
            self.message.mute(span)
        return asked

    @cached_property
    def wants(self) -> list[Want]:
        message = self.message
        mute_other_numbers(message, self.scene.counting)
        mark_claimed_prices(message, self.scene, self.context, self.subject)
        restore_sizes(message, self.scene, self.subject)
        mark_new_quantity(message, self.scene, self.context)
        _ = self.detail
        mute_asides(message, self.scene.counting)
        known = self.subject is not None or bool(self.context.lines)
        edits = bool(self.context.lines) and message.has("remove", "correct", "add")
        return WantReader(message, self.scene, has_subject=known, edits=edits).read()

    @property
    def named(self) -> list[Want]:
        return [want for want in self.wants if want.name]

    @property
    def first_named(self) -> str:
        return self.named[0].name if self.named else ""

    @property
    def counted(self) -> bool:
        """Whether a quantity is stated outright."""
        return any(want.amount and not want.amount.implied for want in self.wants)

    @property
    def specific(self) -> bool:
        """Whether anything is named, counted or sized."""
        return any(want.name or want.changes for want in self.wants) or self.counted

    @cached_property
    def order(self) -> Order:
        message = self.message
        thrifty = message.has("budget") or (self.subject and message.has("no_preference"))
        usual = Order.CHEAPEST if thrifty else Order.RELEVANCE
        return next((order for order in _ORDERS if message.has(order.value)), usual)

    @cached_property
    def asks(self) -> str:
        """What is asked about the product, in words that the search tool knows."""
        if self.detail:
            return self.detail
        if self.message.has("claimed_price") and not self.message.has("budget"):
            return CLAIMED_PRICE
        if self.message.has("price", "by_unit"):
            return "preço"
        return "estoque" if self.message.has("stock", "stock_count") else ""

    @property
    def asked_for(self) -> bool:
        """Whether a word such as "tem" or "quero" stands right beside a product."""
        ends = self.message.ends("want")
        return any(ends & {want.start, want.start - 1, want.end + 1} for want in self.named)

    @cached_property
    def question_start(self) -> int:
        """Where the first product is asked for outright; 0 if none is."""
        message = self.message
        for want in self.named:
            for span in message.find("asking"):
                ours = want.start - _NEAR <= span.stop <= want.start or span.start == want.end
                if ours and span.stop not in message.ends("lacking"):
                    return min(span.start, want.start)
            if message.at(want.end).word == "|" and message.at(want.end + 1).word == "tem":
                return want.start
        return 0

    def means(self, *cues: str) -> bool:
        """Whether a cue is there, other than in the story that leads up to a product."""
        spans = (span for cue in cues for span in self.message.find(cue))
        return any(span.stop > self.question_start for span in spans)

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
            message.has("shopping", "acceptance")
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
