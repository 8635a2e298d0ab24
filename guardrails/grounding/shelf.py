"""The turn's products, asked which of them a word, a figure or a price is true of."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cache, cached_property, lru_cache

from rapidfuzz import fuzz, process

from catalog.lexicon import KNOWN_STEMS, stem
from catalog.product import Kind, Product
from catalog.tables import SHIPPED_SYNONYMS, read_table, split_list
from guardrails.evidence import Evidence
from guardrails.grounding.plain import literal
from guardrails.grounding.traits import Traits, traits_of
from index.synonym_file import read_synonyms
from units.text import fold
from units.tokens import Measure

# A set of the turn's products: bit n stands for the nth.
RowSet = int

EACH, WHOLE, BUNDLE = "cada", "inteiro", "vezes"  # marks of data/check/units.tsv
_TYPO_SIMILARITY = 80


@cache
def _synonyms() -> dict[str, list[list[str]]]:
    found: dict[str, list[list[str]]] = {}
    for synonym in read_synonyms(SHIPPED_SYNONYMS):
        if " " not in synonym.said:
            found.setdefault(stem(fold(synonym.said)), []).append(fold(synonym.means).split())
    return found


@cache
def _counters() -> dict[str, set[str]]:
    """For each word that counts things, the ERP units that it counts."""
    found: dict[str, set[str]] = {}
    for units, words in read_table("check/units.tsv", 2):
        for word in split_list(fold(words)):
            found.setdefault(stem(word), set()).update(split_list(fold(units)))
    return found


@lru_cache(maxsize=1024)
def _places(rows: RowSet) -> tuple[int, ...]:
    return tuple(place for place in range(rows.bit_length()) if rows >> place & 1)


class Shelf:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.products = evidence.products
        self.everything: RowSet = (1 << len(self.products)) - 1
        self._words: dict[str, RowSet] = {}
        self._figures: dict[str, RowSet] = {}

    def where(self, holds: Callable[[Product], object], among: RowSet = -1) -> RowSet:
        products, rows = self.products, 0
        for place in _places(among & self.everything):
            if holds(products[place]):
                rows |= 1 << place
        return rows

    def having(self, holds: Callable[[Traits], object], among: RowSet = -1) -> RowSet:
        return sum(1 << place for place in self._places(among) if holds(self._traits[place]))

    def each(self, rows: RowSet) -> list[Product]:
        return [self.products[place] for place in self._places(rows)]

    def holding(self, products: Iterable[Product]) -> RowSet:
        return sum({self._bits[product.sku, product.description] for product in products})

    def _places(self, rows: RowSet) -> tuple[int, ...]:
        return _places(rows & self.everything)

    @cached_property
    def _bits(self) -> dict[tuple[str, str], RowSet]:
        return {(p.sku, p.description): 1 << place for place, p in enumerate(self.products)}

    @cached_property
    def _traits(self) -> list[Traits]:
        return [traits_of(product) for product in self.products]

    def _grouped(self, key: Callable[[Product], str]) -> dict[str, RowSet]:
        groups: dict[str, RowSet] = {}
        for place, product in enumerate(self.products):
            if text := literal(key(product)):
                groups[text] = groups.get(text, 0) | 1 << place
        return groups

    @cached_property
    def names(self) -> dict[str, RowSet]:
        return self._grouped(lambda p: p.description) | self._grouped(lambda p: p.name)

    @cached_property
    def units(self) -> dict[str, RowSet]:
        # One export may write both UN and UN., which a full stop makes alike.
        alike = self._grouped(lambda product: product.unit.rstrip("."))
        written = self._grouped(lambda product: product.unit)
        return {unit: alike.get(unit.rstrip("."), rows) for unit, rows in written.items()} | alike

    @cached_property
    def codes(self) -> dict[str, RowSet]:
        return self._grouped(lambda product: product.sku)

    @cached_property
    def hits(self) -> RowSet:
        return self.holding(hit for rows in self.evidence.searches for hit in rows.hits)

    @cached_property
    def pages(self) -> set[tuple[object, object]]:
        """Each true "5 de 23": how many rows are shown, and how many match."""
        seen = self.evidence
        lines = seen.quote.open if seen.quote else ()
        shown = [(len(r.hits) + n, r.total) for r in seen.searches for n in (0, r.offset)]
        return {*shown, *((len(line.options), line.total) for line in lines)}

    @cached_property
    def complete(self) -> bool:
        """Whether the rows at hand are all that matched."""
        return all(rows.complete for rows in self.evidence.searches)

    @cached_property
    def in_stock(self) -> RowSet:
        return self.where(lambda product: product.in_stock)

    @cached_property
    def stock_unknown(self) -> RowSet:
        return self.where(lambda product: product.stock is None)

    @cached_property
    def sold_out(self) -> RowSet:
        return self.everything & ~self.in_stock & ~self.stock_unknown

    @cached_property
    def unpriced(self) -> RowSet:
        stale = self.evidence.stale_prices
        return self.where(lambda product: stale or product.price is None)

    def priced_at(self, amount: Decimal | None, among: RowSet = -1) -> RowSet:
        return self.where(
            lambda p: amount == p.price or amount == p.listed_price, among & ~self.unpriced
        )

    def counted_by(self, word: str) -> RowSet:
        units = _counters().get(stem(word), ())
        return sum(self.units.get(unit, 0) for unit in units)

    def with_noun(self, word: str) -> RowSet:
        """Rows that this word names, as their own noun or as the counter's word for it."""
        meant = [stem(means[0]) for means in _synonyms().get(stem(word), ()) if len(means) == 1]
        return self.where(lambda product: product.noun in (stem(word), *meant))

    def with_word(self, word: str) -> RowSet:
        if word not in self._words:
            stated = self.having(lambda traits: traits.has_word(word))
            self._words[word] = stated or self.with_noun(word)
        return self._words[word]

    def lacking(self, word: str) -> RowSet:
        return self.having(lambda traits: stem(word) in traits.without)

    def with_figures(self, measures: tuple[Measure, ...]) -> RowSet:
        key = " x ".join(measure.text for measure in measures)
        if key not in self._figures:
            self._figures[key] = self.having(lambda traits: traits.has_chain(measures))
        return self._figures[key]

    def meant_by(self, word: str) -> RowSet:
        """Rows that a customer may mean by this word, slang and typos included."""
        rows = self.with_word(word) | self.with_noun(word)
        for means in _synonyms().get(stem(word), ()):
            rows |= self._with_words(means)
        if rows or stem(word) in KNOWN_STEMS or not word.isalpha():
            return rows
        known = sorted({known for traits in self._traits for known in traits.words})
        near = process.extractOne(word, known, scorer=fuzz.ratio, score_cutoff=_TYPO_SIMILARITY)
        return self.with_word(near[0]) if near else 0

    def _with_words(self, words: list[str]) -> RowSet:
        return self.having(lambda traits: all(map(traits.has_word, words)))

    def covering(self, quantity: Decimal) -> RowSet:
        return self.where(lambda product: (product.stock or 0) >= quantity, self.in_stock)

    def singly(self, rows: RowSet) -> list[RowSet]:
        return [1 << place for place in self._places(rows)]

    def is_brand(self, word: str) -> bool:
        return any(word in literal(brand_of(product)).split() for product in self.products)

    def identifies(self, word: str) -> bool:
        return self.is_brand(word) or bool(self.with_noun(word))

    def family(self, rows: RowSet, same_brand: bool = False) -> RowSet:
        """Return the rows of the same product as these."""

        def line(product: Product) -> tuple[str, str]:
            return product.noun, brand_of(product) if same_brand else ""

        lines = set(map(line, self.each(rows)))
        return self.where(lambda product: line(product) in lines)


def brand_of(product: Product) -> str:
    return product.brand or " ".join(brand.text for brand in product.stated(Kind.BRAND))


def narrow(rows: RowSet, preferences: Iterable[RowSet]) -> RowSet:
    """Apply each preference in turn, unless it would leave nothing."""
    for preferred in preferences:
        rows = rows & preferred or rows
    return rows


def union(sets: Iterable[RowSet]) -> RowSet:
    joined = 0
    for rows in sets:
        joined |= rows
    return joined
