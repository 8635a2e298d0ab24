"""Reading a job from the customer's words: which products they name, and how large it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, Protocol

from guardrails.cues import cue, occurrences, says, starts_with
from guardrails.estimate_rules import Job, JobInput
from guardrails.sizing_inputs import (
    Area,
    areas_in,
    metres,
    read_answer,
    read_input,
    says_only,
)
from units.amounts import as_decimal
from units.registry import Dimension, unit_named
from units.scanner import measures_in, tokenize
from units.tokens import Measure, Token, Word

_SMALLEST_TILE = 15  # a side in centimetres: "piso 45x45" is a product, and "piso 4x5" a floor
_LONGEST_NAME = 12  # words and figures
_HALF_A_METRE = unit_named("m").factor / 2
_LINKS = ("de", "do", "da")


class Shelf(Protocol):
    def rows(self, phrase: str) -> frozenset[str]:
        """The codes of the rows that confirm every word."""

    def describes(self, word: str) -> bool:
        """Whether the word may be a kind, a colour or a brand."""


@dataclass(frozen=True, slots=True)
class Asking:
    """A request for an estimate: the message that made it, then any that answered or amended it."""

    messages: tuple[str, ...] = ()
    products: tuple[str, ...] = ()  # the words in them that ask for a product
    sku: str = ""  # the row that "dessa" means


class NamedMaterial(NamedTuple):
    material: str
    phrase: str
    start: int
    end: int


class Told(NamedTuple):
    values: tuple[Decimal | None, ...]  # of the job's inputs
    named: dict[str, str]  # the customer's words for each material
    departs: bool  # they gave a thickness or a waste that is not the rule's


def read_job(job: Job, asking: Asking, shelf: Shelf) -> Told:
    """A later message overrides an earlier one."""
    values = [wanted.default for wanted in job.inputs]
    named: dict[str, str] = {}
    earlier, departs = "", False
    for message in asking.messages:
        names = names_in(message, job, asking.products, shelf)
        longest_last = sorted(names, key=lambda name: len(name.phrase))
        named |= {name.material: name.phrase for name in longest_last}
        text = without_sizes(message, names)
        said = [_read(wanted, text, earlier, job) for wanted in job.inputs]
        if earlier and None in values and not any(said):
            asked = values.index(None)
            said[asked] = _answer(job.inputs[asked], text, earlier)
        values = [old if new is None else new for old, new in zip(values, said, strict=True)]
        departs = departs or _departs(text, job)
        earlier = f"{earlier} {text}"
    return Told(tuple(values), named, departs)


def names_in(text: str, job: Job, products: Sequence[str], shelf: Shelf) -> list[NamedMaterial]:
    """Find each material's word, with the kind, size and brand that follow it."""
    tokens = tokenize(text, spoken=True)
    tagged = {token.text for words in products for token in tokenize(words)}
    found = sorted(
        (word.span(), material)
        for material, words in job.names.items()
        for word in occurrences(text, words)
    )
    names: list[NamedMaterial] = []
    for (start, end), material in found:
        if names and start < names[-1].end:
            continue  # "rejunte porcelanato" is a grout
        following = [token for token in tokens if token.start >= end][:_LONGEST_NAME]
        for part in _parts(following, text, end):
            if isinstance(first := part[0], Word):
                belongs = first.text in tagged or shelf.describes(first.text)
            else:
                belongs = _is_products_size(part, text[start:end], text, job, shelf)
            if not belongs:
                break
            end = part[-1].end
        names.append(NamedMaterial(material, text[start:end], start, end))
    return names


def without_sizes(text: str, names: Sequence[NamedMaterial]) -> str:
    """Blank the figures that belong to a product, so that a tile's size is no room's."""
    for measure in measures_in(text):
        if any(name.start <= measure.start < name.end for name in names):
            text = text[: measure.start] + "|" * (measure.end - measure.start) + text[measure.end :]
    return text


def _parts(tokens: Sequence[Token], text: str, end: int) -> Iterator[list[Token]]:
    """Yield each word, and each chain of figures whole, as far as a name can go."""
    for at, token in enumerate(tokens):
        if isinstance(token, Measure) and token.place > 1:
            continue
        if text[end : token.start].strip() or "\n" in text[end : token.start]:
            return
        part = [token]
        if isinstance(token, Word) and says(token.text, cue("name_ends")):
            return
        for later in tokens[at + 1 :] if isinstance(token, Measure) else ():
            if not (isinstance(later, Measure) and later.place > 1):
                break
            part.append(later)
        end = part[-1].end
        if token.text not in _LINKS:
            yield part


def _is_products_size(part: Sequence[Token], name: str, text: str, job: Job, shelf: Shelf) -> bool:
    sizes = [token for token in part if isinstance(token, Measure)]
    first, last = sizes[0], sizes[-1]
    counted = (word for wanted in job.inputs if wanted.kind == "count" for word in wanted.after)
    if starts_with(text[last.end :], (*counted, *cue("sides"), "quadrado")):
        return False
    if last.unit and last.unit.dimension is Dimension.AREA:
        return False
    if not all(map(metres, sizes)) or len(sizes) > 2:
        return True
    if not last.unit and (len(sizes) == 1 or min(first.value, last.value) >= _SMALLEST_TILE):
        return True
    return bool(shelf.rows(f"{name} {text[first.start : last.end]}"))


def _read(wanted: JobInput, text: str, earlier: str, job: Job) -> Decimal | None:
    if wanted.kind == "count":
        meant = [figure for word, figure in wanted.means.items() if says(text, [word])]
        return meant[0] if meant else read_input(wanted, text)
    areas = areas_in(text) or _other_side(text, earlier)
    if not areas:
        lone = _lone_area(wanted, text, f"{earlier} {text}")
        areas = [lone] if lone else []
    if not areas or _is_in_doubt(areas, text, job):
        return None
    if says(text, wanted.unless) and not all(_is_tied(area, wanted, text) for area in areas):
        return None
    is_restated = len({area.by_sides for area in areas}) == len(areas) == 2  # "4x5, 20 m²"
    if is_restated and areas[0].size == areas[1].size:
        return as_decimal(areas[0].size)
    if areas[1:] and (is_restated or says(text, cue("subtracts"))):
        return None
    return as_decimal(sum((area.size for area in areas), Fraction(0)))


def _other_side(text: str, earlier: str) -> list[Area]:
    """ "2 de altura" completes "muro de 12 metros"."""
    now, before = measures_in(text), measures_in(earlier)
    if len(now) == len(before) == 1 and says(text, cue("sides")) and not areas_in(earlier):
        width, depth = metres(before[0]), metres(now[0])
        if width and depth and says_only(text, cue("sides")):
            return [Area(width * depth, now[0].start, now[0].end, by_sides=True)]
    return []


def _lone_area(wanted: JobInput, text: str, whole: str) -> Area | None:
    """ "35 metros" of floor are 35 m², but those of a wall are its length."""
    measures = [measure for measure in measures_in(text) if metres(measure)]
    square = [m for m in measures if starts_with(text[m.end :], ("quadrado",))]
    if not square and says(whole, (*wanted.lengths, *cue("linear"), *cue("sides"))):
        return None
    match square or [m for m in measures if m.unit or starts_with(text[m.end :], wanted.after)]:
        case [lone]:
            return Area(lone.value, lone.start, lone.end, by_sides=False)
    return None


def _is_in_doubt(areas: Sequence[Area], text: str, job: Job) -> bool:
    """Another figure may change the area: "3 paredes de 4x3", "4x5x2,8", "2 m e 20 de altura"."""
    for measure in measures_in(text):
        if any(area.start <= measure.start < area.end for area in areas):
            continue
        rest = text[measure.end :]
        is_length = measure.unit is not None and metres(measure) is not None
        counts = any(starts_with(rest, wanted.after) for wanted in job.inputs if wanted.default)
        changes = is_length or measure.place or starts_with(rest, (*cue("places"), *cue("sides")))
        if changes and not counts:
            return True
    return False


def _is_tied(area: Area, wanted: JobInput, text: str) -> bool:
    """Whether the words beside the figure say that it measures this input."""
    places = occurrences(text[: area.start], (*wanted.before, *wanted.unless))
    nearest = max(places, key=lambda place: place.start(), default=None)
    is_after = nearest is not None and says(nearest[0], wanted.before)
    return is_after or starts_with(text[area.end :], wanted.after)


def _answer(wanted: JobInput, text: str, earlier: str) -> Decimal | None:
    """A bare number cannot answer for a wall: it may be the length, the height or the area."""
    return None if says(earlier, wanted.lengths) else read_answer(wanted, text)


def _departs(text: str, job: Job) -> bool:
    assumed = measures_in(job.assumes)
    wastes = {Fraction(material.waste) for material in job.materials}
    for measure in measures_in(text):
        dimension = measure.unit.dimension if measure.unit else None
        if dimension is Dimension.PERCENT and measure.value not in wastes:
            return True
        is_thickness = dimension is Dimension.LENGTH and measure.amount < _HALF_A_METRE
        if is_thickness and not any(map(measure.equals, assumed)):
            return True
    return False
