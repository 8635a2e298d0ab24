"""Readable spellings for the pieces of a description."""

import re
from collections.abc import Sequence
from functools import lru_cache

from catalog.lexicon import BRANDS, sense
from units.tokens import Measure

_ADJECTIVE = re.compile(r"\w+(?:ad|id|ic|iv|os|nc|et|el|lh|nd|ng|rt|pl|is|sc|rn|en|di|rr?eg)o")
_FEMININE = re.compile(r"(?:a|cao|sao|xao|niao|gem|dade|chave|colher|haste|rede|cal|grade|base)$")
_VOWEL = re.compile("[aeiouy]")
_LONGEST_ACRONYM = 3
_NUMBER = re.compile(r"(0*)(\d[\d.,]*\d|\d)(?![.,]?\d)")
_CRAMPED = re.compile(r"(?<=[^\W\d]{2})\.(?=\w)|(?<=[^\W\d]),(?=\w)")
# Stray marks from the ERP, which a chat would take for formatting.
_LOOSE_ENDS = " -–*#@|,;:"


@lru_cache(maxsize=131072)
def spell_word(original: str, word: str, context: str, agrees: bool) -> str:
    """Spell a word of a name. With `agrees`, a spelled-out adjective takes its noun's gender."""
    meant = sense(word, context)
    brand = BRANDS.get(meant.certain)
    if brand and not brand.is_also_word and len(brand.name) == len(word):
        return brand.name
    spelled = meant.spelled
    if spelled == word and not original.isascii():
        spelled = original.lower()
    is_adjective = len(spelled) > len(word) and _ADJECTIVE.fullmatch(spelled) and not meant.nouns
    if agrees and is_adjective and _FEMININE.search(context):
        spelled = spelled[:-1] + "a"
    is_whole = meant.spelled != word or (meant.is_known and len(meant.possible) == 1)
    if not _VOWEL.search(word if spelled == word else "a"):
        return spelled.upper()
    if len(word) <= _LONGEST_ACRONYM and not is_whole and not meant.nouns[:1] == (word,):
        return spelled.upper()
    return " ".join(
        part.capitalize() if len(part) > 2 or not at else part
        for at, part in enumerate(spelled.split())
    )


def _spell_measure(text: str, measure: Measure) -> str:
    number = _NUMBER.match(text, measure.start)
    figure = measure.figure
    if number and "," in figure and measure.upper is None:
        figure = number[2].replace(".", ",")  # 2,40 keeps its zero
    unit = measure.unit
    if unit is None:
        padded = number and number[1] and not measure.place and figure.isdigit()
        return number[0] if number and padded else figure  # its zeros may belong to a reference
    if text[measure.start : measure.end] == f"{figure}p":
        return f"{figure}P"  # pins on a plug, poles on a breaker
    spaced = unit.written_after(figure)
    return (
        spaced
        if unit.singular or len(unit.symbol) > 3
        else spaced.replace(" " + unit.symbol, unit.symbol)
    )


def spell_figures(text: str, measures: Sequence[Measure]) -> str:
    """Return a run of figures as people write it: `075X11/2` is `75x1.1/2`."""
    spelled, done = "", 0
    for at, measure in enumerate(measures):
        following = measures[at + 1] if at + 1 < len(measures) else None
        shares_unit = following and measure.unit and text[measure.end - 1].isdigit()
        if following and following.start == measure.start:
            spelled, done = spelled + text[done : measure.start] + measure.figure + "/", measure.end
            continue
        shown = measure._replace(unit=None) if shares_unit else measure
        spelled += text[done : measure.start] + _spell_measure(text, shown)
        done = measure.end
    return (spelled + text[done:].upper()).replace("*", "")


def tidy(name: str) -> str:
    if "." in name or "," in name:
        name = _CRAMPED.sub(lambda mark: mark[0] + " ", name)
    return " ".join(name.split()).strip(_LOOSE_ENDS)
