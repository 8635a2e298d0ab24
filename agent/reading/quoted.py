"""What a message's words are to the open quote: a line's noun, its size or its quantity."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from agent.reading.pieces import MARK, Bit, pieces_of
from catalog.lexicon import FILLERS, stem
from units.spoken import CARDINALS

_OF_THE_TRADE = ("noun", "qualifier", "brand", "code")
NEW, HEAD = "new", "head"


class QuotedLine(NamedTuple):
    quantity: str
    counter: str
    phrase: str


def _key(piece: Bit) -> str:
    if piece.shape == MARK or piece.text in FILLERS:
        return ""
    return str(CARDINALS.get(piece.text, "")) or piece.text if piece.is_figure else stem(piece.text)


class Quoted:
    """With no lines, the quote is unknown, and no word has a mark."""

    def __init__(self, lines: Iterable[QuotedLine] = ()) -> None:
        self._lines: list[set[str]] = []
        parts = defaultdict[str, set[str]](set)
        for quantity, counter, phrase in lines:
            named = [piece for piece in pieces_of(phrase) if _key(piece)]
            self._lines.append({*map(_key, named)})
            for at, piece in enumerate(named):
                parts[_key(piece)].add("size" if piece.is_figure else "word" if at else HEAD)
            parts[quantity].add("count")
            parts[stem(counter)].add("counter")
        self._marks = {key: "+".join(sorted(own)) for key, own in parts.items() if key}

    def __bool__(self) -> bool:
        return bool(self._lines)

    def marks(self, pieces: Sequence[Bit], kinds: Sequence[str]) -> list[str]:
        """Goods and figures that no line has are `NEW`, and other words are blank."""
        return [
            self._marks.get(_key(piece)) or NEW * (piece.is_figure or kind.endswith(_OF_THE_TRADE))
            for piece, kind in zip(pieces, kinds, strict=True)
        ]

    def lines_with(self, pieces: Sequence[Bit]) -> int:
        """Return how many lines have all these words."""
        said = {*map(_key, pieces)} - {""}
        return sum(said <= line for line in self._lines) if said else 0
