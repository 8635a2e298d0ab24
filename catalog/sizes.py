"""Gives each figure of a name or question its meaning within a product family."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from catalog.families import Family, Position, Scale
from catalog.lexicon import plain, stem, stem_set
from catalog.product import Kind
from catalog.tables import read_table, split_list
from units.figures import read_figures
from units.registry import Dimension, Unit, unit_named
from units.tokens import Measure

_MM, _MM2, _INCH = unit_named("mm"), unit_named("mm2"), unit_named("pol")
_LITRE, _PER_MINUTE = unit_named("L"), unit_named("L/min")
_SPANS = (Dimension.LENGTH, Dimension.INCH)
_LARGEST_BARE_INCH = 12
_MOST_POLES = 6
_UNMISTAKABLE = (Kind.ANGLE, Kind.VOLTAGE, Kind.COLOUR_TEMPERATURE, Kind.COUNT, Kind.GRADE)
_LETTERS = re.compile(r"[a-z]+$")
# Outside the families that list it, EST is "estreita" or "estrutural" more often than stages.
_USUAL_LETTERS = {"est": ""}

_KIND_OF = {
    Dimension.LENGTH: Kind.SIZE,
    Dimension.INCH: Kind.SIZE,
    Dimension.AREA: Kind.AREA,
    Dimension.VOLUME: Kind.VOLUME,
    Dimension.MASS: Kind.MASS,
    Dimension.POWER: Kind.POWER,
    Dimension.CV: Kind.POWER,
    Dimension.HP: Kind.POWER,
    Dimension.HORSE: Kind.POWER,
    Dimension.VOLTAGE: Kind.VOLTAGE,
    Dimension.CURRENT: Kind.CURRENT,
    Dimension.FLOW: Kind.FLOW,
    Dimension.ANGLE: Kind.ANGLE,
    Dimension.KELVIN: Kind.COLOUR_TEMPERATURE,
    Dimension.COOLING: Kind.COOLING,
    Dimension.PRESSURE: Kind.PRESSURE,
    Dimension.HEAD: Kind.PRESSURE,
    Dimension.STAGES: Kind.STAGES,
    Dimension.PHASES: Kind.PHASES,
    Dimension.POLES: Kind.POLES,
    Dimension.PIECES: Kind.PACK_COUNT,
}
LABELS = {
    word: role
    for role, words in read_table("trade/labels.tsv")
    for word in split_list(plain(words))
}


class Size(NamedTuple):
    """A figure as written, and the measures that it may be."""

    written: Measure
    kind: Kind | None
    readings: tuple[Measure, ...]  # empty for a number that no rule explains


class WordMeasure(NamedTuple):
    measures: tuple[Measure, ...]
    nouns: frozenset[str]
    is_soft: bool
    is_implied: bool


def _read_word_measures() -> dict[str, list[WordMeasure]]:
    table: dict[str, list[WordMeasure]] = {}
    for words, cell, nouns, note in read_table("trade/word_measures.tsv", 4):
        measures = tuple(read_figures(plain(text))[0] for text in split_list(cell))
        for word in split_list(plain(words)):
            entry = WordMeasure(measures, stem_set(nouns), bool(note), note == "implied")
            table.setdefault(stem(word), []).append(entry)
    return table


WORD_MEASURES = _read_word_measures()


def word_measure(word: str, noun: str) -> WordMeasure | None:
    for entry in WORD_MEASURES.get(word, ()):
        if not entry.is_implied and (not entry.nouns or noun in entry.nouns):
            return entry
    return None


@cache
def kind_of(unit: Unit) -> Kind:
    if unit.symbol == "mm²":
        return Kind.SECTION
    return _KIND_OF.get(unit.dimension, Kind.COUNT if unit.singular else Kind.OTHER)


def relettered(measure: Measure, text: str, family: Family) -> Measure:
    """Read the unit as this family abbreviates it: 90G on an elbow is an angle."""
    if measure.unit is None or not (family.letters or measure.unit.singular):
        return measure
    letters = _LETTERS.search(text, measure.start, measure.end)
    name = letters and family.letters.get(letters[0], _USUAL_LETTERS.get(letters[0]))
    if letters and letters[0] == "p" and measure.value > _MOST_POLES:
        name = ""
    if letters is None or name is None or measure.unit.dimension is Dimension.KELVIN:
        return measure  # the K of 3000K is right, and that of a lamp's 6,5K is no kilo
    if name:
        return measure.in_unit(unit_named(name))
    return measure._replace(unit=None, end=len(text[: letters.start()].rstrip()))


def _suits(scale: Scale, measure: Measure, value: float, position: Position) -> bool:
    if scale.unit is _INCH:
        finest = 64 if measure.is_fraction else 2
        return scale.holds(max(value, 1), position) and not finest % measure.value.denominator
    if not scale.holds(value, position) or measure.is_fraction != (scale.where == "fraction"):
        return False
    return not (scale.unit and scale.unit.singular) or measure.value.denominator == 1


@cache
def _scales_like(unit: Unit, family: Family) -> list[tuple[Scale, float]]:
    """Return the scales that may tell a span's role, each with its unit's factor."""
    spans = family.scales if kind_of(unit) is Kind.SIZE else ()
    alike = [
        (s, float(s.unit.factor)) for s in spans if s.unit and s.unit.dimension is unit.dimension
    ]
    # A scale in the very unit is the better witness: 6 m is a length, 6 mm a diameter.
    return sorted(alike, key=lambda each: each[0].unit != unit)


def _written_out(measure: Measure, unit: Unit, family: Family, position: Position) -> Size:
    if "square" in family.traits and unit == _MM:
        return Size(measure, Kind.SECTION, (measure, measure.in_unit(_MM2)))
    if "flowing" in family.traits and unit == _LITRE:
        return Size(measure, Kind.VOLUME, (measure, measure.in_unit(_PER_MINUTE)))
    for scale, factor in _scales_like(unit, family):
        value = measure.approximately / factor
        if scale.holds(max(value, 1) if unit is _INCH else value, position):
            return Size(measure, scale.kind, (measure,))
    return Size(measure, kind_of(unit), (measure,))


def _lent(measure: Measure, unit: Unit | None) -> bool:
    """Say whether a chain's last unit can apply to an earlier number."""
    if unit is None or unit.dimension not in _SPANS:
        return False
    if unit.dimension is Dimension.INCH:
        return measure.is_fraction or measure.value <= _LARGEST_BARE_INCH
    return not measure.is_fraction


def _bare(measure: Measure, family: Family, position: Position, last: Unit | None) -> Size:
    value = measure.approximately
    scales = [scale for scale in family.scales if _suits(scale, measure, value, position)]
    if _lent(measure, last):
        lent = measure.in_unit(last)
        sure = [scale for scale in scales if scale.unit == last]
        if sure or not scales:
            return Size(measure, sure[0].kind if sure else Kind.SIZE, (lent,))
    if not scales:
        inch = (measure.in_unit(_INCH),) if measure.is_fraction else ()
        return Size(measure, Kind.SIZE if inch or measure.place else None, inch)
    # One number is never both inches and millimetres: the first scale settles which.
    spans = [s.unit.dimension for s in scales if s.unit and s.unit.dimension in _SPANS]
    scales = [
        s
        for s in scales
        if not s.unit or s.unit.dimension not in _SPANS or s.unit.dimension is spans[0]
    ]
    if scales[0].kind in _UNMISTAKABLE:
        scales = scales[:1]
    kinds = {scale.kind for scale in scales}
    readings = tuple(measure.in_unit(scale.unit) for scale in scales if scale.unit)
    return Size(measure, kinds.pop() if len(kinds) == 1 else Kind.SIZE, readings)


def _last_unit(measures: Sequence[Measure], at: int) -> Unit | None:
    """Return the unit that ends the chain which this measure is in."""
    while at + 1 < len(measures) and measures[at + 1].place > 1:
        at += 1
    return measures[at].unit


def read_sizes(measures: Sequence[Measure], family: Family) -> list[Size]:
    """Return what each measure means on a product of this family."""
    sizes: list[Size] = []
    for at, measure in enumerate(measures):
        is_later = measure.place > 1 and at > 0
        after_inch = is_later and any(each.unit is _INCH for each in sizes[-1].readings)
        position = Position(measure.place, after_inch)
        if measure.unit:
            sizes.append(_written_out(measure, measure.unit, family, position))
        else:
            sizes.append(_bare(measure, family, position, _last_unit(measures, at)))
    return sizes
