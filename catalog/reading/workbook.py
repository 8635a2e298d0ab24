"""Reads XLSX, XLS and ODS workbooks."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from decimal import Decimal

from catalog.reading.archive import refuse_oversized
from catalog.reading.displayed import as_displayed
from catalog.reading.faults import CatalogError, IncompleteFileError
from catalog.reading.sheet import Cell, Record, Sheet

_ZIP = b"PK\x03\x04"
_OLE = b"\xd0\xcf\x11\xe0"
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_DAMAGED = "the workbook is cut short or damaged; export it again"
_UNZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLE))


def read_workbook(data: bytes, only: str | None) -> list[Sheet]:
    """Return the sheet named `only`, or else every visible one."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if data.startswith(_ZIP):
        try:
            refuse_oversized(data)
            data = as_displayed(data)
        except _UNZIP_ERRORS as error:
            raise IncompleteFileError(_DAMAGED) from error
    elif _ENCRYPTED in data:
        raise CatalogError("the workbook has a password; save it without one")
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if only and only not in book.sheet_names:
            choices = ", ".join(map(repr, book.sheet_names))
            raise CatalogError(
                f"no sheet is named {only!r}", setting=f"catalog.sheet to one of {choices}"
            )
        visible = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        return [
            _sheet(name, book.get_sheet_by_name(name).to_python(skip_empty_area=False))
            for name in ([only] if only else visible)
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
