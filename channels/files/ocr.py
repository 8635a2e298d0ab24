"""Printed text in a picture, by RapidOCR on this machine. Its models come in its package."""

import math
import re
from functools import cache
from statistics import median
from typing import Any

from PIL import Image

from channels.files.geometry import Box, rows_of
from channels.files.pages import PageLine

SURE_FIGURE = 0.9  # the least confidence in a digit, or in what touches one, that is priced
_UPRIGHT_PAGE = 0.8  # below this mean, the picture may be upside down
_SHARP_PAGE = 0.975  # below this mean, marks and whole cells go missing with no sign of doubt
_FIGURE = re.compile(r"\S?[\d½¼¾]+\S?")
_LOOKALIKE = re.compile(r"\d[OoIl|]+\d|\d[Oo]\b|\b[OoIl|]\d|^[OoIl|S]{1,2}$")


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    options = {"log_level": "critical", "use_cls": False, "return_word_box": True}
    return RapidOCR(params={f"Global.{name}": value for name, value in options.items()})


def read_picture(picture: Image.Image) -> tuple[PageLine, ...]:
    found = _recognise(picture)
    if sum(_length(at[0], at[3]) - _length(at[0], at[1]) for at, *_ in found) > 0:
        picture = picture.rotate(90, expand=True)  # its lines run up or down
        found = _recognise(picture)
    if found and _confidence(found) < _UPRIGHT_PAGE:
        found = max(found, _recognise(picture.rotate(180)), key=_confidence)
    return rows_of(_levelled(found))


Point = tuple[float, float]
# A piece's corners, clockwise from the top left; its text; the confidence in each character.
Found = list[tuple[list[Point], str, list[float]]]


def _recognise(picture: Image.Image) -> Found:
    # Its final result is no use: there, each space shifts the confidences by one character.
    engine = _engine()
    places, _, read, _ = engine.run_ocr_steps(*engine.preprocess_img(engine.load_img(picture)))
    if places.boxes is None or read.txts is None:
        return []
    pieces = zip(places.boxes.tolist(), read.txts, read.word_results, strict=True)
    return [(corners, text, about.confs) for corners, text, about in pieces if text.strip()]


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
    boxes, is_blurred = [], _confidence(found) < _SHARP_PAGE
    for corners, text, confidences in found:
        xs = [x * cos + y * sin for x, y in corners]
        middle = sum(y * cos - x * sin for x, y in corners) / len(corners)
        height = _length(corners[0], corners[3])
        doubtful = is_blurred or _is_doubtful(text, confidences)
        boxes.append(Box(text.strip(), min(xs), max(xs), middle, height, doubtful))
    return boxes


def _is_doubtful(text: str, confidences: list[float]) -> bool:
    if _LOOKALIKE.search(text):
        return True
    if len(text) != len(confidences):
        return min(confidences, default=0) < SURE_FIGURE
    figures = (confidences[slice(*figure.span())] for figure in _FIGURE.finditer(text))
    return any(min(figure) < SURE_FIGURE for figure in figures)
