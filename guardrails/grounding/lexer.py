"""Cuts a plain text into pieces, so that no character that says anything is left out."""

import re
from collections.abc import Iterator
from decimal import Decimal

from guardrails.grounding.literals import Literals
from guardrails.grounding.pieces import Piece
from guardrails.grounding.plain import NOD, Plain
from guardrails.grounding.shelf import Shelf
from guardrails.grounding.traits import dimension_of
from guardrails.grounding.vocabulary import Role, key_of, vocabulary
from units.registry import SPELLINGS, Dimension, unit_named
from units.scanner import tokenize
from units.tokens import Measure, Word

_MARK = re.compile(
    r"(?P<break>[\n\f.!?,;:()\[\]|\x01\x02]|(?<= )-+|-+(?= ))|(?P<costs>=)|(?P<and>\+|(?<= )/(?= ))"
    r"|(?P<word>[\x03%$<@]|(?<!n)°|[a-z\d½¼¾⅛⅜⅝⅞]+)"
)
_NUMBER_AND_SUFFIX = re.compile(r"([\d.,]+|[a-z ]+(?= )) ?([a-z]\w*)")
_LONGEST_PREFIX = 3  # letters before the digits of a code: PL 20
_AFTER_MONEY = (("a", "mais"), ("a", "menos"))  # elsewhere: "a mais barata"
_INFLECTED = (Role.TOPIC, Role.PROMISE, Role.RECORD, Role.PERSON)
_YIELDING = (Role.TOPIC, Role.LABEL, Role.PERSON, Role.RECORD, Role.OPTIONS)


def _decimal(measure: Measure) -> Decimal:
    return Decimal(measure.value.numerator) / measure.value.denominator


def _word(text: Plain, start: int, end: int) -> Piece:
    return Piece(Role.WORD, key_of(text.accented[start:end]), start, end)


def _figure(text: Plain, measure: Measure) -> Piece:
    start, end = measure.start, measure.end
    piece = Piece(Role.FIGURE, text.text[start:end], start, end, measures=(measure,))
    if dimension_of(measure) is Dimension.MONEY:
        piece.role = Role.MONEY
    if dimension_of(measure) in (None, Dimension.MONEY) and measure.upper is None:
        piece.amount = _decimal(measure)
    return piece


def _counts_things(measure: Measure, suffix: str, shelf: Shelf) -> bool:
    """Whether "3 disjuntores" or "5 UN" is a number of things, and no measure of a row."""
    counted = dimension_of(measure) is Dimension.PIECES or suffix in shelf.units
    named = measure.unit and measure.unit.singular and shelf.with_noun(suffix)
    return bool(counted or named) and not shelf.with_figures((measure,))


def _measure_pieces(text: Plain, measure: Measure, shelf: Shelf) -> Iterator[Piece]:
    parts = _NUMBER_AND_SUFFIX.fullmatch(text.text, measure.start, measure.end)
    if parts and not measure.place and _counts_things(measure, parts[2], shelf):
        number = next(iter(tokenize(parts[1], spoken=True)), None)
        if isinstance(number, Measure):
            yield _figure(text, number._replace(start=measure.start, end=parts.end(1)))
            yield _word(text, *parts.span(2))
            return
    yield _figure(text, measure)


def _scan(text: Plain, remainder: str, shelf: Shelf) -> Iterator[Piece]:
    position = 0
    for token in [*tokenize(remainder, spoken=True), Word("", len(remainder), len(remainder))]:
        chained = isinstance(token, Measure) and token.place > 1
        for mark in _MARK.finditer(remainder, position, position if chained else token.start):
            yield Piece(Role(mark.lastgroup or ""), mark[0], *mark.span())
        position = token.end
        if isinstance(token, Measure):
            yield from _measure_pieces(text, token, shelf)
        elif token.text.isalpha() and len(token.text) == token.end - token.start:
            yield _word(text, token.start, token.end)
        elif token.text:
            yield Piece(Role.WORD, token.text, token.start, token.end)


def _absorb(last: Piece, piece: Piece, shelf: Shelf) -> bool:
    """Extend `last` over a piece that belongs to it: a chain's link, amperes, a split code."""
    if last.role is Role.FIGURE and piece.measures and piece.measures[0].place > 1:
        last.measures += piece.measures
        last.amount = None
    elif last.role is Role.FIGURE and last.amount is not None and piece.key == "a":
        amperes = last.measures[0]._replace(unit=unit_named("A"))
        if not shelf.having(lambda traits: traits.has_measure(amperes)):
            return False
        last.measures, last.amount = (amperes,), None
    elif last.role is Role.WORD and piece.role is Role.FIGURE and _is_code(last, piece, shelf):
        last.key += piece.key
    else:
        return False
    last.end = piece.end
    return True


def _is_code(letters: Piece, digits: Piece, shelf: Shelf) -> bool:
    if len(letters.key) > _LONGEST_PREFIX or (letters.key,) in vocabulary().entries:
        return False
    coded = shelf.having(lambda traits: letters.key + digits.key in traits.words)
    return bool(coded) and not digits.measures[0].place


def _join(pieces: list[Piece], shelf: Shelf) -> list[Piece]:
    joined: list[Piece] = []
    for piece in pieces:
        last = joined[-1] if joined else None
        if last and last.key == "x" and piece.role is Role.MONEY:
            last.role = Role.TIMES
        if last and piece.key == "x" and last.role is Role.MONEY:
            piece.role = Role.TIMES
        if last and piece.role is Role.MONEY and piece.measures and piece.measures[0].place > 1:
            joined.append(piece)
        elif not (last and _absorb(last, piece, shelf)):
            joined.append(piece)
            _add_centavos(joined)
    return joined


def _add_centavos(pieces: list[Piece]) -> None:
    """Read "vinte reais e noventa centavos" as one amount."""
    if pieces[-1].key != "centavos" or len(pieces) < 2 or pieces[-2].amount is None:
        return
    amount, end = pieces[-2].amount / 100, pieces.pop().end
    if len(pieces) > 2 and pieces[-2].key == "e" and pieces[-3].role is Role.MONEY:
        del pieces[-2:]
        amount += pieces[-1].amount or 0
    pieces[-1].role, pieces[-1].amount, pieces[-1].end = Role.MONEY, amount, end


def _longest_entry(pieces: list[Piece], first: int) -> tuple[str, ...]:
    entries, beginnings = vocabulary()
    longest: tuple[str, ...] = ()
    phrase: tuple[str, ...] = ()
    for at in range(first, len(pieces)):
        phrase += (pieces[at].key,)
        if pieces[at].role not in (Role.WORD, Role.FIGURE):
            break
        if phrase in entries:
            longest = phrase
        if phrase not in beginnings:
            break
    return longest


def _yields(role: Role, around: list[Piece], word: Piece, shelf: Shelf) -> bool:
    """Whether a word of the vocabulary is here a word of a row: "chave de linha"."""
    if role not in _YIELDING:
        return False
    others = [p for p in around if p.role is Role.WORD and (p.key,) not in vocabulary().entries]
    return bool((others or role is Role.TOPIC) and shelf.with_word(word.key))


def _assign_roles(pieces: list[Piece], shelf: Shelf) -> Iterator[Piece]:
    at = 0
    while at < len(pieces):
        piece, phrase = pieces[at], _longest_entry(pieces, at)
        if phrase in _AFTER_MONEY and (at == 0 or pieces[at - 1].role is not Role.MONEY):
            phrase = phrase[:1]
        if piece.key in ("tê", "tês"):
            piece.key = "te"
        at += len(phrase) or 1
        if phrase:
            role, dimensions = vocabulary().entries[phrase]
            if len(phrase) > 1 or not _yields(role, pieces[max(at - 3, 0) : at + 2], piece, shelf):
                end = pieces[at - 1].end
                piece = Piece(role, " ".join(phrase), piece.start, end, dimensions=dimensions)
        elif piece.role is Role.WORD and not shelf.with_word(piece.key):
            if piece.key in shelf.units:
                piece.role, piece.rows = Role.SOLD_BY, shelf.units[piece.key]
            elif piece.key in SPELLINGS:
                piece.role = Role.TOPIC
            elif (entry := vocabulary().entries.get((piece.key[:-1],))) and piece.key[-1] == "s":
                piece.role = entry.role if entry.role in _INFLECTED else Role.WORD
        if piece.key == NOD and piece.start == 0:
            yield Piece(Role.SOFT_YES, piece.key, piece.start, piece.end)
        yield piece


def _weigh(pieces: list[Piece], shelf: Shelf) -> None:
    """Give each word and figure the rows that state it."""
    for at, piece in enumerate(pieces):
        coded = any(earlier.role is Role.CODE for earlier in pieces[max(at - 3, 0) : at])
        if coded and piece.role in (Role.WORD, Role.FIGURE) and piece.key in shelf.codes:
            piece.role, piece.rows = Role.SKU, shelf.codes[piece.key]
        elif piece.role is Role.WORD:
            piece.negated = at > 0 and pieces[at - 1].role is Role.WITHOUT
            piece.rows = shelf.lacking(piece.key) if piece.negated else shelf.with_word(piece.key)
        elif piece.role is Role.FIGURE:
            piece.rows = shelf.with_figures(piece.measures)


def read_pieces(text: Plain, literals: Literals, shelf: Shelf) -> list[Piece]:
    scanned = [*literals.pieces, *_scan(text, literals.remainder(), shelf)]
    scanned.sort(key=lambda piece: piece.start)
    pieces = list(_assign_roles(_join(scanned, shelf), shelf))
    _weigh(pieces, shelf)
    return pieces
