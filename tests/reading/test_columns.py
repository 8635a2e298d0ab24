import pytest

from catalog.reading.settings import ColumnNames


def export_with(*headings):
    """Return an export in which each further column holds its own number, from 1."""
    values = range(1, len(headings) + 1)
    return f"Código;Descrição;{';'.join(headings)}\nA;LUVA;{';'.join(map(str, values))}\n"


@pytest.mark.parametrize(
    ("header", "fields"),
    [
        ("CODPROD;DESCRICAO;EMBALAGEM;PREÇO_VENDA;", "sku description unit price -"),
        ("B1_COD;B1_DESC;B1_UM;B1_CUSTD;B1_PRV1;B2_QATU", "sku description unit - price stock"),
        ("CODPROD;DESCRPROD;CODVOL;MARCA;ATIVO", "sku description unit brand active"),
        ("ID;Código (SKU);Descrição;Preço;Valor IPI fixo", "- sku description price -"),
        ("Cód.;Produto;Un.;Vlr. Unit. (R$);Qtd. em estoque", "sku description unit price stock"),
        ("Produto;Descrição;Unidade de venda;Venda", "sku description unit price"),
        ("codigoProduto;nomeProduto;precoVenda;estoqueMinimo", "sku description price -"),
        ("Ref;Nome;Cód. de barras;Grupo;Inativo", "sku description barcode category inactive"),
    ],
)
def test_usual_headings_are_known(read, header, fields):
    pairs = list(zip(fields.split(), header.split(";"), strict=True))
    row = ";".join("0" if field == "inactive" else "1" for field, _ in pairs)
    assert read(f"{header}\n{row}\n").columns == {f: name for f, name in pairs if f != "-"}


SECRETS = [
    "Preço de custo",
    "PCUSTO",
    "vlrCusto",
    "Preço de compra",
    "Custo médio",
    "B1_CUSTD",
    "Preço fornecedor",
    "Margem %",
    "Markup",
    "Unit cost",
    "Preço de fábrica",
    "Fornecedor",
]


@pytest.mark.parametrize("heading", SECRETS)
def test_a_secret_column_is_never_taken_for_the_price(read, heading):
    assert read(export_with(heading)).rows[0].price is None
    assert read(export_with(heading, "Preço")).rows[0].price == 2


@pytest.mark.parametrize("field", ColumnNames.model_fields)
def test_no_setting_loads_a_secret_column(refusal, field):
    for heading in SECRETS:
        assert "never loaded" in refusal(export_with(heading), columns={field: heading}).cause


@pytest.mark.parametrize(
    "header",
    [";;Custo;Venda\nCódigo;Descrição;Preço;Preço", "Código;Descrição;Preço;\n;;Custo;Venda"],
)
def test_a_cost_named_on_the_headers_other_row_is_still_a_cost(read, header):
    assert read(f"{header}\nA;LUVA;1;2\n").rows[0].price == 2


@pytest.mark.parametrize(
    "other", ["Preço promocional", "Preço mínimo de venda", "Valor total", "Origem do preço"]
)
def test_columns_about_the_price_are_not_candidates(read, other):
    assert read(export_with(other, "Preço")).rows[0].price == 2


@pytest.mark.parametrize(
    "pair",
    [
        ("Preço varejo", "Preço atacado"),
        ("Preço", "Preço de venda"),
        ("PRECO1", "PRECO2"),
        ("Valor à vista", "Valor a prazo"),
    ],
)
def test_the_owner_chooses_between_two_prices(read, refusal, pair):
    error = refusal(export_with(*pair))
    assert error.place == "line 1"
    assert error.setting == f'catalog.columns.price to "{pair[0]}" or "{pair[1]}"'
    assert read(export_with(*pair), columns={"price": pair[1]}).rows[0].price == 2


def test_a_lone_price_that_may_be_a_cost_needs_the_owners_word(read, refusal):
    export = export_with("Preço médio")
    assert "cannot tell" in refusal(export).cause
    assert read(export, columns={"price": "preco medio"}).rows[0].price == 1
    assert read(export, columns={"price": ""}).rows[0].price is None


def test_unknown_headings_are_mapped_by_setting(read, refusal):
    export = "Chave;Texto;Etiqueta\nA;LUVA;2,50\n"
    assert '"Chave" or "Texto" or "Etiqueta"' in refusal(export).cause
    [row] = read(export, columns={"sku": "Chave", "description": "Texto", "price": "Etiqueta"}).rows
    assert (row.sku, row.description, row.price) == ("A", "LUVA", 2.5)


def test_a_mapped_heading_that_left_the_export_is_an_error(refusal):
    error = refusal(export_with("Preço"), columns={"price": "Preço balcão"})
    assert "no column is headed 'Preço balcão'" in error.cause


def test_a_currency_sign_makes_a_heading_an_amount(read):
    export = read("Ref.;Nome;Emb.;R$ Unit.;Estoque R$;Saldo\n1;CAL;SC;9,90;99,00;10\n")
    found = [export.columns[field] for field in ("unit", "price", "stock")]
    assert found == ["Emb.", "R$ Unit.", "Saldo"]


@pytest.mark.parametrize(
    ("heading", "cells", "sales"),
    [
        ("Qtd. vendida", ["1.200", "3,5", "", "muito"], [1200, 3.5, None, None]),
        ("Curva ABC", ["A", "b", "Classe C", "-"], [3, 2, 1, None]),
    ],
)
def test_sales_are_read_from_a_quantity_or_a_class(read, heading, cells, sales):
    lines = [f"{at};LUVA {at};2,50;{cell}\n" for at, cell in enumerate(cells)]
    rows = read(f"Código;Descrição;Preço;{heading}\n{''.join(lines)}").rows
    assert [(row.price, row.sales) for row in rows] == [(2.5, sold) for sold in sales]
