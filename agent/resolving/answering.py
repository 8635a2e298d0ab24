"""Answers to the quote's questions. Each goes to a waiting line whose rows bear it out.

The questions leave few things to be said, so no tagger is needed. What no waiting line explains
is left to the reader.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import Tag
from agent.reading.mentions import Count
from agent.reading.reading import Reading
from agent.requests import Add, Amend, Change, Remove
from agent.resolving.amending import Amender
from agent.resolving.answer_parts import Part, parts_of
from agent.resolving.targets import holds, line_nouns, priced_at, terms
from agent.turns.scene import Scene
from catalog.product import Product
from catalog.varieties import COLOURS
from index.changing import TIN
from index.facets import by_size
from index.results import Order
from sales.lines import FilledLine, Line, LineStatus
from units.amounts import Quantity
from units.scanner import measures_in

_ROWLESS = (LineStatus.CHOICE, LineStatus.DOUBT)
_UNCOUNTED = (LineStatus.UNIT, LineStatus.QUANTITY)
_LONGEST_ANSWER = 1000  # characters


class Answers(NamedTuple):
    changes: tuple[Change, ...]
    rest: str  # the end of the message, from the first part that answers nothing


def answers_in(message: str, scene: Scene, context: Context) -> Answers:
    if "?" in message or len(message) > _LONGEST_ANSWER:
        return Answers((), message)
    parts = _with_shared_kinds(parts_of(message, line_nouns(context), scene.reader.lexicon))
    fitting = _Fitting(message, scene, context)
    placed = fitting.as_a_split(parts) or fitting.in_order(parts) or [*fitting.one_by_one(parts)]
    unplaced = [part.start for part in parts if all(part is not each for each, _ in placed)]
    end = min(unplaced, default=len(message))
    changes = [change for part, change in placed if change and part.start < end]
    return Answers(tuple(_with_splits(changes, scene, context)), message[end:])


def _with_shared_kinds(parts: list[Part]) -> list[Part]:
    """ "Tinta e selador de 18" and "bucha 8, broca também" say one size for two lines."""
    for at, (first, second) in enumerate(pairwise(parts)):
        if first.noun and not (first.words or first.count) and second.noun and not second.count:
            parts[at] = replace(second, start=first.start, noun=first.noun)
        if closed.value_of("as_above", second.words):
            parts[at + 1] = replace(first, start=second.start, noun=second.noun, place=second.place)
    return parts


def _with_splits(changes: Sequence[Change], scene: Scene, context: Context) -> Iterator[Change]:
    """A line's second answer with a quantity of its own is another line."""
    counted = set[int]()
    for change in changes:
        if isinstance(change, Amend) and change.quantity and change.change:
            if change.place in counted:
                line = context.lines[change.place]
                phrase = scene.index.changed(line.phrase, change.change)
                counter = change.counted_in or line.counted_in
                yield Add(Line(phrase, change.quantity, counter, said=phrase))
                continue
            counted.add(change.place)
        yield change


_Placed = tuple[Part, Change | None]  # None for a line that is only repeated


class _Fitting:
    def __init__(self, message: str, scene: Scene, context: Context) -> None:
        self._scene, self._context, self._lexicon = scene, context, scene.reader.lexicon
        self._amender = Amender(Reading((), text=message), scene, context)
        self._filled = filled = self._amender.filled
        self._waiting = [at for at, it in enumerate(filled) if it.status in _ROWLESS + _UNCOUNTED]

    def as_a_split(self, parts: list[Part]) -> list[_Placed]:
        """ "2 de 100 e 2 de 50" part the line of 4, as "6, 8 e 10" do the line of 3."""
        if len(parts) < 2 or any(part.noun or part.place is not None for part in parts):
            return []
        are_rivals = all(_is_size_or_colour(part.words) for part in parts)
        if not (any(map(_is_a_share, parts)) or (are_rivals and len(parts) != len(self._waiting))):
            return []
        for place in dict.fromkeys([*self._waiting, *range(len(self._filled))]):
            whole = self._context.lines[place].quantity
            shares = [_as_a_share(part, whole, len(parts)) for part in parts] if whole else []
            changes = [self._answer(share, place) for share in shares]
            parted = [c.quantity for c in changes if isinstance(c, Amend) and c.change]
            if len(parted) == len(parts) and sum(filter(None, parted)) == whole:
                return list(zip(parts, changes, strict=True))
        return []

    def in_order(self, parts: list[Part]) -> list[_Placed]:
        """As many bare answers as questions go one to each."""
        is_bare = not any(part.noun or part.place is not None or part.for_all for part in parts)
        if not is_bare or not 1 < len(parts) == len(self._waiting):
            return []
        changes = list(map(self._answer, parts, self._waiting))
        return list(zip(parts, changes, strict=True)) if all(changes) else []

    def one_by_one(self, parts: list[Part]) -> Iterator[_Placed]:
        named = {at for part in parts if part.noun for at in self._places(part)[:1]}
        answered: list[int] = []
        for part in parts:
            places = self._places(part)
            if part.goes_on and not part.noun:
                places = answered[-1:]
            taken = set(answered) if part.noun else {*answered, *named}
            free = sorted(places, key=lambda at: (at in taken, at != self._context.cursor))
            found = [(at, change) for at in free if (change := self._answer(part, at))]
            found = [it for it in found if it[0] not in answered or part.count or not part.noun]
            if not found and self._is_repeated(part):
                yield part, None
            for place, change in found if part.for_all else found[:1]:
                answered.append(place)
                yield part, change

    def _places(self, part: Part) -> list[int]:
        if part.place is not None and part.place < len(self._filled):
            is_offered = part.option and self._filled[part.place].options
            return [part.place] if is_offered or part.place in self._waiting else []
        lines = self._context.lines
        return [at for at in self._waiting if part.noun in ((), terms(lines[at].phrase)[:1])]

    def _is_repeated(self, part: Part) -> bool:
        """A corrected list repeats the lines that were right."""
        said = part.count.value if part.count and part.noun else None
        return isinstance(said, Quantity) and any(
            (terms(line.phrase)[:1], line.quantity) == (part.noun, said.value)
            and holds(line.phrase, part.kind)
            for line in self._context.lines
        )

    def _answer(self, part: Part, place: int) -> Change | None:
        filled, line = self._filled[place], self._context.lines[place]
        if part.option and part.place in (None, place) and part.option <= len(filled.options):
            return Amend(place, pick=part.option)
        if closed.value_of("dropping", part.words):
            return Remove(place)
        count = part.count if part.count and isinstance(part.count.value, Quantity) else None
        is_due = filled.status in _UNCOUNTED
        if count and (is_due or part.is_linked) and (amend := self._counting(part, count, place)):
            return amend
        may_choose = not count or (filled.status in _ROWLESS and not part.goes_on)
        if may_choose and (amend := self._choosing(part.words, place)):
            return amend
        is_counted = count and (count.counted_in or part.kind or part.goes_on or not line.quantity)
        return self._counting(part, count, place) if count and is_counted else None

    def _counting(self, part: Part, count: Count, place: int) -> Amend | None:
        line, filled, counter = self._context.lines[place], self._filled[place], count.counted_in
        is_new = part.kind and not holds(line.phrase, part.kind)
        amend = self._choosing(part.kind, place) if is_new else Amend(place)
        rows = (filled.product,) if filled.product else filled.options
        counts = any(self._scene.counting.counts(counter, row.unit) for row in rows)
        is_its_own = counts or terms(counter) in ((), terms(line.counted_in))
        is_its_own = is_its_own or bool(TIN.fullmatch(counter))
        if amend is None or not isinstance(count.value, Quantity) or not (is_its_own or part.noun):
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
        return is_borne_out and (not own or not own.isdisjoint(new))


def _nouns(filled: FilledLine) -> set[str]:
    return {row.noun for row in (filled.product, *filled.options) if row}


def _is_a_share(part: Part) -> bool:
    is_counted = part.count and (part.kind or part.count.counted_in)
    return bool(is_counted) or part.words.startswith("metade ")


def _is_size_or_colour(words: str) -> bool:
    return words[:1].isdigit() or not COLOURS.isdisjoint(terms(words))


def _as_a_share(part: Part, whole: Decimal, parts: int) -> Part:
    """ "Metade de 8" is half of the line, and a bare kind one of it."""
    if part.count and _is_a_share(part):
        return replace(part, is_linked=True)
    half, _, kind = part.words.partition(" de ")
    share, kind = (whole / parts, kind) if half == "metade" else (Decimal(1), part.words)
    return replace(part, count=Count(str(share), Quantity(share)), kind=kind, is_linked=True)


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
