"""Figures as Brazilians write them, each joined to its unit. No value is ever converted."""

import re
from collections.abc import Sequence

from agent.languages.glossary import NAMES, WordKind
from agent.languages.language import Language
from agent.languages.words import ForeignWord

_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+(?![\d,/])")
_DECIMAL_POINT = re.compile(r"(?<![\d.,])(0|\d+(?=\.(?:\d\d?|\d{4,})(?!\d)))\.(\d+)(?![\d/.])")
_FRACTION = re.compile(r"\d{1,2}/\d{1,2}\"?")
_MIXED = re.compile(r"1 \d/\d|[2-4] 1/[24]|7 1/4")  # "10 3/4 elbows" are ten of 3/4
_MEASURE = re.compile(r"[\d,.]+ ?(?:kg|l|lt|m|litros?|metros?|kilos?|m²|m³|tonelada)", re.I)
_COUNT = re.compile(r"\d+x?|\d{1,3}(?:\.\d{3})+", re.I)
_NUMBERS = (WordKind.FIGURE, WordKind.NUMBER)
_UNITS = (WordKind.UNIT, WordKind.MEASURE)
_DESCRIBING = (WordKind.QUALITY, WordKind.SIZE, WordKind.MEASURE, WordKind.FIGURE, WordKind.UNKNOWN)
_PARTS = ("furos", "dentes", "pinos")  # "500 six-hole blocks"
_HUNDRED = 100


def with_figures(words: Sequence[ForeignWord], language: Language) -> list[ForeignWord]:
    """Return the words with each figure a count (FIGURE), a SIZE, or a MEASURE that may be both."""
    words = [_respelled(words, at, language) for at in range(len(words))]
    if language is Language.ENGLISH:
        words = _with_numbers(words)
    joined: list[ForeignWord] = []
    for at, word in enumerate(words):
        last = joined[-1] if joined and word.runs_on else None
        if last and (both := _join(last, word, joined[-2:-1], words[at + 1 : at + 2], language)):
            joined[-1] = both
        elif word.text == '"':  # after a number in words
            joined.append(word._replace(text="polegadas", kind=WordKind.TALK))
        else:
            joined.append(word._replace(kind=_kind_of(word)))
    return joined


def with_steel_gauges(words: Sequence[ForeignWord]) -> list[ForeignWord]:
    """Rows number steel wire by its gauge alone. On electric wire such a figure would mean mm²."""
    gauged, name = [], ""
    for word in words:
        name = word.text if word.kind in NAMES else name if word.runs_on else ""
        is_steel = name.startswith("arame")
        gauged.append(word._replace(text=word.text.removesuffix(" awg")) if is_steel else word)
    return gauged


def _respelled(words: Sequence[ForeignWord], at: int, language: Language) -> ForeignWord:
    word, ahead = words[at], words[at + 1 : at + 3]
    if word.text == "mais um" and _opens_with_count(ahead):  # "another 2 locks"
        return word._replace(text="mais", kind=WordKind.TALK)
    if word.kind is not WordKind.FIGURE:
        return word
    text = word.text.replace("”", '"').replace("″", '"')
    # In Spanish the comma is the decimal mark, so only a count of things has thousands after one.
    measured = any(_MEASURE.fullmatch(text + unit.text) for unit in words[at + 1 : at + 2])
    is_decimal = (measured or _MEASURE.fullmatch(text)) and ",000" not in text
    if language is Language.ENGLISH or not is_decimal:
        text = _THOUSANDS.sub(lambda found: found[0].replace(",", ""), text)
    return word._replace(text=_DECIMAL_POINT.sub(r"\1,\2", text))


def _opens_with_count(words: Sequence[ForeignWord]) -> bool:
    is_figure = any(word.runs_on and word.text.isdecimal() for word in words[:1])
    return is_figure and not any(word.kind is WordKind.UNIT for word in words[1:])


def _with_numbers(words: Sequence[ForeignWord]) -> list[ForeignWord]:
    """Add up "two hundred and ten" or "two point five"; drop the "one" of "the white one"."""
    added: list[ForeignWord] = []
    for at, word in enumerate(words):
        last = added[-1] if added and word.runs_on else None
        if word.kind is WordKind.NUMBER and last:
            if last.key == "point" and added[1:] and added[-2].text.isdecimal():
                whole = added[-2]._replace(kind=WordKind.FIGURE, end=word.end)
                added[-2:] = [whole._replace(text=f"{whole.text},{word.text}")]
                continue
            if word.text == "1" and _is_pronoun(last, words[at + 1 : at + 2]):
                continue
            linked = last.text == "e" and len(added) > 1 and added[-2].text.endswith("00")
            first = added[-2] if linked else last
            if first.kind in _NUMBERS and (total := _sum(first, int(word.text))):
                added[-1 - linked :] = [first._replace(text=str(total), end=word.end)]
                continue
        added.append(word)
    return added


def _is_pronoun(before: ForeignWord, ahead: Sequence[ForeignWord]) -> bool:
    """Tell the "one" of "the white one" from that of "two brushes one tray"."""
    if any(word.runs_on and (word.kind in _UNITS or word.key == "point") for word in ahead):
        return False
    if before.kind is WordKind.GOODS:
        return not any(word.runs_on and word.kind is not WordKind.TALK for word in ahead)
    return before.kind in (*_DESCRIBING, WordKind.UNIT, WordKind.ARTICLE)


def _sum(first: ForeignWord, value: int) -> int | None:
    if not first.text.isdecimal() or len(first.text) > len("1000000"):
        return None
    so_far = int(first.text)
    if value >= _HUNDRED and (small := so_far % (10 * value if value == _HUNDRED else value)):
        return so_far - small + small * value
    room = 10 ** (len(first.text) - len(first.text.rstrip("0")))
    is_open = first.kind is WordKind.NUMBER and value < room and first.text != "10"
    return so_far + value if is_open else None


def _kind_of(word: ForeignWord) -> WordKind:
    if word.kind is not WordKind.FIGURE:
        return WordKind.TALK if word.kind in _UNITS else word.kind
    if _COUNT.fullmatch(word.text):
        return WordKind.FIGURE
    return WordKind.MEASURE if _MEASURE.fullmatch(word.text) else WordKind.SIZE


def _join(
    last: ForeignWord,
    word: ForeignWord,
    before: Sequence[ForeignWord],
    ahead: Sequence[ForeignWord],
    language: Language,
) -> ForeignWord | None:
    """Return the two words as one figure, if they are one."""
    if last.kind not in (*_NUMBERS, WordKind.SIZE):
        return None
    gap = word.gap and " "
    is_bare = last.text[-1].isnumeric()
    is_counted = last.runs_on and any(b.kind in (*_NUMBERS, WordKind.ARTICLE) for b in before)

    def as_one(text: str, kind: WordKind = WordKind.SIZE) -> ForeignWord:
        return last._replace(text=text, kind=kind, end=word.end)

    if is_bare and word.kind is WordKind.UNIT:
        return as_one(last.text + ("" if word.text in ('"', "ft") else gap) + word.text)
    if is_bare and word.kind is WordKind.MEASURE:
        return as_one(f"{last.text} {word.text}", WordKind.MEASURE)
    if language is not Language.ENGLISH:
        return None
    names_goods = all(a.kind in NAMES or not a.runs_on for a in ahead)
    is_in = word.text == "em" and word.end - word.start == len("in")
    if is_bare and is_in and (not gap or names_goods or "/" in last.text):
        return as_one(f'{last.text}"')
    if is_bare and word.text in _PARTS and (is_counted or word.gap == "-"):
        return as_one(f"{last.text} {word.text}")
    if is_bare and word.text == "grão":
        return as_one(last.text)
    if last.kind is WordKind.FIGURE and _FRACTION.fullmatch(word.key):
        is_mixed = is_counted or word.gap == "-" or _MIXED.match(f"{last.text} {word.text}")
        return as_one(f"{last.text}.{word.text}") if is_mixed else None
    if word.text == "x" and (is_counted or last.kind is WordKind.SIZE):
        return as_one(f"{last.text} x")
    if last.text.endswith(" x") and word.kind is WordKind.FIGURE:
        return as_one(f"{last.text} {word.text}")
    return None
