"""Groups clauses into mentions: runs of text that speak of one product, or of one set."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import Enum, auto

from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.pieces import Piece
from guardrails.grounding.shelf import RowSet, Shelf, union
from guardrails.grounding.vocabulary import FACTS, ORDINALS, RANKS, TERMS, VERBS, Role

_CLAIMS = FACTS | RANKS | TERMS | {
    *ORDINALS, Role.HAVE, Role.FOUND, Role.QUANTITY, Role.OPTION_COUNT, Role.SOLD_BY, Role.EACH,
    Role.ONLY, Role.SOLE, Role.ALL, Role.SAID, Role.UNIT, Role.OTHER, Role.TOTAL, Role.PARTIAL,
    Role.DIFFERENCE, Role.LABEL, Role.STOCK, Role.REMAIN, Role.PRICE, Role.ENOUGH, Role.SHORT,
}  # fmt: skip
_OWN_ASPECTS = (Role.LABEL, Role.PRICE, Role.STOCK, Role.UNIT)
_SINGULAR = ("o", "a", "do", "da", "aquele", "aquela")
_LONGEST_MENTION = 40  # clauses


class Link(Enum):
    NEW = auto()
    SAME = auto()  # "Ela vem com...", "É digital": more on the last subject
    SIBLING = auto()  # "de 20 mm e 25 mm": another value in the last one's place


@dataclass(slots=True, eq=False)
class Mention:
    link: Link
    clauses: list[Clause] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)
    terms: list[Piece] = field(default_factory=list)
    shared: list[Piece] = field(default_factory=list)  # the terms that a sibling takes over
    # Filled in by binding.
    scope: RowSet = 0  # what the headings above allow
    described: RowSet = 0  # what its own words allow, within the scope
    branches: list[RowSet] = field(default_factory=list)  # each must bear out every claim
    heading: "Mention | None" = None
    heads: bool = False

    def add(self, clause: Clause) -> None:
        self.clauses.append(clause)
        self.pieces += clause.pieces
        self.terms += stated_terms(clause)

    def all(self, roles: Collection[Role]) -> list[Piece]:
        return [piece for piece in self.pieces if piece.role in roles]

    def has(self, *roles: Role) -> bool:
        return any(piece.role in roles for piece in self.pieces)

    def clause_of(self, piece: Piece) -> Clause:
        return next(clause for clause in self.clauses if piece in clause.pieces)

    @property
    def first(self) -> Clause:
        return self.clauses[0]

    @property
    def rows(self) -> RowSet:
        return union(self.branches)

    @property
    def asks(self) -> bool:
        return self.first.mode is Mode.ASK

    @property
    def singular(self) -> bool:
        lead = [p for p in self.pieces if not self.terms or p.start < self.terms[0].start]
        return any(piece.role is Role.ANAPHOR or piece.key in _SINGULAR for piece in lead)


def stated_terms(clause: Clause) -> list[Piece]:
    return [term for term in clause.terms if term.rows and not term.echo]


def common(terms: list[Piece], rows: RowSet = -1) -> RowSet:
    for term in terms:
        rows &= term.rows
    return rows


def _lead(clause: Clause) -> list[Piece]:
    """The telling pieces before the clause's first term."""
    terms = clause.terms
    return [piece for piece in clause.telling if not terms or piece.start < terms[0].start]


def _refers_back(clause: Clause) -> bool:
    lead, terms = _lead(clause), stated_terms(clause)
    roles = [piece.role for piece in lead]
    if Role.OTHER in roles or any(role in ORDINALS or role in RANKS for role in roles):
        return False
    if roles[:2] == [Role.WITH, Role.ARTICLE]:
        return False
    if not terms:
        return not clause.has(Role.OPTIONS, Role.OPTION_COUNT, Role.SAID)
    if Role.ANAPHOR in roles or Role.ALL in roles or roles[:1] in ([Role.COPULA], [Role.WITH]):
        return Role.OPTION_COUNT not in roles
    if any(piece.role in _OWN_ASPECTS and not piece.key.endswith("s") for piece in lead):
        return roles[-1] is not Role.OF or Role.COPULA in roles
    possessed = bool(lead) and lead[-1].key == "tem" and terms[0].role is Role.FIGURE
    return possessed or roles[:2] == [Role.THESE, Role.COPULA]


def _introduces(clause: Clause) -> bool:
    """Whether the clause begins with a subject of its own: "e o de 30 m", "tem a Pado"."""
    roles = [piece.role for piece in _lead(clause)]
    if any(role in ORDINALS or role is Role.OTHER for role in roles):
        return True
    if not stated_terms(clause) or _refers_back(clause):
        return False
    named = clause.terms[0].role is Role.NAME
    return named or any(
        role in (Role.ARTICLE, Role.HAVE, Role.FOUND, Role.QUANTITY) for role in roles
    )


def _alike(one: Piece, other: Piece) -> bool:
    if not (one.measures and other.measures) or len(one.measures) != len(other.measures):
        return False
    mine, theirs = one.measures[-1].unit, other.measures[-1].unit
    return mine is None or theirs is None or mine.dimension is theirs.dimension


def _shared_terms(last: Mention, clause: Clause, shelf: Shelf) -> list[Piece] | None:
    """Return what an enumeration's next value keeps of the last mention, if it is one."""
    terms, earlier = stated_terms(clause), [*last.shared, *last.terms]
    if clause.find(VERBS) and not clause.joined:
        return None
    if terms[0].role is Role.FIGURE:
        replaced = [at for at, term in enumerate(earlier) if _alike(term, terms[0])]
        return earlier[: replaced[-1]] if replaced else None
    if not (clause.joined or clause.closer in ("e", "ou", ",")) or (
        last.singular and not last.asks
    ):
        return None
    if len(terms) > 2 or shelf.with_noun(terms[0].key):
        return []
    starts = [p.start for p in last.pieces if p.role in (Role.OF, Role.LABEL, *VERBS)]
    return last.shared or [term for term in earlier if starts and term.start < starts[-1]]


def _repeats_a_fact(last: Mention, clause: Clause, following: Clause | None) -> bool:
    """Whether a second price or count begins here, and so a second product."""
    same_sentence = following and following.sentence == clause.sentence and not following.terms
    coming = [*clause.pieces, *(following.pieces if following and same_sentence else ())]
    return any(
        last.has(role) and any(piece.role is role for piece in coming)
        for role in (Role.MONEY, Role.STOCK_COUNT)
    )


def _start(
    last: Mention | None, clause: Clause, after: Clause | None, shelf: Shelf
) -> Mention | None:
    """Return the mention that this clause begins, or None if it belongs to the last."""
    link = Link.SAME if _refers_back(clause) else Link.NEW
    if (
        last is None
        or last.clauses[-1].sentence != clause.sentence
        or last.first.mode != clause.mode
    ):
        return Mention(link)
    if len(last.clauses) >= _LONGEST_MENTION or (clause.has(Role.ALL) and last.terms):
        return Mention(link)
    if clause.has(Role.TOTAL, Role.PARTIAL, Role.DIFFERENCE) and not clause.terms:
        return Mention(link) if last.has(Role.MONEY) and not last.has(Role.QUANTITY) else None
    if _introduces(clause) and (last.terms or last.has(*ORDINALS, Role.MONEY)):
        return Mention(Link.NEW)
    terms = stated_terms(clause)
    if not terms or link is Link.SAME:
        return None
    if not last.terms:
        return Mention(Link.NEW) if last.has(Role.OPTION_COUNT, Role.OPTIONS) else None
    clashes = not common([*last.shared, *last.terms, *terms])
    if clashes and (shared := _shared_terms(last, clause, shelf)) is not None:
        return Mention(Link.SIBLING, shared=shared)
    return Mention(Link.NEW) if _repeats_a_fact(last, clause, after) else None


def _claims_something(clause: Clause) -> bool:
    if clause.mode is Mode.ASK:
        return bool(stated_terms(clause)) or clause.has(
            Role.MONEY, Role.STOCK_COUNT, Role.OPTION_COUNT
        )
    if clause.mode is not Mode.STATE:
        priced = any(piece.role is Role.MONEY and not piece.echo for piece in clause.pieces)
        return priced and clause.mode is not Mode.CONTRAST
    bound = any(piece.role is Role.LICENSED and piece.rows > 0 for piece in clause.pieces)
    return bound or clause.find(_CLAIMS) is not None


def read_mentions(clauses: list[Clause], shelf: Shelf) -> list[Mention | Clause]:
    """Return the mentions in order, and between them the clauses that claim nothing of a row."""
    found: list[Mention | Clause] = []
    last: Mention | None = None
    for at, clause in enumerate(clauses):
        if not _claims_something(clause):
            found.append(clause)
            last = None if clause.mode in (Mode.DENY, Mode.SILENT) else last
            continue
        after = clauses[at + 1] if at + 1 < len(clauses) else None
        started = _start(last, clause, after, shelf)
        if started or last is None:
            last = started or Mention(Link.NEW)
            found.append(last)
        elif last.link is Link.SAME and not last.terms and _introduces(clause):
            last.link = Link.SAME if last.has(Role.ANAPHOR) else Link.NEW
        last.add(clause)
    return found
