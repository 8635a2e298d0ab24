"""The tables of data/languages, read when a conversation first needs them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from agent.languages.language import Language
from catalog.tables import read_table, split_list
from units.text import fold

TRADE, TALK, SENSES = "languages/trade.tsv", "languages/talk.tsv", "languages/senses.tsv"
NO_WORD, ANY_WORDS = "-", "_"
# Spanish joins pronouns to a command or an infinitive: "cámbialas", "quitarlo".
_VERB = re.compile(r"[a-z]{3,}(?:[ae]|[aei]r)")
_PRONOUNS = ("me", "le", "les", "lo", "la", "los", "las", "melo", "mela", "melos", "melas")
# "Llave de lavamanos" is also "llave para el lavamanos", and in a list "llave lavamanos".
_LINKED = re.compile(r"(\w+) (?:de|del|para)(?: el| la)? (.+)")
_LINKS = ("", "de ", "del ", "de la ", "para ", "para el ", "para la ", "pa ", "p ")
_ENGLISH_PLURALS = {"y": "ies", "knife": "knives", "shelf": "shelves"}
_SHORTEST_JOINED = 7  # a shorter pair may spell another word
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


NAMES = (WordKind.GOODS, WordKind.BULK)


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
    trade = _in_every_form(dict(entries(TRADE, language)), language)
    talk = dict(entries(TALK, language))
    verbs = [
        key for key, entry in talk.items() if entry.kind is WordKind.TALK and _VERB.fullmatch(key)
    ]
    endings = _PRONOUNS if language is Language.SPANISH else ()
    return {key + end: talk[key] for key in verbs for end in endings} | trade | talk


@cache
def table_words(language: Language) -> frozenset[str]:
    return frozenset(word.strip("^$") for key in glossary(language) for word in key.split())


@cache
def further_senses(language: Language) -> dict[str, list[Translation]]:
    """Return what else a word may mean, the likeliest first."""
    senses = defaultdict(list)
    for key, entry in entries(SENSES, language):
        for form in _in_every_form({key: entry}, language):
            senses[form].append(entry)
    return dict(senses)


@cache
def kinds_by_head(language: Language) -> dict[str, set[str]]:
    """Return what a bare noun may be short for: "the hats" are capacetes, after "hard hats"."""
    kinds = defaultdict(set)
    further = ((key, entry) for key, found in further_senses(language).items() for entry in found)
    for key, entry in (*glossary(language).items(), *further):
        if entry.kind in NAMES:
            head = key.split()[-1 if language is Language.ENGLISH else 0]
            kinds[head].add(entry.portuguese.split()[0])
    return dict(kinds)


def _in_every_form(listed: dict[str, Translation], language: Language) -> dict[str, Translation]:
    """What a table spells out wins over a form that follows from another entry."""
    forms = _spanish_forms if language is Language.SPANISH else _english_forms
    ones = {form: entry for key, entry in listed.items() for form in forms(key, entry)} | listed
    return {many: entry for key, entry in ones.items() for many in _plurals(key, language)} | ones


def _spanish_forms(key: str, entry: Translation) -> Iterator[str]:
    if entry.kind is WordKind.QUALITY and key.endswith(("ado", "ido", "ico", "oso", "izo", "ivo")):
        yield f"{key[:-1]}a"
    if entry.kind in NAMES and (linked := _LINKED.fullmatch(key)):
        yield from (f"{linked[1]} {link}{linked[2]}" for link in _LINKS)


def _english_forms(key: str, entry: Translation) -> Iterator[str]:
    """A name of two words is often written as one."""
    if entry.kind in NAMES and key.count(" ") == 1 and len(key) > _SHORTEST_JOINED:
        yield key.replace(" ", "")


def _plurals(key: str, language: Language) -> Iterator[str]:
    """English marks a name's last word; Spanish its first, and often its second."""
    if len(key) == 1:
        return
    if language is Language.ENGLISH:
        name, link, part = key.partition(" with ")
        yield name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s") + link + part
        for one, many in _ENGLISH_PLURALS.items():
            if name.endswith(one):
                yield name.removesuffix(one) + many + link + part
        return
    first, *rest = key.split()
    yield " ".join((_spanish_plural(first), *rest))
    if rest:
        yield " ".join((_spanish_plural(first), *rest[:-1], _spanish_plural(rest[-1])))


def _spanish_plural(word: str) -> str:
    if word.endswith("z"):
        return f"{word[:-1]}ces"
    return f"{word}es" if word.endswith(tuple("lnrds")) else f"{word}s"
