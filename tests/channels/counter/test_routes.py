"""What the browser tests do not reach: the public JSON, bad input and refusals."""

import csv
import io
import json
from datetime import timedelta

import pytest
from click.testing import CliRunner

from agent.rules.hours import OpeningHours
from agent.rules.loading import ShopRules
from balcao.cli.search import command as search_command
from channels.delivery.transport import Media
from records.gaps import GapKind


async def refusal(response):
    return response.status, (await response.json())["error"]


@pytest.mark.parametrize("query", ["joelho 25", "joelho 110", "nada disso"])
async def test_search_gives_the_command_lines_json(client, counter, query):
    printed = CliRunner().invoke(search_command, [query, "--json", "--shop", counter.shop.folder])
    served = await (await client.get("/api/search", params={"q": query})).json()
    assert served["took_ms"] >= 0
    assert served | {"took_ms": 0} == json.loads(printed.stdout) | {"took_ms": 0}


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("/api/search", None, "“q” é obrigatório"),
        ("/api/search?q=" + "a" * 1001, None, "1000 caracteres"),
        ("/api/lookup?q=a&order=any", None, "“order”"),
        ("/api/try", [], "objeto JSON"),
        ("/api/try", {"conversation": "c-1234", "text": "oi"}, "“conversation”"),
        ("/api/quote/read", {"text": "1 cimento\n" * 101}, "100 linhas"),
        ("/api/quote/price", {"lines": [{"sku": "100", "quantity": "-1"}]}, "maior que 0"),
        ("/api/quote/price", {"lines": [{"sku": "100", "quantity": "NaN"}]}, "Quantidade"),
        ("/api/quote/price", {"lines": [{"sku": "100", "quantity": 1, "price": 1}]}, "price"),
        ("/api/quote/price", {"lines": [{"sku": "100", "quantity": 1}] * 101}, "100 linhas"),
        ("/api/quote/record", {"lines": []}, "vazio"),
        ("/api/quote/record", {"lines": [{"sku": "100", "quantity": 1}], "phone": "123"}, "DDD"),
    ],
)
async def test_bad_input_is_refused_with_its_cause(client, path, body, cause):
    response = await (client.get(path) if body is None else client.post(path, json=body))
    status, error = await refusal(response)
    assert status == 400
    assert cause in error


async def test_an_oversized_body_is_refused(client):
    assert (await client.post("/api/quote/read", json={"text": "a" * 300_000})).status == 413


@pytest.mark.parametrize(("sku", "cause"), [("999", "não está no catálogo"), ("150", "sem preço")])
async def test_a_line_that_cannot_be_priced_is_never_recorded(client, sku, cause):
    response = await client.post("/api/quote/record", json={"lines": [{"sku": sku, "quantity": 1}]})
    status, error = await refusal(response)
    assert status == 409
    assert cause in error
    assert (await (await client.get("/api/shown")).json())["offers"] == []


async def test_an_old_catalogue_gives_no_quote(client, counter):
    assistant = counter.assistant
    assistant.settings = assistant.settings.model_copy(update={"max_price_age_hours": 1e-9})
    draft = {"lines": [{"sku": "100", "quantity": 1}]}
    assert "velho" in (await refusal(await client.post("/api/quote/record", json=draft)))[1]


async def test_a_quote_line_keeps_the_prices_decimals_and_rounds_its_total(client):
    draft = {"lines": [{"sku": "160", "quantity": "3"}]}
    offer = await (await client.post("/api/quote/record", json=draft)).json()
    assert (float(offer["quote"]["lines"][0]["price"]), offer["quote"]["total"]) == (0.125, "0.38")


@pytest.mark.parametrize("typed", ["(11) 98765-4321", "11 8765-4321", "+55 11 98765 4321"])
async def test_a_phone_finds_whatsapp_replies_and_counter_quotes(client, counter, typed):
    _, turn = counter.customer_writes("tem cimento?")
    counter.customer_writes("tem areia?", phone="5521912345678")
    draft = {"lines": [{"sku": "100", "quantity": 1}], "phone": "11987654321"}
    quote = await (await client.post("/api/quote/record", json=draft)).json()

    found = await (await client.get("/api/shown", params={"q": typed})).json()
    assert [offer["ref"] for offer in found["offers"]] == [quote["ref"], turn.ref]


async def test_a_reply_outside_the_window_is_refused_and_not_recorded(client, counter):
    conversation, _ = counter.customer_writes("quero falar com um atendente", hours_ago=25)
    response = await client.post("/api/conversation/reply", json={"id": conversation, "text": "Oi"})
    assert "24 horas" in (await refusal(response))[1]
    assert "staff" not in {line.author for line in counter.desk.history(conversation)}


async def test_a_held_reply_is_decided_once(client, counter):
    counter.desk.set_pilot(True)
    _, turn = counter.customer_writes("tem cimento?")
    assert (await client.post("/api/held", json={"id": turn.ref, "approved": False})).status == 200
    assert (await client.post("/api/held", json={"id": turn.ref, "approved": True})).status == 409
    assert counter.desk.delivery(turn.ref) == "discarded"


@pytest.mark.parametrize(
    ("sent", "served"),
    [
        ("image/jpeg", "image/jpeg"),
        ("image/svg+xml", "application/octet-stream"),
        ("text/html; charset=utf-8", "application/octet-stream"),
    ],
)
async def test_an_attachment_that_could_hold_a_script_is_only_downloaded(
    client, counter, monkeypatch, sent, served
):
    async def media(ref):
        return Media(b"content", sent)

    monkeypatch.setattr(counter.desk, "media", media)
    assert (await client.get("/api/attachment?id=REF")).content_type == served


async def test_the_gaps_sheet_holds_no_formula(client, counter):
    counter.records.gaps.add(GapKind.NOT_CARRIED, "c", '@SUM(1);"x"', "=1+1")
    sheet = (await (await client.get("/api/gaps.csv")).read()).decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(sheet), delimiter=";")
    assert (row["Pedido"], row["Última mensagem"]) == ("'=1+1", '\'@SUM(1);"x"')


async def test_the_gaps_sheet_tells_the_shops_time_and_not_the_servers(client, counter):
    counter.desk.assistant.rules = ShopRules(hours=OpeningHours(time_zone="America/Rio_Branco"))
    counter.records.gaps.add(GapKind.NOT_CARRIED, "c", "tem trator?")
    sheet = (await (await client.get("/api/gaps.csv")).read()).decode("utf-8-sig")
    in_acre = counter.records.gaps.top()[0].last_at - timedelta(hours=5)
    assert f"{in_acre:%d/%m/%Y %H:%M}" in sheet


@pytest.mark.parametrize("means", ["trator", "cimento 25kg", "zuzubalo"])
async def test_a_synonym_for_nothing_is_not_saved(client, counter, means):
    response = await client.post("/api/synonyms", json={"said": "zuzubalo", "means": means})
    assert response.status == 422
    assert not counter.shop.own_synonyms_path.exists()


async def test_a_taught_synonym_outlives_a_reload(client, counter):
    await client.post("/api/synonyms", json={"said": "zuzubalo", "means": "cimento"})
    counter.reprice("100", "40,00")
    (hit,) = (await (await client.get("/api/search?q=zuzubalo")).json())["hits"]
    assert float(hit["price"]) == 40


async def test_an_open_page_does_not_hold_up_the_stop(client):
    socket = await client.ws_connect("/api/events")
    assert await socket.receive_str() == "changed"
    await client.app.shutdown()
    await socket.receive()
    assert socket.closed
