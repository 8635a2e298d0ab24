"""Finds the prices that are absurd beside their siblings', as when a comma was left out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

from catalog.product import Catalog, Product
from sales.counting import HOLDER, PIECE, nature
from sales.quantities import pack_count

# A misplaced comma is a hundredfold. Real ranges are as wide, but they climb in smaller steps.
_LEAP_AMONG_TWINS = 60
# Rows that share only their noun may be very different things.
_LEAP_AMONG_NAMESAKES = 1000
_EVERYDAY_PRICE = 10


class Outlier(NamedTuple):
    product: Product
    beside: Product  # the sibling whose price is nearest to it


def _price(product: Product) -> Decimal:
    assert product.price
    return product.price


def _are_twins(one: Product, other: Product) -> bool:
    mine, theirs = set(one.words), set(other.words)
    return 2 * len(mine & theirs) >= max(len(mine), len(theirs))


def _leaps(siblings: Sequence[Product], least: int) -> Iterator[Outlier]:
    """Yield the fewer rows beyond a leap; of equal halves, those further from an everyday price."""
    if _price(siblings[-1]) < least * _price(siblings[0]):
        return
    for below, (lower, higher) in enumerate(pairwise(siblings), 1):
        low, high = _price(lower), _price(higher)
        if high < least * low or high < 10 * low * pack_count(higher):
            continue
        above = len(siblings) - below
        is_high = above < below or (above == below and high * low >= _EVERYDAY_PRICE**2)
        are_twins = _are_twins(lower, higher)
        if is_high and (are_twins or high >= _LEAP_AMONG_NAMESAKES * low):
            yield from (Outlier(product, lower) for product in siblings[below:])
        elif not is_high and are_twins:
            yield from (Outlier(product, higher) for product in siblings[:below])


@lru_cache(maxsize=1024)
def _sold_as(unit: str) -> str:
    is_one = nature(unit) == PIECE or (nature(unit) == HOLDER and not unit.upper().startswith("R"))
    return PIECE if is_one else unit


def _among(namesakes: list[Product]) -> dict[str, Outlier]:
    namesakes = sorted(namesakes, key=_price)
    if not namesakes or _price(namesakes[-1]) < _LEAP_AMONG_TWINS * _price(namesakes[0]):
        return {}
    kinds = defaultdict(list)
    for product in namesakes:
        kinds[product.terms.variety, _sold_as(product.unit)].append(product)
    found = list(_leaps(namesakes, _LEAP_AMONG_NAMESAKES))
    for siblings in kinds.values():
        found += _leaps(siblings, _LEAP_AMONG_TWINS)
    return {each.product.sku: each for each in found}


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
        if product.noun not in self._found:
            found = _among(self._by_noun.get(product.noun, []))
            self._found[product.noun] = {
                sku: found[sku] for sku in found.keys() - self._catalog.vouched
            }
        return self._found[product.noun].get(product.sku)


def absurd_prices(catalog: Catalog) -> list[Outlier]:
    """Return every absurd price of a catalogue, for the owner to look at."""
    return list(filter(None, map(Outliers(catalog).of, catalog.products)))
