"""Product families, and the scales on which each writes its bare numbers."""

import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from string import ascii_lowercase
from typing import Any

from catalog.lexicon import stems_of
from catalog.product import Kind
from catalog.tables import DATA, split_list
from units.registry import Unit, unit_named
from units.scanner import tokenize
from units.tokens import Measure

_LETTERED = re.compile(r"(\d+)([a-z]+)")


@dataclass(slots=True)
class Position:
    place: int
    after_inch: bool


_WHERE: dict[str, Callable[[Position], bool]] = {
    "": lambda at: True,
    "fraction": lambda at: True,
    "alone": lambda at: at.place == 0,
    "chained": lambda at: at.place > 0,
    "leading": lambda at: at.place == 1,
    "first": lambda at: at.place <= 1,
    "second": lambda at: at.place == 2,
    "third": lambda at: at.place == 3,
    "later": lambda at: at.place > 1,
    "after_inch": lambda at: at.after_inch,
}


@dataclass(frozen=True, slots=True)
class Scale:
    kind: Kind
    unit: Unit | None
    ranges: tuple[tuple[float, float], ...]  # floats only choose a scale, and never match a size
    where: str

    def holds(self, value: float, position: Position) -> bool:
        for low, high in self.ranges:
            if low <= value <= high:
                return _WHERE[self.where](position)
        return False


@dataclass(frozen=True, eq=False)
class Family:
    name: str
    scales: tuple[Scale, ...] = ()
    traits: frozenset[str] = frozenset()
    letters: dict[str, str] = field(default_factory=dict)
    equal: tuple[tuple[Measure, Measure], ...] = ()
    prefixes: tuple[str, ...] = ()
    coded: tuple[tuple[re.Pattern[str], str], ...] = ()

    @cached_property
    def largest(self) -> float:
        """No scale explains a bare number above this."""
        return max((high for scale in self.scales for _, high in scale.ranges), default=0)

    def number_in(self, code: str) -> str:
        """Return the size that a code such as the S8 of a wall plug holds, if it is one."""
        number = code.lstrip(ascii_lowercase)
        return number if number.isdigit() and code.removesuffix(number) in self.prefixes else ""

    def measure_in(self, code: str) -> str:
        """Spell out a code such as the 24D of a saw, if its letters are a unit here."""
        lettered = _LETTERED.fullmatch(code)
        unit = lettered and self.letters.get(lettered[2])
        return f"{lettered[1]} {unit}" if lettered and unit else ""


UNLISTED = Family("unlisted")


def _scale(line: str) -> Scale:
    kind, name, ranges, where = (*line.split(), "")[:4]
    if name == "0.1mm":  # 42X13 on a screw is 4,2 x 13 mm
        unit: Unit | None = replace(unit_named("mm"), symbol="0,1 mm", factor=Fraction(1, 10))
    else:
        unit = None if name == "-" else unit_named(name)
    bounds = [part.split("-") for part in ranges.split(",")]
    return Scale(Kind(kind), unit, tuple((float(b[0]), float(b[-1])) for b in bounds), where)


def _equal(line: str) -> tuple[Measure, Measure]:
    left, right = (t for side in line.split("=") for t in tokenize(side) if isinstance(t, Measure))
    if right.unit:
        return left, right
    return left.in_unit(unit_named("pol")), right.in_unit(unit_named("mm"))


def _read_families() -> dict[str, dict[str, Family]]:
    """Return the families by noun, then by the second word that they need, if any."""
    text = (DATA / "trade/families.toml").read_text(encoding="utf-8")
    entries: dict[str, dict[str, Any]] = {}
    families: dict[str, dict[str, Family]] = {}
    for name, own in tomllib.loads(text).items():
        entry = entries[name] = entries.get(own.get("like", ""), {}) | own
        family = Family(
            name,
            tuple(map(_scale, entry["scales"])),
            frozenset(entry.get("traits", ())),
            entry.get("letters", {}),
            tuple(map(_equal, entry.get("equal", ()))),
            tuple(entry.get("prefixes", ())),
            tuple((re.compile(code), sizes) for code, sizes in entry.get("coded", ())),
        )
        for phrase in split_list(entry["nouns"]):
            noun, second = (*stems_of(phrase), "")[:2]
            families.setdefault(noun, {})[second] = family
    return families


_FAMILIES = _read_families()
# The nouns whose family no other word can change, each as a phrase of one word.
SOLE_FAMILIES: dict[tuple[str, ...], Family] = {
    (noun,): choices[""] for noun, choices in _FAMILIES.items() if choices.keys() == {""}
}


def family_of(noun: str, words: Iterable[str]) -> Family:
    choices = _FAMILIES.get(noun)
    if not choices:
        return UNLISTED
    if len(choices) > 1 or "" not in choices:
        return choices.get(next(filter(choices.__contains__, words), ""), UNLISTED)
    return choices[""]
