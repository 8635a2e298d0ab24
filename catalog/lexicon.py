"""The trade's words: stems, nouns, brands, abbreviations and cut-off words."""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from catalog.tables import read_table, split_list
from units.text import COMBINING, fold

# Snowball would merge lixa with lixo and split conexão from conexões.
_PLURALS = (
    ("oes", "ao"), ("aes", "ao"), ("ais", "al"), ("eis", "el"), ("ois", "ol"), ("uis", "ul"),
    ("ns", "m"), ("res", "r"), ("zes", "z"), ("eses", "es"), ("is", "il"), ("s", ""),
)  # fmt: skip
_PARTICIPLE = re.compile(r"..(?:ad|id|ic|iv|os)a$")
SHORTEST_CUT = 4
WITHOUT = "-"  # marks a term that a name or question denies: S/ROSCA
_MOST_COMPLETIONS = 8


def plain(text: str) -> str:
    return fold(text).replace(COMBINING, "")


def split_words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", plain(text))


def _accented(table: str) -> dict[str, str]:
    return {plain(row[0]).replace("-", ""): row[0] for row in read_table(f"vocabulary/{table}")}


_NOUN_SPELLINGS = _accented("nouns.tsv")
_ABBREVIATION_ROWS = read_table("vocabulary/abbreviations.tsv", 3)
_SHORT_FORMS = frozenset(plain(row[0]) for row in _ABBREVIATION_ROWS)
_BRAND_ROWS = read_table("vocabulary/brands.tsv", 3)
NOUNS = frozenset(_NOUN_SPELLINGS)
SPELLINGS: dict[str, str] = {
    plain(word): word
    for text in (
        *(row[1] for row in _ABBREVIATION_ROWS),
        *(row[0] for row in read_table("vocabulary/compounds.tsv")),
        *(row[1] for row in read_table("vocabulary/contrasts.tsv", 2)),
    )
    for word in re.findall(r"[^\W\d]+", text)
}
_ADJECTIVES = SPELLINGS.keys() - NOUNS
_LISTED_WORDS = _accented("words.tsv")
SPELLINGS |= _LISTED_WORDS | _NOUN_SPELLINGS
_BRAND_WORDS = frozenset(word for row in _BRAND_ROWS for word in split_words(row[0]))


def _singular(word: str) -> str:
    if len(word) < 4 or word[-1] != "s" or word in NOUNS or word in _SHORT_FORMS:
        return word
    guesses = [word[: -len(end)] + new for end, new in _PLURALS if word.endswith(end)]
    for guess in guesses:
        if guess in SPELLINGS:
            return guess
    if word in SPELLINGS or word in _BRAND_WORDS or word.endswith(("ss", "us", "is")):
        return word
    return guesses[0]


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    """Return a folded word in the singular and, unless it is a noun, in the masculine."""
    if not word.isalpha():
        return word
    word = _singular(word)
    if word[-1] != "a" or word in NOUNS or (word in _BRAND_WORDS and word not in SPELLINGS):
        return word
    masculine = word[:-1] if word.endswith(("ora", "esa")) else word[:-1] + "o"
    # The tables list adjectives in the masculine, so a listed cana is not the feminine of cano.
    is_own_word = word in _LISTED_WORDS and masculine in NOUNS
    is_adjective = masculine in _LISTED_WORDS or masculine in _ADJECTIVES
    return masculine if not is_own_word and (is_adjective or _PARTICIPLE.search(word)) else word


def stems_of(text: str) -> tuple[str, ...]:
    """Return the stems of a table's phrase, without its prepositions and articles."""
    return tuple(stem(word) for word in split_words(text) if word not in FILLERS)


def stem_set(cell: str) -> frozenset[str]:
    return frozenset(stem(word) for word in split_words(cell))


_CLASSES = {name: split_list(plain(words)) for name, words in read_table("trade/word_classes.tsv")}
LETTERED_WORDS = frozenset(_CLASSES["lettered"])
NUMBERED_WORDS = frozenset(_CLASSES["numbered"])
SET_NOUNS = frozenset(_CLASSES["set"])
SET_UNITS = frozenset(map(str.upper, _CLASSES["set_unit"]))
PACK_WORDS = tuple(_CLASSES["pack"])
FEMININE_ENDINGS = tuple(_CLASSES["feminine"])
OF_WORDS = frozenset(_CLASSES["of"])
STOP_WORDS = OF_WORDS.union(_CLASSES["stop"])
LINKS = {word: link for link in ("with", "without", "for") for word in _CLASSES[link]}
FILLERS = STOP_WORDS | {word.rstrip("/") for word in LINKS if LINKS[word] != "without"}
CONTAINERS, SOLD_CONTAINERS, BULK_GOODS, VAGUE_NOUNS, USUAL_WORDS, WORKING_NOUNS = (
    frozenset(map(stem, _CLASSES[name]))
    for name in ("container", "goods", "bulk", "vague", "usual", "works_on")
)
TRAILING_NOUNS = frozenset(map(stem, _CLASSES["trailing"]))
SPARE_PARTS = frozenset(map(stem, _CLASSES["spare"]))
BRANDED_CONTAINERS = frozenset(map(stem, _CLASSES["branded"]))
WHOLE_WORDS = frozenset(map(stem, _CLASSES["whole"]))
SIZING_WORDS = frozenset(map(stem, _CLASSES["sizing"]))
ROOMS = frozenset(map(stem, _CLASSES["room"]))
TWO_SENSES = frozenset(map(stems_of, _CLASSES["two_senses"]))
TELLING_PAIRS = frozenset(map(stems_of, _CLASSES["telling"]))
COUNTED_WORDS = frozenset(map(stem, _CLASSES["counted"]))
UNDERSTOOD_WORDS = frozenset(map(stem, _CLASSES["understood"]))
KNOWN_STEMS = frozenset(map(stem, SPELLINGS))
_SORTED_WORDS = sorted(SPELLINGS)


class Brand(NamedTuple):
    name: str
    is_also_word: bool  # Coral is a maker and a colour
    makes: frozenset[str]  # but a tinta Coral is the maker's


BRANDS = {
    words: Brand(name, bool(note) or (len(words) == 1 and words[0] in KNOWN_STEMS), stem_set(makes))
    for name, note, makes in _BRAND_ROWS
    if (words := tuple(map(stem, split_words(name))))
}
BRAND_STARTS = frozenset(words[0] for words in BRANDS)


class Abbreviation(NamedTuple):
    meanings: tuple[str, ...]
    is_certain: bool


FIRST_WORD = "^"


def _read_abbreviations() -> dict[str, dict[str, Abbreviation]]:
    table: dict[str, dict[str, Abbreviation]] = defaultdict(dict)
    for short, cell, context in _ABBREVIATION_ROWS:
        meant = split_list(cell)
        entry = Abbreviation(
            tuple(meaning.rstrip("?") for meaning in meant), len(meant) == 1 and "?" not in cell
        )
        for place in stem_set(context) or [context]:
            table[plain(short)][place] = entry
    return dict(table)


ABBREVIATIONS = _read_abbreviations()
# The makers, and the product lines that open a row in place of its noun: OSMOCOLOR IMBUIA.
TRADE_NAMES = frozenset(BRANDS).union(
    (short,)
    for short, entries in ABBREVIATIONS.items()
    if FIRST_WORD in entries and short in NOUNS and len(short) > SHORTEST_CUT
    if not entries[FIRST_WORD].meanings[0].startswith(short)
)


def completions(start: str, words: list[str] = _SORTED_WORDS) -> list[str]:
    """Return the sorted words that begin with `start`, unless they are too many to mean one."""
    first = bisect_left(words, start)
    found = [
        word for word in words[first : first + _MOST_COMPLETIONS + 1] if word.startswith(start)
    ]
    return found if len(found) <= _MOST_COMPLETIONS else []


class Sense(NamedTuple):
    """What one word of a name may mean."""

    certain: tuple[str, ...]  # stems that a reply may state
    possible: tuple[str, ...]  # stems under which search finds it
    nouns: tuple[str, ...]  # the possible stems that are nouns of the trade
    spelled: str  # in lower case, with accents, and in full if that is safe
    is_known: bool


def _spelling(word: str) -> str:
    """Restore accents, also on a plural or a feminine that the tables do not list."""
    if word in SPELLINGS:
        return SPELLINGS[word]
    root = stem(word)
    accented = SPELLINGS.get(root, root)
    if word.endswith("oes") and root.endswith("ao"):
        return accented[:-2] + "ões"
    shared = len(root) - 1
    return accented[:shared] + word[shared:] if word[:shared] == root[:shared] else word


def denials_marked(stems: tuple[str, ...]) -> tuple[str, ...]:
    """Return the terms of "rosca sem fim" as a question has them."""
    pairs = pairwise(("", *stems))
    return tuple(WITHOUT + word if last == "sem" else word for last, word in pairs if word != "sem")


@lru_cache(maxsize=32768)
def sense(word: str, context: str = "") -> Sense:
    """Read a folded word. `context` is the row's noun, or FIRST_WORD."""
    return _sense(word, context if context in ABBREVIATIONS.get(word, ()) else "")


@lru_cache(maxsize=131072)
def _sense(word: str, context: str) -> Sense:
    root = stem(word)
    entries = ABBREVIATIONS.get(word, {})
    entry = entries.get(context) or entries.get("")
    is_known = root in KNOWN_STEMS
    phrases: list[tuple[str, ...]] = []
    if entry:
        phrases = [denials_marked(stems_of(meaning)) for meaning in entry.meanings]
        if entry.is_certain:
            nouns = tuple(first for first in phrases[0][:1] if first in NOUNS)
            return Sense(phrases[0], (*phrases[0], root), nouns, entry.meanings[0], True)
    elif not is_known and len(word) >= SHORTEST_CUT and (root,) not in BRANDS:
        phrases = [(stem(whole),) for whole in completions(word)]
    possible = dict.fromkeys((root, *(part for phrase in phrases for part in phrase)))
    leading = dict.fromkeys((root, *(phrase[0] for phrase in phrases if phrase)))
    nouns = tuple(first for first in leading if first in NOUNS)
    spelled = word if entry else _spelling(word)
    return Sense((root,), tuple(possible), nouns, spelled, is_known or bool(entry))


def meanings(word: str) -> tuple[str, ...]:
    """Return every stem that a folded word may stand for."""
    return sense(word).possible
