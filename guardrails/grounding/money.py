"""Every amount has to be a row's price, or a sum, a difference or a bound that is recomputed."""

from decimal import Decimal
from itertools import product as combinations

from catalog.product import to_centavos
from guardrails.grounding.grammar import Stretch
from guardrails.grounding.mentions import Naming
from guardrails.grounding.pieces import Atom, common
from guardrails.grounding.reading import DraftReading
from guardrails.grounding.shelf import BUNDLE, MEASURED, WHOLE, RowSet, narrow, union
from guardrails.grounding.vocabulary import RANKS, TERMS, UNITS, Part
from guardrails.verdict import Fault

_LONGEST_SUM = 4  # lines whose rows are still in doubt
_ONE = Decimal(1)


class Till:
    def __init__(self, reading: DraftReading) -> None:
        self._reading, self._shelf, self._question = reading, reading.shelf, reading.question
        self._lines: dict[RowSet, tuple[Decimal, Decimal]] = {}  # each product's count and total

    def check(self, mention: Naming) -> None:
        totalled = False
        for amount in mention.all(Part.MONEY):
            clause = mention.clause_of(amount)
            earlier = self._reading.sentence(clause.sentence).before(amount)
            summing = [cue.role for cue in earlier.all(Part.TOTAL, Part.MONEY)][-1:] == [Part.TOTAL]
            between = earlier.at(-2).key == "entre"
            gap = self._question.find(Part.DIFFERENCE) and not self._shelf.priced_at(amount.amount)
            facts = {"summing": summing, "between": between, "ordered": self._question.wanted > 1}
            match sort := clause.read("amount", amount, gap=gap, **facts):
                case "" | "sum" if self._adds_the_rest(amount) and (sort or not clause.terms):
                    pass
                case "difference":
                    self._check_difference(mention, amount)
                case "lowest" | "highest":
                    self._check_bound(mention, amount, low=sort == "lowest")
                case _ if sort != "each" and self._is_total(mention, amount, summed=sort == "sum"):
                    totalled = True
                case _:
                    priced = self._shelf.priced_at(amount.amount)
                    if self._is_unnamed() and self._is_in_doubt(mention):
                        priced = 0
                    self._reading.require(mention, amount, priced, Fault.PRICE)
                    self._lines.setdefault(mention.rows, (_ONE, amount.amount or _ONE))
        for count in mention.all(Part.QUANTITY):
            if not self._is_accounted_for(mention, count, totalled):
                self._reading.reject(Fault.TOTAL, count)

    def _adds_the_rest(self, amount: Atom) -> bool:
        """Whether the amount is the sum of the draft's other ones, each a price of one piece."""
        draft = Stretch(self._reading.pieces)
        parts = [part.amount or _ONE for part in draft.all(Part.MONEY) if part is not amount]
        single = self._question.wanted <= 1 and not (draft.find(Part.QUANTITY) or amount.rows)
        return single and len(parts) > 1 and sum(parts) == amount.amount

    def _is_accounted_for(self, mention: Naming, count: Atom, totalled: bool) -> bool:
        """With no total beside it, a quantity may only repeat the order or the stock."""
        if mention.before(count).at(-1).role is Part.SHORT:  # "não dá os 5"
            return count.amount == self._question.wanted and not totalled
        if totalled or count.amount == 1:
            alone = count.amount == mention.all(Part.QUANTITY)[0].amount
            return alone and bool(mention.rows & self._countable(mention))
        amount = mention.find(Part.MONEY)
        at_each = amount and mention.before(amount).at(-1).key == "a"
        if amount and not (at_each or mention.after(amount).find(*UNITS)):
            return False
        stocked = any(row.stock == count.amount for row in self._shelf.each(mention.rows))
        return (stocked or self._question.counts(count.amount)) and not mention.find(Part.TIMES)

    def _countable(self, mention: Naming) -> RowSet:
        """A quantity may be multiplied only by a price that is known to buy one of it."""
        count = mention.find(Part.QUANTITY) or mention.find(Part.STOCK_COUNT)
        word = mention.after(count).at(0) if count else None
        ordered = self._question.find(Part.QUANTITY)
        if ordered and not (word and word.role in (Part.WORD, *UNITS)):
            word = self._question.after(ordered).at(0) if len(self._question.order) == 1 else word
        if word and word.role is Part.SOLD_BY:
            return word.rows
        marks = [WHOLE] + [BUNDLE] * (word is None or word.kind != "noun")
        marks += [MEASURED] * (word is None or word.role not in (Part.WORD, *UNITS))
        pieces = word is not None and (word.kind == "noun" or word.role is Part.EACH)
        return union(map(self._shelf.counted_by, marks)) & ~(self._shelf.packs * pieces)

    def _is_total(self, mention: Naming, amount: Atom, summed: bool) -> bool:
        """Check the amount as a total. If it cannot be one, it is left to be a price."""
        order, count = self._question.order, mention.find(Part.QUANTITY)
        count = count or (mention.find(Part.STOCK_COUNT) if summed else None)  # "tenho 4, que dão"
        listed = not mention.terms and max(len(self._lines), len(order)) > 1
        lone = len(mention.all(Part.MONEY)) == 1 and not self._lines
        summed = summed or (listed and not count and lone)  # "fica R$ 9", of a list
        several = (listed or len(mention.branches) > 1 or mention.find(Part.THESE)) and not count
        closes = count and self._lines.get(mention.rows, (0,))[0] == count.amount  # "+ 2 luvas ="
        if summed and (several or closes) and amount.amount in self._sums(mention):
            return True
        asked = [n for n, rows in order if rows & mention.rows and (summed or not mention.terms)]
        quantities = [count.amount or _ONE] if count else asked
        for quantity in () if summed and several else quantities:
            if rows := self._shelf.priced_at(amount.amount, quantity) & mention.rows:
                if self._is_in_doubt(mention):
                    self._reading.reject(Fault.TOTAL, amount)
                self._reading.require(mention, amount, rows & self._countable(mention), Fault.UNIT)
                self._lines[mention.rows] = (quantity, amount.amount or _ONE)
                return True
        if summed and (several or count or set(asked) - {_ONE}):
            self._reading.reject(Fault.TOTAL, amount)
        return False

    def _is_unnamed(self) -> bool:
        """Whether the draft answers "e ela?" with one amount, and nobody says of what."""
        draft = Stretch(self._reading.pieces)
        named = draft.find(*TERMS, *RANKS) or any(p.rows for p in self._question.described)
        return not named and len(draft.all(Part.MONEY)) == 1

    def _is_in_doubt(self, mention: Naming) -> bool:
        """Whether a lone amount leaves open which of several prices it was worked from."""
        prices = set(self._shelf.prices(self._question.prefer(mention.rows)))
        return len(prices) > 1 and len(mention.all(Part.MONEY)) == 1

    def _sums(self, mention: Naming) -> set[Decimal]:
        """What several products come to: as the draft lists them, or as they were ordered."""
        shelf, lines = self._shelf, self._question.order
        asked = ({n for n, rows in lines if rows & listed} for listed in self._lines)
        counts = (count for count, _ in self._lines.values())
        if len(self._lines) > 1 and all(
            n in each or not each for n, each in zip(counts, asked, strict=True)
        ):
            return {sum((total for _, total in self._lines.values()), Decimal(0))}
        if len(lines) < 2 and self._question.wanted <= 1:
            lines = [(_ONE, rows) for rows in mention.branches]
        spoken, totals = union(m.rows for m in self._reading.mentions if m.terms), []
        for count, rows in lines if 1 < len(lines) <= _LONGEST_SUM else ():
            countable = shelf.everything if count == 1 else shelf.counted_by(WHOLE)
            prices = shelf.prices(narrow(rows, [spoken]) & countable)
            totals.append([to_centavos(count * price) for price in prices])
        return {sum(each, Decimal(0)) for each in combinations(*totals) if each}

    def _check_difference(self, mention: Naming, amount: Atom) -> None:
        """Check "R$ 9 mais barato" and "a diferença é de R$ 9"."""
        reading, shelf, clause = self._reading, self._shelf, mention.clause_of(amount)
        spoken = union(m.rows for m in reading.mentions if m.terms and m is not mention)
        named = union(term.rows for term in self._question.terms)
        both = spoken | mention.rows if spoken and mention.terms else spoken
        pairs = (rows for rows in (both, self._question.subject, named) if rows.bit_count() > 1)
        mine = theirs = next(pairs, shelf.everything)
        cue = clause.after(amount).at(0)
        sign = -1 if cue.role is Part.CHEAPEST else 1
        if cue.role in (Part.CHEAPEST, Part.DEAREST):
            rest = reading.sentence(clause.sentence).after(cue)
            than = rest.terms[:1] if clause.closer.endswith("que") else []
            theirs = common(than, shelf.everything) if than else spoken & ~mention.rows or theirs
            mention.branches = [self._question.prefer(rows) for rows in mention.branches]
            mine, cue.role = mention.rows, Part.FILLER
        guessed = [p.amount for p in self._question.described if p.amount and not p.rows]
        gaps = (a - b for a in shelf.prices(mine) for b in shelf.prices(theirs) + guessed)
        if not any(sign * gap == amount.amount for gap in gaps):
            reading.reject(Fault.COMPARISON, amount)

    def _check_bound(self, mention: Naming, amount: Atom, low: bool) -> None:
        shelf, rows = self._shelf, self._question.prefer(mention.described | mention.rows)
        prices = shelf.prices(rows & shelf.in_stock if mention.find(Part.IN_STOCK) else rows)
        if not shelf.complete:
            whole = shelf.evidence.searches if rows == shelf.everything and prices else ()
            prices = [end for search in whole for end in (search.lowest, search.highest) if end]
        bound = min(prices, default=None) if low else max(prices, default=None)
        if amount.amount != bound or not (low or len(set(prices)) > 1):
            self._reading.reject(Fault.COMPARISON, amount)
