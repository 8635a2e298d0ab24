"""Cutting a text into pieces, each with its standard spelling and the role of its word."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from agent.understanding.vocabulary import BREAK, QUESTION, spellings, words
from index.engine import Index
from units.registry import Dimension
from units.scanner import tokenize
from units.tokens import Measure, Token, Word

_PUNCTUATION = re.compile(r"[\n!;:,()•=]|\.(?:\s|\.)|\s[-–—/]\s")
_GLUE = ("+", "/", "-")
_STRETCHED = re.compile(r"(.)\1{2,}")
_INFLECTED = re.compile(r"\w{2,}(?:ando|endo|indo|aram|eram|iram|amos|mente)|\w{3,}(?:ou|ei)")
INFINITIVE = re.compile(r"\w{2,}[aei]r")
_SHORTEST_MENDED = 5
_SYMBOLS = {Dimension.MONEY: "#r", Dimension.PERCENT: "#p"}
# "2 tomadas" may be a size or two of a product, so the number and the word stay apart.
_THINGS = {Dimension.SOCKETS, Dimension.BREAKERS, Dimension.LEAVES, Dimension.PIECES}


class Role(Enum):
    NOUN = auto()
    QUALIFIER = auto()
    UNKNOWN = auto()
    MEASURE = auto()
    LINK = auto()
    EVERYDAY = auto()
    VERB = auto()  # of a story
    PLAIN = auto()
    BREAK = auto()


NAMING = frozenset({Role.NOUN, Role.QUALIFIER, Role.UNKNOWN, Role.MEASURE})
PARTS = NAMING | {Role.EVERYDAY}  # what a product's phrase may hold
_INDEX_ROLES = {"noun": Role.NOUN, "qualifier": Role.QUALIFIER, None: Role.UNKNOWN}


@dataclass(slots=True)
class Piece:
    word: str
    role: Role
    start: int
    end: int
    measure: Measure | None = None
    bound: bool = False  # the later part of a compound name, or glued on as in "2p+t"


def cut(text: str, index: Index) -> Iterator[Piece]:
    end = 0
    for token in _tokens(text):
        gap, end = text[end : token.start], token.end
        in_a_code = gap == "," and re.search(
            r"[^\W\d]\d+$", text[max(0, end - 12) : token.start - 1]
        )
        if "?" in gap or (gap != " " and _PUNCTUATION.search(gap) and not in_a_code):
            yield Piece(QUESTION if "?" in gap else BREAK, Role.BREAK, token.start, token.start)
        elif " + " in gap and not (isinstance(token, Word) and token.text == "t"):
            yield Piece("mais", Role.PLAIN, token.start, token.start)
        if isinstance(token, Measure):
            symbol = _SYMBOLS.get(token.unit.dimension, "#u") if token.unit else "#"
            role = Role.PLAIN if symbol in _SYMBOLS.values() else Role.MEASURE
            yield Piece(symbol, role, token.start, token.end, token)
        else:
            for word in _standard(token, text, index):
                yield Piece(word, _role(word, index), token.start, token.end, bound=gap in _GLUE)
    if "?" in text[end:]:
        yield Piece(QUESTION, Role.BREAK, end, end)


def _tokens(text: str) -> Iterator[Token]:
    """Line by line, so that no measure takes its unit or its fraction from the next line."""
    offset = 0
    for line in text.splitlines(keepends=True):
        for token in tokenize(line, spoken=True):
            start, end = token.start + offset, token.end + offset
            moved = token._replace(start=start, end=end) if offset else token
            yield from _apart(moved, text)
        offset += len(line)


def _apart(token: Token, text: str) -> list[Token]:
    if text[token.start : token.end].lower() == "cento":
        return [Word("cento", token.start, token.end)]  # a unit of sale, and no figure
    if isinstance(token, Word) or not token.unit or token.unit.dimension not in _THINGS:
        return [token]
    letters = re.search(r"[^\W\d]+$", text[token.start : token.end])
    if not letters:
        return [token]
    cut = token.start + letters.start()
    word = Word(tokenize(letters[0])[0].text, cut, token.end)
    return [token._replace(unit=None, end=cut), word]


def _standard(token: Word, text: str, index: Index) -> tuple[str, ...]:
    word, known = token.text, spellings()
    if word == "e" and text[token.start : token.end + 1].lower().startswith(("é", "e\u0301")):
        return ("eh",)
    if word in ("n", "no") and re.match(r"[º°.]|\s?\d", text[token.start + 1 : token.end + 2]):
        return ("numero",)
    if word == "p" and text[token.end : token.end + 1] in ("", "\n", "?"):
        return (word,)  # a size, as in "luva tam p"
    if word in known or _listed_role(word):
        return known.get(word, (word,))
    if set(word) == {"k"} and len(word) > 1:
        return ("kkk",)
    if word.isalpha() and not (len(set(word)) == 1 < len(word) and index.word_role(word)):  # AAA
        word = _STRETCHED.sub(r"\1", word)
    doubled = word[-2:] == word[-1] * 2 and index.word_role(word) is None
    for form in (word, word[:-1] if doubled else word):
        if form in known or _listed_role(form):
            return known.get(form, (form,))
    if len(word) >= _SHORTEST_MENDED and index.word_role(word) is None:
        near = process.extractOne(word, words().mended, scorer=OSA.distance, score_cutoff=1)
        if near:
            return known.get(near[0], (near[0],))
    return (word,)


@lru_cache(maxsize=4096)
def _listed_role(word: str) -> Role | None:
    table = words()
    if word in table.link:
        return Role.LINK
    if word in table.plain or word in table.purpose or table.is_determiner(word):
        return Role.PLAIN
    if word in table.story:
        return Role.VERB
    return Role.EVERYDAY if word in table.everyday else None


def _role(word: str, index: Index) -> Role:
    if listed := _listed_role(word):
        return listed
    if _INFLECTED.fullmatch(word) and word not in words().not_verbs:
        return Role.VERB
    role = _INDEX_ROLES[index.word_role(word)]
    return Role.VERB if role is Role.UNKNOWN and INFINITIVE.fullmatch(word) else role
