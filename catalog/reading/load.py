"""Loads an export into a catalogue: bytes, sheets, a table, rows, products."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import combinations
from pathlib import Path

from catalog.bulk import without_collections
from catalog.describe import describe_all
from catalog.product import Catalog, Row
from catalog.reading.alignment import aligned_records
from catalog.reading.audit import doubts, without_repeats
from catalog.reading.columns import listed
from catalog.reading.faults import CatalogError, Note, NoteKind
from catalog.reading.pages import under_their_headings
from catalog.reading.rows import ExportLine, read_rows
from catalog.reading.settings import CatalogSettings
from catalog.reading.sheet import Sheet, column_letter
from catalog.reading.source import read_file, read_sheets
from catalog.reading.table import Table, find_tables


@dataclass(frozen=True, slots=True)
class Export:
    """What a source holds, before its names are interpreted."""

    rows: tuple[Row, ...]
    version: str  # changes whenever a row does
    written_at: datetime
    notes: tuple[Note, ...] = ()
    columns: dict[str, str] = field(default_factory=dict)  # each loaded field's heading or letter
    letters: dict[str, str] = field(default_factory=dict)  # where its values are
    terminated: bool = True  # whether the last line ends with a line break
    is_uniform: bool = True  # whether every sheet has those columns
    vouched: frozenset[str] = frozenset()  # as in `Catalog`


@dataclass(frozen=True, slots=True)
class Loaded:
    catalog: Catalog
    notes: tuple[Note, ...]
    columns: dict[str, str]

    @classmethod
    def of(cls, export: Export) -> "Loaded":
        products = describe_all(export.rows)
        catalog = Catalog(products, export.version, export.written_at, export.vouched)
        return cls(catalog, export.notes, export.columns)


def load_catalog(path: Path, options: CatalogSettings | None = None) -> Loaded:
    """Load a file as it is. What customers are told goes through `catalog.sources.feed`."""
    return Loaded.of(read_export(path, options))


def read_export(path: Path, options: CatalogSettings | None = None) -> Export:
    try:
        data, written_at = read_file(path)
        return parse_export(data, options or CatalogSettings(), written_at)
    except CatalogError as error:
        error.path = path
        raise


@without_collections()
def parse_export(
    data: bytes, options: CatalogSettings, written_at: datetime | None = None
) -> Export:
    return export_of(read_sheets(data, options), options, written_at or datetime.now(UTC))


def export_of(sheets: Sequence[Sheet], options: CatalogSettings, written_at: datetime) -> Export:
    tables, notes = find_tables(sheets, options.columns)
    parts = [_read_table(table, options, named=len(tables) > 1) for table in tables]
    _refuse_rival_sheets(tables, [lines for lines, _, _ in parts])
    lines, repeated = without_repeats([line for lines, _, _ in parts for line in lines])
    of_rows = [*(note for _, own, _ in parts for note in own), *repeated, *doubts(lines)]
    if not lines:
        raise _no_products(tables[0], of_rows)
    rows = tuple(line.row for line in lines)
    return Export(
        rows,
        version_of(rows),
        written_at,
        tuple(sorted([*notes, *of_rows], key=lambda note: (note.sheet, note.line))),
        tables[0].columns,
        {field: column_letter(at) for field, at in parts[0][2].items()},
        tables[0].sheet.terminated,
        all(table.columns == tables[0].columns for table in tables),
    )


def _read_table(
    table: Table, options: CatalogSettings, *, named: bool
) -> tuple[list[ExportLine], list[Note], dict[str, int]]:
    records, shifted = aligned_records(table)
    records, positions = under_their_headings(table, records)
    lines, notes = read_rows(table, records, options)
    if named:
        lines = [line._replace(sheet=table.sheet.name) for line in lines]
        notes = [replace(note, sheet=table.sheet.name) for note in notes]
    return lines, [*shifted, *notes], positions


def _refuse_rival_sheets(tables: Sequence[Table], lines: Sequence[Sequence[ExportLine]]) -> None:
    """Sheets that share most of their codes are two price lists, and not two departments."""
    if len(tables) == 1:
        return
    codes = {
        t.sheet.name: {line.row.sku for line in own} for t, own in zip(tables, lines, strict=True)
    }
    for one, other in combinations(codes, 2):
        if 2 * len(codes[one] & codes[other]) > min(len(codes[one]), len(codes[other])):
            raise CatalogError(
                f"the sheets {one!r} and {other!r} list the same codes",
                f"as abas “{one}” e “{other}” têm os mesmos códigos; escolha a que vale",
                setting=f"catalog.sheet to {listed([*codes])}",
            )


def _no_products(table: Table, notes: Sequence[Note]) -> CatalogError:
    if not notes:
        return CatalogError(
            "no products below the header; export it again with its products, "
            "or point --catalog or catalog.file at another export",
            "não há produtos abaixo dos títulos; exporte de novo, com os produtos",
            place=table.sheet.place(table.header.line),
        )
    [(kind, count)] = Counter(note.kind for note in notes).most_common(1)
    first = next(note for note in notes if note.kind is kind)
    remedies = {
        NoteKind.NO_CODE: "catalog.columns.sku to the codes' heading or letter",
        NoteKind.NO_DESCRIPTION: "catalog.columns.description to the names' heading or letter",
        NoteKind.BLOCKED: "catalog.blocked to fewer codes",
    }
    return CatalogError(
        f"no products: every row was skipped, {count} of them like this one ({first.text})",
        "nenhuma linha é um produto à venda; confira as colunas do código e da descrição",
        place=table.sheet.place(first.line),
        setting=remedies.get(kind, ""),
    )


def version_of(rows: Sequence[Row]) -> str:
    line = "\t".join(["%s"] * len(Row._fields))
    text = "\n".join([line % row for row in rows])
    return hashlib.sha256(text.encode()).hexdigest()[:12]
