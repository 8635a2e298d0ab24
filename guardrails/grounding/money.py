"""Recomputes every amount: a price, a line's total, a sum or a difference."""

from decimal import Decimal
from itertools import combinations

from catalog.product import Product, to_centavos
from guardrails.grounding.facts import require
from guardrails.grounding.mentions import Mention
from guardrails.grounding.pieces import Piece
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import WHOLE, RowSet
from guardrails.grounding.vocabulary import Role
from guardrails.verdict import Fault

_SUMS = (Role.TOTAL, Role.PARTIAL)
_LARGEST_QUANTITY = 10**9


def _times(product: Product, quantity: Decimal | None) -> Decimal | None:
    if product.price is None or quantity is None or quantity > _LARGEST_QUANTITY:
        return None
    return to_centavos(product.price * quantity)


class Till:
    """Checks amounts mention by mention, and sums and differences once all are known."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._shelf = reading.shelf
        self._lines: dict[RowSet, Decimal] = {}
        self._sums: list[tuple[Mention, Piece]] = []
        self._differences: list[Piece] = []
        self._counted: dict[RowSet, Decimal] = {}

    def check(self, mention: Mention) -> None:
        amounts = mention.all([Role.MONEY])
        quantity = next(iter(mention.all([Role.QUANTITY])), None)
        if quantity:
            self._check_quantity(mention, quantity, bool(amounts))
        if len(amounts) == 2 and self._is_range(mention, *amounts):
            return
        for amount in amounts:
            if self._shelf.evidence.stale_prices:
                self._reading.reject(Fault.PRICE, amount, "the prices are out of date")
            elif self._is_difference(mention, amount):
                self._differences.append(amount)
            elif quantity is None or not self._is_line_total(mention, amount, quantity):
                self._check_price(mention, amount, quantity)
        if mention.terms and not mention.heads and not amounts:
            prices = {row.listed_price for row in self._shelf.each(mention.rows)}
            if len(prices) == 1 and (price := prices.pop()) and not mention.asks:
                self._lines.setdefault(mention.rows, price)

    def _check_quantity(self, mention: Mention, quantity: Piece, priced: bool) -> None:
        reading, shelf = self._reading, self._shelf
        quote = shelf.evidence.quote
        if quote and quote.priced:
            lines = shelf.holding(n.product for n in quote.priced if n.quantity == quantity.amount)
            require(reading, mention, quantity, lines, Fault.TOTAL, "not this line's quantity")
            return
        asked = quantity.amount in reading.question.quantities
        if not asked and not priced and quantity.amount == mention.described.bit_count():
            quantity.role = Role.OPTION_COUNT  # "os 4 tubos"
            return
        if not asked and not priced:
            reading.reject(Fault.FIGURE, quantity, "nobody asked for this quantity")
        if priced and not mention.has(Role.SOLD_BY):
            words = (piece.key for piece in mention.pieces if piece.role is Role.COUNTER)
            countable = shelf.counted_by(next(words, WHOLE))
            require(
                reading,
                mention,
                quantity,
                countable,
                Fault.UNIT,
                "it does not count the ERP's unit",
            )
        clause = mention.clause_of(quantity)
        if clause.has(Role.HAVE, Role.IN_STOCK) and not clause.has(Role.SHORT):
            enough = shelf.where(lambda row: (row.stock or 0) >= (quantity.amount or 0))
            require(reading, mention, quantity, enough, Fault.STOCK, "more than the stock")
        self._counted[mention.rows] = quantity.amount or Decimal(0)

    def _is_range(self, mention: Mention, low: Piece, high: Piece) -> bool:
        """Whether "de R$ 8 a R$ 23" stands here, and is true over all the matches."""
        between = [p.key for p in mention.pieces if low.end <= p.start < high.start]
        spanned = between in (["a"], ["ate"]) or (
            not between and any(p.key == "entre" for p in mention.pieces)
        )
        if not spanned or self._shelf.evidence.stale_prices:
            return False
        rows = self._shelf.each(mention.described)
        prices = [row.listed_price for row in rows if row.listed_price] or [Decimal(-1)]
        spans = {(found.lowest, found.highest) for found in self._shelf.evidence.searches}
        if self._shelf.complete:
            spans.add((min(prices), max(prices)))
        return (low.amount, high.amount) in spans

    @staticmethod
    def _is_difference(mention: Mention, amount: Piece) -> bool:
        pieces = mention.clause_of(amount).telling
        following = pieces[pieces.index(amount) + 1 :][:1]
        compared = any(piece.role in (Role.CHEAPEST, Role.DEAREST) for piece in following)
        return compared or any(piece.role is Role.DIFFERENCE for piece in pieces)

    def _is_line_total(self, mention: Mention, amount: Piece, quantity: Piece) -> bool:
        rows = self._shelf.where(
            lambda p: _times(p, quantity.amount) == amount.amount, mention.rows
        )
        if rows and amount.amount is not None:
            mention.branches = [rows]
            self._lines[rows] = amount.amount
        return bool(rows)

    def _check_price(self, mention: Mention, amount: Piece, quantity: Piece | None) -> None:
        reading, clause = self._reading, mention.clause_of(amount)
        at = clause.pieces.index(amount)
        beside = [*clause.pieces[max(at - 1, 0) : at], *clause.pieces[at + 1 : at + 3]]
        each = any(
            p.role in (Role.TIMES, Role.EACH, Role.SOLD_BY, Role.UNIT) or p.key == "a"
            for p in beside
        )
        summed = any(cue.start < amount.start for cue in mention.all(_SUMS))
        summed = summed or clause.has(Role.ALL)
        priced = self._shelf.priced_at(amount.amount, mention.rows)
        if quantity and quantity.amount != 1 and not each and len(mention.all([Role.MONEY])) == 1:
            self._sums.append((mention, amount))
        elif (
            summed and not each or (not priced and clause.has(Role.COSTS, *_SUMS) and not quantity)
        ):
            self._sums.append((mention, amount))
        else:
            require(reading, mention, amount, priced, Fault.PRICE, "not this row's price")
            if priced and not quantity and amount.amount is not None:
                self._lines.setdefault(mention.rows, amount.amount)

    def close(self) -> None:
        for mention, amount in self._sums:
            self._check_sum(mention, amount)
        if self._differences:
            spoken = set(self._lines.values())
            asked = {row.listed_price for row in self._shelf.each(self._reading.question.subject)}
            prices = spoken if len(spoken) > 1 else spoken | {p for p in asked if p is not None}
            gaps = {abs(one - other) for one, other in combinations(sorted(prices)[:32], 2)}
            for amount in self._differences:
                if amount.amount not in gaps:
                    self._reading.reject(Fault.TOTAL, amount, "not the difference of the prices")

    def _check_sum(self, mention: Mention, amount: Piece) -> None:
        quote = self._shelf.evidence.quote
        if quote:
            if amount.amount != quote.total:
                self._reading.reject(Fault.TOTAL, amount, "not the quote's total")
            elif quote.partial and not mention.has(Role.PARTIAL):
                self._reading.reject(Fault.TOTAL, amount, "the total is partial, and must say so")
        elif amount.amount not in self._possible_sums(mention):
            kind = Fault.TOTAL if mention.has(*_SUMS, Role.QUANTITY) else Fault.PRICE
            self._reading.reject(kind, amount, "neither this row's price nor the recomputed total")

    def _possible_sums(self, mention: Mention) -> set[Decimal | None]:
        shelf, sums = self._shelf, set[Decimal | None]()
        several = len(self._lines) > 1
        if several and (
            mention.has(*_SUMS, Role.ALL) or mention.first.opener in ("com", "mais", "e")
        ):
            sums.add(sum(self._lines.values(), Decimal(0)))
        if mention.has(Role.ALL) and not mention.has(*_SUMS):
            if all(
                shelf.priced_at(a.amount, rows)
                for rows in mention.branches
                for a in mention.all([Role.MONEY])
            ):
                sums.update(a.amount for a in mention.all([Role.MONEY]))
        if not mention.has(Role.QUANTITY) and not (several and mention.has(*_SUMS)):
            asked = [p.amount for p in self._reading.question.pieces if p.role is Role.QUANTITY]
            counts = [self._counted[mention.rows]] if mention.rows in self._counted else asked
            rows = shelf.each(mention.rows & shelf.counted_by(WHOLE))
            sums.update(_times(row, count) for row in rows for count in counts)
            if not counts and not several:
                sums.update(row.listed_price for row in shelf.each(mention.rows))
            if not several and mention.has(*_SUMS):
                sums.update(line for rows_, line in self._lines.items() if rows_ in self._counted)
        return sums - {None}
