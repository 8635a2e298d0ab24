"""What a row or a request may say about itself, as the trade's table writes it."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

from catalog import keys
from catalog.lexicon import FILLERS, WITHOUT, stem
from catalog.product import Product
from catalog.tables import split_list
from units.scanner import tokenize
from units.tokens import Measure, Word

Words = frozenset[str]  # stems, and the keys of sizes
Rows = Sequence[Product]


class Mark(NamedTuple):
    """One of several spellings of a trait: "soldável | marrom", "água quente", "3 a 5 L"."""

    single: Words = frozenset()
    joint: tuple[Words, ...] = ()
    ranges: tuple[tuple[str, float, float], ...] = ()

    def among(self, said: Words) -> bool:
        return not self.single.isdisjoint(said) or any(map(said.issuperset, self.joint))

    def on(self, product: Product) -> bool:
        """Say whether the row has the trait, by any word or size under which search finds it."""
        single, joint, ranges = self
        words, sizes = product.terms.words, product.terms.sizes
        if not (single.isdisjoint(words) and single.isdisjoint(sizes)):
            return True
        if joint and any(map(frozenset(words + sizes).issuperset, joint)):
            return True
        return bool(ranges) and self.in_range(product)

    def in_range(self, product: Product) -> bool:
        for attribute in product.attributes:
            measure = attribute.reading or attribute.measure
            if measure and measure.unit:
                for dimension, low, high in self.ranges:
                    if measure.unit.dimension == dimension and low <= measure.approximately <= high:
                        return True
        return False


def having(rows: Rows, mark: Mark) -> list[Product]:
    return list(filter(mark.on, rows))


def lacking(rows: Rows, mark: Mark) -> list[Product]:
    return list(filterfalse(mark.on, rows))


def size_key(measure: Measure) -> str:
    return keys.measure_key(measure) if measure.unit else keys.FIGURE + measure.figure


@lru_cache(maxsize=4096)
def read_mark(text: str) -> Mark:
    spellings, ranges = [], []
    for spelling in text.split("|"):
        said, denial = set(), ""
        for token in tokenize(spelling):
            if isinstance(token, Word):
                if token.text != "sem" and token.text not in FILLERS:
                    said.add(denial + stem(token.text))
                denial = WITHOUT if token.text == "sem" else ""
            elif token.upper is not None and token.unit:
                high = float(token.upper * token.unit.factor)
                ranges.append((str(token.unit.dimension), token.approximately, high))
            else:
                said.add(size_key(token))
        spellings.append(frozenset(said))
    single = frozenset().union(*(each for each in spellings if len(each) == 1))
    return Mark(single, tuple(each for each in spellings if len(each) > 1), tuple(ranges))


@lru_cache(maxsize=4096)
def read_marks(cell: str) -> tuple[Mark, ...]:
    return tuple(map(read_mark, split_list(cell)))


def any_mark(marks: Iterable[Mark]) -> Mark:
    single: set[str] = set()
    joint: list[Words] = []
    ranges: list[tuple[str, float, float]] = []
    for mark in marks:
        single |= mark.single
        joint += mark.joint
        ranges += mark.ranges
    return Mark(frozenset(single), tuple(joint), tuple(ranges))
