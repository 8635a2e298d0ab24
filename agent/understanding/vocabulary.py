"""The tables of data/talk: spellings, word classes and cue patterns."""

import re
import tomllib
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from typing import Any

from catalog.lexicon import split_words, stem
from catalog.tables import DATA, read_table, split_list
from units.text import fold

BREAK, QUESTION = "|", "?!"

# The shorthand of cues.toml. A gap is bounded, so matching stays linear in the message's length.
_SHORTHAND = {
    r"(?<=\w)\*": r"\\w*",
    r" ~ ~ ~ ": r" (?:[^ |?]+ ){0,12}?",
    r" ~ ~ ": r" (?:[^ |?]+ ){0,8}?",
    r" ~ ": r" (?:[^ |?]+ ){0,4}?",
    r"(?<!\[)\^": r"(?:(?<=^ )|(?<=[|!] ))",
    r"\$": r"(?= [|?]|$)",
}


def _load(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / "talk" / name).read_text(encoding="utf-8-sig"))


@dataclass(frozen=True, slots=True)
class Words:
    link: frozenset[str]
    definite: frozenset[str]
    indefinite: frozenset[str]
    pointing: frozenset[str]
    possessive: frozenset[str]
    purpose: frozenset[str]
    plain: frozenset[str]
    story: frozenset[str]
    everyday: frozenset[str]
    doubtful: frozenset[str]
    commands: frozenset[str]
    adverbs: frozenset[str]
    after_de: frozenset[str]
    after_a: frozenset[str]
    parts: frozenset[str]
    sized_containers: frozenset[str]
    not_verbs: frozenset[str]
    mended: frozenset[str]
    not_counted: frozenset[str]
    counted_in: dict[str, str]
    ordinals: dict[str, int]
    places: dict[str, int]
    amounts: dict[str, Decimal]

    def is_determiner(self, word: str) -> bool:
        articles = word in self.definite or word in self.indefinite
        return articles or word in self.pointing or word in self.possessive


@cache
def words() -> Words:
    table = _load("words.toml")
    table["amounts"] = {word: Decimal(value) for word, value in table["amounts"].items()}
    listed = {name: frozenset(v.split()) for name, v in table.items() if isinstance(v, str)}
    table.update(listed)
    return Words(**table)


@cache
def spellings() -> dict[str, tuple[str, ...]]:
    """Each way of typing, folded, with its standard words."""
    return {
        fold(typed): tuple(fold(standard).split())
        for standard, others in read_table("talk/spellings.tsv", 2)
        for typed in split_list(others)
    }


@cache
def compounds() -> dict[tuple[str, str], list[tuple[str, ...]]]:
    """The trade's compound names as stems, by their first two, the longest first."""
    found: dict[tuple[str, str], list[tuple[str, ...]]] = {}
    names = (row[0] for row in read_table("vocabulary/compounds.tsv"))
    for name in sorted(names, key=len, reverse=True):
        stems = tuple(map(stem, split_words(name)))
        if len(stems) > 1:
            found.setdefault((stems[0], stems[1]), []).append(stems)
    return found


@cache
def cues() -> dict[str, re.Pattern[str]]:
    return {name: _compile(patterns) for name, patterns in _load("cues.toml").items()}


def _compile(patterns: list[str]) -> re.Pattern[str]:
    source = "|".join(f"(?:{pattern.strip()})" for pattern in patterns)
    for shorthand, meaning in _SHORTHAND.items():
        source = re.sub(shorthand, meaning, source)
    # A match begins at the space before its first word: `re` finds a literal start much faster.
    return re.compile(rf" (?:{source})(?!\S)")
