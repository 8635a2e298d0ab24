"""Groups clauses into mentions: runs of text that speak of one product, or of one set."""

from dataclasses import dataclass, field

from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.pieces import Piece, Run, common
from guardrails.grounding.shelf import RowSet, Shelf, union
from guardrails.grounding.tags import Tag
from guardrails.grounding.vocabulary import FACTS, ORDINALS, RANKS, TERMS, VERBS, Role

_CLAIMS = FACTS | RANKS | TERMS | {
    *ORDINALS, Role.HAVE, Role.FOUND, Role.QUANTITY, Role.OPTION_COUNT, Role.SOLD_BY, Role.EACH,
    Role.ONLY, Role.SOLE, Role.ALL, Role.SAID, Role.UNIT, Role.OTHER, Role.TOTAL, Role.PARTIAL,
    Role.DIFFERENCE, Role.LABEL, Role.STOCK, Role.REMAIN, Role.PRICE, Role.ENOUGH, Role.SHORT,
}  # fmt: skip
_OWN_ASPECTS = (Role.LABEL, Role.PRICE, Role.STOCK, Role.UNIT)
_PICKING = frozenset({Role.OTHER, *ORDINALS, *RANKS})
_SUBJECTS = TERMS | {Role.OTHER, *ORDINALS}
_PRESENTING = (Role.ARTICLE, Role.HAVE, Role.FOUND, Role.QUANTITY)
_SINGULAR = ("o", "a", "do", "da", "aquele", "aquela")
_LONGEST_MENTION = 40  # clauses
_LONGEST_VALUE = 2  # terms: "branco gelo"


class Link(Tag):
    NEW: "Link"
    SAME: "Link"  # "Ela vem com...", "É digital": more on the last subject
    SIBLING: "Link"  # "de 20 mm e 25 mm": another value in the last one's place


@dataclass(slots=True, eq=False)
class Mention(Run):
    link: Link
    shared: list[Piece] = field(default_factory=list)  # terms taken over from the last mention
    clauses: list[Clause] = field(default_factory=list)
    terms: list[Piece] = field(default_factory=list)
    # Filled in by binding.
    scope: RowSet = 0  # what the headings above allow
    described: RowSet = 0  # what its own words allow, within the scope
    branches: list[RowSet] = field(default_factory=list)  # each must bear out every claim
    heading: "Mention | None" = None
    heads: bool = False

    def add(self, clause: Clause) -> None:
        self.clauses.append(clause)
        self.pieces += clause.pieces
        self.terms += clause.stated_terms

    def clause_of(self, piece: Piece) -> Clause:
        for clause in self.clauses:
            if piece in clause.pieces:
                return clause
        raise LookupError(f"{piece.key!r} is not in this mention")

    @property
    def first(self) -> Clause:
        return self.clauses[0]

    @property
    def last(self) -> Clause:
        return self.clauses[-1]

    @property
    def rows(self) -> RowSet:
        return self.branches[0] if len(self.branches) == 1 else union(self.branches)

    @property
    def asks(self) -> bool:
        return self.first.mode is Mode.ASK

    @property
    def names_a_product(self) -> bool:
        return bool(self.terms) and not self.heads

    @property
    def singular(self) -> bool:
        lead = self.before(self.terms[0]) if self.terms else self.pieces
        return any(piece.role is Role.ANAPHOR or piece.key in _SINGULAR for piece in lead)


def _refers_back(clause: Clause) -> bool:
    if clause.pieces[0].role is Role.NAME:
        return False
    lead, terms = clause.lead, clause.stated_terms
    roles = [piece.role for piece in lead]
    adds_one = roles[:2] == [Role.WITH, Role.ARTICLE] and clause.opener == ")"
    adds_one |= roles[:2] == [Role.ANAPHOR, Role.LABEL] and Role.ARTICLE in roles  # "nessa cor, o"
    if adds_one or not _PICKING.isdisjoint(roles):
        return False
    if not terms:
        return not clause.has(Role.OPTIONS, Role.OPTION_COUNT, Role.SAID)
    if roles[:2] == [Role.MONEY, Role.COPULA] and roles[-1] in (Role.OF, Role.ARTICLE):
        return False  # "R$ 9 é o preço do de 20 mm"
    if Role.ANAPHOR in roles or Role.ALL in roles or roles[:1] in ([Role.COPULA], [Role.WITH]):
        return Role.OPTION_COUNT not in roles and Role.QUANTITY not in roles
    if any(piece.role in _OWN_ASPECTS and not piece.key.endswith("s") for piece in lead):
        return roles[-1] is not Role.OF or Role.COPULA in roles
    possessed = bool(lead) and lead[-1].key == "tem" and terms[0].role is Role.FIGURE
    return possessed or roles[:2] == [Role.THESE, Role.COPULA]


def _introduces(clause: Clause) -> bool:
    """Whether the clause begins with a subject of its own: "e o de 30 m", "tem a Pado"."""
    if not clause.find(_SUBJECTS):
        return False
    roles = [piece.role for piece in clause.lead]
    if any(role in ORDINALS or role is Role.OTHER for role in roles):
        return True
    if not clause.stated_terms or _refers_back(clause):
        return False
    return clause.terms[0].role is Role.NAME or any(role in _PRESENTING for role in roles)


def _alike(one: Piece, other: Piece) -> bool:
    if not one.measures or len(one.measures) != len(other.measures):
        return False
    mine, theirs = one.measures[-1].unit, other.measures[-1].unit
    return mine is None or theirs is None or mine.dimension is theirs.dimension


def _shared_terms(last: Mention, clause: Clause, shelf: Shelf) -> list[Piece] | None:
    """Return what an enumeration's next value keeps of the last mention, if it is one."""
    terms, earlier = clause.stated_terms, [*last.shared, *last.terms]
    if clause.find(VERBS) and not clause.joined:
        return None
    if terms[0].role is Role.FIGURE:
        replaced = [at for at, term in enumerate(earlier) if _alike(term, terms[0])]
        return earlier[: replaced[-1]] if replaced else None
    enumerates = clause.joined or clause.closer in ("e", "ou", ",")
    if not enumerates or (last.singular and not last.asks):
        return None
    if len(terms) > _LONGEST_VALUE or shelf.with_noun(terms[0].key):
        return []
    starts = [piece.start for piece in last.all((Role.OF, Role.LABEL, *VERBS))]
    if last.has(Role.MONEY):  # a whole description was given, and may be replaced whole
        starts = [start for start in starts if earlier[0].start < start][:1]
    kept = last.shared or [term for term in earlier if starts and term.start < starts[-1]]
    rebranded = shelf.is_brand(terms[0].key)
    return [term for term in kept if not (rebranded and shelf.is_brand(term.key))]


def _shared_across_asides(last: Mention, clause: Clause, shelf: Shelf) -> list[Piece] | None:
    """In "cinza (18 L, R$ 9) e azul (4 L, R$ 3)", azul takes the place of cinza alone."""
    aside = next((part for part in last.clauses if part.opener == "("), None)
    if aside is None or not (clause.joined and clause.closer == "(" and last.has(Role.MONEY)):
        return None
    named = [term for term in (*last.shared, *last.terms) if term.start < aside.pieces[0].start]
    if not named or shelf.identifies(named[-1].key) != shelf.identifies(clause.terms[0].key):
        return None
    return named[:-1]


def _repeats_a_fact(last: Mention, clause: Clause, following: Clause | None) -> bool:
    """Whether a second price or count begins here, and so a second product."""
    coming = [clause]
    ends_an_aside = clause.closer == ")" and following and following.joined
    if (
        following
        and following.sentence == clause.sentence
        and not (following.terms or ends_an_aside)
    ):
        coming.append(following)
    repeated = (role for role in (Role.MONEY, Role.STOCK_COUNT) if last.has(role))
    return any(part.has(role) for role in repeated for part in coming)


def _fronted_terms(last: Mention, clause: Clause) -> list[Piece]:
    """Return the "de parede" of "De parede, o Arno...", which is then claimed of the Arno."""
    fronted = len(last.clauses) == 1 and clause.opener == "," and not last.first.opener
    verb = last.find(VERBS)
    relative = verb is None or (verb.role is Role.FOUND and verb is last.pieces[-1])
    bare = relative and not last.find(FACTS) and last.first.telling[0].role is Role.OF
    return last.terms if fronted and bare else []


def _breaks_off(last: Mention, clause: Clause) -> bool:
    if last.last.sentence != clause.sentence or last.first.mode is not clause.mode:
        return True
    if clause.has(Role.TOTAL, Role.PARTIAL, Role.DIFFERENCE) and not clause.terms:
        return last.has(Role.MONEY) and not last.has(Role.QUANTITY)
    of_all = clause.has(Role.ALL) and (bool(last.terms) or last.has(Role.OPTION_COUNT))
    itemises = clause.opener == ":" and last.has(Role.ALL) and bool(clause.terms)
    return of_all or itemises or len(last.clauses) >= _LONGEST_MENTION


def _start(last: Mention, clause: Clause, after: Clause | None, shelf: Shelf) -> Mention | None:
    """Return the mention that a clause begins in mid-sentence, or None if it goes on."""
    if (last.terms or last.has(*ORDINALS, Role.MONEY)) and _introduces(clause):
        return Mention(Link.NEW, _fronted_terms(last, clause))
    terms = clause.stated_terms
    if not terms and clause.joined and clause.has(Role.MONEY) and last.has(Role.MONEY):
        labelled = after is not None and after.opener == "(" and after.stated_terms
        return Mention(Link.NEW) if labelled else None  # "e de R$ 9 (branco)"
    if not terms or _refers_back(clause):
        return None
    if not last.terms:
        return Mention(Link.NEW) if last.has(Role.OPTION_COUNT, Role.OPTIONS) else None
    clashes = not common([*last.shared, *last.terms, *terms])
    if clashes and (shared := _shared_terms(last, clause, shelf)) is not None:
        return Mention(Link.SIBLING, shared)
    if clashes and (shared := _shared_across_asides(last, clause, shelf)) is not None:
        return Mention(Link.SIBLING, shared)
    return Mention(Link.NEW) if _repeats_a_fact(last, clause, after) else None


def _claims_something(clause: Clause) -> bool:
    if clause.mode is Mode.STATE:
        return bool(clause.find(_CLAIMS)) or any(p.rows > 0 for p in clause.all([Role.LICENSED]))
    if clause.mode is Mode.ASK:
        counts = clause.has(Role.MONEY, Role.STOCK_COUNT, Role.OPTION_COUNT, Role.QUANTITY)
        return counts or bool(clause.stated_terms)
    priced = any(not amount.echo for amount in clause.all([Role.MONEY]))
    return priced and clause.mode is not Mode.CONTRAST


def read_mentions(clauses: list[Clause], shelf: Shelf) -> list[Mention | Clause]:
    """Return the mentions in order, and between them the clauses that do more than state."""
    found: list[Mention | Clause] = []
    last: Mention | None = None
    for clause, after in zip(clauses, [*clauses[1:], None], strict=False):
        if clause.mode not in (Mode.STATE, Mode.ASK):
            found.append(clause)
            last = last if clause.mode is Mode.CONTRAST else None
        if not _claims_something(clause):
            continue
        if last is None or _breaks_off(last, clause):
            last = Mention(Link.SAME if _refers_back(clause) else Link.NEW)
            found.append(last)
        elif started := _start(last, clause, after, shelf):
            last = started
            found.append(last)
        elif not last.terms and not last.has(Role.ANAPHOR) and _introduces(clause):
            last.link = Link.NEW
        last.add(clause)
    return found
