import asyncio
import socket
import time

import pytest

from tests.channels.whatsapp.rig import ANA, BETO, until
from tests.channels.whatsapp.standin import message, text


def last_delivery(rig):
    return rig.desk.history(rig.key())[-1].delivery


async def test_an_asterisk_in_a_name_does_not_turn_bold(rig):
    reply = await rig.ask("serrote")
    assert "*" not in reply.text
    assert "∗pro∗" in reply.text.lower()


@pytest.mark.parametrize("meanwhile", [[], ["tem martelo?"]], ids=["latest", "earlier"])
async def test_a_tap_means_what_its_list_showed(rig, meanwhile):
    listed = await rig.ask("tem joelho?")
    rows = listed.body["interactive"]["action"]["sections"][0]["rows"]
    [row] = [row for row in rows if "32" in row["title"] + row.get("description", "")]
    for words in meanwhile:
        await rig.ask(words)
    tap = {"type": "list_reply", "list_reply": row}
    [reply] = await rig.send(message(ANA, "interactive", tap, context={"id": listed.id}))
    assert "3,35" in reply.text
    assert "2,35" not in reply.text


async def test_statuses_are_recorded_once_in_any_order_and_never_answered(rig):
    reply = await rig.ask("martelo")
    assert last_delivery(rig) == "accepted"
    for status in ("read", "sent", "read", "delivered"):
        assert await rig.meta.report(reply, status) == 200
    await rig.settle()
    assert last_delivery(rig) == "read"
    assert len(rig.records.outbox.deliveries(reply.ref)) == 3
    assert rig.meta.sent == [reply]


@pytest.mark.parametrize("fault", [130429, 131056, 131016, 131000, ("http", 429), ("http", 503)])
async def test_a_passing_refusal_is_retried(rig, fault):
    rig.meta.faults[ANA] += [fault, fault]
    assert "42,50" in (await rig.ask("martelo")).text
    assert len(rig.meta.attempts[ANA]) == 3


@pytest.mark.parametrize(
    ("faults", "attempts"), [([131026], 1), ([100], 1), ([131047], 1), ([131000] * 9, 4)]
)
async def test_a_lasting_refusal_is_left_to_staff(rig, faults, attempts):
    rig.meta.faults[ANA] += faults
    assert await rig.send(text(ANA, "martelo")) == []
    assert len(rig.meta.attempts[ANA]) == attempts
    assert (last_delivery(rig), rig.reasons()) == ("failed", ["undelivered"])


async def test_a_retry_keeps_the_order_and_holds_up_nobody_else(idle_rig):
    rig = idle_rig
    await rig.start(whatsapp={"retry_seconds": 600})
    rig.meta.faults[ANA].append(131056)
    await rig.meta.deliver(text(ANA, "martelo"))
    await until(lambda: rig.meta.attempts[ANA])
    await rig.meta.deliver(text(ANA, "alicate"), text(BETO, "alicate"))
    await until(lambda: rig.meta.to(BETO) and len(rig.records.outbox.queued(rig.key())) == 2)
    assert rig.meta.to(ANA) == []
    await rig.stop()
    await rig.start()
    rig.records.db.execute("UPDATE outbox SET due = 0")
    rig.service.channel.send_queued(rig.key())
    await rig.settle()
    first, second = rig.meta.to(ANA)
    assert "42,50" in first.text
    assert "38,00" in second.text


async def test_a_bad_token_tells_the_operator_and_keeps_the_reply(rig):
    rig.meta.faults[ANA].append(190)
    await rig.meta.deliver(text(ANA, "martelo"))
    await until(lambda: rig.faults() == ["whatsapp_access"])
    await rig.settle()
    assert (len(rig.meta.sent), rig.faults()) == (1, [])


async def test_replies_wait_for_the_network_across_a_restart(idle_rig):
    rig = idle_rig
    with socket.socket() as closed:  # bound and not listening, so it refuses connections
        closed.bind(("127.0.0.1", 0))
        await rig.start(whatsapp={"api_url": f"http://127.0.0.1:{closed.getsockname()[1]}/v26.0"})
        await rig.meta.deliver(text(ANA, "martelo"))
        await until(lambda: rig.faults() == ["whatsapp_unreachable"])
        await rig.stop()
    await rig.start()
    await rig.settle()
    assert len(rig.meta.sent) == 1


@pytest.mark.parametrize("fault", ["hang", "drop", ("http", 504)])
async def test_a_send_of_unknown_fate_is_not_repeated(idle_rig, fault):
    rig = idle_rig
    await rig.start(whatsapp={"timeout_seconds": 1, "confirm_seconds": 0.01})
    rig.meta.faults[ANA].append(fault)
    await rig.send(text(ANA, "martelo"))
    await until(lambda: rig.reasons() == ["unconfirmed"])
    assert (len(rig.meta.attempts[ANA]), last_delivery(rig)) == (1, "unknown")
    await rig.ask("alicate")
    assert rig.reasons() == ["unconfirmed"]


async def test_a_status_settles_a_send_of_unknown_fate(idle_rig):
    rig = idle_rig
    await rig.start(whatsapp={"confirm_seconds": 0.01})
    rig.meta.faults[ANA].append("drop")
    reply = await rig.ask("martelo")
    await until(rig.reasons)
    await rig.meta.report(reply, "sent")
    assert (last_delivery(rig), rig.reasons()) == ("sent", [])


async def test_a_failure_reported_by_webhook_is_retried_once(rig):
    first = await rig.ask("martelo")
    for status, code in (("failed", 131016), ("failed", 131016), ("sent", None)):
        await rig.meta.report(first, status, code)
        await rig.settle()
    [_, second] = rig.meta.sent
    assert (second.text, last_delivery(rig)) == (first.text, "accepted")
    await rig.meta.report(second, "failed", 131026)
    await rig.settle()
    assert (len(rig.meta.sent), last_delivery(rig)) == (2, "failed")


async def test_the_pair_limit_is_kept_without_being_told(rig):
    await rig.ask("martelo")
    for number in range(60):
        rig.desk.reply(rig.key(), f"mensagem {number}")
    await until(lambda: len(rig.meta.sent) >= 40)
    await asyncio.sleep(0.2)
    assert len(rig.meta.sent) <= 45
    assert [sent.text for sent in rig.meta.sent[1:40]] == [f"mensagem {n}" for n in range(39)]


async def test_a_long_message_goes_in_parts_with_nothing_lost(rig):
    await rig.ask("martelo")
    lines = [f"{number}. item 🧱 da lista de material" for number in range(300)]
    rig.desk.reply(rig.key(), "\n".join(lines))
    await rig.settle()
    assert len(rig.meta.sent) == 4
    assert "\n".join(sent.text for sent in rig.meta.sent[1:]).splitlines() == lines


@pytest.mark.parametrize(
    ("given", "listed"), [("553188776655", "5531988776655"), ("5531988776655", "553188776655")]
)
async def test_a_test_number_is_tried_with_the_other_ninth_digit(rig, given, listed):
    rig.meta.faults[given].append(131030)
    rig.meta.windows[listed] = time.time()
    [reply] = await rig.send(text(given, "martelo"))
    assert reply.body["to"] == f"+{listed}"
