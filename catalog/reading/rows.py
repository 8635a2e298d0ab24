"""Turns a table's records into rows, leaving out those that must never be offered."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, repeat, zip_longest
from typing import NamedTuple

from catalog.product import Row
from catalog.reading.faults import CatalogError, Note, NoteKind, Place, all_at_once
from catalog.reading.flags import flag_meaning, names_withdrawal
from catalog.reading.markup import without_markup
from catalog.reading.numbers import Numbers, read_numbers, read_sales
from catalog.reading.settings import CatalogSettings, DecimalMark
from catalog.reading.sheet import MAX_ROW_CHARS, UNCALCULATED, Cell, Record
from catalog.reading.table import Table
from catalog.reading.variations import is_only_options, variation_name

_PAGE_FURNITURE = re.compile(
    r"(p[áa]g(ina)?\.?|folha):? *\d+( *(de|/) *\d+)?$|emi(tido|ss[ãa]o)\b", re.I
)
_TOTAL = re.compile(r"\W*(sub-? ?)?tota(l|is)\b(?![-_./]\w)", re.I)
_SCIENTIFIC = re.compile(r"\d([.,]\d+)?E\+\d\d", re.I)  # what Excel makes of a long code
_KEPT_AS_TEXT = re.compile(r"""="(.*)"|'(\d+)""")  # how exports protect leading zeros
_FORMATTED_NUMBER = re.compile(r"(\d+(?:[ .,\u202f]\d{3})*)(?:[.,]00?)?")
_UNPRINTABLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\xa0\u2028\u2029]")
_INVISIBLE = re.compile(r"[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]")
_NULL = frozenset({"NULL", "null", "\\N", "#N/A", "#N/D", "#REF!", UNCALCULATED})


Fault = tuple[NoteKind, str]


class ExportLine(NamedTuple):
    number: int
    row: Row
    sheet: str = ""  # only when the workbook has several

    @property
    def place(self) -> Place:
        return Place(self.sheet, self.number)

    def note(self, kind: NoteKind, text: str, *, skipped: bool = False) -> Note:
        return Note(self.number, kind, self.row.sku, text, skipped, self.sheet)


class _Entry(NamedTuple):
    """The loaded cells of one record, before its numbers are read."""

    line: int
    sku: str
    description: str
    unit: str
    brand: str
    category: str
    barcode: str
    active: str
    inactive: str
    published: str
    parent: str
    price: Cell
    stock: Cell
    sales: Cell


def read_rows(
    table: Table, records: Sequence[Record], options: CatalogSettings
) -> tuple[list[ExportLine], list[Note]]:
    blocked = {code_key(code) for code in options.blocked}
    entries, notes = [], []
    for entry, fault in _with_families(list(_entries(table, records)), blocked, table):
        if fault := fault or _not_a_product(entry, table) or _withdrawn(entry, blocked):
            notes.append(Note(entry.line, fault[0], entry.sku[:40], fault[1], skipped=True))
        else:
            entries.append(entry)
    _refuse_unknown_flags(table, notes, len(records))
    prices, stocks = _prices_and_stocks(table, entries, options)
    for at in prices.unreadable:
        text = f"{str(entries[at].price)[:40]!r} is not a price, so none is quoted"
        notes.append(Note(entries[at].line, NoteKind.BAD_PRICE, entries[at].sku, text))
    for at in stocks.unreadable:
        text = f"{str(entries[at].stock)[:40]!r} is not a quantity, so the stock is unknown"
        notes.append(Note(entries[at].line, NoteKind.BAD_STOCK, entries[at].sku, text))
    lines = []
    sales = read_sales([entry.sales for entry in entries], stocks.mark or prices.mark)
    for entry, price, stock, sold in zip(entries, prices.values, stocks.values, sales, strict=True):
        line, sku, description, unit, brand, category, barcode = entry[:7]
        if barcode and _SCIENTIFIC.fullmatch(barcode):
            text = f"the barcode {barcode} lost digits in a spreadsheet, and is ignored"
            notes.append(Note(line, NoteKind.DAMAGED_BARCODE, sku, text))
            barcode = ""
        if line in table.sheet.hidden:
            text = f"hidden in the spreadsheet, and offered all the same: {description}"
            notes.append(Note(line, NoteKind.HIDDEN, sku, text))
        lines.append(
            ExportLine(
                line, Row(sku, description, unit, price, stock, brand, category, barcode, sold)
            )
        )
    return lines, notes


def _entries(table: Table, records: Sequence[Record]) -> Iterator[_Entry]:
    in_columns = zip_longest(*(record.cells for record in records), fillvalue="")
    loaded = dict(enumerate(islice(in_columns, max(table.positions.values()) + 1)))

    def cells(field: str) -> Sequence[Cell]:
        return loaded.get(table.positions.get(field, -1)) or [""] * len(records)

    def texts(field: str) -> Iterable[str]:
        return _texts(cells(field)) if field in table.positions else repeat("", len(records))

    def names(field: str) -> Iterable[str]:
        column = list(texts(field))
        joined = "".join(column)
        return map(_text, map(without_markup, column)) if "<" in joined or "&" in joined else column

    columns = (
        (record.line for record in records),
        map(_code, texts("sku")),
        names("description"),
        texts("unit"),
        *map(names, ("brand", "category")),
        (barcode and _barcode(barcode) for barcode in texts("barcode")),
        *map(texts, ("active", "inactive", "published")),
        map(_code, texts("parent")) if "parent" in table.positions else texts("parent"),
        *map(cells, ("price", "stock", "sales")),
    )
    return map(_Entry._make, zip(*columns, strict=True))


def _texts(cells: Sequence[Cell]) -> Iterable[str]:
    """Tidy a column. Nearly always, no cell needs more than its spaces stripped."""
    stripped = [cell.strip() for cell in cells if isinstance(cell, str)]
    is_clean = len(stripped) == len(cells) and "".join(stripped).isprintable()
    return stripped if is_clean and _NULL.isdisjoint(stripped) else map(_text, cells)


def _text(cell: Cell) -> str:
    if not isinstance(cell, str):
        return format(cell, "f") if abs(cell.adjusted()) < 15 else f"{cell:.5E}"
    if not cell.isprintable():
        cell = _UNPRINTABLE.sub(" ", _INVISIBLE.sub("", cell))
    cell = cell.strip()
    return "" if cell in _NULL else cell


def _code(text: str) -> str:
    kept = text.startswith(("=", "'")) and _KEPT_AS_TEXT.fullmatch(text)
    return kept[kept.lastindex or 0] if kept else text


def _barcode(text: str) -> str:
    if formatted := _FORMATTED_NUMBER.fullmatch(text):
        return "".join(str(int(digit)) for digit in formatted[1] if digit.isdigit())
    return _code(text) if any(map(str.isdigit, text)) else ""  # not "SEM GTIN"


def code_key(code: str) -> str:
    """Return a form that survives a spreadsheet, which drops leading zeros."""
    return code.strip().lstrip("0").casefold()


def _with_families(
    entries: list[_Entry], blocked: set[str], table: Table
) -> Iterator[tuple[_Entry, Fault | None]]:
    """Complete each variation from its parent. A parent only groups them, and is not for sale."""
    if "parent" not in table.positions:
        yield from zip(entries, repeat(None))
        return
    by_code = {code_key(entry.sku): entry for entry in entries if code_key(entry.sku)}
    by_code |= {entry.sku: entry for entry in entries if entry.sku}
    parents = [by_code.get(e.parent) or by_code.get(code_key(e.parent)) for e in entries]
    grouping = {p.sku for p, e in zip(parents, entries, strict=True) if p and p.sku != e.sku}
    for entry, parent in zip(entries, parents, strict=True):
        if entry.sku in grouping:
            yield entry, (NoteKind.PARENT, f"its variations are sold: {entry.description[:60]}")
        elif parent and parent.sku != entry.sku and parent.description:
            whole = entry._replace(
                description=variation_name(parent.description, entry.description),
                unit=entry.unit or parent.unit,
                brand=entry.brand or parent.brand,
                category=entry.category or parent.category,
            )
            fault = _withdrawn(parent, blocked)
            yield whole, fault and (fault[0], f"its parent is left out: {fault[1]}")
        elif not parent and code_key(entry.parent) and is_only_options(entry.description):
            yield entry, (NoteKind.NO_PARENT, f"its parent {entry.parent[:40]} is not in the file")
        else:
            yield entry, None


def _not_a_product(entry: _Entry, table: Table) -> Fault | None:
    sku, description = entry.sku, entry.description
    if _TOTAL.match(sku or description) or description.lower() in ("total", "total:"):
        return NoteKind.NOT_A_PRODUCT, "a total"
    if description and description == table.header.cells[table.positions["description"]]:
        return NoteKind.NOT_A_PRODUCT, "the header again"
    if " " in sku and _PAGE_FURNITURE.match(sku):
        return NoteKind.NOT_A_PRODUCT, "a page's number or date"
    if (
        sku
        and not sku[-1].isalnum()
        and (sku[-1] == ":" or not any(map(str.isalnum, sku + description)))
    ):
        return NoteKind.NOT_A_PRODUCT, "a title or a ruled line"
    if not sku:
        return (
            NoteKind.NO_CODE,
            f"no code: {description[:60]}" if description else "no code or name",
        )
    if not description:
        return NoteKind.NO_DESCRIPTION, "no description"
    if "+" in sku and _SCIENTIFIC.fullmatch(sku):
        return NoteKind.DAMAGED_CODE, "the code lost digits in a spreadsheet; export it as text"
    if len("".join(entry[1:7])) > MAX_ROW_CHARS:
        return NoteKind.TOO_LONG, f"its texts are longer than {MAX_ROW_CHARS:,} characters"
    return None


def _withdrawn(entry: _Entry, blocked: set[str]) -> Fault | None:
    if blocked and code_key(entry.sku) in blocked:
        return NoteKind.BLOCKED, f"listed in catalog.blocked: {entry.description}"
    if names_withdrawal(entry.description):
        return NoteKind.INACTIVE, f"its name says so: {entry.description}"
    if not (entry.active or entry.inactive or entry.published):
        return None
    if entry.published == "-1":  # WooCommerce's draft. Under "Ativo", old databases mean yes by it.
        return NoteKind.INACTIVE, f"a draft: {entry.description}"
    for flag, withdrawing in (entry.active, "no"), (entry.inactive, "yes"), (entry.published, "no"):
        if flag and flag != "-":
            if (meaning := flag_meaning(flag)) is None:
                return NoteKind.UNKNOWN_STATUS, f"{flag[:40]!r} is neither active nor inactive"
            if meaning in (withdrawing, "withdrawn"):
                return NoteKind.INACTIVE, f"marked {flag!r}: {entry.description}"
    return None


def _refuse_unknown_flags(table: Table, notes: Sequence[Note], total: int) -> None:
    unknown = [note for note in notes if note.kind is NoteKind.UNKNOWN_STATUS]
    if len(unknown) > total / 2:
        field = next(f for f in ("active", "inactive", "published") if f in table.positions)
        raise CatalogError(
            f"{unknown[0].text}, like most of the column {table.columns[field]!r}",
            f"a coluna “{table.columns[field]}” não diz se o produto está ativo; deixe-a de fora",
            place=table.sheet.place(unknown[0].line),
            setting=f'catalog.columns.{field} to another heading, or to "" to ignore it',
        )


def _prices_and_stocks(
    table: Table, entries: Sequence[_Entry], options: CatalogSettings
) -> tuple[Numbers, Numbers]:
    try:
        prices = _numbers(table, entries, "price", options.decimal, None)
    except CatalogError as error:
        try:
            # Any mark will do: the prices' own, once it is chosen, also settles the stock's.
            _numbers(table, entries, "stock", options.stock_decimal, "comma")
        except CatalogError as other:
            raise all_at_once([error, other]) from None
        raise
    return prices, _numbers(table, entries, "stock", options.stock_decimal, prices.mark)


def _numbers(
    table: Table,
    entries: Sequence[_Entry],
    field: str,
    chosen: DecimalMark | None,
    fallback: DecimalMark | None,
) -> Numbers:
    def place(at: int) -> Place:
        return table.sheet.place(entries[at].line, table.columns[field])

    cells = [getattr(entry, field) for entry in entries]
    setting = "catalog.decimal" if field == "price" else "catalog.stock_decimal"
    numbers = read_numbers(cells, setting=setting, place=place, chosen=chosen, fallback=fallback)
    bad = numbers.unreadable
    if len(bad) > 1 and len(bad) > sum(value is not None for value in numbers.values):
        if cells[bad[0]] == UNCALCULATED:
            remedy = "open the workbook in a spreadsheet and save it again"
            raise CatalogError(
                f"{UNCALCULATED}; {remedy}",
                "há fórmulas sem resultado; abra a planilha e salve-a de novo",
                place=place(bad[0]),
            )
        if _SCIENTIFIC.fullmatch(cell := str(cells[bad[0]])):
            raise CatalogError(
                f"{cell!r} is in scientific notation, which drops digits; format the column as "
                "numbers, and save it again",
                f"“{cell}” está em notação científica; formate a coluna como número",
                place=place(bad[0]),
            )
        raise CatalogError(
            f"{str(cells[bad[0]])[:40]!r} is not a number, like most of its column",
            f"“{str(cells[bad[0]])[:40]}” não é um número, como quase toda a coluna; escolha outra",
            place=place(bad[0]),
            setting=f'catalog.columns.{field} to another heading, or to "" to load no {field}',
        )
    return numbers
