"""Loads an export into a catalogue: bytes, sheets, a table, rows, products."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from catalog.bulk import without_collections
from catalog.describe import describe_all
from catalog.product import Catalog, Row
from catalog.reading.alignment import aligned_records
from catalog.reading.audit import doubts, without_repeats
from catalog.reading.columns import Table, find_table
from catalog.reading.faults import CatalogError, IncompleteFileError, Note, NoteKind
from catalog.reading.rows import read_rows
from catalog.reading.settings import CatalogSettings
from catalog.reading.source import read_file, read_sheets


@dataclass(frozen=True, slots=True)
class Export:
    """What a file holds, before its names are interpreted."""

    rows: tuple[Row, ...]
    notes: tuple[Note, ...]
    columns: dict[str, str]  # each loaded field's heading
    written_at: datetime
    terminated: bool


@dataclass(frozen=True, slots=True)
class Loaded:
    catalog: Catalog
    notes: tuple[Note, ...]
    columns: dict[str, str]
    terminated: bool = True  # whether the last line ends with a line break


@without_collections()
def load_catalog(
    path: Path, options: CatalogSettings | None = None, *, must_end_line: bool = False
) -> Loaded:
    """Load an export. Pass `must_end_line` if its previous version ended with a line break.

    A price of 129 that is cut to 12 shows only as that break's absence, and some programs never
    write one.
    """
    export = read_export(path, options)
    if must_end_line and not export.terminated:
        error = IncompleteFileError(
            "the last line has no line break, unlike before, so its last cell may be cut; "
            "export it again, or end it with a line break"
        )
        error.path = path
        raise error
    catalog = Catalog(describe_all(export.rows), _version(export.rows), export.written_at)
    return Loaded(catalog, export.notes, export.columns, export.terminated)


def read_export(path: Path, options: CatalogSettings | None = None) -> Export:
    options = options or CatalogSettings()
    try:
        data, written_at = read_file(path)
        table = find_table(read_sheets(data, options), options.columns)
        records, shifted = aligned_records(table)
        lines, left_out = read_rows(table, records, options)
        lines, repeated = without_repeats(lines)
        notes = sorted([*shifted, *left_out, *repeated, *doubts(lines)], key=lambda note: note.line)
        if not lines:
            raise _no_products(table, notes)
    except CatalogError as error:
        error.path = path
        raise
    rows = tuple(line.row for line in lines)
    return Export(rows, tuple(notes), table.columns, written_at, table.sheet.terminated)


def _no_products(table: Table, notes: Sequence[Note]) -> CatalogError:
    if not notes:
        return CatalogError(
            "no products below the header; export it again with its products, "
            "or point --catalog or catalog.file at another export",
            place=table.sheet.place(table.header.line),
        )
    [(kind, count)] = Counter(note.kind for note in notes).most_common(1)
    first = next(note for note in notes if note.kind is kind)
    remedies = {
        NoteKind.NO_CODE: "catalog.columns.sku to the heading of the codes",
        NoteKind.NO_DESCRIPTION: "catalog.columns.description to the heading of the names",
        NoteKind.BLOCKED: "catalog.blocked to fewer codes",
    }
    return CatalogError(
        f"no products: every row was skipped, {count} of them like this one ({first.text})",
        place=table.sheet.place(first.line),
        setting=remedies.get(kind, ""),
    )


def _version(rows: Sequence[Row]) -> str:
    line = "\t".join(["%s"] * len(Row._fields))
    text = "\n".join([line % row for row in rows])
    return hashlib.sha256(text.encode()).hexdigest()[:12]
