"""Gives each piece of a text its role, and each word and figure the rows that state it."""

from operator import attrgetter

from catalog.lexicon import NOUNS
from guardrails.grounding.literals import Literals
from guardrails.grounding.pieces import Piece
from guardrails.grounding.plain import NOD, Plain
from guardrails.grounding.scanning import join, scan
from guardrails.grounding.shelf import Shelf
from guardrails.grounding.traits import MAKER
from guardrails.grounding.vocabulary import SCANNED, TOPICS, Role, vocabulary
from units.registry import SPELLINGS

_AFTER_MONEY = (("a", "mais"), ("a", "menos"))  # elsewhere: "a mais barata"
_INFLECTED = (*TOPICS, Role.PROMISE, Role.RECORD, Role.PERSON)
_YIELDING = (*TOPICS, Role.LABEL, Role.PERSON, Role.RECORD, Role.OPTIONS)
_ABSTRACT = ("cao", "agem", "dade", "ancia", "encia", "mento")  # "a dosagem" names an aspect
_COUNTED = (Role.IN_STOCK, Role.OPTIONS, Role.SOLD_BY)
_SAYING_NOTHING = (Role.FREE, Role.BREAK)
_MEASURING = ("tem", "com", "de", "em", "mede", "medindo", "possui", "sao", "vem", "por", "x")
_CODE_REACH = 3  # pieces: "o código dele é 123"


def _longest_entry(pieces: list[Piece], first: int) -> tuple[str, ...]:
    entries, beginnings, _, _ = vocabulary()
    longest: tuple[str, ...] = ()
    phrase: tuple[str, ...] = ()
    for at in range(first, len(pieces)):
        if pieces[at].role not in SCANNED:
            break
        phrase += (pieces[at].key,)
        if phrase in entries:
            longest = phrase
        if phrase not in beginnings:
            break
    misread = longest in _AFTER_MONEY and (first == 0 or pieces[first - 1].role is not Role.MONEY)
    return longest[:1] if misread else longest


def _yields(role: Role, pieces: list[Piece], at: int, shelf: Shelf) -> bool:
    """Whether a word of the vocabulary is here a word of a row: "linha de pedreiro"."""
    if role not in _YIELDING:
        return False
    around = pieces[max(at - 2, 0) : at + 3]
    others = any(p.role is Role.WORD and (p.key,) not in vocabulary().entries for p in around)
    others = others or [p.key for p in pieces[max(at - 2, 0) : at]] in (["o", "de"], ["a", "de"])
    return (others or role in TOPICS) and bool(shelf.with_word(pieces[at].key))


def _read_unlisted(word: Piece, shelf: Shelf) -> None:
    """A word that no row has may still be a unit or a topic."""
    if word.key in ("tê", "tês"):
        word.key = "te"
    if shelf.with_word(word.key):
        return
    singular = vocabulary().entries.get((word.key.removesuffix("s"),))
    if word.key in shelf.units:
        word.role, word.rows = Role.SOLD_BY, shelf.units[word.key]
    elif word.key in SPELLINGS or (word.key.endswith(_ABSTRACT) and word.key not in NOUNS):
        word.role = Role.TOPIC
    elif singular and singular.role in _INFLECTED:
        word.role = singular.role


def _assign_roles(pieces: list[Piece], shelf: Shelf) -> list[Piece]:
    entries, _, words, _ = vocabulary()
    assigned, resume = list[Piece](), 0
    for at, piece in enumerate(pieces):
        if at < resume:
            continue
        if piece.key in words and (phrase := _longest_entry(pieces, at)):
            (role, label), resume = entries[phrase], at + len(phrase)
            if len(phrase) > 1 or not _yields(role, pieces, at, shelf):
                end = pieces[resume - 1].end
                piece = Piece(role, " ".join(phrase), piece.start, end, 0, (), None, label)
        elif piece.role is Role.WORD:
            _read_unlisted(piece, shelf)
        elif piece.key == NOD and all(earlier.role in _SAYING_NOTHING for earlier in assigned):
            assigned.append(Piece(Role.SOFT_YES, piece.key, piece.start, piece.end))
        assigned.append(piece)
    return assigned


def _counts_a_page(pieces: list[Piece], at: int, shelf: Shelf) -> bool:
    """Whether this is a figure of "5 de 23 opções" or "(3 de 12)", which describe no row."""
    for first in (at, at - 2):
        if first > 0 and first + 3 < len(pieces):
            opener, shown, of, total, closer = pieces[first - 1 : first + 4]
            framed = closer.role is Role.OPTIONS or opener.key + closer.key == "()"
            if framed and of.key == "de" and (shown.amount, total.amount) in shelf.pages:
                return True
    return False


def _weigh(pieces: list[Piece], at: int, shelf: Shelf) -> None:
    piece, before = pieces[at], [earlier.role for earlier in pieces[max(at - _CODE_REACH, 0) : at]]
    if Role.CODE in before and piece.key in shelf.codes:
        piece.role, piece.rows = Role.SKU, shelf.codes[piece.key]
    elif piece.role is Role.WORD:
        piece.negated = before[-1:] == [Role.WITHOUT]
        piece.rows = shelf.lacking(piece.key) if piece.negated else shelf.with_word(piece.key)
    else:
        counts = at + 1 < len(pieces) and pieces[at + 1].role in _COUNTED
        counts = counts and piece.amount is not None and before[-1:] == [Role.BREAK]
        if not (counts or _counts_a_page(pieces, at, shelf)):
            piece.rows = shelf.with_figures(piece.measures)
        if piece.key == MAKER and not (at and pieces[at - 1].key in _MEASURING):
            piece.rows |= shelf.with_word(MAKER)


def read_pieces(text: Plain, literals: Literals, shelf: Shelf) -> list[Piece]:
    scanned = [*literals.pieces, *scan(text, literals.remainder(), shelf)]
    scanned.sort(key=attrgetter("start"))
    pieces = _assign_roles(join(scanned, shelf), shelf)
    for at, piece in enumerate(pieces):
        if piece.role in SCANNED:
            _weigh(pieces, at, shelf)
    return pieces
