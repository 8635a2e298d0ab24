"""The inverted index: for each word and size, the rows that have it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import pairwise

from pyroaring import FrozenBitMap as Rows

from catalog import keys
from catalog.lexicon import BRANDS, KNOWN_STEMS, SHORTEST_CUT, completions
from catalog.product import Kind, Product
from catalog.varieties import COLOURS

NO_ROWS = Rows()


def any_of(bitmaps: Iterable[Rows]) -> Rows:
    rows = NO_ROWS
    for bitmap in bitmaps:
        rows = rows | bitmap if rows else bitmap
    return rows


def _static_rank(product: Product) -> tuple[bool, bool, bool, int]:
    """Sellable rows first, then the plainest name."""
    sold_out = product.stock is not None and not product.stock
    return (product.price is None, sold_out, not product.in_stock, len(product.words))


def _frozen(lists: dict[str, list[int]]) -> dict[str, Rows]:
    return {key: Rows(rows) for key, rows in lists.items()}


def _inverted(entries: Iterable[Iterable[str]]) -> dict[str, Rows]:
    lists = defaultdict(list)
    for row, entry in enumerate(entries):
        for key in entry:
            lists[key].append(row)
    return _frozen(lists)


def _without_zeros(code: str) -> str:
    return code.lstrip("0") or "0"


class Postings:
    """Rows are numbered in static rank order, so a bitmap's order is already a ranking."""

    def __init__(self, products: Sequence[Product]) -> None:
        self.products = ranked = sorted(products, key=_static_rank)
        self.everything = Rows(range(len(ranked)))
        self.words = _inverted(product.terms.words for product in ranked)
        self.heads = _inverted(product.terms.heads for product in ranked)
        self.nouns = _inverted((product.noun,) for product in ranked)
        self.sizes = _inverted(product.terms.sizes for product in ranked)
        self.aparts = _inverted(
            (p.noun, f"{p.noun} {p.terms.apart}") if p.terms.apart else () for p in ranked
        )
        self.ranges = self._read_ranges()
        self.amounts = self._read_amounts()
        self.splits = {
            first + second: (first, second)
            for first, second in {pair for p in ranked for pair in pairwise(p.words)}
            if len(first) > 1 and len(second) > 1
        }
        self._codes: dict[str, list[int]] = defaultdict(list)
        for row, product in enumerate(ranked):
            for code in {product.sku, product.barcode} - {""}:
                self._codes[_without_zeros(code.casefold())].append(row)
        self._settle_colours()
        self._complete_cut_words()

    def with_code(self, code: str) -> Rows:
        """Return the rows with this code or barcode. Zeros matter only to tell two apart."""
        code = code.casefold()
        rows = self._codes.get(_without_zeros(code), ())
        exact = [row for row in rows if self.products[row].sku.casefold() == code]
        return Rows(exact or rows)

    def merge(self, word: str, into: str) -> None:
        """Let `into` find the rows of `word` too. Only for use while the index is built."""
        for table in (self.words, self.heads, self.nouns):
            if word in table:
                table[into] = table[word] | table.get(into, NO_ROWS)

    def unknown_words(self) -> list[str]:
        known = KNOWN_STEMS
        return [w for w in self.words if w.isalpha() and w not in known and (w,) not in BRANDS]

    def _complete_cut_words(self) -> None:
        """Pair the words that the ERP cut short with those that it spells out elsewhere."""
        unknown = sorted(self.unknown_words())
        for word in unknown:
            if len(word) > SHORTEST_CUT:
                for whole in completions(word, unknown)[1:]:
                    self.merge(word, whole)

    def _settle_colours(self) -> None:
        """BR may be branco, but not in ESMALTE BR PRETO."""
        stated = _inverted(
            COLOURS.intersection(product.words) if product.stated(Kind.COLOUR) else ()
            for product in self.products
        )
        coloured = any_of(stated.values())
        for colour in COLOURS & self.words.keys():
            self.words[colour] = (self.words[colour] - coloured) | stated.get(colour, NO_ROWS)

    def _read_ranges(self) -> dict[str, list[tuple[float, float, Rows]]]:
        ranges = defaultdict(list)
        for key, rows in self.sizes.items():
            if key.startswith(keys.RANGE):
                dimension, low, high = key[1:].split(":")
                ranges[dimension].append((float(Fraction(low)), float(Fraction(high)), rows))
        return dict(ranges)

    def _read_amounts(self) -> dict[str, list[tuple[float, Rows]]]:
        """Return each dimension's values in order, to find a missing size's neighbours."""
        amounts = defaultdict(list)
        for key, rows in self.sizes.items():
            dimension, _, amount = key.partition(":")
            if amount and key[0].isalpha() and "@" not in amount:
                amounts[dimension].append((float(Fraction(amount)), rows))
        return {name: sorted(found, key=lambda each: each[0]) for name, found in amounts.items()}
