"""Recomputes claims about a whole set: the cheapest, the largest, the only ones, how many."""

from collections.abc import Collection, Iterator

from catalog.lexicon import stem
from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.mentions import Link, Mention
from guardrails.grounding.pieces import Piece, Run, common
from guardrails.grounding.premises import values_of
from guardrails.grounding.ranking import extremes, leads
from guardrails.grounding.reading import Reading
from guardrails.grounding.shelf import RowSet, narrow, union
from guardrails.grounding.vocabulary import RANKS, TERMS, VERBS, Role
from guardrails.verdict import Fault

_LIMITS = (Role.THESE, Role.ALL, Role.OPTION_COUNT)  # "desses três"
_THAN = ("que", "do que")
_GRAMMAR = (*VERBS, Role.ARTICLE, Role.OF, Role.WITH)
# After these, "só" means "merely" and excludes no row: "só R$ 5", "só restam 2".
_MERELY = (
    Role.MONEY, Role.STOCK_COUNT, Role.RECORD, Role.SOLD_BY, Role.PRICE, Role.UNIT,
    Role.STOCK,
)  # fmt: skip
_VARIANTS = ("cor", "tom", "marca", "tamanho", "medida", "volt", "tensao", "bitola", "acabamento")
_MADE_SO = ("existe", "existem", "vem")
_LONGEST_LIST = 64  # mentions


def _compared_terms(mention: Mention, cue: Piece) -> list[Piece]:
    """Return the terms on the cue's side of the verb, which say what is being compared."""
    clause, found = mention.clause_of(cue), list[Piece]()
    fronted = mention.first is not clause and mention.first.pieces[0].role is Role.OF
    for piece in mention.pieces if fronted else clause.pieces:
        late = piece.start > cue.start
        divides = piece.role in (Role.COPULA, Role.COSTS)
        presents = late and piece.role is Role.HAVE and not found
        if late and (divides or presents or piece not in clause.pieces):
            break
        if divides and cue.role is not Role.STARTING:
            found = []
        elif piece.role in TERMS and piece.rows:
            found.append(piece)
    return found


def _share_a_price(mention: Mention, count: Piece) -> bool:
    """Whether this is "temos três opções por R$ 9", which all three have to cost."""
    clause, prices = mention.clause_of(count), mention.all([Role.MONEY])
    if len(prices) != 1 or prices[0] not in clause.after(count) or clause.closer in ("e", "ou"):
        return False
    return clause.before(prices[0])[-1].key in ("por", "a") and not mention.has(*RANKS, Role.THESE)


def _says_how_it_is_made(mention: Mention) -> bool:
    """Whether this is "o Arno só existe em 127 V", which a sold-out row refutes too."""
    verb = mention.first.find(VERBS)
    if verb is None or mention.has(Role.IN_STOCK, Role.STOCK_COUNT):
        return False
    described = verb.role is Role.COPULA and any(t.start < verb.start for t in mention.terms)
    return described or verb.key in _MADE_SO


def _is_same_value(asked: Piece, stated: Piece) -> bool:
    if asked.measures and stated.measures:
        return asked.measures[0].value == stated.measures[0].value or asked.rows == stated.rows
    return stem(asked.key) == stem(stated.key)


def _means_merely(clause: Clause, cue: Piece) -> bool:
    """Whether "só" excludes no row: "só R$ 5", "tenho só a potência", but not "só na cor azul"."""
    after = clause.after(cue)
    head = next((piece for piece in after if piece.role not in _GRAMMAR), None)
    if head and head.role is Role.LABEL:
        named = [piece.role for piece in clause.before(head)[-1:]] == [Role.ARTICLE]
        valued = clause.closer == ":" or any(piece.role in TERMS for piece in after)
        return named and not (valued and head.key.startswith(_VARIANTS))
    next_key = [piece.key for piece in clause.pieces if piece.start > cue.start][:1]
    return bool(head and head.role in _MERELY) or next_key in (["que"], ["como"])


class Extents:
    def __init__(self, reading: Reading, mentions: list[Mention]) -> None:
        self._reading = reading
        self._shelf = reading.shelf
        self._mentions = mentions
        self._spoken = union(mention.rows for mention in mentions if mention.names_a_product)

    def check(self) -> None:
        checks = {
            **dict.fromkeys(RANKS, self._check_rank),
            **dict.fromkeys((Role.ONLY, Role.SOLE), self._check_only),
            Role.OPTION_COUNT: self._check_count,
            Role.OTHER: self._check_more,
        }
        for at, mention in enumerate(self._mentions):
            for cue in mention.all(checks):
                if mention.first.mode is Mode.STATE or cue.role is Role.OPTION_COUNT:
                    checks[cue.role](at, cue)

    def check_pick(self, disclaimed: bool) -> None:
        """Answering "qual o mais barato?" or "qual eu levo?" with one product picks it."""
        named = [m for m in self._mentions if m.names_a_product and not m.asks]
        if len(named) != 1 or named[0].has(Role.NAME) or any(m.find(RANKS) for m in self._mentions):
            return
        question, rows = self._reading.question, named[0].rows
        if cue := question.find(RANKS):
            rivals = self._shelf.each(self._asked_for(rows))
            if not any(leads(row, rivals, cue) for row in self._shelf.each(rows)):
                reason = "not the one that the question compares for"
                self._reading.reject(Fault.COMPARISON, named[0].terms[0], reason)
        elif question.seeks_advice and not disclaimed and not self._shelf.evidence.sizing:
            self._reading.reject(Fault.ATTRIBUTE, named[0].terms[0], "no rule advises this product")

    def _following(self, at: int) -> Iterator[Mention]:
        """The mention, and those of the list or sentence that it opens."""
        mention = self._mentions[at]
        family = {mention}
        yield mention
        for other in self._mentions[at + 1 : at + _LONGEST_LIST]:
            if other.heading not in family and other.first.sentence != mention.first.sentence:
                return
            family.add(other)
            yield other

    def _listed(self, at: int) -> list[Mention]:
        return [mention for mention in self._following(at) if mention.names_a_product]

    def _asked_for(self, rows: RowSet, apart: Collection[Piece] = ()) -> RowSet:
        """What the question asked for, as far as these rows are an answer to it."""
        terms = [term for term in self._reading.question.terms if term not in apart]
        if fitting := [term for term in terms if term.rows and term.rows & rows == rows]:
            return common(fitting, self._shelf.everything)
        return self._shelf.hits if terms else self._shelf.family(rows)

    def _field(
        self, at: int, own: list[Piece], rows: RowSet, apart: Collection[Piece] = ()
    ) -> RowSet:
        """The rows among which a superlative or an "único" is claimed."""
        mention, shelf = self._mentions[at], self._shelf
        own = [term for term in own if term not in apart]
        field = common([*mention.shared, *own], mention.scope)
        for before in self._mentions[max(at - 1, 0) : at]:  # "Entre os cabos, o mais barato..."
            fronts = before.first.sentence == mention.first.sentence and not before.singular
            if fronts and before.terms and before.described & rows and not before.has(Role.MONEY):
                field &= before.described
        if not any(term.measures for term in own):
            field &= self._asked_for(rows, apart)
        answers_have = mention.has(Role.ONLY) and self._reading.question.has(Role.HAVE)
        offers = answers_have or mention.has(Role.IN_STOCK, Role.HAVE, Role.REMAIN)
        made_so = apart and _says_how_it_is_made(mention)
        in_stock = offers and not made_so and rows & shelf.in_stock
        return field & ~shelf.sold_out if in_stock else field

    def _rival(self, at: int, cue: Piece) -> Mention | None:
        """The other side of "mais barato que o Tigre", named or implied."""
        mention = self._mentions[at]
        clause = mention.clause_of(cue)
        if clause.closer in _THAN and at + 1 < len(self._mentions):
            return self._mentions[at + 1]
        comparative = any(p.role in (*VERBS, Role.MONEY) for p in clause.before(cue)[-1:])
        earlier = (m for m in reversed(self._mentions[max(at - 4, 0) : at]) if m.names_a_product)
        return next((m for m in earlier if comparative and not m.rows & mention.rows), None)

    def _ranked(self, at: int, own: list[Piece]) -> Mention:
        """The product that a superlative is said of, which may follow a colon."""
        mention = self._mentions[at]
        others = [other for other in self._listed(at) if other is not mention]
        complete = len(own) < len(mention.terms) or mention.has(Role.MONEY)
        finished = complete or mention.link is Link.SAME or mention.last.closer in _THAN
        return others[0] if others and (mention.heads or not finished) else mention

    def _check_rank(self, at: int, cue: Piece) -> None:
        mention, shelf = self._mentions[at], self._shelf
        own = _compared_terms(mention, cue)
        rows, rival = self._ranked(at, own).rows, self._rival(at, cue)
        if rival is None and cue.key in ("a mais", "a menos"):
            return  # only a difference, which the till recomputes
        limited = rival is not None or mention.has(*_LIMITS)
        if rival:
            field = rival.rows | rows
        elif limited and self._spoken.bit_count() > 1:
            field = self._spoken
        else:
            field = self._field(at, own, rows)
        if field.bit_count() < 2:
            field = shelf.family(rows)
        if field.bit_count() < 2 and not own:  # "o mais caro desses" is so among them all
            field = shelf.hits | rows
        leaders = [row for row in shelf.each(rows) if leads(row, shelf.each(field), cue)]
        if not (limited or shelf.complete):
            leaders = [row for row in leaders if row.listed_price in extremes(shelf.evidence, cue)]
        if not leaders:
            self._reading.reject(Fault.COMPARISON, cue, "not so over all the matches")
        elif shelf.complete and len(shelf.products) < 2:
            self._reading.reject(Fault.COMPARISON, cue, "there is nothing to compare it with")

    def _restricted(self, mention: Mention, cue: Piece) -> list[Piece]:
        """The values that "só" is about, in draft and question. They must not narrow its field."""
        clause, asked = mention.clause_of(cue), self._reading.question.terms
        beside = Run(pieces=[*clause.before(cue)[-1:], *clause.after(cue)])
        if label := beside.find([Role.LABEL]):
            return list(filter(values_of(label), [*mention.terms, *asked]))
        values = [term for term in clause.stated_terms if not self._shelf.with_noun(term.key)]
        focus = [term for term in values if term.start > cue.start][:1]
        if not clause.after(cue) and clause.find(VERBS):  # "tem em branco apenas"
            focus = [term for term in values if term is clause.before(cue)[-1]]
        recites = clause.has(Role.FOUND) and len(mention.terms) > len(clause.terms)
        if not focus or cue.role is Role.SOLE or recites:  # "consta apenas 1 cv, 4 polos"
            return []
        news = [
            v for v in values if v.start > focus[0].start and not self._reading.question.said(v)
        ]
        return focus if news else [*focus, *(t for t in asked if _is_same_value(t, focus[0]))]

    def _check_only(self, at: int, cue: Piece) -> None:
        mention, shelf = self._mentions[at], self._shelf
        clause = mention.clause_of(cue)
        if cue.role is Role.ONLY and _means_merely(clause, cue):
            return
        covered = union(other.rows for other in self._listed(at)) or self._spoken or mention.rows
        before = [term for term in mention.terms if term.start < cue.start]
        own = _compared_terms(mention, cue) if cue.role is Role.SOLE else before
        apart = self._restricted(mention, cue)
        field = self._field(at, own, covered, apart)
        field &= shelf.sold_out if mention.has(Role.SOLD_OUT) else -1
        just_one = cue is clause.pieces[-1] and clause.says("um", "uma")  # "uma lixadeira só"
        if field & ~covered or not shelf.complete or (just_one and field.bit_count() > 1):
            self._reading.reject(Fault.COMPLETENESS, cue, "other rows match too")

    def _check_count(self, at: int, cue: Piece) -> None:
        mention = self._mentions[at]
        counts = self._counts(at, cue)
        if _share_a_price(mention, cue):
            rows = self._shelf.priced_at(mention.all([Role.MONEY])[0].amount, mention.described)
            counts = map(int.bit_count, (rows, rows & self._shelf.in_stock))
        if not any(count == cue.amount for count in counts):
            self._reading.reject(Fault.COMPLETENESS, cue, "not the number of rows that match")

    def _counts(self, at: int, cue: Piece) -> Iterator[int]:
        """Yield each number that "achei três" could truthfully be."""
        mention, shelf = self._mentions[at], self._shelf
        described, clause = mention.described, mention.clause_of(cue)
        if clause.closer == ":":  # what follows is the list itself, and narrows nothing
            heading = [term for term in mention.terms if term.start <= clause.pieces[-1].start]
            described = common(heading, shelf.everything)
        if not mention.terms or described in (shelf.everything, shelf.hits) or not shelf.complete:
            yield from (n for rows in shelf.evidence.searches for n in (rows.total, len(rows.hits)))
        for rows in (described, narrow(described, [self._reading.question.subject])):
            yield from (rows.bit_count(), (rows & shelf.in_stock).bit_count())
        beside = [*clause.before(cue)[-1:], *clause.after(cue)[:1]]
        if mention.has(Role.THESE) or any(piece.role is Role.OF for piece in beside):
            yield self._spoken.bit_count()
        if len(listed := {other.rows for other in self._listed(at)}) > 1:
            yield from (len(listed), len(listed - {mention.rows}))

    def _check_more(self, at: int, cue: Piece) -> None:
        """Check "tem outras cores": there has to be a row that was not spoken of."""
        mention, shelf = self._mentions[at], self._shelf
        if mention.heads or not mention.has(Role.HAVE, Role.FOUND) or not shelf.complete:
            return
        earlier = union(other.rows for other in self._mentions[max(at - _LONGEST_LIST, 0) : at])
        if mention.terms and not earlier:
            exists = mention.described.bit_count() > 1
        elif mention.terms:
            exists = bool(mention.described & ~earlier)
        elif mention.has(Role.LABEL) and self._spoken:  # "outras cores" of the same product
            line = shelf.family(self._spoken, same_brand=mention.has(Role.ANAPHOR))
            exists = bool(line & ~self._spoken)
        else:
            exists = bool(shelf.everything & ~self._spoken)
        if not exists:
            self._reading.reject(Fault.COMPLETENESS, cue, "no other row was found")
