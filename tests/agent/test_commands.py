"""`balcao ask` and `balcao chat`."""

import json

import pytest
from click.testing import CliRunner

from balcao.cli import ask, chat


@pytest.fixture
def shop(tmp_path):
    export = tmp_path / "export.csv"
    rows = "codigo;descricao;unidade;preco;estoque\n07;SERROTE 20 POL;UN;39,00;6\n"
    export.write_text(rows + "08;ENXADA LARGA;UN;51,50;2\n", encoding="utf-8")
    return ["--catalog", str(export), "--state", str(tmp_path / "state")]


def run(command, options, stdin=None):
    return CliRunner().invoke(command.command, options, input=stdin)


def test_ask_forgets_unless_a_conversation_is_named(shop):
    assert "R$ 39,00 por UN" in run(ask, [*shop, "tem", "serrote?"]).stdout
    assert json.loads(run(ask, [*shop, "--json", "quero 2"]).stdout)["outcome"] == "clarify"
    run(ask, [*shop, "--conversation", "ana", "tem serrote?"])
    turn = json.loads(run(ask, [*shop, "--conversation", "ana", "--json", "quero 2"]).stdout)
    assert turn["quote"] == [{"sku": "07", "quantity": 2, "assumed": False}]
    assert (turn["tools"], turn["act"]) == (["quote"], "order")


def test_chat_answers_every_line_and_names_the_bad_ones(shop):
    lines = ['{"conversation": 1, "text": "atendente"}', "oi", '{"conversation": 1, "text": "oi"}']
    result = run(chat, [*shop, "--json"], "\n".join(lines))
    first, bad, silent = map(json.loads, result.stdout.splitlines())
    assert (first["outcome"], silent["outcome"], silent["reply"]) == ("handoff", "handoff", "")
    assert bad["error"].startswith("line 2")
    assert result.exit_code == 1


def test_chat_in_the_terminal_takes_a_list_and_starts_over(shop):
    output = run(chat, shop, "2 serrote\\\n1 enxada\n/new\ntotal\n").stdout
    assert "Total: R$ 129,50" in output
    assert "vazio" in output
