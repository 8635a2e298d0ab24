"""Cuts a plain text into words, figures and marks, leaving out nothing that says anything."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from guardrails.grounding.literals import BLANK
from guardrails.grounding.pieces import Piece
from guardrails.grounding.plain import Plain
from guardrails.grounding.shelf import Shelf
from guardrails.grounding.traits import dimension_of, spelled_suffixes
from guardrails.grounding.vocabulary import SCANNED, Role, key_of, vocabulary
from units.registry import Dimension, unit_named
from units.scanner import tokenize
from units.text import fold
from units.tokens import Measure, Token, Word

_MARK = re.compile(
    r"(?=[^\x00 ])(?:(?P<break>[\n\f.!?,;:()\[\]|\x01\x02]|(?<= )-+|-+(?= ))|(?P<costs>=)"
    r"|(?P<and>(?<!\w)\+|\+(?!\w)|(?<= )/(?= [^\x00]))"
    r"|(?P<word>[\x03%$<@]|(?<!n)°|[a-z\d½¼¾⅛⅜⅝⅞]+))"
)
_MARK_ROLES: dict[str | None, Role] = {name: Role.named(name) for name in _MARK.groupindex}
# Text between marks. Each is read on its own, so that no figure reaches across a mark.
_STRETCH = re.compile(r"{0}+(?:(?<=\d)[.,](?=\d){0}+)*".format(r"[^\x00-\x03\n\f!?;:()\[\]|=.,]"))
_NUMBER_AND_SUFFIX = re.compile(r"([\d.,]+|[a-z ]+(?= )) ?([a-z]\w*)")
_LONGEST_AFFIX = 3  # letters beside the digits of a code
_LONGEST_REMEMBERED = 200


class _Scanned(NamedTuple):
    """A token as far as it can be read without the turn's rows."""

    role: Role
    key: str
    start: int
    end: int
    measures: tuple[Measure, ...] = ()
    amount: Decimal | None = None

    def at(self, offset: int) -> Piece:
        role, key, start, end, measures, amount = self
        return Piece(role, key, offset + start, offset + end, 0, measures, amount)


def _scanned(token: Token, accented: str) -> _Scanned:
    written = accented[token.start : token.end]
    if isinstance(token, Word):
        whole = token.text.isalpha() and len(token.text) == len(written)
        return _Scanned(Role.WORD, key_of(written) if whole else token.text, token.start, token.end)
    dimension, amount = dimension_of(token), None
    if dimension in (None, Dimension.MONEY) and token.upper is None:
        amount = Decimal(token.value.numerator) / token.value.denominator
    role = Role.MONEY if dimension is Dimension.MONEY else Role.FIGURE
    return _Scanned(role, fold(written), token.start, token.end, (token,), amount)


def _read(stretch: str, accented: str) -> list[_Scanned]:
    return [_scanned(token, accented) for token in tokenize(stretch, spoken=True)]


_remembered = lru_cache(maxsize=4096)(_read)


def _tokens(text: Plain, remainder: str) -> list[Piece]:
    pieces = []
    for found in _STRETCH.finditer(remainder):
        (start, end), stretch = found.span(), found[0]
        if stretch == " ":
            continue
        # The bar keeps the "a" of "os 40 a R$ 2" from reading as amperes.
        stretch += "|" * remainder.startswith(BLANK, end)
        read = _remembered if end - start < _LONGEST_REMEMBERED else _read
        for token in read(stretch, text.accented[start:end]):
            pieces.append(token.at(start))
    return pieces


def _counts_things(measure: Measure, suffix: str, shelf: Shelf) -> bool:
    """Whether "3 disjuntores" or "5 UN" is a number of things, and no measure of a row."""
    counted = dimension_of(measure) is Dimension.PIECES or suffix in shelf.units
    named = measure.unit and measure.unit.singular and shelf.with_noun(suffix)
    return bool(counted or named) and not shelf.with_figures((measure,))


def _figures(text: Plain, figure: Piece, shelf: Shelf) -> list[Piece]:
    measure = figure.measures[0]
    parts = _NUMBER_AND_SUFFIX.fullmatch(text.text, figure.start, figure.end)
    if parts and not measure.place and _counts_things(measure, parts[2], shelf):
        number = _remembered(parts[1], parts[1])[:1]
        if number and number[0].measures:
            count = number[0]._replace(key=parts[1], start=0, end=len(parts[1])).at(figure.start)
            start, end = parts.span(2)
            return [count, Piece(Role.WORD, key_of(text.accented[start:end]), start, end)]
    return [figure]


def _marks(remainder: str, start: int, end: int) -> list[Piece]:
    found = _MARK.finditer(remainder, start, end)
    return [Piece(_MARK_ROLES[m.lastgroup], m[0], m.start(), m.end()) for m in found]


def scan(text: Plain, remainder: str, shelf: Shelf) -> list[Piece]:
    pieces: list[Piece] = []
    position = 0
    for token in _tokens(text, remainder):
        chained = token.measures and token.measures[0].place > 1
        if not chained and remainder[position : token.start] != " ":
            pieces += _marks(remainder, position, token.start)
        position = token.end
        if token.measures:
            pieces += _figures(text, token, shelf)
        elif token.key:
            pieces.append(token)
    return pieces + _marks(remainder, position, len(remainder))


def _is_code(first: Piece, second: Piece, shelf: Shelf) -> bool:
    """Whether a row writes these two as one: PL 20, 43 cc."""
    letters, digits = (first, second) if second.measures else (second, first)
    if letters is second and letters.key in spelled_suffixes():
        return True  # even if no row does, so that the 12 of "12 Ah" is not the row's 12 V
    if len(letters.key) > _LONGEST_AFFIX or letters.key in vocabulary().words:
        return False
    if digits.role is not Role.FIGURE or not digits.measures or digits.measures[0].place:
        return False
    return bool(shelf.having(lambda traits: first.key + second.key in traits.words))


def _absorb(last: Piece, piece: Piece, after: Piece, shelf: Shelf) -> bool:
    """Extend `last` over a piece that belongs to it: a chain's link, amperes, a split code."""
    figures = last.role is Role.FIGURE and piece.role is Role.FIGURE
    if figures and piece.measures[0].place > 1:
        last.measures, last.amount = last.measures + piece.measures, None
    elif piece.key == "a" and last.role is Role.FIGURE and last.amount is not None:
        # Among breakers, "40 a" is amperes unless a price follows.
        rated = shelf.having(lambda traits: traits.has_dimension(frozenset({Dimension.CURRENT})))
        if not rated or after.role is Role.MONEY:
            return False
        last.measures, last.amount = (last.measures[0].in_unit(unit_named("A")),), None
    elif piece.measures and last.role is Role.WORD and _is_code(last, piece, shelf):
        last.key += piece.key
    elif last.amount is not None and piece.role is Role.WORD and _is_code(last, piece, shelf):
        last.role, last.key, last.measures, last.amount = Role.WORD, last.key + piece.key, (), None
    else:
        return False
    last.end = piece.end
    return True


def _add_centavos(pieces: list[Piece]) -> None:
    """Read "vinte reais e noventa centavos" as one amount."""
    if len(pieces) < 2 or pieces[-2].amount is None:
        return
    amount, end = pieces[-2].amount / 100, pieces.pop().end
    if len(pieces) > 2 and pieces[-2].key == "e" and pieces[-3].role is Role.MONEY:
        del pieces[-2:]
        amount += pieces[-1].amount or 0
    pieces[-1].role, pieces[-1].amount, pieces[-1].end = Role.MONEY, amount, end


def join(pieces: list[Piece], shelf: Shelf) -> list[Piece]:
    """Join the pieces that are read as one, and mark the x beside a price as a product."""
    joined = pieces[:1]
    for piece, after in zip(pieces[1:], [*pieces[2:], *pieces[-1:]], strict=False):
        last = joined[-1]
        if (last.key == "x" or piece.key == "x") and Role.MONEY in (last.role, piece.role):
            (last if last.key == "x" else piece).role = Role.TIMES
        if last.role not in SCANNED or not _absorb(last, piece, after, shelf):
            joined.append(piece)
        if piece.key == "centavos":
            _add_centavos(joined)
    return joined
