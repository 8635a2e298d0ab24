"""Groups pieces into clauses, and tells stating from asking, denying and not knowing."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby

from guardrails.grounding.pieces import Piece
from guardrails.grounding.plain import EMOJI, LINE, NOD, PARAGRAPH
from guardrails.grounding.vocabulary import FACTS, RANKS, STATING, TERMS, VERBS, Role

NOTHING = Piece(Role.BREAK, "", 0, 0)
LINE_ENDS = (LINE, PARAGRAPH)
DENIALS = (Role.NOT_FOUND, Role.LACK)

_SENTENCE_ENDS = (".", "!", "?", EMOJI, NOD, *LINE_ENDS)
_ASIDES = (Role.FILLER, Role.RECORD, Role.NOW, Role.TALK, Role.CUSTOMER)
_CUES = (Role.OFFER, Role.WH, Role.ABOUT)
# What a record can be silent on.
_ASPECTS = (Role.TOPIC, Role.PERFORMS, Role.PROMISE, Role.LABEL, Role.PRICE, Role.STOCK, Role.UNIT)
_INFORMATION = ("info", "dado", "especific", "detalhe", "isso", "mencao")
_TAGS = (
    "ta",
    "ta bom",
    "ta bem",
    "tudo bem",
    "ok",
    "certo",
    "beleza",
    "viu",
    "sabe",
    "sabia",
    "combinado",
)
_IMPERSONAL = ("nao tem", "nao ha", "nao existe")


class Mode(Enum):
    STATE = auto()
    ASK = auto()  # a question, or an offer to find out
    DENY = auto()  # "não achei X"
    SILENT = auto()  # "o cadastro não informa X"
    CONTRAST = auto()  # "não 110"


@dataclass(slots=True, eq=False)
class Run:
    """Pieces that are read together."""

    pieces: list[Piece] = field(default_factory=list, kw_only=True)

    def all(self, *roles: Role) -> list[Piece]:
        return [piece for piece in self.pieces if piece.role in roles]

    def find(self, *roles: Role) -> Piece | None:
        return next((piece for piece in self.pieces if piece.role in roles), None)

    def before(self, piece: Piece) -> "Run":
        return Run(pieces=[other for other in self.pieces if other.start < piece.start])

    def after(self, piece: Piece) -> "Run":
        return Run(pieces=[other for other in self.pieces if other.start > piece.start])

    def at(self, place: int) -> Piece:
        return self.pieces[place] if -len(self.pieces) <= place < len(self.pieces) else NOTHING

    @property
    def terms(self) -> list[Piece]:
        return self.all(*TERMS)

    @property
    def lead(self) -> list[Role]:
        """The roles before the first term."""
        first = self.find(*TERMS)
        return [piece.role for piece in (self.before(first) if first else self).pieces]


@dataclass(slots=True, eq=False)
class Clause(Run):
    opener: str = ""  # the mark or conjunction before it; empty at the start of a sentence
    sentence: int = 0
    line: int = 0
    listed: bool = False  # on a bulleted line
    fresh: bool = False  # the first after a blank line
    closer: str = ""
    asides: list[Piece] = field(default_factory=list)  # wording that takes no part in a claim
    mode: Mode = Mode.STATE
    in_question: bool = False
    inquiring: bool = False  # goes on with the "se ..." of the clause before

    @property
    def joined(self) -> bool:
        return self.opener in ("e", "ou", "nem", "+", "/")

    def aside(self, *roles: Role) -> Piece | None:
        return next((piece for piece in self.asides if piece.role in roles), None)

    def set_aside(self, piece: Piece) -> None:
        self.pieces.remove(piece)
        self.asides.append(piece)


def _opens_clause(last: Piece, piece: Piece, after: Piece) -> bool:
    """Whether a new subject or a new statement begins here with no mark before it."""
    if piece.role is Role.NOT:
        return last.role in (*TERMS, Role.MONEY, Role.THAT) and after.role is not Role.BREAK
    if piece.key == "=":
        return True
    if piece.role is Role.THAT and after.role in (Role.IS, Role.COSTS):
        return last.role in (*TERMS, Role.IT)
    likens = piece.role is Role.THAT and last.role in RANKS
    adds = piece.key in ("com", "mais", "quanto") and last.role in (*TERMS, Role.DIFFERENCE)
    return (likens or adds) and after.role is Role.ARTICLE


def _cut(pieces: list[Piece]) -> Iterator[Clause]:
    clause = Clause()
    for piece, after in zip([*pieces, NOTHING], [*pieces[1:], NOTHING, NOTHING], strict=False):
        said = bool(clause.pieces or clause.asides)
        if piece.key == "nem" and not said and not clause.opener:
            piece.role = Role.NOT_FOUND  # "Nem a cor nem o peso constam"
        if piece.role is Role.BUT and piece.key.endswith("sim") and after.role is Role.BREAK:
            piece.role = Role.YES  # "não diz, mas sim."
        cuts = piece.role in (Role.BREAK, Role.AND, Role.BUT)
        if cuts or _opens_clause(clause.at(-1), piece, after):
            if said:
                clause.closer = piece.key
                yield clause
            new_line, ends = piece.key in LINE_ENDS, piece.key in _SENTENCE_ENDS
            clause = Clause(
                "" if ends or not (said or clause.opener) else piece.key,
                clause.sentence + ends,
                clause.line + new_line,
                listed=clause.listed and not new_line,
                fresh=piece.key == PARAGRAPH or (clause.fresh and not said),
                pieces=[piece] if piece.role in (Role.NOT, Role.TOTAL) else [],
            )
        elif piece.role is Role.BULLET:
            clause.listed = True
        else:
            (clause.asides if piece.role in _ASIDES else clause.pieces).append(piece)


def _denial_mode(clause: Clause, cue: Piece) -> Mode:
    """Tell a missing product from a missing detail, and both from "ela não tem rosca"."""
    if clause.find(Role.SAID):
        return Mode.DENY
    if any(
        word.startswith(_INFORMATION)
        for p in clause.pieces + clause.asides
        for word in p.key.split()
    ):
        return Mode.SILENT
    aspect, before = clause.find(*_ASPECTS), clause.before(cue)
    if cue.role is Role.LACK and not clause.aside(Role.RECORD):
        owner = before.find(Role.IT, Role.THESE) or any(term.rows for term in before.terms)
        feature = (owner and clause.after(cue).terms) or clause.find(*_ASPECTS[:4])
        if (
            feature
            if cue.key in _IMPERSONAL
            else clause.find(Role.PROMISE) and cue.key != "nao tenho"
        ):
            return Mode.CONTRAST
    if clause.after(cue).find(Role.WH, Role.ABOUT):
        return Mode.SILENT
    if aspect is None or (aspect.role is Role.STOCK and cue.role is Role.LACK):
        return Mode.DENY
    valued = aspect.role is Role.LABEL and not all(term.rows for term in clause.terms)
    pointed = clause.before(aspect).at(-1).role in (Role.IT, Role.OTHER)  # "essa medida"
    return Mode.DENY if valued or (pointed and aspect.role is Role.LABEL) else Mode.SILENT


def _own_mode(clause: Clause, conversing: bool) -> Mode:
    """`conversing`: the sentence asks, offers or disclaims somewhere."""
    if (none := clause.find(Role.NONE)) and not clause.find(*DENIALS, Role.SILENT, Role.OFFER):
        specifies = clause.find(*STATING, Role.NOT) and not clause.find(Role.IN_STOCK)
        none.role = Role.NOT if specifies else Role.NOT_FOUND
    if clause.find(Role.SILENT):
        return Mode.SILENT
    if cue := clause.find(*DENIALS):
        return _denial_mode(clause, cue)
    if clause.find(Role.NOT):
        unsaid = clause.find(*_ASPECTS) and not clause.find(*TERMS, *VERBS)
        recorded = clause.find(*_ASPECTS) and clause.aside(Role.RECORD) and not clause.terms
        return Mode.SILENT if recorded or (unsaid and clause.opener == "mas") else Mode.CONTRAST
    if clause.lead[:2] == [Role.WITHOUT, Role.LABEL] and clause.aside(Role.RECORD):
        return Mode.SILENT  # "sem comprimento informado"
    verb, talk = clause.find(*STATING), clause.aside(Role.TALK) or clause.find(Role.PERSON)
    if (cue := clause.find(*_CUES)) and (verb is None or cue.start < verb.start):
        return Mode.ASK
    if clause.in_question:
        chooses = "ou" in (clause.opener, clause.closer) and not clause.find(*FACTS)
        closes = clause.closer == "?" and (talk or clause.at(0).role is Role.PERFORMS)
        if chooses or closes or (not clause.terms and (talk or clause.closer == "?")):
            return Mode.ASK
    talks = conversing and talk and (verb is None or talk.start < verb.start)
    return Mode.ASK if talks and (clause.in_question or not clause.terms) else Mode.STATE


def _goes_on(last: Clause, clause: Clause) -> bool:
    """Whether a clause only adds to the list that the one before denies or asks about."""
    if last.mode in (Mode.STATE, Mode.CONTRAST) or clause.find(*FACTS):
        return False
    if clause.mode is Mode.DENY:
        return last.mode is Mode.SILENT and not clause.find(*TERMS, Role.SAID)
    if clause.mode is Mode.ASK:
        return clause.joined and (
            clause.at(0).role in (Role.WH, Role.ABOUT) or clause.opener == "ou"
        )
    states = clause.find(*VERBS, Role.PERFORMS, Role.YES, Role.IT)
    states = states and clause.opener not in ("ou", "nem")
    if clause.mode is not Mode.STATE or states or clause.at(0).role is Role.ONLY:
        return False
    if last.mode is Mode.ASK:
        return clause.joined or clause.opener in (",", ":", "(")
    return clause.joined or (clause.opener in (",", "(") and not clause.terms)


def _fronts(clause: Clause, following: Clause) -> bool:
    """Whether this is the topic of what follows: "Se é bivolt, o cadastro não diz"."""
    if clause.mode not in (Mode.STATE, Mode.ASK) or clause.find(*FACTS, Role.YES, Role.SOFT_YES):
        return False
    opens = clause.inquiring or clause.at(0).role in (Role.ABOUT, Role.WH)
    if following.mode in (Mode.SILENT, Mode.DENY):
        bare = not following.find(*TERMS, Role.OTHER)
        if following.opener != ",":  # "Busquei X, mas não achei"
            return opens and bare and following.mode is Mode.DENY
        return opens or (bare and bool(clause.pieces) and not clause.find(*VERBS))
    return (
        opens
        and following.opener == ","
        and bool(following.find(Role.PERSON) and clause.find(*_ASPECTS))
    )


def _pair_prices(sentence: list[Clause]) -> None:
    """Read "A e B, por R$ 1 e R$ 2, respectivamente" as "A por R$ 1 e B por R$ 2"."""
    prices = [(clause, price) for clause in sentence for price in clause.all(Role.MONEY)]
    named = [clause for clause in sentence if clause.terms][-len(prices) :]
    if len(named) == len(prices) > 1 and named[-1].terms[-1].start < prices[0][1].start:
        for product, (clause, price) in zip(named, prices, strict=True):
            clause.pieces.remove(price)
            product.pieces.append(price)


def _settle(sentence: list[Clause]) -> list[Clause]:
    if any(piece.key == "respectivamente" for clause in sentence for piece in clause.asides):
        _pair_prices(sentence)
    last_words = [piece.key for piece in sentence[-1].pieces + sentence[-1].asides]
    tagged = len(last_words) == 1 and last_words[0] in _TAGS  # "Já anoto, tá?" asks nothing
    asked = sentence[-1].closer == "?" and not tagged
    conversing = asked or any(clause.find(Role.OFFER, Role.SILENT) for clause in sentence)
    settled: list[Clause] = []
    for clause in sentence:
        clause.in_question = asked or clause.closer == "?"
        clause.mode = _own_mode(clause, conversing)
        if settled and _fronts(settled[-1], clause):
            while True:
                front = settled.pop()
                clause.pieces[:0], clause.asides[:0] = front.pieces, front.asides
                clause.opener = front.opener
                if not (front.joined and settled and settled[-1].mode is Mode.ASK):
                    break  # else it is "sobre X e Y,"
            searched = clause.mode is Mode.DENY and not clause.find(*_ASPECTS)
            clause.mode = Mode.DENY if searched else _own_mode(clause, conversing)
        elif settled and _goes_on(last := settled[-1], clause):
            clause.mode = last.mode
            clause.inquiring = clause.joined and (last.inquiring or bool(last.find(Role.ABOUT)))
        settled.append(clause)
    return settled


def read_clauses(pieces: list[Piece]) -> list[Clause]:
    sentences = groupby(_cut(pieces), key=lambda clause: clause.sentence)
    return [clause for _, sentence in sentences for clause in _settle(list(sentence))]
