"""The closed world itself: every word and figure of a clause has to be accounted for."""

from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.pieces import Piece
from guardrails.grounding.reading import Reading
from guardrails.grounding.vocabulary import FACTS, TERMS, VERBS, Role
from guardrails.verdict import Fault

_INQUIRY = (Role.INQUIRE, Role.CAN_INQUIRE)

_OFFERS = ("nosso", "nossa", "nossos", "nossas", "levar", "comprar", "temos", "tenho")
_DELIVERING = ("entrega", "entregamos", "gratis", "reservado", "separado")
_REQUESTS = ("precisa", "procura", "procurando", "quis dizer", "quer dizer", "pediu", "se refere")


def _inquires(clause: Clause, piece: Piece) -> bool:
    """Whether "se", "qual" or "sobre" leaves this piece open instead of stating it."""
    cue = clause.find(_INQUIRY)
    if cue and cue.key in ("se", "caso") and clause.mode is Mode.ASK:
        # "Se quiser a trifásica" is a condition, and takes the product for granted.
        return not clause.has(Role.ASK) or clause.pieces[0] is not cue
    return clause.inquiring or (cue is not None and cue.start < piece.start)


def _may_echo(clause: Clause, piece: Piece, before: Piece | None) -> bool:
    """The customer's words may be repeated to ask, to deny, or to say that the record is silent."""
    if clause.mode in (Mode.DENY, Mode.CONTRAST):
        return True
    if clause.mode is Mode.STATE or clause.has(Role.MONEY):
        return False
    if clause.mode is Mode.ASK and any(other.key in _OFFERS for other in clause.pieces):
        return False
    qualifies_a_row = before is not None and before.role in TERMS and bool(before.rows)
    if _inquires(clause, piece):
        return not (qualifies_a_row and clause.mode is Mode.ASK and clause.has(Role.PRICE))
    asks_back = any(other.key in _REQUESTS for other in clause.pieces) or "ou" in (
        clause.opener,
        clause.closer,
    )
    if clause.mode is Mode.ASK:
        return asks_back or (
            clause.closer == "?"
            and not any(t.rows for t in clause.terms)
            and not clause.find((Role.ANAPHOR, *VERBS))
        )
    return not qualifies_a_row


def _may_name_topic(clause: Clause, piece: Piece) -> bool:
    if clause.mode is Mode.SILENT:
        return True
    if clause.mode is not Mode.ASK:
        return False
    if (referral := clause.find([Role.REFER])) and not clause.terms:
        return piece.start < referral.start and piece.key not in _DELIVERING
    if piece.role is Role.PROMISE:
        # Only a person can be asked about delivery, discounts or a reservation.
        commits = piece.key.startswith(("vou", "vamos", "irei", "ja ", "estou", "reserv", "separ"))
        referred = clause.has(Role.PERSON, Role.CAN_INQUIRE)
        return referred and _inquires(clause, piece) and not commits
    asks_purpose = clause.closer == "?" and not clause.terms and not clause.has(Role.ANAPHOR)
    return _inquires(clause, piece) or asks_purpose


def _labels_a_line(clause: Clause) -> bool:
    return len(clause.pieces) == 1 and clause.closer == ":" and clause.listed


def _account_for(reading: Reading, clause: Clause, piece: Piece, before: Piece | None) -> None:
    counts = piece.role is Role.WORD and before is not None and before.role is Role.QUANTITY
    if counts and reading.shelf.counted_by(piece.key) and reading.question.said(piece):
        piece.role = Role.COUNTER
    elif piece.role in (Role.WORD, Role.FIGURE):
        if _may_echo(clause, piece, before):
            piece.echo = reading.question.said(piece)
        if not piece.rows and not piece.echo:
            kind = Fault.WORD if piece.role is Role.WORD else Fault.FIGURE
            reading.reject(kind, piece, "no row of this turn states it")
    elif piece.role is Role.TOPIC and not _may_name_topic(clause, piece):
        reading.reject(
            Fault.ATTRIBUTE, piece, "the record says nothing on this; only ask or say so"
        )
    elif piece.role is Role.PROMISE and not _may_name_topic(clause, piece):
        reading.reject(Fault.PROMISE, piece, "nothing in this turn allows this promise")
    elif piece.role is Role.SAID and clause.mode is Mode.STATE and not _labels_a_line(clause):
        reading.reject(Fault.WORD, piece, "the customer's words are not evidence")
    elif piece.role is Role.MONEY and clause.mode in (Mode.SILENT, Mode.DENY):
        piece.echo = reading.question.said(piece)
    elif piece.role is Role.DIFFERENCE and not _is_explained(clause):
        reading.reject(Fault.COMPARISON, piece, "only a difference in price can be checked")
    elif piece.role is Role.WITHOUT and not _qualifies(clause, piece):
        reading.reject(Fault.ATTRIBUTE, piece, "no row states this absence")
    elif piece.role is Role.COSTS and clause.mode is Mode.STATE and not _is_priced(clause):
        reading.reject(Fault.PRICE, piece, "no price follows")


def _qualifies(clause: Clause, without: Piece) -> bool:
    following = (piece for piece in clause.pieces if piece.start > without.start)
    after = next(following, None)
    return clause.mode is not Mode.STATE or (after is not None and after.negated)


def _is_explained(clause: Clause) -> bool:
    open_question = clause.mode in (Mode.ASK, Mode.SILENT)
    return open_question or clause.has(Role.MONEY) or clause.closer == ":"


def _is_priced(clause: Clause) -> bool:
    cued = clause.find((*FACTS, Role.CHEAPEST, Role.DEAREST))
    return cued is not None or clause.closer in (":", ",") or clause.pieces[0].key == "="


_LONGEST_CLAUSE = 80  # pieces; nobody writes more without a comma


def check_wording(reading: Reading, clause: Clause) -> None:
    if len(clause.pieces) > _LONGEST_CLAUSE:
        reading.reject(Fault.FORM, clause.pieces[0], "the clause is too long to be read safely")
        del clause.pieces[_LONGEST_CLAUSE:]
    before = None
    for piece in clause.pieces:
        _account_for(reading, clause, piece, before)
        before = piece
