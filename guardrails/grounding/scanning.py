"""Cuts a plain text into words, figures and marks, leaving out nothing that says anything."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from guardrails.grounding.literals import BLANK
from guardrails.grounding.pieces import Piece
from guardrails.grounding.plain import Plain
from guardrails.grounding.shelf import Shelf
from guardrails.grounding.traits import dimension_of
from guardrails.grounding.vocabulary import Role, key_of, vocabulary
from units.registry import Dimension, unit_named
from units.scanner import tokenize
from units.tokens import Measure, Token, Word

_MARK = re.compile(
    r"(?P<break>[\n\f.!?,;:()\[\]|\x01\x02]|(?<= )-+|-+(?= ))|(?P<costs>=)"
    r"|(?P<and>(?<!\w)\+|\+(?!\w)|(?<= )/(?= [^\x00]))|(?P<word>[\x03%$<@]|(?<!n)°|[a-z\d½¼¾⅛⅜⅝⅞]+)"
)
# Text between marks. Each is read on its own, so that no figure reaches across a mark.
_STRETCH = re.compile(r"(?:[^\x00-\x03\n\f!?;:()\[\]|=.,]|(?<=\d)[.,](?=\d))+")
_NUMBER_AND_SUFFIX = re.compile(r"([\d.,]+|[a-z ]+(?= )) ?([a-z]\w*)")
_LONGEST_AFFIX = 3  # letters beside the digits of a code
_LONGEST_REMEMBERED = 200


@lru_cache(maxsize=4096)
def _remembered_tokens(stretch: str) -> list[Token]:
    return tokenize(stretch, spoken=True)


def _tokens(remainder: str) -> Iterator[tuple[Token, int, int]]:
    for found in _STRETCH.finditer(remainder):
        # The bar keeps the "a" of "os 40 a R$ 2" from reading as amperes.
        stretch = found[0] + "|" * remainder.startswith(BLANK, found.end())
        short = len(stretch) <= _LONGEST_REMEMBERED
        for token in _remembered_tokens(stretch) if short else tokenize(stretch, spoken=True):
            yield token, found.start() + token.start, found.start() + token.end


def _word(text: Plain, start: int, end: int) -> Piece:
    return Piece(Role.WORD, key_of(text.accented[start:end]), start, end)


def _figure(text: Plain, measure: Measure, start: int, end: int) -> Piece:
    dimension = dimension_of(measure)
    role = Role.MONEY if dimension is Dimension.MONEY else Role.FIGURE
    piece = Piece(role, text.text[start:end], start, end, measures=(measure,))
    if dimension in (None, Dimension.MONEY) and measure.upper is None:
        piece.amount = Decimal(measure.value.numerator) / measure.value.denominator
    return piece


def _counts_things(measure: Measure, suffix: str, shelf: Shelf) -> bool:
    """Whether "3 disjuntores" or "5 UN" is a number of things, and no measure of a row."""
    counted = dimension_of(measure) is Dimension.PIECES or suffix in shelf.units
    named = measure.unit and measure.unit.singular and shelf.with_noun(suffix)
    return bool(counted or named) and not shelf.with_figures((measure,))


def _figures(text: Plain, measure: Measure, start: int, end: int, shelf: Shelf) -> list[Piece]:
    parts = _NUMBER_AND_SUFFIX.fullmatch(text.text, start, end)
    if parts and not measure.place and _counts_things(measure, parts[2], shelf):
        number = next(iter(_remembered_tokens(parts[1])), None)
        if isinstance(number, Measure):
            return [_figure(text, number, *parts.span(1)), _word(text, *parts.span(2))]
    return [_figure(text, measure, start, end)]


def scan(text: Plain, remainder: str, shelf: Shelf) -> Iterator[Piece]:
    position = 0
    for token, start, end in [*_tokens(remainder), (Word("", 0, 0), len(remainder), 0)]:
        chained = isinstance(token, Measure) and token.place > 1
        for mark in () if chained else _MARK.finditer(remainder, position, start):
            yield Piece(Role(mark.lastgroup or ""), mark[0], *mark.span())
        position = end
        if isinstance(token, Measure):
            yield from _figures(text, token, start, end, shelf)
        elif token.text.isalpha() and len(token.text) == end - start:
            yield _word(text, start, end)
        elif token.text:
            yield Piece(Role.WORD, token.text, start, end)


def _is_code(first: Piece, second: Piece, shelf: Shelf) -> bool:
    """Whether a row writes these two as one: PL 20, 43 cc."""
    letters, digits = (first, second) if second.measures else (second, first)
    if len(letters.key) > _LONGEST_AFFIX or (letters.key,) in vocabulary().entries:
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
        last.measures, last.amount = (last.measures[0]._replace(unit=unit_named("A")),), None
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
        if "x" in (last.key, piece.key) and Role.MONEY in (last.role, piece.role):
            (last if last.key == "x" else piece).role = Role.TIMES
        if not _absorb(last, piece, after, shelf):
            joined.append(piece)
        if piece.key == "centavos":
            _add_centavos(joined)
    return joined
