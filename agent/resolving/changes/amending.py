"""What one mention does to one line of the quote: a new quantity, size, product or wish."""

import re
from dataclasses import replace
from decimal import Decimal
from functools import cached_property

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.labels import Tag
from agent.reading.mentions import Count, Mention
from agent.reading.pieces import pieces_of
from agent.reading.reading import Reading
from agent.requests import Add, Amend, Change, Remove, Uncounted, Wishes
from agent.resolving.phrases import (
    are_different_tins,
    confirms,
    wishes_of,
)
from agent.resolving.targets import code_of, fits, holds, priced_at, terms
from agent.tools.details import MAINS_VOLTAGES
from agent.tools.lookup import picked
from agent.tools.rivals import AMOUNTS, in_its_sizes
from agent.turns.scene import Scene
from catalog.product import Product
from catalog.varieties import CONTRASTS
from index.changing import TIN
from index.results import Order
from sales.lines import FilledLine, Line
from units.amounts import Doubt, Quantity, as_decimal, read_quantity
from units.registry import SPELLINGS
from units.scanner import measures_in, tokenize
from units.tokens import Measure

_OF_THOSE = re.compile(r" d(?:[oa]s|ess[ea]s|el[ea]s)\b")
_NEXT_SIZE, _SUDDEN = 2, 3  # times the old size, and the old quantity
_ARE = (" são ", " sao ")
_FEW = 10  # nobody goes from so few to 220


class Amender:
    def __init__(self, reading: Reading, scene: Scene, context: Context) -> None:
        self._reading, self._scene, self._context = reading, scene, context
        self._index, self._lexicon = scene.index, scene.reader.lexicon
        self.uncounted: list[Uncounted] = []  # quantities that were said and are none

    @cached_property
    def filled(self) -> list[FilledLine]:
        return self._scene.fill(self._context.lines)

    def narrows(self, place: int, words: str) -> bool:
        return confirms(words, words, self._context.lines[place].phrase, self._lexicon)

    def counted(self, mention: Mention, phrase: str) -> Quantity | None:
        count = mention.count
        if count and isinstance(count.value, Doubt):
            self.uncounted.append(Uncounted(phrase, count.said, count.value))
            return None
        return count.value if count and isinstance(count.value, Quantity) else None

    def change(self, place: int, mention: Mention) -> Change | None:
        line, count = self._context.lines[place], mention.count
        if count and count.value is Doubt.ZERO:
            return Remove(place)
        if recount := self._in_its_unit(place, mention):
            mention, count = Mention(count=recount), recount
        if count and not mention.words and self._is_resized(place, count):
            mention, count = Mention(Tag.VARIANT, f"{count.said} {count.counted_in}".strip()), None
        factor = None if count and count.how is Tag.QUANTITY else mention.factor  # "dobra, 40"
        amend = Amend(place, factor=factor, wishes=wishes_of(mention))
        if count and (counted := self.counted(mention, line.phrase)):
            amend = self.recounting(amend, count.how, counted, count.counted_in)
        if quantity := self._recount(place, mention):
            amend = replace(amend, quantity=quantity, factor=None)
        elif mention.tag is Tag.OPTION and (shown := self._shown(mention.words)):
            amend = replace(amend, product=shown)
        elif mention.tag is Tag.OPTION and self.filled[place].options:
            amend = replace(amend, pick=closed.place_in(mention.words) or 1)
        elif mention.tag in (Tag.PRODUCT, Tag.VARIANT):
            amend = self._changing(amend, mention)
        return None if amend == Amend(place) else amend

    def parted(self, place: int, mention: Mention) -> tuple[Change, ...]:
        """ "Das 8 tomadas, 2 são de 20 A" and "mais 2, só que de 20 A" need a line of their own."""
        line, count = self._context.lines[place], mention.count
        if not (count and isinstance(count.value, Quantity) and mention.words and line.quantity):
            return ()
        some = count.value.value
        is_part = count.how is Tag.MINUS or _OF_THOSE.match(self._reading.text, count.end)
        is_apart = count.how is Tag.PLUS or (is_part and some <= line.quantity)
        if not is_apart or mention.tag is Tag.OPTION:
            return ()
        other = self._changing(Amend(place), mention)
        phrase = other.product or self._index.changed(line.phrase, other.change)
        other_row = self._scene.fill([Line(phrase)])[0].product
        if holds(line.phrase, phrase) or (other_row and other_row.sku == code_of(line)):
            return ()
        added = Add(
            Line(phrase, some, count.counted_in or line.counted_in, said=phrase), on_top=True
        )
        return (added,) if count.how is Tag.PLUS else (Amend(place, by=-some), added)

    def _in_its_unit(self, place: int, mention: Mention) -> Count | None:
        """After 10 metres of hose, "e com 25 metros" counts again, unless a row has that size."""
        counter, pieces = self._context.lines[place].counted_in, pieces_of(mention.words)
        if mention.tag is not Tag.VARIANT or mention.count or len(pieces) != 2 or not counter:
            return None
        figure, unit = pieces
        is_counted_so = figure.is_figure and terms(unit.text) == terms(closed.standard(counter))
        if not is_counted_so or self.narrows(place, mention.words):
            return None
        return Count(figure.text, read_quantity(figure.text), counter)

    def _is_resized(self, place: int, count: Count) -> bool:
        """ "O disjuntor é 50" gives another of its sizes, where "são 50" would count it."""
        line = self._context.lines[place]
        lead, counter = self._reading.text[: count.start], count.counted_in
        is_stated = (
            lead.endswith(" de ") and not line.counted_in
            if counter
            else lead.endswith((" é ", " eh ")) or count.said in map(str, MAINS_VOLTAGES)
        )
        is_sized = any(term[0].isdigit() for term in terms(line.phrase))
        is_stated = is_stated or (
            not (counter or lead.endswith(_ARE)) and _is_nearer_a_size(count, line)
        )
        if not (is_stated and is_sized) or count.how is not Tag.QUANTITY:
            return False
        other = self._index.changed(line.phrase, f"{count.said} {counter}".strip())
        return self._lexicon.finds(other) and not fits(other, code_of(line), self._index)

    def _shown(self, words: str) -> str:
        """Return the goods that "troca por essa" points to, after a lookup."""
        subject = self._context.subject
        if subject is None or not self._context.is_browsing:
            return ""
        code = picked(subject.listed, closed.place_in(words) or 0) or subject.focus
        row = self._index.product(code)
        return row.name if row else subject.phrase

    def _recount(self, place: int, mention: Mention) -> Decimal | None:
        """ "E se for 25" is a quantity where the product has no such size, and "de 25" never is."""
        words = mention.words
        if mention.count or mention.tag is not Tag.VARIANT or not self.filled[place].product:
            return None
        tokens, count = tokenize(words, spoken=True), read_quantity(words)
        is_bare = len(tokens) == 1 and isinstance(tokens[0], Measure) and not tokens[0].unit
        if not (is_bare and isinstance(count, Quantity)) or count.value % 1:
            return None
        if count.value in MAINS_VOLTAGES and (self._context.lines[place].quantity or 0) < _FEW:
            return None
        is_size = re.search(rf"\b(?:d[eao]|pel[ao]|[oa]) {re.escape(words)}\b", self._reading.text)
        line = self._context.lines[place]
        is_other = self.narrows(place, words) and words not in terms(line.phrase)
        return None if is_size or is_other else count.value

    def recounting(self, amend: Amend, how: Tag, counted: Quantity, counter: str) -> Amend:
        value, product = counted.value, self.filled[amend.place].product
        if counted.group and product and self._scene.counting.counts(counted.group, product.unit):
            value, counter = counted.groups, counted.group
        if how is Tag.QUANTITY:
            before = self._context.lines[amend.place].counted_in
            is_other = are_different_tins(before, counter) or (
                TIN.fullmatch(counter) and not before
            )
            tin = counter if is_other else ""
            return replace(amend, quantity=value, counted_in=counter, change=tin)
        sign = Decimal(1 if how is Tag.PLUS else -1)
        return replace(amend, by=sign * value, counted_in=counter)

    def _changing(self, amend: Amend, mention: Mention) -> Amend:
        """Tell another size of the line's product from another product."""
        words, line = mention.words, self._context.lines[amend.place]
        if TIN.fullmatch(words):
            return replace(amend, change=words)
        if row := self._priced(amend.place, words):
            return replace(amend, product=line.phrase, sku=row.sku)
        is_kind = mention.tag is Tag.VARIANT or not self._lexicon.names_a_product(words)
        if is_kind and (plainer := self._without_rivals(amend.place, words)):
            return replace(amend, product=plainer)
        if not self._lexicon.starts_with_noun(words):
            is_foreign = mention.tag is Tag.PRODUCT and not self.narrows(amend.place, words)
            return self._swapping(amend, words) if is_foreign else replace(amend, change=words)
        noun, _, rest = words.partition(" ")
        row = self.filled[amend.place].product
        own = terms(noun) == terms(line.phrase)[:1] or (row and fits(noun, row.sku, self._index))
        if own and rest and self.narrows(amend.place, rest):
            return replace(amend, change=rest)
        if own and (order := closed.value_of("sort", closed.without("naming", rest))):
            return replace(amend, wishes=Wishes(Order(order)))  # "fita da larga" is still crepe
        if mention.tag is Tag.VARIANT and self.narrows(amend.place, words):
            return replace(amend, change=words)
        return self._swapping(amend, words)

    def _priced(self, place: int, words: str) -> Product | None:
        """ "O de 35,90" is no size."""
        if "," not in words or self.narrows(place, words):
            return None
        phrase, row = self._context.lines[place].phrase, self.filled[place].product
        phrases = (in_its_sizes(phrase, row, self._index, AMOUNTS), phrase) if row else (phrase,)
        found = (priced_at(words, [*self._index.search(it).every_match()]) for it in phrases)
        return next(filter(None, found), None)

    def _without_rivals(self, place: int, words: str) -> str:
        """After "chave philips 1/4", "fenda" has rows only without "philips". Sizes stay."""
        noun, *kinds = self._context.lines[place].phrase.split()
        groups = {it.group for term in terms(words) for it in CONTRASTS.get(term, ())}
        is_a_quality = closed.value_in("sort", words) or groups & {"material", "colour"}
        if is_a_quality or measures_in(words) or self.narrows(place, words):
            return ""
        rivals = [
            word for word in kinds if word.isalpha() and terms(word) and word not in SPELLINGS
        ]
        for dropped in (*([word] for word in rivals), rivals) if rivals else ():
            rest = " ".join(word for word in kinds if word not in dropped)
            if self._lexicon.finds(
                phrase := self._index.refine(f"{noun} {rest}", words), whole=True
            ):
                return phrase
        return ""

    def _swapping(self, amend: Amend, words: str) -> Amend:
        """Another maker's paint is still wanted in the line's colour and size."""
        row, lexicon = self.filled[amend.place].product, self._lexicon
        hits = lexicon.search(words).hits if row and not measures_in(words) else ()
        if row and hits and hits[0].noun == row.noun and terms(words)[:1] != (row.noun,):
            kind = lexicon.without_brands(self._context.lines[amend.place].phrase)
            both = self._index.refine(kind, words)
            words = both if lexicon.confirms(both, kind) else words
        elif sizes := self._sizes_kept(amend.place, words):
            words = f"{words} {sizes}"
        return replace(amend, product=words)

    def _sizes_kept(self, place: int, words: str) -> str:
        """A sleeve that replaces a 32 mm elbow is for the same pipe."""
        phrase = self._context.lines[place].phrase
        sizes = " ".join(phrase[size.start : size.end] for size in measures_in(phrase)[-1:])
        is_fit = (
            sizes and not measures_in(words) and self._lexicon.confirms(f"{words} {sizes}", sizes)
        )
        return sizes if is_fit else ""


def _is_nearer_a_size(count: Count, line: Line) -> bool:
    """Two padlocks of 20 mm go to 30 mm sooner than to thirty padlocks."""
    if not (isinstance(count.value, Quantity) and line.quantity):
        return False
    new, sizes = count.value.value, (as_decimal(size.value) for size in measures_in(line.phrase))
    is_near = any(size / _NEXT_SIZE <= new <= size * _NEXT_SIZE for size in sizes)
    return is_near and not line.quantity / _SUDDEN <= new <= line.quantity * _SUDDEN
