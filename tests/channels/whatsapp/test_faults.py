"""No failure is silent, and each fault clears itself."""

import logging
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import pytest
from aiohttp import web

from channels.health.board import Board, ServiceFault
from channels.health.fault_hook import BURST, FaultHook
from channels.health.streak import FAILURES_IN_A_ROW
from channels.staff.writing import DeskError
from records.report import build_report
from records.traces import SavedTrace
from tests.channels.whatsapp.rig import ANA, BETO, STAFF, until
from tests.channels.whatsapp.standin import change, envelope, text
from tests.channels.whatsapp.test_handoff import ALERTING, let_pass
from tests.channels.whatsapp.test_voice import note, ogg

CUSTOMERS = [f"551195550000{number}" for number in range(FAILURES_IN_A_ROW)]


async def health(rig):
    return (await rig.get(rig.meta.webhook_url.replace("/webhook", "/healthz")))[1]


async def metrics(rig):
    return (await rig.get(f"{rig.service.page_url}/metrics"))[1]


def report(rig):
    return build_report(rig.records, datetime(2000, 1, 1, tzinfo=UTC), 5)


@pytest.mark.parametrize("outage", [("http", 502), "hang", 100, 131000, 130429], ids=str)
async def test_sends_that_keep_failing_are_a_fault_until_one_goes(idle_rig, outage):
    rig = idle_rig
    await rig.start(whatsapp={"timeout_seconds": 0.3} if outage == "hang" else {})
    rig.meta.outage = outage
    await rig.meta.deliver(*(text(phone, "martelo") for phone in CUSTOMERS))
    await until(lambda: rig.faults() == ["whatsapp_sends"])
    assert "degraded" in await health(rig)
    rig.meta.outage = None
    await rig.settle()
    await rig.ask("martelo")
    assert "ok" in await health(rig)


async def test_failures_between_successes_are_no_fault(rig):
    for phone in CUSTOMERS:
        rig.meta.faults[phone].append(131026)
        await rig.send(text(phone, "martelo"))
        assert rig.faults() == []
        await rig.ask("martelo")
    assert report(rig).unsent == len(CUSTOMERS)


async def test_sends_that_are_accepted_and_then_fail_are_a_fault_until_one_is_delivered(rig):
    for phone in CUSTOMERS:
        await rig.meta.report(await rig.ask("martelo", phone), "failed", 131026)
    reply = await rig.ask("martelo")
    assert rig.faults() == ["whatsapp_delivery"]
    await rig.meta.report(reply, "delivered")
    assert rig.faults() == []


@pytest.mark.parametrize(
    "refusal", [133010, 131045, 131037, 33, {"code": 100, "error_subcode": 33}], ids=str
)
async def test_a_number_that_needs_the_operator_keeps_its_replies(idle_rig, refusal):
    rig = idle_rig
    await rig.start(whatsapp={"retry_seconds": 600})
    rig.meta.faults[ANA].append(refusal)
    await rig.meta.deliver(text(ANA, "martelo"))
    await until(lambda: rig.faults() == ["whatsapp_access"])
    assert rig.records.outbox.count() == 1


async def test_a_removed_partner_is_a_fault_until_the_account_is_reconnected(rig):
    for event, faults in ("PARTNER_REMOVED", ["whatsapp_account"]), ("ACCOUNT_RECONNECTED", []):
        await rig.meta.post(envelope([change("account_update", event=event)]))
        assert rig.faults() == faults


@pytest.mark.parametrize("outage", [("http", 502), 100, 131000], ids=str)
async def test_a_staff_alert_outlasts_the_outage_that_it_is_about(idle_rig, outage):
    rig = idle_rig
    await rig.start(whatsapp=ALERTING | {"confirm_seconds": 0.01, "retry_seconds": 0.001})
    rig.meta.outage = outage
    await rig.meta.deliver(text(ANA, "martelo"))
    while len(rig.meta.attempts[STAFF]) < 6:
        await rig.service.channel.tend()
    assert "staff_alerts" in rig.faults()
    rig.meta.outage = None
    await until(lambda: [sent for sent in rig.meta.to(STAFF) if ANA in sent.text])
    await until(lambda: "staff_alerts" not in rig.faults())


@pytest.mark.parametrize("code", [131026, 131049, 131042])
async def test_an_alert_that_fails_by_status_is_a_fault_until_one_arrives(idle_rig, code):
    rig = idle_rig
    await rig.start(whatsapp=ALERTING | {"retry_seconds": 0.001})
    await rig.ask("quero falar com um atendente")
    [alert] = await until(lambda: rig.meta.to(STAFF))
    await rig.meta.report(alert, "failed", code)
    await rig.meta.report(await rig.ask("quero falar com um atendente", BETO), "delivered")
    await rig.settle()
    assert len(rig.meta.to(STAFF)) > 1
    assert rig.faults() == ["staff_alerts"]
    await rig.meta.report(rig.meta.to(STAFF)[-1], "delivered")
    assert rig.faults() == []


@pytest.mark.parametrize("fault", [100, ("http", 502)], ids=str)
async def test_staff_resend_what_did_not_go_and_only_that(idle_rig, fault):
    rig = idle_rig
    await rig.start(whatsapp={"confirm_seconds": 0.01})
    rig.meta.faults[ANA].append(fault)
    await rig.send(text(ANA, "martelo"))
    await until(rig.reasons)
    [ref] = rig.desk.unsent(rig.key())
    rig.desk.resend(ref)
    with pytest.raises(DeskError):
        rig.desk.resend(ref)
    [sent] = await until(lambda: rig.meta.sent)
    await rig.meta.report(sent, "delivered")
    assert (sent.text, rig.reasons()) == (rig.records.offers.get(ref).text, [])
    assert "38,00" in (await rig.ask("alicate")).text


async def test_an_offer_over_a_day_old_is_not_resent(rig):
    rig.meta.faults[ANA].append(100)
    await rig.send(text(ANA, "martelo"))
    [ref] = rig.desk.unsent(rig.key())
    let_pass(rig, hours=25)
    with pytest.raises(DeskError, match="over a day"):
        rig.desk.resend(ref)


async def test_a_failing_model_shows_in_health_log_metrics_and_report(idle_rig, caplog):
    rig = idle_rig
    await rig.start(model={"name": "any", "base_url": f"{rig.meta.url}/v1"})  # it answers 404
    with caplog.at_level(logging.WARNING):
        for phone in CUSTOMERS:
            assert "42,50" in (await rig.ask("martelo", phone)).text
        await until(lambda: rig.faults() == ["model"])
    assert "The model failed in turn" in caplog.text
    assert "NotFoundError" in caplog.text
    assert f'model_turns_total{{result="failed"}} {len(CUSTOMERS)}.0' in await metrics(rig)
    assert report(rig).model_failures.count == len(CUSTOMERS)
    rig.records.traces.add(SavedTrace(ref="BCDGHJ", conversation="c", question="", tokens=9))
    await until(lambda: rig.faults() == [])


@pytest.mark.parametrize("stage", ["download", "server"])
async def test_failing_transcription_shows_in_health_metrics_and_report(idle_rig, stage):
    rig, meta = idle_rig, idle_rig.meta
    await rig.start(voice={"model": "any", "base_url": f"{meta.url}/v1"})
    for _ in range(FAILURES_IN_A_ROW):
        if stage == "download":
            meta.expired_urls = 2
        else:
            meta.transcripts.append(429)
        await rig.send(note(meta, ogg(2)))
    assert rig.faults() == ["voice"]
    assert f'voice_notes_total{{result="failed"}} {FAILURES_IN_A_ROW}.0' in await metrics(rig)
    assert report(rig).failed_transcriptions == FAILURES_IN_A_ROW
    meta.transcripts.append("tem martelo?")
    await rig.send(note(meta, ogg(2)))
    assert rig.faults() == []


async def test_a_locked_record_refuses_a_webhook_soon_and_answers_it_once(rig, monkeypatch):
    message = text(ANA, "martelo")
    with (
        closing(sqlite3.connect(rig.records.path, isolation_level=None)) as other,
        monkeypatch.context() as patch,
    ):
        patch.setattr("channels.delivery.channel.STORE_SECONDS", 0.05)
        other.execute("BEGIN IMMEDIATE")
        assert await rig.meta.deliver(message) == 503
        assert "failing" in await health(rig)
    await rig.send(message)
    assert (len(rig.meta.sent), rig.faults()) == (1, [])


@pytest.fixture
async def hook(aiohttp_server):
    async def receive(request):
        if server.refusals:
            server.refusals -= 1
            return web.Response(status=500)
        server.posts.append(await request.json())
        return web.Response(status=204)

    app = web.Application()
    app.router.add_post("/s3cret", receive)
    server = await aiohttp_server(app)
    server.posts, server.refusals, server.url = [], 0, str(server.make_url("/s3cret"))
    return server


async def test_a_fault_and_its_end_reach_the_fault_url(idle_rig, hook, monkeypatch, caplog):
    rig, hook.refusals = idle_rig, 1
    monkeypatch.setattr("channels.health.fault_hook.RETRY_SECONDS", 0)
    monkeypatch.setattr("channels.serving.service.TEND_SECONDS", 0.02)
    serve = {"port": 0, "webhook_port": 0, "fault_url": hook.url}
    await rig.start(serve=serve, shop={"name": "Casa do Teste"})
    rig.meta.outage = 190
    await rig.meta.deliver(text(ANA, "martelo"))
    await until(lambda: hook.posts)
    rig.meta.outage = None
    await until(lambda: hook.posts[-1]["event"] == "resolved")
    began, ended = (post for post in hook.posts if post["kind"] == "whatsapp_access")
    assert (began["event"], ended["event"]) == ("fault", "resolved")
    assert began["text"].startswith("Casa do Teste: A Meta")
    assert "190" in began["detail"]
    assert ANA not in str(hook.posts)
    assert "HTTP 500" in caplog.text
    assert "s3cret" not in caplog.text


async def test_a_fault_that_comes_and_goes_does_not_flood_the_url(hook):
    board = Board()
    teller = FaultHook(hook.url, "", board)
    for _ in range(2 * BURST):
        board.report(ServiceFault.MODEL, "down")
        await teller.tell()
        board.clear(ServiceFault.MODEL)
        await teller.tell()
    assert [post["event"] for post in hook.posts] == ["fault", "resolved"] * (BURST // 2)
