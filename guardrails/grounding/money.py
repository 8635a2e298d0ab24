"""Every amount has to be a row's price, or a sum, a difference or a bound that is recomputed."""

from collections.abc import Iterable
from decimal import Decimal

from catalog.product import to_centavos
from guardrails.grounding.mentions import Naming
from guardrails.grounding.pieces import Atom
from guardrails.grounding.reading import DraftReading
from guardrails.grounding.shelf import BUNDLE, MEASURED, WHOLE, RowSet, narrow, union
from guardrails.grounding.vocabulary import RANKS, TERMS, UNITS, Part
from guardrails.verdict import Fault

_ONE = Decimal(1)


class Till:
    def __init__(self, reading: DraftReading) -> None:
        self._reading, self._shelf, self._question = reading, reading.shelf, reading.question
        self._sums: list[tuple[Naming, Atom]] = []  # their lines may be yet to come
        self._differences: list[tuple[Naming, Atom, Part]] = []
        self._lots: dict[RowSet, Decimal] = {}  # what each line came to

    def check(self, mention: Naming) -> None:
        totalled = False
        for amount in mention.all(Part.MONEY):
            clause = mention.clause_of(amount)
            earlier = self._reading.sentence(clause.sentence).before(amount)
            cues = earlier.all(Part.TOTAL, Part.MONEY)
            sort = clause.read(
                "amount",
                amount,
                gap=self._question.find(Part.DIFFERENCE) and not amount.rows,
                summing=cues and cues[-1].role is Part.TOTAL,
                between=earlier.at(-2).key == "entre",
                ordered=self._question.wanted > 1,
            )
            lots = [p.role for p in earlier.all(Part.QUANTITY, Part.MONEY) if p.amount != 1]
            apart = clause.opener in ("(", "+") and clause.at(0) is amount
            counted = lots[-1:] == [Part.QUANTITY] and not apart  # so it is no price of one
            if sort == "difference":
                cue = clause.after(amount).at(0)
                self._differences.append((mention, amount, cue.role))
                cue.role = Part.FILLER if cue.role in RANKS else cue.role
            elif sort in ("lowest", "highest"):
                self._check_bound(mention, amount, low=sort == "lowest")
            elif sort == "part" and self._is_part(mention, amount):
                totalled = True
            elif sort != "each" and self._is_line(mention, amount, summed=sort == "sum"):
                self._lots[mention.rows], totalled = amount.amount or _ONE, True
            elif sort == "sum" or (sort != "each" and (counted or not amount.rows)):
                self._sums.append((mention, amount))
                totalled = True
            else:
                priced = 0 if self._is_in_doubt(mention) else amount.rows
                self._reading.require(mention, amount, priced, Fault.PRICE)
        for count in mention.all(Part.QUANTITY):
            if not self._is_accounted_for(mention, count, totalled):
                self._reading.reject(Fault.TOTAL, count)

    def close(self) -> None:
        """An amount that is neither a price nor a line has to be what all the lines come to."""
        for difference in self._differences:
            self._check_difference(*difference)
        order, mentions = self._question.order, self._reading.mentions
        priced = [m for m in mentions if m.find(Part.MONEY) and m not in dict(self._sums)]
        products = [m for m in mentions if m.find(*TERMS, Part.QUANTITY) or m in priced]
        products = [m for m in products if not m.heads]
        for mention, amount in self._sums:
            here = [m for m in products if m.sentence == mention.sentence]
            joint = mention in here[1:] and not here[-2].find(Part.MONEY)  # "A e B dão R$ 9"
            lines = {m.branches[-1]: m for m in reversed(here if joint else products)}
            if len(lines) >= max(len(order), 1 + bool(mention.terms)):
                total = self._add(self._line_of(m) for m in lines.values())
            elif len(order) > 1:
                whole, spoken = self._shelf.counted_by(WHOLE), union(lines)
                total = self._add(
                    (n, narrow(r, [spoken]) & (whole if n > 1 else r)) for n, r in order
                )
            else:
                each = self._question.things if len(mention.branches) == 1 else mention.branches
                total = self._add((_ONE, rows) for rows in each if self._question.wanted <= 1)
            lone = mention.all(Part.MONEY, Part.TOTAL) == [amount]
            of_one = mention.terms and lone and not joint
            if of_one or total != amount.amount:
                self._reading.reject(Fault.PRICE if of_one else Fault.TOTAL, amount)

    def _line_of(self, mention: Naming) -> tuple[Decimal, RowSet]:
        """A line's quantity is the one that was ordered, if any was."""
        rows, own = self._question.prefer(mention.branches[-1]), mention.find(Part.QUANTITY)
        asked = [count for count, meant in self._question.order if meant & rows]
        count = own.amount or _ONE if own else asked[0] if asked else _ONE
        fitting = -1 if count == 1 else self._countable(mention)
        return count, rows & fitting if count in asked or not asked else 0

    def _add(self, lines: Iterable[tuple[Decimal, RowSet]]) -> Decimal | None:
        """Return the sum, unless a line leaves its price in doubt."""
        priced = ((n, self._shelf.each(rows & ~self._shelf.unpriced)) for n, rows in lines)
        totals = [{to_centavos(n * (row.price or 0)) for row in rows} for n, rows in priced]
        settled = totals and all(len(total) == 1 for total in totals)
        return sum(map(min, totals), Decimal(0)) if settled else None

    def _is_accounted_for(self, mention: Naming, count: Atom, totalled: bool) -> bool:
        """With no total beside it, a quantity may only repeat the order or the stock."""
        if mention.before(count).at(-1).role is Part.SHORT:  # "não dá os 5"
            return count.amount == self._question.wanted and not totalled
        if totalled or count.amount == 1 or any(p.kind == "lot" for p in mention.pieces):
            alone = count.amount == mention.all(Part.QUANTITY)[0].amount
            return alone and bool(mention.rows & self._countable(mention))
        amount = mention.find(Part.MONEY)
        at_each = amount and mention.before(amount).at(-1).key == "a"
        compared = any(amount is gap for _, gap, _ in self._differences)
        if amount and not (compared or at_each or mention.after(amount).find(*UNITS)):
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

    def _is_line(self, mention: Naming, amount: Atom, summed: bool) -> bool:
        """Whether the amount is the mention's quantity, or the one ordered, times its price."""
        if summed and mention.at(0).role is Part.WITH:  # "com as 2 luvas, dá" adds them on
            return False
        order, count = self._question.order, mention.find(Part.QUANTITY)
        count = count or (mention.find(Part.STOCK_COUNT) if summed else None)  # "tenho 4, que dão"
        alone = mention.terms or len(order) == 1
        implied = summed or not (mention.terms and amount.rows)
        asked = [n for n, rows in order if rows & mention.rows and implied]
        for quantity in [count.amount or _ONE] if count else asked if alone else ():
            if rows := self._shelf.priced_at(amount.amount, quantity) & mention.rows:
                if self._is_in_doubt(mention) or (count and self._may_be_several(mention, count)):
                    self._reading.reject(Fault.TOTAL, amount)
                self._reading.require(mention, amount, rows & self._countable(mention), Fault.UNIT)
                return True
        return False

    def _is_part(self, mention: Naming, amount: Atom) -> bool:
        """Whether a nameless term of "R$ 9 + R$ 2" is a line that was named, or else asked for."""
        named = [*map(self._line_of, self._reading.items)]
        asked = self._question.order or [(_ONE, rows) for rows in self._question.things]
        for count, rows in named or asked:
            whole = rows if count == 1 else rows & self._countable(mention)
            if fitting := self._shelf.priced_at(amount.amount, count) & whole:
                mention.branches = [fitting]
                return True
        return False

    def _may_be_several(self, mention: Naming, count: Atom) -> bool:
        """After two prices, "as duas" is one of each, and not two of one."""
        prices = self._reading.sentence(mention.sentence).before(count).all(Part.MONEY)
        is_pronoun = not mention.terms and mention.before(count).at(-1).key in ("os", "as")
        return is_pronoun and len({price.amount for price in prices}) > 1

    def _is_in_doubt(self, mention: Naming) -> bool:
        """Whether the words also fit a row of another price, which the draft does not give."""
        offered = ~self._shelf.sold_out * bool(mention.find(Part.HAVE, Part.IN_STOCK))
        prices = set(self._shelf.prices(narrow(self._question.prefer(mention.rows), [offered])))
        given = {piece.amount for piece in self._reading.pieces}
        return len(prices) > 1 and not (prices <= given or mention.find(Part.NAME, *RANKS))

    def _check_difference(self, mention: Naming, amount: Atom, cue: Part) -> None:
        """Check "R$ 9 mais barato" and "a diferença é de R$ 9", of two prices and no more."""
        shelf, question, named = self._shelf, self._question, self._reading.items
        here = [m for m in named if m.sentence == mention.sentence]
        near, spoken = (union(question.prefer(m.rows) for m in group) for group in (here, named))
        asked = union(term.rows for term in question.terms if term.kind != "noun")
        groups = (near, spoken, spoken | question.subject, spoken | asked, shelf.everything)
        guessed = {guess.amount for guess in question.all(Part.MONEY) if guess.amount}
        sets = ({*shelf.prices(rows), *guessed} for rows in groups if rows)
        pair = sorted(next((prices for prices in sets if len(prices) > 1), ()))
        own = shelf.prices(question.prefer(mention.rows))
        if self._lots:  # "duas de 15 m" against "uma de 30 m"
            costs = {m.rows: a.amount or _ONE for m in named for a in m.all(Part.MONEY) if a.rows}
            costs |= self._lots
            pair, own = sorted(costs.values()), [costs[r] for r in costs if r & mention.rows]
        ends = {Part.CHEAPEST: pair[:1], Part.DEAREST: pair[1:]}.get(cue, pair)
        if len(pair) != 2 or pair[1] - pair[0] != amount.amount or set(ends).isdisjoint(own):
            self._reading.reject(Fault.COMPARISON, amount)

    def _check_bound(self, mention: Naming, amount: Atom, low: bool) -> None:
        shelf, rows = self._shelf, self._question.prefer(mention.described | mention.rows)
        prices = shelf.prices(rows & shelf.in_stock if mention.find(Part.IN_STOCK) else rows)
        if not shelf.complete:
            whole = shelf.evidence.searches if rows == shelf.everything and prices else ()
            prices = [end for search in whole for end in (search.lowest, search.highest) if end]
        bound = min(prices, default=None) if low else max(prices, default=None)
        if amount.amount != bound or not (low or len(set(prices)) > 1):
            self._reading.reject(Fault.COMPARISON, amount)
