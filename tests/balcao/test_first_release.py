"""A shop's folder as the first release (612f8ba) left it still works.

That release wrote first_release/, through `init`, `password` and a few turns. Its state folder is
kept as text: staff.json as it was, and the record as an SQL dump.
"""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from decimal import Decimal
from pathlib import Path

import pytest

from balcao.shop import Shop
from tests.balcao.office_rig import served
from tests.channels.whatsapp.rig import until
from tests.channels.whatsapp.standin import Meta, text

WRITTEN = Path(__file__).with_name("first_release")
ANCHOR = "7:7e09b502b6ec6bf7258e0574b6c98c2c21748cf606089fd16c25d85aff73c547"
BUYER, BUYERS_CONVERSATION, QUOTE_REF = "5531900000001", "c-f05f9dc1e42c01e4", "MMJDDR"
AWAITS_A_TAPE = "5531900000002"


@pytest.fixture(autouse=True)
def old_shop(folder):
    shutil.copytree(WRITTEN, folder, dirs_exist_ok=True)
    (folder / "state").mkdir()
    (folder / "staff.json").rename(folder / "state" / "staff.json")
    with closing(sqlite3.connect(folder / "state" / "records.sqlite3", isolation_level=None)) as db:
        db.execute("PRAGMA synchronous = OFF")
        db.executescript((folder / "records.sql").read_text(encoding="utf-8"))
        assert db.execute("PRAGMA user_version").fetchone() == (1,)
        # The upgrade comes a minute after the last turn. These times are outside the chain.
        then = time.time() - 60
        db.execute("UPDATE contexts SET at = ?1, until = ?1 + until - at", (then,))
        db.execute("UPDATE windows SET at = ?", (then,))
        db.execute("UPDATE stock_alerts SET at = ?", (then,))
    return folder


def ask(balcao, words, conversation="new"):
    return json.loads(balcao("ask", words, "--conversation", conversation, "--json").stdout)


def test_the_chain_verifies_against_its_old_anchor_and_goes_on(balcao):
    def verified():
        return json.loads(balcao("records", "verify", "--anchor", ANCHOR, "--json").stdout)

    assert (verified()["anchor"], verified()["erased"]) == (ANCHOR, 1)
    assert "R$ 379,40" in balcao("records", "find", QUOTE_REF).stdout
    assert "quote" in balcao("trace", QUOTE_REF).stdout
    assert "betoneira" in balcao("report", "--days", "3650").stdout
    ask(balcao, "tem martelo?")
    assert verified()["offers"] == 7
    balcao("records", "erase", BUYER, "--yes")
    assert (verified()["ok"], verified()["erased"]) == (True, 3)


def test_its_settings_wording_synonyms_and_rules_are_in_force(balcao, old_shop):
    balcao("doctor", "--offline")
    found = ask(balcao, "tem pazinha de massa?")
    assert found["shown"] == ["0302"]
    assert "Achei este:" in found["reply"]
    assert "só às terças" in ask(balcao, "vocês entregam?")["reply"]
    shop = Shop.open(old_shop)
    assert (shop.name, shop.settings.assistant.handoff_minutes) == ("Depósito Exemplo", 45)
    assert shop.rules.limits.discount.max_percent == 4
    for file in set(WRITTEN.iterdir()) - {WRITTEN / "staff.json"}:
        assert (old_shop / file.name).read_bytes() == file.read_bytes()


def test_its_open_quote_can_be_changed_and_closed(balcao):
    turn = ask(balcao, "coloca mais 1 martelo", BUYERS_CONVERSATION)
    quantities = {line["sku"]: Decimal(str(line["quantity"])) for line in turn["quote"]}
    assert quantities == {"0101": 10, "0201": 4, "0303": 1}
    assert turn["amounts"]["goods"] == "423.40"
    assert ask(balcao, "fechar", BUYERS_CONVERSATION)["outcome"] == "handoff"


async def test_its_login_and_its_customers_carry_on_in_the_service(old_shop, monkeypatch):
    async with Meta() as meta:
        for name, value in meta.environment.items():
            if name.startswith("WHATSAPP_"):
                monkeypatch.setenv(name, value)
        meta.windows[AWAITS_A_TAPE] = time.time()
        export = old_shop / "produtos.csv"
        export.write_bytes(export.read_bytes().replace(b"21,90;0", b"21,90;9"))
        async with served(Shop.open(old_shop), webhook_port=0) as staff:
            await staff.get("status", 401)
            assert (await staff.post("login", name="joão", password="prumo e esquadro"))["owner"]
            assert (await staff.get("settings"))["failure"] is None
            meta.webhook_url = staff.keeper.service.webhook_url
            await meta.deliver(text(BUYER, "como ficou o meu orçamento?"))
            quote = (await until(lambda: meta.to(BUYER)))[0].text
            assert "Segue o orçamento:" in quote
            assert "R$ 379,40" in quote
            assert "Trena" in (await until(lambda: meta.to(AWAITS_A_TAPE)))[0].text
    assert meta.violations == []
