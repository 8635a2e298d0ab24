"""What one column heading means. The words are in data/reading/."""

import re
from enum import Enum, auto
from functools import cache, lru_cache

from catalog.reading.text import plain_words
from catalog.tables import read_table, split_list

_CAMEL_CASE = re.compile(r"(?<=[a-zçãõé])(?=[A-Z])")


class PriceHeading(Enum):
    PLAIN = auto()  # "Preço de venda"
    DOUBTFUL = auto()  # "Preço atacado", "Preço médio": only the owner knows


@cache
def _roles() -> dict[str, frozenset[str]]:
    table = read_table("reading/heading_words.tsv", 2)
    return {role: frozenset(split_list(words)) for role, words in table}


@cache
def _spelled_out() -> dict[str, str]:
    return {
        short: role[1:] for role, words in _roles().items() if role[0] == "=" for short in words
    }


@lru_cache(maxsize=1024)
def _words(heading: str) -> tuple[str, ...]:
    words = plain_words(_CAMEL_CASE.sub(" ", heading))
    spelled = tuple(_spelled_out().get(w, w) for w in words if w not in _roles()["filler"])
    # "R$ Unit." is a price and not the unit; "Estoque R$" is not a quantity.
    return (
        ("valor", *spelled) if "$" in heading and _roles()["price"].isdisjoint(spelled) else spelled
    )


def heading_key(heading: str) -> str:
    """Return a form in which the spellings of one heading are equal."""
    return "".join(_words(heading))


@cache
def known_headings() -> dict[str, list[frozenset[str]]]:
    """Return each field's heading keys in groups, the preferred group first."""
    known: dict[str, list[frozenset[str]]] = {}
    for field, headings in read_table("reading/headings.tsv", 2):
        known.setdefault(field, []).append(frozenset(map(heading_key, split_list(headings))))
    return known


def is_secret(heading: str) -> bool:
    """Whether the heading names a cost, a margin or a supplier."""
    words = _words(heading)
    joined = "".join(words)
    return not _roles()["secret"].isdisjoint(words) or any(
        part in joined for part in _roles()["secret part"]
    )


def may_describe(heading: str) -> bool:
    """Whether a heading that no table knows reads like "Descrição longa do produto"."""
    known = any(heading_key(heading) in g for groups in known_headings().values() for g in groups)
    first = _words(heading)[:1]
    return not known and not is_secret(heading) and not _roles()["describes"].isdisjoint(first)


def price_heading(heading: str) -> PriceHeading | None:
    """Return how surely the heading names the sale price, or None if it does not."""
    roles, words = _roles(), set(_words(heading))
    # "Preço2" is the word "preço" and the number of a price list.
    words = {part for word in words for part in _split_number(word)}
    named = words & roles["price"]
    if not named or is_secret(heading):
        return None
    if words <= roles["plain price"]:
        # "Unidade de venda" is made of plain words too.
        return None if "unidade" in words and named == {"venda"} else PriceHeading.PLAIN
    if words & roles["not price"]:
        return None
    if named <= roles["weak price"] and not words <= roles["plain price"] | roles["other price"]:
        return None
    return PriceHeading.DOUBTFUL


def _split_number(word: str) -> tuple[str, ...]:
    name = word.rstrip("0123456789")
    return (name, word[len(name) :]) if name != word and name in _roles()["price"] else (word,)
