"""What Busca, Testar, Faltas, Registros and Painel get from the server."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from index.synonym_file import read_synonyms
from records.gaps import GapKind
from records.offers import Offer
from records.report import build_report
from tests.channels.counter.conftest import ROWS


async def get(client, path, **query):
    return await (await client.get(f"/api/{path}", params=query)).json()


async def post(client, path, **body):
    return await (await client.post(f"/api/{path}", json=body)).json()


def stock(counter, *names):
    more = [(f"9{at}", name, "UN", "5,00", "3", "") for at, name in enumerate(names)]
    counter._write(ROWS + more)
    counter.reloader.reload()


@pytest.mark.parametrize("typed", ["joelho", "joel"])
async def test_a_chip_equals_typing_its_word(client, counter, typed):
    stock(counter, "JOELHO ESGOTO 40MM", "JOELHO REDUCAO SOLDAVEL 25X20MM")
    facets = (await get(client, "lookup", q=typed, typing="true"))["facets"]
    counts = dict(next(facet["options"] for facet in facets if facet["kind"] == "variety"))
    chips = json.dumps({"variety": "soldável"})
    pressed = await get(client, "lookup", q=typed, typing="true", chips=chips)
    written = await get(client, "lookup", q="joelho soldável")
    assert counts["soldável"] == pressed["total"] == written["total"] == 13


async def test_a_test_chat_leaves_no_trace_even_in_a_pause(client, counter):
    counter.desk.set_paused(True)
    for text in ("tem trator?", "10 sacos de cimento", "quero falar com um vendedor"):
        assert (await post(client, "try", conversation="a", text=text))["reply"]
    report = build_report(counter.records, datetime.now(UTC) - timedelta(1), 5)
    assert (report.turns, counter.records.gaps.top(), counter.desk.waiting()) == (0, [], [])
    assert counter.records.inbox.claim_unalerted() == counter.records.orders.changed_since(0) == []
    assert "demonstração" in (await post(client, "simulate", conversation="a", text="oi"))["error"]


@pytest.mark.parametrize(
    ("text", "kind", "word"),
    [
        ("tem cimento e betoneira?", GapKind.NOT_CARRIED, "betoneira"),
        ("tem betoneira e cimento?", GapKind.NOT_CARRIED, "betoneira"),
        ("tem cabo flexível preto?", GapKind.SOLD_OUT, "preto"),
        ("2 sacos de cimento\n1 rolo de cabo flexível 2,5 preto", GapKind.SOLD_OUT, "preto"),
    ],
)
def test_a_miss_beside_a_hit_and_an_empty_shelf_are_counted(counter, text, kind, word):
    counter.customer_writes(text)
    (gap,) = counter.records.gaps.top()
    assert (gap.kind, gap.count, word in gap.subject) == (kind, 1, True)


async def test_plurals_are_one_gap_and_a_cut_list_gives_its_length(client, counter):
    for subject in ("portão", "portões", *(f"coisa {n}" for n in range(60))):
        counter.records.gaps.add(GapKind.NOT_CARRIED, "c", subject)
    report = await get(client, "gaps")
    assert (report["gaps"][0]["count"], len(report["gaps"]), report["total"]) == (2, 50, 61)


async def test_a_word_is_taught_again_listed_and_forgotten(client, counter):
    counter.shop.own_synonyms_path.write_text("pozinho\tcimento\tdo seu Zé\n", encoding="utf-8")
    for means in ("cimento", "areia"):
        await post(client, "synonyms", said="zuzubalo", means=means)
    assert [hit.sku for hit in counter.assistant.index.search("zuzubalo").hits] == ["110"]
    taught = (await get(client, "synonyms"))["taught"]
    assert [each["means"] for each in taught] == ["areia", "cimento"]
    await post(client, "synonyms/forget", said="zuzubalo", means="areia")
    assert counter.assistant.index.search("zuzubalo").total == 0
    assert "do seu Zé" in counter.shop.own_synonyms_path.read_text(encoding="utf-8")


async def test_teaching_never_swallows_a_size(client, counter):
    await post(client, "synonyms", said="zuzubalo de 50 kg", means="areia")
    assert [each.said for each in read_synonyms(counter.shop.own_synonyms_path)] == ["zuzubalo"]
    search = counter.assistant.index.search
    assert (search("zuzubalo de 50 kg").total, search("zuzubalo 20 kg").total) == (0, 1)
    refusal = await post(client, "synonyms", said="grãozinho 50 kg", means="areia 20 kg")
    assert "medidas" in refusal["error"]


async def test_a_preview_says_what_the_word_finds_today(client):
    preview = await post(client, "synonyms/preview", said="chuveiro", means="cimento")
    assert preview["before"]["total"] == 2


@pytest.mark.parametrize(
    "typed", ["\u202a+55 11 98765\u20114321\u202c", "0 15 11 98765-4321", "(011)\xa098765-4321"]
)
async def test_a_pasted_number_finds_its_records(client, counter, typed):
    counter.customer_writes("tem cimento?")
    assert len((await get(client, "shown", q=typed))["offers"]) == 1


async def test_a_record_holds_the_price_that_was_told(client, counter):
    async def price_told(text):
        offers = (await get(client, "shown", q=counter.customer_writes(text)[1].ref))["offers"]
        return offers[0]["products"][0]["price"]

    assert await price_told("tem arruela?") == "0.13"
    stale = counter.assistant.settings.model_copy(update={"max_price_age_hours": 1e-9})
    counter.assistant.settings = stale
    assert await price_told("tem cimento?") is None


async def test_a_clerks_quote_is_the_staffs(client, counter):
    counter.records.offers.append(Offer(conversation="counter", text="Total", channel="counter"))
    assert (await get(client, "shown"))["offers"][0]["author"] == "staff"


async def test_a_followed_link_gets_a_sentence_and_not_json(client):
    response = await client.get("/api/nada", headers={"Accept": "text/html"})
    assert await response.text() == "Este endereço não existe."


async def test_the_week_counts_customers_quotes_orders_and_losses(client, counter):
    for text in ("10 sacos de cimento", "pode fechar", "vou retirar", "pix", "sim", "sim"):
        counter.customer_writes(text)
    for text in ("2 sacos de cimento", "mais 1 saco de areia", "tem betoneira?"):
        counter.customer_writes(text, phone="5521912345678", name="Outro")
    await post(client, "try", conversation="a", text="5 sacos de cimento")
    week = await get(client, "dashboard")
    assert week["totals"] == {"conversations": 2, "quotes": 2, "orders": 1, "value": "389.00"}
    assert (week["days"][-1]["orders"], week["before"]["orders"], week["to_confirm"]) == (1, 0, 1)
    assert (week["open"]["count"], week["open"]["value"]) == (1, "84.30")
    assert week["missed"]["top"][0]["subject"] == "betoneira"
