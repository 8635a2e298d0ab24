"""Reads a line again where its counting word, or its quantity, is part of the product's name."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from catalog.varieties import COMPOUNDS
from index.results import Order
from sales.counting import BARE, measure_named, word_key
from sales.lines import Line
from sales.shortlist import Shortlist

_QUARTER, _QUARTER_TIN = Decimal("0.25"), "quartinho"
SIZE_WORDS = {Order.SMALLEST: "pequeno", Order.LARGEST: "grande"}

Search = Callable[[str, tuple[str, ...]], Shortlist]


def _is_quarter_tin(line: Line, found: Shortlist) -> bool:
    """Of paint, "1/4 de esmalte" and "um quarto de galão" are one small tin."""
    counter = word_key(line.counted_in)
    is_a_quarter = line.quantity == _QUARTER and counter in (BARE, word_key("galão"))
    if not (is_a_quarter or counter == word_key("quarto")):
        return False
    return _QUARTER_TIN in found.custom.means and not (found.query and found.query.measures)


def as_meant(line: Line, search: Search) -> Line:
    """In "4 barras de esgoto" and "30 placas de drywall", what counts is also what is wanted."""
    found = search(line.phrase, line.without)
    if _is_quarter_tin(line, found):
        tins = Decimal(1) if line.quantity == _QUARTER else line.quantity
        return replace(line, quantity=tins, counted_in=_QUARTER_TIN)
    if (size := SIZE_WORDS.get(line.order)) and word_key(size) in found.custom.means:
        return replace(line, phrase=f"{line.phrase} {size}", order=Order.RELEVANCE)
    own = found.query and found.query.product
    if not (found.query and line.counted_in) or measure_named(line.counted_in):
        return line
    is_named = own and own.meaning.is_noun
    if own and is_named and (word_key(line.counted_in), *own.meaning.stems) not in COMPOUNDS:
        return line
    phrase = f"{line.counted_in} de {line.phrase}"
    named = search(phrase, line.without)
    product = named.query and named.query.product
    if not product or product.start or not product.meaning.is_noun:
        return line  # it only holds the product: "2 latas de Coral"
    is_listed = len(product.meaning.stems) > 1 and not is_named
    is_stocked = named.rows and not named.is_doubtful
    return replace(line, phrase=phrase, counted_in=BARE) if is_listed or is_stocked else line
