"""Judges an export against the last good one. No I/O."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from catalog.product import CENTAVO, Row
from catalog.reading.load import Export
from catalog.reading.rows import code_key
from catalog.reading.text import plain_words

JUMP = 3  # times, up or down, at which one row's price needs a person's word
FAR_RISE, FAR_FALL = Decimal("1.25"), Decimal("0.9")  # a thin margin's cost is 15% below the price
MANY = 0.2  # of the rows that can be compared
FEW = 3  # rows: so few may change in any way, even in a tiny catalogue
STOCK_LOSS = 0.5
CLOCK_SLACK = timedelta(minutes=2)
EXAMPLES = 5
_LOWEST_PRICE = CENTAVO / 2


class HoldReason(StrEnum):
    FEWER_PRODUCTS = "fewer_products"
    FEWER_PRICES = "fewer_prices"
    OTHER_CODES = "other_codes"
    NO_STOCK = "no_stock"
    PRICES = "prices"
    UNITS = "units"
    NAMES = "names"
    OLDER = "older"
    CUT = "cut"


_WORDING = {
    HoldReason.FEWER_PRODUCTS: "{count:,} products, down from {total:,}",
    HoldReason.FEWER_PRICES: "{count:,} priced products, down from {total:,}",
    HoldReason.OTHER_CODES: "{count:,} of {total:,} codes are gone",
    HoldReason.NO_STOCK: "{count:,} products in stock, down from {total:,}",
    HoldReason.PRICES: "{count:,} of {total:,} prices moved far",
    HoldReason.UNITS: "{count:,} of {total:,} units changed",
    HoldReason.NAMES: "{count:,} of {total:,} codes name another product",
    HoldReason.OLDER: "it is {count:,} hours older than the catalogue in use",
    HoldReason.CUT: "its last line has no line break, unlike before, so its last cell may be cut",
}


class ProductChange(NamedTuple):
    """One product in the last good catalogue and in the export. None: it is not there."""

    before: Row | None
    after: Row | None


@dataclass(frozen=True, slots=True)
class Objection:
    reason: HoldReason
    count: int = 0
    total: int = 0
    examples: tuple[ProductChange, ...] = ()

    def __str__(self) -> str:
        return _WORDING[self.reason].format(count=self.count, total=self.total)


class Sizes(NamedTuple):
    products: int
    priced: int
    in_stock: int

    @classmethod
    def of(cls, rows: Sequence[Row]) -> "Sizes":
        return cls(len(rows), sum(map(is_priced, rows)), sum(map(_is_in_stock, rows)))

    def or_larger(self, other: "Sizes") -> "Sizes":
        return Sizes(*map(max, self, other))


def is_priced(row: Row | None) -> bool:
    return row is not None and row.price is not None and row.price >= _LOWEST_PRICE


def _is_in_stock(row: Row | None) -> bool:
    return row is not None and row.stock is not None and row.stock > 0


def paired(before: Sequence[Row], after: Sequence[Row]) -> list[tuple[Row, Row | None]]:
    """Return each earlier row with its successor, even if a spreadsheet ate its leading zeros."""
    exact = {row.sku: row for row in after}
    known = {row.sku for row in before}
    renamed = {code_key(row.sku): row for row in after if row.sku not in known}
    return [(row, exact.get(row.sku) or renamed.get(code_key(row.sku))) for row in before]


def needs_confirming(before: Row, after: Row) -> bool:
    """Whether the price jumped several-fold, or now buys another unit."""
    if not (is_priced(before) and is_priced(after)):
        return False
    low, high = sorted(map(_price, (before, after)))
    return high >= JUMP * low or _has_other_unit(before, after)


def objections(
    good: Export, export: Export, best: Sizes, trusted: Mapping[str, Row], max_shrink: float
) -> tuple[Objection, ...]:
    """Return why the export must wait for a person. `trusted` has the prices last believed."""
    pairs = paired(good.rows, export.rows)
    kept = [(old, new) for old, new in pairs if new]
    # A row that already waits for a person, and has not moved since, is no news.
    moves = [(old if old == new else trusted.get(old.sku, old), new) for old, new in kept]
    return (
        *_losses(pairs, Sizes.of(export.rows), best, max_shrink),
        *_upheavals(moves),
        *_older(good.written_at, export.written_at),
        *_cut(good, export),
    )


def _losses(
    pairs: Sequence[tuple[Row, Row | None]], now: Sizes, best: Sizes, max_shrink: float
) -> Iterator[Objection]:
    gone = [pair for pair in pairs if pair[1] is None]
    if now.products < best.products * (1 - max_shrink):
        yield Objection(HoldReason.FEWER_PRODUCTS, now.products, best.products, _spread(gone))
        return
    if len(gone) > len(pairs) * max_shrink:
        yield Objection(HoldReason.OTHER_CODES, len(gone), len(pairs), _spread(gone))
    if now.priced < best.priced * (1 - max_shrink):
        lost = [(old, new) for old, new in pairs if is_priced(old) and not is_priced(new)]
        yield Objection(HoldReason.FEWER_PRICES, now.priced, best.priced, _spread(lost))
    # As shares, so that a cut which `max_shrink` allows is not held for the stock that it took.
    share, best_share = now.in_stock / now.products, best.in_stock / best.products
    if share < best_share * (1 - STOCK_LOSS) and _is_many(
        best.in_stock - now.in_stock, best.in_stock
    ):
        lost = [(old, new) for old, new in pairs if _is_in_stock(old) and not _is_in_stock(new)]
        yield Objection(HoldReason.NO_STOCK, now.in_stock, best.in_stock, _spread(lost))


def _upheavals(pairs: Sequence[tuple[Row, Row]]) -> Iterator[Objection]:
    priced = [pair for pair in pairs if all(map(is_priced, pair))]
    for reason, compared, differs in (
        (HoldReason.PRICES, priced, _moved_far),
        (HoldReason.UNITS, pairs, _has_other_unit),
        (HoldReason.NAMES, pairs, _is_another_product),
    ):
        changed = [pair for pair in compared if differs(*pair)]
        if _is_many(len(changed), len(compared)):
            yield Objection(reason, len(changed), len(compared), _spread(changed))


def _older(in_use: datetime, written_at: datetime) -> Iterator[Objection]:
    if written_at < in_use - CLOCK_SLACK:
        yield Objection(HoldReason.OLDER, max(1, round((in_use - written_at) / timedelta(hours=1))))


def _cut(good: Export, export: Export) -> Iterator[Objection]:
    """A price of 129 cut to 12 shows only as a missing line break, which some never write."""
    if good.terminated and not export.terminated and (last := export.rows[-1]) not in good.rows:
        before = next((row for row in good.rows if row.sku == last.sku), None)
        yield Objection(HoldReason.CUT, examples=(ProductChange(before, last),))


def _is_many(count: int, total: int) -> bool:
    return count > MANY * total and (count >= FEW or count == total > 1)


def _price(row: Row) -> Decimal:
    assert row.price
    return row.price


def _moved_far(before: Row, after: Row) -> bool:
    if before.price == after.price:
        return False
    # Rounding alone moves a screw of five centavos by a fifth.
    is_rounding = abs(_price(after) - _price(before)) <= CENTAVO
    return not FAR_FALL <= _price(after) / _price(before) <= FAR_RISE and not is_rounding


def _has_other_unit(before: Row, after: Row) -> bool:
    return before.unit not in ("", after.unit) and plain_words(before.unit) != plain_words(
        after.unit
    )


def _is_another_product(before: Row, after: Row) -> bool:
    """A name may be reworded, but it keeps its first word, or the start of it, somewhere."""
    if before.description == after.description:
        return False
    old, new = ([word[:3] for word in plain_words(row.description)] for row in (before, after))
    return set(old[:1]).isdisjoint(new) and set(new[:1]).isdisjoint(old)


def _spread(pairs: Sequence[tuple[Row, Row | None]]) -> tuple[ProductChange, ...]:
    """Take examples from all over the catalogue, since its first rows are all of one kind."""
    return tuple(
        ProductChange(*pair) for pair in pairs[:: max(1, len(pairs) // EXAMPLES)][:EXAMPLES]
    )
