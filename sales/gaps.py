"""How rows differ, and which of those differences a clerk would ask about and not guess."""

from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from catalog.families import family_of
from catalog.product import Kind, Product
from catalog.varieties import COLOURS
from sales.counting import measure_named
from sales.customs import TOPICS, Topic
from sales.lines import MOST_OPTIONS
from sales.marks import Rows, having
from sales.shortlist import Shortlist

# For a product that the table does not list, these always matter.
_MUST_FIT = ((Kind.DIAMETER, Kind.SECTION), (Kind.CURRENT,), (Kind.VOLTAGE,), (Kind.POWER,))
# And these matter when the dearest row costs so many times the cheapest.
_MAY_MATTER, _WIDE_SPREAD = tuple(TOPICS.values()), 3
# What else there is, in the order in which a customer would want to hear of it.
_DIFFERENCES = ((Kind.BRAND,), TOPICS["content"], (Kind.LENGTH,), (Kind.COLOUR,), TOPICS["size"])
_VARIETY, _CURRENT = (Kind.VARIETY,), (Kind.CURRENT,)
_MEASURED = {"m": TOPICS["length"], "kg": TOPICS["content"], "L": TOPICS["content"]}
_SAME_TIN = 1.15  # as a ratio of contents
_ROWS_COMPARED = 60
_ROWS_DESCRIBED = 12
_MOST_VALUES = 8

Value = tuple[tuple[float, str], ...]  # sorts by size


def value_of(product: Product, topic: Topic) -> Value:
    if topic == _VARIETY:
        return ((0, product.terms.variety),) if product.terms.variety else ()
    value: Value = ()
    for kind, text, written, reading in product.attributes:
        if kind in topic:
            measure = reading or written
            value += ((measure.approximately, "") if measure else (0, text),)
    rating = "" if value else _coded_rating(product, topic)
    return ((float(rating.lstrip(ascii_lowercase)), ""),) if rating else value


def _coded_rating(product: Product, topic: Topic) -> str:
    """Many breakers state their current only as C16, and are no less different for it."""
    if topic != _CURRENT:
        return ""
    family = family_of(product.noun, product.terms.words)
    return next((word for word in sorted(product.terms.words) if family.number_in(word)), "")


def _text(product: Product, topic: Topic) -> str:
    if topic == _VARIETY:
        return product.terms.variety
    stated = [each for each in product.attributes if each.kind in topic]
    is_chain = any(each.measure and each.measure.place for each in stated)
    return (" x " if is_chain else " / ").join(each.text for each in stated) or (
        _coded_rating(product, topic).upper()
    )


def _is_settled(found: Shortlist, rows: Rows, topic: Topic, sized_by: str) -> bool:
    query = found.query
    assert query
    if topic == _VARIETY:
        return not found.is_bare  # no size says which glue
    if topic[0] is Kind.COLOUR:
        has_usual = any(having(rows, mark) for mark in found.custom.usual)
        return has_usual or not COLOURS.isdisjoint(found.asked)
    if sized_by and (not (measure := measure_named(sized_by)) or _MEASURED.get(measure) == topic):
        return True
    return any(size.kind in topic or not size.readings for size in query.sizes)


def _topics(found: Shortlist, rows: Rows) -> Sequence[Topic]:
    assert found.query
    if found.custom.is_listed:
        return found.custom.ask
    if found.query.measures:
        return [(Kind.VOLTAGE,)]
    prices = [row.price for row in rows if row.price]
    is_wide = prices and max(prices) > _WIDE_SPREAD * min(prices)
    return _MUST_FIT + _MAY_MATTER if is_wide else _MUST_FIT


def find_gap(found: Shortlist, rows: Rows, sized_by: str = "") -> Topic:
    """Return the first thing that matters, is not said, and differs among these rows.

    `sized_by` is a word that stands for a size, as galão does, or a measure that counts the rows.
    """
    if found.query is None or len(rows) < 2:
        return ()
    for topic in _topics(found, rows):
        if not _is_settled(found, rows, topic, sized_by) and _differ(rows[:_ROWS_COMPARED], topic):
            return topic
    return ()


def _differ(rows: Rows, topic: Topic) -> bool:
    """Makers fill the same tin with 380 g or 400 g, which is no difference."""
    values = _firsts(rows, topic, _MOST_VALUES if topic == TOPICS["content"] else 2)
    if len(values) < 2 or topic != TOPICS["content"]:
        return len(values) > 1
    amounts = [amount for value in values for amount, _ in value]
    return max(amounts) > _SAME_TIN * min(amounts)


def _firsts(rows: Iterable[Product], topic: Topic, most: int) -> dict[Value, Product]:
    """Return the first row with each value of the topic, up to so many values."""
    first: dict[Value, Product] = {}
    for row in rows:
        if value := value_of(row, topic):
            first.setdefault(value, row)
            if len(first) == most:
                break
    return first


def choices(rows: Iterable[Product], topic: Topic) -> tuple[Rows, tuple[str, ...], bool]:
    """Return rows that differ in the topic, its values from the smallest up, and if it has more."""
    first = _firsts(rows, topic, _MOST_VALUES + 1)
    sizes = [_text(first[it], topic).split(" / ") for it in sorted([*first][:_MOST_VALUES])]
    shared = set.intersection(*map(set, sizes)) if sizes[1:] else set()  # every bar is of 12 m
    texts = dict.fromkeys(" / ".join([s for s in own if s not in shared] or own) for own in sizes)
    return [*first.values()], tuple(texts), len(first) > _MOST_VALUES


def alternatives(chosen: Product, rows: Rows) -> tuple[str, ...]:
    """Return what the other rows have that the chosen one has not, as they write it."""
    texts: dict[str, None] = {}
    own = {fact.text for fact in chosen.attributes}
    others = [row for row in rows[:_ROWS_DESCRIBED] if row is not chosen]
    for topic in _DIFFERENCES if others else ():
        seen = {value_of(chosen, topic), ()}
        for product in others:
            if (value := value_of(product, topic)) not in seen:
                seen.add(value)
                if (text := _text(product, topic)) not in own:
                    texts[text] = None
                if len(texts) == MOST_OPTIONS:
                    return tuple(texts)
    return tuple(texts)
