"""A message as its pieces, and where the cues of data/talk/cues.toml fall on them."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate

from agent.understanding.neighbours import settle_roles
from agent.understanding.pieces import Piece, Role, cut
from agent.understanding.vocabulary import BREAK, cues
from index.engine import Index

_LIST_NUMBER = re.compile(r"^[ \t]*(\d{1,3})[ \t]?[.)°º-][ \t]+", re.MULTILINE)
# Ways of writing a quantity, each with the plain form that is read instead.
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE | re.MULTILINE), plain)
    for pattern, plain in (
        (r"(?<![\w/.,-])(\d+)(?=(?:scs?|sacos?|cxs?|pcts?|rls?|gl|barras?|rolos?)\b)", r"\1 "),
        (r"(?<=[^\W\d]) x(\d{1,4})[ \t]*$", r" - \1 un"),  # "cimento 50kg x10"
        (r'(?<=\d )"([^\W\d]+)"', r"\1"),  # the quotation mark after 11 is no inch
        (r"^(\d{1,5}) ?[-–=:] (?=[^\W\d])", r"\1 "),  # "10 - cimento"
    )
]


class Message:
    """Cues are matched on the words as first read, whatever roles are changed afterwards."""

    def __init__(self, text: str, index: Index) -> None:
        self.original = text
        self.text = _without_list_numbers(text)
        for written, plain in _REWRITES:
            self.text = written.sub(plain, self.text)
        self.pieces = _with_slang_money(cut(self.text, index))
        settle_roles(self.pieces, index)
        self._line_up()
        if fillers := {place for span in self.find("filler") for place in span}:
            self.pieces = [piece for at, piece in enumerate(self.pieces) if at not in fillers]
            self._line_up()

    def _line_up(self) -> None:
        self._line = "".join(f" {piece.word}" for piece in self.pieces)
        self._starts = [0, *accumulate(len(piece.word) + 1 for piece in self.pieces)]
        self._found: dict[str, list[range]] = {}
        self._ends: dict[str, set[int]] = {}

    def find(self, cue: str) -> list[range]:
        """Return the places of the pieces that each match of the cue covers."""
        found = self._found.get(cue)
        if found is None:
            found = self._found[cue] = []
            pattern = cues()[cue]
            match = pattern.search(self._line)  # most cues are absent, and this is the cheap way
            while match:
                found.append(range(self._place(match.start()), self._place(match.end() - 1) + 1))
                match = pattern.search(self._line, match.end())
        return found

    def mark(self, cue: str, span: range) -> None:
        """Record a cue that the conversation shows and no pattern can."""
        self.find(cue).append(span)
        self._ends.pop(cue, None)

    def has(self, *names: str) -> bool:
        return any(map(self.find, names))

    def ends(self, cue: str) -> set[int]:
        """Return the places that come right after the cue."""
        if cue not in self._ends:
            self._ends[cue] = {span.stop for span in self.find(cue)}
        return self._ends[cue]

    def at(self, place: int) -> Piece:
        inside = 0 <= place < len(self.pieces)
        return self.pieces[place] if inside else Piece(BREAK, Role.BREAK, 0, 0)

    def said(self, span: range) -> str:
        """Return the customer's own spelling of those pieces."""
        if not span:
            return ""
        return " ".join(self.text[self.at(span[0]).start : self.at(span[-1]).end].split())

    def starts_line(self, place: int) -> bool:
        before = self.text[self.at(place - 2).end : self.at(place).start]
        return place == 0 or (self.at(place - 1).role is Role.BREAK and "\n" in before)

    def clause_end(self, place: int, most: int = 12) -> int:
        places = range(place, place + most)
        return next((at for at in places if self.at(at).role is Role.BREAK), places.stop)

    def mute(self, span: range) -> None:
        """Keep those pieces out of every product phrase."""
        for piece in self.pieces[span.start : span.stop]:
            if piece.role is not Role.BREAK:
                piece.role = Role.PLAIN

    def _place(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1


def _with_slang_money(pieces: Iterable[Piece]) -> list[Piece]:
    """ "30 conto" is one amount, as "R$ 30" is."""
    joined: list[Piece] = []
    for piece in pieces:
        if piece.word == "reais" and joined and joined[-1].word == "#":
            joined[-1] = replace(joined[-1], word="#r", role=Role.PLAIN, end=piece.end)
        else:
            joined.append(piece)
    return joined


def _without_list_numbers(text: str) -> str:
    """In "1. cimento", "2. areia" the numbers count lines, not goods."""
    numbers = [int(number) for number in _LIST_NUMBER.findall(text)]
    counted = len(numbers) > 1 and numbers == list(range(1, len(numbers) + 1))
    return _LIST_NUMBER.sub("", text) if counted else text
