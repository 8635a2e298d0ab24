"""Reads XLSX, XLS and ODS workbooks, refusing those that would exhaust memory."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Sequence
from decimal import Decimal

from catalog.reading.faults import CatalogError, IncompleteFileError
from catalog.reading.sheet import MAX_CELLS, MAX_UNPACKED_BYTES, Cell, Record, Sheet

_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_DAMAGED = "the workbook is cut short or damaged; export it again"

_XLSX_COLUMN = re.compile(rb"""\sr=["']([A-Za-z]{1,7})\d""")
_XLSX_ROW = re.compile(rb"""\sr=["'][A-Za-z]{0,7}(\d{1,12})""")
_ODS_TAG = re.compile(rb"<\w+:(table-row|table-cell|covered-table-cell|table)(?=[\s/>])([^<>]*)")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,12})""")


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def read_workbook(data: bytes, only: str | None) -> list[Sheet]:
    """Return the sheet named `only`, or else every visible one."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if data.startswith(_ZIP):
        _refuse_oversized(data)
    elif _ENCRYPTED in data:
        raise CatalogError("the workbook has a password; save it without one")
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if only and only not in book.sheet_names:
            choices = ", ".join(map(repr, book.sheet_names))
            raise CatalogError(
                f"no sheet is named {only!r}", setting=f"catalog.sheet to one of {choices}"
            )
        names = (
            [only]
            if only
            else [
                sheet.name
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
                and sheet.visible == SheetVisibleEnum.Visible
            ]
        )
        return [
            _sheet(name, book.get_sheet_by_name(name).to_python(skip_empty_area=False))
            for name in names
        ]
    except BaseException as error:
        # A Rust panic on a damaged file arrives as a class that cannot be imported.
        if isinstance(error, CalamineError | OSError) or type(error).__name__ == "PanicException":
            raise IncompleteFileError(_DAMAGED) from error
        raise


def _sheet(name: str, rows: Sequence[Sequence[object]]) -> Sheet:
    records = (Record(line, [_cell(value) for value in row]) for line, row in enumerate(rows, 1))
    return Sheet(name, [record for record in records if any(c != "" for c in record.cells)])


def _cell(value: object) -> Cell:
    if isinstance(value, float):
        # Spreadsheets keep 15 digits. The rest is binary noise, as in 0.30000000000000004.
        return Decimal(f"{value:.15g}")
    return Decimal(value) if type(value) is int else str(value).strip()


def _refuse_oversized(data: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
            if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
                raise CatalogError(
                    f"the workbook unpacks to more than the limit of "
                    f"{MAX_UNPACKED_BYTES // 1_000_000} MB; export fewer columns, or CSV"
                )
            if not any(part.filename.startswith(("xl/", "content.xml")) for part in parts):
                raise CatalogError("this is a ZIP archive, not a workbook; unpack it first")
            cells = 0
            for part in parts:
                # Reading also proves the declared size: a part that is longer fails its checksum.
                with archive.open(part) as stream:
                    content = stream.read(part.file_size + 1)
                rows, columns = _measurer(part.filename)(content)
                cells += rows * columns
                if cells > MAX_CELLS:
                    raise CatalogError(
                        f"the workbook spans {rows:,} rows by {columns:,} columns, past the limit "
                        f"of {MAX_CELLS:,} cells; delete stray cells far from the table"
                    )
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise IncompleteFileError(_DAMAGED) from error


def _measurer(name: str) -> Callable[[bytes], tuple[int, int]]:
    # The reader fills the whole rectangle, so one far cell in a tiny file would take gigabytes.
    return _ods_extent if name == "content.xml" else _xlsx_extent


def _xlsx_extent(xml: bytes) -> tuple[int, int]:
    if b"sheetData" not in xml:
        return 0, 0
    rows = max((int(found[1]) for found in _XLSX_ROW.finditer(xml)), default=0)
    letters = max(
        {found[1].upper() for found in _XLSX_COLUMN.finditer(xml)},
        key=lambda name: (len(name), name),
        default=b"",
    )
    columns = 0
    for letter in letters:
        columns = columns * 26 + letter - ord("A") + 1
    return rows, columns


def _ods_extent(xml: bytes) -> tuple[int, int]:
    """Return the rows of all sheets and their widest row, counting up to the last filled cell."""
    earlier = rows = columns = row = column = 0
    for found in _ODS_TAG.finditer(xml):
        tag, attributes = found.groups()
        repeated = _ODS_REPEAT.search(attributes)
        count = int(repeated[1]) if repeated else 1
        if tag == b"table":
            earlier, rows, row = earlier + rows, 0, 0
        elif tag == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value" in attributes:
                rows, columns = row, max(columns, column)
    return earlier + rows, columns
