"""What a row or a request may say about itself, as the trade's table writes it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from catalog import keys
from catalog.lexicon import FILLERS, WITHOUT, stem
from catalog.product import Product
from catalog.tables import split_list
from units.scanner import tokenize
from units.tokens import Measure, Word

Words = frozenset[str]  # stems, and the keys of sizes


class Mark(NamedTuple):
    """One of several spellings of a trait: "soldável | marrom", "água quente", "3 a 5 L"."""

    single: Words = frozenset()
    joint: tuple[Words, ...] = ()
    ranges: tuple[tuple[str, float, float], ...] = ()

    def among(self, said: Words) -> bool:
        return not self.single.isdisjoint(said) or any(map(said.issuperset, self.joint))

    def on(self, product: Product, said: Words) -> bool:
        if not self.single.isdisjoint(said):
            return True
        if self.joint and any(map(said.issuperset, self.joint)):
            return True
        return bool(self.ranges) and self._in_range(product)

    def _in_range(self, product: Product) -> bool:
        for attribute in product.attributes:
            measure = attribute.reading or attribute.measure
            if measure and measure.unit:
                for dimension, low, high in self.ranges:
                    if measure.unit.dimension == dimension and low <= measure.approximately <= high:
                        return True
        return False


def said_by(product: Product) -> Words:
    """Return all the words and sizes by which a row may be found, guesses included."""
    return frozenset(product.terms.words + product.terms.sizes)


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
