import json
from itertools import cycle

import pytest
from click.testing import CliRunner

from agent.assistant import Assistant
from agent.turns.turn import Outcome, Turn
from balcao.cli import cli
from balcao.evaluation.judge import named_codes
from balcao.evaluation.suite import gather_cases, own_files
from balcao.shop import DEMO, Shop

CATALOG = (
    "sku,description,unit,price,stock\n7,MARTELO UNHA 27MM,UN,39.90,12\n8,SERROTE,UN,45.00,3\n"
)
CASES = """
[[case]]
id = "hammer"
ask = "tem martelo?"
prices = 7
then = [{ ask = "quero 2", quote = { 7 = 2 } }]

[[case]]
id = "saw"
ask = "quanto custa o serrote?"
figures = "45,00"
known_gap = "was misread once"

[[case]]
id = "drill"
ask = "tem furadeira?"
outcome = "answered"
known_gap = "not carried yet"
"""


@pytest.fixture
def evaluate(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "balcao.toml").write_text('[catalog]\nfile = "rows.csv"', encoding="utf-8")
    (tmp_path / "rows.csv").write_text(CATALOG, encoding="utf-8")
    (tmp_path / "cases.toml").write_text(CASES, encoding="utf-8")
    return lambda *args: CliRunner().invoke(cli, ["eval", *args])


def labels(result):
    return [json.loads(line)["label"] for line in result.stdout.splitlines()]


def test_the_shops_own_cases_run_and_leave_traces_but_no_offers(evaluate, tmp_path):
    result = evaluate("--json")
    assert (result.exit_code, labels(result)) == (0, ["PASS", "EARLY PASS", "KNOWN GAP"])
    kept = (path for path in (tmp_path / "state").rglob("*") if path.is_file())
    (saved,) = (path for path in kept if "catalog" not in path.parts)
    assert saved.read_text(encoding="utf-8") == result.stdout
    assert json.loads(result.stdout.splitlines()[0])["attempts"][0][0]["trace"]


def test_a_regression_fails_and_a_comparison_names_it(evaluate, tmp_path):
    evaluate("--save", "before.jsonl")
    (tmp_path / "rows.csv").write_text(CATALOG.replace("MARTELO", "ALICATE"), encoding="utf-8")
    result = evaluate("--save", "after.jsonl")
    assert result.exit_code == 1
    assert "REGRESSION  hammer" in result.stdout
    assert "does not give the price of 7" in result.stdout
    assert "broken   hammer" in evaluate("--compare", "before.jsonl", "after.jsonl").stdout


def test_repeats_expose_opposite_answers(evaluate, monkeypatch):
    turns = cycle([Turn("Temos.", Outcome.ANSWERED), Turn("Não temos.", Outcome.NOT_FOUND)])
    monkeypatch.setattr(Assistant, "reply", lambda *_: next(turns))
    text = evaluate("--only", "drill", "-k", "3").stdout
    assert all(fact in text for fact in ("passed 2 of 3", "UNSTABLE", "Temos.", "Não temos."))


def test_a_crash_is_a_regression_and_the_run_goes_on(evaluate, monkeypatch):
    monkeypatch.setattr(Assistant, "reply", lambda *_: 1 / 0)
    assert labels(evaluate("--json")) == ["REGRESSION", "KNOWN GAP", "KNOWN GAP"]


def test_without_cases_they_come_from_the_catalogue(evaluate, tmp_path):
    (tmp_path / "cases.toml").unlink()
    assert "PASS        row-name-7" in evaluate("-v").stdout


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--only", "nothing"], "no case to run"),
        (["cases.toml", "cases.toml"], "same id"),
        (["--save", "cases.toml"], "replaces only a .jsonl"),
        (["--compare", "rows.csv", "rows.csv"], "line 1: not a run"),
    ],
)
def test_bad_input_names_its_cause(evaluate, args, message):
    result = evaluate(*args)
    assert result.exit_code != 0
    assert message in result.stderr


def test_the_demo_ships_enough_cases_about_its_own_products():
    shop = Shop.open(DEMO)
    cases = gather_cases(shop, own_files(shop))
    named = {code for case in cases for turn in case.turns for code in named_codes(turn)}
    assert named <= {product.sku for product in shop.loaded.catalog.products}
    assert len(cases) >= 300
    assert sum(not case.kind.startswith("row-") for case in cases) >= 80
