"""Cutting a message into words and figures, and looking each up in the glossary."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from agent.languages.glossary import ANY_WORDS, Translation, WordKind, key_of

# The "no." of "no. 29" denies nothing, and the "I" of the grade "AC-I" is nobody.
_WORD = re.compile(
    r"(?<=\w )(?:[Nn]o\. ?|#(?=\d\d?\b))(?P<number>\d+)\b|\b[A-Z]{2}-I+\b|"
    r"(?:[^\W_]|(?<=\d)[.,/](?=\d)|(?<=[^\W\d])['’](?=\w))+(?:(?<=\d)[\"”″°])?"
)
_GLUED = re.compile(r"([\d.,/]+)([^\W\d_]{2,})")
_JOINS = (" ", "-", "/", "  ")
_LONGEST_ENTRY = 6


class ForeignWord(NamedTuple):
    text: str
    kind: WordKind
    gap: str  # the spaces and marks before it
    start: int  # where the customer's own words stand in the message
    end: int
    key: str = ""  # those words, as the tables spell them

    def meaning(self, sense: Translation) -> "ForeignWord":
        return self._replace(text=sense.portuguese, kind=sense.kind)

    @property
    def runs_on(self) -> bool:
        """Whether nothing parts it from the word before."""
        return self.gap in ("", " ", "-", "  ")


def looked_up(
    message: str, glossary: Mapping[str, Translation], key_for: Callable[[str], str] = key_of
) -> list[ForeignWord]:
    words = list(_cut(message, glossary))
    keys, found, at = [key_for(word.text) for word in words], [], 0
    while at < len(words):
        after, entry = _longest(words, keys, at, glossary)
        if parted := _parted_verb(words, keys, at, glossary):
            after, (particle, entry) = at + 1, parted
            words[particle], keys[particle] = words[particle]._replace(text=""), ""
        word = words[at]
        if entry:
            word = word.meaning(entry)._replace(end=words[after - 1].end)
        found.append(word._replace(key=" ".join(keys[at:after])))
        at = after
    return found


def _cut(message: str, glossary: Mapping[str, Translation]) -> Iterator[ForeignWord]:
    done = 0
    for found in _WORD.finditer(message):
        (start, end), gap = found.span(), message[done : found.start()]
        glued = _GLUED.fullmatch(found[0])
        if found["number"]:
            yield ForeignWord(f"nº {found['number']}", WordKind.SIZE, gap, start, end)
        elif glued and (glued[2].lower() in glossary or glued[2].lower() == "in"):  # "10bags"
            yield ForeignWord(glued[1], WordKind.FIGURE, gap, start, start + len(glued[1]))
            yield ForeignWord(glued[2], WordKind.UNKNOWN, "", start + len(glued[1]), end)
        else:
            kind = WordKind.FIGURE if found[0][0].isnumeric() else WordKind.UNKNOWN
            yield ForeignWord(found[0], kind, gap, start, end)
        done = end


def _parted_verb(
    words: Sequence[ForeignWord], keys: Sequence[str], at: int, glossary: Mapping[str, Translation]
) -> tuple[int, Translation] | None:
    """Find the end of "take the hammer off", and return its place with the verb's meaning."""
    for particle in range(at + 2, min(len(words), at + _LONGEST_ENTRY + 1)):
        if not (words[particle - 1].runs_on and words[particle].runs_on):
            break
        if entry := glossary.get(f"{keys[at]} {ANY_WORDS} {keys[particle]}"):
            return particle, entry
    return None


def _longest(
    words: Sequence[ForeignWord], keys: Sequence[str], at: int, glossary: Mapping[str, Translation]
) -> tuple[int, Translation | None]:
    reach = at + 1
    while reach < min(len(words), at + _LONGEST_ENTRY) and words[reach].gap in _JOINS:
        reach += 1
    follows_figure = at > 0 and words[at - 1].kind is WordKind.FIGURE and words[at].runs_on
    if follows_figure and keys[at] == "a" and (words[at].text == "A" or reach == at + 1):
        return at + 1, Translation(
            "A", WordKind.UNIT
        )  # amperes, or an option's letter, and no article
    opens = at == 0 or not words[at].runs_on
    for after in range(reach, at, -1):
        key = " ".join(keys[at:after])
        closes = after == len(words) or not words[after].runs_on
        for anchored in (
            f"{'^' * opens}{key}{'$' * closes}",
            f"{'^' * opens}{key}",
            f"{key}{'$' * closes}",
            key,
        ):
            if anchored in glossary:
                return after, glossary[anchored]
    return at + 1, None
