"""Finds what a line leaves unsaid that a clerk would not guess."""

from collections.abc import Sequence

from catalog.product import Attribute, Kind, Product
from catalog.varieties import COLOURS
from sales.customs import TOPICS, Topic
from sales.shortlist import Candidate, Shortlist

# For a product that the table does not list, these always matter.
_MUST_FIT = ((Kind.DIAMETER, Kind.SECTION), (Kind.CURRENT,), (Kind.VOLTAGE,), (Kind.POWER,))
# And these matter when the dearest row costs so many times the cheapest.
_MAY_MATTER, _WIDE_SPREAD = tuple(TOPICS.values()), 3
_ROWS_COMPARED = 60

Value = tuple[tuple[float, str], ...]  # sorts by size


def _amount(attribute: Attribute) -> tuple[float, str]:
    measure = attribute.reading or attribute.measure
    return (measure.approximately, "") if measure else (0, attribute.text)


def value_of(product: Product, topic: Topic) -> Value:
    return tuple([_amount(each) for each in product.attributes if each.kind in topic])


def text_of(product: Product, topic: Topic) -> str:
    stated = [each for each in product.attributes if each.kind in topic]
    is_chain = any(each.measure and each.measure.place for each in stated)
    return (" x " if is_chain else " / ").join(each.text for each in stated)


def _is_given(found: Shortlist, topic: Topic) -> bool:
    assert found.query
    if Kind.COLOUR in topic:
        return not COLOURS.isdisjoint(found.asked) or len(found.query.terms) > 1
    return any(size.kind in topic or not size.readings for size, *_ in found.query.measures)


def _topics(found: Shortlist, rows: Sequence[Candidate]) -> Sequence[Topic]:
    assert found.query
    if found.custom.is_listed:
        return found.custom.ask
    if found.query.measures:
        return [(Kind.VOLTAGE,)]
    prices = [row.product.price for row in rows if row.product.price]
    is_wide = prices and max(prices) > _WIDE_SPREAD * min(prices)
    return _MUST_FIT + _MAY_MATTER if is_wide else _MUST_FIT


def find_gap(found: Shortlist, rows: Sequence[Candidate], settled: Topic = ()) -> Topic:
    """Return the first thing that matters, is not said, and differs among these rows."""
    if found.query is None or len(rows) < 2:
        return ()
    rows = rows[:_ROWS_COMPARED]
    for topic in _topics(found, rows):
        if topic != settled and not _is_given(found, topic):
            values = {value_of(row.product, topic) for row in rows}
            if len(values - {()}) > 1:
                return topic
    return ()
