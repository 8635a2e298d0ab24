"""`balcao init` and `balcao doctor`."""

import json
import os
import sqlite3
import time
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from agent.rules.loading import ShopRules
from balcao.shop import Shop
from channels.settings import CREDENTIALS
from tests.balcao.conftest import EXPORT


@pytest.fixture
def doctor(shop_folder, balcao):
    """Return the findings of one level, as each area's text and remedy."""

    def doctor(level, *options, status):
        lines = balcao("doctor", "--json", *options, status=status).stdout.splitlines()
        findings = [found for found in map(json.loads, lines) if found["level"] == level]
        assert all(found["remedy"] for found in findings)
        return {found["area"]: f"{found['text']} {found['remedy']}" for found in findings}

    return doctor


def test_init_records_the_mapping_and_puts_no_rule_in_force(shop_folder):
    shop = Shop.open()
    assert shop.settings.catalog.columns.price == "Preço de venda"
    assert shop.settings.catalog.file == "produtos.csv"
    examples = shop.rules.estimates
    assert shop.rules == ShopRules(estimates=examples)
    assert {(rule.validated, rule.note) for rule in examples.rules} == {(None, "")}
    assert all(map(shop.file, ["policies.md", "limits.toml", "sizing.toml", "synonyms.tsv"]))


def test_init_overwrites_nothing(folder, balcao):
    (folder / "policies.md").write_text("mine")
    assert "Kept     policies.md" in balcao("init", "produtos.csv").stdout
    assert (folder / "policies.md").read_text() == "mine"
    assert "already a shop" in balcao("init", "produtos.csv", status=1).stderr


def test_init_leaves_a_doubt_to_the_owner_and_creates_nothing(folder, balcao):
    (folder / "produtos.csv").write_text('sku;description;price\n1;"LUVA";7.000\n')
    assert "--set" in balcao("init", "produtos.csv", status=1).stderr
    mistyped = balcao("init", "produtos.csv", "--set", "decimal=point", status=1)
    assert "Did you mean catalog.decimal?" in mistyped.stderr
    assert [path.name for path in folder.iterdir()] == ["produtos.csv"]
    balcao("init", "produtos.csv", "--set", "catalog.decimal=point", "--set", 'shop.name=A "B" \\')
    shop = Shop.open()
    assert (shop.loaded.catalog.products[0].price, shop.name) == (7, 'A "B" \\')


def test_a_new_shop_has_no_fault_and_is_told_what_is_left(doctor):
    assert set(doctor("warning", status=0)) == {"rules", "whatsapp"}


def test_doctor_reports_every_fault_in_one_run(doctor, shop_folder, monkeypatch):
    (shop_folder / "produtos.csv").write_text(EXPORT.replace("de venda", "novo"), "cp1252")
    (shop_folder / "synonyms.tsv").write_text("sozinho\n")
    (shop_folder / "limits.toml").write_text("[descont]\n")
    (shop_folder / "wording.toml").write_text("nonsense = 'x'\n")
    (shop_folder / "state").mkdir()
    (shop_folder / "state" / "records.sqlite3").write_text("not a database" * 100)
    monkeypatch.setenv("WHATSAPP_TOKEN", "segredo")
    faults = doctor("fault", status=1)
    assert set(faults) == {"catalogue", "synonyms", "rules", "wording", "records", "whatsapp"}
    assert "catalog.columns.price" in faults["catalogue"]
    assert "WHATSAPP_APP_SECRET" in faults["whatsapp"]
    assert not any(word in str(faults) for word in ("unexpected", "segredo"))


def test_doctor_warns_of_an_old_export_and_a_dead_synonym(doctor, shop_folder):
    os.utime(shop_folder / "produtos.csv", (0, time.time() - 100 * 3600))
    (shop_folder / "synonyms.tsv").write_text("girafa\tguindaste\n")
    warnings = doctor("warning", status=0)
    assert "100 hours old" in warnings["catalogue"]
    assert "line 1: no product says 'guindaste'" in warnings["synonyms"]


def test_doctor_finds_an_edited_record(doctor, balcao, shop_folder):
    balcao("ask", "tem cimento?")
    with closing(sqlite3.connect(shop_folder / "state" / "records.sqlite3")) as db, db:
        for (trigger,) in db.execute(
            "SELECT name FROM sqlite_master WHERE type = 'trigger'"
        ).fetchall():
            db.execute(f"DROP TRIGGER {trigger}")
        db.execute("UPDATE entries SET at = at + 1")
    assert "edited" in doctor("fault", status=1)["records"]


def test_doctor_asks_the_model_and_meta_unless_offline(doctor, monkeypatch, refusing_server):
    monkeypatch.setenv("BALCAO_MODEL", "any")
    for variable in "OPENAI_BASE_URL", "WHATSAPP_API_URL":
        monkeypatch.setenv(variable, refusing_server)
    for variable in CREDENTIALS.values():
        monkeypatch.setenv(variable, "12345")
    assert set(doctor("fault", "--offline", status=1)) == {"login"}
    faults = doctor("fault", status=1)
    assert "OPENAI_API_KEY" in faults["model"]
    assert "WHATSAPP_TOKEN" in faults["whatsapp"]
    assert "unexpected" not in str(faults)


@pytest.fixture
def refusing_server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_error(401)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/v1"
        server.shutdown()
