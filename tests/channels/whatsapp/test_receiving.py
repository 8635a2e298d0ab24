import asyncio
import json
import threading

import orjson
import pytest

from records.database import RecordsError
from records.offers import Filter
from tests.channels.whatsapp.rig import ANA, BETO, until
from tests.channels.whatsapp.standin import (
    DAY,
    VERIFY,
    change,
    envelope,
    message,
    signature,
    text,
)

USER_ID = "BR.1502000000000001"


def hold_turns(rig, monkeypatch, word):
    """Make turns that hold `word` hang, as on a slow model, until the returned gate opens."""
    entered, gate, reply = threading.Event(), threading.Event(), rig.shop.assistant.reply

    def slow(conversation, words, **options):
        if word in words:
            entered.set()
            gate.wait(30)
        return reply(conversation, words, **options)

    monkeypatch.setattr(rig.shop.assistant, "reply", slow)
    return entered, gate


async def test_the_handshake_needs_the_verify_token(rig):
    query = {"hub.mode": "subscribe", "hub.verify_token": VERIFY, "hub.challenge": "1158"}
    assert await rig.get(rig.meta.webhook_url, params=query) == (200, "1158")
    for wrong in ({"hub.verify_token": "ção"}, {"hub.verify_token": ""}, {"hub.mode": "other"}):
        status, body = await rig.get(rig.meta.webhook_url, params=query | wrong)
        assert status == 403
        assert "1158" not in body


async def test_only_a_body_signed_byte_for_byte_is_taken(rig):
    body = envelope([change(messages=[text(ANA, "tem cimento?")])])
    raw = orjson.dumps(body)
    wrong = [signature(raw, VERIFY), signature(json.dumps(body).encode()), "sha256=", "é"]
    for headers in [{}, *({"X-Hub-Signature-256": value} for value in wrong)]:
        assert await rig.meta.post(raw, headers) == 403
    await rig.settle()
    assert rig.meta.attempts == {}
    assert await rig.meta.post(b"{not json") == 400
    assert await rig.meta.post(b" " * (5 * 2**20)) == 413


async def test_a_question_gets_one_recorded_reply_after_a_typing_mark(rig):
    question = text(ANA, "tem cimento?")
    [reply] = await rig.send(question)
    assert "R$ 36,90" in reply.text
    assert rig.records.offers.get(reply.ref).text == reply.text
    assert await until(lambda: rig.meta.marks) == [(question["id"], True)]


async def test_another_number_of_the_same_app_is_ignored(rig):
    assert await rig.send(text(ANA, "tem cimento?"), phone_id="999") == []


async def test_a_slow_turn_delays_neither_the_200_nor_another_customer(rig, monkeypatch):
    entered, gate = hold_turns(rig, monkeypatch, "cimento")
    slow = text(ANA, "tem cimento?")
    assert await rig.meta.deliver(slow) == 200
    await until(entered.is_set)
    assert await rig.meta.deliver(slow, text(ANA, "tem alicate?"), text(BETO, "martelo")) == 200
    await until(lambda: rig.meta.to(BETO))
    assert rig.meta.to(ANA) == []
    gate.set()
    await rig.settle()
    first, second = rig.meta.to(ANA)
    assert "36,90" in first.text
    assert "38,00" in second.text


async def test_every_item_of_a_three_megabyte_batch_is_answered(rig):
    phones = [f"55119700{number:05}" for number in range(60)]
    rig.meta.windows = dict.fromkeys(phones, 2**40)
    messages = [text(phone, "martelo", padding="x" * 50_000) for phone in phones]
    changes = [change(messages=messages[at : at + 10]) for at in range(0, 60, 10)]
    body = orjson.dumps(envelope(changes[:3], changes[3:]))
    assert len(body) > 3_000_000
    assert await rig.meta.post(body) == 200
    await rig.settle()
    assert sorted(sent.to for sent in rig.meta.sent) == phones


async def test_a_duplicate_is_dropped_after_a_restart_and_after_an_erasure(rig):
    question = text(ANA, "tem cimento?")
    assert len(await rig.send(question, question)) == 1
    await rig.stop()
    await rig.start()
    assert await rig.send(question | {"other": "bytes"}) == []
    rig.records.erase(ANA)
    assert await rig.send(question) == []
    assert ANA.encode() not in rig.records.path.read_bytes()


@pytest.mark.parametrize("phone", [{}, {"from": ""}])
async def test_a_customer_without_a_phone_number_is_answered_by_user_id(rig, phone):
    contacts = [{"user_id": "BR.9", "profile": {"name": "Outro"}}]
    contacts.append({"user_id": USER_ID, "profile": {"name": "Zé"}})
    [reply] = await rig.send(text(USER_ID, "martelo") | phone, contacts=contacts)
    assert reply.body["recipient"] == USER_ID
    assert rig.desk.conversation(rig.key(USER_ID)).name == "Zé"


async def test_the_ninth_digit_does_not_split_a_customer(rig):
    short = ANA[:4] + ANA[5:]
    await rig.ask("joelho de 25")
    follow_up = await rig.ask("e de 32?", sender=short)
    assert "3,35" in follow_up.text
    assert len(rig.records.offers.find(Filter(conversations=[rig.key(ANA)]))) == 2


async def test_a_changed_number_keeps_the_conversation(rig):
    await rig.ask("joelho de 25")
    moved = message(ANA, "system", {"type": "user_changed_number", "wa_id": BETO})
    assert await rig.send(moved) == []
    assert "3,35" in (await rig.ask("e de 32?", sender=BETO)).text


async def test_a_burst_is_one_turn_in_the_order_written(idle_rig):
    rig = idle_rig
    await rig.start(whatsapp={"burst_seconds": 15})
    for words, age in (("tem martelo?", 1), ("bom dia", 2), ("quanto tá?", 0)):
        assert await rig.meta.deliver(text(ANA, words, age=age)) == 200
    await rig.stop()  # a clean stop ends the wait, and still answers
    await rig.start()
    [reply] = rig.meta.sent
    assert "42,50" in reply.text
    assert rig.records.offers.get(reply.ref).question == "bom dia\ntem martelo?\nquanto tá?"


async def test_an_edit_or_a_deletion_replaces_a_waiting_message(rig):
    wrong, dropped = text(ANA, "martelo"), text(BETO, "martelo")
    new = {"type": "text", "text": {"body": "alicate"}}
    edit = message(ANA, "edit", {"original_message_id": wrong["id"], "message": new})
    revoke = message(BETO, "revoke", {"original_message_id": dropped["id"]})
    [reply] = await rig.send(wrong, edit, dropped, revoke)
    assert "38,00" in reply.text
    assert "42,50" not in reply.text


async def test_a_days_old_message_goes_to_staff_and_mutes_nothing(rig):
    assert await rig.send(text(ANA, "tem cimento?", age=3 * DAY)) == []
    [waiting] = rig.desk.waiting()
    assert (waiting.reason, waiting.last_text) == ("late", "tem cimento?")
    reply = await rig.ask("martelo")
    assert "42,50" in reply.text
    assert "36,90" not in reply.text


async def test_an_hours_old_message_gets_an_apology_unless_the_talk_has_moved_on(rig):
    [reply] = await rig.send(text(ANA, "tem cimento?", age=3 * 3600))
    assert rig.says("channel.late") in reply.text
    assert "36,90" in reply.text
    await rig.ask("martelo")
    assert await rig.send(text(ANA, "sim", age=2 * 3600)) == []


@pytest.mark.parametrize(
    ("kind", "content", "note"),
    [
        ("image", {"id": "7"}, "[foto]"),
        ("document", {"id": "7", "filename": "lista.pdf"}, "[documento] lista.pdf"),
        ("order", {"product_items": [{"product_retailer_id": "101", "quantity": 2}]}, "2 × 101"),
    ],
)
async def test_an_attachment_is_acknowledged_and_offered_to_a_person(rig, kind, content, note):
    [reply] = await rig.send(message(ANA, kind, content))
    assert rig.says("file.unfetched" if "id" in content else "channel.attachment") in reply.text
    assert rig.reasons() == (["file"] if kind in ("image", "document") else [])
    await rig.ask("sim")
    assert rig.records.handoffs.get(rig.key())
    assert note in rig.desk.history(rig.key())[0].text


async def test_reactions_and_stickers_get_no_reply_but_an_unreadable_message_does(rig):
    reaction = message(ANA, "reaction", {"message_id": "x", "emoji": "👍"})
    assert await rig.send(reaction, message(ANA, "sticker", {"id": "7"})) == []
    [reply] = await rig.send(message(ANA, "unsupported", {"type": "poll"}))
    assert rig.says("channel.unreadable") in reply.text


async def test_a_fast_customer_waits_while_others_do_not(idle_rig):
    rig = idle_rig
    await rig.start(whatsapp={"turns_per_minute": 2})
    for count in (1, 2):
        await rig.meta.deliver(text(ANA, "martelo"))
        await until(lambda count=count: len(rig.meta.sent) == count)
    await rig.meta.deliver(text(ANA, "cimento"), text(BETO, "cimento"))
    await until(lambda: rig.meta.to(BETO))
    await asyncio.sleep(0.1)
    assert (len(rig.meta.to(ANA)), rig.records.inbox.count()) == (2, 1)


async def test_a_flood_gets_one_notice(rig):
    [reply] = await rig.send(*(text(ANA, f"martelo {number}") for number in range(100)))
    assert rig.says("channel.flood") in reply.text


async def test_an_error_in_the_turn_never_reaches_the_customer(rig, monkeypatch):
    def broken(*_, **__):
        raise RuntimeError("Error code: 429 from the provider")

    monkeypatch.setattr(rig.shop.assistant, "reply", broken)
    reply = await rig.ask("martelo")
    assert rig.says("channel.failure") in reply.text
    assert "429" not in reply.text
    monkeypatch.setattr(rig.shop.assistant, "notice", broken)
    assert await rig.send(text(ANA, "martelo")) == []
    assert rig.reasons() == ["failure"]


def disk_full(*_, **__):
    raise RecordsError("disk full")


@pytest.mark.parametrize(("part", "step"), [("inbox", "add"), ("db", "sync")])
async def test_a_message_not_yet_on_the_disk_is_not_acknowledged(rig, monkeypatch, part, step):
    question = text(ANA, "martelo")
    with monkeypatch.context() as patch:
        patch.setattr(getattr(rig.records, part), step, disk_full)
        assert await rig.meta.deliver(question) == 503
    await until(lambda: not rig.faults())
    await rig.send(question)
    assert len(rig.meta.sent) == 1


async def test_an_offer_that_cannot_be_recorded_is_not_sent(rig, monkeypatch):
    health = rig.meta.webhook_url.replace("/webhook", "/healthz")
    with monkeypatch.context() as patch:
        patch.setattr(rig.records.offers, "append", disk_full)
        await rig.meta.deliver(text(ANA, "martelo"))
        await until(lambda: rig.faults() == ["records"])
        assert (await rig.get(health))[0] == 503
        assert rig.meta.attempts == {}
    await rig.settle()
    assert len(rig.meta.sent) == 1
    assert (await rig.get(health))[0] == 200


async def test_a_turn_recorded_before_a_crash_does_not_swallow_the_next_message(rig, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(rig.records.outbox, "add", disk_full)
        await rig.meta.deliver(text(ANA, "martelo"))
        await until(rig.faults)
        await rig.meta.deliver(text(ANA, "alicate"))
    await rig.settle()
    first, second = rig.meta.sent
    assert "42,50" in first.text
    assert "38,00" in second.text
    assert len(rig.records.offers.find(Filter())) == 2
