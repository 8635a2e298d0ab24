"""Groups clauses into mentions: runs of text that speak of one product, or of one set."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.grammar import Stretch
from guardrails.grounding.pieces import Atom, common
from guardrails.grounding.shelf import RowSet, union
from guardrails.grounding.vocabulary import FACTS, HELD, OWN, RANKS, TERMS, UNITS, VERBS, Part

_ASKED_CLAIMS = (*FACTS, *TERMS, *RANKS, Part.QUANTITY, Part.OPTION_COUNT)
_CLAIMS = (
    *_ASKED_CLAIMS, *OWN, *UNITS, Part.OTHER, Part.ORDINAL, Part.HAVE, Part.FOUND, Part.ONLY,
    Part.ALL, Part.DIFFERENCE, *HELD, Part.SAME, Part.DIFFERS,
)  # fmt: skip
_FRAMING = (Part.MONEY, Part.STOCK_COUNT, Part.IN_STOCK, Part.SOLD_OUT)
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
    def sentence(self) -> int:
        return self.first.sentence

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

    @property
    def is_a_sentence_apart(self) -> bool:
        return not self.first.listed and self.at(0).role is Part.ARTICLE and self.last.closer == "."

    def heads_what_follows(self, following: Clause) -> bool:
        last, below = self.last, following.line != self.last.line
        if self.find(Part.MONEY):  # a priced line heads only a list of its own specifications
            return last.closer == ":" and following.listed
        if last.closer == ":":
            return below or bool(following.terms)
        announces = last.closer in (".", "!") and self.read("announces")
        titles = below and not last.listed and (following.listed or following.terms)
        stocked = following.listed and not (last.listed or self.terms) and self.find(Part.IN_STOCK)
        return bool(stocked or (self.terms and (announces or titles) and not self.find(*FACTS)))

    def is_under(self, heading: "Naming") -> bool:
        """Whether this is still an item of the heading's list."""
        first = self.first
        if first.line == heading.last.line:
            return first.sentence == heading.last.sentence + (heading.last.closer in (".", "!"))
        titles = self.last.closer == ":" and not self.find(Part.MONEY)
        apart = first.fresh and (heading.last.closer != ":" or self.last.closer in (".", "!"))
        return first.listed or not (titles or apart or self.asks)


def rows_of(mentions: Iterable[Naming]) -> RowSet:
    return union(mention.rows for mention in mentions)


def _next_value(last: Naming, clause: Clause, lists: bool) -> Naming | None:
    """In "Arno de 40 cm e 50 cm", 50 cm takes the place of its like, and the rest is kept."""
    term, earlier = clause.terms[0], [*last.kept, *last.terms]
    likes = [at for at, other in enumerate(earlier) if other.alike(term)]
    # Commas alone make no list: in "o Arno, de 220 V, custa" each word is of one product.
    listed = lists or last.find(*FACTS)
    if not (clause.joined or listed):
        return None
    if likes:
        kept = earlier[: likes[0 if term.kind == "word" and last.find(Part.MONEY) else -1]]
        is_lone = clause.terms == [term] and term.kind != "noun"  # "verde de 15 m ou preta"
        if is_lone and clause.closer not in ("(", ","):
            kept += [t for t in earlier[likes[-1] + 1 :] if t.measures and not term.measures]
        return Naming(kept=kept, sibling=True)
    if clause.opener == "ou" or ((clause.joined or lists) and not last.singular):
        brands = [other for other in earlier if other.kind == "brand" and term.kind != "noun"]
        return Naming(kept=brands, sibling=True)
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
    """A mention escapes a frame only by a "mas" or a value in its place."""
    frame: list[Atom] = []
    for earlier, mention in pairwise(sentence):
        framed = [] if mention.first.joined else mention.pieces
        frame += _frame(earlier, Stretch(earlier.pieces + framed))
        first, own = mention.first, [piece for piece in mention.pieces if piece.kind]
        frame = [] if first.opener == "mas" else frame
        if mention.asks and not earlier.asks and earlier.first.read("fronted"):
            frame = earlier.terms
        own = [] if mention.asks else own
        standing = [piece for piece in frame if not any(map(piece.is_replaced_by, own))]
        mention.kept += standing
        frame = standing if first.at(0).role is Part.OF else frame
        trails = earlier.at(-1) in earlier.terms if first.joined else mention.sibling
        if trails and first.opener not in (";", "que") and not mention.find(*VERBS, *FACTS):
            mention.kept += earlier.all(Part.MONEY)  # "custa R$ 9 em 127 V ou 220 V"


def _breaks_off(last: Naming, clause: Clause) -> bool:
    if last.last.sentence != clause.sentence or last.first.mode is not clause.mode:
        return True
    counts = last.find(Part.ALL, Part.OPTION_COUNT) and clause.terms
    itemises = last.find(Part.MONEY) and not last.terms and clause.read("itemises")
    explains = itemises or (clause.opener == ":" and counts)
    sums = clause.find(Part.TOTAL, Part.DIFFERENCE) and last.find(Part.MONEY)
    of_all = clause.find(Part.ALL) and last.find(*TERMS, Part.OPTION_COUNT)
    return bool(explains or of_all or (sums and not last.find(Part.QUANTITY)))


def _start(last: Naming, clause: Clause, rest: list[Clause]) -> Naming | None:
    """Return the mention that a clause begins, or None if the last one goes on."""
    same, price = bool(clause.read("refers back")), last.find(Part.MONEY)
    if _breaks_off(last, clause):
        return Naming(same=same)
    rest = [other for other in rest if other.sentence == clause.sentence]
    awaited = last.at(0).role is Part.ARTICLE and not last.find(*VERBS, *FACTS)
    if awaited and clause.at(0).role in VERBS and not clause.joined:  # "o Arno (40 cm) | tem em"
        return None
    lists = clause.mode is Mode.ASK or any(c.joined for c in rest)
    framed = last.at(0).role in (Part.OF, Part.WITH, Part.WITHOUT)
    apposed = clause.opener == "," and not (lists or framed or last.find(*FACTS))
    introduces = not same and clause.read("introduces", apposed=apposed)
    if introduces and last.find(*TERMS, Part.ORDINAL, Part.MONEY):
        return Naming()
    last.same = last.same and bool(last.find(Part.IT) or not introduces)
    again = price and clause.find(Part.MONEY)
    if price and again and clause.joined and not clause.terms:  # "R$ 1 (azul) | e R$ 2 (verde)"
        return Naming(kept=last.kept + last.before(price).terms, sibling=True)
    of_one = clause.opener in ("e", ",") and any(p.key == "é" for p in last.pieces)
    if same or not (last.terms and clause.terms) or (of_one and not clause.find(*FACTS)):
        return None
    another = again or (price and clause.opener == ";" and rest and rest[-1].find(Part.MONEY))
    clashes = clause.opener == "ou" or not common([*last.kept, *last.terms, *clause.terms], -1)
    return (clashes and _next_value(last, clause, lists)) or (Naming() if another else None)


def read_mentions(clauses: list[Clause]) -> list[Naming | Clause]:
    """Return the mentions in order, and between them the clauses that deny or disclaim."""
    found: list[Naming | Clause] = []
    last: Naming | None = None
    for at, clause in enumerate(clauses, 1):
        if not clause.affirms:
            found.append(clause)
            last = None
        elif clause.find(*(_CLAIMS if clause.mode is Mode.STATE else _ASKED_CLAIMS)):
            if last is None:
                found.append(last := Naming(same=bool(clause.read("refers back"))))
            elif started := _start(last, clause, clauses[at:]):
                found.append(last := started)
            last.clauses.append(clause)
            last.pieces += clause.pieces
    mentions = (part for part in found if isinstance(part, Naming))
    for _, group in groupby(mentions, key=lambda mention: mention.sentence):
        _hand_down(list(group))
    return found
