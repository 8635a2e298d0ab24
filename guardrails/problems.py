"""From a symptom or a description to the parts usually asked for, by table. It is no diagnosis."""

from functools import cache
from typing import NamedTuple

from catalog.tables import read_table, split_list
from guardrails.cues import occurrences, openings, says, word_starts


class Symptom(NamedTuple):
    groups: tuple[tuple[str, ...], ...]  # one phrase of each must be said
    parts: tuple[str, ...]  # catalogue searches, the likeliest first
    unless: tuple[str, ...]

    def fits(self, text: str) -> bool:
        return all(says(text, group) for group in self.groups) and not says(text, self.unless)

    def closeness(self, text: str) -> int:
        """More words matched make a likelier entry. Among equals the table's order decides."""
        found = ([len(at[0].split()) for at in occurrences(text, group)] for group in self.groups)
        return sum(map(max, found))


@cache
def entries(table: str) -> tuple[Symptom, ...]:
    sets = {f"@{name}": split_list(words) for name, words in read_table("problems/words.tsv", 2)}

    def phrases(cell: str) -> tuple[str, ...]:
        return tuple(word for item in split_list(cell) for word in sets.get(item, [item]))

    return tuple(
        Symptom(tuple(map(phrases, said.split(" + "))), tuple(split_list(parts)), phrases(unless))
        for said, parts, unless in read_table(f"problems/{table}.tsv", 3)
    )


@cache
def _with_openings(table: str) -> list[tuple[Symptom, list[frozenset[str]]]]:
    return [(entry, [*map(openings, entry.groups)]) for entry in entries(table)]


def _fitting(table: str, text: str) -> list[Symptom]:
    lacks = word_starts(text).isdisjoint
    likely = [entry for entry, needed in _with_openings(table) if not any(map(lacks, needed))]
    return [entry for entry in likely if entry.fits(text)]


def is_dangerous(text: str) -> bool:
    return bool(_fitting("dangers", text))


def parts_for_symptom(text: str) -> tuple[str, ...]:
    return _parts("symptoms", text)


def parts_for_description(text: str) -> tuple[str, ...]:
    return _parts("lay_names", text)


def _parts(table: str, text: str) -> tuple[str, ...]:
    best = max(_fitting(table, text), key=lambda entry: entry.closeness(text), default=None)
    return best.parts if best else ()
