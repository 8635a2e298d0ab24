"""Exports as ERPs and web shops really lay them out."""

import io
import re

import openpyxl
import pytest
from odf import opendocument, table

from catalog.reading.faults import NoteKind
from catalog.reading.preview import preview
from catalog.reading.settings import CatalogSettings
from tests.reading.exports import CELLS, CLEAN, HEADER, ROWS
from tests.reading.test_workbooks import ods, saved, xlsx

FAMILY = "Código;Descrição;Un;Preço;Situação;Código Pai\nF;LUVA ROSCAVEL;PC;2,00;{};\n"
NO_HEADER = (
    ";Hidráulica;;\n5.01;SIFAO 1,5 X 1,25;6,10;11,40\n5.02;RALO 0,10;3,00;7,25\n;Elétrica;;\n"
)


def offers(export):
    return [(row.sku, row.description, row.price and float(row.price)) for row in export.rows]


def kinds(export):
    return [note.kind for note in export.notes]


@pytest.mark.parametrize(
    ("own", "name"),
    [
        ("Bitola:1/2", "LUVA ROSCAVEL 1/2"),
        ('"Cor:BRANCA;Bitola:1 1/4"', "LUVA ROSCAVEL BRANCA 1 1/4"),
        ('"Largura:30;Altura:40"', "LUVA ROSCAVEL Largura 30 Altura 40"),
        ("Com anel:Não", "LUVA ROSCAVEL SEM anel"),
        ("", "LUVA ROSCAVEL"),
        ("AZUL", "LUVA ROSCAVEL AZUL"),
        ("LUVA ROSCAVEL Bitola:2", "LUVA ROSCAVEL 2"),
        ("LUVA ROSC. 3/8", "LUVA ROSC. 3/8"),
    ],
)
def test_a_variation_is_named_after_its_parent_which_is_not_sold(read, own, name):
    export = read(FAMILY.format("Ativo") + f"F1;{own};;9,50;Ativo;F\n")
    assert offers(export) == [("F1", name, 9.5)]
    assert (export.rows[0].unit, kinds(export)) == ("PC", [NoteKind.PARENT])


def test_a_variation_never_takes_its_parents_price(read):
    assert offers(read(FAMILY.format("") + "F1;Bitola:1;;;;F\n")) == [
        ("F1", "LUVA ROSCAVEL 1", None)
    ]


def test_variations_go_with_a_withdrawn_blocked_or_absent_parent(read):
    others = "F1;Bitola:1;;9,50;;F\nG1;Cor:AZUL;;3,00;;G\nH;TRENA;;8,00;;H\nI;NIVEL;;7,00;;0\n"
    for export in read(FAMILY.format("Inativo") + others), read(FAMILY + others, blocked=["F"]):
        assert [row.sku for row in export.rows] == ["H", "I"]
        assert NoteKind.NO_PARENT in kinds(export)


REPORT = """\
Loja;;;;;;;;;
Cód.;;Descrição;;Custo;;;Preço;;
71;SIFAO;;;;4,10;;;9,90;
72;RALO;;;;2,00;;;5,50;
Página 1 de 2;Loja;;;;;;;;
Cód.;;;Descrição;;;Custo;;;Preço
73;;BOIA;;;7,00;;;15,00;
"""


def test_a_paged_report_is_read_beside_its_headings(read):
    expected = [("71", "SIFAO", 9.9), ("72", "RALO", 5.5), ("73", "BOIA", 15)]
    assert offers(read(REPORT)) == expected
    assert offers(read(xlsx([line.split(";") for line in REPORT.splitlines()]))) == expected


def test_a_letter_cannot_load_a_cost_that_stands_beside_its_heading(refusal):
    assert "never loaded" in refusal(REPORT, columns={"price": "F"}).cause


def test_a_shift_that_may_put_the_cost_under_the_price_is_refused(read, refusal):
    report = "Código;Nome;;Custo;;Preço;;\n1;SIFAO;;;;4,10;;9,90\n2;RALO;;;;2,00;;5,50\n"
    assert refusal(report).setting == "catalog.columns.price by letter"
    assert offers(read(report, columns={"price": "H"}))[0] == ("1", "SIFAO", 9.9)


def test_an_empty_price_column_does_not_take_its_neighbours_values(read):
    export = read("Código;Nome;Preço;Marca;Peso;\n1;SIFAO;;ACME;;4,10\n2;RALO;;ACME;;2,00\n")
    assert [row.price for row in export.rows] == [None, None]


def test_without_a_header_the_advice_loads_the_file(read, refusal):
    advice = dict(re.findall(r'columns\.(\w+) to "(\w)"', refusal(NO_HEADER).setting))
    export = read(NO_HEADER, columns=advice)
    assert offers(export) == [("5.01", "SIFAO 1,5 X 1,25", 11.4), ("5.02", "RALO 0,10", 7.25)]
    assert export.columns == {"sku": "A", "description": "B", "price": "D"}


def test_letters_also_choose_under_headings_but_never_a_cost(read, refusal):
    letters = {"sku": "a", "description": "B", "price": "C"}
    assert offers(read("Chave;Texto;Etiqueta\n1;CAL;2,50\n", columns=letters)) == [
        ("1", "CAL", 2.5)
    ]
    assert "never loaded" in refusal("Chave;Texto;Custo\n1;CAL;2,50\n", columns=letters).cause
    assert read(CLEAN, columns={"price": "E"}).rows == ROWS


def test_produto_is_the_code_beside_a_longer_heading_for_the_name(read):
    export = read("Produto;Descrição técnica do item;Preço\n9;PORCA;1,50\n")
    assert offers(export) == [("9", "PORCA", 1.5)]


def test_one_error_names_everything_that_is_missing_in_both_languages(refusal):
    error = refusal("Chave;Texto;Preço varejo;Preço atacado\n1;CAL;2,50;2,00\n")
    assert re.findall(r"columns\.(\w+)", error.setting) == ["description", "sku", "price"]
    assert error.for_owner.startswith("Linha 1: ")
    assert all(word in error.for_owner for word in ("descrição", "código", "preço"))


def test_an_export_without_codes_loads_as_the_advice_says(read, refusal):
    export = "Descrição;Preço\nCAL;2,50\n"
    assert "the description's" in refusal(export).setting
    assert offers(read(export, columns={"sku": "Descrição"})) == [("CAL", "CAL", 2.5)]


def test_products_on_several_sheets_are_joined_and_other_lists_left_out(read):
    export = read(
        xlsx(
            [HEADER, *CELLS[1:]],
            Conexões=[HEADER[::-1], CELLS[0][::-1]],
            Clientes=[["Código", "Nome"], [1, "Construtora"]],
            Inativos=[HEADER, [5, "CAL", "SC", 1, 2, 3]],
        )
    )
    assert export.rows == ROWS
    assert [(note.sheet, note.kind) for note in export.notes] == [
        ("Clientes", NoteKind.OTHER_SHEET),
        ("Inativos", NoteKind.OTHER_SHEET),
    ]


@pytest.mark.parametrize(
    ("heading", "on_sale", "draft"),
    [("Publicado", "1", "-1"), ("Published", "1", "0"), ("Status", "active", "draft")],
)
def test_drafts_are_not_offered(read, heading, on_sale, draft):
    export = read(f"SKU,Nome,{heading}\n1,CAL,{on_sale}\n2,COLA,{draft}\n")
    assert ([row.sku for row in export.rows], kinds(export)) == (["1"], [NoteKind.INACTIVE])


def test_minus_one_still_means_active_in_an_old_database(read):
    assert len(read("SKU,Nome,Ativo\n1,CAL,-1\n").rows) == 1


def test_hidden_rows_are_loaded_with_a_note(read):
    excel = openpyxl.load_workbook(io.BytesIO(xlsx([HEADER, *CELLS], Capa=[["Leia"]])))
    excel["Sheet"].row_dimensions[3].hidden = True
    libre = opendocument.load(io.BytesIO(ods([HEADER, *CELLS])))
    libre.getElementsByType(table.TableRow)[2].setAttribute("visibility", "filter")
    for export in map(read, map(saved, [excel, libre])):
        assert export.rows == ROWS
        assert [(note.line, note.kind) for note in export.notes] == [(3, NoteKind.HIDDEN)]


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("<p class='x'>TUBO<br/>1/2&#34;</p>", 'TUBO 1/2"'),
        ("<STRONG>A&CCEDIL;O</STRONG>&NBSP;", "AÇO"),
        ("FIO 4MM<sup>2</sup> P&amp;amp;B", "FIO 4MM2 P&B"),
        ("FURADEIRA B&D <500W> R&REGULAVEL", "FURADEIRA B&D <500W> R&REGULAVEL"),
    ],
)
def test_html_leaves_names(read, written, name):
    assert read(f"sku,description\n1,{written}\n").rows[0].description == name


def test_a_preview_shows_rows_and_guesses_but_no_cost():
    shown = preview(CLEAN.encode(), rows=1)
    assert [column.cells for column in shown.columns[3:5]] == [("",), ("1,15",)]
    assert (shown.guesses["price"], shown.products, shown.error) == ("E", 3, None)


@pytest.mark.parametrize("export", [NO_HEADER, REPORT])
def test_a_previews_guesses_load_the_file(export):
    guesses = preview(export.encode()).guesses
    assert preview(export.encode(), CatalogSettings(columns=guesses)).products >= 2
