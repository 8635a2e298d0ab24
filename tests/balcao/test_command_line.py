import json
import os
import subprocess
import sys

import pytest

from balcao.cli import COMMANDS
from balcao.shop import Shop

BALCAO = [sys.executable, "-m", "balcao"]


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_loads(balcao, name):
    assert f"{name} [OPTIONS]" in balcao(name, "--help").stdout


def test_catalog_reports_rows_with_their_line(balcao):
    report = balcao("catalog", "--catalog", "produtos.csv").stdout
    assert "3 loaded, 1 skipped" in report
    assert "line 5, code 074" in report


def test_catalog_json_holds_products_only_and_nothing_secret(balcao):
    result = balcao("catalog", "--catalog", "produtos.csv", "--json")
    products = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(p["sku"], p["price"], p["stock"]) for p in products] == [
        ("071", "3.45", 12),
        ("072", "4.90", 0),
        ("073", "38.00", 200),
    ]
    assert "line 5" in result.stderr
    assert not any(secret in result.output for secret in ("Sigiloso", "1.17", "1,17"))


def test_a_question_gets_the_exports_price(balcao):
    result = balcao("ask", "--catalog", "produtos.csv", "--json", "tem joelho de esgoto de 40?")
    turn = json.loads(result.stdout)
    assert turn["shown"] == ["071"]
    assert "R$ 3,45" in turn["reply"]


def test_a_bad_file_is_one_line_on_standard_error(balcao):
    result = balcao("catalog", "--catalog", "absent.csv", "--json", status=1)
    assert (result.stdout, result.stderr) == ("", "Error: absent.csv: no such file.\n")


def test_a_bug_shows_its_traceback_only_on_request(balcao, monkeypatch):
    monkeypatch.setattr(Shop, "review", property(lambda _: 1 / 0))
    assert "unexpected ZeroDivisionError" in balcao("catalog", status=1).stderr
    monkeypatch.setenv("BALCAO_DEBUG", "1")
    with pytest.raises(ZeroDivisionError):
        balcao("catalog")


def test_search_speaks_utf8_and_leaves_the_model_server_and_records_alone(folder):
    done = subprocess.run(
        [
            sys.executable,
            "-X",
            "importtime",
            *BALCAO[1:],
            "search",
            "-",
            "--json",
            "--catalog",
            "produtos.csv",
        ],
        input="\ufeffconexão\r\n".encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252", "BALCAO_MODEL": "any"},
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert json.loads(done.stdout)["query"] == "conexão"
    assert "index.engine" in imported
    assert not imported & {"openai", "aiohttp", "sqlite3"}
    assert not os.listdir(os.environ["BALCAO_HOME"])  # noqa: PTH208


def test_a_reader_that_leaves_early_is_no_error(folder):
    command = [*BALCAO, "catalog", "--catalog", "produtos.csv"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_a_message_may_open_with_a_bullet(balcao):
    result = balcao("ask", "- 2 sacos de cimento", "--json")
    assert json.loads(result.stdout)["tools"]
