"""What one part of an answer does to one line, where that line's rows bear it out."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import Tag
from agent.reading.mentions import Count
from agent.reading.reading import Reading
from agent.requests import Amend, Remove
from agent.resolving.answers.parts import Part, Tie
from agent.resolving.changes.amending import Amender
from agent.resolving.targets import holds, priced_at, terms
from agent.turns.scene import Scene
from catalog.product import Product
from index.changing import TIN
from index.facets import by_size
from index.results import Order
from sales.lines import FilledLine, Line, LineStatus
from units.amounts import Quantity
from units.registry import SPELLINGS
from units.scanner import measures_in

_ROWLESS = (LineStatus.CHOICE, LineStatus.DOUBT)
_UNCOUNTED = (LineStatus.UNIT, LineStatus.QUANTITY)


class AnswerFit:
    def __init__(self, scene: Scene, context: Context) -> None:
        self._scene, self._context, self._lexicon = scene, context, scene.reader.lexicon
        self._amender = Amender(Reading(()), scene, context)
        self._filled = filled = self._amender.filled
        self.waiting = [at for at, it in enumerate(filled) if it.status in _ROWLESS + _UNCOUNTED]

    def change(self, part: Part, place: int) -> Amend | Remove | None:
        filled, line = self._filled[place], self._context.lines[place]
        if part.option and part.place in (None, place) and part.option <= len(filled.options):
            return Amend(place, pick=part.option)
        if closed.value_of("dropping", part.words):
            return Remove(place)
        count = part.count if part.count and isinstance(part.count.value, Quantity) else None
        if count and not part.is_linked and self._lexicon.starts_with_noun(part.kind):
            return None  # "uma cola" is other goods, though some pipes are for glue
        if count and part.kind.lower().startswith(("é ", "são ")):
            return None  # "uma é de jardim" parts the line
        is_due = filled.status in _UNCOUNTED or part.tie is Tie.ITS_COUNT
        if count and (is_due or part.is_linked) and (amend := self._counting(part, count, place)):
            return amend
        may_choose = not count or filled.status in _ROWLESS or part.tie is Tie.SAME_LINE
        if may_choose and not _counts_packs(count) and (amend := self._choosing(part.words, place)):
            return amend
        is_counted = count and (count.counted_in or part.kind or not line.quantity)
        return self._counting(part, count, place) if count and is_counted else None

    def _counting(self, part: Part, count: Count, place: int) -> Amend | None:
        line, filled, counter = self._context.lines[place], self._filled[place], count.counted_in
        is_new = part.kind and not holds(line.phrase, part.kind)
        amend = self._choosing(part.kind, place) if is_new else Amend(place)
        rows = (filled.product,) if filled.product else filled.options
        counts = any(self._scene.counting.counts(counter, row.unit) for row in rows)
        is_its_own = counts or terms(counter) in ((), terms(line.counted_in))
        is_its_own = is_its_own or bool(TIN.fullmatch(counter))
        is_its_own = is_its_own or bool(part.noun) or part.tie is Tie.ITS_COUNT
        if amend is None or not isinstance(count.value, Quantity) or not is_its_own:
            return None
        counted = self._amender.recounting(amend, Tag.QUANTITY, count.value, counter)
        return replace(counted, change=amend.change or counted.change)

    def _choosing(self, words: str, place: int) -> Amend | None:
        """Return the change by which the words choose among the line's rows."""
        options = self._filled[place].options
        if closed.value_of("as_above", words) and place:
            above = self._context.lines[place - 1].phrase
            words = " ".join(above[size.start : size.end] for size in measures_in(above))
        if not terms(words):
            return None
        named = [at for at, row in enumerate(options, 1) if holds(row.name, words)]
        if len(named) == 1 and self._filled[place].status is LineStatus.DOUBT:
            return Amend(place, pick=named[0])
        is_ordinal = words[0].isalpha() and closed.value_in("place", words)
        is_a_unit = any(terms(row.unit) == terms(words) for row in options)
        if not (is_ordinal or is_a_unit) and self._narrows(place, words):
            return Amend(place, change=words)
        row = _option_meant(words, options) if self._filled[place].status in _ROWLESS else None
        return Amend(place, pick=options.index(row) + 1) if row else None

    def _narrows(self, place: int, words: str) -> bool:
        """A noun in an answer may be other goods, whose name happens to hold the line's."""
        filled, phrase = self._filled[place], self._context.lines[place].phrase
        changed = self._scene.index.changed(phrase, words)
        other = self._scene.fill([Line(changed, Decimal(1))])[0]
        if changed == phrase or other.status is LineStatus.NOT_FOUND:
            return False
        if closed.is_only("sort", words.removeprefix("mais ")) and other.unconfirmed:
            return False
        own, new = _nouns(filled), _nouns(other)
        is_borne_out = other.equivalent or self._lexicon.confirms(changed, words)
        return is_borne_out and not (own and own.isdisjoint(new) and self._lexicon.has_noun(words))


def _counts_packs(count: Count | None) -> bool:
    """The figure of "1 rolo" is no size, as that of "18 litros" may be."""
    return bool(count and count.counted_in and count.counted_in not in SPELLINGS)


def _nouns(filled: FilledLine) -> set[str]:
    return {row.noun for row in (filled.product, *filled.options) if row}


def _option_meant(words: str, options: Sequence[Product]) -> Product | None:
    """An option is known by its place, price, unit or size, or is left to the shop."""
    if not options:
        return None
    if closed.value_of("any_kind", words):
        return options[0]
    if (place := closed.place_in(words)) and abs(place) <= len(options):
        return options[place - 1 if place > 0 else place]
    order = closed.order_in(words) if closed.is_only("sort", words.removeprefix("mais ")) else None
    if order in (Order.CHEAPEST, Order.DEAREST):
        priced = sorted((row for row in options if row.price), key=lambda row: row.price or 0)
        return priced[-(order is Order.DEAREST)] if priced else None
    if order:
        return by_size(options, order is Order.LARGEST)[0]
    sold_so = [row for row in options if terms(row.unit) == terms(words)]
    return priced_at(words, options) or (sold_so[0] if len(sold_so) == 1 else None)
