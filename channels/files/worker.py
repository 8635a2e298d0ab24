"""Opens one file, in a process of its own that can be stopped: bytes in, JSON out.

A file is known by its first bytes. Its name and declared type are the sender's word.
"""

import io
import sys
from base64 import b64encode
from collections.abc import Iterable

import orjson
from PIL import Image, ImageOps

from catalog.reading.workbook import is_workbook
from channels.files.pages import (
    LONGEST_SIDE,
    MAX_LINE_CHARS,
    MAX_LINES,
    MAX_PIXELS,
    FileError,
    FileFault,
    Page,
)
from channels.files.sheets import text_pages, workbook_pages

_PICTURES = (b"\xff\xd8\xff", b"\x89PNG")


def open_file(data: bytes, max_pages: int, *, ocr: bool) -> list[Page]:
    """Without `ocr`, a picture comes back as a JPEG, with none of the original's metadata."""
    pages = [it if isinstance(it, Page) else _seen(it, ocr) for it in _parts(data, max_pages)]
    rows = [row for page in pages for row in page.rows]
    if len(rows) > MAX_LINES or any(len(row.text) > MAX_LINE_CHARS for row in rows):
        raise FileError(FileFault.TOO_LONG)
    return pages


def _parts(data: bytes, max_pages: int) -> Iterable[Page | Image.Image]:
    if data.startswith(_PICTURES) or data[8:12] == b"WEBP":
        return [_picture(data)]
    if is_workbook(data):
        return workbook_pages(data)
    if b"%PDF-" in data[:1024]:
        from channels.files.pdfs import pdf_pages

        return pdf_pages(data, max_pages)
    return text_pages(data)


def _picture(data: bytes) -> Image.Image:
    Image.MAX_IMAGE_PIXELS = None  # the limit below is lower, and has a reply
    picture = Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "WEBP"))
    if picture.width * picture.height > MAX_PIXELS:
        raise FileError(FileFault.TOO_LARGE)
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    upright = ImageOps.exif_transpose(picture).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)


def _seen(picture: Image.Image, ocr: bool) -> Page:
    picture = picture.convert("RGB")
    if ocr:
        from channels.files.ocr import read_picture

        return Page(read_picture(picture), is_picture=True)
    picture.save(jpeg := io.BytesIO(), "JPEG", quality=90)
    return Page(is_picture=True, jpeg=b64encode(jpeg.getvalue()).decode())


def main() -> None:
    max_pages, ocr = map(int, sys.argv[1:])
    try:
        answer = orjson.dumps(open_file(sys.stdin.buffer.read(), max_pages, ocr=bool(ocr)))
    except FileError as error:
        answer = orjson.dumps(error.fault)
    except ImportError:  # the OCR is installed, and cannot start
        answer = orjson.dumps(FileFault.UNSEEN)
    sys.stdout.buffer.write(answer)


if __name__ == "__main__":
    main()
