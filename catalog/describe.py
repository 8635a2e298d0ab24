"""Turns an ERP row into a product with a readable name and typed attributes."""

from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from operator import attrgetter

from catalog.bulk import without_collections
from catalog.cut_ends import complete_cut_ends
from catalog.description import Description
from catalog.dimensions import coded_keys, state_figures
from catalog.heading import UNWRITTEN, find_heading
from catalog.lexicon import NOUNS, SET_NOUNS, SET_UNITS, stems_of
from catalog.pieces import cut, join_pieces
from catalog.pins import PINS, layout
from catalog.product import CENTAVO, Attribute, Kind, Product, Row, SearchTerms
from catalog.statements import IMPLIED_WORDS, Statement

_LOWEST_PRICE = CENTAVO / 2
_NO_STOCK = Decimal(0)
_NO_KEYS: tuple[str, ...] = ()
_NO_ATTRIBUTES: tuple[Attribute, ...] = ()
_BATCH = 2048
_TEXT = attrgetter("text")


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


def _product(row: Row, read: Description) -> Product:
    sku, description, unit, price, stock, brand, category, barcode, sales = row
    if brand := brand.strip() or read.brand:
        read.statements[-1] = _brand_statement(brand, brand != read.brand)
    spellings = []
    words = _NO_KEYS
    terms, sizes = (read.noun,) if read.noun_at == UNWRITTEN else _NO_KEYS, _NO_KEYS
    attributes = _NO_ATTRIBUTES
    for said in read.statements:
        spellings.append(said.spelled)
        words += said.certain
        terms += said.terms
        if said.keys or said.attributes:
            sizes += said.keys
            attributes += said.attributes
    if "+" in description:
        terms += tuple(map(layout, PINS.finditer(description.lower())))
    if read.family.coded:
        sizes += coded_keys(description, read.family, attributes)
    heads = read.heads
    for key, word in IMPLIED_WORDS.get(read.noun, ()):
        if key in sizes and word not in NOUNS:
            terms += (word,)
        elif key in sizes and len(heads) == 1 and not read.is_apart:  # FERRO 3/8 is a vergalhão
            terms, heads = (*terms, word), (*heads, word)
    if unit in SET_UNITS:  # a BATENTE sold by the JG is a jogo de batente
        heads += tuple(sorted(SET_NOUNS))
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
        SearchTerms(heads, read.is_apart, read.variety, terms, sizes),
        sales,
    )


def _describe_batch(rows: Sequence[Row]) -> list[Product]:
    """Take each step over all the rows, while its code and tables are in the processor's cache."""
    cuts = [cut(row.description) for row in rows]
    headings = [find_heading(*each) for each in cuts]
    reads = [Description(*each, heading) for each, heading in zip(cuts, headings, strict=True)]
    for read in reads:
        state_figures(read)
    return list(map(_product, rows, reads))


def describe(row: Row) -> Product:
    return _describe_batch([row])[0]


def describe_all(rows: Sequence[Row]) -> tuple[Product, ...]:
    batches = (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))
    with without_collections():
        products = [*chain.from_iterable(map(_describe_batch, batches))]
        complete_cut_ends(products)
        return tuple(products)
