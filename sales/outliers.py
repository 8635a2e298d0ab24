"""Finds the prices that are absurd beside their siblings', as when a comma was left out."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from catalog.product import Catalog, Product
from sales.counting import HOLDER, PIECE, nature

# A misplaced comma is a hundredfold. Real ranges are as wide, but they climb in smaller steps.
_LEAP = 60


class Outlier(NamedTuple):
    product: Product
    beside: Product  # the sibling whose price is nearest to it


def _price(product: Product) -> Decimal:
    assert product.price
    return product.price


def _kind(product: Product) -> tuple[str, str]:
    sold_as = nature(product.unit)
    return product.terms.variety, PIECE if sold_as in (PIECE, HOLDER) else product.unit


def _among(namesakes: Sequence[Product]) -> dict[str, Outlier]:
    kinds = defaultdict(list)
    for product in namesakes:
        kinds[_kind(product)].append(product)
    found = {}
    for siblings in kinds.values():
        siblings.sort(key=_price)
        for at, (lower, higher) in enumerate(pairwise(siblings), 1):
            if _price(higher) >= _LEAP * _price(lower):
                is_high = 2 * at >= len(siblings)
                for product in siblings[at:] if is_high else siblings[:at]:
                    found[product.sku] = Outlier(product, lower if is_high else higher)
    return found


class Outliers:
    """Nothing is compared until a row is asked about, and then only the rows with its noun."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._found: dict[str, dict[str, Outlier]] = {}

    @cached_property
    def _by_noun(self) -> dict[str, list[Product]]:
        by_noun = defaultdict(list)
        for product in self._catalog.products:
            if product.price:
                by_noun[product.noun].append(product)
        return dict(by_noun)

    def of(self, product: Product) -> Outlier | None:
        found = self._found.get(product.noun)
        if found is None:
            found = self._found[product.noun] = _among(self._by_noun.get(product.noun, ()))
        return found.get(product.sku)


def absurd_prices(catalog: Catalog) -> list[Outlier]:
    """Return every absurd price of a catalogue, for the owner to look at."""
    return list(filter(None, map(Outliers(catalog).of, catalog.products)))
