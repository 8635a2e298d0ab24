"""Reduces a text to the words and measures that describe a product."""

import re
from dataclasses import dataclass
from functools import lru_cache

from catalog.lexicon import (
    ABBREVIATIONS,
    BRANDS,
    FILLERS,
    KNOWN_STEMS,
    LETTERED_WORDS,
    LINKS,
    NOUNS,
    OF_WORDS,
    SHORTEST_CUT,
    STOP_WORDS,
    WITHOUT,
    stem,
    stems_of,
)
from catalog.pins import PINS, layout
from catalog.sizes import LABELS
from index.portuguese import real_words
from units.grammar import GRADE_START
from units.registry import Dimension
from units.scanner import tokenize
from units.spoken import NUMBER_WORDS
from units.text import fold
from units.tokens import Measure, Token, Word

# Staff type shorthand too, and customers write "dagua".
_SHORTHAND = {
    short: meant[0]
    for short, entries in ABBREVIATIONS.items()
    if entries.keys() == {""} and len(entries[""].meanings) == 1 and stem(short) not in KNOWN_STEMS
    if len(meant := stems_of(entries[""].meanings[0])) == 1
    if len(short) > 2 or entries[""].is_certain
    if (short,) not in BRANDS and (len(short) < SHORTEST_CUT or short not in real_words())
}


_BOUND_WORDS = frozenset({*STOP_WORDS, *LINKS, *LABELS, *NUMBER_WORDS})
_PLAIN_WORD = re.compile(rf"(?!(?:{GRADE_START})[ilv]*$)[a-z]{{3,40}}")
_LONGEST_REMEMBERED = 40
ASIDES = ("for", "with", "without")


@dataclass(slots=True)
class QueryPart:
    key: str  # a stem, or a measure as it is written
    start: int
    end: int
    link: str = ""  # how it hangs on the item before: "of", "with", "without" or "for"
    word: str = ""
    measure: Measure | None = None
    label: str = ""  # the word that introduced the measure: "espessura", "m"

    def moved(self, by: int) -> "QueryPart":
        start, end, measure = self.start + by, self.end + by, self.measure
        if measure:
            value, unit, _, _, figure, place, upper = measure
            measure = Measure(value, unit, start, end, figure, place, upper)
        return QueryPart(self.key, start, end, self.link, self.word, measure, self.label)

    def read_as(self, key: str, word: str) -> "QueryPart":
        return QueryPart(key, self.start, self.end, self.link, word, self.measure, self.label)


def read_items(text: str) -> list[QueryPart]:
    """Most questions are plain words and then figures, and both recur, so each is read once."""
    items: list[QueryPart] = []
    start, link = 0, ""
    for chunk in text.split(" "):
        if chunk in OF_WORDS and len(chunk) > 1:
            link = "of"
        elif chunk[:1].isdigit() and len(text) - start <= _LONGEST_REMEMBERED:
            items += [item.moved(start) for item in _remembered(text[start:], link)]
            break
        elif len(chunk) <= _LONGEST_REMEMBERED and (plain := _plain_word(chunk)):
            items.append(QueryPart(plain[0], start, start + len(chunk), link, plain[1]))
            link = ""
        else:
            return read_in_full(text)
        start += len(chunk) + 1
    return items


@lru_cache(maxsize=16384)
def _plain_word(chunk: str) -> tuple[str, str] | None:
    """Return the key and spelling of a word that no neighbour can change."""
    word = fold(chunk)
    if word in _BOUND_WORDS or not _PLAIN_WORD.fullmatch(word):
        return None
    return _SHORTHAND.get(word) or stem(word), word


def read_in_full(text: str, link: str = "") -> list[QueryPart]:
    items: list[QueryPart] = []
    label = ""
    tokens = tokenize(text, spoken=True)
    if "+" in text or " mais t" in text:
        tokens = _with_pins(tokens, text)
    for at, token in enumerate(tokens):
        start, end = token.start, token.end
        if type(token) is Measure:
            if LABELS.get(label) == "reference":
                items.append(QueryPart(token.figure, start, end, link, token.figure))
            else:
                items.append(QueryPart(token.text, start, end, link, "", token, label))
            link = label = ""
            continue
        assert type(token) is Word
        word = token.text
        if linked := LINKS.get(word) or (len(word) == 1 and _slashed(tokens, at, text)):
            link = linked
        elif word in STOP_WORDS and not (len(word) == 1 and _is_type_letter(tokens, at)):
            link = link or ("of" if word in OF_WORDS else "")
            link = "brand" if word == "marca" else link
        elif word in LABELS and _introduces(tokens, at):
            label = word
        else:
            key = _SHORTHAND.get(word) or stem(word)
            key = WITHOUT + key if link == "without" else key
            items.append(QueryPart(key, start, end, link, word))
            link = label = ""
    return items


_remembered = lru_cache(maxsize=8192)(read_in_full)


def _with_pins(tokens: list[Token], text: str) -> list[Token]:
    """Make one word of 3P+N+T."""
    for pins in PINS.finditer(fold(text)):
        start, end = pins.span()
        before = [token for token in tokens if token.start < start]
        after = [token for token in tokens if token.start >= end]
        tokens = [*before, Word(layout(pins), start, end), *after]
    return tokens


def _slashed(tokens: list[Token], at: int, text: str) -> str:
    """Tell the c of "c/ tampa" and "c tampa" from the one of "curva c"."""
    token = tokens[at]
    following = tokens[at + 1] if at + 1 < len(tokens) else None
    is_initial = type(following) is Word and len(following.text) < 3
    is_lettered = at > 0 and tokens[at - 1].text in LETTERED_WORDS
    is_name = following is None or is_initial or (is_lettered and following.text not in NOUNS)
    has_slash = text[token.end : token.end + 1] == "/"
    return LINKS.get(token.text + "/", "") if has_slash or not is_name else ""


def _is_type_letter(tokens: list[Token], at: int) -> bool:
    """Tell the a of "base a 18 L" from the one of "base a óleo"."""
    following = tokens[at + 1] if at + 1 < len(tokens) else None
    if not at or tokens[at - 1].text not in LETTERED_WORDS:
        return False
    if type(following) is Measure and following.unit and tokens[at].text in OF_WORDS:
        return following.unit.dimension is not Dimension.LENGTH  # "abraçadeira d 20 cm"
    return type(following) is not Word or following.text in FILLERS


def _introduces(tokens: list[Token], at: int) -> bool:
    """Say whether a label stands beside a number, as in "espessura de 8" or "8 de espessura"."""
    word = tokens[at].text
    if LABELS[word] == "pack_count":
        return False
    if LABELS[word] == "unit":
        following = tokens[at + 1] if at + 1 < len(tokens) else None
        return type(following) is Measure and not (following.unit or following.place)
    near = tokens[at + 1 : at + 3] if len(word) < 3 else tokens[max(0, at - 2) : at + 3]
    return any(type(token) is Measure for token in near)
