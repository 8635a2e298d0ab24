"""The closed world itself: every word and figure of a clause has to be accounted for."""

from collections.abc import Callable
from itertools import pairwise

from catalog.lexicon import KNOWN_STEMS, LETTERED_WORDS, split_words, stem
from guardrails.grounding.clauses import Clause, Mode
from guardrails.grounding.pieces import Piece
from guardrails.grounding.reading import Reading
from guardrails.grounding.vocabulary import FACTS, SCANNED, TERMS, VERBS, Role
from guardrails.verdict import Fault

_INQUIRY = (Role.INQUIRE, Role.CAN_INQUIRE)
_OPENING = (Role.INQUIRE, Role.SILENT, Role.NOT_FOUND, Role.LACK)
_PARTICIPLES = ("ado", "ada", "ido", "ida")
_OFFERS = ("nosso", "nossa", "nossos", "nossas", "levar", "comprar", "temos", "tenho")
_DEFINITE = ("o", "a", "do", "da")
_WISHES = ("quer", "prefere", "vai querer")
_REQUESTS = ("precisa", "procura", "procurando", "quis dizer", "quer dizer", "pediu", "se refere")
_COMMITMENTS = ("vou", "vamos", "irei", "ja ", "estou", "te ", "reserv", "separ", "entregamos")
_WONDERING = ("se", "qua", "onde", "quem", "pra que", "para que", "em que")
_HANDING_OVER = ("passo", "chamo", "transfiro", "encaminho")
_BOUNDS = ("mais de", "quase", "tem ate", "com ate", "de ate", "por ate")
_INTERJECTIONS = ("isso", "mesmo", "mesma", "ok", "claro")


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
    if clause.mode is Mode.SILENT:
        qualifies_a_row = before is not None and before.role in TERMS and before.rows
        return _inquires(clause, piece) or not qualifies_a_row
    if clause.says(*_OFFERS):
        return False
    if before and before.key in _DEFINITE and clause.says(*_WISHES) and not clause.says("que"):
        return False  # "Quer o bivolt?" offers it
    if clause.says(*_REQUESTS):
        return True
    # A choice such as "127 ou 220?" offers what it names.
    chooses = clause.opener in (",", ":", "ou") or clause.closer in (",", "ou")
    refers = clause.says("se", "sobre") or clause.has(Role.PERSON)
    if _inquires(clause, piece):
        return refers or not chooses
    alone = not any(term.rows for term in clause.terms) and not clause.has(Role.ANAPHOR, *VERBS)
    return clause.closer == "?" and alone and not chooses


def _may_name_topic(clause: Clause, piece: Piece) -> bool:
    if clause.mode is not Mode.ASK:
        return clause.mode is Mode.SILENT and not (piece.key == "gratis" and not clause.says("se"))
    if piece.role is Role.PROMISE and piece.key.startswith(_COMMITMENTS):
        return False
    if (referral := clause.find([Role.REFER])) and not clause.terms:
        return piece.start < referral.start and piece.key != "entrega"
    if piece.role is Role.PROMISE:
        # Only a person can be asked about delivery, discounts or a reservation.
        return clause.has(Role.PERSON, Role.CAN_INQUIRE) and _inquires(clause, piece)
    asks_purpose = clause.closer == "?" and not clause.terms and not clause.has(Role.ANAPHOR)
    # "Quer com proteção?" offers it.
    offers = any(p.role in (Role.WITH, Role.WITHOUT) for p in clause.before(piece)[-1:])
    return _inquires(clause, piece) or (asks_purpose and not offers)


def _is_left_open(clause: Clause, verb: Piece) -> bool:
    """Whether "aguenta" is wondered about, as in "se aguenta", and not said."""
    wondered = any(piece.key.startswith(_WONDERING) for piece in clause.before(verb))
    opened = wondered or clause.in_question or clause.mode is Mode.SILENT
    return opened and _may_name_topic(clause, verb)


def _only_offers(clause: Clause, verb: Piece) -> bool:
    """Whether "te passo para um vendedor" is an offer; doing so needs a hand-off."""
    acts = verb.key.endswith(_HANDING_OVER)
    return not acts or clause.in_question or clause.conditional


def _only_quotes(clause: Clause, _said: Piece) -> bool:
    labels_a_line = len(clause.pieces) == 1 and clause.closer == ":" and clause.listed
    return clause.mode is not Mode.STATE or labels_a_line


def _is_stated_absence(clause: Clause, without: Piece) -> bool:
    return clause.mode is not Mode.STATE or any(p.negated for p in clause.after(without)[:1])


def _is_explained(clause: Clause, _difference: Piece) -> bool:
    open_question = clause.mode in (Mode.ASK, Mode.SILENT)
    return open_question or clause.has(Role.MONEY) or clause.closer == ":"


def _is_priced(clause: Clause, _verb: Piece) -> bool:
    cued = clause.has(*FACTS, Role.CHEAPEST, Role.DEAREST) or clause.closer in (":", ",")
    return cued or clause.mode is not Mode.STATE


def _is_interjection(clause: Clause, word: Piece) -> bool:
    """Whether "ótimo" is said to the customer, and not of a product."""
    described = any(p.role in (*TERMS, Role.COPULA) for p in clause.before(word)[-2:])
    return not described or word.key in _INTERJECTIONS or clause.mode is not Mode.STATE


def _gives_no_advice(clause: Clause, word: Piece) -> bool:
    advises = word.key == "precisa" and clause.terms and not clause.in_question
    return not advises or clause.mode is not Mode.ASK or clause.has(*_INQUIRY)


# For each role that is harmless only in its place: the test, and the fault when it fails.
_PLACES: dict[Role, tuple[Callable[[Clause, Piece], bool], Fault, str]] = {
    Role.TOPIC: (_may_name_topic, Fault.ATTRIBUTE, "the record says nothing on this"),
    Role.PERFORMS: (_is_left_open, Fault.ATTRIBUTE, "the record says nothing on this"),
    Role.PERSON: (_only_offers, Fault.PROMISE, "the conversation was not handed over"),
    Role.PROMISE: (_may_name_topic, Fault.PROMISE, "nothing in this turn allows this promise"),
    Role.SAID: (_only_quotes, Fault.WORD, "the customer's words are not evidence"),
    Role.WITHOUT: (_is_stated_absence, Fault.ATTRIBUTE, "no row states this absence"),
    Role.DIFFERENCE: (_is_explained, Fault.COMPARISON, "only prices can be compared"),
    Role.COSTS: (_is_priced, Fault.PRICE, "no price follows"),
    Role.SOFT_YES: (_is_interjection, Fault.ATTRIBUTE, "no row holds an opinion"),
    Role.ASK: (_gives_no_advice, Fault.ATTRIBUTE, "no rule of this turn advises it"),
}


def _is_trade_topic(clause: Clause, term: Piece, before: Piece | None) -> bool:
    """Any word of the trade may be what the record is silent on, or the customer's "sua tomada"."""
    if term.rows:
        return False
    qualifies = before is not None and before.role in (Role.LABEL, Role.TOPIC)
    if qualifies and clause.mode is Mode.SILENT and term.key.endswith(_PARTICIPLES):
        return True  # "o peso suportado"
    if stem(term.key) not in KNOWN_STEMS:
        return False
    if clause.mode is Mode.SILENT:
        return clause.inquiring or any(piece.role in _OPENING for piece in clause.before(term))
    return clause.mode is Mode.ASK and before is not None and before.key in ("seu", "sua")


def _misdescribes(clause: Clause, term: Piece, before: Piece | None) -> bool:
    """Admitting silence on one thing does not excuse "o Arno preto" when the Arno is white."""
    if clause.mode is not Mode.SILENT or before is None or before.role not in TERMS:
        return False
    return bool(before.rows) and not (before.echo or term.echo or before.rows & term.rows)


def _account_for_term(reading: Reading, clause: Clause, term: Piece, before: Piece | None) -> None:
    counts = before is not None and before.role is Role.QUANTITY
    if counts and reading.shelf.counted_by(term.key) and reading.question.said(term):
        term.role = Role.COUNTER
        return
    if _may_echo(clause, term, before):
        term.echo = _is_trade_topic(clause, term, before) or reading.question.said(term)
    if not term.rows and not term.echo:
        kind = Fault.WORD if term.role is Role.WORD else Fault.FIGURE
        reading.reject(kind, term, "no row of this turn states it")
    elif _misdescribes(clause, term, before):
        reading.reject(Fault.ATTRIBUTE, term, "it belongs to another row")


def _check_likeness(reading: Reading, clause: Clause) -> None:
    """In "e o Arno também", whatever was just said is claimed of another row."""
    likens = clause.pieces[-1].key == "tambem" or clause.pieces[0].key in ("como", "assim")
    if likens and clause.opener and clause.mode is Mode.STATE and not clause.has(*VERBS, *FACTS):
        for term in (clause.stated_terms or clause.all([Role.OTHER]))[:1]:
            reading.reject(Fault.COMPARISON, term, "say what holds for each row")


def _check_lettered_kind(reading: Reading, clause: Clause) -> None:
    """The last letter of "é classe A" is a claim, though it looks like an article."""
    if len(clause.pieces) < 2 or clause.mode is not Mode.STATE:
        return
    label, letter = clause.pieces[-2:]
    if label.key in LETTERED_WORDS and len(letter.key) == 1 and letter.key.isalpha():
        named = (pairwise(split_words(row.description)) for row in reading.shelf.products)
        if not any((label.key, letter.key) in pairs for pairs in named):
            reading.reject(Fault.ATTRIBUTE, letter, "no row of this turn states it")


def check_wording(reading: Reading, clause: Clause) -> None:
    pieces = clause.pieces
    for at, piece in enumerate(pieces):
        if piece.role in SCANNED:
            _account_for_term(reading, clause, piece, pieces[at - 1] if at else None)
        elif piece.role is Role.MONEY and clause.mode in (Mode.SILENT, Mode.DENY):
            piece.echo = reading.question.said(piece)
        elif piece.role in _PLACES:
            is_in_place, kind, reason = _PLACES[piece.role]
            if not is_in_place(clause, piece):
                reading.reject(kind, piece, reason)
        numeric = piece.measures or piece.role is Role.MONEY
        if (
            numeric
            and at
            and " ".join(p.key for p in pieces[max(at - 2, 0) : at]).endswith(_BOUNDS)
        ):
            reading.reject(Fault.FIGURE, piece, "the record states a figure, not a bound")
    _check_likeness(reading, clause)
    _check_lettered_kind(reading, clause)
