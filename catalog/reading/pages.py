"""Reads printed reports, whose header repeats on each page and may stand beside its values.

Merged cells put a heading a column or two away. Every heading is placed, loaded or not, so that
a cost's values are never taken for the price beside them.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import mode

from catalog.reading.columns import REQUIRED, secret_column
from catalog.reading.faults import CatalogError
from catalog.reading.headings import is_secret
from catalog.reading.sheet import Cell, Record, column_letter
from catalog.reading.table import Table

_REACH = 2  # columns
_SAMPLE = 200  # rows of a page
_FILLED_SHARE = 0.3


def under_their_headings(
    table: Table, records: list[Record]
) -> tuple[list[Record], dict[str, int]]:
    """Return the records with each value at its field's position, and where it stood at first."""
    if not table.header.line or all(table.header.cells):
        return records, table.positions
    placed: list[Record] = []
    first: dict[str, int] = {}
    for header, page in _pages(table.header, records):
        sources = _sources(table, header, page)
        first = first or sources
        moves = [(table.positions[field], at) for field, at in sources.items()]
        if all(to == at for to, at in moves):
            placed += page
            continue
        for line, cells in page:
            moved: list[Cell] = [""] * len(table.header.cells)
            for to, at in moves:
                moved[to] = cells[at] if at < len(cells) else ""
            placed.append(Record(line, moved))
    return placed, first


def _filled(record: Record) -> dict[int, str]:
    return {at: text for at, cell in enumerate(record.cells) if (text := str(cell).strip())}


def _pages(header: Record, records: list[Record]) -> Iterator[tuple[Record, list[Record]]]:
    headings = [cell for cell in header.cells if cell]
    start = 0
    for at, record in enumerate(records):
        if headings[0] in record.cells and [*_filled(record).values()] == headings:
            yield header, records[start:at]
            header, start = record, at + 1
    yield header, records[start:]


def _sources(table: Table, header: Record, page: list[Record]) -> dict[str, int]:
    """Return the column that holds each field's values on this page."""
    headings = _filled(header)
    on_this_page = dict(zip(_filled(table.header), headings, strict=True))
    values = _value_columns(page)
    # No export lacks its codes or names, so an empty column under those proves a shift.
    needed = (table.positions[field] for field in REQUIRED if field not in table.by_letter)
    found = _pair([*headings], values, any(on_this_page[at] not in values for at in needed))
    sources = {}
    for field, position in table.positions.items():
        if field in table.by_letter:
            sources[field] = position
            for at, heading in headings.items():
                if found.get(at) == position and is_secret(heading):
                    raise secret_column(field, heading)
        elif (at := on_this_page[position]) in found:
            sources[field] = found[at]
    if lost := [field for field in table.positions if field not in sources]:
        letters = ", ".join(map(column_letter, values))
        raise CatalogError(
            f"the headings do not stand over their values, which are in columns {letters}",
            f"os títulos não estão sobre os valores, que ficam nas colunas {letters}; "
            "escolha as colunas pela letra",
            place=table.sheet.place(header.line),
            setting=", ".join(f"catalog.columns.{field}" for field in lost) + " by letter",
        )
    return sources


def _value_columns(page: list[Record]) -> list[int]:
    rows = [row for record in page[:_SAMPLE] if len(row := _filled(record)) > 1]
    if not rows:
        return []
    # Titles, page numbers and totals fill fewer cells than products do.
    usual = mode(sorted(map(len, rows), reverse=True))
    products = [row for row in rows if len(row) >= usual]
    counts = Counter(at for row in products for at in row)
    return sorted(at for at, count in counts.items() if count >= _FILLED_SHARE * len(products))


def _pair(headed: Sequence[int], values: Sequence[int], is_shifted: bool) -> dict[int, int]:
    """Map each heading's column to that of its values. One that is in doubt is left out."""
    empty = [at for at in headed if at not in values]
    loose = [at for at in values if at not in headed]
    pairs = {at: at for at in headed}
    if not (empty and loose):
        return pairs
    if len(headed) == len(values) and all(
        abs(at - own) <= _REACH for at, own in zip(headed, values, strict=True)
    ):
        in_order = dict(zip(headed, values, strict=True))
        # To move a heading off values is a guess: its neighbour's column may simply be empty.
        if not is_shifted and any(at != own and at in values for at, own in in_order.items()):
            return {at: own for at, own in in_order.items() if at == own}
        return in_order

    def beside(at: int, others: Sequence[int]) -> list[int]:
        near = (other for other in others if abs(other - at) <= _REACH)
        return [o for o in near if not any(min(at, o) < h < max(at, o) for h in headed)]

    for at in empty:
        if near := beside(at, loose):
            del pairs[at]
            if len(near) == 1 and beside(near[0], empty) == [at]:
                pairs[at] = near[0]
    return pairs
