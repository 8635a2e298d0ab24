"""The demo catalogue is what its generator writes, and reads like a shop's export."""

import csv
import runpy
from collections import Counter
from decimal import Decimal

import pytest

from catalog.reading.load import load_catalog
from catalog.tables import DATA, SHIPPED_SYNONYMS
from index.engine import Index
from index.synonym_file import read_synonyms

CATALOG = DATA / "demo" / "catalog.csv"


@pytest.fixture(scope="module")
def generator():
    return runpy.run_path(str(DATA / "demo" / "generate.py"))


@pytest.fixture(scope="module")
def rows():
    with CATALOG.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=";"))


def amount(cell):
    return Decimal(cell.replace(",", ".") or 0)


def test_committed_file_is_the_generators_output(generator):
    # Compared as a boolean, because a diff of 13,312 lines takes pytest minutes to print.
    same = CATALOG.read_text(encoding="utf-8") == generator["render"]()
    assert same, "run: python data/demo/generate.py"


def test_has_13312_distinct_products(rows):
    assert len(rows) == 13_312
    assert len({row["Código"] for row in rows}) == len(rows)
    names = Counter(row["Descrição"] for row in rows)
    assert [name for name, count in names.items() if count > 1] == []


def test_has_over_a_hundred_unit_strings(rows):
    assert len({row["Unidade"] for row in rows}) > 100


@pytest.mark.parametrize(
    ("column", "gaps"), [("Preço de venda", {"", "0,00"}), ("Estoque", {"", "0", "-2"})]
)
def test_has_every_kind_of_gap_in_a_minority_of_rows(rows, column, gaps):
    found = [row[column] for row in rows if amount(row[column]) <= 0]
    assert set(found) == gaps
    assert len(found) < len(rows) / 4


def test_most_rows_have_a_valid_barcode_of_their_own(rows):
    codes = [row["Código de barras"] for row in rows if row["Código de barras"]]
    assert len(set(codes)) == len(codes) > len(rows) * 0.75
    for code in codes:
        assert len(code) == 13
        assert (sum(map(int, code[::2])) + 3 * sum(map(int, code[1::2]))) % 10 == 0


def test_sells_one_four_stage_pump_that_states_no_voltage(rows):
    (pump,) = [row for row in rows if "4 EST 2CV" in row["Descrição"]]
    assert pump["Descrição"].replace(" - ", " ").endswith("MULTIESTAGIO 4 EST 2CV SCHNEIDER")
    assert amount(pump["Preço de venda"]) > 0
    assert amount(pump["Estoque"]) > 0


def test_a_family_expands_by_size_wording_and_brand(generator):
    family = ["<BALDE|LATA> {1L|2L|4L@GL *4}", "UN", "10", "ALFA, BETA", ""]
    items = list(generator["expand"](family, "TINTAS"))
    assert [(item.name, item.unit) for item in items[:3]] == [
        ("BALDE 1L", "UN"),
        ("LATA 2L", "UN"),
        ("BALDE 4L", "GL"),
    ]
    assert [item.brand for item in items] == ["ALFA"] * 3 + ["BETA"] * 3
    assert [item.price / items[3].price for item in items[3:]] == pytest.approx([1, 2, 4])


def test_every_shipped_synonym_matches_a_row():
    index = Index(load_catalog(CATALOG).catalog, read_synonyms(SHIPPED_SYNONYMS))
    assert sorted({synonym.means for synonym in index.dead_synonyms}) == []
