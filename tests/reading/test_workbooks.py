import io
import zipfile
from datetime import date
from decimal import Decimal

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

from catalog.reading import archive
from catalog.reading.faults import IncompleteFileError, NoteKind
from tests.reading.exports import CELLS, CLEAN, HEADER, ROWS

TABLE = [["Tabela de preços"], [], HEADER, *CELLS, [], ["Total", "", "", 1839.3, 2479.65]]


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def xlsx(rows, **other_sheets):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for name, other_rows in other_sheets.items():
        sheet = book.create_sheet(name, 0)
        for row in other_rows:
            sheet.append(row)
    return saved(book)


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Produtos")
    for line, row in enumerate(rows):
        for column, value in enumerate(row):
            sheet.write(line, column, value)
    return saved(book)


def ods(rows, repeat=1):
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="Produtos")
    for row in rows:
        line = table.TableRow(numberrowsrepeated=repeat)
        for value in row or [""]:
            kind = (
                {"valuetype": "string"}
                if isinstance(value, str)
                else {"valuetype": "float", "value": value}
            )
            cell = table.TableCell(**kind)
            cell.addElement(text.P(text=value))
            line.addElement(cell)
        sheet.addElement(line)
    book.spreadsheet.addElement(sheet)
    return saved(book)


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_each_format_is_read_whatever_the_file_is_called(read, save):
    export = read(save(TABLE))
    assert export.rows == ROWS
    assert [(note.line, note.kind) for note in export.notes] == [(8, NoteKind.NOT_A_PRODUCT)]


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_a_half_written_workbook_is_told_apart(refusal, save):
    data = save(TABLE)
    assert isinstance(refusal(data[: len(data) // 2]), IncompleteFileError)


def test_numbers_and_text_share_a_column(read):
    prices = [0.1 + 0.2, 4.435, "R$ 1.250,00", "1.300", date(2027, 5, 12)]
    cells = [[7891000000010 + n, f"LUVA {n}", price] for n, price in enumerate(prices)]
    export = read(xlsx([["Código", "Nome", "Preço"], *cells]))
    assert [row.price for row in export.rows] == [
        Decimal("0.3"),
        Decimal("4.435"),
        1250,
        1300,
        None,
    ]
    assert export.rows[0].sku == "7891000000010"
    assert [(note.line, note.kind) for note in export.notes] == [(6, NoteKind.BAD_PRICE)]


def test_numeric_cells_do_not_settle_the_mark_of_text_cells(refusal):
    error = refusal(xlsx([["Código", "Nome", "Preço"], [1, "LUVA", 2.5], [2, "TE", "1.300"]]))
    assert error.place == "sheet 'Sheet', line 3, column 'Preço'"


def test_the_sheet_with_products_is_found(read):
    assert read(xlsx(TABLE, Capa=[["Leia antes"]], Modelo=[HEADER])).rows == ROWS


def test_the_owner_chooses_between_two_product_sheets(read, refusal):
    data = xlsx(TABLE, Antiga=[HEADER, CELLS[0]])
    assert refusal(data).setting == 'catalog.sheet to "Antiga" or "Sheet"'
    assert read(data, sheet="Sheet").rows == ROWS
    assert "no sheet is named" in refusal(data, sheet="Nova").cause


def test_a_zip_bomb_is_refused_before_it_is_unpacked(refusal, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1_000_000)
    file = io.BytesIO(xlsx(TABLE))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as zipped:
        zipped.writestr("xl/padding.xml", b" " * 2_000_000)
    assert "unpacks to more than" in refusal(file.getvalue()).cause


def test_a_tiny_workbook_that_spans_millions_of_cells_is_refused(refusal):
    book = openpyxl.load_workbook(io.BytesIO(xlsx(TABLE)))
    book.active["BZ500000"] = "x"
    assert "500,000 rows by 78 columns" in refusal(saved(book)).cause
    assert "past the limit" in refusal(ods(TABLE, repeat=1_000_000)).cause


def test_a_long_text_repeated_in_many_cells_counts_each_time(refusal, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1_000_000)
    cells = '<c r="A1" t="s"><v>0</v></c>' * 100
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as zipped:
        zipped.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'a' * 30_000}</t></si></sst>")
        zipped.writestr("xl/worksheets/sheet1.xml", f"<sheetData>{cells}</sheetData>")
    for data in file.getvalue(), ods([["a" * 30_000]], repeat=100):
        assert "unpacks to more than" in refusal(data).cause


def test_a_zipped_csv_is_named(refusal):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as zipped:
        zipped.writestr("produtos.csv", "sku;description\n")
    assert "unpack it first" in refusal(file.getvalue()).cause


def test_zeros_that_a_number_format_displays_are_kept(read):
    book = openpyxl.Workbook()
    for row in [["Código", "Nome", "Preço"], [71, "CAL", 9], ["8", "COLA", 5], [9, "LIXA", 2]]:
        book.active.append(row)
    for cell in ("A2", "A3", "C2"):
        book.active[cell].number_format = "0000"
    rows = read(saved(book)).rows
    assert [(row.sku, row.price) for row in rows] == [("0071", 9), ("8", 5), ("9", 2)]


def test_an_uncalculated_formula_is_not_taken_for_a_blank(read, refusal):
    formulas = [[*row[:4], "=D2*2", row[5]] for row in CELLS]
    assert "never calculated" in str(refusal(xlsx([HEADER, *formulas])))
    export = read(xlsx([HEADER, formulas[0], *CELLS[1:]]))
    assert export.rows[0].price is None
    assert "never calculated" in export.notes[0].text


def test_a_csv_that_excel_left_in_one_column_is_split(read):
    export = read(xlsx([[], *([line] for line in CLEAN.splitlines()), ["Total;;;;9,99;"]]))
    assert export.rows == ROWS
    assert [note.line for note in export.notes] == [6]
