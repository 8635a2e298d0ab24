"""Small made-up catalogues, written as "description; unit; price; stock"."""

from decimal import Decimal
from functools import cache

from catalog.describe import describe_all
from catalog.product import Catalog, Row
from catalog.tables import SHIPPED_SYNONYMS
from index.engine import Index
from index.synonym_file import read_synonyms
from sales.choosing import Chooser
from sales.counting import Counting
from sales.lines import Line
from sales.picks import Picks


def catalog_of(*written):
    """A row's code is its description. It is a UN at R$ 10,00 with 50 in stock unless it says."""
    rows = []
    for text in written:
        cells = text.split("; ")
        name, unit, price, stock, sales = [*cells, *["UN", "10", "50", "0"][len(cells) - 1 :]]
        price = None if price == "-" else Decimal(price)
        rows.append(Row(name, name, unit, price, Decimal(stock), sales=Decimal(sales)))
    return Catalog(describe_all(rows))


@cache
def _synonyms():
    return read_synonyms(SHIPPED_SYNONYMS)


@cache
def index_of(*written):
    return Index(catalog_of(*written), _synonyms())


def chooser_of(*written, counting=None, picks=None, stale=False):
    return Chooser(index_of(*written), counting or Counting(), picks or Picks(), stale)


def line(phrase, quantity=1, counted_in="", **others):
    return Line(phrase, None if quantity is None else Decimal(quantity), counted_in, **others)


def fill(chooser, *arguments, bought=(), **others):
    return chooser.fill([line(*arguments, **others)], bought)[0]


def names(products):
    return [product.description for product in products]
