"""The inverted index: for each word and size, the rows that have it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from operator import attrgetter
from typing import TypeVar

from catalog.lexicon import ABBREVIATIONS, BRANDS, KNOWN_STEMS, SET_NOUNS, SHORTEST_CUT, completions
from catalog.product import Product
from catalog.varieties import COLOURS, COMPOUNDS
from index.ladders import Ladders, Ranges
from index.rank import static_order
from index.rows import NO_ROWS, Rows, any_of

_Key = TypeVar("_Key")
_CODE_START = re.compile(r"([a-z]*)(\d+)")
# What may follow a code's series. One digit after a dot is more likely a decimal.
_VARIANT = re.compile(r"[a-z/-]|\.\d\d")
_SHORTEST_CODE_PART = 3
_LISTED = KNOWN_STEMS.union(brand[0] for brand in BRANDS if len(brand) == 1)
# These start no other word. Where the table weighs several meanings, as for INT, it has them all.
_SETTLED = _LISTED.union(
    short
    for short, entries in ABBREVIATIONS.items()
    if "" in entries and (entries[""].is_certain or entries[""].meanings[1:])
)


def _bitmaps(lists: dict[_Key, list[int]]) -> dict[_Key, Rows]:
    return {key: Rows(rows, optimize=False) for key, rows in lists.items()}


def _inverted(numbers: Iterable[int], entries: Iterable[Iterable[str]]) -> dict[str, Rows]:
    lists = defaultdict(list)
    for row, entry in zip(numbers, entries, strict=True):
        for key in entry:
            lists[key].append(row)
    return _bitmaps(lists)


def _name_key(name: str) -> str:
    return " ".join(name.lower().split())


def _code_key(code: str) -> str:
    return code.casefold().lstrip("0") or "0"


class _Register:
    """Rows by keys that seldom repeat, so that a list for each would be a waste."""

    def __init__(self, numbers: list[int], keys: list[str]) -> None:
        self._last = last = dict(zip(keys, numbers, strict=True))
        self._earlier: dict[str, list[int]] = {}
        for row, key in zip(numbers, keys, strict=True) if len(last) < len(keys) else ():
            if last[key] != row:
                self._earlier.setdefault(key, []).append(row)

    def rows(self, key: str) -> list[int]:
        return [self._last[key], *self._earlier.get(key, ())] if key in self._last else []


class Postings:
    """Rows are numbered in static rank order, so a bitmap's order is already a ranking."""

    def __init__(self, products: Sequence[Product]) -> None:
        order = static_order(products)
        self.products = [products[at] for at in order]
        self.everything = Rows(range(len(order)))
        # The products are walked as they lie in memory, which is much quicker than by rank.
        numbers = sorted(range(len(order)), key=order.__getitem__)
        terms = [product.terms for product in products]
        self.words = _inverted(numbers, map(attrgetter("words"), terms))
        self.heads = _inverted(numbers, map(attrgetter("heads"), terms))
        self.sizes = _inverted(numbers, map(attrgetter("sizes"), terms))
        self._read_wording(numbers, products)
        self.ranges = Ranges(
            self.sizes, any_of(self.nouns.get(noun, NO_ROWS) for noun in SET_NOUNS)
        )
        self.ladders = Ladders(self.sizes)
        self._register(numbers, products)
        self._complete_cut_words()
        self.mended: dict[str, str] = {}  # the rows' misspellings, and what they stand for

    def _read_wording(self, numbers: list[int], products: Sequence[Product]) -> None:
        """Index the nouns, and what depends on the order or the certainty of a row's words."""
        nouns, aparts, colours = (defaultdict[str, list[int]](list) for _ in range(3))
        compounds: dict[tuple[str, ...], list[int]] = defaultdict(list)
        pairs: set[tuple[str, str]] = set()
        for row, product in zip(numbers, products, strict=True):
            words = product.words
            nouns[product.noun].append(row)
            if product.terms.is_apart:
                aparts[product.noun].append(row)
            pairs.update(own := [*pairwise(words)])
            for pair in filter(COMPOUNDS.__contains__, own):
                compounds[pair].append(row)
            for colour in filter(COLOURS.__contains__, words):
                colours[colour].append(row)
        self.nouns, self.aparts = _bitmaps(nouns), _bitmaps(aparts)
        self.compounds = _bitmaps(compounds)
        self.splits = {a + b: (a, b) for a, b in pairs if len(a) > 1 and len(b) > 1}
        self._settle_colours(_bitmaps(colours))

    def _register(self, numbers: list[int], products: Sequence[Product]) -> None:
        barcoded = [at for at, product in enumerate(products) if product.barcode]
        codes = [product.sku for product in products] + [products[at].barcode for at in barcoded]
        self._codes = _Register(
            numbers + [numbers[at] for at in barcoded], [*map(_code_key, codes)]
        )
        names = [product.name.lower() for product in products]  # their spaces are tidy
        descriptions = [_name_key(product.description) for product in products]
        self._named = _Register(numbers * 2, names + descriptions)

    def sized(self, keys: Iterable[str]) -> Rows:
        """Return the rows that have any of these size keys."""
        return any_of(filter(None, map(self.sizes.get, keys)))

    def with_code(self, code: str) -> Rows:
        """Return the rows with this code or barcode. Zeros matter only to tell two apart."""
        rows = self._codes.rows(_code_key(code))
        if not rows:
            return NO_ROWS
        exact = [row for row in rows if self.products[row].sku.casefold() == code.casefold()]
        return Rows(exact or rows)

    def with_name(self, text: str) -> Rows:
        """Return the rows whose whole name or description is this text."""
        rows = self._named.rows(_name_key(text))
        return Rows(rows) if rows else NO_ROWS

    def inside_codes(self, part: str) -> Rows:
        """Return the rows with a code of which this is the series, the model or the number."""
        if len(part) < _SHORTEST_CODE_PART:
            return NO_ROWS
        return any_of(map(self.words.__getitem__, self._code_parts.get(part, ())))

    @cached_property
    def _code_parts(self) -> dict[str, list[str]]:
        """GSB550RE is asked for as gsb, gsb550 or 550. The 100 of C100 is more likely a pack."""
        codes = defaultdict(list)
        for start in filter(None, map(_CODE_START.match, self.words)):
            letters, digits = start.groups()
            codes[letters].append(start.string)
            if letters[1:] or _SHORTEST_CODE_PART < len(digits) < len(start.string):
                codes[digits].append(start.string)
            if letters and _VARIANT.match(start.string, start.end()):
                codes[start[0]].append(start.string)
        return dict(codes)

    def cut_short(self, word: str, shortest: int = 3) -> Rows:
        """Return the rows with what may be the start of this word: PED for pedreiro."""
        starts = (word[:length] for length in range(shortest, len(word)))
        return any_of(
            self.words[start] for start in starts if start in self.words and start not in _SETTLED
        )

    def merge(self, word: str, into: str) -> None:
        """Let `into` find the rows of `word` too. Only for use while the index is built."""
        for table in (self.words, self.heads, self.nouns):
            if word in table:
                table[into] = table[word] | table.get(into, NO_ROWS)

    def unknown_words(self) -> list[str]:
        return [word for word in filter(str.isalpha, self.words) if word not in _LISTED]

    def _complete_cut_words(self) -> None:
        """Pair the words that the ERP cut short with those that it spells out elsewhere."""
        unknown = sorted(self.unknown_words())
        for word in unknown:
            if len(word) > SHORTEST_CUT and not completions(word):  # BLIND is blindado
                for whole in completions(word, unknown)[1:]:
                    self.merge(word, whole)

    def _settle_colours(self, stated: dict[str, Rows]) -> None:
        """BR may be branco, but not in ESMALTE BR PRETO."""
        coloured = any_of(stated.values())
        for colour in COLOURS & self.words.keys():
            self.words[colour] = (self.words[colour] - coloured) | stated.get(colour, NO_ROWS)
