"""The inverted index: for each word and size, the rows that have it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from math import log

from catalog.lexicon import BRAND_STARTS, BRANDS, KNOWN_STEMS, SHORTEST_CUT, completions, sense
from catalog.product import Product
from catalog.varieties import COLOURS, COMPOUNDS
from index.ladders import Ladders, Ranges
from index.rows import NO_ROWS, Rows, any_of

# The words that make a row more or less the usual one of its kind. Colours count as one.
_TELLING = {word: "colour" if word in COLOURS else word for word in KNOWN_STEMS - BRAND_STARTS}


def _in_static_rank(products: Sequence[Product]) -> list[Product]:
    """Put sellable rows first, and then those whose words are the most usual for their noun."""
    qualities = [[(p.noun, _TELLING[w]) for w in p.words if w in _TELLING] for p in products]
    seen = Counter(chain.from_iterable(qualities))
    nouns = Counter(product.noun for product in products)
    oddity = {pair: log(1 + nouns[pair[0]] / count) for pair, count in seen.items()}
    ranks = [
        (p.price is None, p.stock == 0, p.stock is None, sum(map(oddity.__getitem__, own)), at)
        for at, (p, own) in enumerate(zip(products, qualities, strict=True))
    ]
    return [products[rank[-1]] for rank in sorted(ranks)]


def _inverted(entries: Iterable[Iterable[str]]) -> dict[str, Rows]:
    lists = defaultdict(list)
    for row, entry in enumerate(entries):
        for key in entry:
            lists[key].append(row)
    return {key: Rows(rows, optimize=False) for key, rows in lists.items()}


def _name_key(name: str) -> str:
    return " ".join(name.lower().split())


def _without_zeros(code: str) -> str:
    return code.lstrip("0") or "0"


class Postings:
    """Rows are numbered in static rank order, so a bitmap's order is already a ranking."""

    def __init__(self, products: Sequence[Product]) -> None:
        self.products = ranked = _in_static_rank(products)
        self.everything = Rows(range(len(ranked)))
        self.words = _inverted(product.terms.words for product in ranked)
        self.heads = _inverted(product.terms.heads for product in ranked)
        self.nouns = _inverted((product.noun,) for product in ranked)
        self.sizes = _inverted(product.terms.sizes for product in ranked)
        self.aparts = _inverted((p.noun,) if p.terms.is_apart else () for p in ranked)
        self.compounds = _inverted(
            map(" ".join, COMPOUNDS.intersection(pairwise(p.words))) for p in ranked
        )
        self.ranges = Ranges(self.sizes)
        self.ladders = Ladders(self.sizes)
        self.splits = {
            first + second: (first, second)
            for first, second in {pair for p in ranked for pair in pairwise(p.words)}
            if len(first) > 1 and len(second) > 1
        }
        self._codes: dict[str, list[int]] = defaultdict(list)
        for row, product in enumerate(ranked):
            for code in {product.sku, product.barcode} - {""}:
                self._codes[_without_zeros(code.casefold())].append(row)
        self._named: dict[str, list[int]] = defaultdict(list)
        for row, product in enumerate(ranked):
            for name in {_name_key(product.name), _name_key(product.description)}:
                self._named[name].append(row)
        self._settle_colours()
        self._complete_cut_words()

    def sized(self, keys: Iterable[str]) -> Rows:
        """Return the rows that have any of these size keys."""
        return any_of(filter(None, map(self.sizes.get, keys)))

    def with_code(self, code: str) -> Rows:
        """Return the rows with this code or barcode. Zeros matter only to tell two apart."""
        code = code.casefold()
        rows = self._codes.get(_without_zeros(code), ())
        exact = [row for row in rows if self.products[row].sku.casefold() == code]
        return Rows(exact or rows)

    def with_name(self, text: str) -> Rows:
        """Return the rows whose whole name or description is this text."""
        rows = self._named.get(_name_key(text))
        return Rows(rows) if rows else NO_ROWS

    def cut_short(self, word: str, shortest: int = 3) -> Rows:
        """Return the rows with what may be the start of this word: PED for pedreiro."""
        starts = (word[:length] for length in range(shortest, len(word)))
        return any_of(
            self.words[start]
            for start in starts
            if start in self.words
            and start not in KNOWN_STEMS
            and (start,) not in BRANDS
            and sense(start).certain == (start,)
        )

    def merge(self, word: str, into: str) -> None:
        """Let `into` find the rows of `word` too. Only for use while the index is built."""
        for table in (self.words, self.heads, self.nouns):
            if word in table:
                table[into] = table[word] | table.get(into, NO_ROWS)

    def unknown_words(self) -> list[str]:
        words = filter(str.isalpha, self.words)
        return [word for word in words if word not in KNOWN_STEMS and (word,) not in BRANDS]

    def _complete_cut_words(self) -> None:
        """Pair the words that the ERP cut short with those that it spells out elsewhere."""
        unknown = sorted(self.unknown_words())
        for word in unknown:
            if len(word) > SHORTEST_CUT:
                for whole in completions(word, unknown)[1:]:
                    self.merge(word, whole)

    def _settle_colours(self) -> None:
        """BR may be branco, but not in ESMALTE BR PRETO."""
        stated = _inverted(COLOURS.intersection(product.words) for product in self.products)
        coloured = any_of(stated.values())
        for colour in COLOURS & self.words.keys():
            self.words[colour] = (self.words[colour] - coloured) | stated.get(colour, NO_ROWS)
