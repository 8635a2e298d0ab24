"""The stored quote, as the page changes it."""

import pytest

from records.outbox import State


@pytest.fixture
async def act(client):
    sale = await (await client.post("/api/order/new", json={})).json()

    async def act(action, status=200, **fields):
        seen = {"ref": sale["ref"], "revision": sale["revision"]}
        response = await client.post(f"/api/order/{action}", json=seen | fields)
        body = await response.json()
        assert response.status == status, body
        sale.update(body)
        return body

    return act


async def test_a_swap_keeps_an_edited_quantity_and_can_become_the_usual(act, counter):
    [line] = (await act("edit", pasted="4 joelho 25"))["lines"]
    assert line["offered"]["assumed"] and line["alternatives"] and "joelho 25" in line["said"]
    other = {"225": "325", "325": "225"}[line["offered"]["sku"]]
    await act("edit", lines=[{"at": 0, "quantity": "7"}])
    [line] = (await act("edit", lines=[{"at": 0, "sku": other}]))["lines"]
    assert (line["offered"]["sku"], line["quantity"]) == (other, "7")
    await act("usual", at=0)
    assert counter.assistant.read_list("2 joelho 25")[0].product.sku == other


async def test_an_export_never_turns_rolls_into_metres(act, counter, client):
    ref = (await act("edit", pasted="2 cabo flexível 2,5 azul\n1 cimento"))["ref"]
    changed = counter.export.read_text(encoding="utf-8").replace("AZUL 100M;RL", "AZUL 100M;M")
    counter.export.write_text(changed, encoding="utf-8")
    counter.reloader.reload()
    counter.desk.accept_catalog()
    cable, cement = (await (await client.get(f"/api/order?ref={ref}")).json())["lines"]
    assert (cable["offered"]["unit"], cable["changed"], cement["changed"]) == ("RL", True, False)
    assert "O catálogo mudou" in (await act("offer", 409))["error"]
    sale = await act("edit", reprice=True)
    assert (sale["lines"][0]["offered"], sale["amounts"]["goods"]) == (None, "38.90")


async def test_a_draft_is_kept_and_a_repeated_action_acts_once(act, client):
    sale = await act("edit", pasted="10 cimento")
    assert "Alguém mudou" in (await act("edit", 409, pasted="10 cimento", revision=1))["error"]
    [kept] = (await (await client.get("/api/drafts")).json())["drafts"]
    assert kept["ref"] == sale["ref"]
    assert (await client.get(f"/api/order.pdf?ref={sale['ref']}")).status == 409
    confirmed = await act("confirm")
    assert await act("confirm", revision=sale["revision"]) == confirmed
    assert '"389,00"' in await (await client.get("/api/orders.csv")).text()


async def test_a_refused_message_is_listed_with_its_reason(counter, client):
    key, _ = counter.customer_writes("tem cimento?")
    ref = counter.desk.reply(key, "Temos sim")
    counter.records.outbox.set_state(f"{ref}/1", State.FAILED, 131026)
    [listed] = (await (await client.get("/api/inbox")).json())["conversations"]
    [failure] = listed["failures"]
    assert failure["text"] == "Temos sim" and "não consegue entregar" in failure["why"]
