"""Whether a model's requests carry the customer's figures, unchanged and each with its product."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from agent.requests import (
    AddToQuote,
    Alert,
    CancelAlert,
    EditQuote,
    FollowUp,
    Item,
    Request,
    Search,
)
from catalog.lexicon import stem
from units.registry import Dimension
from units.scanner import tokenize
from units.text import fold
from units.tokens import Measure, Word


class Figure(NamedTuple):
    """A measure apart from its spelling. Giving a bare number a unit makes another figure."""

    amount: Fraction
    dimension: Dimension | None = None
    place: int = 0
    upper: Fraction | None = None

    @classmethod
    def of(cls, measure: Measure) -> "Figure":
        dimension = measure.unit.dimension if measure.unit else None
        return cls(measure.amount, dimension, measure.place, measure.upper)


def items_of(requests: Sequence[Request]) -> list[Item]:
    """Return each product that the requests name, with its quantity."""
    items: list[Item] = []
    for request in requests:
        match request:
            case Search(phrase) | Alert(phrase) | CancelAlert(phrase) | FollowUp(change=phrase):
                items.append(Item(phrase))
            case AddToQuote():
                items += request.items
            case EditQuote():
                phrase = f"{request.target} {request.change}"
                items.append(Item(phrase, request.quantity, request.counted_in))
    return items


def keeps_figures(proposed: Sequence[Item], built_in: Sequence[Item], message: str) -> bool:
    """The model must read what the rules read; to read more, it must place every figure."""
    if not _in_the_customers_order(proposed, message):
        return False
    if not _counting_words(built_in) <= _counting_words(proposed):
        return False  # "2 caixas" must not become 2 units
    mine, theirs = _readings(built_in), _readings(proposed)
    if mine == theirs or not any(map(any, mine + theirs)):
        return True
    kept = _sizes(built_in) <= _sizes(proposed) and _counts(built_in) <= _counts(proposed)
    return kept and _partitions(proposed, message)


def _figures(text: str) -> list[Figure]:
    return [Figure.of(token) for token in tokenize(text, spoken=True) if isinstance(token, Measure)]


def _quantity(item: Item) -> list[Figure]:
    if item.quantity is None:
        return []
    return _figures(f"{item.quantity:f} {item.counted_in}".replace(".", ","))


def _counting_words(items: Sequence[Item]) -> set[tuple[object, object]]:
    return {
        (item.quantity, _quantity(item)[0].dimension or stem(fold(item.counted_in)))
        for item in items
        if item.counted_in and item.quantity
    }


def _sizes(items: Sequence[Item]) -> Counter[Figure]:
    return Counter(figure for item in items for figure in _figures(item.phrase))


def _counts(items: Sequence[Item]) -> Counter[Figure]:
    return Counter(figure for item in items for figure in _quantity(item))


def _readings(items: Sequence[Item]) -> list[tuple[Counter[Figure], Counter[Figure]]]:
    return [(_sizes([item]), _counts([item])) for item in items]


def _partitions(items: Sequence[Item], message: str) -> bool:
    """Whether the items take the message's figures in order, using each one once."""
    remaining = _figures(message)
    for sizes, counts in _readings(items):
        own = sizes + counts
        if own != Counter(remaining[: own.total()]):
            return False
        remaining = remaining[own.total() :]
    return not remaining


def _in_the_customers_order(items: Sequence[Item], message: str) -> bool:
    """Figures are compared in order, so products that changed places would swap theirs."""
    said = _stems(message)
    names = [name for item in items for name in _stems(item.phrase)[:1] if name in said]
    ahead = iter(said)
    return all(name in ahead for name, _repeats in groupby(names))


def _stems(text: str) -> list[str]:
    return [stem(token.text) for token in tokenize(text) if isinstance(token, Word)]
