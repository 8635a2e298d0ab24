"""Reads one run of written figures, such as `2,44X1,10X5MM` or `127/220V`."""

import re
import unicodedata
from fractions import Fraction
from functools import lru_cache
from string import ascii_lowercase

from units import grammar
from units.registry import SPELLINGS, Dimension, Unit, unit_named
from units.tokens import Measure

_MIXED = re.compile(r"(\d+)\D+(\d+)/(\d+)")
_THOUSANDS = re.compile(grammar.THOUSANDS)
_INCH_MARK = re.compile(grammar.INCH_MARK)
_KELVIN, _VOLT, _INCH = unit_named("K"), unit_named("V"), unit_named("pol")
_LOWEST_KELVIN = 1000
_FINEST_MM_FRACTION = 8  # 13/16MM is two sizes
_WIDEST_ALTERNATIVES = 12  # as a ratio of the larger to the smaller
# A fraction of these is two alternatives: 3/4 DISJ holds three or four breakers.
_NEVER_FRACTIONAL = (Dimension.BREAKERS, Dimension.CURRENT, Dimension.POLES, Dimension.POWER)
# Paint is sold in tins of 3.240 L, but no tank holds 3240 L.
_ROUND_THOUSANDS = re.compile(r".*\.\d(?:00|50)|.*,.*|.*\..*\..*")
_ODD_TINS = ("3.600", "3.200", "2.700", "3.150", "14.400", "16.200")


def written(value: Fraction, as_fraction: bool = False) -> str:
    """Return a number as a Brazilian reader writes it."""
    top, below = value.as_integer_ratio()
    whole, rest = divmod(top, below)
    if not rest:
        return str(whole)
    if as_fraction or 10**6 % below:
        return f"{whole}.{rest}/{below}" if whole else f"{rest}/{below}"
    return f"{whole},{rest * 10**6 // below:06d}".rstrip("0")


def _fraction(text: str) -> Fraction | None:
    if not text[-1].isascii():
        part = Fraction(unicodedata.numeric(text[-1]))
        return int(re.sub(r"\D", "", text) or 0) + part
    if mixed := _MIXED.fullmatch(text):
        return int(mixed[1]) + Fraction(int(mixed[2]), int(mixed[3]))
    top, below = text.split("/")
    if int(top) < int(below):
        return Fraction(int(top), int(below))
    # ERPs drop the gap: 11/2 is one and a half, 43/8 four and three eighths.
    for cut in range(1, len(top)):
        if int(top[cut:]) < int(below):
            return int(top[:cut]) + Fraction(int(top[cut:]), int(below))
    return None


def read_decimal(text: str, unit: Unit | None = None) -> Fraction:
    if _THOUSANDS.fullmatch(text):
        small_packs = unit is not None and unit.symbol in ("L", "kg", "m")
        tin = text in _ODD_TINS or not _ROUND_THOUSANDS.fullmatch(text)
        if not (small_packs and tin):
            text = text.replace(".", "")
    whole, _, decimals = text.replace(",", ".").partition(".")
    return Fraction(int(whole + decimals), 10 ** len(decimals))


@lru_cache(maxsize=16384)
def _whole(digits: str) -> tuple[Fraction, str]:
    return Fraction(int(digits)), digits.lstrip("0") or "0"


@lru_cache(maxsize=16384)
def _values(text: str, unit: Unit | None) -> list[tuple[Fraction, str]]:
    if "/" not in text and text[-1].isascii():
        value = read_decimal(text, unit)
        return [(value, written(value))]
    fraction = _fraction(text)
    plain = re.fullmatch(r"(\d+)/(\d+)", text)
    if plain and (fraction is None or (unit and _names_both(unit, int(plain[2])))):
        return list(map(_whole, plain.groups()))
    assert fraction is not None
    return [(fraction, written(fraction, as_fraction=True))]


def _names_both(unit: Unit, below: int) -> bool:
    return unit.dimension in _NEVER_FRACTIONAL or (
        unit.symbol == "mm" and below > _FINEST_MM_FRACTION
    )


def _settle(unit: Unit | None, value: Fraction) -> Unit | None:
    """Tell apart the units that share a letter."""
    if unit is _KELVIN and value < _LOWEST_KELVIN:
        return unit_named("kg")
    if unit is _VOLT and value.numerator == 1 and value.denominator in (2, 4):
        return unit_named("volta")
    return unit


def _spans_range(low: Measure, high: Measure) -> bool:
    same_unit = low.unit is None or low.unit == high.unit
    same_form = low.is_fraction == high.is_fraction or low.unit == high.unit
    return same_unit and same_form and low.upper is None and low.value < high.value


def _share_unit(measures: list[Measure], unit: Unit) -> None:
    """Give the last alternative's unit to the bare ones before it: 127/220V."""
    for at in range(len(measures) - 1, -1, -1):
        earlier = measures[at]
        if earlier.unit or (earlier.is_fraction and unit.dimension is not Dimension.INCH):
            break
        if earlier.place != measures[-1].place:
            break
        measures[at] = earlier.in_unit(unit)


@lru_cache(maxsize=65536)
def read_figures(text: str) -> tuple[Measure, ...]:
    """Return the measures of one match of `grammar.FIGURES`, with spans inside that text."""
    digits = text.rstrip(ascii_lowercase)
    if digits.isdigit():  # as most are: 25, 25mm
        value, figure = _whole(digits)
        unit = SPELLINGS.get(text[len(digits) :])
        return (Measure(value, _settle(unit, value), 0, len(text), figure),)
    measures: list[Measure] = []
    chained = "x" in text
    place = 1 if chained else 0
    for match in grammar.FIGURE.finditer(text):
        before, number, spelling = match.groups("")
        joint = before.strip(" *")
        place += joint == "x"
        unit = SPELLINGS[spelling.strip(" *,")] if spelling else None
        unit = unit or (_INCH if _INCH_MARK.search(number) else None)
        start, end = match.start("number"), match.end()
        for value, figure in [_whole(number)] if number.isdigit() else _values(number, unit):
            measure = Measure(value, _settle(unit, value), start, end, figure, place)
            if joint in ("a", "ate", "-") and measures and _spans_range(measures[-1], measure):
                low = measures.pop()
                figure = f"{low.figure} a {figure}"
                measure = Measure(low.value, unit, low.start, end, figure, place, value)
            elif joint == "/" and unit and measures and _alike(measures[-1].value, value):
                _share_unit(measures, unit)
            measures.append(measure)
    return tuple(measures)


def _alike(first: Fraction, second: Fraction) -> bool:
    """220/6400W is volts and watts, while 127/220V is two voltages."""
    low, high = sorted((first.numerator * second.denominator, second.numerator * first.denominator))
    return high <= _WIDEST_ALTERNATIVES * low
