"""Finds the rows that an XLSX or ODS hides, which the workbook reader does not tell."""

import html
import io
import re
import zipfile
from collections import defaultdict

_XLSX_SHEET = re.compile(rb"<(?:\w+:)?sheet\s([^<>]*)")
_XLSX_LINK = re.compile(rb"<Relationship\s([^<>]*)")
_XLSX_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row(?=[^<>]*\shidden="(?:1|true)")[^<>]*\sr="(\d{1,9})"')
_ODS_TAG = re.compile(rb"<\w+:(table-row|table)(?=[\s/>])([^<>]*)")
_ATTRIBUTE = re.compile(rb'(?<![\w-])([\w-]+)="([^"]*)"')  # without its namespace


def hidden_lines(workbook: bytes) -> dict[str, list[range]]:
    """Return the hidden lines of each sheet, by its name."""
    with zipfile.ZipFile(io.BytesIO(workbook)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return _in_ods(parts["content.xml"]) if "content.xml" in parts else _in_xlsx(parts)


def _attributes(tag: bytes) -> defaultdict[str, str]:
    pairs = _ATTRIBUTE.findall(tag)
    return defaultdict(str, {key.decode(): html.unescape(value.decode()) for key, value in pairs})


def _in_xlsx(parts: dict[str, bytes]) -> dict[str, list[range]]:
    links = map(_attributes, _XLSX_LINK.findall(parts.get("xl/_rels/workbook.xml.rels", b"")))
    paths = {link["Id"]: "xl/" + link["Target"].removeprefix("/xl/") for link in links}
    hidden = {}
    for sheet in map(_attributes, _XLSX_SHEET.findall(parts.get("xl/workbook.xml", b""))):
        lines = map(int, _XLSX_HIDDEN_ROW.findall(parts.get(paths.get(sheet["id"], ""), b"")))
        hidden[sheet["name"]] = [range(line, line + 1) for line in lines]
    return hidden


def _in_ods(xml: bytes) -> dict[str, list[range]]:
    hidden: dict[str, list[range]] = defaultdict(list)
    name, line = "", 1
    for kind, tag in _ODS_TAG.findall(xml):
        attributes = _attributes(tag)
        if kind == b"table":
            name, line = attributes["name"], 1
            continue
        count = int(attributes["number-rows-repeated"] or 1)
        if attributes["visibility"] in ("collapse", "filter"):
            hidden[name].append(range(line, line + count))
        line += count
    return hidden
