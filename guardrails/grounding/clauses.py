"""Groups pieces into clauses, and tells stating from asking, denying and not knowing."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import groupby

from guardrails.grounding.pieces import Piece
from guardrails.grounding.plain import EMOJI, LINE, NOD, PARAGRAPH
from guardrails.grounding.vocabulary import FACTS, RANKS, TERMS, VERBS, Role

_SENTENCE_ENDS = (".", "!", "?", EMOJI, NOD, LINE, PARAGRAPH)
_ASKING = (Role.REFER, Role.ASK, Role.INQUIRE, Role.PERSON, Role.CAN_INQUIRE)
_DENYING = (Role.NOT_FOUND, Role.LACK)
_SUBJECTS = (Role.ARTICLE, Role.ANAPHOR, Role.THESE)
# Things that a record can be silent on.
ASPECTS = (Role.TOPIC, Role.PROMISE, Role.LABEL, Role.PRICE, Role.STOCK, Role.UNIT)
_ABOUT_THE_RECORD = ("inform", "info", "dado", "especific", "detalhe", "isso")


class Mode(Enum):
    STATE = auto()
    ASK = auto()  # a question, or an offer to find out
    DENY = auto()  # "não achei X"
    SILENT = auto()  # "o cadastro não informa X"
    CONTRAST = auto()  # "não 110"


@dataclass(slots=True, eq=False)
class Clause:
    opener: str  # the mark or conjunction before it; empty at the start of a sentence
    sentence: int
    line: int
    pieces: list[Piece] = field(default_factory=list)
    closer: str = ""
    joined: bool = False  # by "e", "ou" or "nem"
    listed: bool = False  # on a bulleted line
    numbered: bool = False
    ends_line: bool = False
    fresh: bool = False  # the first after a blank line
    mode: Mode = Mode.STATE
    inquiring: bool = False  # goes on with the "se ..." of the clause before

    def find(self, roles: Collection[Role]) -> Piece | None:
        return next((piece for piece in self.pieces if piece.role in roles), None)

    def has(self, *roles: Role) -> bool:
        return self.find(roles) is not None

    @property
    def terms(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.role in TERMS]

    @property
    def telling(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.role is not Role.FREE]


def _opens_clause(before: list[Piece], piece: Piece, after: Piece | None) -> bool:
    """Whether a new subject or a new statement begins here with no mark before it."""
    if not before or after is None:
        return False
    last = before[-1]
    if piece.role is Role.NOT:
        return last.role in (*TERMS, Role.MONEY) and after.role in (*TERMS, Role.OF)
    if piece.key in ("que", "como") and last.role in (Role.INQUIRE, Role.CAN_INQUIRE, Role.SILENT):
        return piece.key == "que" and last.key not in ("de", "em", "pra", "para")
    if piece.key == "que" and after.role in (Role.COPULA, Role.COSTS):
        return last.role in (*TERMS, Role.ANAPHOR)
    linking = piece.key in ("com", "mais", "quanto", "que") and after.role is Role.ARTICLE
    return linking and last.role in (*TERMS, *RANKS, Role.MONEY)


def _cut(pieces: list[Piece]) -> Iterator[Clause]:
    clause = Clause("", 0, 0)
    for at, piece in enumerate(pieces):
        after = pieces[at + 1] if at + 1 < len(pieces) else None
        if piece.key == "nem" and not clause.pieces and not clause.opener:
            piece.role = Role.NOT_FOUND  # "Nem a cor nem o peso constam"
        separates = piece.role in (Role.BREAK, Role.AND, Role.BUT, Role.THAN)
        if piece.role is Role.BULLET:
            clause.listed, clause.numbered = True, piece.key[0].isdigit()
        elif separates or _opens_clause(clause.pieces, piece, after):
            if clause.pieces:
                clause.closer = piece.key
                clause.ends_line = after is None or after.key in (LINE, PARAGRAPH)
                yield clause
            clause = _next_clause(clause, piece)
            clause.pieces += [piece] if piece.role is Role.NOT else []
        else:
            clause.pieces.append(piece)
    if clause.pieces:
        yield clause


def _next_clause(last: Clause, mark: Piece) -> Clause:
    new_line, ends = mark.key in (LINE, PARAGRAPH), mark.key in _SENTENCE_ENDS
    at_start = ends or not (last.pieces or last.opener)
    return Clause(
        opener="" if at_start else mark.key,
        sentence=last.sentence + ends,
        line=last.line + new_line,
        joined=mark.role is Role.AND and not at_start,
        listed=last.listed and not new_line,
        fresh=mark.key == PARAGRAPH or (last.fresh and not last.pieces),
    )


def _denial_mode(clause: Clause, cue: Piece) -> Mode:
    """Tell "não tenho a voltagem" from "não tenho tubo" and from "ela não tem garantia"."""
    on_record = any(piece.key.startswith(_ABOUT_THE_RECORD) for piece in clause.pieces)
    before = [piece for piece in clause.pieces if piece.start < cue.start]
    after = [piece for piece in clause.pieces if piece.start > cue.start]
    aspect = clause.find(ASPECTS)
    if cue.key in ("nao tem", "nao ha", "nao existe") and not on_record:
        owner = any(piece.role in (Role.ANAPHOR, Role.THESE) or piece.rows for piece in before)
        described = owner and any(piece.role in TERMS for piece in after)
        claimed = aspect and aspect.role in (Role.TOPIC, Role.PROMISE, Role.LABEL)
        if (described or claimed) and not clause.has(Role.RECORD):
            return Mode.CONTRAST
    elif cue.role is Role.LACK and clause.has(Role.PROMISE) and not on_record:
        return Mode.SILENT if cue.key == "nao tenho" or clause.has(Role.RECORD) else Mode.CONTRAST
    names_a_value = (
        aspect is not None
        and aspect.role is Role.LABEL
        and bool(clause.terms and (not aspect.dimensions or clause.has(Role.FIGURE, Role.SAID)))
        and not all(term.rows for term in clause.terms)
    )
    wonders = any(piece.role is Role.INQUIRE for piece in after)
    about_stock = aspect is not None and aspect.key == "estoque" and cue.role is Role.LACK
    unknown = (aspect and not names_a_value and not about_stock) or wonders or on_record
    return Mode.SILENT if unknown and not clause.has(Role.SAID) else Mode.DENY


def _own_mode(clause: Clause, question: bool) -> Mode:
    if clause.has(Role.SILENT):
        return Mode.SILENT
    if cue := clause.find(_DENYING):
        return _denial_mode(clause, cue)
    if none := clause.find([Role.NONE]):
        # "Nenhum apareceu" denies a product; "nenhum é bivolt" denies a specification.
        specifies = clause.has(Role.COPULA, Role.COSTS, Role.HAVE) and not clause.has(Role.IN_STOCK)
        if not clause.find(_ASKING):
            none.role = Role.NOT if specifies or clause.has(Role.NOT) else Role.NOT_FOUND
            return _own_mode(clause, question)
    if question and clause.pieces[0].key in ("serve", "atende"):
        clause.pieces[0].role = Role.ASK
    if clause.has(Role.NOT):
        unsaid = clause.find(ASPECTS) and not clause.terms and not clause.find(VERBS)
        return Mode.SILENT if unsaid and clause.opener == "mas" else Mode.CONTRAST
    if cue := clause.find(_ASKING):
        # "Ela é bivolt viu você" states first and asks nothing.
        verb = clause.find((Role.COPULA, Role.COSTS, Role.HAVE))
        if verb is None or cue.start < verb.start or (question and not clause.terms):
            return Mode.ASK
    return Mode.ASK if question and not clause.terms and clause.closer == "?" else Mode.STATE


def _goes_on(last: Clause, clause: Clause) -> bool:
    """Whether a clause only adds to the list that the one before denies or asks about."""
    if last.mode in (Mode.STATE, Mode.CONTRAST) or clause.find(FACTS):
        return False
    if clause.mode is Mode.ASK:
        return clause.joined and clause.pieces[0].role is Role.INQUIRE
    if clause.opener == "nem" and clause.mode is Mode.STATE:
        return True
    if clause.mode is not Mode.STATE or (clause.find(VERBS) and clause.opener != "ou"):
        return False
    if last.mode is Mode.ASK:
        return clause.joined or clause.opener in (",", ":")
    return clause.joined or (clause.opener in (",", "(") and not clause.terms)


def _fronts(clause: Clause, following: Clause) -> bool:
    """Whether this is the topic of what follows: "Se é bivolt, o cadastro não diz"."""
    opens = clause.inquiring or clause.pieces[0].role is Role.INQUIRE
    referred = opens and clause.find(ASPECTS) and following.has(Role.PERSON, Role.CAN_INQUIRE)
    if following.opener != "," or not (referred or following.mode in (Mode.SILENT, Mode.DENY)):
        return False
    if clause.find(FACTS) or clause.mode not in (Mode.STATE, Mode.ASK):
        return False
    if opens:
        return True
    return not (clause.find((*VERBS, Role.YES, Role.SOFT_YES)) or following.terms)


def _settle(sentence: list[Clause]) -> list[Clause]:
    question = sentence[-1].closer == "?"
    settled: list[Clause] = []
    for clause in sentence:
        clause.mode = _own_mode(clause, question)
        if settled and _fronts(settled[-1], clause):
            front = settled.pop()
            while front.joined and settled and settled[-1].mode is Mode.ASK:  # "sobre X e Y,"
                settled[-1].pieces += front.pieces
                front = settled.pop()
            clause.pieces[:0] = front.pieces
            clause.opener, clause.joined, clause.fresh = front.opener, front.joined, front.fresh
            clause.mode = _own_mode(clause, question)
        elif settled and _goes_on(settled[-1], clause):
            last = settled[-1]
            clause.mode = last.mode
            clause.inquiring = last.inquiring or last.has(Role.INQUIRE, Role.CAN_INQUIRE)
        settled.append(clause)
    alternatives = question and any(clause.opener == "ou" for clause in settled)
    for clause in settled if alternatives else ():
        if (
            clause.mode is Mode.STATE
            and not clause.find(FACTS)
            and "ou" in (clause.opener, clause.closer)
        ):
            clause.mode = Mode.ASK
    return settled


def read_clauses(pieces: list[Piece]) -> list[Clause]:
    sentences = groupby(_cut(pieces), key=lambda clause: clause.sentence)
    return [clause for _, sentence in sentences for clause in _settle(list(sentence))]
