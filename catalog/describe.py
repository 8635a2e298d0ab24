"""Turns an ERP row into a product with a readable name and typed attributes."""

from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from catalog.bulk import without_collections
from catalog.families import family_of
from catalog.lexicon import BRANDS, LINKS, OF_WORDS, SET_NOUNS, sense, stem, stems_of
from catalog.names import join_pieces
from catalog.pieces import cut, find_heading
from catalog.product import CENTAVO, Attribute, Kind, Product, Row, Terms
from catalog.sizes import LABELS
from catalog.statements import (
    IMPLIED_WORDS,
    Statement,
    WordStatement,
    figures_statement,
    noun_statement,
    word_statement,
)
from catalog.varieties import MATERIALS
from units.text import fold

_LOWEST_PRICE = CENTAVO / 2
_NO_STOCK = Decimal(0)
_NOTHING = Statement("")


class _Description:
    """Reads each piece of a description in the light of its neighbours."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = fold(text)
        self.pieces = cut(self.folded)
        self.heading = find_heading(self.pieces)
        self.statements = [_NOTHING] * len(self.pieces)
        self.materials: list[Attribute] = []
        self.variety = self.brand = ""
        self.is_apart = False
        self._read_words()
        noun, heads, _ = self.heading
        kind = heads[1] if noun in SET_NOUNS and heads[1:] else noun
        self.family = family_of(kind, (term for each in self.statements for term in each.terms))
        for at, piece in enumerate(self.pieces):
            if piece[0] not in ("word", "link", "stop"):
                self._read_figures(at)

    def _read_words(self) -> None:
        noun, _, noun_at = self.heading
        link, is_linked = "", False
        for at, (kind, word, start, end) in enumerate(self.pieces):
            original = self.text[start:end]
            if kind == "word" and at == noun_at:
                self.statements[at] = noun_statement(original, word, noun)
            elif kind == "word":
                read = word_statement(original, word, noun, link)
                self.statements[at] = read.said
                if read.may_be_brand or read.material or not self.variety:
                    self._note(at, read, is_linked)
            elif kind in ("link", "stop"):
                is_letter = len(word) == 1 and word not in "eao"
                self.statements[at] = Statement(
                    original if is_letter or not at else original.lower()
                )
                if kind == "link":
                    link, is_linked = LINKS[word], True
                elif not link and word in OF_WORDS:
                    link = "of"
                continue
            link = ""

    def _note(self, at: int, read: WordStatement, is_linked: bool) -> None:
        past_noun = at - self.heading.at
        if read.may_be_brand and not self.brand:
            self.brand = self._brand_at(at, read.said.certain[0])
        if read.material and not is_linked and not self._names_a_part(at):
            self.materials.append(read.material)
        if past_noun > 0 and not self.variety:
            self.is_apart = self.is_apart or (read.makes_apart and past_noun <= 2)
            if read.is_variety and self.pieces[at - 1][0] != "figures":
                self.variety = read.said.spelled.lower()

    def _word_at(self, at: int) -> str:
        return self.pieces[at][1] if at < len(self.pieces) else ""

    def _names_a_part(self, at: int) -> bool:
        """Say whether another noun came first, as in MARTELO CABO MADEIRA."""
        between = self.pieces[self.heading.at + 1 : at][-2:]
        return any(noun not in MATERIALS for piece in between for noun in sense(piece[1]).nouns)

    def _brand_at(self, at: int, word: str) -> str:
        brand = BRANDS.get((word, stem(self._word_at(at + 1)))) or BRANDS.get((word,))
        return brand.name if brand and (not brand.is_also_word or at < self.heading.at) else ""

    def _label(self, at: int) -> str:
        """Return what the words around a number say that it is."""
        _, text, start, _ = self.pieces[at]
        if text == "3m" and at < self.heading.at:
            return "reference"
        if not at:
            return ""
        _, before, _, end = self.pieces[at - 1]
        label = LABELS.get(before, "")
        if len(before) == 1 and "=" in self.folded[end:start]:
            return LABELS.get(before + "=", "")
        if text.isdigit() and self._counts_parts(at, label == "pack_count"):
            return "parts"
        return "" if label == "pack_count" and "cut" in self.family.traits else label

    def _counts_parts(self, at: int, follows_with: bool) -> bool:
        """Say whether a number counts the next word, as in 4 BICOS and C/3 TRAVA."""
        after = self._word_at(at + 1)
        if len(after) < 3 or not (follows_with or after[-1] == "s") or (after,) in BRANDS:
            return False
        is_plural = stem(after) != after
        is_few = len(self.pieces[at][1]) == 1  # 5 CORES, whatever the word
        return (is_plural and is_few) or (bool(sense(after).nouns) and (follows_with or is_plural))

    def _read_figures(self, at: int) -> None:
        kind, text, start, end = self.pieces[at]
        if letters := self.family.letters:
            touches = at + 1 < len(self.pieces) and self.pieces[at + 1][2] == end
            if kind == "reference" and (measure := self.family.measure_in(text)):
                kind, text = "figures", measure
            elif kind == "figures" and touches and (unit := letters.get(self._word_at(at + 1))):
                text = f"{text} {unit}"  # the D of 110X24D
                self.statements[at + 1] = _NOTHING
        if kind == "figures":
            self.statements[at] = figures_statement(text, self.family, self._label(at))
        else:
            spelled = self.text[start:end].upper()
            number = self.family.number_in(text) if self.family.prefixes else ""
            grades = (Attribute(Kind.GRADE, spelled),) if kind == "grade" else ()
            size = figures_statement(number, self.family, "").keys if number else ()
            self.statements[at] = Statement(spelled, (text,), (text,), size, grades)


@lru_cache(maxsize=8192)
def _brand_statement(brand: str, is_from_column: bool) -> Statement:
    spelled = brand.title() if brand.isupper() and len(brand) > 3 else brand
    terms = stems_of(brand) if is_from_column else ()
    return Statement(spelled, (), terms, (), (Attribute(Kind.BRAND, spelled),))


def describe(row: Row) -> Product:
    read = _Description(row.description)
    name = join_pieces(row.description, read.pieces, [each.spelled for each in read.statements])
    if brand := row.brand.strip() or read.brand:
        read.statements.append(_brand_statement(brand, brand != read.brand))
    words: list[str] = []
    terms: list[str] = []
    sizes: list[str] = []
    attributes: list[Attribute] = []
    for _, certain, possible, size_keys, stated in read.statements:
        words += certain
        terms += possible
        sizes += size_keys
        attributes += stated
    noun, heads, _ = read.heading
    if noun in IMPLIED_WORDS:
        terms += [word for key, word in IMPLIED_WORDS[noun] if key in sizes]
    # Only a chain may repeat a value: 4x4.
    once = {(a.kind, a.text, a.measure and a.measure.place): a for a in attributes + read.materials}
    price, stock = row.price, row.stock
    return Product(
        row.sku,
        row.description,
        name,
        row.unit,
        price if price is not None and price >= _LOWEST_PRICE else None,
        _NO_STOCK if stock is not None and stock <= 0 else stock,
        brand,
        row.category,
        row.barcode,
        tuple(once.values()),
        noun,
        tuple(words),
        Terms(heads, read.is_apart, read.variety, tuple(terms), tuple(sizes)),
    )


def describe_all(rows: Iterable[Row]) -> tuple[Product, ...]:
    with without_collections():
        return tuple(map(describe, rows))
