"""Pieces of text, each with its place on a page, become lines and a table's cells."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import inf
from statistics import median
from typing import NamedTuple

from channels.files.pages import PageLine

_SAME_LINE = 0.5  # of the text's height
_WRAPPED = 0.85  # of the distance between rows; a wrapped cell's lines stand closer


class Box(NamedTuple):
    text: str
    left: float
    right: float
    middle: float  # grows down the page
    height: float
    doubtful: bool = False


Line = list[Box]
Span = tuple[float, float]


def rows_of(boxes: Sequence[Box]) -> tuple[PageLine, ...]:
    lines = _lines(boxes)
    columns = _columns(lines)
    return tuple(_row(line, columns) for line in _unwrapped(lines, columns))


def _lines(boxes: Sequence[Box]) -> list[Line]:
    lines: list[Line] = []
    for box in sorted(boxes, key=lambda box: box.middle):
        first = lines[-1][0] if lines else None
        if first and box.middle - first.middle < _SAME_LINE * max(box.height, first.height):
            lines[-1].append(box)
        else:
            lines.append([box])
    return [sorted(line, key=lambda box: box.left) for line in lines]


def _columns(lines: Sequence[Line]) -> list[Span]:
    """Return the columns of the widest kind of line that repeats, if they line up."""
    counts = Counter(len(line) for line in lines if len(line) > 1)
    usual = max(counts.values(), default=0)
    for width in sorted(counts, reverse=True):
        if counts[width] < max(2, usual / 2):
            continue
        cells = zip(*(line for line in lines if len(line) == width), strict=True)
        spans = [(median(b.left for b in cell), median(b.right for b in cell)) for cell in cells]
        if all(one[1] < other[1] for one, other in pairwise(spans)):
            return spans
    return []


def _column_of(box: Box, columns: Sequence[Span]) -> int:
    overlaps = [min(box.right, right) - max(box.left, left) for left, right in columns]
    return overlaps.index(max(overlaps))


def _unwrapped(lines: list[Line], columns: Sequence[Span]) -> list[Line]:
    """Give a cell's second line back to its row: it may hold the size."""
    rows = [line for line in lines if len(line) > 1]
    if not columns:
        return lines
    places = [row[0].middle for row in rows]
    pitch = median(below - above for above, below in pairwise(places))
    widest = max(columns, key=lambda span: span[1] - span[0])
    left = max((end for _, end in columns if end <= widest[0]), default=widest[0] - pitch)
    right = min((start for start, _ in columns if start >= widest[1]), default=inf)
    kept = []
    for line in lines:
        box = line[0]
        distance, at = min((abs(place - box.middle), at) for at, place in enumerate(places))
        is_close = box.middle > places[0] and distance < min(_WRAPPED * pitch, 2 * box.height)
        if len(line) == 1 and is_close and left < box.left and box.right < right:
            rows[at].append(box)
        else:
            kept.append(line)
    return kept


def _row(line: Line, columns: Sequence[Span]) -> PageLine:
    doubtful = any(box.doubtful for box in line)
    if not columns or len(line) == 1:
        return PageLine("\t".join(box.text for box in line), doubtful)
    cells: list[Line] = [[] for _ in columns]
    for box in line:
        at = _column_of(box, columns)
        cells[at].append(box)
    for box in line:
        # A piece that runs over an empty cell has swallowed it, and its figure with it.
        covered = [at for at, span in enumerate(columns) if box.left < sum(span) / 2 < box.right]
        doubtful |= any(not cells[at] for at in covered)
    texts = (" ".join(box.text for part in _lines(cell) for box in part) for cell in cells)
    return PageLine("\t".join(texts), doubtful)
