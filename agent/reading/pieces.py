"""The scanner's tokens, cut where a quantity may end, with the marks between them."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from operator import itemgetter
from typing import NamedTuple

from catalog.tables import read_table, split_list
from units.scanner import measures_in, tokenize
from units.spoken import CARDINALS
from units.text import fold
from units.tokens import Measure, Token

WORD, CODE, MARK, UNIT, SPOKEN = "word", "code", "mark", "unit", "#spoken"

# The scanner reads "4 tomadas" as one measure and "10sc" as one code. Here both are two pieces.
_LETTERS_AFTER_FIGURE = re.compile(r"(?<=[\d½¼¾⅛⅜⅝⅞]) *(?=[a-z%][a-z /]*[23]?$)")
_MARK = re.compile(r"r\$|(\S)\1*")
_STRETCHED = re.compile(r"(?!aaa$)([a-z])\1{2,}")  # AAA is a battery
_CENTAVOS = re.compile(r"[.,]\d[09]$")
_INSIDE_NUMBERS = ("e", "um", "uma", "meio", "meia", "mil", "quarto", "quartos", "oitavos")
_LONGEST_SHAPE = 5


class Bit(NamedTuple):
    text: str  # folded, and in its standard spelling
    shape: str
    start: int
    end: int
    goes_on: bool = False  # a later word of one number: "vinte *e cinco*"

    @property
    def is_figure(self) -> bool:
        return self.shape[0] == "#"


LINE_END = Bit("\n", MARK, 0, 0)


def plain_words(pieces: Sequence[Bit]) -> list[str]:
    """Return the words, with each figure shown by its shape."""
    return [piece.shape if piece.is_figure else piece.text for piece in pieces]


@cache
def standard_spellings() -> dict[str, str]:
    rows = read_table("reader/spellings.tsv", 2)
    return {fold(other): word for word, others in rows for other in split_list(others)}


@cache
def spellings() -> dict[str, str]:
    return {other: fold(word) for other, word in standard_spellings().items()}


@lru_cache(maxsize=512)
def pieces_of(line: str) -> list[Bit]:
    """The list is shared between callers, so none may change it."""
    folded, pieces, done = fold(line), [], 0
    for token in tokenize(line):
        if token.start < done:  # 127/220V gives two measures for one stretch of text
            continue
        if folded[done : token.start] not in ("", " "):
            pieces += _marks(folded, done, token.start)
        pieces += _cut(token, line, folded)
        done = token.end
    pieces += _marks(folded, done, len(folded))
    return _with_spoken_numbers(pieces, line) if any(p.shape == SPOKEN for p in pieces) else pieces


def _with_spoken_numbers(pieces: list[Bit], line: str) -> list[Bit]:
    numbers = measures_in(line)
    return [
        piece._replace(goes_on=True)
        if (piece.shape == SPOKEN or piece.text in _INSIDE_NUMBERS)
        and any(number.start < piece.start < number.end for number in numbers)
        else piece
        for piece in pieces
    ]


def _marks(folded: str, start: int, end: int) -> list[Bit]:
    found = _MARK.finditer(folded, start, end)
    return [Bit(mark[0][:2], MARK, *mark.span()) for mark in found]


def _cut(token: Token, line: str, folded: str) -> Iterator[Bit]:
    start, end = token.start, token.end
    written = folded[start:end]
    if written.isalpha():
        word = "eh" if line[start:end] in "éÉ" else _STRETCHED.sub(itemgetter(1), written)
        is_number = CARDINALS.get(word, 1) != 1 or word == "mil"  # "um" is mostly an article
        yield Bit(spellings().get(word, word), SPOKEN if is_number else WORD, start, end)
        return
    letters = None if written[0].isalpha() else _LETTERS_AFTER_FIGURE.search(written)
    figure = written[: letters.start()] if letters else written
    if isinstance(token, Measure) or figure.isdigit():
        yield Bit(figure, _shape(figure, token), start, start + len(figure))
        if letters:
            word = written[letters.end() :]
            yield Bit(spellings().get(word, word), UNIT, start + letters.end(), end)
    else:
        yield Bit(token.text, CODE, start, end)


def _shape(figure: str, token: Token) -> str:
    if isinstance(token, Measure) and token.place:
        return "#chain"
    if figure.isdigit():
        return "#0" if figure[0] == "0" else f"#{min(len(figure), _LONGEST_SHAPE)}"
    if figure.startswith("r$") or (_CENTAVOS.search(figure) and not figure.endswith("000")):
        return "#price"
    if "/" in figure or '"' in figure:
        return "#inch"
    return "#range" if isinstance(token, Measure) and token.upper else "#decimal"
