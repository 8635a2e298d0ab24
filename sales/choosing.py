"""Chooses each line's row as a clerk does: she writes down the usual one, and says so."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache, partial
from itertools import chain, islice

from catalog.lexicon import stems_of
from catalog.product import Product
from index.engine import Index
from index.facets import by_size
from index.results import Order
from sales.counting import Counting, measure_named
from sales.customs import Custom, Topic, custom_for
from sales.gaps import alternatives, choices, find_gap
from sales.lines import MOST_OPTIONS, Conversion, FilledLine, Line, LineStatus
from sales.marks import Rows, having, read_mark
from sales.meant import as_meant
from sales.narrowing import (
    by_size_word,
    is_odd,
    marked,
    ordinarily_priced,
    peers_of,
    plainest_first,
    usual_kind,
    where,
)
from sales.outliers import Outliers
from sales.picks import Picks, words_of
from sales.quantities import Counted, count
from sales.shortlist import Shortlist, exact_matches, shortlist
from sales.systems import Setting, System, rows_of, settings_of

MOST_RANKED = 200
_REMEMBERED = 1024
_ENOUGH_OPTIONS = 40
_ONE = Decimal(1)
_NO_PICKS = Picks()
_BY_SIZE = (Order.SMALLEST, Order.LARGEST)

_Priced = tuple[LineStatus, Product, Decimal | None, Conversion | None]  # as in a FilledLine


def _options(rows: Rows) -> tuple[Product, ...]:
    return tuple(rows[:MOST_OPTIONS])


def _once(*tiers: Rows) -> Iterator[Product]:
    """Yield each row in the first tier that has it."""
    seen = set()
    for row in chain(*tiers):
        if id(row) not in seen:
            seen.add(id(row))
            yield row


def _within(budget: Decimal | None, rows: Rows) -> Rows:
    if budget is None:
        return rows
    return [row for row in rows if row.price and row.price <= budget]


def _has_enough(counter: Callable[[Product], Counted | None], row: Product) -> bool:
    if row.stock is None:
        return True
    counted = counter(row)
    return counted is None or row.stock >= counted.quantity


class Chooser:
    """Holds one catalogue and one set of picks, and remembers its answers. Threads may share it."""

    def __init__(
        self, index: Index, counting: Counting, picks: Picks = _NO_PICKS, stale: bool = False
    ) -> None:
        self._index, self._counting, self._picks, self._stale = index, counting, picks, stale
        self._outliers = Outliers(index.catalog)
        self._picked = {words_of(words): sku for words, sku in picks.usual.items()}
        self._favourites = frozenset(picks.usual.values())
        self._shortlist = lru_cache(_REMEMBERED)(partial(shortlist, index))
        self.ranked = lru_cache(_REMEMBERED)(self._ranked)
        self._filled = lru_cache(_REMEMBERED)(self._fill)

    def fill(self, lines: Sequence[Line], bought: Collection[str] = ()) -> list[FilledLine]:
        """Fill a whole list. `bought` holds the codes that this customer has bought before."""
        meant = [as_meant(line, self._shortlist) for line in lines]
        settings = settings_of([self._shortlist(line.phrase, line.without) for line in meant])
        before = frozenset(bought)
        # Equal lines may write their quantity differently, as 2 and 2.0 do.
        filled = (
            self._filled(line, setting, before, str(line.quantity))
            for line, setting in zip(meant, settings, strict=True)
        )
        return [
            each if again is line else replace(each, line=line)
            for line, again, each in zip(lines, meant, filled, strict=True)
        ]

    def _ranked(self, line: Line, most: int = MOST_RANKED) -> Sequence[Product]:
        """Return the matches of a lookup, the usual product first and other products last."""
        found = exact_matches(self._index, line.phrase, line.without)
        rows, others = _within(line.budget, found.rows), _within(line.budget, found.others)
        if line.order is not Order.RELEVANCE:
            groups = (self._in_order(each, line.order) for each in (rows, others))
            return [product for group in groups for product in group][:most]
        systems = settings_of([found])[0].systems
        likely = (len(systems) == 1 and rows_of(rows, systems[0])) or rows
        likely = by_size_word(found, likely, line.counted_in)[0] or likely
        usual = usual_kind(found, likely, [system.words for system in systems[:1]])
        picked, best = self._pick(line, found, rows), self._best(line, found, usual)
        return list(islice(_once(picked, best, usual, found.plain_among(rows), rows, others), most))

    def absurd(self, product: Product) -> bool:
        """Whether the price is too far from its siblings' to be stated."""
        return self._outliers.of(product) is not None

    def _has_price(self, product: Product) -> bool:
        return product.price is not None and self._outliers.of(product) is None

    def _in_order(self, rows: Rows, order: Order) -> list[Product]:
        if order in _BY_SIZE:
            return by_size(rows, order is Order.LARGEST)
        sign = -1 if order is Order.DEAREST else 1
        return sorted(rows, key=lambda p: (not self._has_price(p), sign * (p.price or 0)))

    def _counter(self, line: Line, custom: Custom) -> Callable[[Product], Counted | None]:
        quantity = _ONE if line.quantity is None else line.quantity
        said, counting, holds = line.counted_in, self._counting, self._picks.holds
        return lambda row: count(quantity, said, row, custom, counting, holds.get(row.sku))

    def _measure(self, line: Line, found: Shortlist, rows: Rows) -> str:
        """Return the metres, kilos or litres that the line counts in, if some row comes in them."""
        fits = measure_named(line.counted_in) and any(map(self._counter(line, found.custom), rows))
        return line.counted_in if fits else ""

    def _fill(self, line: Line, setting: Setting, bought: frozenset[str], _: str) -> FilledLine:
        found = self._shortlist(line.phrase, line.without)
        if line.sku:
            return self._as_chosen(line, found)
        if picked := self._pick(line, found, found.rows):
            setting = Setting()
        found, rows = self._in_setting(line, found, setting)
        rows, size_word = by_size_word(found, _within(line.budget, rows), line.counted_in)
        if size_word:
            picked = [row for row in picked if row in rows]
        if not picked and (not rows or found.is_doubtful):
            return self._missing(line, found)
        systems = setting.systems
        likeliest = self._kept(line, found, picked) or self._known(line, found, rows, bought)
        if not (likeliest := likeliest or picked):
            if topic := find_gap(found, rows, size_word or self._measure(line, found, rows)):
                return self._question(line, found, rows, topic)
            if systems[1:] and not size_word:
                return self._which_system(line, found, rows, systems)
        usual = usual_kind(found, likeliest or rows, [system.words for system in systems[:1]])
        chosen = self._best(line, found, usual)[0]
        if not likeliest and is_odd(found, chosen):
            return self._missing(line, found)
        if line.brand or line.order is not Order.RELEVANCE:
            chosen = self._steered(line, found, chosen, rows)
        return FilledLine(
            line,
            *self._priced(line, found, chosen),
            assumed=len(found.rows) > 1 or bool(found.others),
            alternatives=alternatives(chosen, rows),
            options=self._substitutes(found, chosen),
            matches=len(found.rows) + found.beyond,
            unconfirmed=tuple(w for w in found.unconfirmed if stems_of(w) != (size_word,)),
            equivalent=found.is_equivalent(chosen),
        )

    def _as_chosen(self, line: Line, found: Shortlist) -> FilledLine:
        product = self._index.product(line.sku)
        if product is None:
            return self._missing(line, found)
        return FilledLine(
            line,
            *self._priced(line, found, product),
            options=self._substitutes(found, product),
            equivalent=found.is_equivalent(product),
        )

    def _in_setting(self, line: Line, found: Shortlist, setting: Setting) -> tuple[Shortlist, Rows]:
        """Read the line with the rest of its list, searching again with the word that it lacks."""
        system = setting.systems[0] if len(setting.systems) == 1 else None
        rows = rows_of(found.rows, system) if system else found.rows
        word = setting.word or ("" if rows else system.name if system else found.custom.else_try)
        if word:
            again = self._shortlist(f"{line.phrase} {word}", line.without)
            if again.rows and set(again.unconfirmed) <= set(found.unconfirmed):
                return again, again.rows
        return found, rows

    def _pick(self, line: Line, found: Shortlist, rows: Rows) -> Rows:
        """Return the shop's row for these very words, or for some of them if it fits the rest."""
        if not self._picked:
            return ()
        words = words_of(line.phrase)
        product = self._index.product(self._picked.get(words, ""))
        if product:
            own = [row for row in (*found.rows, *found.others) if row is product]
            has_size = found.query and found.query.measures
            if own or not (has_size or line.without):  # never another size
                return _within(line.budget, own or [product])
        if found.is_doubtful:
            return ()
        codes = {sku for picked, sku in self._picked.items() if picked < words}
        rows = [] if find_gap(found, rows) else [row for row in rows if row.sku in codes]
        return _within(line.budget, rows)

    def _kept(self, line: Line, found: Shortlist, picked: Rows) -> Rows:
        """Return the row that the customer was shown, while it fits the words and the unit."""
        if not line.assumed_sku:
            return ()
        kept = [row for row in (*picked, *found.rows) if row.sku == line.assumed_sku]
        kept = list(filter(self._counter(line, found.custom), kept))
        return _within(line.budget, by_size_word(found, kept, line.counted_in)[0])

    def _known(self, line: Line, found: Shortlist, rows: Rows, bought: frozenset[str]) -> Rows:
        if not bought:
            return ()
        known = [row for row in rows if row.sku in bought]
        known = list(filter(self._counter(line, found.custom), known))
        return () if found.is_doubtful or find_gap(found, known) else known

    def _best(self, line: Line, found: Shortlist, rows: Rows) -> Rows:
        """Narrow rows of one kind to those that serve best. The first is the plainest."""
        if len(rows) < 2:
            return rows
        if line.quantity is not None or line.counted_in:
            rows = where(rows, self._counter(line, found.custom))
        rows = where(where(rows, self._has_price), lambda product: product.stock != 0)
        if self._favourites:
            rows = where(rows, lambda product: product.sku in self._favourites)
        if most := max(row.sales or 0 for row in rows):
            rows = where(rows, lambda product: product.sales == most)
        if line.quantity and len(rows) > 1:
            rows = where(rows, partial(_has_enough, self._counter(line, found.custom)))
        heads = rows[0].terms.heads  # search puts the customer's own noun before synonyms
        rows = where(rows, lambda product: product.noun in heads)
        return ordinarily_priced(marked(rows, found.custom.prefer))

    def _steered(self, line: Line, found: Shortlist, chosen: Product, rows: Rows) -> Product:
        """Follow a wish for a maker or a price, within the chosen row's kind and size."""
        if line.order in _BY_SIZE:
            peers = found.plain_among(rows) or rows
        else:
            peers = peers_of(chosen, found, rows)
        counted = self._counter(line, found.custom)
        if counted(chosen):
            peers = [row for row in peers if counted(row)]
        peers = [chosen, *(row for row in peers if self._has_price(row))]
        peers = marked(peers, [read_mark(line.brand)])
        peers = where(peers, lambda product: product.stock != 0)
        return peers[0] if line.order is Order.RELEVANCE else self._in_order(peers, line.order)[0]

    def _priced(self, line: Line, found: Shortlist, product: Product) -> _Priced:
        if self._stale or not self._has_price(product):
            return LineStatus.NO_PRICE, product, None, None
        if line.quantity is None or line.quantity <= 0:
            return LineStatus.QUANTITY, product, None, None
        custom = found.custom if product in found.rows else custom_for(product)
        if counted := self._counter(line, custom)(product):
            return LineStatus.PRICED, product, counted.quantity, counted.conversion
        return LineStatus.UNIT, product, None, None

    def _substitutes(self, found: Shortlist, product: Product) -> tuple[Product, ...]:
        """Offer what is in stock, of another maker if the one that was named has nothing."""
        if product.stock != 0:
            return ()
        rows = [row for row in plainest_first(found) if row.in_stock and self._has_price(row)]
        if rows or not found.unbranded:
            return _options(rows)
        return self._substitutes(self._shortlist(found.unbranded, ()), product)

    def _question(self, line: Line, found: Shortlist, rows: Rows, topic: Topic) -> FilledLine:
        usual, plain = usual_kind(found, rows), found.plain_among(rows)
        sized = (having(usual, size) or having(plain, size) for size in found.custom.common)
        common = [self._best(line, found, each[:_ENOUGH_OPTIONS])[0] for each in sized if each]
        likely = self._best(line, found, usual[:_ENOUGH_OPTIONS])
        options, values, has_more = choices(_once(common, likely, plain, rows), topic)
        return FilledLine(
            line,
            LineStatus.CHOICE,
            alternatives=values,
            has_more=has_more,
            options=_options(options),
            matches=len(rows) + found.beyond,
            unconfirmed=found.unconfirmed,
        )

    def _which_system(
        self, line: Line, found: Shortlist, rows: Rows, systems: Sequence[System]
    ) -> FilledLine:
        kinds = (usual_kind(found, rows_of(rows, each) or rows, [each.words]) for each in systems)
        return FilledLine(
            line,
            LineStatus.CHOICE,
            alternatives=tuple(system.name for system in systems),
            options=_options([self._best(line, found, kind)[0] for kind in kinds]),
            matches=len(rows),
        )

    def _missing(self, line: Line, found: Shortlist) -> FilledLine:
        """Show the nearest rows. They are a doubt if they match the words, and else a miss."""
        if near := plainest_first(found):
            is_doubt = not line.sku and (not found.rows or _within(line.budget, found.rows))
            status = LineStatus.DOUBT if is_doubt else LineStatus.NOT_FOUND
            return FilledLine(line, status, options=_options(near), unconfirmed=found.unconfirmed)
        result = self._index.search(line.phrase)
        nearest = result.hits or tuple(each.product for each in result.suggestions)
        return FilledLine(line, LineStatus.NOT_FOUND, options=nearest[:MOST_OPTIONS])
