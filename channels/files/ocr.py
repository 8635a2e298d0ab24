"""Printed text in a picture, by RapidOCR on this machine. Its models come in its package."""

import math
import re
from functools import cache
from statistics import median
from typing import Any

from PIL import Image

from channels.files.geometry import Box, rows_of
from channels.files.pages import Row

SURE_FIGURE = 0.9  # the least confidence in a digit, or in what touches one, that is priced
_SURE_PAGE = 0.85  # below this the picture may be upside down
_FIGURE = re.compile(r".?[\d½¼¾]+.?")
_LOOKALIKE = re.compile(r"\d[OoIl|]+\d|\d[Oo]\b|\b[OoIl|]\d|^[OoIl|S]{1,2}$")


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # Unsure text is kept, to be asked about. Left out, it would vanish from the list.
    return RapidOCR(params={"Global.log_level": "critical", "Global.text_score": 0.0})


def read_picture(picture: Image.Image) -> tuple[Row, ...]:
    found = _recognise(picture)
    if sum(_length(at[0], at[3]) - _length(at[0], at[1]) for at, *_ in found) > 0:
        picture = picture.rotate(90, expand=True)  # its lines run up or down
        found = _recognise(picture)
    if found and _confidence(found) < _SURE_PAGE:
        found = max(found, _recognise(picture.rotate(180)), key=_confidence)
    return rows_of(_levelled(found))


Point = tuple[float, float]
# A piece's corners, clockwise from the top left; its text; the confidence in each character.
Found = list[tuple[list[Point], str, list[float]]]


def _recognise(picture: Image.Image) -> Found:
    result = _engine()(picture, use_cls=False, return_word_box=True, return_single_char_box=True)
    if not getattr(result, "txts", None):
        return []
    pieces = zip(result.boxes.tolist(), result.txts, result.word_results, strict=True)
    return [
        (corners, text.strip(), [confidence for _, confidence, _ in characters])
        for corners, text, characters in pieces
        if text.strip()
    ]


def _confidence(found: Found) -> float:
    each = [confidence for *_, confidences in found for confidence in confidences]
    return sum(each) / max(len(each), 1)


def _length(start: Point, end: Point) -> float:
    return math.dist(start, end)


def _levelled(found: Found) -> list[Box]:
    """Turn the page by the slope of its longer pieces, so that a row's cells stand level."""
    edges = sorted(((at[0], at[1]) for at, *_ in found), key=lambda edge: -_length(*edge))
    slopes = [math.atan2(b[1] - a[1], b[0] - a[0]) for a, b in edges[: len(edges) // 4 + 1]]
    slope = median(slopes) if slopes else 0
    cos, sin = math.cos(slope), math.sin(slope)
    boxes = []
    for corners, text, confidences in found:
        xs = [x * cos + y * sin for x, y in corners]
        middle = sum(y * cos - x * sin for x, y in corners) / len(corners)
        height = _length(corners[0], corners[3])
        boxes.append(Box(text, min(xs), max(xs), middle, height, _is_doubtful(text, confidences)))
    return boxes


def _is_doubtful(text: str, confidences: list[float]) -> bool:
    if _LOOKALIKE.search(text):
        return True
    packed = text.replace(" ", "")
    if len(packed) != len(confidences):
        return min(confidences, default=0) < SURE_FIGURE
    figures = (confidences[slice(*figure.span())] for figure in _FIGURE.finditer(packed))
    return any(min(figure) < SURE_FIGURE for figure in figures)
