"""Cuts a reply to the quote's questions into parts: "2b, prego 18x30 e 5 metros de areia"."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase

from agent.reading import closed
from agent.reading.lexicon import ShopLexicon
from agent.reading.mentions import Count
from agent.reading.pieces import pieces_of
from agent.resolving.targets import terms
from units.amounts import read_quantity
from units.scanner import measures_in

_BREAK = re.compile(r"\s*(?:[;\n]|[,.](?!\d)|(?<!\d),| mas | e (?!mei[oa]\b(?! de )))\s*", re.I)
_BUT = re.compile(r".{0,4}\bmas ", re.IGNORECASE)
_METRES_AND_CENTIMETRES = re.compile(r"\bde ([1-6]) e ([1-9]\d)\b(?= *$|[,.]| de)")
_NUMBERED = re.compile(r"(?:(?:o )?item (\d{1,3}):?|(\d{1,3}) ?(?:[-):]|\.(?= ))) *(?=\S)", re.I)
_LABEL = re.compile(r"(?:(\d{1,3}) ?)?([a-c])", re.IGNORECASE)
_EACH_LINE = re.compile(r"\b(?:(?:de|pra|em) )?(?:tudo|tod[oa]s|cada|[oa]s d(?:oi|ua)s)\b", re.I)
_ONE_AND_HALF = ("um", "uma", "meio", "meia")
_LINKS = ("de", "do", "da", "dos", "das", "com", "pra", "para", "pro", "o", "a")
_LONGEST_COUNT = 3  # words


@dataclass(frozen=True, slots=True)
class Part:
    start: int
    words: str = ""  # all that it says beside the line's name
    place: int | None = None  # the line that it gives the number of
    noun: tuple[str, ...] = ()  # the line that it names
    option: int | None = None  # 1 is the first
    count: Count | None = None  # if the words open with one
    kind: str = ""  # what follows the count
    is_linked: bool = False  # "de 25" is no count, and "2 de 25" opens with one
    for_all: bool = False
    goes_on: bool = False  # "mas são 9" is about the line before


def parts_of(message: str, nouns: Collection[tuple[str, ...]], lexicon: ShopLexicon) -> list[Part]:
    """`nouns` are the lines' own, each of which starts a part."""
    message = _METRES_AND_CENTIMETRES.sub(r"de \1,\2  ", message)
    return [
        replace(part, goes_on=True) if _BUT.match(message, max(start - len("mas "), 0)) else part
        for start, clause in _clauses(message)
        for part in _Clause(start, nouns, lexicon).parts(clause)
    ]


def _clauses(message: str) -> Iterator[tuple[int, str]]:
    """A break inside a spoken number, or after a line's number, parts nothing."""
    kept = [range(size.start, size.end) for size in measures_in(message)]
    start = 0
    for gap in _BREAK.finditer(message):
        is_numbering = message[start : gap.start()].isdecimal() and gap[0].startswith(". ")
        is_spoken = " e " in gap[0] and any(gap.start() in each for each in kept)
        if not (is_numbering or (is_spoken and message[gap.start() - 1].isalpha())):
            yield start, message[start : gap.start()]
            start = gap.end()
    yield start, message[start:]


@dataclass(frozen=True, slots=True)
class _Clause:
    start: int
    nouns: Collection[tuple[str, ...]]
    lexicon: ShopLexicon

    def parts(self, clause: str) -> Iterator[Part]:
        numbered = _NUMBERED.match(clause)
        place = int(numbered[1] or numbered[2]) - 1 if numbered else None
        words = clause[numbered.end() if numbered else 0 :].strip("! ").split()
        said = [word for word in words if not closed.is_only("answering", word) or len(word) == 1]
        letters = " ".join(said if len(said) < 2 else (w for w in said if w.lower() not in "oe"))
        if letters and not _LABEL.sub("", letters).strip():
            yield from self._labels(letters, place)
            return
        names = [at for at, word in enumerate(words) if terms(word) in self.nouns]
        starts = [0, *(at for at in names[1:] if words[at - 1].lower() not in _LINKS[:-2])]
        for first, after in zip(starts, [*starts[1:], len(words)], strict=True):
            part = replace(self._part(words[first:after]), place=None if first else place)
            yield from [part] if part != Part(self.start) else []

    def _labels(self, letters: str, place: int | None) -> Iterator[Part]:
        labels = _LABEL.findall(letters)
        for line, letter in labels[labels[0] == ("", "a") and len(labels) > 1 :]:  # "a 2b"
            option = ascii_lowercase.index(letter.lower()) + 1
            at = int(line) - 1 if line else place
            yield Part(self.start, f"{line}{letter}", at, option=option)

    def _part(self, words: list[str]) -> Part:
        text, for_all = _EACH_LINE.subn("", " ".join(words))
        words = _trimmed(text.split())
        count, length = _count_in(words, self.lexicon)
        named = next((at for at, word in enumerate(words) if terms(word) in self.nouns), None)
        is_linked = words[length : length + 1] and words[length].lower() in _LINKS
        if named is not None and all(word.lower() in _LINKS for word in words[length:named]):
            rest = self._part(words[named + 1 :]) if words[named + 1 :] else Part(self.start)
            if count and named:
                rest = replace(rest, count=count, kind=rest.words, is_linked=True)
            return replace(rest, noun=terms(words[named]), for_all=bool(for_all))
        kind = " ".join(_trimmed(words[length + bool(is_linked) :]))
        said = " ".join(words) if count else kind
        return Part(self.start, said, None, (), None, count, kind, bool(is_linked), bool(for_all))


def _trimmed(words: Sequence[str]) -> list[str]:
    """Leave out the talk at both ends. A leading "de" stays, as it makes a figure a size."""
    said = [at for at, word in enumerate(words) if not closed.is_only("answering", word)]
    return list(words[said[0] : said[-1] + 1]) if said else []


def _count_in(words: Sequence[str], lexicon: ShopLexicon) -> tuple[Count | None, int]:
    """Return the quantity that opens the words, and how many of them it takes."""
    figures = 0
    while figures < min(len(words), _LONGEST_COUNT) and _is_number(words[: figures + 1]):
        figures += 1
    said, rest = " ".join(words[:figures]).removesuffix(" e"), [w.lower() for w in words[figures:]]
    counter = rest[0] if rest and lexicon.is_counter(rest[0]) else ""
    is_half = rest[bool(counter) :][:2] in (["e", "meio"], ["e", "meia"])
    if is_half:
        said = f"{said or 'um'} e meio"
    if not said:
        return None, 0
    return Count(said, read_quantity(said), counter), figures + bool(counter) + 2 * is_half


def _is_number(words: Sequence[str]) -> bool:
    pieces = pieces_of(" ".join(words))
    if len(words) == 1:
        return len(pieces) == 1 and (pieces[0].is_figure or pieces[0].text in _ONE_AND_HALF)
    return bool(closed.value_of("group", words[-1])) or (pieces[-1].goes_on and words[-1].isalpha())
