"""An export's first rows with its columns guessed, for an owner who is choosing them."""

from dataclasses import dataclass

from catalog.reading.columns import matches
from catalog.reading.contents import guess_columns
from catalog.reading.faults import CatalogError
from catalog.reading.headings import is_secret
from catalog.reading.load import parse_export
from catalog.reading.settings import CatalogSettings, ColumnNames
from catalog.reading.sheet import column_letter
from catalog.reading.source import read_sheets
from catalog.reading.table import Layout, find_layouts

_CELL_CHARS = 120


@dataclass(frozen=True, slots=True)
class Column:
    letter: str  # a valid value for any setting in `catalog.columns`
    heading: str
    cells: tuple[str, ...]  # blank under a cost, margin or supplier heading
    is_secret: bool


@dataclass(frozen=True, slots=True)
class Preview:
    sheets: tuple[str, ...]  # of a workbook
    columns: tuple[Column, ...]
    guesses: dict[str, str]  # each field's letter
    products: int  # how many load with these settings
    error: CatalogError | None  # why none does


def preview(data: bytes, options: CatalogSettings | None = None, rows: int = 8) -> Preview:
    """Raise `CatalogError` only for a file that has no cells to show."""
    options = options or CatalogSettings()
    sheets = read_sheets(data, options)
    layout = find_layouts(sheets, options.columns)[0]
    shown = [cells for _, cells in layout.records[:rows]]
    columns = []
    for at, heading in enumerate(layout.headings):
        secret = is_secret(heading)
        cells = (str(row[at])[:_CELL_CHARS] if row[at:] and not secret else "" for row in shown)
        columns.append(Column(column_letter(at), heading, tuple(cells), secret))
    try:
        export = parse_export(data, options)
        products, error, guesses = len(export.rows), None, export.letters
    except CatalogError as refusal:
        products, error, guesses = 0, refusal, _guesses(layout, options.columns)
    names = tuple(sheet.name for sheet in sheets if sheet.name)
    return Preview(names, tuple(columns), guesses, products, error)


def _guesses(layout: Layout, names: ColumnNames) -> dict[str, str]:
    headings = layout.headings
    positions: dict[str, int] = {}
    for field in dict.fromkeys(["description", *dict(names)]):
        if found := matches(field, headings, names, [*positions.values()]):
            positions[field] = found[0]
    headed = set(positions.values())
    for field, at in guess_columns(layout.records).items():
        if at not in headed and at < len(headings):
            positions.setdefault(field, at)
    return {f: column_letter(at) for f, at in positions.items() if not is_secret(headings[at])}
