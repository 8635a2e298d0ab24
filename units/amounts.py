"""The one reader of quantities and the one reader of money, over words already known to be one."""

import re
from decimal import Decimal
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from units.registry import Dimension
from units.scanner import tokenize
from units.text import fold
from units.tokens import Measure, Token, Word

LARGEST_QUANTITY = 10_000_000

_GROUPS = {
    word: (name, size)
    for name, size, words in (
        ("dezena", 10, "dezena dezenas"),
        ("dúzia", 12, "duzia duzias duza dz dzs"),
        ("cento", 100, "cento centos centena centenas"),
        ("milheiro", 1000, "mil k"),
        ("milhão", 10**6, "milhao milhoes"),
        ("bilhão", 10**9, "bilhao bilhoes"),
    )
    for word in words.split()
}
_ALONE = {"um": 1.0, "uma": 1.0, "hum": 1.0, "outro": 1.0, "outra": 1.0, "meio": 0.5, "meia": 0.5}
_GROUP = re.compile(rf"(?<![a-z])({'|'.join(_GROUPS)})\b")
_AND_A_HALF = re.compile(r"\be mei[oa]$")
_GAPPED_THOUSANDS = re.compile(r"(?<=\d) (?=\d{3}\b)")
_CENTAVOS = ("centavo", "centavos")
_PLACES = Decimal("0.001")


class Doubt(StrEnum):
    """Why words that stand where a quantity does are none."""

    RANGE = "range"
    ZERO = "zero"
    NEGATIVE = "negative"
    HUGE = "huge"
    VAGUE = "vague"


class Quantity(NamedTuple):
    value: Decimal
    group: str = ""  # "dúzia", when it was counted so; `value` is in pieces all the same
    groups: Decimal = Decimal(0)


class Money(NamedTuple):
    value: Decimal
    is_percent: bool = False


def as_decimal(value: Fraction) -> Decimal:
    return Decimal(value.numerator) / value.denominator


def read_quantity(words: str) -> Quantity | Doubt:
    """Read "12", "2 500", "meia dúzia", "uma dúzia e meia", "2 x 50" or "três e meio"."""
    text = _GAPPED_THOUSANDS.sub("", fold(words).strip())
    if text.startswith("-"):
        return Doubt.NEGATIVE
    group = _GROUP.search(text)
    name, size = _GROUPS[group[1]] if group else ("", 1)
    rest = text[group.end() :].strip() if group else ""
    if group and (not rest or _AND_A_HALF.match(rest)):
        count = _number(text[: group.start()].removeprefix("a ").strip() or "1")
        value = count if isinstance(count, Doubt) else (count + Fraction(bool(rest), 2)) * size
    else:
        value = _number(text)
    if isinstance(value, Doubt):
        return value
    if value > LARGEST_QUANTITY:
        return Doubt.HUGE
    exact = as_decimal(value) if 1000 % value.denominator == 0 else _rounded(value)
    return Quantity(exact, name, exact / size) if exact else Doubt.ZERO


def _rounded(value: Fraction) -> Decimal:
    return as_decimal(value).quantize(_PLACES)


def _number(text: str) -> Fraction | Doubt:
    tokens = tokenize(text, spoken=True)
    measures = [token for token in tokens if isinstance(token, Measure)]
    alone = [_ALONE[token.text] for token in tokens if token.text in _ALONE]
    if not measures:
        if any(token.text.isdigit() for token in tokens):
            return Doubt.HUGE  # too long for the scanner to take as a number
        return Fraction(alone[0]) if len(alone) == 1 else Doubt.VAGUE
    first, *others = measures
    if [measure.place for measure in others] == [2]:
        return first.value * others[0].value
    return Doubt.RANGE if others or alone or first.upper else first.value


def read_money(words: str) -> Money | None:
    """Read "R$ 1.049,90", "vinte reais e noventa centavos", "36 e 50", "2 mil" or "5 por cento"."""
    text = fold(words).replace("porcento", "%").replace("por cento", "%")
    tokens: list[Token] = tokenize(text, spoken=True)
    said = {token.text for token in tokens if isinstance(token, Word)}
    measures = [token for token in tokens if isinstance(token, Measure)]
    values = [as_decimal(measure.value) for measure in measures]
    if not said.isdisjoint(("um", "hum")):
        values.insert(0, Decimal(1))
    if not values:
        return None
    if "%" in text:
        return Money(values[0], is_percent=True)
    unit = measures[0].unit if measures else None
    if unit and unit.dimension is not Dimension.MONEY:
        return Money(values[0] * 1000) if text.rstrip().endswith("k") else None
    if len(values) == 1:
        only_centavos = not said.isdisjoint(_CENTAVOS) and values[0] % 1 == 0
        return Money(values[0] / 100 if only_centavos else values[0])
    return Money(values[0] + values[1] / 100 if values[1] < 100 else values[0])
