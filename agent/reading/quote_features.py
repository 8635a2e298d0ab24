"""What the trained parts see of the open quote. Without one, a message has none of these."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from agent.reading.pieces import Bit, plain_words
from agent.reading.quoted import HEAD, NEW, Quoted
from agent.reading.senses import sense_of

_EDGE = "|"
_CLAUSE_BREAKS = frozenset((*",.;:?!", "e", "que", "entao", "mas", "porque"))
_MANY = 2


def _marked(pieces: Sequence[Bit], kinds: Sequence[str], marks: Sequence[str]) -> list[str]:
    shapes = ("#" if piece.is_figure else kind for piece, kind in zip(pieces, kinds, strict=True))
    return [mark and f"{mark} {shape}" for mark, shape in zip(marks, shapes, strict=True)]


def of_message(pieces: Sequence[Bit], kinds: Sequence[str], quoted: Quoted) -> Iterator[str]:
    marks, words = quoted.marks(pieces, kinds), [_EDGE, *plain_words(pieces), _EDGE]
    names_a_line = any(HEAD in mark for mark in marks)
    yield f"hs={names_a_line} {NEW in marks}"
    yield from (f"hw={names_a_line} {word}" for word in words)
    for at, own in enumerate(_marked(pieces, kinds, marks)):
        if own:
            yield from (f"h={own}", f"h-={words[at]} {own}", f"h+={own} {words[at + 2]}")


def of_pieces(
    pieces: Sequence[Bit], kinds: Sequence[str], quoted: Quoted, act: str
) -> list[list[str]]:
    """An old size or quantity is story, and so is a whole clause that only gives a reason."""
    marks = [_EDGE, *quoted.marks(pieces, kinds), _EDGE]
    marked = [_EDGE, *_marked(pieces, kinds, marks[1:-1]), _EDGE]
    words = [_EDGE, *plain_words(pieces), _EDGE]
    clauses = list(accumulate(word in _CLAUSE_BREAKS for word in words))
    seen = [own or sense_of(word) or word for own, word in zip(marked, words, strict=True)]
    places = [at for at, mark in enumerate(marks) if mark]
    features: list[list[str]] = [[] for _ in pieces]
    for last, at, following in zip(places, places[1:], places[2:], strict=False):
        own, word, clause = marked[at], words[at], clauses[at]
        mark = marks[at] + "#" * pieces[at - 1].is_figure
        others = {marks[other] for other in places[1:-1] if abs(other - at) > 1} - {NEW}
        features[at - 1] = [
            *(f"h={own}", f"h{act} {own}", f"ho={own} {act} {bool(others)} {HEAD in others}"),
            *(f"h-={words[at - 1]} {own}", f"h+={own} {words[at + 1]}"),
            *(f"hh-={marked[at - 1]} {own}", f"hh+={own} {marked[at + 1]}"),
            *(f"h2-={mark} {seen[max(at - 2, 0) : at]}", f"h2+={mark} {seen[at + 1 : at + 3]}"),
            f"hb={seen[at - 1]} {mark} {seen[at + 1]}",
            f"hl={own} {min(clause, _MANY)} {min(clauses[-1] - clause, _MANY)}",
            f"hr={own} {word in words[:at]} {word in words[at + 1 :]}",
            f"hp={own} {marked[last]} {clauses[last] == clause}",
            f"hn={own} {marked[following]} {clauses[following] == clause}",
            *(f"h<{own} {other}" for other in dict.fromkeys(marked[1:at]) if other),
            *(f"h>{own} {other}" for other in dict.fromkeys(marked[at + 1 : -1]) if other),
            *(f"hc{n < at} {mark} {cue}" for n, cue in enumerate(seen) if clauses[n] == clause),
        ]
    return features


def of_name(pieces: Sequence[Bit], kinds: Sequence[str], quoted: Quoted) -> str:
    """Say whether a span names one line, several or none, and what its first word is to them."""
    marks = quoted.marks(pieces, kinds)
    shape = "#" if pieces[0].is_figure else kinds[0].endswith("noun")
    return f"{shape} {marks[0]} {min(quoted.lines_with(pieces), _MANY)} {NEW in marks}"


def of_spans(
    held: Sequence[str], beside: Sequence[tuple[str, str]], senses: Sequence[str], intent: str
) -> Iterator[list[str]]:
    """`held` is what each span is to the quote, and `beside` the words on its two sides."""
    for left, own, right, (before, behind) in zip(
        [_EDGE, *held], held, [*held[1:], _EDGE], beside, strict=False
    ):
        yield [
            *(f"h={own}", f"hi={intent} {own}", f"h-={before} {own}", f"h+={own} {behind}"),
            *(f"hh-={left} {own}", f"hh+={own} {right}", f"hhh={left} {own} {right}"),
            *(f"he={own} {sense}" for sense in senses),
        ]
