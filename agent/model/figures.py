"""Whether a model's requests carry the customer's figures, unchanged and each with its product."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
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
    """Either the rules read the same figures, or every figure of the message is in its place."""
    if not _counting_words(built_in) <= _counting_words(proposed):
        return False  # "2 caixas" must not become 2 units
    if len(proposed) > 1 and not all(_stays_with_product(item, message) for item in proposed):
        return False
    if _readings(proposed) == _readings(built_in):
        return True
    sizes = Counter(figure for item in proposed for figure in _figures(item.phrase))
    with_unit = Counter(f for item in built_in for f in _figures(item.phrase) if f.dimension)
    return with_unit <= sizes and _partitions(proposed, message)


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


def _readings(items: Sequence[Item]) -> list[tuple[Counter[Figure], list[Figure]]]:
    readings = ((Counter(_figures(item.phrase)), _quantity(item)) for item in items)
    return [reading for reading in readings if any(reading)]


def _partitions(items: Sequence[Item], message: str) -> bool:
    """Whether the items take the message's figures in order, using each one once."""
    remaining = _figures(message)
    for item in items:
        own = _figures(item.phrase) + _quantity(item)
        if Counter(own) != Counter(remaining[: len(own)]):
            return False
        if item.quantity is not None and _quantity(item)[0] not in (
            remaining[0],
            remaining[len(own) - 1],
        ):
            return False  # a quantity comes first or last
        remaining = remaining[len(own) :]
    return not remaining


def _stays_with_product(item: Item, message: str) -> bool:
    """In "tubo 25 e joelho 32", a query for "tubo" must hold the figure that follows "tubo"."""
    sizes = _figures(item.phrase)
    name = next((stem(t.text) for t in tokenize(item.phrase) if isinstance(t, Word)), "")
    tokens = tokenize(message, spoken=True)
    following = [
        next((Figure.of(later) for later in tokens[place:] if isinstance(later, Measure)), None)
        for place, token in enumerate(tokens)
        if isinstance(token, Word) and stem(token.text) == name
    ]
    return not sizes or not following or any(figure in sizes for figure in following)
