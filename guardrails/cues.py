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


@lru_cache(maxsize=4096)
def _pattern(phrase: str) -> re.Pattern[str]:
    words = re.findall(r"[a-z]+\*?|[0-9]+", fold(phrase))
    pieces = (word[:-1] + "[a-z]*" if word[-1] == "*" else word + "(?:e?s)?" for word in words)
    # Words may be joined or hyphenated: "caixa d'água" also finds "caixa dagua".
    return re.compile(r"(?<![a-z])" + (r"\W{0,3}".join(pieces) or "(?!)") + r"(?![a-z])")


def occurrences(text: str, phrases: Iterable[str]) -> Iterator[re.Match[str]]:
    """Yield each place where a phrase is said. A trailing `*` stands for any ending."""
    folded = fold(text)
    for phrase in phrases:
        yield from _pattern(phrase).finditer(folded)


def says(text: str, phrases: Iterable[str]) -> bool:
    return any(occurrences(text, phrases))


def ends_with(text: str, phrases: Iterable[str]) -> bool:
    return any(not text[found.end() :].strip() for found in occurrences(text, phrases))


def starts_with(text: str, phrases: Iterable[str]) -> bool:
    return any(not text[: found.start()].strip() for found in occurrences(text, phrases))
