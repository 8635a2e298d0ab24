"""Takes back the reading of a bare number where the row writes that very measure out.

A LAMP PAR 38 80W has 80 watts and not 38, and CABO FLEX 90 4X4MM2 no section of 90.
"""

import re

from catalog.families import Family
from catalog.keys import FIGURE, UNEXPLAINED
from catalog.lexicon import NUMBERED_WORDS
from catalog.pieces import Piece
from catalog.product import Attribute, Kind
from catalog.statements import Statement

_ALTERNATIVES = ("ou", "e")
_UNROUND = re.compile(r"\d\d[1-46-9]|\d{4,}(?<!00)")
_ALWAYS_SEVERAL = (Kind.VOLTAGE, Kind.COUNT)


def is_guess(statement: Statement) -> bool:
    """Say whether only its family's scales give this run of figures a unit."""
    if not statement.attributes:
        return False
    _, _, measure, reading = statement.attributes[-1]
    return bool(measure and reading and not (measure.unit or measure.place or measure.is_fraction))


def _overrules(stated: Attribute, guess: Attribute) -> bool:
    written, reading = stated.measure, guess.reading
    if stated.kind is not guess.kind or not (written and written.unit and reading and reading.unit):
        return False
    # A "size" may be any of several, as on ROLO 10MM 23, whose nap is 10 mm and width 23 cm.
    is_alike = written.unit is reading.unit or (
        guess.kind is not Kind.SIZE and written.unit.dimension is reading.unit.dimension
    )
    return is_alike and guess.kind not in _ALWAYS_SEVERAL and not written.equals(reading)


def _shares_unit(pieces: list[Piece], gaps: list[str], at: int, other: int, is_pair: bool) -> bool:
    """Say whether a later unit is this number's too: 10 OU 20A, 6 - 32 A, LUVA 50 40MM."""
    if other == at + 2:
        return pieces[at + 1].text in _ALTERNATIVES
    return other == at + 1 and (is_pair or gaps[other].strip() in ("-", "/"))


def _as_designation(guess: Statement, before: Piece) -> Statement:
    """Keep it findable by the word before it, as PAR 38, and alone if it looks like no size."""
    figures = [key[1:] for key in guess.keys if key[0] == FIGURE]
    name = (before.text + figures[0],) if before.text in NUMBERED_WORDS and figures else ()
    unround = filter(_UNROUND.fullmatch, figures)
    keys = tuple(mark + figure for figure in unround for mark in (FIGURE, UNEXPLAINED))
    return Statement(guess.spelled, (), name, keys)


def settled(
    at: int, statements: list[Statement], pieces: list[Piece], gaps: list[str], family: Family
) -> Statement:
    """Return the guess at this place, or a mere designation if the rest of the row overrules it."""
    own = statements[at]
    for other, statement in enumerate(statements):
        for stated in statement.attributes:
            if stated.measure and any(_overrules(stated, guess) for guess in own.attributes):
                is_pair = "ends" in family.traits or stated.kind is Kind.SIZE
                if _shares_unit(pieces, gaps, at, other, is_pair):
                    return own
                return _as_designation(own, pieces[at - 1])
    return own
