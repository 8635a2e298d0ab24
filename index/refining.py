"""Applies a follow-up such as "e de 32?" to the question before it."""

import itertools
from collections.abc import Sequence
from math import log

from catalog.lexicon import BRANDS, FILLERS, WITHOUT
from catalog.sizes import WORD_MEASURES, Size
from index.items import read_items
from index.matching import Matcher
from index.parser import Parser
from index.query import BRAND, Query, Term
from units.scanner import measures_in

Span = tuple[int, int]
# Each span to remove from the question, with the span of the change that takes its place, if any.
Edits = dict[Span, Span | None]

_TENFOLD = log(10)
_OTHER_KIND = 10  # puts a size of another kind behind any likely one of the same kind
_HALF_INCH = ("meia", "meio")
_PREPOSITIONS = FILLERS | {"sem"}


def _unlikeness(old: Size, new: Size) -> float | None:
    """Return how far apart two sizes are, or None if one cannot replace the other."""
    old_dimensions, new_dimensions = (
        {reading.unit.dimension for reading in size.readings if reading.unit} for size in (old, new)
    )
    same_kind = old.kind is new.kind
    shared = not old_dimensions.isdisjoint(new_dimensions)
    if old_dimensions and new_dimensions and not shared and not same_kind:
        return None
    if new.written.unit and new.written.unit.singular and (old.written.place or not shared):
        return None
    if old.written.place and not new.written.unit:
        same_kind = True  # inside a chain, only the magnitude tells which number is meant
    both = old.written.unit and new.written.unit and shared
    before, after = (s.written.amount if both else s.written.value for s in (old, new))
    ratio = abs(log(float(after + 1) / float(before + 1)))
    if both and not same_kind and ratio > _TENFOLD:
        return None  # 6 m of length does not replace 25 mm of diameter
    return ratio if same_kind else ratio + _OTHER_KIND


def _replaced_sizes(old: list[Size], new: list[Size]) -> Edits:
    replaced: Edits = {}
    chained = [size.written for size in old if size.written.place]
    if chained and any(size.written.place for size in new):
        replaced[chained[0].start, chained[-1].end] = None
        old, new = ([size for size in sizes if not size.written.place] for sizes in (old, new))
    for size in new:
        distances = [(_unlikeness(each, size), at) for at, each in enumerate(old)]
        if near := [(distance, at) for distance, at in distances if distance is not None]:
            gone = old.pop(min(near)[1]).written
            replaced[gone.start, gone.end] = (
                (size.written.start, size.written.end) if gone.place else None
            )
    return replaced


def _replaced_in_phrase(terms: list[Term], previous: str, change: str) -> Edits:
    """A listed phrase holds its own figure, as "tijolo 8 furos" and "brita 0" do."""
    held = {stem for term in terms for stem in term.meaning.stems if stem[0].isdigit()}
    return {
        (old.start, old.end): None
        for old, new in (
            itertools.product(read_items(previous), read_items(change)) if held else ()
        )
        if old.measure and new.measure and not held.isdisjoint((old.key, new.key))
        if old.measure.unit is new.measure.unit
        and (old.measure.unit or len(old.key + new.key) == 2)
    }


def _gives_way(old: Term, new: Term, query: Query, matcher: Matcher) -> bool:
    if old.meaning.stems == new.meaning.stems:
        return True
    if old.meaning.stems in BRANDS and new.meaning.stems in BRANDS:
        return True
    denied = {stem.removeprefix(WITHOUT) for stem in new.meaning.stems}
    if denied == {stem.removeprefix(WITHOUT) for stem in old.meaning.stems}:
        return True
    if any(not c.rivals.isdisjoint(old.meaning.stems) for c in matcher.contrasts(new, query)):
        return True
    # Words that never meet on this product are rivals too: traseiro and dianteiro.
    assert query.product
    with_new = query.product.meaning.as_product & new.meaning.anywhere
    is_used = query.product.meaning.as_product.intersect(old.meaning.anywhere)
    never_meet = bool(with_new) and not with_new.intersect(old.meaning.anywhere)
    return is_used and never_meet and (old.role is BRAND) == (new.role is BRAND)


def _rival_of_compound(query: Query, change: str, new: list[Term], matcher: Matcher) -> Span | None:
    """Return the tail of "registro de gaveta" when "de pressão" follows."""
    product = query.product
    if product is None or len(product.meaning.stems) < 2:
        return None
    tail = product.meaning.stems[1:]
    own = matcher.postings.heads.get(product.meaning.stems[0])

    def is_rival(term: Term) -> bool:
        if contrasts := matcher.contrasts(term, query):
            return any(not contrast.rivals.isdisjoint(tail) for contrast in contrasts)
        elsewhere = own and own.intersect(term.meaning.as_typed) and term.role is not BRAND
        is_other = not product.meaning.as_product.intersect(term.meaning.anywhere)
        return bool(elsewhere and is_other and product.meaning.as_typed)

    # Both monofásico and bipolar count a breaker's poles.
    recounts = tail[0] in WORD_MEASURES and any(i.key in WORD_MEASURES for i in read_items(change))
    if recounts or any(map(is_rival, new)):
        return product.start + len(query.typed(product).split()[0]), product.end
    return None


def _in_figures(text: str) -> str:
    """A spoken size cannot be set into a chain such as 18x30."""
    for said in reversed(measures_in(text)):
        if text[said.start].isalpha() and text[said.start : said.end].lower() not in _HALF_INCH:
            text = f"{text[: said.start]}{said.text}{text[said.end :]}"
    return text


def refine(previous: str, change: str, parser: Parser, matcher: Matcher) -> str:
    change = _in_figures(change)
    # Read as one text, the change's numbers get the family of the earlier product.
    text = f"{previous} ; {change}"
    cut = len(previous)
    query, both = parser.read(previous), parser.read(text)
    if any(term.start < cut < term.end for term in both.terms):
        both = parser.read(text := f"{previous} ; x ; {change}")
    old, new = query.sizes, [size for size in both.sizes if size.written.start > cut]
    edits = _replaced_in_phrase(query.terms + both.terms, previous, change) | _replaced_sizes(
        old, new
    )
    added = [t for t in both.terms if t.start >= len(text) - len(change)]
    for term in query.terms:
        if term is not query.product and any(_gives_way(term, t, query, matcher) for t in added):
            edits[term.start, term.end] = None
    if tail := _rival_of_compound(query, change, added, matcher):
        inside = [span for span in edits if tail[0] <= span[0] < tail[1]]
        kept = [m.written for m in old if tail[0] <= m.written.start < tail[1]]
        if len(inside) == len(kept):
            edits = {span: new for span, new in edits.items() if span not in inside} | {tail: None}
    return _edited(previous, change, edits, len(text) - len(change))


def lacking(previous: str, unwanted: Sequence[str], parser: Parser) -> str:
    query = parser.read(previous)
    gone = {item.key for words in unwanted for item in read_items(words)}
    named = (term for term in query.terms if gone.issuperset(term.meaning.stems))
    edits: Edits = {(term.start, term.end): None for term in named if term is not query.product}
    return _edited(previous, "", edits, 0)


def _edited(previous: str, change: str, edits: Edits, offset: int) -> str:
    """Apply the edits, and append what is left of the change, whose spans start at `offset`."""
    for (start, end), source in sorted(edits.items(), reverse=True):
        if source:
            left, right = source[0] - offset, source[1] - offset
            previous = previous[:start] + change[left:right] + previous[end:]
            change = change[:left] + " " * (right - left) + change[right:]
        else:
            previous = _trimmed(previous[:start]) + previous[end:]
    return " ".join(f"{previous} {_trimmed(change + ' ')}".split())


def _trimmed(text: str) -> str:
    """Drop the preposition that a removed word leaves hanging."""
    words = text.split()
    if words and text.endswith(" ") and words[-1].lower() in _PREPOSITIONS:
        return " ".join(words[:-1]) + " "
    return text
