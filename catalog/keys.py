"""The strings under which sizes are indexed. Rows and questions must spell them alike."""

from catalog.product import Kind
from catalog.sizes import Size
from units.tokens import Measure

# Prefixes of a row's keys.
STATED = "!"  # the row writes the unit itself
UNEXPLAINED = "?"  # a bare number that no rule explains
FIGURE = "#"  # the number as written, whatever its unit
TWICE = "2"  # the row has this size twice, as in 4X4
RANGE = "~"
TWO_ENDS = "two ends"


def measure_key(measure: Measure) -> str:
    assert measure.unit
    return f"{measure.unit.dimension}:{measure.amount}"


def range_key(measure: Measure) -> str:
    assert measure.unit and measure.upper is not None
    return f"{RANGE}{measure_key(measure)}:{measure.upper * measure.unit.factor}"


def at_place(key: str, place: int) -> str:
    return f"{key}@{place or 1}"


def row_keys(size: Size) -> list[str]:
    written = size.written
    if written.upper is not None:
        ends = [
            reading._replace(value=value, upper=None)
            for reading in size.readings
            for value in (written.value, written.upper)
        ]
        figures = [UNEXPLAINED + figure for figure in written.figure.split(" a ")]
        return [*map(range_key, size.readings), *map(measure_key, ends), *figures]
    keys = [measure_key(reading) for reading in size.readings]
    if size.kind not in (Kind.PACK_COUNT, Kind.OTHER):
        keys.append(FIGURE + written.figure)
    if not size.readings:
        keys.append(UNEXPLAINED + written.figure)
    keys += [at_place(key, written.place) for key in keys]
    if written.unit:
        keys.append(STATED + measure_key(written))
    return keys
