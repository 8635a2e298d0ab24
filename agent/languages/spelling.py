"""Reaching a word that no table lists: a diminutive, a slip, or a cousin of a Portuguese word."""

import re
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent.languages.glossary import TRADE, entries, glossary, key_of, table_words
from agent.languages.language import Language
from agent.reading.lexicon import ShopLexicon
from index.portuguese import real_words

_SHORTEST, _LONGEST = 5, 24  # a shorter word is one letter away from too many others
_SHORTEST_SLIP = {Language.ENGLISH: 6, Language.SPANISH: 8}  # the Spanish list lacks verbs' forms
_DIMINUTIVE = re.compile(r"(.{3,}?)(?:e?c)?it([oa])(s?)")
_SAME_SOUND = (("v", "b"), ("ll", "y"), ("z|c(?=[ei])", "s"), ("qu|k", "c"), ("(?<!c)h", ""))
# Patterns of a foreign word, and what Portuguese has in their place.
_SHIFTS = {
    Language.SPANISH: {
        "(?<=[lr])es$": "",
        "c?cion(es)?$": "cao",
        "on(es)?$": "ao",
        "bles?$": "vel",
        "er(?=[oa]s?$)": "eir",
        "aje$": "agem",
        "ll|j": "lh",
        "ll": "l",
        "ue": "o",
        "ie": "e",
        "ct": "t",
        "^h": "f",
    },
    Language.ENGLISH: {
        "c?tions?$": "cao",
        "sions?$": "sao",
        "ic(al)?$": "ico",
        "ive$": "ivo",
        "(ator|er)s?$": "ador",
        "(at)?ed$": "ado",
        "ble$": "vel",
        "(?<=[ae]nt)s?$": "e",
        "ph": "f",
        "th|ct": "t",
        "y": "i",
        r"([lmnptf])\1": r"\1",
    },
}


def respelled(language: Language, shop: ShopLexicon, written: str) -> str:
    """Return the tables' spelling of a word. A brand or a real word keeps its own."""
    key, known = key_of(written), table_words(language)
    if key in known or not key.isalpha() or not _SHORTEST <= len(key) <= _LONGEST:
        return key
    if shop.is_of_lists(key) or shop.is_brand(key) or key in real_words():
        return key
    meant = _spanish_spellings(key) if language is Language.SPANISH else set()
    is_plain = written.islower() and written.isalpha() and len(key) >= _SHORTEST_SLIP[language]
    if is_plain and not meant and key not in real_words(language):
        near = process.extract(key, _trade_words(language), scorer=OSA.distance, score_cutoff=1)
        meant = {word for word, _, _ in near if word[0] == key[0]}
    is_clear = len({glossary(language).get(word, word) for word in meant}) == 1
    return min(meant) if is_clear else key


def cognates(key: str, language: Language) -> list[str]:
    """Return what the word would be in Portuguese, by the sounds in which the two often differ."""
    forms = [key]
    for foreign, home in _SHIFTS[language].items() if _SHORTEST <= len(key) <= _LONGEST else ():
        forms += [new for form in forms if (new := re.sub(foreign, home, form)) != form]
    return forms[1:]


def _spanish_spellings(key: str) -> set[str]:
    """Find "tornillos" in "tornillitos", and "bolsas" in "volsas"."""
    if small := _DIMINUTIVE.fullmatch(key):
        root, gender, many = small.groups()
        wholes = (root + gender + many, f"{root}e{many}", root + many.replace("s", "es"))
        found = (_by_sound().get(_sound_of(whole)) for whole in wholes)
        return next(filter(None, found), set())
    return set() if key in real_words(Language.SPANISH) else _by_sound().get(_sound_of(key), set())


def _sound_of(key: str) -> str:
    for letters, sound in _SAME_SOUND:
        key = re.sub(letters, sound, key)
    return key


@cache
def _by_sound() -> dict[str, set[str]]:
    words: dict[str, set[str]] = {}
    for word in table_words(Language.SPANISH):
        words.setdefault(_sound_of(word), set()).add(word)
    return words


@cache
def _trade_words(language: Language) -> list[str]:
    """The words of goods, with their plurals."""
    listed = {word for key, _ in entries(TRADE, language) for word in key.split()}
    return sorted(word for word in table_words(language) if {word, word[:-1], word[:-2]} & listed)
