"""Readable spellings for the pieces of a description."""

import re
from collections.abc import Sequence
from functools import lru_cache

from catalog.lexicon import BRANDS, FEMININE_ENDINGS, Sense, sense
from units.tokens import Measure

# Narrow enough to leave out polietileno, caramelo, semibrilho and respingo, which are nouns.
_ADJECTIVE = re.compile(
    r"\w+(?:ad|id|ic|iv|os|nc|et|a[lr]el|melh|nd|ong|rt|pl|is|sc|rn|quen|di|rr?eg)o"
)
_VOWEL = re.compile("[aeiouy]")
_LONGEST_ACRONYM = 3
_NUMBER = re.compile(r"(0*)(\d[\d.,]*\d|\d)(?![.,]?\d)")
_ELISION = re.compile(r"\b[Dd][ '´`’]{1,2}Á")
_CRAMPED = re.compile(r"[.,](?=\w)(?:(?<=[^\W\d]{2}\.)|(?<=[^\W\d],))")
# A price typed into a description is not kept up to date, and would bind the shop.
_PRICE = re.compile(r"R\$ ?\d[\d.,]*", re.IGNORECASE)
# Stray marks from the ERP, which a chat would take for formatting.
_LOOSE_ENDS = " -–*#@|,;:"


def spell_word(original: str, word: str, context: str, agrees: bool) -> str:
    """Spell a word of a name. With `agrees`, a spelled-out adjective takes its noun's gender."""
    feminine = agrees and context.endswith(FEMININE_ENDINGS)
    return _spell(original, word, sense(word, context), feminine)


def takes_gender(word: str, meant: Sense) -> bool:
    """Say whether a word is spelled out as an adjective."""
    is_spelled_out = len(meant.spelled) > len(word) and not meant.nouns
    return is_spelled_out and _ADJECTIVE.fullmatch(meant.spelled) is not None


@lru_cache(maxsize=131072)
def _spell(original: str, word: str, meant: Sense, feminine: bool) -> str:
    brand = BRANDS.get(meant.certain)
    if brand and not brand.is_also_word and len(brand.name) == len(word):
        return brand.name
    spelled = meant.spelled
    if spelled == word and not original.isascii():
        spelled = original.lower()
    if feminine and takes_gender(word, meant):
        spelled = spelled[:-1] + "a"
    is_whole = meant.spelled != word or (meant.is_known and len(meant.possible) == 1)
    if spelled == word and not _VOWEL.search(word):
        return spelled.upper()
    if len(word) <= _LONGEST_ACRONYM and not is_whole and word not in meant.nouns:
        return spelled.upper()
    return " ".join(
        part.capitalize() if len(part) > 2 or not at else part
        for at, part in enumerate(spelled.split())
    )


def _spell_measure(text: str, measure: Measure) -> str:
    figure = measure.figure
    if "," in figure and measure.upper is None and (number := _NUMBER.match(text, measure.start)):
        figure = number[2].replace(".", ",")  # 2,40 keeps its zero
    unit = measure.unit
    if unit is None:
        return figure
    if text[measure.start : measure.end] == f"{figure}p":
        return f"{figure}P"  # pins on a plug, poles on a breaker
    spaced = unit.written_after(figure)
    is_word = unit.singular or len(unit.symbol) > _LONGEST_ACRONYM
    return spaced if is_word else spaced.replace(" " + unit.symbol, unit.symbol)


def spell_figures(text: str, measures: Sequence[Measure]) -> str:
    """Return a run of figures as people write it: `075X11/2` is `75x1.1/2`."""
    if text.isdigit():
        return text  # its zeros may belong to a reference
    spelled, done = "", 0
    for at, measure in enumerate(measures):
        following = measures[at + 1] if at + 1 < len(measures) else None
        shares_unit = following and measure.unit and text[measure.end - 1].isdigit()
        if following and following.start == measure.start:
            spelled, done = spelled + text[done : measure.start] + measure.figure + "/", measure.end
            continue
        shown = measure.in_unit(None) if shares_unit else measure
        spelled += text[done : measure.start] + _spell_measure(text, shown)
        done = measure.end
    return (spelled + text[done:].upper()).replace("*", "")


def tidy_name(name: str) -> str:
    if "$" in name:
        name = _PRICE.sub(" ", name)
    if "." in name or "," in name:
        name = _CRAMPED.sub(lambda mark: mark[0] + " ", name)
    name = _ELISION.sub("d'Á", name) if "Água" in name else name
    if "  " in name or not name.isprintable():
        name = " ".join(name.split())
    return name.strip(_LOOSE_ENDS)
