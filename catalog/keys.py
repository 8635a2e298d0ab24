"""The strings under which sizes are indexed. Rows and questions must spell them alike."""

from math import gcd

from catalog.product import Kind
from catalog.sizes import Size
from units.tokens import Measure

# Prefixes of a row's keys.
STATED = "!"  # the row writes the unit itself
UNEXPLAINED = "?"  # a bare number that no rule explains
FIGURE = "#"  # the number as written, whatever its unit
TWICE = "2"  # the row has this size twice, as in 4X4
RANGE = "~"
NARROWEST = "<"  # the least side of a block
TWO_ENDS = "two ends"
_NO_FIGURE = (Kind.PACK_COUNT, Kind.OTHER)


def measure_key(measure: Measure) -> str:
    unit = measure.unit
    assert unit
    # The same as measure.amount, at a fifth of the cost of multiplying two Fractions.
    top, below = measure.value.as_integer_ratio()
    scale, part = unit.ratio
    common = gcd(top * scale, below * part)
    return unit.dimension + f":{top * scale // common}/{below * part // common}"


def range_key(measure: Measure) -> str:
    assert measure.unit and measure.upper is not None
    return f"{RANGE}{measure_key(measure)}:{measure.upper * measure.unit.factor}"


def at_place(key: str, place: int) -> str:
    return f"{key}@{place or 1}"


def row_keys(size: Size, by_place: bool) -> list[str]:
    written = size.written
    if written.upper is not None:
        ends = [
            reading._replace(value=value, upper=None)
            for reading in size.readings
            for value in (written.value, written.upper)
        ]
        bare = (FIGURE,) if size.readings else (FIGURE, UNEXPLAINED)
        figures = [mark + figure for figure in written.figure.split(" a ") for mark in bare]
        return [*map(range_key, size.readings), *map(measure_key, ends), *figures]
    keys = list(map(measure_key, size.readings))
    if size.kind not in _NO_FIGURE:
        keys.append(FIGURE + written.figure)
    if not size.readings:
        keys.append(UNEXPLAINED + written.figure)
    if by_place:
        keys += [at_place(key, written.place) for key in keys]
    if written.unit:
        keys.append(STATED + keys[0])
    return keys
