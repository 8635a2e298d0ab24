"""Finding an owner's phrases in a customer's text, whatever the accents, case or plural."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from catalog.tables import read_table, split_list
from units.text import fold

_WORD = re.compile(r"[a-z]+\*?|[0-9]+")
_WORD_START = re.compile(r"(?<![a-z])[a-z0-9]")
_OPENING = 4  # letters


@cache
def cue(name: str) -> tuple[str, ...]:
    """Return the shipped phrases of one kind."""
    return tuple(split_list(dict(read_table("shop_rules/cues.tsv", 2))[name]))


def _spelling(phrase: str) -> str:
    words = _WORD.findall(fold(phrase))
    pieces = (word[:-1] + "[a-z]*" if word[-1] == "*" else word + "(?:e?s)?" for word in words)
    # Words may be joined or hyphenated: "caixa d'água" also finds "caixa dagua".
    return r"\W{0,3}".join(pieces) or "(?!)"


def _whole(spelling: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{spelling})(?![a-z])")


@lru_cache(maxsize=4096)
def _pattern(phrase: str) -> re.Pattern[str]:
    return _whole(_spelling(phrase))


@lru_cache(maxsize=512)
def _any_of(phrases: tuple[str, ...]) -> re.Pattern[str]:
    return _whole("|".join(map(_spelling, phrases)) or "(?!)")


@lru_cache(maxsize=4096)
def openings(phrases: tuple[str, ...]) -> frozenset[str]:
    """Return the first letters of each phrase. A text that says one has them in `word_starts`."""
    firsts = (_WORD.search(fold(phrase)) for phrase in phrases)
    return frozenset(first[0].rstrip("*")[:_OPENING] for first in firsts if first)


@lru_cache(maxsize=64)
def word_starts(text: str) -> frozenset[str]:
    folded = fold(text)
    starts = (found.start() for found in _WORD_START.finditer(folded))
    return frozenset(folded[at : at + n] for at in starts for n in range(1, _OPENING + 1))


def occurrences(text: str, phrases: Iterable[str]) -> Iterator[re.Match[str]]:
    """Yield each place where a phrase is said. A trailing `*` stands for any ending."""
    starts, phrases = word_starts(text), tuple(phrases)
    for phrase in () if starts.isdisjoint(openings(phrases)) else phrases:
        if not starts.isdisjoint(openings((phrase,))):
            yield from _pattern(phrase).finditer(fold(text))


def says(text: str, phrases: Iterable[str]) -> bool:
    """Most lists fail on their first letters, and then need no pattern compiled or run."""
    phrases = tuple(phrases)
    may_say = not openings(phrases).isdisjoint(word_starts(text))
    return may_say and _any_of(phrases).search(fold(text)) is not None


def ends_with(text: str, phrases: Iterable[str]) -> bool:
    return any(not text[found.end() :].strip() for found in occurrences(text, phrases))


def starts_with(text: str, phrases: Iterable[str]) -> bool:
    return any(not text[: found.start()].strip() for found in occurrences(text, phrases))
