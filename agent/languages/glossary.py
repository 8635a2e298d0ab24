"""The tables of data/languages, read when a conversation first needs them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from agent.languages.language import Language
from catalog.tables import read_table, split_list
from units.text import fold

TRADE, TALK = "languages/trade.tsv", "languages/talk.tsv"
NO_WORD, ANY_WORDS = "-", "_"
# Spanish joins pronouns to a command or an infinitive: "cámbialas", "quitarlo".
_VERB = re.compile(r"[a-z]{3,}(?:[ae]|[aei]r)")
_PRONOUNS = ("me", "le", "les", "lo", "la", "los", "las", "melo", "mela", "melos", "melas")
_COLUMN = {Language.SPANISH: 1, Language.ENGLISH: 2}


class WordKind(StrEnum):
    """A section of the tables, or what a word outside them is."""

    GOODS = "goods"
    BULK = "bulk"  # goods that are asked for by weight or length
    QUALITY = "quality"
    SIZE = "size"
    UNIT = "unit"
    MEASURE = "measure"  # a unit that may also count: "2 kg of nails"
    COUNTER = "counter"
    NUMBER = "number"
    ARTICLE = "article"
    TALK = "talk"
    FIGURE = "figure"
    UNKNOWN = "unknown"


class Translation(NamedTuple):
    portuguese: str
    kind: WordKind


def key_of(words: str) -> str:
    return fold(words.replace("’", "'")).replace("'", "").replace("-", " ")


def entries(table: str, language: Language) -> Iterator[tuple[str, Translation]]:
    kind = WordKind.TALK
    for row in read_table(table, 3):
        if row[0].startswith("["):
            kind = WordKind(row[0].strip("[]"))
        for words in split_list(row[_COLUMN[language]]):
            yield key_of(words), Translation("" if row[0] == NO_WORD else row[0], kind)


@cache
def glossary(language: Language) -> dict[str, Translation]:
    trade = dict(entries(TRADE, language))
    if language is Language.SPANISH:
        trade = dict(_feminines(trade)) | trade
    plurals = {many: entry for key, entry in trade.items() for many in _plurals(key, language)}
    talk = dict(entries(TALK, language))
    verbs = [
        key for key, entry in talk.items() if entry.kind is WordKind.TALK and _VERB.fullmatch(key)
    ]
    endings = _PRONOUNS if language is Language.SPANISH else ()
    return {key + end: talk[key] for key in verbs for end in endings} | plurals | trade | talk


@cache
def kinds_by_head(language: Language) -> dict[str, set[str]]:
    """Return what a bare noun may be short for: "the hats" are capacetes, after "hard hats"."""
    kinds = defaultdict(set)
    for key, entry in glossary(language).items():
        if entry.kind in (WordKind.GOODS, WordKind.BULK):
            head = key.split()[-1 if language is Language.ENGLISH else 0]
            kinds[head].add(entry.portuguese.split()[0])
    return dict(kinds)


def _feminines(trade: Mapping[str, Translation]) -> Iterator[tuple[str, Translation]]:
    for key, entry in trade.items():
        if entry.kind is WordKind.QUALITY and key.endswith(("ado", "ido", "ico", "oso")):
            yield f"{key[:-1]}a", entry


def _plurals(key: str, language: Language) -> Iterator[str]:
    """English marks a name's last word; Spanish its first, and often its second."""
    if len(key) == 1:
        return
    if language is Language.ENGLISH:
        yield f"{key}es" if key.endswith(("s", "x", "ch", "sh")) else f"{key}s"
        return
    first, *rest = key.split()
    yield " ".join((_spanish_plural(first), *rest))
    if rest:
        yield " ".join((_spanish_plural(first), *rest[:-1], _spanish_plural(rest[-1])))


def _spanish_plural(word: str) -> str:
    if word.endswith("z"):
        return f"{word[:-1]}ces"
    return f"{word}es" if word.endswith(tuple("lnrds")) else f"{word}s"
