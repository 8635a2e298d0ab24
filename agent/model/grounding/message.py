"""The customer's message, as something that a model's calls point into."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from catalog.tables import read_table, split_list
from guardrails.cues import says
from units.scanner import tokenize
from units.text import fold
from units.tokens import Measure, Token

_PIECE = re.compile(r"\d+|[^\W\d_]+")


class UngroundedError(ValueError):
    """Why a call is not run, in words that let the model mend it."""


class Extract(NamedTuple):
    start: int
    end: int

    def meets(self, other: "Extract | Token") -> bool:
        return self.start < other.end and other.start < self.end


class Message:
    def __init__(self, text: str) -> None:
        self.text = unicodedata.normalize("NFC", text)
        self.folded = fold(self.text)
        self.tokens = tokenize(self.text, spoken=True)
        self.whole = Extract(0, len(self.text))

    def __getitem__(self, span: Extract) -> str:
        return self.text[span.start : span.end]

    def find(self, words: str) -> list[Extract]:
        """Return where the words stand, whatever their case, accents and punctuation."""
        folded = fold(unicodedata.normalize("NFC", words))
        pieces = [
            rf"(?<!\d){piece}(?!\d)" if piece.isdecimal() else rf"(?<![a-z]){piece}(?![a-z])"
            for piece in _PIECE.findall(folded)
        ]
        pattern = r"[\W_]*".join(pieces) or re.escape(folded)
        return [Extract(*found.span()) for found in re.finditer(pattern, self.folded) if found[0]]

    def quoted(self, words: str) -> list[Extract]:
        if spans := self.find(words):
            return spans
        raise UngroundedError(f'"{words}" is not in the message: copy one unbroken stretch of it')

    def with_its_size(self, span: Extract) -> Extract:
        """Return "tira o joelho" together with the "de 25" that follows it."""
        after = (t for t in self.tokens if isinstance(t, Measure) and t.start >= span.end)
        size = next(after, None)
        follows = size and self.folded[span.end : size.start] in (" ", " de ")
        return Extract(span.start, size.end) if size and follows else span

    def lines_around(self, span: Extract) -> Extract:
        end = self.text.find("\n", span.end)
        return Extract(self.text.rfind("\n", 0, span.start) + 1, len(self.text) if end < 0 else end)


@cache
def signs(name: str) -> list[str]:
    rows = read_table("model/signs.tsv", 2)
    return [words for row in rows if row[0] == name for words in split_list(row[1])]


def shows(text: str, name: str) -> bool:
    return says(text, signs(name))
