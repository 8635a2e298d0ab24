"""Which of a customer's words count an ERP unit, and what the owner says that a unit holds."""

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from catalog.lexicon import stem
from catalog.tables import read_table, split_list
from units.text import fold

BARE = ""
PIECE, HOLDER, PACK = "piece", "holder", "pack"
_ONE_BY_ONE = "un"


class _Rule(NamedTuple):
    units: re.Pattern[str]
    words: frozenset[str]
    nature: str  # PIECE, HOLDER, PACK, or a measure's symbol


@lru_cache(maxsize=1024)
def word_key(word: str) -> str:
    return BARE if word in ("-", BARE) else stem(fold(word.strip()))


@lru_cache(maxsize=1024)
def _unit_key(unit: str) -> str:
    return fold(unit.strip()).rstrip(".")


def _rule(units: Iterable[str], words: Iterable[str], nature: str = "") -> _Rule:
    escaped = "|".join(re.escape(_unit_key(unit)) for unit in units)
    pattern = re.compile(escaped.replace(r"\*", ".*").replace(r"\#", r" ?\d[\d,.]*\w*"))
    return _Rule(pattern, frozenset(map(word_key, words)), nature)


@cache
def _shipped() -> tuple[_Rule, ...]:
    rows = read_table("sales/counting.tsv", 3)
    return tuple(_rule(split_list(units), split_list(words), kind) for units, words, kind in rows)


def _find(rules: Iterable[_Rule], unit: str) -> _Rule | None:
    written = _unit_key(unit) or _ONE_BY_ONE
    return next((rule for rule in rules if rule.units.fullmatch(written)), None)


@lru_cache(maxsize=1024)
def nature(unit: str) -> str:
    """Return PIECE, HOLDER, PACK or a measure's symbol; nothing for a unit that is not listed."""
    rule = _find(_shipped(), unit)
    return rule.nature if rule else ""


@lru_cache(maxsize=1024)
def measure_named(word: str) -> str:
    """Return the symbol of the measure that a word names, as "m" for "metros", or nothing."""
    measures = (rule for rule in _shipped() if rule.nature not in (PIECE, HOLDER, PACK))
    return next((rule.nature for rule in measures if word_key(word) in rule.words), "")


class Counting:
    def __init__(
        self,
        own_words: Mapping[str, Iterable[str]] | None = None,
        unit_holds: Mapping[str, Decimal] | None = None,
    ) -> None:
        self._own = [_rule([unit], words) for unit, words in (own_words or {}).items()]
        rules = (*self._own, *_shipped())
        self._rule = lru_cache(maxsize=1024)(lambda unit: _find(rules, unit))
        self.counts = lru_cache(maxsize=4096)(self._counts)
        self._words = frozenset().union(*(rule.words for rule in rules)) - {BARE}
        self._holds = {_unit_key(unit): Decimal(n) for unit, n in (unit_holds or {}).items()}

    def is_counter(self, word: str) -> bool:
        """Whether a word can count something: "sacos", "milheiro"."""
        return word_key(word) in self._words

    def _counts(self, word: str, unit: str) -> bool:
        """Whether a quantity said in `word` is a quantity of `unit`."""
        if word and _unit_key(word) == _unit_key(unit):
            return True
        rule = self._rule(unit)
        return word_key(word) in rule.words if rule else word_key(word) == stem(_unit_key(unit))

    def is_own(self, unit: str) -> bool:
        """Whether the owner has listed the words that count this unit."""
        return bool(self._own) and self._rule(unit) in self._own

    def pieces_in(self, unit: str) -> Decimal | None:
        """Return the pieces in one of this unit, if the owner has declared it."""
        return self._holds.get(_unit_key(unit)) if self._holds else None
