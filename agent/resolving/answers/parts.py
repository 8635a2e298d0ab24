"""Cuts a reply to the quote's questions into parts: "2b, prego 18x30 e 5 metros de areia"."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise
from string import ascii_lowercase

from agent.reading import closed
from agent.reading.lexicon import ShopLexicon
from agent.reading.mentions import Count
from agent.reading.pieces import pieces_of
from agent.resolving.targets import is_a_colour, terms
from units.amounts import read_quantity
from units.scanner import measures_in

_BREAK = re.compile(r"\s*(?:[;\n]|[,.](?!\d)|(?<!\d),|(?<=\?)| (?=mas |sendo )| e )\s*", re.I)
_AND_A_HALF = re.compile(r"(?:\d|\bum|\buma|metros?|quilos?) e mei[oa]\b", re.IGNORECASE)
_METRES_AND_CENTIMETRES = re.compile(r"\bde ([1-6]) e ([1-9]\d)\b(?= *$|[,.]| de)")
_NUMBERED = re.compile(r"(?:(?:o )?item (\d{1,3}):?|(\d{1,3}) ?(?:[-):]|\.(?= ))) *(?=\S)", re.I)
_LABEL = re.compile(r"(?:(\d{1,3}) ?)?([a-c])", re.IGNORECASE)
_EACH_LINE = re.compile(r"\b(?:(?:de|pra|em) )?(?:tudo|tod[oa]s|cada|[oa]s d(?:oi|ua)s)\b", re.I)
_ONE_AND_HALF = ("um", "uma", "meio", "meia")
_OF = ("de", "do", "da", "dos", "das")
_LINKS = (*_OF, "com", "pra", "para", "pro")
_LONGEST_COUNT = 3  # words


class Tie(Enum):
    """What a part is to the line that the part before it answered."""

    NONE = auto()
    SAME_LINE = auto()  # "mas 220"
    ITS_COUNT = auto()  # "mas são 9", and the end of "lona de 4 me vê 10 metros"
    ITS_SHARE = auto()  # the end of "3 branco 2 cinza"


@dataclass(frozen=True, slots=True, eq=False)
class Part:
    words: str = ""  # all that it says beside the line's name
    count: Count | None = None  # if the words open with one
    kind: str = ""  # what follows the count
    is_linked: bool = False  # "de 25" is no count, and "2 de 25" opens with one
    for_all: bool = False
    place: int | None = None  # the line that it gives the number of
    noun: tuple[str, ...] = ()  # the line that it names
    option: int | None = None  # 1 is the first
    tie: Tie = Tie.NONE
    clause: int = 0

    @property
    def is_bare(self) -> bool:
        return not self.noun and self.place is None


@dataclass(frozen=True, slots=True)
class Cutter:
    nouns: Collection[tuple[str, ...]]  # the lines' own, each of which starts a part
    lines: int
    lexicon: ShopLexicon

    def clauses(self, message: str) -> Iterator[str]:
        """A break inside a spoken number, or after a line's number, parts nothing."""
        message = _METRES_AND_CENTIMETRES.sub(r"de \1,\2", message)
        numbers = [range(*half.span()) for half in _AND_A_HALF.finditer(message)]
        numbers += (
            range(it.start, it.end) for it in measures_in(message) if message[it.start].isalpha()
        )
        start = 0
        for gap in _BREAK.finditer(message):
            clause = message[start : gap.start()]
            is_a_place = clause.isdecimal() and len(clause) < 4 and 0 < int(clause) <= self.lines
            is_spoken = " e " in gap[0] and any(gap.start() in number for number in numbers)
            if not (is_spoken or (is_a_place and gap[0].startswith(". "))):
                yield clause
                start = gap.end()
        yield message[start:]

    def parts(self, clause: str) -> Iterator[Part]:
        numbered = _NUMBERED.match(clause)
        place = int(numbered[1] or numbered[2]) - 1 if numbered else None
        words = clause[numbered.end() if numbered else 0 :].strip("! ").split()
        if labels := _labels(words, place):
            yield from labels
            return
        opening = [word.lower() for word in words[:2]]
        tie = Tie.SAME_LINE if opening[:1] == ["mas"] else Tie.NONE
        starts = {0: Tie.ITS_COUNT if opening in (["mas", "são"], ["mas", "sao"]) else tie}
        for at in range(1, len(words)):
            if (tie_here := self._starts_a_part(words[max(starts) : at], words[at:])) is not None:
                starts[at] = tie_here
        for first, after in pairwise([*starts, len(words)]):
            part = self._part(words[first:after])
            if part.words or part.noun or part.count:
                yield replace(part, place=None if first else place, tie=starts[first])

    def _starts_a_part(self, before: list[str], words: list[str]) -> Tie | None:
        if before[-1].lower() in _LINKS:
            return None
        if terms(words[0]) in self.nouns:
            return Tie.NONE if any(terms(word) in self.nouns for word in before) else None
        is_a_count = words[0].isdecimal() or words[0].lower() in ("um", "uma", "metade")
        has_one = any(map(str.isdigit, "".join(before))) or "metade" in before
        if not (is_a_count and words[1:] and has_one):
            return None
        if words[1].lower() in _OF or is_a_colour(words[1]):
            return Tie.ITS_SHARE
        follows = before[-1].isdecimal() or closed.is_only("answering", before[-1])
        return Tie.ITS_COUNT if follows and self.lexicon.is_counter(words[1].lower()) else None

    def _part(self, words: list[str]) -> Part:
        text, for_all = _EACH_LINE.subn("", " ".join(words))
        words = _trimmed(text.split())
        count, length = _count_in(words, self.lexicon)
        named = next((at for at, word in enumerate(words) if terms(word) in self.nouns), None)
        if named is not None and all(word.lower() in _LINKS for word in words[length:named]):
            said = words[named + 1 :]
            rest = next(iter(_labels(said, None)), None) or self._part(said)
            if count and named:
                rest = replace(rest, count=count, kind=rest.words, is_linked=True)
            return replace(rest, noun=terms(words[named]), for_all=bool(for_all))
        link = " ".join(words[length : length + 1]).lower()
        kind = " ".join(words[length:] if link not in _OF else _trimmed(words[length + 1 :]))
        return Part(" ".join(words) if count else kind, count, kind, link in _OF, bool(for_all))


def _labels(words: Sequence[str], place: int | None) -> list[Part]:
    """Read "opção b" and "1a 2c", where the words say nothing else."""
    said = [
        word.lower() for word in words if len(word) == 1 or not closed.is_only("answering", word)
    ]
    letters = " ".join(word for word in said if word not in ("o", "e"))
    labels = [] if _LABEL.sub("", letters).strip() else _LABEL.findall(letters)
    if len(labels) == 2 and labels[0] == ("", "a") and labels[1][0]:
        del labels[0]  # the article of "a 2b"
    return [
        Part(
            line + letter,
            place=int(line) - 1 if line else place,
            option=ascii_lowercase.index(letter) + 1,
        )
        for line, letter in labels
    ]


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
