"""Pricing a list: every line ends up priced, waiting for an answer, or not found."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum

from agent.context import Line
from agent.counting import Counting
from agent.targets import terms
from catalog.lexicon import FILLERS
from catalog.product import Kind, Product
from guardrails.evidence import OpenLine, PricedLine, Quote
from index.engine import Index
from index.results import Reason, Suggestion

MOST_OPTIONS = 3


class ListTooLong(ValueError):
    """A list or a message is past the shop's limit."""


class LineStatus(StrEnum):
    PRICED = "priced"
    CHOICE = "choice"  # several products fit
    UNIT = "unit"  # the customer's word does not count the ERP's unit
    NO_PRICE = "no_price"
    NOT_FOUND = "not_found"


@dataclass(frozen=True, slots=True)
class LineState:
    line: Line
    status: LineStatus
    product: Product | None = None
    options: tuple[Product, ...] = ()
    total: int = 0  # all matches, of which the options may be only some
    suggestions: tuple[Suggestion, ...] = ()
    unconfirmed: tuple[str, ...] = ()

    @property
    def products(self) -> tuple[Product, ...]:
        """The rows that a reply shows for this line."""
        return (self.product,) if self.product else self.options[:MOST_OPTIONS]


def collapse(products: Iterable[Product]) -> tuple[Product, ...]:
    """Keep, of rows with one name and unit, those in stock; and of those, one at each price."""
    twins: dict[tuple[str, str], list[Product]] = {}
    for product in products:
        twins.setdefault((product.name.casefold(), product.unit), []).append(product)
    kept: list[Product] = []
    for rows in twins.values():
        stocked = [row for row in rows if row.in_stock] or rows
        priced = [row for row in stocked if row.price] or stocked
        kept += {row.listed_price: row for row in reversed(priced)}.values()
    return tuple(kept)


@dataclass(frozen=True, slots=True)
class Pricer:
    """Prices lines from the catalogue as it is now."""

    index: Index
    counting: Counting
    stale: bool = False

    def settle(self, line: Line) -> LineState:
        if line.sku:
            product = self.index.product(line.sku)
            return self._price(line, product) if product else LineState(line, LineStatus.NOT_FOUND)
        result = self.index.search(line.phrase)
        if not result.hits:
            return LineState(line, LineStatus.NOT_FOUND, suggestions=result.suggestions)
        options = collapse(result.hits)
        complete = result.total <= len(result.hits)
        if complete and (product := self._obvious(line, options)):
            return replace(self._price(line, product), unconfirmed=result.unconfirmed)
        total = len(options) if complete else result.total
        return LineState(
            line, LineStatus.CHOICE, options=options, total=total, unconfirmed=result.unconfirmed
        )

    def _obvious(self, line: Line, options: Sequence[Product]) -> Product | None:
        """The row that a clerk would take without asking, if there is one."""
        if line.counted_in:
            counted = [row for row in options if self.counting.counts(line.counted_in, row.unit)]
            options = counted or options
        options = [row for row in options if row.stock != 0 and row.price] or options
        said = set(terms(line.phrase))
        options = [row for row in options if set(terms(row.name)) <= said] or options
        # The plain row, where each other only adds to it: a joelho, not a joelho com bucha.
        stated = [_specification(row) for row in options]
        common = frozenset.intersection(*stated)
        plain = [row for row, own in zip(options, stated, strict=True) if own == common]
        return plain[0] if len({(row.price, row.unit) for row in plain}) == 1 else None

    def _price(self, line: Line, product: Product) -> LineState:
        line = replace(line, sku=product.sku)
        if product.price is None or self.stale:
            return LineState(line, LineStatus.NO_PRICE, product)
        if not self.counting.counts(line.counted_in, product.unit, only_one=line.quantity == 1):
            return LineState(line, LineStatus.UNIT, product)
        return LineState(line, LineStatus.PRICED, product)


def _specification(product: Product) -> frozenset[str]:
    """Everything that the name states, except the brand."""
    brands = " ".join(attribute.text for attribute in product.stated(Kind.BRAND))
    return frozenset(terms(product.name)).difference(terms(brands), FILLERS)


def equivalents(state: LineState) -> tuple[Suggestion, ...]:
    """The rows that can stand in for a line that is not found, which keep it open."""
    near = (found for found in state.suggestions if found.reason is Reason.EQUIVALENT)
    return tuple(near)[:MOST_OPTIONS]


def quote_of(states: Iterable[LineState], now: datetime, valid_days: int) -> Quote:
    priced, waiting, missing = [], [], []
    for state in states:
        if state.status is LineStatus.NOT_FOUND:
            missing.append(state.line.phrase)
            if equivalents(state):
                waiting.append(OpenLine(state.line.phrase))
        elif state.status is LineStatus.PRICED and state.product:
            priced.append(PricedLine(state.product, state.line.quantity, state.line.phrase))
        else:
            waiting.append(OpenLine(state.line.phrase, state.products, state.total or 1))
    until = now + timedelta(days=valid_days)
    return Quote(tuple(priced), tuple(waiting), tuple(missing), until, valid_days)
