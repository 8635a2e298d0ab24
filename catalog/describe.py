"""Turns an ERP row into a product with a readable name and typed attributes."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from catalog import keys
from catalog.families import Family, family_of
from catalog.lexicon import BRANDS, FIRST_WORD, LINKS, NOUNS, SPELLINGS, sense, stem, stem_set
from catalog.lexicon import WORKING_NOUNS, split_words, stems_of
from catalog.names import spell_figures, spell_word, tidy
from catalog.pieces import Piece, cut, find_heading
from catalog.product import CENTAVO, Attribute, Kind, Product, Row, Terms
from catalog.sizes import LABELS, WORD_MEASURES, kind_of, read_sizes, relettered, word_measure
from catalog.tables import read_table
from catalog.varieties import APART, COLOURS, MATERIALS
from units.figures import read_figures
from units.registry import Dimension, unit_named
from units.text import fold

WITHOUT = "-"  # marks a term that the name denies: S/ROSCA
_SLASHED = [(a, b, stem_set(c)) for a, b, c in read_table("trade/slashed.tsv", 3)]
_LETTERED = re.compile(r"(\d+)([a-z]+)")
_BRAND_STARTS = frozenset(words[0] for words in BRANDS)
_NOTABLE = COLOURS | MATERIALS | _BRAND_STARTS | WORD_MEASURES.keys()
_COUNT_WORDS = {
    (keys.measure_key(entry.measures[0]), noun): word
    for word, entries in WORD_MEASURES.items()
    for entry in entries
    if entry.is_soft
    for noun in entry.nouns
}
_NAMED_KINDS = {kind.value: kind for kind in Kind}


class _Figures(NamedTuple):
    spelled: str
    attributes: tuple[Attribute, ...]
    keys: tuple[str, ...]
    terms: tuple[str, ...] = ()


@lru_cache(maxsize=131072)
def _read_figures(text: str, family: Family, label: str) -> _Figures:
    """Read one run of figures. Catalogues repeat them, so most are read only once."""
    if label == "reference" or (text == "3m" and "brand_3m" in family.traits):
        return _Figures(text.upper(), (), (), tuple(split_words(text)))
    measures = [relettered(measure, text, family) for measure in read_figures(text)]
    spelled = spell_figures(text, measures)
    first = measures[0]
    if label == "pack_count" and len(measures) == 1 and not first.unit and first.figure.isdigit():
        count = first._replace(unit=unit_named("pecas"))
        pack = Attribute(Kind.PACK_COUNT, f"c/{first.figure}", count)
        return _Figures(spelled, (pack,), (keys.measure_key(count),))
    attributes, found, terms = [], [], []
    sizes = read_sizes(measures, family)
    for size in sizes:
        written, kind = size.written, size.kind
        if len(sizes) == 1 and kind in (None, Kind.SIZE, Kind.DIAMETER, Kind.THICKNESS):
            kind = _NAMED_KINDS.get(label, kind) if label != "pack_count" else kind
        if label == "number" and kind and kind is not Kind.GRIT and not written.unit:
            kind = Kind.SIZE
        if kind:
            attributes.append(Attribute(kind, written.text, written, *size.readings[:1]))
        if written.unit and written.unit.singular:
            terms += stems_of(written.unit.singular)
        found += [keys.TWICE + key if key in found else key for key in keys.row_keys(size)]
    ends = {size.written.figure for size in sizes if size.kind is Kind.DIAMETER}
    if "ends" in family.traits and first.place:
        found += [keys.TWO_ENDS] * (len(ends) > 1)
    elif "ends" in family.traits:  # a tee of 100 is also a tee of 100 x 100
        found += [keys.TWICE + key for key in found]
    return _Figures(spelled, tuple(attributes), tuple(found), tuple(terms))


class _Description:
    """One pass over a description's pieces, gathering all that they state."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.folded = fold(text)
        self.pieces = cut(self.folded)
        self.heading = find_heading(self.pieces)
        self.noun = self.heading.noun
        self.words: list[str] = []
        self.terms: list[str] = []
        self.keys: list[str] = []
        self.attributes: list[Attribute] = []
        self.spelled = [""] * len(self.pieces)
        self.variety = ""
        self.brand = ""
        self.apart = ""
        self.is_linked = False
        for at, piece in enumerate(self.pieces):
            if piece[0] == "word":
                self.read_word(at, piece)
        heads = self.heading.heads
        noun = heads[1] if self.noun in ("kit", "jogo") and heads[1:] else self.noun
        self.family = family_of(noun, self.terms)
        for at, piece in enumerate(self.pieces):
            if piece[0] != "word":
                self.read_other(at, piece)

    def link_before(self, at: int) -> str:
        kind, text, _, _ = self.pieces[at - 1]
        return LINKS[text] if at and kind == "link" else ""

    def read_word(self, at: int, piece: Piece) -> None:
        _, word, start, end = piece
        link = self.link_before(at)
        self.is_linked = self.is_linked or bool(link)
        context = FIRST_WORD if at == self.heading.at else self.noun
        meant = sense(word, context)
        is_initials = at == self.heading.at and word != self.noun and word in NOUNS
        agrees = not self.is_linked and self.pieces[at - 1][0] != "stop"
        self.spelled[at] = spell_word(self.text[start:end], word, context, agrees)
        if is_initials:
            meant = meant._replace(certain=(), possible=(self.noun,))
            self.spelled[at] = word.upper()
        possible = self.slashed(word) if link and len(word) == 1 else meant.possible
        if link == "without":
            self.terms += [WITHOUT + term for term in possible]
            return
        self.words += meant.certain
        self.terms += possible
        if at > self.heading.at and not self.variety and meant.is_known:
            self.note_variety(at, meant.certain, possible)
        for certain in meant.certain:
            if certain in _NOTABLE:
                self.note(at, certain, link)
        for term in possible:
            if term in WORD_MEASURES and (entry := word_measure(term, self.noun)):
                self.keys += map(keys.measure_key, entry.measures)

    def slashed(self, letter: str) -> tuple[str, ...]:
        for short, meaning, nouns in _SLASHED:
            if short == letter and (not nouns or self.noun in nouns):
                return stems_of(meaning)
        return (letter,)

    def note_variety(self, at: int, certain: tuple[str, ...], possible: tuple[str, ...]) -> None:
        for term in possible:
            if (self.noun, term) in APART and at <= self.heading.at + 2 and not self.apart:
                self.apart = term
        if certain and certain[0] in SPELLINGS and certain[0] not in COLOURS:
            self.variety = self.spelled[at].lower()

    def note(self, at: int, word: str, link: str) -> None:
        """Record the attribute that a word states. What follows C/ or P/ is another thing's."""
        if word in _BRAND_STARTS and not self.brand and link != "for":
            self.note_brand(at, word)
        if link or at == self.heading.at:
            return
        if word in COLOURS:
            self.attributes.append(Attribute(Kind.COLOUR, SPELLINGS.get(word, word)))
        elif word in MATERIALS:
            if not self.is_linked and self.noun not in WORKING_NOUNS and not self.names_part(at):
                self.attributes.append(Attribute(Kind.MATERIAL, SPELLINGS.get(word, word)))
        elif (entry := word_measure(word, self.noun)) and not entry.is_soft:
            self.attributes += [
                Attribute(kind_of(measure.unit), measure.text, measure)
                for measure in entry.measures
                if measure.unit
            ]

    def names_part(self, at: int) -> bool:
        """Say whether another noun came first, as in MARTELO CABO MADEIRA."""
        between = self.pieces[self.heading.at + 1 : at][-2:]
        return any(noun not in MATERIALS for piece in between for noun in sense(piece[1]).nouns)

    def note_brand(self, at: int, word: str) -> None:
        following = self.pieces[at + 1][1] if at + 1 < len(self.pieces) else ""
        brand = BRANDS.get((word, stem(following) if following else "")) or BRANDS.get((word,))
        if brand and (not brand.is_also_word or at < self.heading.at):
            self.brand = brand.name

    def label(self, at: int) -> str:
        """Return what the words around a number say it is."""
        if not at:
            return ""
        _, before, _, end = self.pieces[at - 1]
        equals = self.folded[end : self.pieces[at][2]].strip(" *") == "="
        label = LABELS.get(before + "=" * equals) or LABELS.get(before, "")
        if label == "pack_count":
            after = self.pieces[at + 1][1] if at + 1 < len(self.pieces) else ""
            counts_parts = len(after) > 2 and sense(after).nouns and (stem(after),) not in BRANDS
            if counts_parts or "cut" in self.family.traits:
                return ""
        return label

    def touching_letters(self, at: int) -> str:
        """Return the family's unit for letters that end a chain: the D of 110X24D."""
        if at + 1 == len(self.pieces) or self.pieces[at + 1][2] != self.pieces[at][3]:
            return ""
        unit = self.family.letters.get(self.pieces[at + 1][1], "")
        if unit:
            self.spelled[at + 1] = ""
        return unit

    def read_other(self, at: int, piece: Piece) -> None:
        kind, text, start, end = piece
        lettered = _LETTERED.fullmatch(text) if kind == "reference" else None
        if lettered and (unit := self.family.letters.get(lettered[2])):
            kind, text = "figures", f"{lettered[1]} {unit}"
        elif kind == "figures" and (unit := self.touching_letters(at)):
            text = f"{text} {unit}"
        if kind == "figures":
            leads = text == "3m" and at < self.heading.at
            figures = _read_figures(text, self.family, "reference" if leads else self.label(at))
            self.spelled[at] = figures.spelled
            self.attributes += figures.attributes
            self.keys += figures.keys
            self.terms += figures.terms
        elif kind in ("link", "stop"):
            is_letter = len(text) == 1 and text not in "eao"
            original = self.text[start:end]
            self.spelled[at] = original if is_letter or not at else original.lower()
        else:
            self.spelled[at] = self.text[start:end].upper()
            self.words.append(text)
            self.terms.append(text)
            if kind == "grade":
                self.attributes.append(Attribute(Kind.GRADE, self.spelled[at]))

    def name(self) -> str:
        parts, done = [], 0
        for (kind, word, start, end), spelled in zip(self.pieces, self.spelled, strict=True):
            run_on = start == done > 0 and len(word) > 2 and len(parts[-1]) > 2
            parts += " " if run_on else self.text[done:start], spelled
            done = end
            if kind == "word" and len(spelled) > end - start and self.text[end : end + 1] == ".":
                parts.append(" ")  # the abbreviation's dot goes with it
                done += 1
        parts.append(self.text[done:])
        return tidy("".join(parts)) or self.text


def _offerable(price: Decimal | None) -> Decimal | None:
    return price if price is not None and price * 2 >= CENTAVO else None


def describe(row: Row) -> Product:
    read = _Description(row.description)
    brand = row.brand.strip() or read.brand
    if brand:
        read.attributes.append(
            Attribute(Kind.BRAND, brand.title() if brand.isupper() and len(brand) > 3 else brand)
        )
        read.terms += stems_of(row.brand)
    read.terms += [
        _COUNT_WORDS[key, read.noun] for key in read.keys if (key, read.noun) in _COUNT_WORDS
    ]
    heading = read.heading
    return Product(
        sku=row.sku,
        description=row.description,
        name=read.name(),
        unit=row.unit,
        price=_offerable(row.price),
        stock=None if row.stock is None else max(Decimal(0), row.stock),
        brand=brand,
        category=row.category,
        barcode=row.barcode,
        attributes=tuple({(a.kind, a.text): a for a in read.attributes}.values()),
        noun=read.noun,
        words=tuple(read.words),
        terms=Terms(
            heading.heads, read.apart, read.variety,
            tuple(read.terms), tuple(read.keys),
        ),
    )  # fmt: skip


def describe_all(rows: Iterable[Row]) -> tuple[Product, ...]:
    return tuple(map(describe, rows))
