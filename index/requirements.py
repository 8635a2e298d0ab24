"""Finds the rows that confirm each measure of a question. A measure is never fuzzy."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial

from catalog import keys
from catalog.families import UNLISTED, Family
from catalog.lexicon import PACK_WORDS
from catalog.product import Kind
from catalog.sizes import Size, read_sizes
from index.postings import Postings
from index.query import Requirement
from units.figures import written
from units.registry import Dimension, Unit, unit_named
from units.tokens import Measure

# One mains voltage goes by all these names.
_LOW_MAINS = (110, 115, 120, 127)
_VOLT = unit_named("V")
_LOW_VOLTAGES = [Measure(Fraction(volts), _VOLT, 0, 0, str(volts)) for volts in _LOW_MAINS]
_HORSES = (Dimension.CV, Dimension.HP, Dimension.HORSE)
_COUNTS = [unit_named(name) for name in ("tomadas", "teclas", "polos", "furos", "vias")]
_LARGEST_GAUGE = 24
_READ_BY_FAMILY = (Dimension.LENGTH, Dimension.INCH, Dimension.VOLUME)
_READ_OTHERWISE_ALONE = ("bore", "walled")  # traits
_BOX_SIDES = ("2", "3", "4")
_PACK = re.compile(rf"\b(?:{'|'.join(PACK_WORDS)})[./ ]{{0,3}}$", re.IGNORECASE)
_PACK_REACH = max(map(len, PACK_WORDS)) + 3
_SPOKEN_HALF = re.compile(r"mei[oa]", re.IGNORECASE)


@dataclass(slots=True)
class _Lookup:
    """The index keys that confirm one measure."""

    keys: list[str]
    fallback: list[str]  # the same figure in a role that the family does not expect
    leading: list[str]
    stated: str
    points: list[tuple[str, float]]  # to look up in ranges such as 8 A 12 MM
    counts: list[str]  # the same figure as a count, which is no side of a 4x2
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
    readings, found = [], []
    points: list[tuple[str, float]] = []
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
    in_ranges = [] if measure.place or is_repeat else points
    in_code = "" if readings else measure.figure
    is_side = measure.place and not readings
    counts = [keys.measure_key(measure.in_unit(unit)) for unit in _COUNTS] if is_side else []
    return _Lookup(found, fallback, leading, stated, in_ranges, counts, in_code)


# A measure without its span, in a form that is cheap to hash: its figure, its value as a ratio,
# its unit and place, whether it was said as "meia", and whether it may be a pack's count.
_Asked = tuple[str, tuple[int, int], Unit | None, int, bool, bool]


def _asked(measure: Measure, text: str) -> tuple[_Asked, ...]:
    value, unit, start, end, figure, place, upper = measure
    if upper is not None:
        ends = zip(figure.split(" a "), (value, upper), strict=True)
        return tuple((said, each.as_integer_ratio(), unit, 0, False, False) for said, each in ends)
    ratio = value.as_integer_ratio()
    if unit:
        return ((figure, ratio, unit, place, False, False),)
    is_half = ratio[1] == 2 and _SPOKEN_HALF.search(text, start, end)
    is_pack = _PACK.search(text, max(0, start - _PACK_REACH), start)
    return ((figure, ratio, unit, place, bool(is_half), bool(is_pack)),)


def _is_wall(size: Size) -> bool:
    return size.kind is Kind.SIZE and size.written.value <= _LARGEST_GAUGE


def _lookups(
    asked: tuple[_Asked, ...], family: Family, is_alone: bool
) -> Iterator[tuple[Size, _Lookup]]:
    """Read one chain of figures, or one figure that stands alone."""
    measures = [
        Measure(Fraction(*ratio), unit, 0, 0, figure, place)
        for figure, ratio, unit, place, _, _ in asked
    ]
    *_, halves, packs = zip(*asked, strict=True)
    sizes = twins = read_sizes(measures, family)
    if any(halves):
        said = [_twin(m) if is_half else m for m, is_half in zip(measures, halves, strict=True)]
        twins = read_sizes(said, family)
    elif is_alone and "bore" in family.traits and len(sizes) == 1:
        sizes = [Size(sizes[0].written, sizes[0].kind, sizes[0].readings[:1])]
    chain: list[str] = []
    for at, size in enumerate(sizes):
        measure = size.written
        chain = chain if measure.place > 1 else []
        is_repeat = measure.figure in chain and size.kind not in (Kind.SECTION, Kind.LENGTH)
        chain.append(measure.figure)
        lookup = _lookup(size, twins[at] if halves[at] else None, family, is_repeat, packs[at])
        if is_alone and "walled" in family.traits and _is_wall(size):
            lookup.keys, lookup.fallback = [keys.NARROWEST + key for key in lookup.keys], []
        yield size, lookup


def _confirming(postings: Postings, size: Size, lookup: _Lookup) -> Requirement:
    rows = postings.sized(lookup.keys)
    if lookup.counts:
        bare = postings.sized([keys.UNEXPLAINED + size.written.figure])
        rows -= postings.sized(lookup.counts) - bare
    for dimension, point in lookup.points:
        if inside := postings.ranges.around(dimension, point):
            rows |= inside
    likeliest = (postings.sized(lookup.leading) or None) if lookup.leading else None
    if lookup.fallback:
        likeliest = likeliest or rows
        rows |= postings.sized(lookup.fallback)
    if coded := postings.inside_codes(lookup.in_code):  # the 2032 of a CR2032
        likeliest, rows = likeliest or rows, rows | coded
    return Requirement(size, rows, likeliest, postings.sizes.get(lookup.stated))


def _required(
    postings: Postings, asked: tuple[_Asked, ...], family: Family, is_alone: bool
) -> list[Requirement]:
    return [_confirming(postings, *each) for each in _lookups(asked, family, is_alone)]


def _depends_on(family: Family, measure: Measure) -> bool:
    """220 V finds the same rows whatever the product, so all families share one lookup."""
    if measure.unit is None or measure.place:
        return True
    return measure.unit.dimension in _READ_BY_FAMILY or "ordered" in family.traits


class Sizer:
    """Finds the rows of one catalogue that confirm a measure. Unions are dear, so it remembers."""

    def __init__(self, postings: Postings) -> None:
        self._sizes = postings.sizes
        self._required = lru_cache(maxsize=4096)(partial(_required, postings))

    def require(self, measures: Sequence[Measure], text: str, family: Family) -> list[Requirement]:
        """Return, for each measure found in `text`, the rows that confirm it."""
        requirements = []
        is_alone = len(measures) == 1 and not family.traits.isdisjoint(_READ_OTHERWISE_ALONE)
        spans: tuple[Measure, ...] = ()
        chain: tuple[_Asked, ...] = ()
        for following, measure in enumerate(measures, 1):
            asked = _asked(measure, text)
            spans, chain = spans + (measure,) * len(asked), chain + asked
            if following < len(measures) and measures[following].place > 1:
                continue
            telling = family if _depends_on(family, measure) else UNLISTED
            for at, known in enumerate(self._required(chain, telling, is_alone)):
                span, size, likeliest = spans[at], known.size, known.likeliest
                if span.upper is not None and span.unit:  # that very range, before wider ones
                    likeliest = self._sizes.get(keys.range_key(span))
                as_typed = Size(span, size.kind, size.readings)
                requirements.append(Requirement(as_typed, known.rows, likeliest, known.stated))
            spans = chain = ()
        return requirements
