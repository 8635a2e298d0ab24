"""Tells a clause that states from one that asks, denies, or says that the record is silent."""

from itertools import groupby

from guardrails.grounding.clauses import Clause, Mode, cut_clauses
from guardrails.grounding.pairing import RESPECTIVELY, pair_prices
from guardrails.grounding.pieces import Piece
from guardrails.grounding.vocabulary import FACTS, TERMS, TOPICS, VERBS, Role

DENIALS = (Role.NOT_FOUND, Role.LACK)
_ASKING = (Role.REFER, Role.ASK, Role.INQUIRE, Role.PERSON, Role.CAN_INQUIRE)
_MODAL = frozenset({*_ASKING, *DENIALS, Role.SILENT, Role.NOT, Role.NONE})
_STATING = (Role.COPULA, Role.COSTS, Role.HAVE)
# Things that a record can be silent on.
_ASPECTS = (*TOPICS, Role.PROMISE, Role.LABEL, Role.PRICE, Role.STOCK, Role.UNIT)
_ABOUT_THE_RECORD = ("info", "dado", "especific", "detalhe", "isso")
_LONGEST_FRONT = 20  # pieces
_CONDITIONS = frozenset({"se", "caso", "querendo", "precisando", "qualquer coisa"})
_SUITING = ("serve", "atende", "resolve", "agrada", "agradou", "combina")
_SEARCHED = frozenset({"procurei", "busquei", "pesquisei", "consultei"})
_IMPERSONAL = ("nao tem", "nao ha", "nao existe")


def _denies_a_feature(clause: Clause, cue: Piece) -> bool:
    """Whether this is "ela não tem rosca" or "não temos entrega", which no search can prove."""
    if cue.role is not Role.LACK or clause.has(Role.RECORD):
        return False
    if cue.key not in _IMPERSONAL:
        return clause.has(Role.PROMISE) and cue.key != "nao tenho"
    owner = any(p.role in (Role.ANAPHOR, Role.THESE) or p.rows for p in clause.before(cue))
    described = owner and any(piece.role in TERMS for piece in clause.after(cue))
    return described or clause.has(*TOPICS, Role.PROMISE, Role.LABEL)


def _names_an_aspect(clause: Clause, cue: Piece) -> bool:
    """Whether it is "a voltagem" that is missing, and not "a marca Tigre" or "estoque"."""
    aspect = clause.find(_ASPECTS)
    if aspect is None or (aspect.key == "estoque" and cue.role is Role.LACK):
        return False
    valued = aspect.role is Role.LABEL and (clause.has(Role.FIGURE) or not aspect.label.dimensions)
    return not (valued and not all(term.rows for term in clause.terms))


def _denial_mode(clause: Clause, cue: Piece) -> Mode:
    if clause.has(Role.SAID):
        return Mode.DENY
    if any(piece.key.startswith(_ABOUT_THE_RECORD) for piece in clause.pieces):
        return Mode.SILENT
    if _denies_a_feature(clause, cue):
        return Mode.CONTRAST
    wonders = any(piece.role is Role.INQUIRE for piece in clause.after(cue))
    return Mode.SILENT if wonders or _names_an_aspect(clause, cue) else Mode.DENY


def _read_pronouns(clause: Clause) -> None:
    """Read "nenhum apareceu" as a failed search, and "nenhum é bivolt" as a negation."""
    none = clause.find([Role.NONE])
    if none and not clause.find((*_ASKING, *DENIALS, Role.SILENT)):
        specifies = clause.find(_STATING) and not clause.has(Role.IN_STOCK)
        if specifies or clause.has(Role.NOT):
            none.role = Role.NOT
        elif not clause.has(Role.SOFT_YES):
            none.role = Role.NOT_FOUND
    if clause.in_question and clause.pieces[0].key in ("serve", "atende"):
        clause.pieces[0].role = Role.ASK
    elif clause.closer == "?" and not clause.terms:  # "Essa te atende?"
        for verb in clause.all([Role.PERFORMS]):
            verb.role = Role.ASK if verb.key in _SUITING else verb.role


def _own_mode(clause: Clause) -> Mode:
    if not (clause.in_question or clause.find(_MODAL)):
        return Mode.STATE
    _read_pronouns(clause)
    if clause.has(Role.SILENT):
        return Mode.SILENT
    if cue := clause.find(DENIALS):
        return _denial_mode(clause, cue)
    if clause.has(Role.NOT):
        unsaid = clause.find(_ASPECTS) and not clause.terms and not clause.find(VERBS)
        return Mode.SILENT if unsaid and clause.opener == "mas" else Mode.CONTRAST
    if cue := clause.find(_ASKING):
        # "Ela é bivolt viu você" states first and asks nothing.
        verb = clause.find(_STATING)
        if verb is None or cue.start < verb.start or (clause.in_question and not clause.terms):
            return Mode.ASK
    chooses = clause.in_question and "ou" in (clause.opener, clause.closer)
    if chooses and not clause.find(FACTS):
        return Mode.ASK
    return Mode.ASK if clause.closer == "?" and not clause.terms else Mode.STATE


def _goes_on(last: Clause, clause: Clause) -> bool:
    """Whether a clause only adds to the list that the one before denies or asks about."""
    if last.mode in (Mode.STATE, Mode.CONTRAST) or clause.find(FACTS):
        return False
    if clause.mode is Mode.DENY:
        return last.mode is Mode.SILENT and not clause.has(*TERMS, Role.SAID, Role.IN_STOCK)
    if clause.mode is Mode.ASK:
        return clause.joined and (clause.pieces[0].role is Role.INQUIRE or clause.opener == "ou")
    states = clause.has(*VERBS, Role.PERFORMS, Role.YES) and clause.opener not in ("ou", "nem")
    if clause.mode is not Mode.STATE or states or clause.pieces[0].role is Role.ONLY:
        return False
    if last.mode is Mode.ASK:
        return clause.joined or clause.opener in (",", ":")
    return clause.joined or (clause.opener in (",", "(") and not clause.terms)


def _fronts(clause: Clause, following: Clause) -> bool:
    """Whether this is the topic of what follows: "Se é bivolt, o cadastro não diz"."""
    if clause.says_any(_SEARCHED) and following.opener in ("mas", "porem", "e"):
        unfound = following.mode is Mode.DENY and not following.has(*TERMS, Role.OTHER)
        return unfound and bool(clause.terms) and not clause.has(*FACTS, *VERBS)
    if following.opener != "," or clause.mode not in (Mode.STATE, Mode.ASK) or clause.find(FACTS):
        return False
    if len(clause.pieces) > _LONGEST_FRONT:
        return False
    opens = clause.inquiring or clause.pieces[0].role is Role.INQUIRE
    if following.mode not in (Mode.SILENT, Mode.DENY):
        referred = following.has(Role.PERSON, Role.CAN_INQUIRE, Role.REFER)
        return opens and referred and clause.has(*_ASPECTS)
    return opens or not (clause.find((*VERBS, Role.YES, Role.SOFT_YES)) or following.terms)


def _take_front(settled: list[Clause], clause: Clause) -> None:
    while True:
        front = settled.pop()
        clause.pieces[:0] = front.pieces
        clause.opener, clause.joined, clause.fresh = front.opener, front.joined, front.fresh
        if not (front.joined and settled and settled[-1].mode is Mode.ASK):  # "sobre X e Y,"
            break
    clause.mode = _own_mode(clause)


def _settle(sentence: list[Clause]) -> list[Clause]:
    settled: list[Clause] = []
    keys = [piece.key for clause in sentence for piece in clause.pieces]
    if not RESPECTIVELY.isdisjoint(keys):
        sentence = pair_prices(sentence)
    conditional = not _CONDITIONS.isdisjoint(keys)
    for clause in sentence:
        clause.in_question, clause.conditional = sentence[-1].closer == "?", conditional
        clause.mode = _own_mode(clause)
        last = settled[-1] if settled else None
        if last and _fronts(last, clause):
            _take_front(settled, clause)
        elif last and _goes_on(last, clause):
            clause.mode = last.mode
            clause.inquiring = last.inquiring or last.has(Role.INQUIRE, Role.CAN_INQUIRE)
        settled.append(clause)
    return settled


def read_clauses(pieces: list[Piece]) -> list[Clause]:
    sentences = groupby(cut_clauses(pieces), key=lambda clause: clause.sentence)
    return [clause for _, sentence in sentences for clause in _settle(list(sentence))]
