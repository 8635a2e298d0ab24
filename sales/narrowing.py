"""Steps that narrow a shortlist to the usual kind. None of them looks at stock."""

from collections.abc import Callable, Iterable
from statistics import median_low

from catalog.product import Kind, Product
from catalog.varieties import COLOURS
from sales.counting import word_key
from sales.customs import TOPICS
from sales.gaps import value_of
from sales.marks import Mark, Rows, having, lacking, size_key
from sales.shortlist import Shortlist

# What "the cheapest" and "all from one maker" must leave as it is.
_KEPT = (*TOPICS.values(), (Kind.COLOUR,), (Kind.POWER,), (Kind.VOLTAGE,), (Kind.CURRENT,))
_ANY_SIZE = (*TOPICS["content"], *TOPICS["size"])
# A row so many times dearer or cheaper than the middle one is not the everyday article.
_OUT_OF_LINE = 3
_TOO_ODD = 2


def where(rows: Rows, test: Callable[[Product], object]) -> Rows:
    """Return the rows that pass, or all of them if none does."""
    return (len(rows) > 1 and list(filter(test, rows))) or rows


def marked(rows: Rows, marks: Iterable[Mark]) -> Rows:
    for mark in marks:
        rows = (len(rows) > 1 and having(rows, mark)) or rows
    return rows


def _least_rare(found: Shortlist, rows: Rows) -> Rows:
    if plain := found.plain_among(rows):
        return plain
    for mark in found.custom.rare.unasked(found.asked):
        rows = lacking(rows, mark) or rows
    return rows


def _leads_with_another_size(product: Product, found: Shortlist) -> bool:
    """A row's first diameter is its own. A later one may be its hole, or a stray figure."""
    bores = product.stated(Kind.DIAMETER)
    measure = (bores[0].reading or bores[0].measure) if bores else None
    if measure is None or (key := size_key(measure)) in found.typed:
        return False
    dimension = key.partition(":")[0]  # a 3/4 (25MM) gives one size twice
    return any(each.startswith(dimension) for each in found.typed)


def _leads_with(product: Product, figure: str) -> bool:
    """A canaleta "de 19" is the 19X19X39, and not the 14X19X39."""
    sides = (each.measure for each in product.attributes if each.measure)
    return next((side.figure == figure for side in sides if side.place == 1), True)


def usual_kind(found: Shortlist, rows: Rows, first: Iterable[Mark] = ()) -> Rows:
    if len(rows) < 2:
        return rows
    rows = _least_rare(found, marked(rows, found.wanted))
    if found.query and found.query.bores:
        rows = where(rows, lambda product: not _leads_with_another_size(product, found))
    elif found.query and len(sizes := found.query.sizes) == 1 and not sizes[0].readings:
        rows = where(rows, lambda product: _leads_with(product, sizes[0].written.figure))
    if colours := COLOURS & found.typed:  # BR may be branco, but BRANCO is
        rows = where(rows, lambda product: not colours.isdisjoint(product.words))
    return marked(rows, (*first, *found.custom.usual))


def is_odd(found: Shortlist, row: Product) -> bool:
    """Say whether a row is unusual in so many ways that it is hardly what was meant."""
    if found.query is None or row in found.plain:
        return False
    certain = frozenset(row.words + row.terms.sizes)
    marks = found.custom.rare.unasked(found.asked)
    return sum(mark.among(certain) or mark.in_range(row) for mark in marks) >= _TOO_ODD


def by_size_word(found: Shortlist, rows: Rows, counted_in: str) -> tuple[Rows, str]:
    """Narrow by a word that stands for a size, as galão does, and return the word that did."""
    custom = found.custom
    if not custom.means or found.query is None or found.query.measures:
        return rows, ""
    for word in (*sorted(found.typed & custom.means.keys()), word_key(counted_in)):
        if word in custom.means:
            if sized := having(rows, custom.means[word]):
                return sized, word
            if word in custom.strict:
                return [row for row in rows if not value_of(row, _ANY_SIZE)], ""
    return rows, ""


def ordinarily_priced(rows: Rows) -> Rows:
    prices = [row.price for row in rows if row.price]
    if len(prices) < 3:
        return rows
    middle = median_low(prices)
    low, high = middle / _OUT_OF_LINE, middle * _OUT_OF_LINE
    return where(rows, lambda product: product.price and low <= product.price <= high)


def peers_of(chosen: Product, found: Shortlist, rows: Rows) -> Rows:
    """Return the rows of the chosen one's kind and size."""
    custom = found.custom
    for mark in (*custom.rare.unasked(found.asked), *custom.usual, *found.wanted):
        rows = (having if mark.on(chosen) else lacking)(rows, mark)
    for topic in _KEPT:
        if own := value_of(chosen, topic):
            allowed = (own,) if topic == TOPICS["content"] else (own, ())
            rows = [row for row in rows if value_of(row, topic) in allowed]
    return rows


def plainest_first(found: Shortlist) -> Rows:
    return (*found.plain, *having(found.rows, found.rare), *found.others)
