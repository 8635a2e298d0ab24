"""Reading the inputs of a sizing or estimate rule from the customer's own words."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from guardrails.cues import cue, ends_with, occurrences, says, starts_with
from guardrails.sizing_rules import Wanted
from units.amounts import as_decimal
from units.registry import Dimension, unit_named
from units.scanner import measures_in, tokenize
from units.tokens import Measure, Word

_ONE = ("um", "uma")
_TIMES = ("x", "por")


class Area(NamedTuple):
    size: Fraction  # in m²
    start: int
    end: int
    by_sides: bool


def read_input(wanted: Wanted, text: str) -> Decimal | None:
    """Return the figure that the text gives for this input; None if absent or in doubt."""
    value = _area(wanted, text) if wanted.kind == "area" else _count(wanted, text)
    if value is not None:
        return as_decimal(value)
    meant = [figure for word, figure in wanted.means.items() if any(occurrences(text, [word]))]
    # "um casal e 2 gatos" holds a number that the rule cannot place.
    bare = any(measure.unit is None for measure in measures_in(text))
    return meant[0] if len(meant) == 1 and not bare else None


def read_answer(wanted: Wanted, text: str) -> Decimal | None:
    """Return the lone number that answers this input's question: "3", "uns 20", "só um"."""
    if not says_only(text, wanted.phrases):
        return None  # "3 banheiros" and "cano de 25" count something else
    match measures_in(text):
        case [] if ends_with(text.rstrip(".!?"), _ONE):
            return Decimal(1)
        case [lone] if lone.unit is None or (wanted.kind == "area" and metres(lone)):
            return as_decimal(lone.value)
    return None


def says_only(text: str, phrases: Sequence[str]) -> bool:
    """Whether the text holds nothing but figures, these phrases and filler."""
    found = occurrences(text, (*phrases, *cue("filler")))
    covered = {at for phrase in found for at in range(*phrase.span())}
    words = (token for token in tokenize(text, spoken=True) if isinstance(token, Word))
    return all(word.start in covered for word in words)


def _count(wanted: Wanted, text: str) -> Fraction | None:
    counts = {
        measure.start: measure.value
        for measure in measures_in(text)
        if starts_with(text[measure.end :], wanted.after)
        or ends_with(text[measure.start : measure.end], wanted.after)
        or (measure.unit is None and ends_with(text[: measure.start], wanted.before))
    }
    for found in occurrences(text, _ONE):
        if not found[0].endswith("s") and starts_with(text[found.end() :], wanted.after):
            counts[found.start()] = Fraction(1)
    for word, figure in wanted.means.items() if counts else ():
        counts |= {found.start(): Fraction(figure) for found in occurrences(text, [word])}
    if not counts:
        return None
    first, *others = (counts[place] for place in sorted(counts))
    rest = sum(others, Fraction(0))
    # "5 pessoas, 2 adultos e 3 crianças" gives a total and then its parts.
    return first if len(others) > 1 and first == rest else first + rest


def areas_in(text: str) -> list[Area]:
    """Return each area that the text states, as "20 m²" or by its two sides."""
    measures = measures_in(text)
    square_metre = unit_named("m²").factor
    areas = [
        Area(measure.amount / square_metre, measure.start, measure.end, by_sides=False)
        for measure in measures
        if measure.unit and measure.unit.dimension is Dimension.AREA and measure.upper is None
    ]
    for first, second in pairwise(measures):
        width, depth = metres(first), metres(second)
        if width and depth and _are_sides(first, second, text):
            areas.append(Area(width * depth, first.start, second.end, by_sides=True))
    return areas


def metres(measure: Measure) -> Fraction | None:
    is_plain = measure.unit in (None, unit_named("m")) and measure.upper is None
    return measure.value if is_plain else None


def _are_sides(first: Measure, second: Measure, text: str) -> bool:
    """ "4x5", "4 por 5", or "12 de comprido e 2 de altura"."""
    between, sides = text[first.end : second.start], cue("sides")
    if second.place or between.strip().lower() in _TIMES:
        return second.place in (0, 2)
    is_named = says(between, sides) or starts_with(text[second.end :], sides)
    return is_named and not first.place and says_only(between, sides)


def _area(wanted: Wanted, text: str) -> Fraction | None:
    found = areas_in(text)
    areas = {area.size for area in found if not area.by_sides} or {area.size for area in found}
    if not areas:  # "sala de 20 metros" is how people say 20 m²
        areas = {
            size
            for measure in measures_in(text)
            if measure.unit
            and (size := metres(measure))
            and ends_with(text[: measure.start], wanted.before)
        }
    return areas.pop() if len(areas) == 1 else None
