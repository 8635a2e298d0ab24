"""Sizes up a zipped workbook before it is opened, because a small one can fill gigabytes."""

import io
import re
import zipfile
from typing import NamedTuple

from catalog.reading.faults import CatalogError
from catalog.reading.sheet import MAX_CELLS, MAX_UNPACKED_BYTES, column_position

_XLSX_COLUMN = re.compile(rb"""\sr=["']([A-Za-z]{1,7})\d""")
_XLSX_ROW = re.compile(rb"""\sr=["'][A-Za-z]{0,7}(\d{1,12})""")
_XLSX_STRING_END = re.compile(rb"</(?:\w+:)?si>|<(?:\w+:)?si ?/>")
_XLSX_STRING_USE = re.compile(rb"""\st=["']s["'][^<>]{0,200}>\s*<(?:\w+:)?v>(\d{1,9})""")
_ODS_TAG = re.compile(rb"<\w+:(table-row|table-cell|covered-table-cell|table)(?=[\s/>])([^<>]*)")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,12})""")


class _Extent(NamedTuple):
    """The reader fills the whole rectangle, and copies a text for each cell that repeats it."""

    rows: int = 0
    columns: int = 0
    text_bytes: int = 0


def refuse_oversized(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        listing = archive.infolist()
        _refuse_past_unpacked_limit(sum(part.file_size for part in listing))
        if not any(part.filename.startswith(("xl/", "content.xml")) for part in listing):
            raise CatalogError(
                "this is a ZIP archive, not a workbook; unpack it first",
                "isto é um ZIP, e não uma planilha; descompacte-o antes",
            )
        # A part that is longer than it declares fails its checksum here.
        parts = [(part.filename, archive.open(part).read(part.file_size + 1)) for part in listing]
    strings = next((xml for name, xml in parts if name.lower().endswith("sharedstrings.xml")), b"")
    lengths = [len(string) for string in _XLSX_STRING_END.split(strings)]
    extents = [
        _ods_extent(xml) if name == "content.xml" else _xlsx_extent(xml, lengths)
        for name, xml in parts
    ]
    if sum(extent.rows * extent.columns for extent in extents) > MAX_CELLS:
        rows, columns, _ = max(extents, key=lambda extent: extent.rows * extent.columns)
        raise CatalogError(
            f"the workbook spans {rows:,} rows by {columns:,} columns, past the limit "
            f"of {MAX_CELLS:,} cells; delete stray cells far from the table",
            "a planilha tem células demais; apague as que ficaram soltas, longe da tabela",
        )
    _refuse_past_unpacked_limit(sum(extent.text_bytes for extent in extents))


def _refuse_past_unpacked_limit(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise CatalogError(
            f"the workbook unpacks to more than the limit of "
            f"{MAX_UNPACKED_BYTES // 1_000_000} MB; export fewer columns, or CSV",
            "a planilha é grande demais; exporte menos colunas, ou em CSV",
        )


def _xlsx_extent(xml: bytes, string_lengths: list[int]) -> _Extent:
    if b"sheetData" not in xml:
        return _Extent()
    rows = max((int(found[1]) for found in _XLSX_ROW.finditer(xml)), default=0)
    letters = {found[1].upper() for found in _XLSX_COLUMN.finditer(xml)}
    columns = max((column_position(each.decode()) + 1 for each in letters), default=0)
    uses = (int(found[1]) for found in _XLSX_STRING_USE.finditer(xml))
    text_bytes = sum(string_lengths[use] for use in uses if use < len(string_lengths))
    return _Extent(rows, columns, text_bytes)


def _ods_extent(xml: bytes) -> _Extent:
    """Count the rows of all sheets and their widest row, each up to its last filled cell."""
    earlier = rows = columns = row = column = text_bytes = copies = text_start = 0
    row_copies = 1
    for found in _ODS_TAG.finditer(xml):
        text_bytes += copies * (found.start() - text_start)
        tag, attributes = found.groups()
        repeated = _ODS_REPEAT.search(attributes)
        count, copies = int(repeated[1]) if repeated else 1, 0
        if tag == b"table":
            earlier, rows, row = earlier + rows, 0, 0
        elif tag == b"table-row":
            row, row_copies, column = row + count, count, 0
        else:
            column += count
            if b"value" in attributes:
                rows, columns = row, max(columns, column)
                copies, text_start = count * row_copies, found.end()
    return _Extent(earlier + rows, columns, text_bytes + copies * (len(xml) - text_start))
