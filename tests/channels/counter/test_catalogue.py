"""The owner's corrections, as customers then meet them."""

from decimal import Decimal

import pytest
from click.testing import CliRunner

from balcao.cli.catalog import command
from balcao.shop import Shop
from channels.counter.passwords import Access, StaffPasswords
from tests.channels.counter.conftest import ROWS

DOUBTFUL = [
    ("400", "TRENA ACO 5M", "UN", "21,00", "5", ""),
    ("401", "TRENA ACO 5M", "UN", "29,00", "5", ""),
    ("410", "ALICATE UNIVERSAL 8 POL", "UN", "39,50", "5", ""),
    ("411", "ALICATE UNIVERSAL 6 POL", "UN", "35000,00", "5", ""),
    ("420", "BUCHA NYLON 8MM C/500", "CX", "60,00", "9", ""),
]


@pytest.fixture(autouse=True)
def doubtful(counter):
    export(counter)


def export(counter, **prices):
    rows = [(*row[:3], prices.get(f"p{row[0]}", row[3]), *row[4:]) for row in ROWS + DOUBTFUL]
    counter._write(rows)
    counter.reloader.reload()


async def listed(client, **query):
    return await (await client.get("/api/catalog/concerns", params=query)).json()


async def correct(client, action, concern, *skus, value=""):
    body = {"action": action, "concern": concern, "skus": skus, "value": value}
    return await (await client.post("/api/catalog/correct", json=body)).json()


def told(counter, text, phone="5511987654321"):
    return counter.customer_writes(text, phone=phone)[1]


async def test_what_customers_met_most_comes_first(client, counter):
    told(counter, "tem trena?")
    for _ in range(2):
        told(counter, "tem serrote?")
    items = (await listed(client))["items"]
    assert [(item["concern"], item["met"]) for item in items] == [
        *(("no_price", 2), ("same_name", 1), ("absurd_price", 0), ("pack", 0))
    ]


async def test_a_fixed_price_lasts_until_the_erps_own_changes(client, counter, tmp_path):
    await correct(client, "price", "same_name", "401", value="21.00")
    assert "29,00" not in told(counter, "tem trena?").reply
    export(counter, p100="39,90")
    assert Shop.open(tmp_path).index.product("401").price == 21
    for price in ("27,00", "29,00"):  # nor does it come back with the old price
        export(counter, p401=price)
        assert price in told(counter, "tem trena?").reply
    (decision,) = (await listed(client, done="true"))["items"]
    assert decision["corrections"][0]["lapsed"]


async def test_a_hidden_row_is_not_offered_until_that_is_undone(client, counter):
    made = await correct(client, "hide", "no_price", "150")
    export(counter, p150="30,00")
    assert told(counter, "tem serrote?").shown == ()
    await client.post("/api/catalog/undo", json=made)
    assert told(counter, "tem serrote?").shown == ("150",)


async def test_an_absurd_price_is_told_once_the_owner_vouches_for_it(client, counter):
    assert "35.000" not in told(counter, "tem alicate universal 6?").reply
    await correct(client, "dismiss", "absurd_price", "411")
    assert "35.000,00" in told(counter, "tem alicate universal 6?").reply
    assert (await listed(client))["counts"]["absurd_price"] == 0


async def test_a_declared_pack_is_quoted_and_can_be_undone(client, counter):
    made = await correct(client, "holds", "pack", "420", value="500")
    (line,) = told(counter, "1000 bucha nylon 8mm").quote
    assert (line.sku, line.quantity) == ("420", Decimal(2))
    await client.post("/api/catalog/undo", json=made)
    assert (await listed(client))["counts"]["pack"] == 1


@pytest.mark.parametrize("value", ["", "0", "-3", "NaN", "1e9", "abc"])
async def test_a_price_that_is_none_is_refused(client, counter, value):
    refusal = await correct(client, "price", "no_price", "150", value=value)
    assert "Digite um preço" in refusal["error"]
    assert counter.assistant.index.product("150").price is None


async def test_only_an_owner_corrects_and_is_named(counter, aiohttp_client):
    passwords = StaffPasswords(counter.shop.state_dir)
    passwords.store("Rui", "segredo-do-rui", Access.CLERK)
    passwords.store("Lia", "segredo-da-lia", Access.OWNER)
    client = await aiohttp_client(counter.app())
    await client.post("/api/login", json={"name": "Rui", "password": "segredo-do-rui"})
    assert "dono" in (await correct(client, "hide", "no_price", "150"))["error"]
    assert (await client.get("/api/dashboard")).status == 403
    await client.post("/api/login", json={"name": "Lia", "password": "segredo-da-lia"})
    await correct(client, "hide", "no_price", "150")
    (decision,) = (await listed(client, done="true"))["items"]
    assert decision["corrections"][0]["by"] == passwords.known_as("Lia")


def test_the_command_reports_absurd_prices(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "code 411: 35000" in CliRunner().invoke(command).output
