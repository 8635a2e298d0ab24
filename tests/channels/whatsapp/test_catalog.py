"""Reloads, and the stock alerts that they bring."""

import os
import threading
import time

import pytest

from channels.serving import reload
from index.synonym_file import add_synonym
from tests.channels.whatsapp.rig import ANA, ROWS, STAFF, export, until
from tests.channels.whatsapp.standin import change, envelope
from tests.channels.whatsapp.test_handoff import ALERTING, let_pass

DEARER = ROWS | {"102": ("MARTELO UNHA 27MM", "UN", "44,00", 6)}
RESTOCKED = ROWS | {"103": ("TRENA 5M", "UN", "19,90", 12)}


async def publish(rig, rows):
    version = rig.desk.status().version
    rig.catalog.write_text(export(rows), encoding="utf-8")
    await until(lambda: rig.desk.status().version != version)
    await rig.service.channel.tell_of_stock()
    await rig.settle()


async def test_customers_are_answered_during_a_reload_and_see_its_prices_after(rig, monkeypatch):
    building, gate, build = threading.Event(), threading.Event(), reload.Index

    def slow(*parts):
        building.set()
        gate.wait(30)
        return build(*parts)

    monkeypatch.setattr(reload, "Index", slow)
    version = rig.desk.status().version
    rig.catalog.write_text(export(DEARER), encoding="utf-8")
    await until(building.is_set)
    assert "42,50" in (await rig.ask("martelo")).text
    gate.set()
    await until(lambda: rig.desk.status().version != version)
    assert "44,00" in (await rig.ask("martelo")).text


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        (b"", "catalog_unreadable"),
        (b"PK\x03\x04\x00\x00 half a workbook", "catalog_unreadable"),
        (export(DEARER).encode()[:-14], "catalog_unreadable"),
        (None, "catalog_unreadable"),
        (export(dict(list(DEARER.items())[:4])).encode(), "catalog_shrunk"),
        (
            export(
                {k: (*r[:2], "0", 1) for k, r in ROWS.items() if k != "101"} | {"101": ROWS["101"]}
            ).encode(),
            "catalog_shrunk",
        ),
    ],
    ids=["empty", "garbage", "cut", "gone", "few rows", "few prices"],
)
async def test_a_bad_export_is_refused_with_an_alert(idle_rig, content, fault):
    rig = idle_rig
    await rig.start(whatsapp=ALERTING)
    if content is None:
        rig.catalog.unlink()
    else:
        rig.catalog.write_bytes(content)
    await until(lambda: rig.faults() == [fault])
    assert "42,50" in (await rig.ask("martelo")).text
    [alert] = rig.meta.to(f"+{STAFF}")
    assert "catálogo anterior" in alert.text
    await publish(rig, DEARER)
    await until(lambda: not rig.faults())


async def test_the_owner_can_accept_a_smaller_catalogue(rig):
    rig.catalog.write_text(export(dict(list(DEARER.items())[:4])), encoding="utf-8")
    await until(lambda: rig.faults() == ["catalog_shrunk"])
    rig.desk.accept_catalog()
    assert (rig.desk.status().products, rig.faults()) == (4, [])


async def test_prices_stop_with_an_old_export_and_return_with_a_new_one(idle_rig):
    rig = idle_rig
    os.utime(rig.catalog, (time.time() - 7200,) * 2)
    await rig.start(assistant={"max_price_age_hours": 1})
    await until(lambda: rig.faults() == ["catalog_stale"])
    assert "42,50" not in (await rig.ask("martelo")).text
    rig.catalog.touch()
    await until(lambda: not rig.faults())
    assert "42,50" in (await rig.ask("martelo")).text


async def test_a_taught_synonym_survives_a_reload_and_a_broken_file(rig):
    add_synonym(rig.shop.own_synonyms_path, "xumbrega", "martelo")
    await until(lambda: rig.shop.assistant.index.search("xumbrega").total)
    rig.shop.own_synonyms_path.write_text("no second column\n", encoding="utf-8")
    await until(lambda: rig.faults() == ["synonyms"])
    await publish(rig, DEARER)
    assert "44,00" in (await rig.ask("xumbrega")).text


async def ask_to_be_told(rig, **whatsapp):
    await rig.start(whatsapp=whatsapp)
    await rig.ask("tem trena?")
    await rig.ask("me avisa quando chegar")
    assert len(rig.records.alerts.waiting()) == 1
    rig.meta.sent.clear()
    return rig


async def test_a_customer_is_told_once_when_the_product_is_back(idle_rig):
    rig = await ask_to_be_told(idle_rig)
    await publish(rig, DEARER)
    assert rig.meta.sent == []
    for rows in (RESTOCKED, ROWS, RESTOCKED):
        await publish(rig, rows)
    [news] = rig.meta.sent
    assert "Trena" in news.text
    assert rig.records.offers.get(news.ref).text == news.text


async def test_no_stock_alert_announces_a_held_export(idle_rig):
    rig = await ask_to_be_told(idle_rig, **ALERTING)
    cheap = {sku: (name, unit, "0,20", 9) for sku, (name, unit, *_) in ROWS.items()}
    rig.catalog.write_text(export(cheap), encoding="utf-8")
    await until(lambda: rig.faults() == ["catalog_held"])
    await rig.service.channel.tell_of_stock()
    await rig.settle()
    assert [sent.to for sent in rig.meta.sent] == [STAFF]
    assert "42,50" in (await rig.ask("martelo")).text


async def test_outside_the_window_a_template_tells_them(idle_rig):
    rig = await ask_to_be_told(idle_rig, stock_template="chegou")
    let_pass(rig, hours=30)
    await publish(rig, RESTOCKED)
    [news] = rig.meta.to(ANA)
    assert news.body["template"]["name"] == "chegou"
    assert news.text in rig.records.offers.get(news.ref).text


async def test_a_template_follows_if_meta_says_that_the_window_has_closed(idle_rig):
    rig = await ask_to_be_told(idle_rig, stock_template="chegou")
    rig.meta.faults[ANA].append(131047)
    await publish(rig, RESTOCKED)
    [news] = await until(lambda: rig.meta.sent)
    assert news.body["type"] == "template"


async def test_with_no_template_the_alert_is_kept_and_the_owner_told(idle_rig):
    rig = await ask_to_be_told(idle_rig)
    let_pass(rig, hours=30)
    await publish(rig, RESTOCKED)
    assert (rig.meta.sent, rig.faults()) == ([], ["whatsapp_template"])
    assert len(rig.records.alerts.waiting()) == 1


@pytest.mark.parametrize("way", ["in words", "by preference"])
async def test_a_cancelled_alert_is_not_sent(idle_rig, way):
    rig = await ask_to_be_told(idle_rig)
    if way == "in words":
        await rig.ask("cancelar aviso")
    else:
        stop = [{"wa_id": ANA, "value": "stop"}]
        await rig.meta.post(envelope([change("user_preferences", user_preferences=stop)]))
    rig.meta.sent.clear()
    await publish(rig, RESTOCKED)
    assert rig.meta.sent == []
