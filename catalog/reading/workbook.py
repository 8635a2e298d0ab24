"""Reads XLSX, XLS and ODS workbooks."""

import io
import zipfile
import zlib
from collections.abc import Sequence
from decimal import Decimal

from catalog.reading.archive import refuse_oversized
from catalog.reading.displayed import as_displayed
from catalog.reading.faults import UNFINISHED, CatalogError, IncompleteFileError
from catalog.reading.hidden import hidden_lines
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

    hidden: dict[str, list[range]] = {}
    if data.startswith(_ZIP):
        try:
            refuse_oversized(data)
            hidden = hidden_lines(data)
            data = as_displayed(data)
        except _UNZIP_ERRORS as error:
            raise IncompleteFileError(_DAMAGED, UNFINISHED) from error
    elif _ENCRYPTED in data:
        raise CatalogError(
            "the workbook has a password; save it without one",
            "a planilha tem senha; salve-a sem senha",
        )
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if only and only not in book.sheet_names:
            choices = ", ".join(map(repr, book.sheet_names))
            raise CatalogError(
                f"no sheet is named {only!r}",
                f"não há aba chamada “{only}”; escolha outra",
                setting=f"catalog.sheet to one of {choices}",
            )
        visible = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
        return [
            _sheet(
                name,
                book.get_sheet_by_name(name).to_python(skip_empty_area=False),
                hidden.get(name, []),
            )
            for name in ([only] if only else visible)
        ]
    except BaseException as error:
        # A Rust panic on a damaged file arrives as a class that cannot be imported.
        if isinstance(error, CalamineError | OSError) or type(error).__name__ == "PanicException":
            raise IncompleteFileError(_DAMAGED, UNFINISHED) from error
        raise


def _sheet(name: str, rows: Sequence[Sequence[object]], hidden: Sequence[range]) -> Sheet:
    records = (Record(line, [_cell(value) for value in row]) for line, row in enumerate(rows, 1))
    filled = [record for record in records if any(cell != "" for cell in record.cells)]
    lines = (line for run in hidden for line in range(run.start, min(run.stop, len(rows) + 1)))
    return Sheet(name, filled, hidden=frozenset(lines))


def _cell(value: object) -> Cell:
    if isinstance(value, float):
        # Spreadsheets keep 15 digits. The rest is binary noise, as in 0.30000000000000004.
        return Decimal(f"{value:.15g}")
    return Decimal(value) if type(value) is int else str(value).strip()
