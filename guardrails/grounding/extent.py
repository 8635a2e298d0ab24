"""Recomputes claims about a whole set: the cheapest, the largest, the only ones, how many."""

from collections.abc import Iterator
from fractions import Fraction

from catalog.product import Product
from guardrails.grounding.clauses import Mode
from guardrails.grounding.mentions import Link, Mention, common
from guardrails.grounding.pieces import Piece
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import RowSet, narrow, union
from guardrails.grounding.traits import dimension_of, traits_of
from guardrails.grounding.vocabulary import RANKS, TERMS, VERBS, Role
from guardrails.verdict import Fault
from units.registry import Dimension

_LOWEST = (Role.CHEAPEST, Role.STARTING, Role.SMALLEST)
_BY_SIZE = (Role.SMALLEST, Role.LARGEST)
_LIMITS = (Role.THESE, Role.ALL, Role.OPTION_COUNT)
_POWERS = (Dimension.POWER, Dimension.CV, Dimension.HP)
_SKIPPED_AFTER_ONLY = (
    Role.HAVE,
    Role.FOUND,
    Role.ARTICLE,
    Role.OF,
    Role.COPULA,
    Role.COSTS,
    Role.WITH,
)
_NOT_A_RANGE = (
    Role.MONEY, Role.STOCK_COUNT, Role.REMAIN, Role.RECORD, Role.SOLD_BY, Role.LABEL, Role.PRICE,
    Role.UNIT, Role.STOCK, Role.ANAPHOR,
)  # fmt: skip
_NEARBY = 64  # mentions; one list is never longer


def _sizes(product: Product, powers: bool) -> dict[tuple[Dimension | None, int], Fraction]:
    """Return the row's figures, keyed so that like is compared with like."""
    sizes: dict[tuple[Dimension | None, int], Fraction] = {}
    for attribute in product.attributes:
        if (measure := attribute.measure) and (not powers or dimension_of(measure) in _POWERS):
            place = sum(key[0] is dimension_of(measure) for key in sizes)
            sizes[dimension_of(measure), place] = measure.amount
    return sizes


def _leads(product: Product, rivals: list[Product], cue: Piece) -> bool:
    """Whether no rival beats the product in what the cue compares."""
    best = min if cue.role in _LOWEST else max
    if cue.role not in _BY_SIZE:
        prices = [price for rival in rivals if (price := rival.listed_price) is not None]
        return product.listed_price is not None and product.listed_price == best(
            [*prices, product.listed_price]
        )
    powers = "potente" in cue.key
    others = [_sizes(rival, powers) for rival in rivals if rival is not product]
    for key, mine in _sizes(product, powers).items():
        theirs = [sizes[key] for sizes in others if key in sizes]
        if any(size != mine for size in theirs):
            return best(mine, *theirs) == mine
    return not others


class Extents:
    def __init__(self, reading: Reading, mentions: list[Mention]) -> None:
        self._reading = reading
        self._shelf = reading.shelf
        self._mentions = mentions
        self._spoken = union(m.rows for m in mentions if m.terms and not m.heads)

    def check(self) -> None:
        for at, mention in enumerate(self._mentions):
            for cue in mention.all([Role.OPTION_COUNT]):
                self._check_count(at, cue)
            if mention.first.mode is not Mode.STATE:
                continue
            for cue in mention.all(RANKS):
                self._check_rank(at, cue)
            for cue in mention.all([Role.ONLY, Role.SOLE]):
                self._check_only(at, cue)
            for cue in [] if mention.terms else mention.all([Role.OTHER]):
                self._check_more(mention, cue)
        self._check_implied_rank()

    def _check_implied_rank(self) -> None:
        """Answering "qual o mais barato?" with one product calls it the cheapest."""
        named = [m for m in self._mentions if m.terms and not m.heads and not m.asks]
        if len(named) != 1 or named[0].has(Role.NAME) or any(m.all(RANKS) for m in self._mentions):
            return
        cue = next((piece for piece in self._reading.question.pieces if piece.role in RANKS), None)
        rivals = self._shelf.each(self._asked_for(named[0].rows))
        if cue and not any(_leads(row, rivals, cue) for row in self._shelf.each(named[0].rows)):
            reason = "not the one that the question compares for"
            self._reading.reject(Fault.COMPARISON, named[0].terms[0], reason)

    def _following(self, at: int) -> Iterator[Mention]:
        """The mention, and those of the list or sentence that it opens."""
        mention = self._mentions[at]
        family = {mention}
        yield mention
        for other in self._mentions[at + 1 : at + _NEARBY]:
            if other.heading not in family and other.first.sentence != mention.first.sentence:
                return
            family.add(other)
            yield other

    def _asked_for(self, rows: RowSet) -> RowSet:
        """What the question asked for, as far as these rows are an answer to it."""
        fitting = [t for t in self._reading.question.terms if t.rows & rows == rows and t.rows]
        if fitting:
            return common(fitting, self._shelf.everything)
        return self._shelf.hits if self._reading.question.terms else self._shelf.family(rows)

    def _field(self, at: int, own: list[Piece], rows: RowSet) -> RowSet:
        """The rows among which a superlative or an "único" is claimed."""
        mention, before = self._mentions[at], self._mentions[at - 1] if at else None
        field = mention.scope
        if before and before.first.sentence == mention.first.sentence and not before.singular:
            if before.terms and before.described & rows and not before.has(Role.MONEY):
                field &= before.described
        field = common(own, field)
        if field == self._shelf.everything or not any(term.measures for term in own):
            field &= self._asked_for(rows)
        in_stock = mention.has(Role.IN_STOCK, Role.HAVE) and rows & self._shelf.in_stock
        return field & ~self._shelf.sold_out if in_stock else field

    def _own_terms(self, mention: Mention, cue: Piece) -> list[Piece]:
        """The terms on the cue's side of the verb, which say what is being compared."""
        found: list[Piece] = []
        clauses = mention.clauses[: mention.clauses.index(mention.clause_of(cue)) + 1]
        fronted = clauses[0] is not clauses[-1] and clauses[0].pieces[0].role is Role.OF
        for piece in (
            p for clause in (clauses if fronted else clauses[-1:]) for p in clause.pieces
        ):
            divides = piece.role in (Role.COPULA, Role.COSTS) or (
                piece.role is Role.HAVE and piece.start > cue.start and not found
            )
            if divides and piece.start > cue.start:
                break
            if divides and cue.role is not Role.STARTING:
                found = []
            elif piece.role in TERMS and piece.rows:
                found.append(piece)
        return found

    def _check_rank(self, at: int, cue: Piece) -> None:
        mention, shelf = self._mentions[at], self._shelf
        listed = [m for m in self._following(at) if m.terms and not m.heads]
        own = self._own_terms(mention, cue)
        subject = mention
        if listed and (
            mention.heads
            or (
                len(own) == len(mention.terms)
                and not mention.has(Role.MONEY)
                and mention.link is not Link.SAME
                and mention.clauses[-1].closer not in ("que", "do que")
            )
        ):
            subject = listed[-1] if len(listed) == 2 and listed[0] is mention else listed[0]
        rival = self._rival(at, cue)
        field = rival.rows if rival else self._field(at, own, subject.rows)
        limited = rival is not None or mention.has(*_LIMITS)
        if mention.has(*_LIMITS) and self._spoken.bit_count() > 1 and not rival:
            field = self._spoken
        rivals = shelf.each(field)
        leaders = [row for row in shelf.each(subject.rows) if _leads(row, rivals, cue)]
        if not (limited or shelf.complete):
            leaders = [row for row in leaders if row.listed_price in self._extremes(cue)]
        if not leaders:
            reason = "not so over all the matches"
            self._reading.reject(Fault.COMPARISON, cue, reason)

    def _extremes(self, cue: Piece) -> set[object]:
        searches = [] if cue.role in _BY_SIZE else self._shelf.evidence.searches
        return {rows.lowest if cue.role in _LOWEST else rows.highest for rows in searches} - {None}

    def _rival(self, at: int, cue: Piece) -> Mention | None:
        """The other side of "mais barato que o Tigre"."""
        clause = self._mentions[at].clause_of(cue)
        if clause.closer in ("que", "do que") and at + 1 < len(self._mentions):
            return self._mentions[at + 1]
        before = [piece for piece in clause.telling if piece.start < cue.start]
        comparative = bool(before) and before[-1].role in (*VERBS, Role.MONEY)
        earlier = [m for m in self._mentions[max(at - 4, 0) : at] if m.terms and not m.heads]
        others = [m for m in earlier if not m.rows & self._mentions[at].rows]
        return others[-1] if comparative and others else None

    def _check_only(self, at: int, cue: Piece) -> None:
        mention, shelf = self._mentions[at], self._shelf
        clause = mention.clause_of(cue)
        after = [
            p for p in clause.telling if p.start > cue.start and p.role not in _SKIPPED_AFTER_ONLY
        ]
        next_piece = next((p for p in clause.pieces if p.start > cue.start), None)
        if cue.role is Role.ONLY and (
            (after and after[0].role in _NOT_A_RANGE[:-1])
            or (next_piece and next_piece.key in ("que", "como"))
        ):
            return
        listed = [m for m in self._following(at) if m.terms and not m.heads]
        covered = union(m.rows for m in listed) or self._spoken or mention.rows
        if cue.role is Role.SOLE:
            own = self._own_terms(mention, cue)
        else:
            own = [term for term in mention.terms if term.start < cue.start]
        field = self._field(at, own, covered)
        if mention.has(Role.SOLD_OUT):
            field &= shelf.sold_out
        if field & ~covered or not shelf.complete:
            self._reading.reject(Fault.COMPLETENESS, cue, "other rows match too")

    def _check_count(self, at: int, cue: Piece) -> None:
        mention, shelf = self._mentions[at], self._shelf
        listed = {m.rows for m in self._following(at) if m.terms and not m.heads}
        counts = {size for rows in shelf.evidence.searches for size in (rows.total, len(rows.hits))}
        described = mention.described
        sets = [described, narrow(described, [self._reading.question.subject])]
        if described != shelf.everything and described != shelf.hits and shelf.complete:
            counts = set()
        counts |= {(rows & mask).bit_count() for rows in sets for mask in (-1, shelf.in_stock)}
        if mention.has(Role.THESE, Role.OF):
            counts.add(self._spoken.bit_count())
        if len(listed) > 1 or mention.heads:
            counts.add(len(listed - {mention.rows}) if mention.heads else len(listed))
            counts.add(len(listed - {mention.rows}))
        if cue.amount not in counts:
            self._reading.reject(Fault.COMPLETENESS, cue, "not the number of rows that match")

    def _check_more(self, mention: Mention, cue: Piece) -> None:
        shelf = self._shelf
        claims = mention.has(Role.HAVE, Role.FOUND) and not mention.heads
        if claims and shelf.complete and not shelf.everything & ~self._spoken:
            self._reading.reject(Fault.COMPLETENESS, cue, "no other row was found")
