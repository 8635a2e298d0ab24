"""The few closed sets of words that need no training: "sim", ordinals, "mais barato"."""

import re
from decimal import Decimal
from functools import cache, lru_cache

from agent.reading.pieces import MARK, pieces_of
from catalog.tables import read_table, split_list
from index.results import Order
from units.amounts import Quantity, read_quantity

_LONGEST_ENTRY = 60  # characters, with room for marks and stretched letters
_CLAUSE_END = re.compile(r"[;?!\n]|[,.](?!\d)")


@cache
def _sets() -> dict[str, list[tuple[str, re.Pattern[str]]]]:
    sets: dict[str, list[tuple[str, re.Pattern[str]]]] = {}
    for name, value, words in read_table("reader/closed.tsv", 3):
        either = "|".join(split_list(words)).replace("*", "[a-z]*")
        sets.setdefault(name, []).append((value, re.compile(rf"\b(?:{either})\b")))
    return sets


@lru_cache(maxsize=512)
def standard(words: str) -> str:
    pieces = (piece for line in words.split("\n") for piece in pieces_of(line))  # as already cut
    return " ".join(piece.text for piece in pieces if piece.shape != MARK)


def value_in(name: str, words: str) -> str:
    """Return the value of the set's first entry that the words hold."""
    text = standard(words)
    return next((value for value, pattern in _sets()[name] if pattern.search(text)), "")


def value_of(name: str, words: str) -> str:
    """Return the value of the entry that the words are, with nothing beside it."""
    text = standard(words) if len(words) <= _LONGEST_ENTRY else ""
    return next((value for value, pattern in _sets()[name] if pattern.fullmatch(text)), "")


def is_only(name: str, words: str) -> bool:
    """Whether the words are entries of the set, one or several, and nothing else."""
    return bool(value_in(name, words)) and not without(name, words)


def without(name: str, words: str) -> str:
    """Return the words that are not in the set."""
    text = standard(words)
    for _, pattern in _sets()[name]:
        text = pattern.sub("", text)
    return " ".join(text.split())


def last_clause(text: str) -> str:
    return _CLAUSE_END.split(text)[-1]


def order_in(words: str) -> Order:
    return Order(value_in("sort", words) or Order.RELEVANCE)


def factor_in(words: str) -> Decimal | None:
    if value := value_in("factor", words):
        return Decimal(value)
    count = read_quantity(words)
    return count.value if isinstance(count, Quantity) else None


def place_in(words: str) -> int | None:
    """Read "item 3", "o 2" or "a segunda". The last is -1. Other words name no place."""
    if (value := value_in("place", words)) and not without("pointer", without("place", words)):
        return int(value)
    rest = without("pointer", words) or ("1" if standard(words).endswith("um") else "")
    count = read_quantity(rest.removesuffix("o") if rest[:1].isdigit() else rest)
    is_alone = len(rest.split()) == 1 and isinstance(count, Quantity) and count.value % 1 == 0
    return int(count.value) if is_alone and isinstance(count, Quantity) else None
