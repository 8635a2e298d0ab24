"""Finds the rows that confirm each measure of a question. A measure is never fuzzy."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

from catalog import keys
from catalog.families import UNLISTED, Family
from catalog.lexicon import PACK_WORDS
from catalog.product import Kind
from catalog.sizes import Size, read_sizes
from index.postings import Postings
from index.query import Requirement
from index.rows import Rows
from units.figures import written
from units.registry import Dimension, Unit, unit_named
from units.tokens import Measure

# One mains voltage goes by all these names.
_LOW_MAINS = (110, 115, 120, 127)
_VOLT = unit_named("V")
_LOW_VOLTAGES = [Measure(Fraction(volts), _VOLT, 0, 0, str(volts)) for volts in _LOW_MAINS]
_HORSES = (Dimension.CV, Dimension.HP, Dimension.HORSE)
_LARGEST_GAUGE = 24
_BOX_SIDES = ("2", "3", "4")
_PACK = re.compile(rf"\b(?:{'|'.join(PACK_WORDS)})[./ ]{{0,3}}$", re.IGNORECASE)
_PACK_REACH = max(map(len, PACK_WORDS)) + 3
_SPOKEN_HALF = re.compile(r"mei[oa]", re.IGNORECASE)


class _Lookup(NamedTuple):
    """The index keys that confirm one measure. They depend on no catalogue."""

    keys: tuple[str, ...]
    fallback: tuple[str, ...]  # the same figure in a role that the family does not expect
    leading: tuple[str, ...]
    stated: str
    points: tuple[tuple[str, float], ...]  # to look up in ranges such as 8 A 12 MM
    in_code: str  # a number that is no size here, and so may be part of a code


def _aliases(reading: Measure) -> list[Measure]:
    assert reading.unit
    if reading.unit.dimension in _HORSES:
        return [reading.in_unit(unit_named(name)) for name in ("cv", "hp")]
    if reading.unit is _VOLT and reading.approximately in _LOW_MAINS:
        return _LOW_VOLTAGES
    return [reading]


def _twin(measure: Measure) -> Measure:
    """Said aloud, "dois e meio" is 2,5 on a wire and 2.1/2 on a brush."""
    return measure._replace(figure=written(measure.value, not measure.is_fraction))


def _may_be_bare(measure: Measure, family: Family) -> bool:
    """Say whether a number that no rule explains confirms this: a CAIXA 4X2 is 4" by 2"."""
    assert measure.unit
    if measure.unit.dimension is Dimension.INCH:
        return measure.place > 0 and measure.figure in _BOX_SIDES
    return family is UNLISTED and measure.unit.dimension is Dimension.LENGTH


def _lookup(
    size: Size, twin: Size | None, family: Family, is_repeat: bool, may_be_pack: bool
) -> _Lookup:
    measure = size.written
    readings, found, points = [], [], []
    for reading in size.readings + twin.readings if twin else size.readings:
        readings += _aliases(reading)
    for reading in readings:
        assert reading.unit
        found.append(keys.measure_key(reading))
        points.append((reading.unit.dimension, reading.approximately))
    figures = (measure.figure, twin.written.figure) if twin else (measure.figure,)
    fallback = []
    if measure.unit is None:
        found += [keys.UNEXPLAINED + figure for figure in figures]
        lent = measure.place and readings
        if not (readings and "strict" in family.traits) and not (lent and family is UNLISTED):
            fallback = [keys.FIGURE + figure for figure in figures]
        if not readings:
            found, fallback = fallback, []
        if may_be_pack:
            found.append(keys.measure_key(measure.in_unit(unit_named("pecas"))))
    elif _may_be_bare(measure, family):
        found.append(keys.UNEXPLAINED + measure.figure)
    leading = []
    if "ordered" in family.traits and measure.place:
        found, fallback = (
            [keys.at_place(k, measure.place) for k in ks] for ks in (found, fallback)
        )
    elif is_repeat:
        found, fallback = ([keys.TWICE + key for key in ks] for ks in (found, fallback))
    elif "ordered" in family.traits and measure.value <= _LARGEST_GAUGE:
        leading = [keys.at_place(key, 1) for key in found]
    stated = keys.STATED + keys.measure_key(measure) if measure.unit else ""
    in_ranges = () if measure.place or is_repeat else tuple(points)
    in_code = "" if readings else measure.figure
    return _Lookup(tuple(found), tuple(fallback), tuple(leading), stated, in_ranges, in_code)


class _Asked(NamedTuple):
    """A measure without its span, in a form that is cheap to hash."""

    figure: str
    top: int
    below: int
    unit: Unit | None
    place: int
    is_spoken_half: bool = False
    may_be_pack: bool = False


def _asked(measure: Measure, text: str) -> tuple[_Asked, ...]:
    value, unit, start, end, figure, place, upper = measure
    if upper is not None:
        ends = zip(figure.split(" a "), (value, upper), strict=True)
        return tuple(_Asked(said, *each.as_integer_ratio(), unit, 0) for said, each in ends)
    top, below = value.as_integer_ratio()
    if unit:
        return (_Asked(figure, top, below, unit, place),)
    is_half = below == 2 and _SPOKEN_HALF.search(text, start, end)
    is_pack = _PACK.search(text, max(0, start - _PACK_REACH), start)
    return (_Asked(figure, top, below, unit, place, bool(is_half), bool(is_pack)),)


@lru_cache(maxsize=8192)
def _keys_for(
    asked: tuple[_Asked, ...], family: Family, is_bore: bool
) -> tuple[tuple[Size, _Lookup], ...]:
    """Read one chain of figures, or one figure that stands alone."""
    measures = [
        Measure(Fraction(top, below), unit, 0, 0, figure, place)
        for figure, top, below, unit, place, _, _ in asked
    ]
    sizes = twins = read_sizes(measures, family)
    if any(each.is_spoken_half for each in asked):
        said = [_twin(m) if a.is_spoken_half else m for m, a in zip(measures, asked, strict=True)]
        twins = read_sizes(said, family)
    elif is_bore and len(sizes) == 1:
        sizes = [sizes[0]._replace(readings=sizes[0].readings[:1])]
    wanted = []
    chain: list[str] = []
    for each, size, twin in zip(asked, sizes, twins, strict=True):
        measure = size.written
        chain = chain if measure.place > 1 else []
        is_repeat = measure.figure in chain and size.kind not in (Kind.SECTION, Kind.LENGTH)
        chain.append(measure.figure)
        spoken = twin if each.is_spoken_half else None
        wanted.append((size, _lookup(size, spoken, family, is_repeat, each.may_be_pack)))
    return tuple(wanted)


class _Confirmed(NamedTuple):
    rows: Rows
    likeliest: Rows | None
    stated: Rows | None


def _confirming(postings: Postings, lookup: _Lookup) -> _Confirmed:
    rows = postings.sized(lookup.keys)
    for dimension, point in lookup.points:
        if inside := postings.ranges.around(dimension, point):
            rows |= inside
    likeliest = (postings.sized(lookup.leading) or None) if lookup.leading else None
    if lookup.fallback:
        likeliest = likeliest or rows
        rows |= postings.sized(lookup.fallback)
    if coded := postings.inside_codes(lookup.in_code):  # the 2032 of a CR2032
        likeliest, rows = likeliest or rows, rows | coded
    return _Confirmed(rows, likeliest, postings.sizes.get(lookup.stated))


class Sizer:
    """Finds the rows of one catalogue that confirm a measure. Unions are dear, so it remembers."""

    def __init__(self, postings: Postings) -> None:
        self._sizes = postings.sizes
        self._confirming = lru_cache(maxsize=4096)(partial(_confirming, postings))

    def require(self, measures: Sequence[Measure], text: str, family: Family) -> list[Requirement]:
        """Return, for each measure found in `text`, the rows that confirm it."""
        requirements = []
        is_bore = len(measures) == 1 and "bore" in family.traits
        spans: tuple[Measure, ...] = ()
        chain: tuple[_Asked, ...] = ()
        for following, measure in enumerate(measures, 1):
            asked = _asked(measure, text)
            spans, chain = spans + (measure,) * len(asked), chain + asked
            if following < len(measures) and measures[following].place > 1:
                continue
            for at, (size, lookup) in enumerate(_keys_for(chain, family, is_bore)):
                span, (rows, likeliest, stated) = spans[at], self._confirming(lookup)
                if span.upper is not None and span.unit:  # that very range, before wider ones
                    likeliest = self._sizes.get(keys.range_key(span))
                as_typed = Size(span, size.kind, size.readings)
                requirements.append(Requirement(as_typed, rows, likeliest, stated))
            spans = chain = ()
        return requirements
