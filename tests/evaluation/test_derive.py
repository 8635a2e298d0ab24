from decimal import Decimal

from agent.settings import AssistantSettings
from balcao.evaluation.cases import Derive
from balcao.evaluation.derive import RULES, derive_cases
from catalog.describe import describe_all
from catalog.product import Row

ROWS = [
    Row("10", "FECHADURA EXTERNA 40MM", "UN", Decimal("59.9"), Decimal(7)),
    Row("11", "CADEADO 30MM", "UN", Decimal(20), Decimal(3)),
    Row("12", "CADEADO LATAO 30MM", "UN", Decimal(25), Decimal(0)),
    Row("13", "CADEADO LATAO 33MM", "UN", None, Decimal(2)),
    Row("14", "ARAME FARPADO", "RL", Decimal(300), Decimal(5)),
]


def derived(rows=ROWS, settings=None, **options):
    derive = Derive(**{"count": 500} | options)
    cases = derive_cases(describe_all(rows), derive, settings or AssistantSettings())
    return {case.id: case for case in cases}


def test_every_rule_yields_cases_and_the_count_is_shared_among_them():
    assert {case.kind for case in derived(count=len(RULES)).values()} == {f"row-{r}" for r in RULES}


def test_the_seed_alone_decides():
    assert list(derived().items()) == list(derived(ROWS[::-1]).items())
    assert derived(seed=2) != derived()


def test_expectations_are_the_rows_own_values():
    cases = derived()
    assert cases["row-follow-up-10"].then[0].figures == (7,)
    assert "fexadura" in cases["row-misspelled-10"].ask
    assert "41" in cases["row-absent-size-10"].ask
    assert cases["row-unpriced-13"].never_says == ("R$",)


def test_a_row_is_not_asked_what_has_no_single_answer():
    cases = derived()
    assert not [name for name in cases if name.endswith("-11")]  # row 12 holds all its words
    assert not {"row-absent-size-14", "row-quantity-14", "row-name-13"} & cases.keys()
    assert "row-follow-up-10" not in derived(settings=AssistantSettings(show_stock_counts=False))


def test_a_derived_case_can_be_a_known_gap():
    assert derived(known_gaps={"row-name-10": "why"})["row-name-10"].known_gap == "why"
