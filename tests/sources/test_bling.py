import asyncio
import json
import time
from decimal import Decimal
from pathlib import Path

import jsonschema
import pytest
from yarl import URL

from balcao.shop import Shop
from catalog.sources.bling import oauth, source, wire
from catalog.sources.feed import SyncBusyError
from catalog.sources.live import SyncError
from tests.sources.conftest import COST
from tests.sources.standin import CLIENT, CODE, FIRST_TOKEN, SECRET, Bling, error

SPEC = Path(__file__).parents[3] / "shared" / "erp" / "bling-v3.openapi.json"


@pytest.fixture
async def bling(place, aiohttp_server, monkeypatch):
    bling = Bling()
    for key in range(1, 8):
        bling.add(key, f"TRENA {key}M", saldo={6: 0, 7: -2}.get(key, 4))
    bling.add(10, "LUVA ROSCAVEL", 1, 0, formato="V", unidade="PC", marca="Acme")
    bling.add(11, "LUVA ROSCAVEL Bitola:1/2", 2.1, idProdutoPai=10, unidade="")
    bling.add(12, "Bitola:2", 9.9, idProdutoPai=10, unidade="PC")
    bling.add(20, "FRETE", tipo="S")
    bling.add(21, "CAL", situacao="I")
    bling.add(22, "BROCA", formato="V")
    server = await aiohttp_server(bling.app)
    place.configure('source = "bling"\n[bling]\ncalls_per_second = 1000')
    monkeypatch.setenv("BLING_API_URL", str(server.make_url("/")))
    monkeypatch.setenv("BLING_CLIENT_ID", CLIENT)
    monkeypatch.setenv("BLING_CLIENT_SECRET", SECRET)
    monkeypatch.setenv("BLING_REFRESH_TOKEN", FIRST_TOKEN)
    monkeypatch.setattr(source, "PAGE", 4)
    monkeypatch.setattr(wire, "WAITS", (0, 0))
    return bling


async def synced(place):
    await place.feed.sync()
    return {row.sku: row for row in place.start().export.rows}


async def test_a_first_sync_has_what_is_for_sale_and_keeps_no_cost(place, bling):
    rows = await synced(place)
    assert [*rows] == [f"P{key}" for key in (1, 2, 3, 4, 5, 6, 7, 11, 12)]
    assert [rows[sku].stock for sku in ("P5", "P6", "P7")] == [4, 0, -2]
    assert rows["P11"][1:6] == ("LUVA ROSCAVEL 1/2", "PC", Decimal("2.10"), 4, "Acme")
    assert rows["P12"].description == "LUVA ROSCAVEL 2"
    assert 11 not in bling.detailed()  # it came with its parent
    assert "TRENA" in place.stored()
    assert not any(secret in place.stored() for secret in (COST, "Sigiloso", "Custo", SECRET))


async def test_a_later_sync_reads_only_what_changed_but_sees_every_sale(place, bling):
    await synced(place)
    bling.edit(1, preco=11, marca="Nova")
    bling.edit(2, situacao="I")
    bling.products[3]["estoque"] = {"saldoVirtualTotal": 0}  # a sale, which is no edit
    del bling.products[4]
    bling.unlisted.add(5)  # it slipped between two pages
    bling.calls.clear()
    rows = await synced(place)
    assert (rows["P1"].price, rows["P1"].brand, rows["P3"].stock) == (11, "Nova", 0)
    assert [sku in rows for sku in ("P2", "P4", "P5")] == [False, False, True]
    assert sorted(bling.detailed()) == [1, 4, 5]


async def test_variations_go_when_their_parent_is_withdrawn(place, bling):
    await synced(place)
    bling.edit(10, situacao="I")
    assert (await synced(place)).keys().isdisjoint({"P10", "P11", "P12"})


async def test_an_interrupted_first_sync_serves_nothing_and_resumes(place, bling):
    bling.faults["/produtos/4"].append(error(429, "TOO_MANY_REQUESTS", period="day"))
    with pytest.raises(SyncError, match="daily limit"):
        await place.feed.sync()
    with pytest.raises(SyncError, match="balcao sync"):
        place.start()
    done = set(bling.detailed()) - {4}
    bling.calls.clear()
    assert len(await synced(place)) == 9
    assert done and done.isdisjoint(bling.detailed())


@pytest.mark.parametrize("path", ["/produtos", "/produtos/2"])
async def test_a_failed_sync_changes_nothing_and_loses_no_change(place, bling, path):
    before = await synced(place)
    bling.edit(1, preco=11)
    bling.edit(2, marca="Nova")
    bling.faults[path].extend(error(503, "SERVER_ERROR") for _ in range(3))
    with pytest.raises(SyncError, match="Bling: unexpected answer: 503"):
        await place.feed.sync()
    assert list(place.start().export.rows) == [*before.values()]
    assert (await synced(place))["P2"].brand == "Nova"


async def test_blings_prices_pass_the_gate_too(place, bling):
    await synced(place)
    for key, product in bling.products.items():
        bling.edit(key, preco=product["preco"] * 100)
    assert (await synced(place))["P1"].price == 10.5
    assert place.start().held


async def test_each_refresh_token_is_on_disk_before_its_access_token_is_used(place, bling):
    saved = []
    bling.before_call = lambda: saved.append(f'"{bling.refresh_token}"' in place.stored())
    for grants in (1, 2, 3):
        await synced(place)
        assert bling.grants == grants
        bling.access_token = "expired"
    assert saved and all(saved)


async def test_a_lost_authorisation_is_named_and_a_new_token_mends_it(place, bling, monkeypatch):
    await synced(place)
    bling.access_token, bling.refresh_token = "revoked", "issued-by-hand"
    with pytest.raises(SyncError, match="BLING_REFRESH_TOKEN") as caught:
        await place.feed.sync()
    assert "conecte" in caught.value.for_owner
    monkeypatch.setenv("BLING_REFRESH_TOKEN", "issued-by-hand")
    assert await synced(place)


async def test_a_wrong_secret_is_named_and_spends_no_token(place, bling, monkeypatch):
    monkeypatch.setenv("BLING_CLIENT_SECRET", "errado")
    with pytest.raises(SyncError, match="BLING_CLIENT_SECRET is wrong"):
        await place.feed.sync()
    assert bling.refresh_token == FIRST_TOKEN


async def test_an_authorisation_code_connects_the_shop(place, bling, monkeypatch):
    monkeypatch.delenv("BLING_REFRESH_TOKEN")
    shop = Shop.open()
    settings = shop.settings.bling
    query = URL(oauth.authorization_url(settings, "nonce")).query
    assert dict(query) == {"response_type": "code", "client_id": CLIENT, "state": "nonce"}
    assert not oauth.is_authorized(settings, shop.feed_dir)
    await oauth.authorize(settings, shop.feed_dir, CODE)
    assert oauth.is_authorized(settings, shop.feed_dir) and await synced(place)


async def test_calls_keep_to_the_limit_and_wait_when_throttled(place, bling):
    place.configure('source = "bling"\n[bling]\ncalls_per_second = 12')
    bling.faults["/produtos/1"].append(error(429, "TOO_MANY_REQUESTS", period="second"))
    assert len(await synced(place)) == 9
    gaps = [later - first for first, later in zip(bling.times, bling.times[12:], strict=False)]
    assert min(gaps) >= 0.99


async def test_two_syncs_never_run_at_once(place, bling):
    outcomes = await asyncio.gather(place.feed.sync(), place.feed.sync(), return_exceptions=True)
    assert (outcomes[0], type(outcomes[1]), bling.grants) == (None, SyncBusyError, 1)


async def test_the_command_shows_progress(place, bling):
    result = await asyncio.to_thread(place.run, "sync")
    assert "Bling: read 11 of 11 products" in result.stderr
    assert result.stdout == "Serving 9 products from Bling.\n"


@pytest.mark.skipif(not SPEC.exists(), reason="Bling's spec in ../shared is absent")
async def test_the_calls_and_the_stand_ins_answers_fit_blings_spec(place, bling):
    spec = json.loads(SPEC.read_text("utf-8"))

    def check(value, schema):
        jsonschema.Draft4Validator(schema | {"components": spec["components"]}).validate(value)

    await synced(place)
    await synced(place)
    declared = spec["paths"]["/produtos"]["get"]["parameters"]
    shared = spec["components"]["parameters"]
    parameters = [shared[p["$ref"].rpartition("/")[2]] if "$ref" in p else p for p in declared]
    schemas = {parameter["name"]: parameter["schema"] for parameter in parameters}
    for _, query in bling.calls:
        for name, value in query.items():
            check(int(value) if value.isdigit() else value, schemas[name])
    assert time.strptime(bling.calls[-1][1]["dataAlteracaoInicial"], "%Y-%m-%d %H:%M:%S")
    for route, body in bling.answers:
        answer = spec["paths"][route]["get"]["responses"]["200"]
        check(body, answer["content"]["application/json"]["schema"])
