"""Finds the header, and in it the few columns that are loaded."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from catalog.reading.faults import CatalogError
from catalog.reading.headings import (
    PriceHeading,
    heading_key,
    is_secret,
    known_headings,
    price_heading,
)
from catalog.reading.settings import ColumnNames
from catalog.reading.sheet import HEADER_WITHIN, Cell, Record, Sheet

_REQUIRED = ("description", "sku")
_WIDEST_HEADER = 1_000


@dataclass(frozen=True, slots=True)
class Table:
    """A sheet's header, the position of each loaded field, and the records below."""

    sheet: Sheet
    header: Record
    positions: dict[str, int]
    records: list[Record]

    @property
    def columns(self) -> dict[str, str]:
        return {field: str(self.header.cells[at]) for field, at in self.positions.items()}


def count_headings(cells: Sequence[Cell], names: ColumnNames) -> int:
    """Return how many fields these cells would name if they were the header."""
    keys = {heading_key(cell) for cell in cells[:_WIDEST_HEADER] if isinstance(cell, str)}
    mapped = {heading_key(name) for _, name in names if name}
    groups = (group for groups in known_headings().values() for group in groups)
    return len(keys & mapped.union(*groups) - {""})


def find_table(sheets: Sequence[Sheet], names: ColumnNames) -> Table:
    found = [(sheet, at) for sheet in sheets if (at := _header_index(sheet, names)) is not None]
    filled = [(sheet, at) for sheet, at in found if sheet.records[at + 1 :]] or found[:1]
    if len(filled) > 1:
        choices = _listed([sheet.name for sheet, _ in filled])
        raise CatalogError("several sheets list products", setting=f"catalog.sheet to {choices}")
    # Without a header, reading the likeliest row as one names the column that is missing.
    sheet, at = filled[0] if filled else _likeliest_header(sheets, names)
    header, first = _whole_header(sheet.records, at)
    try:
        positions = _positions([str(cell) for cell in header.cells], names)
    except CatalogError as error:
        error.place = sheet.place(header.line)
        raise
    return Table(sheet, header, positions, sheet.records[first:])


def _header_index(sheet: Sheet, names: ColumnNames) -> int | None:
    for at, record in enumerate(sheet.records[:HEADER_WITHIN]):
        headings = [str(cell) for cell in record.cells[:_WIDEST_HEADER]]
        description = _matches("description", headings, names, [])
        if description and _matches("sku", headings, names, description[:1]):
            return at
    return None


def _likeliest_header(sheets: Sequence[Sheet], names: ColumnNames) -> tuple[Sheet, int]:
    def likelihood(place: tuple[Sheet, int]) -> tuple[int, int]:
        cells = place[0].records[place[1]].cells
        words = sum(isinstance(cell, str) and cell.strip()[:1].isalpha() for cell in cells)
        return count_headings(cells, names), words

    places = ((s, at) for s in sheets for at in range(min(len(s.records), HEADER_WITHIN)))
    return max(places, key=likelihood)


def _whole_header(records: Sequence[Record], at: int) -> tuple[Record, int]:
    """Return the header and the index of the first record below it.

    In a header of two rows, "Preço" may stand over or under "Custo". Such rows are read as one.
    """
    line, cells = records[at]
    headings = [" ".join(str(cell).split()) for cell in cells[:_WIDEST_HEADER]]
    above = _beside(records[at - 1], headings) if at and records[at - 1].line == line - 1 else []
    below = _beside(records[at + 1], headings) if records[at + 1 :] else []
    if any(map(is_secret, below)) and not below[0] and not any(c[:1].isdigit() for c in below):
        pairs = zip(_spread(headings), below, strict=True)
        return Record(line, [f"{top} {own}".strip() for top, own in pairs]), at + 2
    if any(map(is_secret, above[1:])):  # the first cell would be a title
        pairs = zip(_spread(["", *above[1:]]), headings, strict=True)
        headings = [f"{top} {own}".strip() if price_heading(own) else own for top, own in pairs]
    return Record(line, headings), at + 1


def _beside(record: Record, headings: Sequence[str]) -> list[str]:
    cells = [str(cell).strip() for cell in record.cells[: len(headings)]]
    return cells + [""] * (len(headings) - len(cells))


def _spread(cells: Sequence[str]) -> list[str]:
    """Repeat each merged cell over the empty ones to its right."""
    spread: list[str] = []
    for cell in cells:
        spread.append(cell or (spread[-1] if spread else ""))
    return spread


def _positions(headings: Sequence[str], names: ColumnNames) -> dict[str, int]:
    positions: dict[str, int] = {}
    # The owner's choices first, so that no guess takes a column that they gave to another field.
    fields = dict.fromkeys([*(f for f, name in names if name), *_REQUIRED, *dict(names)])
    for field in fields:
        matches = _matches(field, headings, names, [*positions.values()])
        if (at := _choose(field, matches, headings, getattr(names, field))) is not None:
            positions[field] = at
    return {field: positions[field] for field, _ in names if field in positions}


def _matches(
    field: str, headings: Sequence[str], names: ColumnNames, taken: list[int]
) -> list[int]:
    name = getattr(names, field)
    if name == "":
        return []
    if name:
        exact = [at for at, heading in enumerate(headings) if heading.strip() == name.strip()]
        return exact or [
            at for at, h in enumerate(headings) if heading_key(h) == heading_key(name) != ""
        ]
    free = [(at, heading) for at, heading in enumerate(headings) if at not in taken]
    if field == "price":
        return [at for at, heading in free if price_heading(heading)]
    for group in known_headings()[field]:
        if matches := [at for at, heading in free if heading_key(heading) in group]:
            return matches
    return []


def _choose(
    field: str, matches: list[int], headings: Sequence[str], name: str | None
) -> int | None:
    """Return the field's column, or None if it may be absent. Raise where the owner must decide."""
    key, label = f"catalog.columns.{field}", "code" if field == "sku" else field
    if not matches:
        if not name and field not in _REQUIRED:
            return None
        offered = _listed([heading for heading in headings if heading and not is_secret(heading)])
        cause = f"no column is headed {name!r}" if name else f"found no heading for the {label}"
        raise CatalogError(f"{cause} (this line has {offered})", setting=f"{key} to its heading")
    found = [headings[at] for at in matches]
    if any(map(is_secret, found)):
        raise CatalogError(
            f"{found[0]!r} is a cost, margin or supplier column, and those are never loaded",
            setting=f"{key} to another heading",
        )
    if len(set(found)) < len(found) and field in ("price", "stock"):
        raise CatalogError(
            f"two columns are headed {max(found, key=found.count)!r}; rename one in the export",
            setting=f"{key} to the right one's heading",
        )
    if len(found) > 1 and field in ("price", "stock"):
        raise CatalogError(
            f"more than one column may be the {label}", setting=f"{key} to {_listed(found)}"
        )
    if field == "price" and not name and price_heading(found[0]) is not PriceHeading.PLAIN:
        raise CatalogError(
            f"cannot tell whether {found[0]!r} is the sale price",
            setting=f'{key} to {_listed(found)} if it is, or to "" to load no prices',
        )
    return matches[0]


def _listed(names: Sequence[str]) -> str:
    quoted = [json.dumps(name[:60], ensure_ascii=False) for name in names[:20]]
    return " or ".join(quoted) if len(quoted) <= 3 else ", ".join(quoted)
