"""What a row or a request may say about itself, as the trade's table writes it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress
from operator import attrgetter, not_
from typing import NamedTuple

from catalog import keys
from catalog.lexicon import FILLERS, WITHOUT, stem
from catalog.product import Product
from catalog.tables import split_list
from units.scanner import tokenize
from units.tokens import Measure, Word

Words = frozenset[str]  # stems, and the keys of sizes
Rows = Sequence[Product]
_NONE: Words = frozenset()
_WORDS = attrgetter("terms.words")


class Mark(NamedTuple):
    """One of several spellings of a trait: "soldável | marrom", "água quente", "3 a 5 L"."""

    words: Words = _NONE
    sizes: Words = _NONE
    joint: tuple[Words, ...] = ()
    ranges: tuple[tuple[str, float, float], ...] = ()
    spared: Words = _NONE  # a row with one of these sizes is outside the ranges

    def among(self, said: Words) -> bool:
        if self.words.isdisjoint(said) and self.sizes.isdisjoint(said):
            return any(map(said.issuperset, self.joint))
        return True

    def on(self, product: Product) -> bool:
        """Say whether the row has the trait, by any word or size under which search finds it."""
        words, sizes = product.terms.words, product.terms.sizes
        if not (self.words.isdisjoint(words) and self.sizes.isdisjoint(sizes)):
            return True
        if self.joint and self.among(frozenset(words + sizes)):
            return True
        return bool(self.ranges) and self.spared.isdisjoint(sizes) and self.in_range(product)

    def in_range(self, product: Product) -> bool:
        for attribute in product.attributes:
            measure = attribute.reading or attribute.measure
            if measure and measure.unit:
                for dimension, low, high in self.ranges:
                    if measure.unit.dimension == dimension and low <= measure.approximately <= high:
                        return True
        return False


def _is_off(rows: Rows, mark: Mark) -> Iterable[bool]:
    if mark.sizes or mark.joint or mark.ranges:
        return map(not_, map(mark.on, rows))
    return map(mark.words.isdisjoint, map(_WORDS, rows))  # as nine marks in ten are


def having(rows: Rows, mark: Mark) -> list[Product]:
    return list(compress(rows, map(not_, _is_off(rows, mark))))


def lacking(rows: Rows, mark: Mark) -> list[Product]:
    return list(compress(rows, _is_off(rows, mark)))


def size_key(measure: Measure) -> str:
    return keys.measure_key(measure) if measure.unit else keys.FIGURE + measure.figure


@lru_cache(maxsize=4096)
def read_mark(text: str) -> Mark:
    return any_mark(list(map(_read_spelling, text.split("|"))))


def _read_spelling(spelling: str) -> Mark:
    words, sizes, ranges, denial = set(), set(), [], ""
    for token in tokenize(spelling):
        if isinstance(token, Word):
            if token.text != "sem" and token.text not in FILLERS:
                words.add(denial + stem(token.text))
            denial = WITHOUT if token.text == "sem" else ""
        elif token.upper is not None and token.unit:
            high = float(token.upper * token.unit.factor)
            ranges.append((str(token.unit.dimension), token.approximately, high))
        else:
            sizes.add(size_key(token))
    if len(words) + len(sizes) > 1:
        return Mark(joint=(frozenset(words | sizes),), ranges=tuple(ranges))
    return Mark(frozenset(words), frozenset(sizes), (), tuple(ranges))


def read_marks(cell: str) -> tuple[Mark, ...]:
    return tuple(map(read_mark, split_list(cell)))


def any_mark(marks: Sequence[Mark]) -> Mark:
    if len(marks) < 2:
        return marks[0] if marks else Mark()
    words, sizes, joint, ranges, _ = zip(*marks, strict=True)
    return Mark(_NONE.union(*words), _NONE.union(*sizes), sum(joint, ()), sum(ranges, ()))
