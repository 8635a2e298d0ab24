"""How exports say that a product is not on sale. The words are in data/reading/flags.tsv."""

import re
from functools import cache, lru_cache

from catalog.reading.text import plain_words
from catalog.tables import read_table, split_list


@cache
def _flags() -> dict[str, list[str]]:
    return {meaning: split_list(values) for meaning, values in read_table("reading/flags.tsv", 2)}


@lru_cache(maxsize=256)
def flag_meaning(flag: str) -> str | None:
    """Return "yes", "no", "on sale" or "withdrawn", or None for a word that no table knows."""
    words = " ".join(plain_words(flag))
    meanings = ("yes", "no", "on sale", "withdrawn")
    return next((meaning for meaning in meanings if words in _flags()[meaning]), None)


@cache
def _withdrawn_name() -> re.Pattern[str]:
    # Not \b before the word: ERPs glue the mark on, as in "18LTINATIVO" and "ZZINATIVO".
    return re.compile(rf"(?:{'|'.join(_flags()['withdrawn name'])})(?![a-z])")


def names_withdrawal(name: str) -> bool:
    return bool(_withdrawn_name().search(name.lower()))
