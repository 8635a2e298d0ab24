"""Cuts a text into words, codes and measures."""

import re
from functools import lru_cache

from units import grammar
from units.figures import read_decimal, read_figures, written
from units.registry import unit_named
from units.spoken import read_spoken
from units.text import COMBINING, fold
from units.tokens import Measure, Token, Word

# Between digits a mark stays, since C6-3 is not C63.
_SEPARATORS = re.compile(rf"[ °{COMBINING}]|(?<!\d)[-./]|[-./](?!\d)")
_ROMAN = {"i": 1, "um": 1, "ii": 2, "ll": 2, "iii": 3, "lll": 3, "iv": 4, "v": 5}


def plain_word(piece: str) -> str:
    """Return a word, code or grade in its one spelling: `ac-iii` is `ac3`, `rgc 06` is `rg6`."""
    joined = piece if piece.isalnum() else _SEPARATORS.sub("", piece)
    if joined.startswith("rg") and (coaxial := grammar.COAXIAL_GRADE.fullmatch(joined)):
        return f"rg{coaxial[1]}"
    roman = joined.startswith(("ac", "cp")) and grammar.ROMAN_GRADE.fullmatch(joined)
    return f"{roman[1]}{_ROMAN[roman[2]]}" if roman else joined


def tokenize(text: str, spoken: bool = False) -> list[Token]:
    """Return the text's tokens. With `spoken`, numbers in words are measures too."""
    folded = fold(text)
    tokens: list[Token] = []
    for match in grammar.PIECE.finditer(folded):
        kind, piece = match.lastgroup, match[0]
        start, end = match.span()
        if kind == "word":
            tokens.append(Word(piece, start, end))
        elif kind == "figures":
            for value, unit, left, right, figure, place, upper in read_figures(piece):
                tokens.append(
                    Measure(value, unit, start + left, start + right, figure, place, upper)
                )
        elif kind == "money":
            value = read_decimal(piece[2:].strip())
            tokens.append(Measure(value, unit_named("R$"), start, end, written(value)))
        else:
            plain = kind == "short" and piece.isalpha()
            tokens.append(Word(piece if plain else plain_word(piece), start, end))
    return read_spoken(tokens, folded) if spoken else tokens


@lru_cache(maxsize=256)
def measures_in(text: str) -> tuple[Measure, ...]:
    """Return the measures alone, those in words included. Several steps ask about one message."""
    return tuple(token for token in tokenize(text, spoken=True) if isinstance(token, Measure))
