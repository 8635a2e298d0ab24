"""What one answer's calls rest on. Forms draw on it one by one, and `audit` then judges them."""

from collections.abc import Sequence
from functools import cached_property

from agent.conversation.context import Awaiting, Context
from agent.model.grounding import amounts
from agent.model.grounding.amounts import GroundedCount
from agent.model.grounding.claims import Claim, as_said, figures_in, stems_in
from agent.model.grounding.message import Extract, Message, UngroundedError, shows
from agent.replies.formats import number
from agent.turns.scene import Scene
from catalog.product import Product
from sales.lines import FilledLine
from units.amounts import Money, read_quantity
from units.scanner import tokenize
from units.tokens import Token, Word


class Grounds:
    def __init__(self, message: str, scene: Scene, context: Context) -> None:
        self.message, self.scene, self.context = Message(message), scene, context
        self.lexicon = scene.reader.lexicon
        self.claims: list[Claim] = []
        self.amounts: list[Extract] = []  # read as quantities or as money, and so not as sizes
        self.asides: list[Extract] = []  # not about goods, by the model's word
        self.answered: list[Extract] = []  # read by another tool

    @cached_property
    def lines(self) -> Sequence[FilledLine]:
        return self.scene.chooser.fill(self.context.lines)

    @cached_property
    def remembered(self) -> str:
        """The products that the conversation holds, whose words a call may take up again."""
        context = self.context
        subjects = [subject for subject in (context.subject, *context.earlier) if subject]
        shown = map(self.scene.index.product, context.subject.listed if context.subject else ())
        rows = [*shown, *(row for line in self.lines for row in (line.product, *line.options))]
        phrases = [each.phrase for each in subjects] + [line.phrase for line in context.lines]
        return " | ".join([*phrases, *(row.name for row in rows if row)])

    @cached_property
    def known_stems(self) -> set[str]:
        return stems_in(self.message.text) | stems_in(self.remembered)

    @cached_property
    def _known_figures(self) -> list[Token]:
        return figures_in(self.message.text) + figures_in(self.remembered)

    def passage(self, said: str) -> Extract:
        """Return where `said` stands, or the whole message. A list may repeat a line."""
        spans = self.message.quoted(said) if said else [self.message.whole]
        free = (span for span in spans if not any(span.meets(c.passage) for c in self.claims))
        return next(free, spans[0])

    def set_aside(self, words: str) -> None:
        """A figure on its own could be a size that the model would rather drop."""
        spans = self.message.quoted(words)
        lines = (self.message[self.message.lines_around(span)] for span in spans)
        if _is_bare(words) and not any(map(_is_bare, lines)):
            raise UngroundedError(f'aside: quote "{words}" with the words that say what it is')
        self.asides += spans

    def claim(
        self,
        passage: Extract,
        product: str,
        *,
        beside: Sequence[str] = (),
        points_to: Sequence[str] = (),
        count: GroundedCount | None = None,
    ) -> str:
        """Note what the passage was taken to mean, and return the words to search for."""
        tokens = (token for token in self.message.tokens if passage.meets(token))
        own = [token for token in tokens if not any(span.meets(token) for span in self.amounts)]
        product = as_said(product, own, self._known_figures)
        quantity = count.span if count else None
        others = as_said(" | ".join(beside), own, self._known_figures)
        self.claims.append(Claim(passage, product, others, " | ".join(points_to), quantity))
        return product

    def count(
        self, words: str, passage: Extract, counted_in: str, product: str
    ) -> GroundedCount | None:
        if not words:
            return None
        message, lexicon, said = self.message, self.lexicon, self.message[passage]
        span = amounts.find_quantity(words, passage, message, lexicon, self.amounts)
        if span is None or span in self.amounts:
            span = self._shared(words, span or passage)
        if span is None:
            raise UngroundedError(f'"{words}" is not a quantity of its own in "{said}"')
        counter = amounts.counter_of(span, passage, counted_in, product, message, lexicon)
        if not counter and amounts.opens_with_another_count(span, passage, message, lexicon):
            raise UngroundedError(f'in "{said}", the quantity is the figure before the product')
        self.amounts.append(span)
        return GroundedCount(span, read_quantity(message[span]), counter)

    def _shared(self, words: str, near: Extract) -> Extract | None:
        """Only words such as "de cada" let a quantity count more than its own product."""
        message = self.message
        lines = [line for line in self._lines if shows(message[line], "shared")]
        lines.sort(key=lambda line: not line.meets(near))
        found = (amounts.find_quantity(words, line, message, self.lexicon, ()) for line in lines)
        return next(filter(None, found), None)

    @cached_property
    def _lines(self) -> list[Extract]:
        spans = (Extract(token.start, token.end) for token in self.message.tokens)
        return list(dict.fromkeys(map(self.message.lines_around, spans)))

    def money(self, words: str) -> Money:
        span, money = amounts.find_money(words, self.message)
        self.amounts.append(span)
        return money

    def place(self, line: int) -> int:
        if not 1 <= line <= len(self.context.lines):
            raise UngroundedError(
                f"there is no line {line}: the quote has {len(self.context.lines)}"
            )
        return line - 1

    def option(self, option: int) -> Product:
        listed = self.context.subject.listed if self.context.subject else ()
        if row := 1 <= option <= len(listed) and self.scene.index.product(listed[option - 1]):
            return row
        raise UngroundedError(f"there is no option {option}: {len(listed)} were shown")

    def names_of_line(self, place: int) -> list[str]:
        """Return all by which a customer could point at the line."""
        filled = self.lines[place]
        counts = [number(count) for count in (filled.line.quantity, filled.quantity) if count]
        row = names_of_row(filled.product) if filled.product else []
        return [str(place + 1), filled.line.phrase, *counts, *row]

    def consent(self, said: str, question: Awaiting) -> Extract:
        """What destroys needs words that ask for it, or an answer to that very question."""
        passage = self.message.quoted(said)[0]
        words = self.message[passage].split()
        if self.context.awaiting is not question and all(shows(w, "idle") for w in words):
            raise UngroundedError(f'"{said}" does not ask for that: if in doubt, call ask')
        before = self.message.text[: passage.start].rstrip(" ").rpartition(" ")[2]
        if before.isalpha() and shows(before, "denying"):
            raise UngroundedError(f'the customer said "{before} {said}": if in doubt, call ask')
        return passage


def _is_bare(words: str) -> bool:
    others = (token.text for token in tokenize(words, spoken=True) if isinstance(token, Word))
    return bool(figures_in(words)) and all(word == "de" for word in others)


def names_of_row(row: Product) -> list[str]:
    price = row.listed_price
    return [row.name, row.sku, *([number(price), str(int(price))] if price else [])]
