"""The rows of a catalogue that cost sales until the owner looks at them."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from catalog.corrections import Concern
from catalog.product import Catalog, Product
from sales.counting import BARE, PACK, Counting, nature
from sales.customs import custom_for
from sales.outliers import absurd_prices
from sales.picks import Picks
from sales.quantities import count, pack_count

_A_FEW = Decimal(2)


class Worry(NamedTuple):
    concern: Concern
    products: tuple[Product, ...]
    beside: Product | None = None  # the sibling that makes a price absurd


def worries(catalog: Catalog, counting: Counting, picks: Picks) -> Iterator[Worry]:
    for product, beside in absurd_prices(catalog):
        yield Worry(Concern.ABSURD_PRICE, (product,), beside)
    namesakes = defaultdict(list)
    for product in catalog.products:
        if product.price is None:
            yield Worry(Concern.NO_PRICE, (product,))
            continue
        namesakes[" ".join(product.description.upper().split())].append(product)
        if product.sku not in picks.holds and _is_undeclared_pack(product, counting):
            yield Worry(Concern.PACK, (product,))
    for rows in namesakes.values():
        if len({row.listed_price for row in rows}) > 1:
            yield Worry(Concern.SAME_NAME, tuple(sorted(rows, key=lambda row: row.price or 0)))


def _is_undeclared_pack(product: Product, counting: Counting) -> bool:
    """Whether it looks like a pack, and a plain number of it would get a question."""
    if nature(product.unit) != PACK and not pack_count(product):
        return False
    return count(_A_FEW, BARE, product, custom_for(product), counting, None) is None
