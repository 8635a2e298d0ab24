"""Finding an owner's phrases in a customer's text, whatever the accents, case or plural."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

from catalog.tables import read_table, split_list
from units.text import fold


@cache
def cue(name: str) -> tuple[str, ...]:
    """Return the shipped phrases of one kind."""
    return tuple(split_list(dict(read_table("shop_rules/cues.tsv", 2))[name]))


def _spelling(phrase: str) -> str:
    words = re.findall(r"[a-z]+\*?|[0-9]+", fold(phrase))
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


def occurrences(text: str, phrases: Iterable[str]) -> Iterator[re.Match[str]]:
    """Yield each place where a phrase is said. A trailing `*` stands for any ending."""
    folded = fold(text)
    for phrase in phrases:
        yield from _pattern(phrase).finditer(folded)


def says(text: str, phrases: Iterable[str]) -> bool:
    return _any_of(tuple(phrases)).search(fold(text)) is not None


def ends_with(text: str, phrases: Iterable[str]) -> bool:
    return any(not text[found.end() :].strip() for found in occurrences(text, phrases))


def starts_with(text: str, phrases: Iterable[str]) -> bool:
    return any(not text[: found.start()].strip() for found in occurrences(text, phrases))
