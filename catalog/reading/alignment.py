"""Tells the records whose cells sit under their headings from shifted and cut ones.

One stray separator moves every later cell, which would put a cost or a stock under the price.
"""

from collections import Counter

from catalog.reading.faults import UNFINISHED, CatalogError, IncompleteFileError, Note, NoteKind
from catalog.reading.sheet import Record
from catalog.reading.table import Table

_UNIFORM_SHARE = 0.9  # above it, the export does not drop empty cells at the end of a line
_MOST_SHIFTED = 0.5


def aligned_records(table: Table) -> tuple[list[Record], list[Note]]:
    if table.sheet.name or not table.records:
        return table.records, []  # a workbook's cells cannot shift
    width = len(table.header.cells)
    if all(len(record.cells) == width for record in table.records):
        return table.records, []
    headed = max((at for at, cell in enumerate(table.header.cells, 1) if cell), default=width)
    widths = Counter(len(cells) for _, cells in table.records if len(cells) > 1)
    usual, count = max(
        widths.items(), key=lambda item: (item[1], item[0] == width), default=(width, 0)
    )
    uniform = count >= _UNIFORM_SHARE * widths.total()
    price_at = table.positions.get("price", width)
    if not table.sheet.terminated:
        _refuse_cut_ending(table, headed)

    records, notes = [], []
    for record in table.records:
        cells = record.cells
        too_long = len(cells) > width and (
            len(cells) > usual or any(str(cell).strip() for cell in cells[width:])
        )
        if too_long or (uniform and price_at < len(cells) < min(usual, headed)):
            text = f"has {len(cells)} cells under {width} headings; check its separators"
            notes.append(Note(record.line, NoteKind.MISALIGNED, "", text, skipped=True))
        else:
            records.append(record)
    if len(notes) > _MOST_SHIFTED * len(table.records):
        cause = f"most lines do not fit the header: this one {notes[0].text}"
        raise CatalogError(
            cause,
            "a maioria das linhas não tem as mesmas colunas dos títulos; exporte em XLSX",
            place=table.sheet.place(notes[0].line),
        )
    return records, notes


def _refuse_cut_ending(table: Table, headed: int) -> None:
    *earlier, last = table.records
    first = str(last.cells[0]).strip()
    is_footer = first.lower().startswith("total") or (
        len(last.cells) == 1 and (" " in first or not any(map(str.isdigit, first)))
    )
    shortest = min((len(cells) for _, cells in earlier if len(cells) > 1), default=headed)
    if not is_footer and len(last.cells) < min(shortest, headed):
        raise IncompleteFileError(
            f"the file stops after {len(last.cells)} of this row's {headed} cells, so it is cut "
            "short or still being written; export it again",
            UNFINISHED,
            place=table.sheet.place(last.line),
        )
