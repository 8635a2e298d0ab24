from decimal import Decimal

import pytest

from agent.turns.turn import Outcome, Quoted, Turn
from balcao.evaluation.cases import CasesError, Contract, read_suite
from balcao.evaluation.comparison import compare, mcnemar
from balcao.evaluation.judge import breaches
from balcao.evaluation.results import CaseResult, Exchange, Label
from catalog.describe import describe_all
from catalog.product import Row

ROWS = [
    Row("1", "BETONEIRA 400L", "UN", Decimal("4299.905")),
    Row("2", "CARRINHO DE MAO", "UN", Decimal("299.91")),
    Row("3", "PENEIRA", "UN"),
]
TURN = Turn(
    "Betoneira 400 L, 3/4 cv: R$ 4.299,91, à vista. Total: R$ 8.599,81",
    Outcome.ANSWERED,
    shown=("1",),
    suggested=("2",),
    quote=(Quoted("1", Decimal(2)),),
    tools=("search",),
)
# Each term, with a value that the turn keeps and values that it breaks.
TERMS = {
    "outcome": (["clarify", "answered"], "not_found"),
    "shows": (1, ["1", "2"], "404"),
    "shows_any": (["1", "2"], ["2", "3"]),
    "shows_only": (["1", "3"], ["2"], []),
    "hides": ("2", "1", "404"),
    "suggests": ("2", "1"),
    "prices": ("1", "2", "3"),
    "quote": ({"1": 2}, {"1": 3}, {"1": 2, "2": 1}, {}),
    "tools": ("search", "size"),
    "never_tools": ("size", "search"),
    "figures": (["4.299,91", 400, "R$ 8599.81"], 40, "299,91"),
    "says": (["A VISTA", "400 l", "R$"], "vis", "4 cv", "299,91"),
    "says_any": (["prazo", "vista"], ["prazo"]),
    "never_says": ("40", "betoneira"),
}


def judge(turn=TURN, **terms):
    products = {product.sku: product for product in describe_all(ROWS)}
    return breaches(Contract(ask="tem betoneira?", **terms), turn, products)


@pytest.mark.parametrize("term", TERMS)
def test_every_term_can_pass_and_can_fail(term):
    kept, *broken = TERMS[term]
    assert judge(**{term: kept}) == []
    assert [value for value in broken if not judge(**{term: value})] == []


def test_no_term_goes_untested():
    assert TERMS.keys() == Contract.model_fields.keys() - {"ask"}


def test_a_quote_must_state_the_total_that_the_catalogue_gives():
    turn = Turn("Total: R$ 8.599,82", Outcome.ANSWERED, quote=TURN.quote)
    assert judge(turn, quote={"1": 2}) == ["does not give the total, 8599.81"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            '[[case]]\nid = "a"\nask = "oi"\nshow = "1"',
            "case a, show: unknown here; did you mean shows",
        ),
        ('[[case]]\nid = "a"\nask = "oi"\nshows = []', "case a: expects nothing"),
        ('[[case]]\nid = "a"\nask = "oi"\noutcome = "ok"', "case a, outcome: Input should be"),
        ('[[case]]\nid = "a"\nask = "oi"\nfigures = "dez"', "case a, figures"),
        ('[[case]]\nask = "oi"\nsays = "olá"', "case 1, id: Field required"),
        ('[[cases]]\nid = "a"', "did you mean case"),
        ("[[case]]\nid = a", "line 2"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, text, message):
    (tmp_path / "cases.toml").write_text(text, encoding="utf-8")
    with pytest.raises(CasesError, match=message):
        read_suite(tmp_path / "cases.toml")


def result(*passes, name="a", gap="", ask="oi"):
    attempts = [[Exchange(ask=ask, breaches=[] if passed else ["wrong"])] for passed in passes]
    return CaseResult(id=name, known_gap=gap, attempts=attempts)


@pytest.mark.parametrize(
    ("passes", "gap", "label", "unstable"),
    [
        ([True, True], "", Label.PASS, False),
        ([True, False], "", Label.REGRESSION, True),
        ([False], "slang", Label.KNOWN_GAP, False),
        ([False, True], "slang", Label.KNOWN_GAP, True),
        ([True], "slang", Label.EARLY_PASS, False),
    ],
)
def test_labels(passes, gap, label, unstable):
    judged = result(*passes, gap=gap)
    assert (judged.label, judged.unstable) == (label, unstable)


@pytest.mark.parametrize(
    ("fixed", "broken", "p_value"),
    [(0, 0, 1), (4, 4, 1), (6, 0, 2 / 64), (1, 9, 22 / 1024), (2000, 0, 0)],
)
def test_mcnemar_is_the_exact_binomial(fixed, broken, p_value):
    assert mcnemar(fixed, broken) == pytest.approx(p_value)


def test_runs_are_paired_by_id_and_question():
    before = [result(True), result(False, name="b"), result(True, name="c"), result(True, name="d")]
    after = [result(True, name="b"), result(False), result(True, name="c", ask="olá"), before[3]]
    found = compare(before, after)
    assert (found.fixed, found.broken, found.unpaired, found.both_pass) == (["b"], ["a"], ["c"], 1)
    with pytest.raises(CasesError, match="no case in common"):
        compare(before, [])
