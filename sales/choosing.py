"""Chooses each line's row as a clerk does: she writes down the usual one, and says so."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from catalog.product import Kind, Product
from index.engine import Index
from index.facets import by_size
from index.results import Order
from sales.counting import Counting, word_key
from sales.customs import TOPICS, Custom, Topic
from sales.gaps import Value, find_gap, text_of, value_of
from sales.lines import MOST_OPTIONS, FilledLine, Line, LineStatus
from sales.marks import Mark, read_mark, said_by
from sales.outliers import Outliers
from sales.picks import Picks, words_of
from sales.quantities import Counted, count
from sales.shortlist import (
    Candidate,
    Shortlist,
    custom_for,
    exact_matches,
    having,
    lacking,
    shortlist,
)
from sales.systems import System, rows_of, systems_of

MOST_RANKED = 200
_REMEMBERED = 512
_MOST_VALUES = 8
_ROWS_DESCRIBED = 24
_NO_PICKS = Picks()
# What else there is, in the order in which a customer would want to hear of it.
_DIFFERENCES = ((Kind.BRAND,), TOPICS["content"], (Kind.LENGTH,), (Kind.COLOUR,), TOPICS["size"])
# What "the cheapest" and "all from one maker" must leave as it is.
_KEPT = (*TOPICS.values(), (Kind.COLOUR,), (Kind.POWER,), (Kind.VOLTAGE,), (Kind.CURRENT,))

Rows = Sequence[Candidate]


def _where(rows: Rows, test: Callable[[Product], object]) -> Rows:
    """Return the rows that pass, or all of them if none does."""
    return (rows[1:] and [row for row in rows if test(row.product)]) or rows


def _marked(rows: Rows, marks: Sequence[Mark]) -> Rows:
    for mark in marks:
        rows = (rows[1:] and having(rows, mark)) or rows
    return rows


def _usual_kind(found: Shortlist, rows: Rows) -> Rows:
    return _marked(lacking(rows, found.rare) or rows, found.custom.usual)


def _plainest_first(found: Shortlist) -> Rows:
    return (*lacking(found.rows, found.rare), *having(found.rows, found.rare), *found.others)


def _products(rows: Rows) -> tuple[Product, ...]:
    return tuple(row.product for row in rows[:MOST_OPTIONS])


def _within(budget: Decimal | None, rows: Rows) -> Rows:
    if budget is None:
        return rows
    return [row for row in rows if row.product.price and row.product.price <= budget]


def _alternatives(chosen: Product, rows: Rows) -> tuple[str, ...]:
    texts: dict[str, None] = {}
    for topic in _DIFFERENCES:
        seen = {value_of(chosen, topic), ()}
        for row in rows[:_ROWS_DESCRIBED]:
            if (value := value_of(row.product, topic)) not in seen:
                seen.add(value)
                texts[text_of(row.product, topic)] = None
                if len(texts) == MOST_OPTIONS:
                    return tuple(texts)
    return tuple(texts)


def _peers(chosen: Candidate, found: Shortlist, rows: Rows) -> Rows:
    """Return the rows of the chosen one's kind and size."""
    for mark in (found.rare, *found.custom.usual):
        rows = (having if mark.on(chosen.product, chosen.said) else lacking)(rows, mark)
    for topic in _KEPT:
        if own := value_of(chosen.product, topic):
            allowed = (own,) if topic == TOPICS["content"] else (own, ())
            rows = [row for row in rows if value_of(row.product, topic) in allowed]
    return rows


class Chooser:
    """Holds one catalogue and one set of picks, and remembers its answers. Threads may share it."""

    def __init__(
        self, index: Index, counting: Counting, picks: Picks = _NO_PICKS, stale: bool = False
    ) -> None:
        self._index, self._counting, self._picks, self._stale = index, counting, picks, stale
        self._outliers = Outliers(index.catalog)
        self._picked = {words_of(words): sku for words, sku in picks.usual.items()}
        self._favourites = frozenset(picks.usual.values())
        self._shortlist = lru_cache(_REMEMBERED)(lambda *asked: shortlist(index, *asked))
        self._filled = lru_cache(_REMEMBERED)(self._fill)

    def fill(self, lines: Sequence[Line], bought: Collection[str] = ()) -> list[FilledLine]:
        """Fill a whole list. `bought` holds the codes that this customer has bought before."""
        found = [self._shortlist(line.phrase, line.without) for line in lines]
        before = frozenset(bought)
        filled = [
            self._filled(line, systems, before)
            for line, systems in zip(lines, systems_of(found), strict=True)
        ]
        # Equal lines may differ in how a figure is written: 2 and 2.0.
        return [
            each if each.line is line else replace(each, line=line)
            for each, line in zip(filled, lines, strict=True)
        ]

    def ranked(self, line: Line) -> Sequence[Product]:
        """Return the matches of a lookup, the usual product first and other products last."""
        found = exact_matches(self._index, line.phrase, line.without)
        rows, others = _within(line.budget, found.rows), _within(line.budget, found.others)
        if line.order is not Order.RELEVANCE:
            groups = (self._in_order(each, line.order) for each in (rows, others))
            return [product for group in groups for product in group][:MOST_RANKED]
        systems = systems_of([found])[0]
        likely = (len(systems) == 1 and rows_of(rows, systems[0])) or rows
        usual = _usual_kind(found, likely)
        tiers = (
            self._pick(line, found, rows),
            self._best(line, found, usual),
            usual,
            lacking(rows, found.rare),
            rows,
            others,
        )
        products = {id(row.product): row.product for tier in tiers for row in tier}
        return list(products.values())[:MOST_RANKED]

    def absurd(self, product: Product) -> bool:
        """Whether the price is too far from its siblings' to be stated."""
        return self._outliers.of(product) is not None

    def _has_price(self, product: Product) -> bool:
        return product.price is not None and not self.absurd(product)

    def _in_order(self, rows: Rows, order: Order) -> list[Product]:
        products = [row.product for row in rows]
        if order in (Order.SMALLEST, Order.LARGEST):
            return by_size(products, order is Order.LARGEST)
        sign = -1 if order is Order.DEAREST else 1
        return sorted(products, key=lambda p: (not self._has_price(p), sign * (p.price or 0)))

    def _count(self, line: Line, product: Product, custom: Custom) -> Counted | None:
        quantity = Decimal(1) if line.quantity is None else line.quantity
        holds = self._picks.holds.get(product.sku)
        return count(quantity, line.counted_in, product, custom, self._counting, holds)

    def _fill(self, line: Line, systems: tuple[System, ...], bought: frozenset[str]) -> FilledLine:
        found = self._shortlist(line.phrase, line.without)
        if line.sku:
            product = self._index.product(line.sku)
            if product is None:
                return self._missing(line, found)
            is_listed = any(row.product is product for row in found.rows)
            filled = self._priced(line, product, found.custom if is_listed else custom_for(product))
            return replace(filled, options=self._substitutes(line, found, product))
        rows = _within(line.budget, found.rows)
        picked = self._pick(line, found, rows)
        if not picked and (not rows or found.is_doubtful):
            return self._missing(line, found)
        if len(systems) == 1 and not picked:
            rows = rows_of(rows, systems[0])
            if not rows:
                return self._missing(line, found)
        rows, settled = self._in_container(line, found, rows)
        if not rows and not picked:
            return self._missing(line, found)
        kept = [row for row in (*picked, *found.rows) if row.product.sku == line.assumed_sku]
        known = [row for row in rows if row.product.sku in bought]
        known = [row for row in known if self._count(line, row.product, found.custom)]
        if find_gap(found, known, settled):
            known = []
        likeliest = _within(line.budget, kept) or known or picked
        if not likeliest:
            if topic := find_gap(found, rows, settled):
                return self._question(line, found, rows, topic)
            if systems[1:]:
                return self._which_system(line, found, rows, systems)
        chosen = self._best(line, found, _usual_kind(found, likeliest or rows))[0]
        if line.brand or line.order is not Order.RELEVANCE:
            chosen = self._steered(line, found, chosen, rows)
        return self._chosen(line, found, chosen, rows)

    def _pick(self, line: Line, found: Shortlist, rows: Rows) -> Rows:
        """Return the shop's row for these very words, or for some of them if it fits the rest."""
        if not self._picked:
            return ()
        words = words_of(line.phrase)
        product = self._index.product(self._picked.get(words, ""))
        if product and not line.without:
            own = [row for row in (*found.rows, *found.others) if row.product is product]
            if own or not (found.query and found.query.measures):  # never another size
                return _within(line.budget, own or [Candidate(product, said_by(product))])
        if found.is_doubtful or find_gap(found, rows):
            return ()
        codes = {sku for picked, sku in self._picked.items() if picked < words}
        return [row for row in rows if row.product.sku in codes]

    def _in_container(self, line: Line, found: Shortlist, rows: Rows) -> tuple[Rows, Topic]:
        """Narrow by the words that stand for a size, as a galão does, unless a size is given."""
        means = found.custom.means
        if means and found.query and not found.query.measures:
            for word in (*sorted(found.asked & means.keys()), word_key(line.counted_in)):
                if word in means and (sized := having(rows, means[word])):
                    return sized, TOPICS["content"]
        return rows, ()

    def _best(self, line: Line, found: Shortlist, rows: Rows) -> Rows:
        """Narrow rows of one kind to those that serve best. The first is the plainest."""
        if line.quantity is not None or line.counted_in:
            rows = _where(rows, lambda product: self._count(line, product, found.custom))
        rows = _where(rows, self._has_price)
        rows = _where(rows, lambda product: product.stock != 0)
        if self._favourites:
            rows = _where(rows, lambda product: product.sku in self._favourites)
        if most := max((row.product.sales or 0 for row in rows), default=0):
            rows = _where(rows, lambda product: product.sales == most)
        return _marked(rows, found.custom.prefer)

    def _steered(self, line: Line, found: Shortlist, chosen: Candidate, rows: Rows) -> Candidate:
        """Follow a wish for a maker or a price, within the chosen row's kind and size."""
        is_by_size = line.order in (Order.SMALLEST, Order.LARGEST)
        peers = (lacking(rows, found.rare) or rows) if is_by_size else _peers(chosen, found, rows)
        if self._count(line, chosen.product, found.custom):
            peers = [row for row in peers if self._count(line, row.product, found.custom)]
        peers = [chosen, *(row for row in peers if self._has_price(row.product))]
        if line.brand:
            peers = having(peers, read_mark(line.brand)) or peers
        peers = list(_where(peers, lambda product: product.stock != 0))
        if line.order is Order.RELEVANCE:
            return peers[0]
        first = self._in_order(peers, line.order)[0]
        return next(row for row in peers if row.product is first)

    def _priced(self, line: Line, product: Product, custom: Custom) -> FilledLine:
        if self._stale or not self._has_price(product):
            return FilledLine(line, LineStatus.NO_PRICE, product)
        if line.quantity is None:
            return FilledLine(line, LineStatus.QUANTITY, product)
        counted = self._count(line, product, custom)
        if counted is None:
            return FilledLine(line, LineStatus.UNIT, product)
        return FilledLine(line, LineStatus.PRICED, product, *counted)

    def _chosen(self, line: Line, found: Shortlist, chosen: Candidate, rows: Rows) -> FilledLine:
        product = chosen.product
        return replace(
            self._priced(line, product, found.custom),
            assumed=len(found.rows) > 1,
            alternatives=_alternatives(product, rows) if rows[1:] else (),
            options=self._substitutes(line, found, product),
            matches=len(found.rows) + found.beyond,
            unconfirmed=found.unconfirmed,
            equivalent=chosen.is_equivalent,
        )

    def _substitutes(self, line: Line, found: Shortlist, product: Product) -> tuple[Product, ...]:
        if product.stock != 0:
            return ()
        rows = _plainest_first(found)
        return _products([r for r in rows if r.product.in_stock and self._has_price(r.product)])

    def _question(self, line: Line, found: Shortlist, rows: Rows, topic: Topic) -> FilledLine:
        likely = self._best(line, found, _usual_kind(found, rows))
        groups: dict[Value, Product] = {}
        for row in (*likely, *lacking(rows, found.rare), *rows):
            if value := value_of(row.product, topic):
                groups.setdefault(value, row.product)
                if len(groups) == _MOST_VALUES:
                    break
        products = list(groups.values())
        in_order = sorted(groups)
        return FilledLine(
            line,
            LineStatus.CHOICE,
            alternatives=tuple(dict.fromkeys(text_of(groups[each], topic) for each in in_order)),
            options=tuple(products[:MOST_OPTIONS]),
            matches=len(rows) + found.beyond,
            unconfirmed=found.unconfirmed,
        )

    def _which_system(
        self, line: Line, found: Shortlist, rows: Rows, systems: Sequence[System]
    ) -> FilledLine:
        kinds = (_usual_kind(found, rows_of(rows, system) or rows) for system in systems)
        return FilledLine(
            line,
            LineStatus.CHOICE,
            alternatives=tuple(system.name for system in systems),
            options=_products([self._best(line, found, kind)[0] for kind in kinds]),
            matches=len(rows),
        )

    def _missing(self, line: Line, found: Shortlist) -> FilledLine:
        """Show the nearest rows. They are a doubt if they match the words, and else a miss."""
        if near := _plainest_first(found):
            is_doubt = not line.sku and (not found.rows or bool(_within(line.budget, found.rows)))
            status = LineStatus.DOUBT if is_doubt else LineStatus.NOT_FOUND
            return FilledLine(line, status, options=_products(near), unconfirmed=found.unconfirmed)
        result = self._index.search(line.phrase)
        nearest = result.hits or tuple(each.product for each in result.suggestions)
        return FilledLine(line, LineStatus.NOT_FOUND, options=nearest[:MOST_OPTIONS])
