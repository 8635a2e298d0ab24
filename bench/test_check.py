"""The check's speed, as a ratio within one run: `pytest bench/test_check.py`."""

from statistics import median

import pytest

from agent.replies.formats import money
from balcao.shop import DEMO, Shop
from bench.workload import milliseconds
from guardrails.check import check
from guardrails.evidence import Evidence, Rows
from units.scanner import tokenize

# Reading the draft's measures is the least that any check must do.
MOST_TIMES_THE_SCANNER = 15


@pytest.fixture(scope="module")
def products():
    return [product for product in Shop.open(DEMO).index.catalog.products if product.price]


def listing(rows):
    lines = (
        f"- {row.name}: {money(row.listed_price)} por {row.unit}"
        + ", sem estoque" * (row.stock is not None and not row.in_stock)
        for row in rows
    )
    draft = "Encontrei estas opções:\n" + "\n".join(lines) + "\n\nQual você prefere?"
    return draft, rows[0].name, Evidence((Rows(rows[0].name, tuple(rows), len(rows)),))


def passing(*case):
    assert check(*case).ok


def test_a_listing_costs_a_bounded_multiple_of_scanning_it(products, capsys):
    cases = [listing(products[at : at + 8]) for at in range(0, 1600, 8)]
    # In turns, since the host's speed can change twofold within a second.
    times = [(milliseconds(passing, *it), milliseconds(tokenize, it[0], True)) for it in cases]
    checking, scanning = map(median, zip(*times, strict=True))
    with capsys.disabled():
        print(f"\neight rows: {checking:.2f} ms, {checking / scanning:.1f} times the scanner")
    assert checking / scanning < MOST_TIMES_THE_SCANNER
