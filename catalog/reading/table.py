"""Finds the sheets that list products, and each one's header, if it has one."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mode

from catalog.reading.columns import (
    REQUIRED,
    count_headings,
    find_positions,
    is_header,
    lettered,
    matches,
)
from catalog.reading.contents import guess_columns, is_figure
from catalog.reading.faults import CatalogError, Note, NoteKind
from catalog.reading.flags import names_withdrawal
from catalog.reading.headings import is_secret, price_heading
from catalog.reading.settings import ColumnNames
from catalog.reading.sheet import HEADER_WITHIN, WIDEST_HEADER, Record, Sheet, column_letter


@dataclass(frozen=True, slots=True)
class Table:
    """A sheet's header, the position of each loaded field, and the records below."""

    sheet: Sheet
    header: Record  # of empty cells, on line 0, when the sheet has none
    positions: dict[str, int]
    records: list[Record]
    by_letter: frozenset[str] = frozenset()  # the fields whose column the owner pointed at

    @property
    def columns(self) -> dict[str, str]:
        """What each field's setting would be: its heading, or else its letter."""
        return {
            field: column_letter(at) if field in self.by_letter else str(self.header.cells[at])
            for field, at in self.positions.items()
        }


@dataclass(frozen=True, slots=True)
class Layout:
    """Where a sheet's products start."""

    sheet: Sheet
    header: Record
    first: int  # the index of the first record below the header

    @property
    def headings(self) -> list[str]:
        return [str(cell) for cell in self.header.cells]

    @property
    def records(self) -> list[Record]:
        return self.sheet.records[self.first :]


def find_tables(sheets: Sequence[Sheet], names: ColumnNames) -> tuple[list[Table], list[Note]]:
    """Return a table for each sheet of products, and a note for each other that may matter."""
    layouts = find_layouts(sheets, names)
    used = {layout.sheet.name for layout in layouts}
    text = "this sheet is not loaded; if it alone lists the products, name it in catalog.sheet"
    notes = [
        Note(sheet.records[0].line, NoteKind.OTHER_SHEET, "", text, True, sheet.name)
        for sheet in sheets
        if sheet.name not in used and len(sheet.records) > 1
    ]
    return [_table(layout, names) for layout in layouts], notes


def find_layouts(sheets: Sequence[Sheet], names: ColumnNames) -> list[Layout]:
    """Return one layout at least, so that its faults can be named."""
    found = [layout for sheet in sheets if (layout := _layout(sheet, names))]
    found = [layout for layout in found if layout.records] or found[:1]
    # Lists of customers, costs and withdrawn products have codes and names too.
    found = [each for each in found if not _is_set_aside(each.sheet.name)] or found
    found = [each for each in found if matches("price", each.headings, names, [])] or found
    return found or [_likeliest_layout(sheets, names)]


def _is_set_aside(sheet_name: str) -> bool:
    return is_secret(sheet_name) or names_withdrawal(sheet_name)


def _table(layout: Layout, names: ColumnNames) -> Table:
    by_letter = frozenset(lettered(layout.headings, names))
    try:
        if not layout.header.line and not by_letter.issuperset(REQUIRED):
            raise _no_header(layout)
        positions = find_positions(layout.headings, names)
    except CatalogError as error:
        error.where = layout.sheet.place(layout.header.line or layout.records[0].line)
        raise
    return Table(layout.sheet, layout.header, positions, layout.records, by_letter)


def _no_header(layout: Layout) -> CatalogError:
    guesses = guess_columns(layout.records)
    settings = ", ".join(
        f'catalog.columns.{f} to "{column_letter(at)}"' for f, at in guesses.items()
    )
    return CatalogError(
        "found no header line, so the code, the description and the price must be chosen by "
        "their columns' letters",
        "o arquivo não tem linha de títulos; escolha pela letra as colunas do código, da "
        "descrição e do preço",
        setting=f"{settings} (guessed from the cells: check them, for a cost looks like a price)"
        if guesses.keys() >= set(REQUIRED)
        else 'catalog.columns.sku and catalog.columns.description to letters, such as "A"',
    )


def _layout(sheet: Sheet, names: ColumnNames) -> Layout | None:
    width = _width(sheet)
    for at, record in enumerate(sheet.records[:HEADER_WITHIN]):
        if is_header(_headings(record, width), names):
            return _headed_layout(sheet, at)
    letters = lettered([""] * width, names)
    return _lettered_layout(sheet, letters) if letters.keys() >= set(REQUIRED) else None


def _lettered_layout(sheet: Sheet, letters: dict[str, int]) -> Layout:
    """Headings that no table knows are still a header: words where the products have figures."""
    width = _width(sheet)
    telling = [letters[field] for field in ("sku", "price", "stock") if field in letters]
    for at, record in enumerate(sheet.records[:HEADER_WITHIN]):
        cells = _headings(record, width)
        if any(is_figure(cells[column]) for column in telling):
            break
        code = cells[letters["sku"]]
        if all(cells[column] for column in letters.values()) and not any(map(str.isdigit, code)):
            return _headed_layout(sheet, at)
    return _bare_layout(sheet)


def _likeliest_layout(sheets: Sequence[Sheet], names: ColumnNames) -> Layout:
    """Reading the likeliest line as a header names the columns that are missing."""

    def likelihood(place: tuple[Sheet, int]) -> tuple[int, int]:
        cells = place[0].records[place[1]].cells
        if any(map(is_figure, cells)):
            return 0, 0
        return count_headings(cells, names), sum(str(cell).strip()[:1].isalpha() for cell in cells)

    places = ((s, at) for s in sheets for at in range(min(len(s.records), HEADER_WITHIN)))
    sheet, at = max(places, key=likelihood)
    known, words = likelihood((sheet, at))
    if words > 1 and (known or 2 * words > _width(sheet)):
        return _headed_layout(sheet, at)
    return _bare_layout(max(sheets, key=lambda each: len(each.records)))


def _width(sheet: Sheet) -> int:
    widest = max((len(cells) for _, cells in sheet.records[: 2 * HEADER_WITHIN]), default=0)
    return min(widest, WIDEST_HEADER)


def _headings(record: Record, width: int) -> list[str]:
    cells = [" ".join(str(cell).split()) for cell in record.cells[:width]]
    return cells + [""] * (width - len(cells))


def _bare_layout(sheet: Sheet) -> Layout:
    """The usual width stands for the header's, so that a stray separator is still noticed."""
    widths = [len(cells) for _, cells in sheet.records if len(cells) > 1] or [1]
    return Layout(sheet, Record(0, [""] * min(mode(widths), WIDEST_HEADER)), 0)


def _headed_layout(sheet: Sheet, at: int) -> Layout:
    """In a header of two rows, "Preço" may stand over or under "Custo". Those are read as one."""
    records = sheet.records
    line, width = records[at].line, min(len(records[at].cells), WIDEST_HEADER)
    headings = _headings(records[at], width)
    above = _headings(records[at - 1], width) if at and records[at - 1].line == line - 1 else []
    below = _headings(records[at + 1], width) if records[at + 1 :] else []
    if any(map(is_secret, below)) and not below[0] and not any(c[:1].isdigit() for c in below):
        pairs = zip(_spread(headings), below, strict=True)
        return Layout(sheet, Record(line, [f"{top} {own}".strip() for top, own in pairs]), at + 2)
    if any(map(is_secret, above[1:])):  # the first cell would be a title
        pairs = zip(_spread(["", *above[1:]]), headings, strict=True)
        headings = [f"{top} {own}".strip() if price_heading(own) else own for top, own in pairs]
    return Layout(sheet, Record(line, headings), at + 1)


def _spread(cells: Sequence[str]) -> list[str]:
    """Repeat each merged cell over the empty ones to its right."""
    spread: list[str] = []
    for cell in cells:
        spread.append(cell or (spread[-1] if spread else ""))
    return spread
