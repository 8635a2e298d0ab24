"""A PDF's own text, by its place on the page. A page without text is a scan."""

from collections.abc import Iterator
from typing import Any

import pypdfium2
from PIL import Image

from channels.files.geometry import Box, rows_of
from channels.files.pages import LONGEST_SIDE, FileError, FileFault, Page

_MAX_CHARS_A_PAGE = 20_000
_SCANNERS_STAMP = 60  # characters, as in "Digitalizado com ..."
_CELL_GAP = 0.6  # of the text's height; a space is half of that


def pdf_pages(data: bytes, max_pages: int) -> Iterator[Page | Image.Image]:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD
        raise FileError(FileFault.LOCKED if is_locked else FileFault.DAMAGED) from None
    if len(document) > max_pages:
        raise FileError(FileFault.TOO_LONG)
    for page in document:
        text = page.get_textpage()
        count = text.count_chars()
        if count > _MAX_CHARS_A_PAGE:
            raise FileError(FileFault.TOO_LONG)
        pictures = page.get_objects(filter=[pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
        if not count or (count < _SCANNERS_STAMP and next(pictures, None)):
            yield page.render(scale=LONGEST_SIDE / max(page.get_size())).to_pil()
        else:
            yield Page(rows_of(list(_pieces(text, page.get_rotation()))))


def _pieces(text: Any, rotation: int) -> Iterator[Box]:
    """Join characters that follow each other closely."""
    piece: Box | None = None
    space = ""
    for at in range(text.count_chars()):
        character = chr(pypdfium2.raw.FPDFText_GetUnicode(text, at))
        if character.isspace() or not character.isprintable():
            space = " "
            continue
        box = _upright(character, text.get_charbox(at, loose=True), rotation)
        is_level = piece and abs(box.middle - piece.middle) < piece.height / 2
        if piece and is_level and abs(box.left - piece.right) < _CELL_GAP * piece.height:
            piece = piece._replace(text=piece.text + space + character, right=box.right)
        else:
            yield from [piece] if piece else []
            piece = box
        space = ""
    yield from [piece] if piece else []


def _upright(character: str, edges: tuple[float, float, float, float], rotation: int) -> Box:
    left, bottom, right, top = edges
    for _ in range(rotation // 90):
        left, bottom, right, top = bottom, -right, top, -left
    return Box(character, left, right, -(top + bottom) / 2, top - bottom)
