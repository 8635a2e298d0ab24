"""Small catalogues for the search tests."""

from decimal import Decimal
from functools import cache

from catalog.describe import describe_all
from catalog.product import Catalog, Row
from catalog.tables import SHIPPED_SYNONYMS
from index.engine import Index
from index.synonym_file import read_synonyms


def row(at, entry):
    if isinstance(entry, Row):
        return entry
    return Row(f"T{at}", entry, "UN", Decimal(10), Decimal(5))


def index_of(*entries, synonyms=()):
    rows = [row(at, entry) for at, entry in enumerate(entries)]
    return Index(Catalog(describe_all(rows)), synonyms)


@cache
def shipped():
    return read_synonyms(SHIPPED_SYNONYMS)


def found(index, query, **options):
    return [product.description for product in index.search(query, **options).hits]
