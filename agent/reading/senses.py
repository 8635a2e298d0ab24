"""A word's broad sense, such as `damaged` for "trincada". It is the same in every shop."""

from collections.abc import Sequence
from functools import cache, lru_cache

from agent.reading.pieces import pieces_of
from catalog.tables import read_table, split_list

SENSES_FILE = "reader/senses.tsv"
NEVER_GOODS = ("joint", "person_word", "filler")
WRONGS = frozenset(("damaged", "angry", "late", "charged", "failing"))
_ARTICLES = ("o", "a", "os", "as", "um", "uma", "uns", "umas")


@cache
def _senses() -> dict[str, str]:
    rows = read_table(SENSES_FILE, 2)
    return {word: sense for sense, words in rows for word in split_list(words)}


@lru_cache(maxsize=16384)
def sense_of(word: str) -> str:
    senses = _senses()
    entries = (word, *(f"{word[:end]}*" for end in range(len(word), 2, -1)))
    return next((senses[entry] for entry in entries if entry in senses), "")


def senses_in(text: str) -> set[str]:
    return {sense_of(piece.text) for piece in pieces_of(text)}


def tells_of_having(lead: Sequence[str]) -> bool:
    """Whether goods after these words are had already: "já tenho o", "comprei uma"."""
    words = [word for word in lead if word not in _ARTICLES and not word.isdecimal()]
    is_had = bool(words) and sense_of(words[-1]) in ("owned", "bought")
    return (is_had and "nao" not in words[-2:]) or words[-2:] in (["so", "tem"], ["ja", "tem"])
