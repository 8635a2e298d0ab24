"""How the trade's words relate: rivals, compounds and kinds."""

from collections import defaultdict
from typing import NamedTuple

from catalog.lexicon import stem_set, stems_of
from catalog.tables import read_table, split_list


class Contrast(NamedTuple):
    """One word's place in a group of qualifiers that exclude each other."""

    group: str
    peers: tuple[str, ...]  # words for the same value, the most general first
    rivals: frozenset[str]
    nouns: frozenset[str]  # empty when the group holds for every product


def _read_contrasts() -> dict[str, list[Contrast]]:
    contrasts = defaultdict(list)
    for group, cell, nouns in read_table("vocabulary/contrasts.tsv", 3):
        values = [stems_of(value) for value in split_list(cell)]
        everyone = frozenset(word for value in values for word in value)
        for value in values:
            for word in value:
                rivals = everyone.difference(value)
                contrasts[word].append(Contrast(group, value, rivals, stem_set(nouns)))
    return dict(contrasts)


def _kinds(rows: list[list[str]]) -> dict[str, frozenset[str]]:
    kinds: dict[str, frozenset[str]] = defaultdict(frozenset)
    for broad, narrow, _ in rows:
        for noun in stem_set(broad):
            kinds[noun] |= stem_set(narrow)
    return dict(kinds)


def _group(name: str) -> frozenset[str]:
    return frozenset(word for word, found in CONTRASTS.items() if found[0].group == name)


CONTRASTS = _read_contrasts()
COLOURS, MATERIALS = _group("colour"), _group("material")

_KIND_ROWS = read_table("trade/kinds.tsv", 3)
KINDS = _kinds(_KIND_ROWS)
# The kinds whose broad noun adds nothing: every esmalte is a tinta.
TRUE_KINDS = _kinds([row for row in _KIND_ROWS if not row[2]])
WRAPPERS = frozenset(noun for row in _KIND_ROWS if row[1] == "*" for noun in stem_set(row[0]))

_COMPOUND_ROWS = read_table("vocabulary/compounds.tsv", 2)
COMPOUNDS = frozenset(stems_of(phrase) for phrase, _ in _COMPOUND_ROWS)
# A porta cadeado is no porta.
APART = frozenset(stems_of(phrase)[:2] for phrase, note in _COMPOUND_ROWS if note == "apart")
APART_WORDS = {
    noun: {w for pair in APART if pair[0] == noun for w in pair[1:]} for noun, *_ in APART
}
