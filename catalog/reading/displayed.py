"""Writes into an XLSX what its values alone would hide, since the workbook reader sees only those.

A code may owe its leading zeros to a number format, and a formula that no spreadsheet has
calculated looks like an empty cell.
"""

import io
import re
import zipfile
from functools import partial

from catalog.reading.sheet import UNCALCULATED

_PADDING_FORMAT = re.compile(rb'<numFmt (?=[^<>]*numFmtId="(\d+)")[^<>]*formatCode="(0{2,30})"')
_STYLE_FORMAT = re.compile(rb'<xf\b(?:[^<>]*?numFmtId="(\d+)")?')
_WHOLE_NUMBER = re.compile(rb"<c ([^<>]*)><v>(\d{1,15})</v></c>")
_BARE_FORMULA = re.compile(rb"<c ([^<>]*)><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>")
_STYLE = re.compile(rb'\bs="(\d{1,9})"')
_TYPE = re.compile(rb'\bt="(\w+)"')


def as_displayed(workbook: bytes) -> bytes:
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    widths = _padded_widths(parts.get("xl/styles.xml", b""))
    shown = {
        name: _sheet(xml, widths) if name.startswith("xl/worksheets/") else xml
        for name, xml in parts.items()
    }
    if shown == parts:
        return workbook
    rewritten = io.BytesIO()
    with zipfile.ZipFile(rewritten, "w") as archive:
        for name, xml in shown.items():
            archive.writestr(name, xml)
    return rewritten.getvalue()


def _padded_widths(styles: bytes) -> dict[int, int]:
    """Map each cell style that pads with zeros to its number of digits."""
    zeros = dict(_PADDING_FORMAT.findall(styles))
    cell_styles = styles.partition(b"<cellXfs")[2].partition(b"</cellXfs>")[0]
    formats = _STYLE_FORMAT.findall(cell_styles)
    return {style: len(zeros[used]) for style, used in enumerate(formats) if used in zeros}


def _sheet(xml: bytes, widths: dict[int, int]) -> bytes:
    if widths:
        xml = _WHOLE_NUMBER.sub(partial(_padded, widths), xml)
    if b"<f" in xml:
        xml = _BARE_FORMULA.sub(lambda cell: _as_text(cell, UNCALCULATED.encode()), xml)
    return xml


def _padded(widths: dict[int, int], cell: re.Match[bytes]) -> bytes:
    style = _STYLE.search(cell[1])
    width = widths.get(int(style[1]) if style else 0, 0)
    return _as_text(cell, cell[2].zfill(width)) if width > len(cell[2]) else cell[0]


def _as_text(cell: re.Match[bytes], text: bytes) -> bytes:
    """Only numeric cells change: in the others a value is a string's number, or rightly empty."""
    if _TYPE.findall(cell[1]) not in ([], [b"n"]):
        return cell[0]
    return b'<c %b t="inlineStr"><is><t>%b</t></is></c>' % (_TYPE.sub(b"", cell[1]), text)
