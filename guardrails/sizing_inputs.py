"""Reading a sizing rule's inputs from the customer's own words."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise

from guardrails.cues import cue, ends_with, occurrences, starts_with
from guardrails.sizing_rules import Wanted
from units.amounts import as_decimal
from units.registry import Dimension, unit_named
from units.scanner import tokenize
from units.tokens import Measure, Word

_ONE = ("um", "uma")
_TIMES = ("x", "por")


def measures_in(text: str) -> list[Measure]:
    return [token for token in tokenize(text, spoken=True) if isinstance(token, Measure)]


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
        case [lone] if lone.unit is None or (wanted.kind == "area" and _metres(lone)):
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


def _area(wanted: Wanted, text: str) -> Fraction | None:
    measures = measures_in(text)
    square_metre = unit_named("m²").factor
    areas = {
        measure.amount / square_metre
        for measure in measures
        if measure.unit and measure.unit.dimension is Dimension.AREA
    }
    if not areas:
        areas = {
            width * depth
            for first, second in pairwise(measures)
            if (second.place == 2 or text[first.end : second.start].strip().lower() in _TIMES)
            and (width := _metres(first))
            and (depth := _metres(second))
        }
    if not areas:  # "sala de 20 metros" is how people say 20 m²
        areas = {
            metres
            for measure in measures
            if measure.unit
            and (metres := _metres(measure))
            and ends_with(text[: measure.start], wanted.before)
        }
    return areas.pop() if len(areas) == 1 else None


def _metres(measure: Measure) -> Fraction | None:
    return measure.value if measure.unit in (None, unit_named("m")) else None
