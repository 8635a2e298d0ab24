"""Groups clauses into mentions: runs of text that speak of one product, or of one set."""

from dataclasses import dataclass, field

from guardrails.grounding.clauses import LINE_ENDS, Clause, Mode, Run
from guardrails.grounding.pieces import Piece, common
from guardrails.grounding.shelf import RowSet, union
from guardrails.grounding.vocabulary import FACTS, RANKS, TERMS, UNITS, VERBS, Role

_COUNTS = (Role.QUANTITY, Role.OPTION_COUNT)
_PICKING = (Role.OTHER, Role.ORDINAL, *RANKS)
_OWN_ASPECTS = (Role.LABEL, Role.PRICE, Role.STOCK, Role.UNIT)
_ASKED_CLAIMS = (*FACTS, *TERMS, *_COUNTS, *RANKS)
_CLAIMS = (
    *_ASKED_CLAIMS, *_PICKING, *_OWN_ASPECTS, *UNITS, Role.HAVE, Role.FOUND, Role.ONLY, Role.ALL,
    Role.TOTAL, Role.DIFFERENCE, Role.ENOUGH, Role.SHORT, Role.EQUIVALENT,
)  # fmt: skip
_PRESENTING = {Role.ARTICLE, Role.HAVE, Role.FOUND, Role.QUANTITY, Role.STOCK_COUNT}
_SINGULAR = ("o", "a", "do", "da", "no", "na", "um", "uma")


@dataclass(slots=True, eq=False)
class Mention(Run):
    same: bool = False  # "Ela vem com...", "É digital": more on the last subject
    kept: list[Piece] = field(default_factory=list)  # the "Arno" of "Arno em branco e | preto"
    sibling: bool = False
    clauses: list[Clause] = field(default_factory=list)
    # Filled in by binding.
    heading: "Mention | None" = None
    heads: bool = False
    described: RowSet = 0  # what its own words allow, under its heading
    branches: list[RowSet] = field(default_factory=list)  # each must bear out every claim

    def clause_of(self, piece: Piece) -> Clause:
        return next(clause for clause in self.clauses if piece in clause.pieces)

    @property
    def first(self) -> Clause:
        return self.clauses[0]

    @property
    def last(self) -> Clause:
        return self.clauses[-1]

    @property
    def rows(self) -> RowSet:
        return union(self.branches)

    @property
    def asks(self) -> bool:
        return self.first.mode is Mode.ASK

    @property
    def singular(self) -> bool:
        lead = self.pieces[: len(self.lead)]
        return any(piece.role is Role.IT or piece.key in _SINGULAR for piece in lead)

    def heads_what_follows(self, following: Clause | None) -> bool:
        if following is None:
            return False
        last, below = self.last, following.line != self.last.line
        if self.find(Role.MONEY):  # a priced line heads only a list of its own specifications
            return (
                below
                and following.listed
                and following.at(0).role is Role.FIGURE
                and last.closer == ":"
            )
        if last.closer == ":":
            return below or bool(following.terms)
        titled = last.closer in LINE_ENDS and not last.listed and not self.find(*FACTS)
        return titled and bool(self.terms) and (following.listed or bool(following.terms))

    def is_under(self, heading: "Mention", previous: "Mention") -> bool:
        """Whether this is still an item of the heading's list."""
        first, closer = self.first, self.last.closer
        if first.line == heading.last.line:
            return first.sentence == heading.last.sentence
        if previous.first.line <= heading.last.line or first.listed:
            return first.listed or not self.asks
        titles = not self.find(Role.MONEY) and (closer == ":" or (first.fresh and heading.heading))
        prose = closer in (".", "!", "?") and (first.fresh or previous.first.listed)
        return not (titles or prose or self.asks or (first.fresh and heading.last.closer != ":"))


def _refers_back(clause: Clause) -> bool:
    lead = clause.lead
    if any(role in _PICKING for role in lead) or (
        lead[:2] == [Role.WITH, Role.ARTICLE] and clause.opener == ")"
    ):
        return False
    if not clause.terms:
        return not clause.find(Role.OPTIONS, Role.OPTION_COUNT)
    if lead[:2] == [Role.MONEY, Role.IS] or any(role in _COUNTS for role in lead):
        return False  # "R$ 9 é o preço do de 20 mm"
    if Role.IT in lead or Role.ALL in lead or lead[:1] in ([Role.IS], [Role.WITH]):
        return True
    if any(piece.key in ("dele", "dela") for piece in clause.pieces):
        return True  # "a tampa dela" would say that one row fits another
    if any(p.role in _OWN_ASPECTS and not p.key.endswith("s") for p in clause.pieces[: len(lead)]):
        return lead[-1] not in (Role.OF, Role.ARTICLE) or Role.IS in lead
    possessed = clause.at(len(lead) - 1).key == "tem" and clause.terms[0].role is Role.FIGURE
    return possessed or lead[:2] == [Role.THESE, Role.IS]


def _introduces(clause: Clause) -> bool:
    """Whether the clause begins with a subject of its own: "e o de 30 m", "tem a Pado"."""
    if Role.ORDINAL in clause.lead or Role.OTHER in clause.lead:
        return True
    if not clause.terms or _refers_back(clause):
        return False
    whole_name = clause.terms[0].role is Role.NAME and " " in clause.terms[0].key
    return whole_name or not _PRESENTING.isdisjoint(clause.lead)


def _next_value(last: Mention, clause: Clause) -> Mention | None:
    """In "Arno de 40 cm e 50 cm", 50 cm takes the place of its like, and the rest is kept."""
    term, earlier = clause.terms[0], [*last.kept, *last.terms]
    likes = [at for at, other in enumerate(earlier) if other.alike(term)]
    enumerates = clause.joined or clause.closer in ("e", "ou") or last.find(Role.MONEY)
    if (clause.find(*VERBS) or clause.at(0).key in ("para", "pra")) and not clause.joined:
        return None
    if likes and (enumerates or earlier[-1].alike(term) or term.measures):
        return Mention(kept=earlier[: likes[-1]], sibling=True)
    if (enumerates or clause.closer == ",") and (term.kind == "noun" or not last.singular):
        return Mention(
            kept=[]
            if term.kind == "noun"
            else [t for t in earlier if t.kind == "brand" != term.kind],
            sibling=True,
        )
    return None


def _fronted(last: Mention, clause: Clause) -> list[Piece]:
    """Return the "verde" of "Em verde, o Sil" and of "Em verde tem o Sil e o Corfio"."""
    opening = [piece for piece in last.first.pieces if piece.role not in (Role.HAVE, Role.FOUND)]
    framed = bool(opening) and opening[0].role is Role.OF
    if (
        framed
        and clause.opener == ","
        and len(last.clauses) == 1
        and not last.find(*FACTS, Role.IS, Role.HAVE)
    ):
        return last.terms
    if clause.find(Role.HAVE, Role.FOUND) or clause.opener not in ("e", ",", "ou"):
        return []
    article = last.first.find(Role.ARTICLE)
    front = (
        last.first.before(article).terms
        if framed and article and last.first.find(Role.HAVE, Role.FOUND)
        else []
    )
    return [
        t for t in last.kept + front if not last.sibling and not any(map(t.alike, clause.terms))
    ]


def _start(last: Mention, clause: Clause, after: Clause | None) -> Mention | None:
    """Return the mention that a clause begins, or None if the last one goes on."""
    sums = clause.find(Role.TOTAL, Role.DIFFERENCE) and not clause.terms and last.find(Role.MONEY)
    of_all = clause.find(Role.ALL) and last.find(*TERMS, Role.OPTION_COUNT)
    itemises = clause.opener == ":" and last.find(Role.ALL, Role.OPTION_COUNT) and clause.terms
    apart = last.last.sentence != clause.sentence or last.first.mode is not clause.mode
    if apart or of_all or itemises or (sums and not last.find(Role.QUANTITY)):
        return Mention(_refers_back(clause))
    if last.find(*RANKS) and last.find(Role.MONEY) and clause.find(*RANKS):
        return Mention()
    if last.find(*TERMS, Role.ORDINAL, Role.MONEY) and _introduces(clause):
        return Mention(kept=_fronted(last, clause))
    if not clause.terms:
        labelled = after is not None and after.opener == "(" and after.terms  # "e R$ 9 (branco)"
        again = clause.joined and clause.find(Role.MONEY) and last.find(Role.MONEY)
        if (
            again
            and not labelled
            and not last.singular
            and not last.find(Role.QUANTITY)
            and last.before(last.all(Role.MONEY)[0]).at(-1).key != "entre"
        ):
            return Mention(kept=last.kept + last.terms, sibling=True)  # "os preços são R$ 1 e R$ 2"
        return Mention() if labelled and again else None
    if _refers_back(clause) or not last.terms:
        return None
    if not common([*last.kept, *last.terms, *clause.terms], -1) and (
        value := _next_value(last, clause)
    ):
        return value
    ends_aside = clause.closer == ")" and after is not None and after.joined
    runs_on = after and after.sentence == clause.sentence and not (after.terms or ends_aside)
    coming = Run(pieces=clause.pieces + (after.pieces if after and runs_on else []))
    repeats = any(last.find(role) and coming.find(role) for role in (Role.MONEY, Role.STOCK_COUNT))
    return Mention() if repeats else None


def read_mentions(clauses: list[Clause]) -> list[Mention | Clause]:
    """Return the mentions in order, and between them the clauses that deny or disclaim."""
    found: list[Mention | Clause] = []
    last: Mention | None = None
    for clause, after in zip(clauses, [*clauses[1:], None], strict=False):
        if clause.mode not in (Mode.STATE, Mode.ASK):
            found.append(clause)
            last = last if clause.mode is Mode.CONTRAST else None
        elif clause.find(*(_CLAIMS if clause.mode is Mode.STATE else _ASKED_CLAIMS)):
            started = _start(last, clause, after) if last else Mention(_refers_back(clause))
            if started:
                found.append(last := started)
            elif last and not last.find(*TERMS, Role.IT) and _introduces(clause):
                last.same = False
            if last:
                last.clauses.append(clause)
                last.pieces += clause.pieces
    return found
