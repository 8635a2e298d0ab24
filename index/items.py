"""Reduces a text to the words and measures that describe a product."""

from typing import NamedTuple

from catalog.describe import WITHOUT
from catalog.lexicon import LINKS, STOP_WORDS, stem
from catalog.sizes import LABELS
from units.scanner import tokenize
from units.tokens import Measure, Word

_OF = frozenset(("de", "da", "do", "das", "dos", "d"))


class Item(NamedTuple):
    key: str  # a stem, or a measure as it is written
    start: int
    end: int
    link: str = ""  # how it hangs on the item before: "of", "with", "without" or "for"
    word: str = ""
    measure: Measure | None = None
    label: str = ""  # the word that introduced the measure: "espessura", "m"


def read_items(text: str) -> list[Item]:
    items: list[Item] = []
    link, label = "", ""
    tokens = tokenize(text, spoken=True)
    for at, token in enumerate(tokens):
        start, end = token.start, token.end
        if type(token) is Measure:
            if LABELS.get(label) == "reference":
                items.append(Item(token.figure, start, end, link, token.figure))
            else:
                items.append(Item(token.text, start, end, link, "", token, label))
            link = label = ""
            continue
        assert type(token) is Word
        word = token.text
        if linked := LINKS.get(word) or (len(word) == 1 and LINKS.get(word + "/")):
            link = linked
        elif word in STOP_WORDS:
            link = link or ("of" if word in _OF else "")
            link = "brand" if word == "marca" else link
        elif word in LABELS and _introduces(tokens, at):
            label = word
        else:
            key = WITHOUT + stem(word) if link == "without" else stem(word)
            items.append(Item(key, start, end, link, word))
            link = label = ""
    return items


def _introduces(tokens: list[Word | Measure], at: int) -> bool:
    """Say whether a label stands beside a number, as in "espessura de 8" or "8 de espessura"."""
    word = tokens[at].text
    if LABELS[word] == "pack_count":
        return False
    near = tokens[at + 1 : at + 3] if len(word) < 3 else tokens[max(0, at - 2) : at + 3]
    return any(type(token) is Measure for token in near)
