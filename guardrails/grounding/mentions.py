"""Groups clauses into mentions: runs of text that speak of one product, or of one set."""

from dataclasses import dataclass, field
from itertools import groupby, pairwise

from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.grammar import Stretch
from guardrails.grounding.pieces import Atom, common
from guardrails.grounding.shelf import RowSet, union
from guardrails.grounding.vocabulary import FACTS, OWN, RANKS, TERMS, UNITS, VERBS, Part

_ASKED_CLAIMS = (*FACTS, *TERMS, *RANKS, Part.QUANTITY, Part.OPTION_COUNT)
_CLAIMS = (
    *_ASKED_CLAIMS, *OWN, *UNITS, Part.OTHER, Part.ORDINAL, Part.HAVE, Part.FOUND, Part.ONLY,
    Part.ALL, Part.TOTAL, Part.DIFFERENCE, Part.ENOUGH, Part.SHORT, Part.EQUIVALENT, Part.SAME,
)  # fmt: skip
_FRAMING = (Part.MONEY, Part.STOCK_COUNT, Part.IN_STOCK, Part.SOLD_OUT)
_NAMING = ("noun", "brand")
_SINGULAR = ("o", "a", "do", "da", "no", "na", "um", "uma")


@dataclass(slots=True, eq=False)
class Naming(Stretch):
    same: bool = False  # "Ela vem com...", "É digital": more on the last subject
    sibling: bool = False  # "de 20 mm e | 25 mm": another value in the last one's place
    kept: list[Atom] = field(default_factory=list)  # terms taken over from the last mention
    clauses: list[Clause] = field(default_factory=list)
    # Filled in by binding.
    heading: "Naming | None" = None
    heads: bool = False
    scope: RowSet = 0  # what the headings above allow
    described: RowSet = 0  # what its own words allow, within the scope
    branches: list[RowSet] = field(default_factory=list)  # each must bear out every claim

    def clause_of(self, piece: Atom) -> Clause:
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
        lead = self.before(self.terms[0]) if self.terms else self
        return any(piece.role is Part.IT or piece.key in _SINGULAR for piece in lead.pieces)

    def heads_what_follows(self, following: Clause) -> bool:
        last, below = self.last, following.line != self.last.line
        if self.find(Part.MONEY):  # a priced line heads only a list of its own specifications
            return last.closer == ":" and following.listed and bool(following.at(0).measures)
        if last.closer == ":":
            return below or bool(following.terms)
        if self.find(Part.OPTION_COUNT) and not (below or self.find(*FACTS)):  # "Achei dois Arno."
            return bool(self.terms) and last.closer in (".", "!") and len(self.clauses) == 1
        titled = below and not last.listed and not self.find(*FACTS) and self.terms
        item = following.terms and (last.closer not in ".!?" or following.at(0).role in TERMS)
        return bool(titled and (following.listed or item))

    def is_under(self, heading: "Naming", previous: "Naming") -> bool:
        """Whether this is still an item of the heading's list."""
        first, closer = self.first, self.last.closer
        if first.line == heading.last.line:
            return first.sentence == heading.last.sentence + (heading.last.closer in (".", "!"))
        if previous.first.line <= heading.last.line or first.listed:
            return first.listed or not self.asks
        titles = not self.find(Part.MONEY) and (closer == ":" or (first.fresh and heading.heading))
        prose = closer in (".", "!", "?") and (first.fresh or previous.first.listed)
        return not (titles or prose or self.asks or (first.fresh and heading.last.closer != ":"))


def _next_value(last: Naming, clause: Clause) -> Naming | None:
    """In "Arno de 40 cm e 50 cm", 50 cm takes the place of its like, and the rest is kept."""
    term, earlier = clause.terms[0], [*last.kept, *last.terms]
    likes = [at for at, other in enumerate(earlier) if other.alike(term)]
    plain = {term.role, earlier[-1].role} == {Part.WORD} and len(clause.pieces) == 1
    if plain and clause.joined and not (likes or last.same or last.find(Part.IS)):
        likes = [len(earlier) - 1] * ("noun" not in (term.kind, earlier[-1].kind))  # "latão e uva"
    enumerates = clause.joined or clause.closer in ("e", "ou") or last.find(Part.MONEY)
    if (clause.find(*VERBS) or clause.at(0).key in ("para", "pra")) and not clause.joined:
        return None
    if likes and (enumerates or earlier[-1].alike(term) or term.measures):
        kept = earlier[: likes[-1]]
        if len(clause.terms) == 1 and clause.closer not in ("(", ","):  # "verde de 15 m ou preta"
            kept += [t for t in earlier[likes[-1] + 1 :] if t.measures and not term.measures]
        # In "marfim, branco neve e palha", two words are one item of the list.
        item = last.sibling and len(kept) == 1 and kept[0] is last.at(0) and not term.measures
        return Naming(kept=[] if item and kept[0].kind not in _NAMING else kept, sibling=True)
    if (enumerates or clause.closer == ",") and (term.kind == "noun" or not last.singular):
        asides = [piece for part in last.clauses if part.opener == "(" for piece in part.pieces]
        brands = [other for other in earlier if other.kind == "brand" and other not in asides]
        return Naming(kept=[] if term.kind == "noun" else brands, sibling=True)
    return None


def _frame(mention: Naming, rest: Stretch) -> list[Atom]:
    """Return the "30 m" of "De 30 m, tem a verde e a preta", which holds for all that follows."""
    for before, clause in pairwise(mention.clauses):
        if clause.terms and before.closer == ":":
            return mention.before(clause.at(0)).all(*TERMS, *_FRAMING)
    if mention.at(0).role in (Part.IN_STOCK, Part.SOLD_OUT):
        return mention.pieces[:1]
    end = Stretch(rest.pieces[2:]).find(Part.ARTICLE, *VERBS)
    end = rest.at(1) if rest.at(1).role in VERBS else end
    return mention.before(end).all(*TERMS, *_FRAMING) if end and rest.read("frames", end) else []


def _hand_down(sentence: list[Naming]) -> None:
    """A mention escapes a frame only by a "mas", a verb of its own, or a value in its place."""
    frame: list[Atom] = []
    for earlier, mention in pairwise(sentence):
        framed = [] if mention.first.joined else mention.pieces
        frame += _frame(earlier, Stretch(earlier.pieces + framed))
        first, own = mention.first, [piece for piece in mention.pieces if piece.kind]
        if first.read("leaves frame", told=earlier.find(*FACTS)):
            frame = []
        if mention.asks and not earlier.asks and earlier.first.read("fronted"):
            frame = earlier.terms
        own = [] if mention.asks else own
        standing = [piece for piece in frame if not any(map(piece.is_replaced_by, own))]
        mention.kept += standing
        frame = standing if first.at(0).role is Part.OF else frame


def _breaks_off(last: Naming, clause: Clause) -> bool:
    if last.last.sentence != clause.sentence or last.first.mode is not clause.mode:
        return True
    sums = clause.find(Part.TOTAL, Part.DIFFERENCE) and not clause.terms and last.find(Part.MONEY)
    of_all = clause.find(Part.ALL) and last.find(*TERMS, Part.OPTION_COUNT)
    aside = clause.opener in (",", "(") and clause.closer == "e" and not last.find(*VERBS)
    opens = aside or clause.opener == ":" or clause.at(0).role is Part.STOCK_COUNT
    itemises = opens and last.find(Part.ALL, Part.OPTION_COUNT) and clause.terms
    ranks_again = clause.find(*RANKS) and last.find(*RANKS) and last.find(Part.MONEY)
    if sums and not last.find(Part.QUANTITY):
        return True
    return bool(of_all or itemises or ranks_again)


def _second_price(last: Naming, clause: Clause) -> Naming | None:
    """Return the mention of "os preços são R$ 1 | e R$ 2", or of "R$ 1 (azul) | e R$ 2 (verde)"."""
    again = clause.joined and clause.find(Part.MONEY) and last.find(Part.MONEY)
    if not again or last.find(Part.QUANTITY) or any(p.key == "entre" for p in last.pieces):
        return None
    named = last.before(last.all(Part.MONEY)[0]).terms
    return Naming(kept=last.kept + named, sibling=True)


def _start(last: Naming, clause: Clause, rest: list[Clause]) -> Naming | None:
    """Return the mention that a clause begins, or None if the last one goes on."""
    same, after = bool(clause.read("refers back")), rest[0]
    if clause.opener in ("do", "da") and clause.terms:  # "o mesmo preço | do Arno"
        return Naming()
    if _breaks_off(last, clause):
        return Naming(same=same)
    awaited = last.at(0).role is Part.ARTICLE and not last.find(*VERBS, *FACTS)
    if awaited and clause.at(0).role in VERBS and not clause.joined:  # "o Arno (40 cm) | tem em"
        return None
    lists = any(c.joined and c.terms for c in rest if c.sentence == clause.sentence)
    told = last.find(*FACTS) or (last.find(*VERBS) and clause.find(*VERBS))
    apposed = clause.opener == "," and not (lists or told)
    framed = last.at(0).role in (Part.OF, Part.WITH, Part.WITHOUT)
    if not same and clause.read("introduces", apposed=apposed and not framed):
        counted = clause.opener in ("e", "mas") and last.find(Part.OPTION_COUNT)
        if counted or last.find(*TERMS, Part.ORDINAL, Part.MONEY):
            return Naming()
        last.same = last.same and bool(last.find(Part.IT))
    if not clause.terms:
        return _second_price(last, clause)
    of_one = last.same and clause.opener == "e" and any(p.key == "é" for p in last.pieces)
    same = same and not (clause.joined and clause.at(0).role is Part.WITH and after.opener == "(")
    if same or not last.terms or (of_one and not clause.find(Part.ARTICLE, *VERBS, *FACTS)):
        return None
    clashes = not common([*last.kept, *last.terms, *clause.terms], -1)
    if clashes and (value := _next_value(last, clause)):
        return value
    ends_aside = clause.closer == ")" and after.joined
    runs_on = after.sentence == clause.sentence and not (after.terms or ends_aside)
    coming = Stretch(clause.pieces + after.pieces * runs_on)
    repeats = any(last.find(role) and coming.find(role) for role in (Part.MONEY, Part.STOCK_COUNT))
    return Naming() if repeats else None


def read_mentions(clauses: list[Clause]) -> list[Naming | Clause]:
    """Return the mentions in order, and between them the clauses that deny or disclaim."""
    found: list[Naming | Clause] = []
    last: Naming | None = None
    for at, clause in enumerate(clauses, 1):
        if clause.mode not in (Mode.STATE, Mode.ASK):
            found.append(clause)
            last = last if clause.mode is Mode.CONTRAST else None
        elif clause.find(*(_CLAIMS if clause.mode is Mode.STATE else _ASKED_CLAIMS)):
            if last is None:
                found.append(last := Naming(same=bool(clause.read("refers back"))))
            elif started := _start(last, clause, [*clauses[at:], Clause()]):
                found.append(last := started)
            last.clauses.append(clause)
            last.pieces += clause.pieces
    mentions = (part for part in found if isinstance(part, Naming))
    for _, group in groupby(mentions, key=lambda mention: mention.first.sentence):
        _hand_down(list(group))
    return found
