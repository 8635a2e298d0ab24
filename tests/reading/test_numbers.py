from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from catalog.reading.numbers import read_numbers


def priced(*prices):
    return "sku;description;price\n" + "".join(f"{n};LUVA {n};{p}\n" for n, p in enumerate(prices))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234", "2,50"], ["1234", "2.5"]),
        (["1.234", "2.50"], ["1.234", "2.5"]),
        (["1.234", "0.811"], ["1.234", "0.811"]),
        (["1,234", "1,234.5"], ["1234", "1234.5"]),
        (["1,234", "1234,567"], ["1.234", "1234.567"]),
        (["R$ 1 234,56", "12,00 reais", ",5"], ["1234.56", "12", "0.5"]),
        (["-R$ 1,50", "1,50-", "(1,50)", "−1,50"], ["-1.5"] * 4),
        (["7", "", "-", "R$ -", "NULL"], ["7", None, None, None, None]),
        (["7", "8", "9", "sob consulta", "1E+03", "inf"], ["7", "8", "9", None, None, None]),
    ],
)
def test_the_column_decides_the_mark(read, cells, values):
    assert [row.price for row in read(priced(*cells)).rows] == [v and Decimal(v) for v in values]


@pytest.mark.parametrize(
    "cells", [["12", "105.000"], ["12", "1,250"], ["12", "105.000", "1.050.000"]]
)
def test_a_column_that_does_not_decide_is_refused(refusal, cells):
    error = refusal(priced(*cells))
    assert error.place == "line 3, column 'price'"
    assert cells[1] in error.cause
    assert error.setting.startswith("catalog.decimal")


@pytest.mark.parametrize(("mark", "price"), [("point", 105), ("comma", 105_000)])
def test_the_setting_decides_instead(read, mark, price):
    assert read(priced("105.000"), decimal=mark).rows[0].price == price


def test_a_setting_that_the_column_contradicts_is_refused(refusal):
    assert "decimal point" in refusal(priced("2.50", "27.881"), decimal="comma").cause


def test_a_stray_mark_loses_its_price_and_many_refuse_the_file(read, refusal):
    export = read(priced("2.50", *["3,10"] * 30))
    assert (export.rows[0].price, [note.line for note in export.notes]) == (None, [2])
    assert "mixes" in refusal(priced("2.50", "3,10")).cause


def test_stock_borrows_the_mark_of_prices_only_when_it_shows_none(read, refusal):
    head = "sku;description;price;stock\n"
    assert read(head + "1;LUVA;2,50;1.200\n").rows[0].stock == 1200
    assert read(head + "1;LUVA;2,50;1.25\n").rows[0].stock == 1.25
    assert refusal(head + "1;LUVA;2;1.200\n").setting.startswith("catalog.stock_decimal")


def test_a_column_of_words_is_not_a_price(refusal):
    assert refusal(priced("sim", "não", "3")).setting.startswith("catalog.columns.price")


@given(
    st.lists(st.decimals(-(10**8), 10**8, places=2), min_size=1, max_size=5),
    st.sampled_from(["{:.2f}", "{:,.2f}", "R$ {:,.4f}"]),
    st.booleans(),
)
def test_formatted_amounts_are_read_back_exactly(amounts, form, brazilian):
    marks = str.maketrans(".,", ",.") if brazilian else {}
    cells = [form.format(amount).translate(marks) for amount in amounts]
    assert read_numbers(cells, setting="", place=str, chosen=None).values == amounts


def test_scientific_notation_is_named_since_it_may_have_lost_the_centavos(refusal):
    error = refusal("sku;description;price\n1;PIA;1,35E+03\n2;CAL;1,29E+01\n")
    assert "scientific notation" in error.cause
