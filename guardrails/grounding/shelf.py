"""The turn's products, asked which of them a word, a figure or a price is true of."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cache, reduce
from operator import or_

from rapidfuzz import fuzz, process

from catalog.lexicon import KNOWN_STEMS, LETTERED_WORDS, SET_NOUNS, split_words, stem
from catalog.product import Kind, Product, to_centavos
from catalog.tables import SHIPPED_SYNONYMS, read_table, split_list
from guardrails.evidence import Evidence
from guardrails.grounding.plain import literal
from guardrails.grounding.traits import Traits, traits_of
from guardrails.grounding.vocabulary import vocabulary
from index.synonym_file import read_synonyms
from units.text import fold

# A set of the turn's products: bit n stands for the nth.
RowSet = int

# Marks of data/check/units.tsv.
EACH, WHOLE, BUNDLE, MEASURED = "cada", "inteiro", "vezes", "medido"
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


class ShownRows:
    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.products = evidence.products
        self._traits = [traits_of(product) for product in self.products]
        self.everything: RowSet = (1 << len(self.products)) - 1
        self.complete = all(rows.complete for rows in evidence.searches)
        self.in_stock = self.where(lambda row: row.in_stock)
        self.stock_unknown = self.where(lambda row: row.stock is None)
        self.sold_out = self.everything & ~self.in_stock & ~self.stock_unknown
        self.unpriced = self.where(lambda row: evidence.stale_prices or row.price is None)
        self.units = self.grouped(lambda row: row.unit.rstrip("."))
        # A kit's pieces are the product; a pack's price may or may not buy them all.
        self.kits = self.where(lambda row: not SET_NOUNS.isdisjoint(row.words))
        self.packs = self.having(lambda row: row.packs - {1} or "duzia" in row.words) & ~self.kits
        self.dual_voltage = self.having(lambda row: len(row.voltages) > 1)
        self.brands = {word for brand in self.grouped(brand_of) for word in split_words(brand)}

    def where(self, holds: Callable[[Product], object]) -> RowSet:
        return sum(1 << place for place, row in enumerate(self.products) if holds(row))

    def having(self, holds: Callable[[Traits], object]) -> RowSet:
        return sum(1 << place for place, traits in enumerate(self._traits) if holds(traits))

    def each(self, rows: RowSet) -> list[Product]:
        return [row for place, row in enumerate(self.products) if rows >> place & 1]

    def grouped(self, key: Callable[[Product], str]) -> dict[str, RowSet]:
        groups: dict[str, RowSet] = {}
        for place, product in enumerate(self.products):
            if text := literal(key(product)):
                groups[text] = groups.get(text, 0) | 1 << place
        return groups

    def prices(self, rows: RowSet) -> list[Decimal]:
        return [row.listed_price for row in self.each(rows & ~self.unpriced) if row.listed_price]

    def values(self, rows: RowSet, label: str) -> set[tuple[str, ...]]:
        return {values_of(row, label) for row in self.each(rows)}

    def priced_at(self, amount: Decimal | None, quantity: Decimal = Decimal(1)) -> RowSet:
        exact = self.where(lambda row: amount == (row.price or 0) * quantity)
        rounded = self.where(lambda row: amount == to_centavos((row.price or 0) * quantity))
        return (exact | rounded) & ~self.unpriced

    def stocked_at(self, count: Decimal | None) -> RowSet:
        return self.where(lambda row: row.stock == count)

    def counting(self, count: Decimal, thing: str) -> RowSet:
        """Rows that hold this many of the thing, or of the product itself if none is named."""
        itself = self.with_noun(thing) | self.counted_by(thing) | self.kits & ~self.related(thing)
        itself = -1 if not thing or thing in self.brands else itself
        return self.putting(count, thing) | self.having(lambda row: count in row.packs) & itself

    def putting(self, count: Decimal | None, word: str) -> RowSet:
        """Rows that put this figure before the word, as in "3 PAS"; any figure, if it is None."""
        root = stem(word)
        return self.having(
            lambda row: any(w == root and count in (None, n) for n, w in row.counted)
        )

    def related(self, word: str, relations: Iterable[str] = ("com", "para")) -> RowSet:
        """Rows that are not this thing, and only come with it ("com") or are for it ("para")."""
        pairs = {(relation, stem(word)) for relation in relations}
        return self.having(lambda row: row.noun != stem(word) and not pairs.isdisjoint(row.related))

    def covering(self, quantity: Decimal) -> RowSet:
        return self.where(lambda row: (row.stock or 0) >= quantity) & self.in_stock

    def packed_by(self, count: Decimal) -> RowSet:
        """Rows in which this figure is a pack count, as in C/50, and nothing else."""
        packs = self.having(lambda row: count in row.packs) & ~self.kits
        return packs & self.where(
            lambda row: (
                {a.kind for a in row.attributes if a.measure and a.measure.value == count}
                == {Kind.PACK_COUNT}
            )
        )

    def counted_by(self, word: str) -> RowSet:
        return union(self.units.get(unit, 0) for unit in _counters().get(stem(word), ()))

    def with_noun(self, word: str) -> RowSet:
        """Rows that this word names, as their own noun or as the counter's word for it."""
        meant = [stem(means[0]) for means in _synonyms().get(stem(word), ()) if len(means) == 1]
        nouns = (stem(word), *meant)
        return self.where(lambda row: row.noun in nouns)

    def with_word(self, word: str) -> RowSet:
        return self.having(lambda traits: traits.has_word(word)) or self.with_noun(word)

    def without(self, word: str) -> RowSet:
        return self.having(lambda traits: stem(word) in traits.without)

    def meant_by(self, word: str) -> RowSet:
        """Rows that a customer may mean by this word: slang and typos too."""
        rows = self.with_word(word) | self.with_noun(word)
        for means in _synonyms().get(stem(word), ()):
            rows |= reduce(int.__and__, map(self.with_word, means))
        # "Tipo A" is no typo of "tipo C", nor "ABC" of "BC".
        coded = not word.isalpha() or len(word) < 4 or word[:-1] in LETTERED_WORDS
        if rows or coded or stem(word) in KNOWN_STEMS:
            return rows
        known = sorted({known for traits in self._traits for known in traits.words})
        near = process.extractOne(word, known, scorer=fuzz.ratio, score_cutoff=_TYPO_SIMILARITY)
        return self.with_word(near[0]) if near else 0

    def family(self, rows: RowSet, same_brand: bool = False) -> RowSet:
        """Return the rows of the same product as these."""
        lines = [(row.noun, brand_of(row) * same_brand) for row in self.each(rows)]
        return self.where(lambda row: (row.noun, brand_of(row) * same_brand) in lines)


def brand_of(product: Product) -> str:
    return product.brand or " ".join(brand.text for brand in product.stated(Kind.BRAND))


def values_of(product: Product, label: str) -> tuple[str, ...]:
    """Return what the row states for "voltagem" or "marca"."""
    kinds = vocabulary().kinds(label)
    brand = (brand_of(product),) if Kind.BRAND in kinds and brand_of(product) else ()
    return brand or tuple(found.text for found in product.attributes if found.kind in kinds)


def narrow(rows: RowSet, preferences: Iterable[RowSet]) -> RowSet:
    """Apply each preference in turn, unless it would leave nothing."""
    for preferred in preferences:
        rows = rows & preferred or rows
    return rows


def union(sets: Iterable[RowSet]) -> RowSet:
    return reduce(or_, sets, 0)


def singly(rows: RowSet) -> list[RowSet]:
    return [1 << place for place in range(rows.bit_length()) if rows >> place & 1]
