"""Which attributes tell a set of matches apart, and how they sort by size."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from math import log
from operator import itemgetter

from catalog.lexicon import stem
from catalog.product import Kind, Product
from index.results import Facet
from units.text import fold
from units.tokens import Measure

# How readily a customer can answer a question about it.
_WEIGHTS = {Kind.BRAND: 0.3, Kind.MATERIAL: 0.6, Kind.SIZE: 0.7, Kind.VARIETY: 1.1}
_NEVER_ASKED = (Kind.OTHER, Kind.PACK_COUNT)
_OPTIONS_ASKED = 8
_COUNT = itemgetter(1)
_UNIT = re.compile(r'["°]$| \D+$')

Options = tuple[tuple[Kind, str], ...]


def _telling(facet: Facet, total: int) -> float:
    """Return how much the answer would say, counting only the options that fit in a question."""
    shares = [count / total for _, count in facet.options[:_OPTIONS_ASKED]]
    return -sum(share * log(share) for share in shares) * min(1.0, sum(shares))


def _values(product: Product) -> dict[Kind, list[str]]:
    values: dict[Kind, list[str]] = defaultdict(list)
    for attribute in product.attributes:
        kind, text, measure = attribute.kind, attribute.text, attribute.measure
        texts = values[kind]
        if measure and measure.place > 1 and texts and kind in (Kind.SIZE, Kind.DIAMETER):
            texts[-1] += f" x {text}"
        else:
            texts.append(text)
    if product.terms.variety:
        values[Kind.VARIETY].append(product.terms.variety)
    return values


@lru_cache(maxsize=4096)
def _bare(text: str) -> str:
    """Return a measure's figures without their units: 3/16" x 6" is 3/16 x 6."""
    if not text[0].isdigit():
        return text
    return " x ".join(_UNIT.sub("", part) for part in text.split(" x "))


def _root(variety: str) -> str:
    return stem(fold(variety))


def has_option(product: Product, kind: Kind, option: str) -> bool:
    """Say whether a product counts towards this option of a facet."""
    texts = _values(product).get(kind, ())
    if kind is Kind.VARIETY:
        return _root(option) in map(_root, texts)
    return any(option in (text, _bare(text)) for text in texts)


def _fold_bare_figures(options: dict[str, int]) -> None:
    """Offer "25" once for the rows that say 25 and those that say 25 mm."""
    for text in list(options):
        bare = _bare(text)
        if bare != text and bare in options:
            options[bare] += options.pop(text)


def _fold_varieties(options: dict[str, int], said: Collection[str]) -> None:
    """Offer "acrílica" once, with the fewer rows that say "acrílico", and no word already said."""
    commonest: dict[str, str] = {}
    for text in sorted(options, key=options.__getitem__, reverse=True):
        if (root := _root(text)) in said:
            del options[text]
        elif (kept := commonest.setdefault(root, text)) != text:
            options[kept] += options.pop(text)


def options_of(product: Product) -> Options:
    values = _values(product).items()
    return tuple(dict.fromkeys((kind, text) for kind, texts in values for text in texts))


def find_facets(products: Sequence[Product]) -> tuple[Facet, ...]:
    return count_options(list(map(options_of, products)))


def count_options(products: Sequence[Options], said: Collection[str] = ()) -> tuple[Facet, ...]:
    """`said` are the stems of the query."""
    counts: dict[Kind, dict[str, int]] = defaultdict(dict)
    for (kind, text), count in Counter(chain.from_iterable(products)).items():
        counts[kind][text] = count
    scored = []
    for kind, options in counts.items():
        if kind is Kind.VARIETY:
            _fold_varieties(options, said)
        else:
            _fold_bare_figures(options)
        if len(options) > 1 and kind not in _NEVER_ASKED:
            facet = Facet(kind, tuple(sorted(sorted(options.items()), key=_COUNT, reverse=True)))
            scored.append((_telling(facet, len(products)) * _WEIGHTS.get(kind, 1.0), facet))
    scored.sort(key=lambda each: -each[0])
    return tuple(facet for score, facet in scored if score > 0)


def _readings(product: Product, kind: Kind) -> list[Measure]:
    return [found for each in product.stated(kind) if (found := each.reading or each.measure)]


def by_size(products: Sequence[Product], largest_first: bool) -> list[Product]:
    """Sort by the measure that best tells the products apart. Those without it come last.

    Inches and millimetres are never compared: the commoner of the two is sorted first.
    """
    kinds = [facet.kind for facet in find_facets(products)]
    kind = next((k for k in kinds if any(_readings(product, k) for product in products)), None)
    groups: dict[str, list[tuple[list[Fraction], Product]]] = defaultdict(list)
    unmeasured = []
    for product in products:
        if readings := _readings(product, kind) if kind else []:
            unit = readings[0].unit
            amounts = [reading.amount for reading in readings]  # 3/16 x 8 follows 3/16 x 6
            groups[unit.dimension if unit else ""].append((amounts, product))
        else:
            unmeasured.append(product)
    return [
        product
        for group in sorted(groups.values(), key=len, reverse=True)
        for _, product in sorted(group, key=lambda each: each[0], reverse=largest_first)
    ] + unmeasured
