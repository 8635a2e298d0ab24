import csv
import io
import unicodedata
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.reading import source
from catalog.reading.delimited import SEPARATORS, Splitter
from catalog.reading.faults import CatalogError, IncompleteFileError, NoteKind
from catalog.reading.load import read_export
from tests.reading.exports import CELLS, CLEAN, HEADER, ROWS

HEAD, *LINES = CLEAN.splitlines(keepends=True)


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


VARIANTS = {
    **{
        encoding: CLEAN.encode(encoding)
        for encoding in (
            "utf-8",
            "utf-8-sig",
            "utf-16",
            "utf-16-le",
            "utf-16-be",
            "cp1252",
            "cp850",
            "mac_roman",
        )
    },
    "two encodings": HEAD.encode() + "".join(LINES).encode("cp1252"),
    "encoded twice": CLEAN.encode().decode("latin-1"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "mac line ends": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "dos end mark": CLEAN + "\x1a",
    "tabs": CLEAN.replace(";", "\t"),
    "pipes": CLEAN.replace(";", "|"),
    "commas and points": written([HEADER, *CELLS]),
    "all quoted": written([HEADER, *CELLS], delimiter=";", quoting=csv.QUOTE_ALL),
    "unescaped inch mark in quotes": CLEAN.replace("NIPLE", '"NIPLE').replace("BRANCO", 'BRANCO"'),
    "padded": CLEAN.replace(";", " ; "),
    "trailing separator": CLEAN.replace("\n", ";\n"),
    "trailing separator on rows only": HEAD + "".join(LINES).replace("\n", ";\n"),
    "separator hint": "sep=;\n" + CLEAN,
    "titles": "Relatório de produtos, por código\nFornecedor: todos;Filial 1\n\n" + CLEAN,
    "totals": CLEAN + ";TOTAL GERAL;;1.839,30;2.479,65;1.243,5\nTotal de itens: 3",
    "footer": CLEAN + "Emitido em 03/02/2027",
    "empty rows": CLEAN.replace("\n", "\n\n;;;;;\n  \n"),
    "header on each page": HEAD + LINES[0] + HEAD + LINES[1] + LINES[2],
    "currency": CLEAN.replace(";2.349,50", ";R$\xa02.349,50").replace(";129", ";R$129,00"),
    "protected zeros": CLEAN.replace("0071", '="0071"').replace("0072", "'0072"),
    "reversed columns": written([row[::-1] for row in [HEADER, *CELLS]]),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_every_way_of_saving_gives_the_same_rows(read, name):
    assert read(VARIANTS[name]).rows == ROWS


def test_a_closing_inch_mark_does_not_swallow_the_next_row(read):
    rows = read('sku;description;price\n1;"NIPLE 1/2"";1,15\n2;NIPLE 3/4";2,30\n').rows
    assert [(row.description, row.price) for row in rows] == [
        ('NIPLE 1/2"', Decimal("1.15")),
        ('NIPLE 3/4"', Decimal("2.30")),
    ]


def test_a_quote_that_never_closes_costs_no_row(read):
    rows = read('sku;description;price\n1;"NIPLE;1,15\n2;LUVA;2,30\n3;"TE";4\n').rows
    assert [row.price for row in rows] == [Decimal("1.15"), Decimal("2.3"), 4]


def test_lines_are_counted_through_titles_and_cells_of_several_lines(read):
    export = read('Lista\n\nsku;description;price\n1;"NIPLE\nBRANCO";1,15\n\n2;LUVA;-3\n')
    assert export.rows[0].description == "NIPLE BRANCO"
    assert [(note.line, note.kind) for note in export.notes] == [(7, NoteKind.BAD_PRICE)]


@given(
    st.lists(st.lists(st.text('ab1 ";,|\t', max_size=6), min_size=2, max_size=4), max_size=4),
    st.sampled_from(SEPARATORS),
)
def test_well_formed_text_splits_as_the_csv_module_wrote_it(rows, separator):
    text = written(rows, delimiter=separator, lineterminator="\n")
    assert [cells for _, cells in Splitter(separator).records(text)] == rows


def test_a_stray_separator_cannot_move_the_cost_under_the_price(read):
    export = read(CLEAN + "74;LUVA; LISA;PC;7,77;15,00;\n")
    assert export.rows == ROWS
    assert [(note.line, note.kind) for note in export.notes] == [(5, NoteKind.MISALIGNED)]
    assert "7,77" not in export.notes[0].text


def test_a_missing_separator_cannot_move_the_stock_under_the_price(read):
    whole = "".join(f"{n};LUVA {n};PC;1;2;3\n" for n in range(10))
    export = read(HEAD + whole + "99;LUVA PC;1;2;300\n")
    assert "99" not in [row.sku for row in export.rows]


def test_unquoted_decimal_commas_between_commas_are_refused(refusal):
    error = refusal("sku,description,price,stock\n1,LUVA,2,50,10\n2,TE,3,10,4\n")
    assert (error.place, "do not fit the header" in error.cause) == ("line 2", True)


def test_rows_may_leave_out_their_last_empty_cells(read):
    rows = read("sku;description;price;stock\n1;LUVA;2,5;3\n2;TE;4\n3;CAP\n").rows
    assert [(row.price, row.stock) for row in rows] == [(2.5, 3), (4, None), (None, None)]


@pytest.mark.parametrize(
    "content",
    [b"", CLEAN[:-10], CLEAN[:-30], CLEAN + "74", CLEAN.encode("utf-16")[:-1], CLEAN + "\0" * 64],
    ids=["empty", "in the price", "in the name", "in the code", "in a character", "preallocated"],
)
def test_a_half_written_file_is_told_apart(refusal, content):
    assert isinstance(refusal(content), IncompleteFileError)


def test_a_cut_in_the_last_cell_shows_only_as_a_missing_line_break(read):
    assert (read(CLEAN).terminated, read(CLEAN[:-3]).terminated) == (True, False)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<html><table><tr><td>Código</td></tr></table></html>", "HTML"),
        ('[{"sku": "1"}]', "JSON"),
        ("%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\x02", "not a text file"),
        (HEAD, "no products"),
    ],
)
def test_other_files_are_named_for_what_they_are(refusal, content, cause):
    assert cause in refusal(content).cause


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(CatalogError, match=r"absent\.csv: no such file"):
        read_export(tmp_path / "absent.csv")
    with pytest.raises(CatalogError, match="a folder"):
        read_export(tmp_path)


@pytest.mark.parametrize(
    ("limit", "value"), [("MAX_FILE_BYTES", 99), ("MAX_ROWS", 3), ("MAX_CELLS", 9)]
)
def test_files_past_a_limit_are_refused(refusal, monkeypatch, limit, value):
    monkeypatch.setattr(source, limit, value)
    assert "limit of" in refusal(CLEAN).cause


def test_damaged_bytes_give_rows_or_a_catalog_error(read):
    @given(st.integers(0, len(CLEAN)), st.integers(0, 20), st.binary(max_size=8))
    def damage(at, length, junk):
        data = CLEAN.encode()
        try:
            assert read(data[:at] + junk + data[at + length :]).rows
        except CatalogError as error:
            assert error.path and error.cause

    damage()
