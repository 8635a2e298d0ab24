"""Opens an export as sheets. The content tells the format, because ERPs misname their files."""

import re
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from catalog.reading.columns import count_headings
from catalog.reading.delimited import SEPARATORS, Splitter
from catalog.reading.faults import UNFINISHED, CatalogError, IncompleteFileError
from catalog.reading.settings import CatalogSettings
from catalog.reading.sheet import HEADER_WITHIN, MAX_CELLS, MAX_FILE_BYTES, MAX_ROWS, Record, Sheet
from catalog.reading.text import decode
from catalog.reading.workbook import is_workbook, read_workbook

_OTHER_FORMATS = {
    re.compile(r"\s*<(\?xml|!doctype|html|table|head|meta|body)", re.I): "an HTML or XML page",
    re.compile(r"%PDF"): "a PDF",
    re.compile(r'\s*(\[\s*)?\{\s*"'): "JSON",
}
_TOO_MANY = "o arquivo tem linhas ou colunas demais; exporte só os produtos ativos"
_HEAD_CHARS = 100_000


def read_file(path: Path) -> tuple[bytes, datetime]:
    """Return the file's bytes and the time at which it was last written."""
    try:
        before = path.stat()
        if path.is_dir():
            raise CatalogError(
                "this is a folder, not an export", "isto é uma pasta, e não um arquivo"
            )
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1) if before.st_size <= MAX_FILE_BYTES else b""
        after = path.stat()
    except FileNotFoundError:
        raise CatalogError("no such file", "o arquivo não foi encontrado") from None
    except OSError as error:
        raise CatalogError(
            f"cannot be read ({error.strerror})",
            "o arquivo não pôde ser aberto; feche o programa que o está usando",
        ) from error
    refuse_too_large(max(before.st_size, len(data)))
    if path.is_file() and (before.st_size, before.st_mtime_ns) != (len(data), after.st_mtime_ns):
        raise IncompleteFileError(
            "the file changed while it was read; let the export finish", UNFINISHED
        )
    return data, datetime.fromtimestamp(after.st_mtime, UTC)


def refuse_too_large(size: int) -> None:
    if size > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES // 1_000_000} MB"
        raise CatalogError(f"larger than the limit of {limit}", f"o arquivo passa de {limit}")


def read_sheets(data: bytes, options: CatalogSettings) -> list[Sheet]:
    refuse_too_large(len(data))
    if is_workbook(data):
        sheets = [_in_columns(sheet, options) for sheet in read_workbook(data, options.sheet)]
    else:
        sheets = [_text_sheet(decode(data, options.encoding), options)]
    if not any(sheet.records for sheet in sheets):
        raise IncompleteFileError(
            "the file is empty, so it has no products; export it again",
            "o arquivo está vazio; exporte de novo",
        )
    if any(len(sheet.records) > MAX_ROWS for sheet in sheets):
        raise CatalogError(f"more rows than the limit of {MAX_ROWS:,}", _TOO_MANY)
    return sheets


def _in_columns(sheet: Sheet, options: CatalogSettings) -> Sheet:
    """Split a CSV that Excel opened with the wrong separator, leaving each line in one cell."""
    if not sheet.records or any(cell != "" for _, cells in sheet.records for cell in cells[1:]):
        return sheet
    lines = {line: " ".join(str(cells[0]).splitlines()) for line, cells in sheet.records}
    text = "".join(f"{lines.get(line, '')}\n" for line in range(1, max(lines) + 1))
    return Sheet(sheet.name, _text_sheet(text, options).records, hidden=sheet.hidden)


def _text_sheet(text: str, options: CatalogSettings) -> Sheet:
    head = text[:_HEAD_CHARS]
    for pattern, name in _OTHER_FORMATS.items():
        if pattern.match(head):
            raise CatalogError(
                f"this is {name}; export or save it as CSV, XLSX, XLS or ODS",
                "isto não é uma planilha; exporte ou salve em CSV, XLSX, XLS ou ODS",
            )
    width, separator = _separator(head, options)
    if text.count("\n") > 4 * MAX_ROWS or text.count(separator) > MAX_CELLS:
        raise CatalogError(
            f"more than the limit of {MAX_ROWS:,} rows or {MAX_CELLS:,} cells", _TOO_MANY
        )
    records = (
        Record(line, cells)
        for line, cells in Splitter(separator, width).records(text)
        if cells[0].strip() or any(map(str.strip, cells))
    )
    terminated = not text.rpartition("\n")[2].strip()
    return Sheet("", list(islice(records, MAX_ROWS + 1)), terminated)


def _separator(head: str, options: CatalogSettings) -> tuple[int, str]:
    """Return the width of a whole record, and the separator."""
    fits = [_fit(head, separator, options) for separator in SEPARATORS]
    best = max(fits, key=lambda fit: fit[:2])
    if best[0] > 1:
        return best[1:]
    # With no header to go by, the first that most lines hold. The comma is tried last.
    lines = [line for line in head.split("\n") if line.strip()]
    usual = (fit for fit in fits if 2 * sum(fit[2] in line for line in lines) > len(lines))
    return next(usual, best)[1:]


def _fit(head: str, separator: str, options: CatalogSettings) -> tuple[int, int, str]:
    """Return the most known headings that this separator finds on one line, and that line's width.

    Counting separators instead would mistake decimal commas for them.
    """
    rows = (cells for _, cells in Splitter(separator).records(head) if any(cells))
    fits = [
        (count_headings(cells, options.columns) if cells[1:] else 0, len(cells))
        for cells in islice(rows, HEADER_WITHIN)
    ]
    return (*max(fits, default=(0, 1)), separator)
