"""Turns an ERP row into a product with a readable name and typed attributes."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from operator import attrgetter

from catalog.bulk import without_collections
from catalog.families import UNLISTED, Family, family_of
from catalog.guesses import is_guess, settled
from catalog.heading import Heading, find_heading, with_other_names
from catalog.lexicon import (
    BRANDS,
    LETTERED_WORDS,
    LINKS,
    NOUNS,
    OF_WORDS,
    SET_NOUNS,
    WORKING_NOUNS,
    sense,
    stems_of,
)
from catalog.pieces import Piece, cut, join_pieces
from catalog.product import CENTAVO, Attribute, Kind, Product, Row, Terms
from catalog.sizes import LABELS
from catalog.statements import (
    IMPLIED_WORDS,
    NOTHING,
    Statement,
    WordStatement,
    figures_statement,
    noun_statement,
    word_statement,
)
from catalog.varieties import APART_WORDS, MATERIALS

_LOWEST_PRICE = CENTAVO / 2
_NO_STOCK = Decimal(0)
_NO_KEYS: tuple[str, ...] = ()
_NO_ATTRIBUTES: tuple[Attribute, ...] = ()
_BATCH = 2048
_TEXT, _TERMS = attrgetter("text"), attrgetter("terms")


class _Description:
    """Reads each piece of a description in the light of its neighbours."""

    def __init__(self, pieces: list[Piece], gaps: list[str], heading: Heading) -> None:
        self.pieces, self.gaps = pieces, gaps
        if gaps[heading.at + 1 :] and "/" in gaps[heading.at + 1]:
            heading = with_other_names(heading, pieces, gaps)
        self.noun, self.heads, self.noun_at = heading
        self.statements = [NOTHING] * len(self.pieces)
        self.materials: tuple[Attribute, ...] = ()
        self.variety = self.brand = ""
        self.is_apart = False
        self._figures_at = self._read_words()

    def _read_words(self) -> list[int]:
        """Read the words, which settle the family. Return where the figures and codes are."""
        noun, noun_at, statements = self.noun, self.noun_at, self.statements
        others = []
        link, is_linked = "", False
        for at, piece in enumerate(self.pieces[:-1]):
            kind = piece.kind
            if kind == "word" and at == noun_at:
                statements[at] = noun_statement(piece.written, piece.text, noun)
            elif kind == "word":
                read = piece.usual
                if link or not read:
                    read = word_statement(piece.written, piece.text, noun, link)
                statements[at] = read.said
                if read.is_notable or (at > noun_at and not self.variety):
                    self._note(at, read, is_linked)
            elif kind == "link" or kind == "stop":
                statements[at] = self._small_word(at)
                if kind == "link":
                    link, is_linked = LINKS[piece.text], True
                elif not link and piece.text in OF_WORDS:
                    link = "of"
                continue
            else:
                statements[at] = piece.said
                others.append(at)
            link = ""
        return others

    def _small_word(self, at: int) -> Statement:
        piece = self.pieces[at]
        if len(piece.text) == 1 and self.pieces[at - 1].text in LETTERED_WORDS:  # TIPO E
            is_name = self.pieces[at + 1].kind != "word" or self.gaps[at + 1].strip()
            return Statement(piece.written, (), (piece.text,)) if is_name else piece.said
        return piece.said if at else Statement(piece.written)

    def _note(self, at: int, read: WordStatement, is_linked: bool) -> None:
        if read.may_be_brand and not self.brand:
            word = read.said.certain[0]
            brand = BRANDS.get((word, self.pieces[at + 1].root)) or BRANDS.get((word,))
            if brand and (not brand.is_also_word or at < self.noun_at):
                self.brand = brand.name
        if read.material and not is_linked and self._is_own_material(at):
            self.materials += (read.material,)
        if at > self.noun_at and not self.variety:
            if self.noun in APART_WORDS and at - self.noun_at <= 2:
                self.is_apart |= not APART_WORDS[self.noun].isdisjoint(read.said.terms)
            if read.variety and self.pieces[at - 1].kind != "figures":
                self.variety = read.variety

    def _is_own_material(self, at: int) -> bool:
        """It is not on a BROCA MADEIRA, nor after another noun, as in MARTELO CABO MADEIRA."""
        between = self.pieces[self.noun_at + 1 : at][-2:]
        return self.noun not in WORKING_NOUNS and all(
            MATERIALS.issuperset(sense(piece.text).nouns) for piece in between
        )

    def _label(self, at: int, text: str, family: Family) -> str:
        """Return what the words around a number say that it is."""
        if text == "3m" and at < self.noun_at:
            return "reference"
        if not at:
            return ""
        before = self.pieces[at - 1].text
        if len(before) == 1 and "=" in self.gaps[at]:
            return LABELS.get(before + "=", "")
        label = LABELS.get(before, "")
        after = self.pieces[at + 1]
        if label == "pack_count" and after.root == self.noun:
            return label  # PCT 100 LIXAS
        if text.isdigit() and _counts(text, after, label == "pack_count"):
            return "parts"
        return "" if label == "pack_count" and "cut" in family.traits else label

    def _family(self) -> Family:
        kind = self.heads[1] if self.noun in SET_NOUNS and self.heads[1:] else self.noun
        family = family_of(kind, chain.from_iterable(map(_TERMS, self.statements)))
        if family is UNLISTED:  # CONTRA PINO is a contrapino
            return family_of(kind + self.pieces[self.noun_at + 1].root, ())
        return family

    def read_figures(self) -> None:
        if not self._figures_at:
            return
        family = self._family()
        reads_codes = family.letters or family.prefixes
        guesses = []
        for at in self._figures_at:
            piece = self.pieces[at]
            text = piece.text if piece.kind == "figures" else ""
            if reads_codes:
                text = self._read_code(at, family) or text
            if text:
                label = self._label(at, piece.text, family)
                said = self.statements[at] = figures_statement(text, family, label)
                if not label and is_guess(said):
                    guesses.append(at)
        for at in guesses if self._figures_at[1:] else ():
            self.statements[at] = settled(at, self.statements, self.pieces, self.gaps, family)

    def _read_code(self, at: int, family: Family) -> str:
        """Read the letters that this family puts by a size. Return any figures that they spell."""
        piece = self.pieces[at]
        if piece.kind == "figures":
            unit = "" if self.gaps[at + 1] else family.letters.get(self.pieces[at + 1].text)
            if unit:
                self.statements[at + 1] = NOTHING
            return f"{piece.text} {unit}" if unit else ""  # the D of 110X24D
        if number := family.number_in(piece.text):
            sizes = figures_statement(number, family, "").keys
            self.statements[at] = piece.said._replace(keys=sizes)
        return family.measure_in(piece.text) if piece.kind == "reference" else ""


def _counts(number: str, after: Piece, follows_with: bool) -> bool:
    """Say whether a number counts the next word, as in 4 BICOS and C/3 TRAVA."""
    word = after.text
    if len(word) < 3 or not (follows_with or word[-1] == "s") or (word,) in BRANDS:
        return False
    is_plural = after.root != word
    is_few = len(number) == 1  # 5 CORES, whatever the word
    return (is_plural and is_few) or (bool(sense(word).nouns) and (follows_with or is_plural))


@lru_cache(maxsize=8192)
def _brand_statement(brand: str, is_from_column: bool) -> Statement:
    spelled = brand.title() if brand.isupper() and len(brand) > 3 else brand
    terms = stems_of(brand) if is_from_column else ()
    return Statement("", (), terms, (), (Attribute(Kind.BRAND, spelled),))


def _each_once(attributes: tuple[Attribute, ...]) -> tuple[Attribute, ...]:
    """Only a chain may repeat a value: 4x4."""
    if len(set(map(_TEXT, attributes))) == len(attributes):
        return attributes
    return tuple({(a.kind, a.text, a.measure and a.measure.place): a for a in attributes}.values())


def _product(row: Row, read: _Description) -> Product:
    sku, description, unit, price, stock, brand, category, barcode = row
    if brand := brand.strip() or read.brand:
        read.statements[-1] = _brand_statement(brand, brand != read.brand)
    spellings = []
    words = terms = sizes = _NO_KEYS
    attributes = _NO_ATTRIBUTES
    for spelled, certain, possible, size_keys, stated in read.statements:
        spellings.append(spelled)
        words += certain
        terms += possible
        sizes += size_keys
        attributes += stated
    heads = read.heads
    for key, word in IMPLIED_WORDS.get(read.noun, ()):
        if key in sizes and word not in NOUNS:
            terms += (word,)
        elif key in sizes and len(heads) == 1 and not read.is_apart:  # FERRO 3/8 is a vergalhão
            terms, heads = (*terms, word), (*heads, word)
    attributes += read.materials
    return Product(
        sku,
        description,
        join_pieces(read.pieces, read.gaps, spellings) or description,
        unit,
        price if price is not None and price >= _LOWEST_PRICE else None,
        _NO_STOCK if stock is not None and stock <= _NO_STOCK else stock,
        brand,
        category,
        barcode,
        _each_once(attributes) if attributes[1:] else attributes,
        read.noun,
        words,
        Terms(heads, read.is_apart, read.variety, terms, sizes),
    )


def _describe_batch(rows: Sequence[Row]) -> list[Product]:
    """Take each step over all the rows, while its code and tables are in the processor's cache."""
    cuts = [cut(row.description) for row in rows]
    headings = [find_heading(pieces) for pieces, _ in cuts]
    reads = [_Description(*each, heading) for each, heading in zip(cuts, headings, strict=True)]
    for read in reads:
        read.read_figures()
    return list(map(_product, rows, reads))


def describe(row: Row) -> Product:
    return _describe_batch([row])[0]


def describe_all(rows: Sequence[Row]) -> tuple[Product, ...]:
    batches = (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))
    with without_collections():
        return tuple(chain.from_iterable(map(_describe_batch, batches)))
