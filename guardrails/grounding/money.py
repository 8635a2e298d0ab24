"""Recomputes every amount: a price, a range, a line's total, a sum or a difference."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations

from catalog.product import Product, to_centavos
from guardrails.grounding.mentions import Mention
from guardrails.grounding.pieces import Piece
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import BUNDLE, WHOLE, RowSet
from guardrails.grounding.vocabulary import Role
from guardrails.verdict import Fault

_SUMS = (Role.TOTAL, Role.PARTIAL)
_PER_UNIT = (Role.TIMES, Role.EACH, Role.SOLD_BY, Role.UNIT)
_LARGEST_QUANTITY = 10**9
_MOST_PRICES_COMPARED = 32


def _times(product: Product, quantity: Decimal | None) -> Decimal | None:
    if product.price is None or quantity is None or quantity > _LARGEST_QUANTITY:
        return None
    return to_centavos(product.price * quantity)


def _is_difference(mention: Mention, amount: Piece) -> bool:
    clause = mention.clause_of(amount)
    if not clause.has(Role.CHEAPEST, Role.DEAREST, Role.DIFFERENCE):
        return False
    compared = any(p.role in (Role.CHEAPEST, Role.DEAREST) for p in clause.after(amount)[:1])
    return compared or clause.has(Role.DIFFERENCE)


def _is_instalments(mention: Mention, figure: Piece) -> bool:
    """Whether "em 5x" or "5x de" stands here, which no 5 of the row bears out."""
    pieces = mention.clause_of(figure).pieces
    return [piece.key for piece in pieces if piece.start > figure.start][:2] in (["x"], ["x", "de"])


def _is_contents(mention: Mention, quantity: Piece) -> bool:
    """Whether this is "vem com 2 m²", which tells what a box holds and not what is bought."""
    before, after = mention.before(quantity), mention.after(quantity)
    held = len(before) > 1 and before[-1].role is Role.WITH
    return held and any(unit.role is Role.SOLD_BY for unit in after[:1])


def _is_ceiling(mention: Mention, amount: Piece) -> bool:
    if not mention.says("ate"):
        return False
    lead = [piece.key for piece in mention.clause_of(amount).before(amount)[-2:]]
    return lead[-1:] == ["ate"] or lead == ["ate", "por"]


def _is_per_unit(mention: Mention, amount: Piece) -> bool:
    clause = mention.clause_of(amount)
    beside = [*clause.before(amount)[-1:], *clause.after(amount)[:2]]
    return any(piece.role in _PER_UNIT or piece.key == "a" for piece in beside)


class Till:
    """Checks amounts mention by mention, and sums and differences once all are known."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._shelf = reading.shelf
        self._lines: dict[RowSet, Decimal] = {}  # what each product spoken of adds to a sum
        self._counted: dict[RowSet, Decimal | None] = {}
        self._sums: list[tuple[Mention, Piece]] = []
        self._differences: list[Piece] = []
        self._adding: set[int] = set()  # the sentences that say "juntos" or "somam"

    def check(self, mention: Mention) -> None:
        self._read_stock_aside(mention)
        amounts, quantity = mention.all([Role.MONEY]), mention.find([Role.QUANTITY])
        self._refuse_instalments(mention)
        if mention.has(Role.TOTAL):
            self._adding.add(mention.first.sentence)
        for counted in mention.all([Role.QUANTITY]):
            self._check_quantity(mention, counted)
            if amounts and quantity and counted.amount != quantity.amount:
                self._reading.reject(Fault.TOTAL, counted, "the line has another quantity")
        if len(amounts) == 2 and self._is_range(mention, *amounts):
            return
        totals = [a for a in amounts if quantity and self._is_line_total(mention, a, quantity)]
        for amount in amounts:
            if self._shelf.evidence.stale_prices:
                self._reading.reject(Fault.PRICE, amount, "the prices are out of date")
            elif _is_difference(mention, amount):
                self._differences.append(amount)
            elif _is_ceiling(mention, amount):
                self._check_ceiling(mention, amount)
            elif amount not in totals:
                self._check_price(mention, amount, quantity, bool(totals))
        if mention.names_a_product and not amounts and not mention.asks:
            prices = {row.listed_price for row in self._shelf.each(mention.rows)}
            if len(prices) == 1 and (price := prices.pop()):
                self._lines.setdefault(mention.rows, price)

    def _refuse_instalments(self, mention: Mention) -> None:
        for figure in mention.all([Role.FIGURE]):
            if _is_instalments(mention, figure):
                self._reading.reject(Fault.PROMISE, figure, "nothing allows instalments")

    def _read_stock_aside(self, mention: Mention) -> None:
        """In "R$ 9,90 (8 unidades)", a number that the customer did not ask for is the stock."""
        for clause in mention.clauses[1:] if mention.has(Role.QUANTITY) else ():
            count = clause.find([Role.QUANTITY])
            if count is None or clause.opener == ":":
                continue
            roles = [piece.role for piece in clause.telling if piece.role is not Role.WITH]
            alone = len(roles) == 2 and roles[1] in (Role.EACH, Role.SOLD_BY, Role.UNIT)
            priced = any(piece.role is Role.MONEY for piece in mention.before(count))
            if (
                alone
                and priced
                and not (self._shelf.evidence.quote or self._reading.question.wanted)
            ):
                count.role = Role.STOCK_COUNT

    def _check_quantity(self, mention: Mention, quantity: Piece) -> None:
        reading, shelf, count = self._reading, self._shelf, quantity.amount
        if _is_contents(mention, quantity):
            reading.reject(Fault.UNIT, quantity, "no row says how much it comes with")
        if (quote := shelf.evidence.quote) and quote.priced:
            lines = shelf.holding(line.product for line in quote.priced if line.quantity == count)
            reading.require(mention, quantity, lines, Fault.TOTAL, "not this line's quantity")
            return
        if mention.has(Role.MONEY):
            self._check_counted_unit(mention, quantity)
        elif count not in reading.question.quantities:
            quantity.role = self._role_of_unasked(mention, quantity)
            return
        clause = mention.clause_of(quantity)
        if clause.has(Role.HAVE, Role.IN_STOCK) and not clause.has(Role.SHORT):
            enough = shelf.covering(count or Decimal(0))
            reading.require(mention, quantity, enough, Fault.STOCK, "more than the stock")
        self._counted[mention.rows] = count

    def _role_of_unasked(self, mention: Mention, count: Piece) -> Role:
        """Tell what a number counts when it has no price and the customer did not ask for it."""
        clause = mention.clause_of(count)
        unit = [piece.role for piece in clause.after(count)[:1]]
        if unit == [Role.SOLD_BY]:
            repeated = mention.asks and self._reading.question.said(count)
            return Role.QUANTITY if repeated else Role.STOCK_COUNT
        stocked = self._shelf.where(lambda row: row.stock == count.amount, mention.rows)
        offered = all(p.role in (Role.HAVE, Role.YES, Role.ONLY) for p in mention.before(count))
        if stocked and (mention.asks or (offered and unit == [Role.EACH])):
            return Role.STOCK_COUNT  # "quer levar os 11?"
        return Role.OPTION_COUNT  # "os 4 tubos"

    def _check_counted_unit(self, mention: Mention, quantity: Piece) -> None:
        """500 bricks are not 500 times a price per MIL."""
        after = [piece.role for piece in mention.after(quantity)[:1]]
        if after == [Role.SOLD_BY]:
            return
        counter = mention.find([Role.COUNTER])
        countable = self._shelf.counted_by(counter.key if counter else WHOLE)
        if after != [Role.WORD] and not counter:
            countable |= self._shelf.counted_by(BUNDLE)
        reason = "it does not count the ERP's unit"
        self._reading.require(mention, quantity, countable, Fault.UNIT, reason)

    def _is_range(self, mention: Mention, low: Piece, high: Piece) -> bool:
        """Whether "de R$ 8 a R$ 23" stands here, and is true over all the matches."""
        evidence = self._shelf.evidence
        between = [piece.key for piece in mention.after(low) if piece.start < high.start]
        spanned = between in (["a"], ["ate"]) or (not between and mention.says("entre"))
        if not spanned or evidence.stale_prices:
            return False
        spans = {(rows.lowest, rows.highest) for rows in evidence.searches}
        prices = [p for row in self._shelf.each(mention.described) if (p := row.listed_price)]
        if prices and self._shelf.complete:
            spans.add((min(prices), max(prices)))
        return (low.amount, high.amount) in spans

    def _check_ceiling(self, mention: Mention, amount: Piece) -> None:
        """Check "até R$ 23". Said of one price, it would hint at a lower one."""
        shelf = self._shelf
        rows = mention.described if mention.terms else mention.rows
        prices = {price for row in shelf.each(rows) if (price := row.listed_price)}
        highest = {max(prices)} if len(prices) > 1 and shelf.complete else set()
        if not shelf.complete:
            highest = {found.highest for found in shelf.evidence.searches if found.highest}
        if amount.amount not in highest:
            self._reading.reject(Fault.COMPARISON, amount, "not the highest of several prices")

    def _is_line_total(self, mention: Mention, amount: Piece, quantity: Piece) -> bool:
        total = amount.amount
        rows = self._shelf.where(lambda row: _times(row, quantity.amount) == total, mention.rows)
        if rows and total is not None and not (quantity.amount != 1 and _is_each(mention, amount)):
            mention.branches, self._lines[rows] = [rows], total
            return True
        return False

    def _check_price(
        self, mention: Mention, amount: Piece, quantity: Piece | None, totalled: bool
    ) -> None:
        clause = mention.clause_of(amount)
        priced = self._shelf.priced_at(amount.amount, mention.rows)
        lead = mention.before(amount) if mention.has(*_SUMS) else []
        summed = clause.has(Role.ALL) or any(piece.role in _SUMS for piece in lead)
        summed |= totalled and clause.says("=") and mention.first.opener == "+"
        multiplied = quantity and quantity.amount != 1 and not totalled
        unexplained = not priced and not quantity and clause.has(Role.COSTS, *_SUMS)
        unexplained = unexplained and not clause.has(Role.EACH, Role.UNIT, Role.SOLD_BY)
        if unexplained or ((summed or multiplied) and not _is_per_unit(mention, amount)):
            self._sums.append((mention, amount))
            return
        self._reading.require(mention, amount, priced, Fault.PRICE, "not this row's price")
        if priced and not quantity and amount.amount is not None:
            self._lines.setdefault(mention.rows, amount.amount)

    def close(self) -> None:
        for mention, amount in self._sums:
            self._check_sum(mention, amount)
        gaps = self._gaps() if self._differences else set()
        for amount in self._differences:
            if amount.amount not in gaps:
                self._reading.reject(Fault.TOTAL, amount, "not the difference of the prices")

    def _gaps(self) -> set[Decimal]:
        prices = set(self._lines.values())
        if len(prices) < 2:
            question = self._reading.question
            asked = self._shelf.each(question.subject)
            prices.update(price for row in asked if (price := row.listed_price))
            prices.update(t.amount for t in question.terms if t.role is Role.MONEY and t.amount)
        compared = sorted(prices)[:_MOST_PRICES_COMPARED]
        return {high - low for low, high in combinations(compared, 2)}

    def _check_sum(self, mention: Mention, amount: Piece) -> None:
        reject, quote = self._reading.reject, self._shelf.evidence.quote
        if quote is None and amount.amount not in self._possible_sums(mention, amount):
            kind = Fault.TOTAL if mention.has(*_SUMS, Role.QUANTITY) else Fault.PRICE
            reject(kind, amount, "neither this row's price nor the recomputed total")
        elif quote and amount.amount != quote.total:
            reject(Fault.TOTAL, amount, "not the quote's total")
        elif quote and quote.partial and not mention.has(Role.PARTIAL):
            reject(Fault.TOTAL, amount, "the total is partial, and must say so")

    def _possible_sums(self, mention: Mention, amount: Piece) -> Iterator[Decimal | None]:
        shelf, totals, several = self._shelf, mention.has(*_SUMS), len(self._lines) > 1
        added = mention.has(Role.ALL) or mention.first.opener in ("com", "mais", "e", "+")
        order = self._reading.question.order
        # With quantities asked for, the unit prices do not add up to the total.
        if several and (totals or added) and (self._counted or all(n == 1 for n, _ in order)):
            yield sum(self._lines.values(), Decimal(0))
        if all(count == 1 for count, _ in order):
            yield self._sum_with(mention)
        if len(order) > 1 and not mention.has(Role.QUANTITY):
            yield from self._ordered(mention, order)
            return
        if not totals and all(shelf.priced_at(amount.amount, rows) for rows in mention.branches):
            alike = mention.has(Role.ALL) and len([*shelf.each(mention.rows)]) > 1
            yield amount.amount if alike else None  # "os dois custam R$ 8"
        if mention.has(Role.QUANTITY) or (several and totals):
            return
        count = self._counted.get(mention.rows) or self._reading.question.wanted
        if count:
            yield from (
                _times(row, count) for row in shelf.each(mention.rows & shelf.counted_by(WHOLE))
            )
        elif not several and not mention.has(Role.ALL):
            yield from (row.listed_price for row in shelf.each(mention.rows))
        if totals:
            yield from (line for rows, line in self._lines.items() if rows in self._counted)

    def _sum_with(self, mention: Mention) -> Decimal | None:
        """Return the sum of "juntos, o A e o B saem por", where B has no price of its own."""
        first, own = mention.first, mention.branches[0]
        added = first.opener in ("e", "com", "mais", "+") and first.sentence in self._adding
        if not (added and mention.terms and self._lines) or mention.has(Role.QUANTITY):
            return None
        prices = {row.listed_price for row in self._shelf.each(own)}
        price = prices.pop() if len(prices) == 1 and own not in self._lines else None
        return sum(self._lines.values(), price) if price else None

    def _ordered(self, mention: Mention, order: list[tuple[Decimal, RowSet]]) -> Iterator[Decimal]:
        """Yield the total of the question's own list, or of the line that is spoken of."""
        shelf, lines = self._shelf, dict[RowSet, Decimal]()
        for count, rows in order:
            found = shelf.each(rows & shelf.counted_by(WHOLE))
            if rows.bit_count() == 1 and found and (line := _times(found[0], count)):
                lines[rows] = line
        if mention.terms:
            yield from (line for rows, line in lines.items() if rows & mention.rows)
        elif len(lines) == len(order) and not self._counted:
            yield sum(lines.values(), Decimal(0))


def _is_each(mention: Mention, amount: Piece) -> bool:
    return any(piece.role is Role.EACH for piece in mention.clause_of(amount).after(amount)[:1])
