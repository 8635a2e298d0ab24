"""Spreadsheets and text files, by the readers of the catalogue's exports."""

import io
import zipfile
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from catalog.reading.delimited import SEPARATORS, Splitter
from catalog.reading.faults import CatalogError, IncompleteFileError
from catalog.reading.sheet import Cell
from catalog.reading.text import decode
from catalog.reading.workbook import read_workbook
from channels.files.pages import MAX_LINES, FileError, FileFault, Page, PageLine

_MAX_UNPACKED_BYTES = 50_000_000
_PASSWORD = "EncryptedPackage".encode("utf-16-le")
_WORD = "WordDocument".encode("utf-16-le")


def workbook_pages(data: bytes) -> list[Page]:
    """Return the visible sheets. A row that is hidden or filtered out was not asked for."""
    if _PASSWORD in data:
        raise FileError(FileFault.LOCKED)
    if _WORD in data or (data.startswith(b"PK") and not _is_zipped_workbook(data)):
        raise FileError(FileFault.UNKNOWN)
    try:
        sheets = read_workbook(data, None)
    except IncompleteFileError:
        raise FileError(FileFault.DAMAGED) from None
    except CatalogError:
        raise FileError(FileFault.TOO_LARGE) from None
    shown = ([row.cells for row in it.records if row.line not in it.hidden] for it in sheets)
    return [_page(rows) for rows in shown if rows]


def _is_zipped_workbook(data: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
    if sum(part.file_size for part in parts) > _MAX_UNPACKED_BYTES:
        raise FileError(FileFault.TOO_LARGE)
    is_ods = b"opendocument.spreadsheet" in data[:200]
    return is_ods or any(part.filename.startswith("xl/") for part in parts)


def text_pages(data: bytes) -> list[Page]:
    try:
        text = decode(data)
    except CatalogError:
        raise FileError(FileFault.UNKNOWN) from None
    lines = [line for line in text.split("\n") if line.strip()]
    if len(lines) > MAX_LINES:
        raise FileError(FileFault.TOO_LONG)
    for separator in SEPARATORS:
        rows = [cells for _, cells in Splitter(separator).records("\n".join(lines))]
        if _is_table(rows, separator):
            return [_page(rows)]
    return [Page(tuple(map(PageLine, lines)))]


def _is_table(rows: Sequence[Sequence[str]], separator: str) -> bool:
    widths = Counter(map(len, rows)).most_common(1)
    if not widths or widths[0][0] < 2 or widths[0][1] * 2 <= len(rows):
        return False
    # "fio 2,5" on every line is no table, and a heading shows that the commas are no decimals.
    full = [row for row in rows if len(row) == widths[0][0]]
    return separator != "," or not all(
        any(row[at - 1][-1:].isdigit() and row[at][:1].isdigit() for at in range(1, len(row)))
        for row in full[:1]
    )


def _page(rows: Sequence[Sequence[Cell]]) -> Page:
    if len(rows) > MAX_LINES:
        raise FileError(FileFault.TOO_LONG)
    used = sorted({at for row in rows for at, cell in enumerate(row) if cell != ""})
    lines = ("\t".join(_typed(row[at]) if at < len(row) else "" for at in used) for row in rows)
    return Page(tuple(map(PageLine, lines)))


def _typed(cell: Cell) -> str:
    """As a Brazilian types it: 1.125 with a dot would be a thousand."""
    if isinstance(cell, Decimal):
        return format(cell.normalize(), "f").replace(".", ",")
    return " ".join(cell.split())
