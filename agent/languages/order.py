"""English puts a product's name last, and the catalogue puts it first."""

from collections.abc import Sequence

from agent.languages.glossary import NAMES, WordKind
from agent.languages.words import ForeignWord

_DESCRIBING = (WordKind.QUALITY, WordKind.SIZE, WordKind.MEASURE, WordKind.UNKNOWN)
_COUNTING = (WordKind.FIGURE, WordKind.NUMBER, WordKind.ARTICLE)
_SIZES = (WordKind.SIZE, WordKind.MEASURE, WordKind.FIGURE)
_PACKS = (WordKind.COUNTER, WordKind.MEASURE)
_SIZE_WORDS = ("tamanho", "número")
_BEFORE_A_SIZE = ("de", "do", "tem", "vende", "quanto custa", "preço de", "x")


def name_first(words: Sequence[ForeignWord]) -> list[ForeignWord]:
    """Turn "two 50kg bags of white cement" into "two bags of cement white 50kg"."""
    ordered: list[ForeignWord] = []
    while len(ordered) < len(words):
        at = len(ordered)
        phrase = _phrase(words, at) or [words[at]]
        if phrase[0] is not words[at] or len(phrase) > 1:
            phrase = [word._replace(gap=" ") for word in phrase]
            phrase[0] = phrase[0]._replace(gap=words[at].gap)
        ordered += phrase
    return ordered


def _phrase(words: Sequence[ForeignWord], start: int) -> list[ForeignWord]:
    """Return the name that begins here, in the catalogue's order; nothing if none does."""
    first = words[start]
    before = words[start - 1] if start and first.runs_on else None
    is_counted = bool(before and before.kind in _COUNTING)
    is_packed = bool(before and before.text == "de" and words[start - 2].kind in _PACKS)
    # "A 40 padlock", "2 kg of 6013 rods", "size 41 boots".
    at = start + (first.kind is WordKind.FIGURE and (is_counted or is_packed))
    if first.text in _SIZE_WORDS and any(word.kind in _SIZES for word in words[at + 1 : at + 2]):
        at += 2

    def take(*kinds: WordKind) -> list[ForeignWord]:
        nonlocal at
        begun = at
        while at < len(words) and words[at].kind in kinds and (at == start or words[at].runs_on):
            at += 1
        return list(words[begun:at])

    described = [*words[start:at], *take(*_DESCRIBING)]
    packs = take(WordKind.COUNTER)
    if packs and at < len(words) and words[at].text == "de":
        packs.append(words[at])
        at += 1
    if packs and not described:
        return []
    described += take(*_DESCRIBING)
    names = take(*NAMES)
    while names and (more := _goes_on(words, at)):  # "concrete masonry bit"
        described += (*names, *words[at : at + more])
        at += more
        names = take(*NAMES)
    packs += take(WordKind.COUNTER) if names else []
    if not names and (not packs or packs[-1].text == "de"):
        return []
    is_size = is_counted or bool(before and before.text in _BEFORE_A_SIZE)
    if first.kind is WordKind.MEASURE and names and names[-1].kind is WordKind.BULK and not is_size:
        return []  # "20 m wire" says how much
    sizes = [word for word in described if word.kind in _SIZES or word.text in _SIZE_WORDS]
    kinds = [word for word in described if word not in sizes]
    return [*packs, *names[::-1], *kinds[::-1], *sizes]


def _goes_on(words: Sequence[ForeignWord], at: int) -> int:
    """Count the qualities that stand between one name and the next."""
    for count, word in enumerate(words[at:]):
        if not word.runs_on or word.kind is not WordKind.QUALITY:
            return count if word.runs_on and word.kind in NAMES else 0
    return 0
