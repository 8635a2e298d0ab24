"""The order of rows that a query finds equally good."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import repeat
from math import log

from catalog.lexicon import BRAND_STARTS, KNOWN_STEMS
from catalog.product import Product
from catalog.varieties import COLOURS

# The words that make a row more or less the usual one of its kind.
_TELLING = KNOWN_STEMS - BRAND_STARTS


def _oddities(words: list[str], rows: int) -> dict[str, float]:
    """Return how unusual each word of one noun's rows is. Colours count as one word."""
    seen = Counter(filter(_TELLING.__contains__, words))
    coloured = sum(seen[colour] for colour in COLOURS.intersection(seen))
    return {
        word: log(1 + rows / (coloured if word in COLOURS else count))
        for word, count in seen.items()
    }


def static_order(products: Sequence[Product]) -> list[int]:
    """Return the positions: sellable rows first, then those most usual for their noun."""
    words: dict[str, list[str]] = defaultdict(list)
    for product in products:
        words[product.noun] += product.words
    rows = Counter(product.noun for product in products)
    oddity = {noun: _oddities(own, rows[noun]).get for noun, own in words.items()}
    zeros = repeat(0.0)
    ranks = [
        (p.price is None, p.stock == 0, p.stock is None, sum(map(oddity[p.noun], p.words, zeros)))
        for p in products
    ]
    return sorted(range(len(products)), key=ranks.__getitem__)
