"""Finds a district in what a customer wrote. A near miss is another district, and no match."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import takewhile

from catalog.tables import read_table, split_list
from units.text import fold

Place = tuple[str, ...]

_BREAK = re.compile(r"\b(?:bairro|s/?n|sem numero)\b|[,;/()\n]|\s[-–]\s")
_NAMED = re.compile(r"\bbairro:? +([^,;/()\n]+)", re.IGNORECASE)
_MOST_WORDS = 8


@cache
def _words(kind: str) -> dict[str, str]:
    rows = (row for row in read_table("shop_rules/place_words.tsv", 3) if row[0] == kind)
    return {fold(word): whole for _, words, whole in rows for word in split_list(words)}


def place_key(name: str) -> Place:
    """Return one spelling of a district: "no Jd. América" and "Jardim America" are the same."""
    words = re.findall(r"[a-z]+|\d+", fold(name))
    return tuple(_words("short").get(word, word) for word in words if word not in _words("idle"))


def places_in(address: str, known: Collection[Place]) -> list[Place]:
    """Return the known districts that are a whole part of an address, and not its street."""
    parts = (part for piece in _BREAK.split(fold(address)) for part in _parts(place_key(piece)))
    return list(dict.fromkeys(part for part in parts if part in known))


def is_street(words: str) -> bool:
    key = place_key(words)
    return bool(key) and key[0] in _words("street") and len(words.split()) > 1


def street_of(address: str) -> Place:
    return tuple(takewhile(str.isalpha, place_key(address)))


def place_ending(text: str, known: Collection[Place]) -> Place | None:
    """Return the known district that ends a clause, as in "entregue no Centro"."""
    for clause in re.split(r"[,;.?!\n]", fold(text)):
        words = clause.split()
        for at in range(max(1, len(words) - _MOST_WORDS), len(words)):
            if (
                words[at - 1] in _words("toward")
                and (key := place_key(" ".join(words[at:]))) in known
            ):
                return key
    return None


def district_named(address: str) -> str:
    """Return the words that follow "bairro", whether or not the shop knows them."""
    found = _NAMED.search(address)
    return found[1].strip() if found else ""


def is_landmark(before: str) -> bool:
    """Whether a place that follows these words is only near: "perto do Centro"."""
    return any(word in _words("near") for word in place_key(before)[-1:])


def has_district(address: str) -> bool:
    """Whether words other than a landmark follow the last number, or it says "bairro"."""
    words = place_key(address)
    numbers = [at for at, word in enumerate(words) if word.isdigit()]
    following = words[numbers[-1] + 1 :][:1] if numbers else ()
    return "bairro" in fold(address) or any(word not in _words("near") for word in following)


def _parts(words: Place) -> Iterator[Place]:
    """A part starts after a house's number or letter, and ends where a street's name starts."""
    starts = [0, *(at + 1 for at, word in enumerate(words) if word.isdigit() or len(word) == 1)]
    for start in starts:
        rest = words[start : start + _MOST_WORDS]
        end = next((at for at, word in enumerate(rest) if word in _words("street")), 0)
        yield rest[: end or None]
