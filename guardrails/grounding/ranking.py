"""Compares products by price or by size."""

from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction

from catalog.product import Product
from guardrails.evidence import Evidence
from guardrails.grounding.pieces import Piece
from guardrails.grounding.traits import dimension_of
from guardrails.grounding.vocabulary import Role
from units.registry import Dimension

_LOWEST = (Role.CHEAPEST, Role.STARTING, Role.SMALLEST)
_BY_SIZE = (Role.SMALLEST, Role.LARGEST)
_POWERS = (Dimension.POWER, Dimension.CV, Dimension.HP)
_EXTENTS = (None, Dimension.LENGTH, Dimension.INCH, Dimension.AREA)
# What "mais leve" and its like compare. "Maior" and "menor" take any measure.
_COMPARED: dict[tuple[str, ...], Collection[Dimension | None]] = {
    ("potente", "frac"): _POWERS,
    ("leve", "pesad"): (Dimension.MASS,),
    ("fin", "gross", "curt", "comprid", "long", "larg", "estreit"): _EXTENTS,
}


def _sizes(product: Product, cue: Piece) -> dict[tuple[Dimension | None, int], Fraction]:
    """Return the row's figures that the cue compares, keyed so that like meets like."""
    adjective = cue.key.split()[-1]
    compared = next((d for words, d in _COMPARED.items() if adjective.startswith(words)), None)
    sizes: dict[tuple[Dimension | None, int], Fraction] = {}
    for attribute in product.attributes:
        if (measure := attribute.measure) and (not compared or dimension_of(measure) in compared):
            place = sum(dimension is dimension_of(measure) for dimension, _ in sizes)
            sizes[dimension_of(measure), place] = measure.amount
    return sizes


def leads(product: Product, rivals: list[Product], cue: Piece) -> bool:
    """Whether no rival beats the product in what the cue compares."""
    best = min if cue.role in _LOWEST else max
    if cue.role not in _BY_SIZE:
        price = product.listed_price
        others = (rival.listed_price for rival in rivals)
        return price is not None and price == best([price, *filter(None, others)])
    rival_sizes = [_sizes(rival, cue) for rival in rivals if rival is not product]
    for key, mine in _sizes(product, cue).items():
        theirs = [sizes[key] for sizes in rival_sizes if key in sizes]
        if any(size != mine for size in theirs):
            return best(mine, *theirs) == mine
    return not rival_sizes


def extremes(evidence: Evidence, cue: Piece) -> set[Decimal]:
    """Return the searches' lowest or highest prices, which were taken over all their matches."""
    searches = () if cue.role in _BY_SIZE else evidence.searches
    prices = (rows.lowest if cue.role in _LOWEST else rows.highest for rows in searches)
    return set(filter(None, prices))
