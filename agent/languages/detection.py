"""Which language a conversation is in. It changes only on several words that tell."""

import re
from collections.abc import Callable
from functools import cache

from agent.languages.glossary import NAMES, WordKind, glossary, table_words
from agent.languages.language import Language
from catalog.tables import read_table
from index.portuguese import real_words
from units.text import fold

TELLTALES = "languages/telltales.tsv"
_WORD = re.compile(r"\b(?:[a-z]{2,}|y)\b")  # other lone letters are sizes and grades
_OF_THE_TRADE = (*NAMES, WordKind.QUALITY, WordKind.UNIT)
_WORDS_TO_SWITCH = 2
_SHORTEST_ALONE = 4  # a shorter word may be a slip of the thumb
_LEAD_TO_SWITCH = 2  # times the words that speak for staying


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text.replace("’", "").replace("'", "")))


@cache
def _telltales() -> dict[str, list[str]]:
    rows = ((owners.split(), words.split()) for owners, words in read_table(TELLTALES, 2))
    return {word: owners for owners, words in rows for word in words}


def language_of(
    message: str, so_far: Language | None, is_goods: Callable[[str], object]
) -> Language:
    """`so_far` is None at a conversation's start. The catalogue's own words tell nothing."""
    words, current = words_of(message), so_far or Language.PORTUGUESE
    known = {word: _telltales()[word] for word in words if word in _telltales()}
    strange = [word for word in known if current not in known[word] and not is_goods(word)]
    if not strange:
        return current
    votes = {language: sum(language in known[word] for word in strange) for language in Language}
    best = max(votes, key=votes.__getitem__)
    against = sum(current in owners and best not in owners for owners in known.values())
    # A tie at the start is portunhol.
    to_beat = _LEAD_TO_SWITCH * against if so_far else against - 1
    is_clear = votes[best] >= _WORDS_TO_SWITCH and votes[best] > to_beat
    if is_clear or so_far or against:
        return best if is_clear else current
    # One word may open a conversation, as in "hola" or "a qué hora abren", unless goods led to it.
    is_solid = len(words) == 1 or any(len(word) >= _SHORTEST_ALONE for word in strange)
    lead = [word for word in words[: words.index(strange[0])] if word not in known]
    goods_first = any(len(word) >= _SHORTEST_ALONE and is_goods(word) for word in lead)
    is_loan = all(_may_be_borrowed(word, best) for word in strange) and any(
        _is_only_portuguese(word, best) for word in words
    )
    return best if is_solid and not goods_first and not is_loan else current


def _may_be_borrowed(word: str, language: Language) -> bool:
    """Brazilians too write "amper" and "aerosol", and in the south "vendes"."""
    entry = glossary(language).get(word)
    return word in real_words() or bool(entry and entry.kind in _OF_THE_TRADE)


def _is_only_portuguese(word: str, other: Language) -> bool:
    is_shared = word in table_words(other) or word in real_words(other)
    return not is_shared and word in real_words()
