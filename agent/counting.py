"""Which of a customer's words count an ERP unit. Nothing is ever converted."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from catalog.lexicon import stem
from catalog.tables import read_table, split_list
from units.text import fold

BARE = ""
_ONE_BY_ONE = "un"
_MEASURES = ("metro", "quilo", "litro", "tonelada")


def _key(word: str) -> str:
    return BARE if word in ("-", BARE) else stem(fold(word.strip()))


def _keys(words: Iterable[str]) -> frozenset[str]:
    return frozenset(map(_key, words))


def _pattern(units: Iterable[str]) -> re.Pattern[str]:
    escaped = "|".join(re.escape(fold(unit)) for unit in units)
    return re.compile(escaped.replace(r"\*", ".*").replace(r"\#", r" ?\d[\d,.]*\w*"))


@cache
def _shipped() -> tuple[tuple[re.Pattern[str], frozenset[str]], ...]:
    rows = read_table("talk/counting.tsv", 2)
    return tuple((_pattern(split_list(units)), _keys(split_list(words))) for units, words in rows)


class Counting:
    def __init__(self, own: Mapping[str, Iterable[str]] | None = None) -> None:
        rules = [(_pattern([unit]), _keys(words)) for unit, words in (own or {}).items()]
        self._rules = (*rules, *_shipped())
        self._words = frozenset().union(*(words for _, words in self._rules)) - {BARE}

    def is_counter(self, word: str) -> bool:
        """Whether a word can count something: "sacos", "milheiro"."""
        return _key(word) in self._words

    def is_measured(self, unit: str) -> bool:
        """Whether the unit is a measure, such as KG, and not a pack or a piece."""
        return any(self.counts(word, unit) for word in _MEASURES)

    def counts(self, word: str, unit: str, *, only_one: bool = False) -> bool:
        """Whether a quantity said in `word` is a quantity of `unit`."""
        written = fold(unit.strip()).rstrip(".") or _ONE_BY_ONE
        if word == unit:
            return True
        words = next((words for units, words in self._rules if units.fullmatch(written)), None)
        if words is None:
            return _key(word) == stem(written) or (only_one and word == BARE)
        return _key(word) in words
