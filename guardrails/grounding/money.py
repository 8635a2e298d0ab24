"""Every amount has to be a row's price, or a sum, a difference or a bound that is recomputed."""

from decimal import Decimal
from itertools import product as combinations

from catalog.product import to_centavos
from guardrails.grounding.mentions import Mention
from guardrails.grounding.pieces import Piece, common
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import BUNDLE, WHOLE, RowSet, narrow, union
from guardrails.grounding.vocabulary import UNITS, Role
from guardrails.verdict import Fault

_LONGEST_SUM = 4  # lines whose rows are still in doubt
_WRONG = "neither this row's price nor the recomputed total"


class Till:
    def __init__(self, reading: Reading) -> None:
        self._reading, self._shelf, self._order = reading, reading.shelf, reading.question.order
        self._lines: dict[RowSet, tuple[Decimal, Decimal]] = {}  # each product's count and total

    def check(self, mention: Mention) -> None:
        amounts, totalled = mention.all(Role.MONEY), False
        for amount in amounts:
            if self._is_difference(mention, amount) or self._is_bound(mention, amount):
                continue
            totalled |= self._is_total(mention, amount)
        for count in mention.all(Role.QUANTITY):
            self._check_quantity(mention, count, totalled)

    def _check_quantity(self, mention: Mention, count: Piece, totalled: bool) -> None:
        reading, clause = self._reading, mention.clause_of(count)
        if totalled or count.amount == 1:
            if count.amount != mention.all(Role.QUANTITY)[0].amount:
                reading.reject(Fault.TOTAL, count, "two quantities for one total")
            if count.amount == 1 and clause.after(count).at(0).role not in UNITS:
                reading.require(mention, count, self._countable(mention), Fault.UNIT, _WRONG)
            return
        amount = mention.find(Role.MONEY)
        priced = (
            amount
            and not mention.after(amount).find(*UNITS)
            and not mention.before(amount).at(-1).key == "a"
        )
        stocked = any(row.stock == count.amount for row in self._shelf.each(mention.rows))
        if (
            mention.find(Role.TIMES)
            or priced
            or not (stocked or reading.question.counts(count.amount))
        ):
            reading.reject(Fault.TOTAL, count, "no total for this quantity is given")

    def _countable(self, mention: Mention) -> RowSet:
        """A quantity may be multiplied only by a price that is known to buy one of it."""
        shelf, count = self._shelf, mention.find(Role.QUANTITY)
        word = mention.after(count).at(0) if count else None
        if word and word.role is Role.SOLD_BY:
            return word.rows
        bundled = word is None or word.kind != "noun"
        return shelf.counted_by(WHOLE) | (shelf.counted_by(BUNDLE) if bundled else 0)

    def _is_total(self, mention: Mention, amount: Piece) -> bool:
        """Check a price or a total, and return whether it was a total."""
        reading, shelf, value = self._reading, self._shelf, amount.amount or Decimal(0)
        clause = mention.clause_of(amount)
        before, after = clause.before(amount), clause.after(amount)
        unit = before.find(*UNITS)
        each = Role.TIMES in (before.at(-1).role, after.at(0).role)
        each |= after.at(after.at(0).key in ("a", "o", "por")).role in UNITS
        each |= unit is not None and before.before(unit).at(-1).role is not Role.QUANTITY
        cues = reading.sentence(clause.sentence).before(amount).all(Role.TOTAL, Role.MONEY)
        summed = (
            (cues and cues[-1].role is Role.TOTAL)
            or after.at(1).role is Role.TOTAL
            or (after.at(0).role is Role.TOTAL
            and after.at(0).key != "=")
        )
        count = mention.find(Role.QUANTITY)
        several = len(mention.branches) > 1 or (
            not mention.terms and max(len(self._lines), len(self._order)) > 1
        )
        if summed and count and len(self._lines) > 1 and value in self._sums(mention):
            return True
        if summed and several and not count:
            if value not in self._sums(mention):
                reading.reject(Fault.TOTAL, amount, _WRONG)
            return True
        asked = (
            [n for n, rows in self._order if rows & mention.rows]
            if summed or not mention.terms
            else []
        )
        for quantity in [] if each else [count.amount or Decimal(0)] if count else asked:
            rows = shelf.where(lambda r: to_centavos((r.price or Decimal(0)) * quantity) == value)  # noqa: B023
            if rows := rows & mention.rows & ~shelf.unpriced:
                reading.require(
                    mention,
                    amount,
                    rows & self._countable(mention),
                    Fault.UNIT,
                    "the ERP's unit is not known to count this",
                )
                self._lines[mention.rows] = (quantity, value)
                return True
        if summed and not each and (count or any(quantity != 1 for quantity in asked)):
            reading.reject(Fault.TOTAL, amount, _WRONG)
        reading.require(mention, amount, shelf.priced_at(value), Fault.PRICE, _WRONG)
        self._lines.setdefault(mention.rows, (Decimal(1), value))
        return False

    def _sums(self, mention: Mention) -> set[Decimal]:
        """What several products come to: as the draft lists them, or as they were ordered."""
        shelf, sums = self._shelf, set[Decimal]()
        as_asked = all(
            n == count
            for rows, (count, _) in self._lines.items()
            for n, asked in self._order
            if asked & rows and sum(bool(a & rows) for _, a in self._order) == 1
        )
        if len(self._lines) > 1 and as_asked:
            return {sum((total for _, total in self._lines.values()), Decimal(0))}
        lines = (
            self._order
            if len(self._order) > 1
            else [(Decimal(1), rows) for rows in mention.branches]
        )
        if 1 < len(lines) <= _LONGEST_SUM and (
            len(self._order) > 1 or self._reading.question.wanted <= 1
        ):
            spoken, countable = (
                union(m.rows for m in self._reading.mentions if m.terms),
                shelf.counted_by(WHOLE),
            )
            totals = (
                [
                    to_centavos(n * p)
                    for p in shelf.prices(narrow(rows, [spoken]) & (countable if n > 1 else -1))
                ]
                for n, rows in lines
            )
            sums = {sum(each, Decimal(0)) for each in combinations(*totals)}
        return sums

    def _is_difference(self, mention: Mention, amount: Piece) -> bool:
        """Check "R$ 9 mais barato" and "a diferença é de R$ 9"."""
        reading, shelf, clause = self._reading, self._shelf, mention.clause_of(amount)
        after = clause.after(amount).at(0)
        directed = after.role in (Role.CHEAPEST, Role.DEAREST)
        if not directed and not clause.find(Role.DIFFERENCE):
            return False
        later = reading.sentence(clause.sentence).after(after)
        rivals = (
            common(later.terms[:1], shelf.everything)
            if directed and clause.closer.endswith("que")
            else 0
        )
        spoken = union(m.rows for m in reading.mentions if m.terms and m is not mention)
        asked = union(term.rows for term in reading.question.terms)
        pair = narrow(
            shelf.everything,
            [
                spoken if spoken.bit_count() > 1 else 0,
                reading.question.subject if reading.question.subject.bit_count() > 1 else asked,
            ],
        )
        mine = shelf.prices(mention.rows if directed else pair)
        theirs = shelf.prices(rivals or (spoken if directed else 0) & ~mention.rows or pair)
        theirs += [
            p.amount
            for p in reading.question.all(Role.MONEY, Role.FIGURE)
            if p.amount and not p.rows
        ]
        sign = -1 if after.role is Role.CHEAPEST else 1
        if not any(sign * (a - b) == amount.amount for a in mine for b in theirs):
            reading.reject(Fault.COMPARISON, amount, "not the difference between these prices")
        after.role = Role.FILLER if directed else after.role
        return True

    def _is_bound(self, mention: Mention, amount: Piece) -> bool:
        """Check "a partir de", "até", and both ends of "de R$ 1 a R$ 9"."""
        reading, amounts = self._reading, mention.all(Role.MONEY)
        leads = [mention.before(other).at(-1).key for other in amounts]
        ranged = len(amounts) == 2 and (
            leads[0] == "entre" or (leads[0] == "de" and leads[1] in ("a", "ate"))
        )
        lead = leads[amounts.index(amount)]
        if not (ranged or lead in ("a partir de", "ate")):
            return False
        low = amount is amounts[0] if ranged else lead != "ate"
        rows = reading.question.prefer(mention.described)
        spans = [
            self._shelf.prices(rows),
            self._shelf.prices(rows & self._shelf.in_stock) if mention.find(Role.IN_STOCK) else [],
        ]
        if not self._shelf.complete:
            searches = (
                self._shelf.evidence.searches
                if mention.described == self._shelf.everything & ~self._shelf.unpriced
                else ()
            )
            spans = [[r.lowest, r.highest] for r in searches if r.lowest and r.highest]
        if amount.amount not in [
            min(s) if low else max(s) for s in spans if len(set(s)) > (not low)
        ]:
            reading.reject(Fault.COMPARISON, amount, "not the end of the range of prices")
        return True
