from decimal import Decimal
from pathlib import Path

import pytest

from catalog.reading.faults import CatalogError, NoteKind
from catalog.reading.load import load_catalog, read_export
from tests.reading.exports import CLEAN

SHARED = Path(__file__).parents[3] / "shared"
HEAD = "sku;description;price;stock\n"


def found(export):
    return [(note.line, note.kind, note.skipped) for note in export.notes]


@pytest.mark.parametrize(
    ("heading", "on_sale", "withdrawn"),
    [
        ("Situação", "Ativo", "Inativo"),
        ("Situação", "", "Excluído"),
        ("ATIVO", "S", "N"),
        ("Ativo", "1", "0"),
        ("Inativo", "Não", "Sim"),
        ("B1_MSBLQL", "2", "1"),
    ],
)
def test_a_column_withdraws_a_row(read, heading, on_sale, withdrawn):
    export = read(f"sku;description;{heading}\n1;LUVA;{on_sale}\n2;TE;{withdrawn}\n")
    assert [row.sku for row in export.rows] == ["1"]
    assert found(export) == [(3, NoteKind.INACTIVE, True)]


def test_an_unknown_status_is_not_offered(read, refusal):
    head = "sku;description;status\n"
    assert found(read(head + "1;LUVA;ativo\n2;TE;revisar\n")) == [
        (3, NoteKind.UNKNOWN_STATUS, True)
    ]
    assert refusal(head + "2;TE;revisar\n").setting.startswith("catalog.columns.active")


def test_a_name_withdraws_a_row(read):
    export = read(
        HEAD + "1;(inativo) LUVA;1;1\n2;TE 25 INATIVA;1;1\n3;INATIVADOR DE FERRUGEM;1;1\n"
    )
    assert [row.sku for row in export.rows] == ["3"]


def test_blocked_codes_match_with_or_without_leading_zeros(read):
    assert [row.sku for row in read(CLEAN, blocked=[71, "a-73"]).rows] == ["0072"]


def test_a_brand_called_total_is_not_a_total(read):
    assert len(read(HEAD + "1;TOTAL ALICATE 8;30;1\nTOTAL-2;TRENA;9;1\n3;Total:;39;2\n").rows) == 2


def test_a_repeated_code_keeps_only_what_its_rows_agree_on(read):
    export = read(HEAD + "1;LUVA;2;5\n1;LUVA;3;5\n2;TE;4;1\n2;TE;4;9\n3;CAP;6;1\n3;PIA;90;1\n")
    assert [(row.description, row.price, row.stock) for row in export.rows] == [
        ("LUVA", None, 5),
        ("TE", 4, None),
        ("CAP", 6, 1),
    ]
    assert found(export) == [(line, NoteKind.REPEATED_CODE, True) for line in (3, 5, 7)]


def test_rows_that_look_wrong_are_noted_with_their_line(read):
    export = read(
        HEAD + "1;LUVA 25;2;5\n2;Luva  25;3;5\n3;TE;0,01;1\n4;CAP;1;-2\n5;PIA;1;muito\n"
        f";RALO;1;1\n6;;1;1\n7,89123E+12;BOIA;1;1\n8;{'A' * 3000};1;1\n"
    )
    assert found(export) == [
        (3, NoteKind.SAME_NAME, False),
        (4, NoteKind.TINY_PRICE, False),
        (5, NoteKind.NEGATIVE_STOCK, False),
        (6, NoteKind.BAD_STOCK, False),
        (7, NoteKind.NO_CODE, True),
        (8, NoteKind.NO_DESCRIPTION, True),
        (9, NoteKind.DAMAGED_CODE, True),
        (10, NoteKind.TOO_LONG, True),
    ]


def test_barcodes_are_whole_or_absent(read):
    cells = ["7 891 000 000 010", "７891000000010.0", "7,891E+12", "SEM GTIN"]
    rows = read(
        "sku;description;ean\n" + "".join(f"{n};TE;{c}\n" for n, c in enumerate(cells))
    ).rows
    assert [row.barcode for row in rows] == ["7891000000010", "7891000000010", "", ""]


def test_terminal_codes_do_not_survive_in_a_name(read):
    assert read(HEAD + "1;\x1b[31mLU\u200bVA\x1b[0m\0;1;1\n").rows[0].description == "LUVA"


def test_bad_prices_and_stock_are_no_offer(tmp_path):
    path = tmp_path / "export.csv"
    path.write_text(HEAD + "1;LUVA;;\n2;TE;0;0\n3;CAP;-2;-2\n4;PIA;0,004;1\n5;RALO;4,435;2\n")
    assert [(p.price, p.stock) for p in load_catalog(path).catalog.products] == [
        (None, None),
        (None, 0),
        (None, 0),
        (None, 1),
        (Decimal("4.435"), 2),
    ]


def test_the_version_follows_loaded_values_only(tmp_path):
    def version(text):
        (tmp_path / "export.csv").write_text(text, encoding="utf-8")
        return load_catalog(tmp_path / "export.csv").catalog.version

    assert version(CLEAN) == version(CLEAN.replace("0,40", "0,55").replace(";", "\t"))
    assert version(CLEAN) != version(CLEAN.replace("1,15", "1,16"))


@pytest.mark.skipif(not SHARED.is_dir(), reason="the real exports in ../shared are absent")
def test_real_exports():
    exports = SHARED / "exports"
    workbook = read_export(exports / "sinapi.xlsx").rows
    text = read_export(SHARED / "catalogs" / "sinapi.csv").rows
    assert len(workbook) == 4839
    assert {r.sku: (r.unit, r.price) for r in workbook} == {r.sku: (r.unit, r.price) for r in text}
    assert len(read_export(exports / "omie_produtos.csv").rows) == 4
    refused = {
        "bling_header": "no products",
        "tiny_header": "no products",
        "pos_excel_damaged": "ambiguous",
    }
    for name, cause in refused.items():
        with pytest.raises(CatalogError, match=cause):
            read_export(exports / f"{name}.csv")


def test_ruled_lines_and_group_titles_are_not_products(read):
    export = read("Código;Nome;Preço\n-----;-----;-----\nGrupo:;TINTAS;\n1;CAL;9,90\n")
    assert [row.sku for row in export.rows] == ["1"]
    assert [note.kind for note in export.notes] == [NoteKind.NOT_A_PRODUCT] * 2
