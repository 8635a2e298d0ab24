import asyncio
import shutil
import time
from datetime import timedelta

import pytest
from click.testing import CliRunner

from balcao.cli import pause
from balcao.shop import DEMO
from channels.staff.writing import DeskError, WindowClosedError
from records.database import utc_now
from tests.channels.whatsapp.rig import ANA, BETO, STAFF, until
from tests.channels.whatsapp.standin import DAY, change, envelope, text
from tests.channels.whatsapp.test_receiving import hold_turns

ALERTING = {"staff_phones": [STAFF], "staff_template": "aviso_equipe"}


async def write_from_the_app(rig, words, age=0):
    echo = text("551130000000", words, age=age, to=ANA)
    await rig.meta.post(envelope([change("smb_message_echoes", message_echoes=[echo])]))


def let_pass(rig, **time_passed):
    rig.records.db.clock = lambda: utc_now() + timedelta(**time_passed)


async def test_the_assistant_is_quiet_from_hand_off_to_release(rig):
    await rig.ask("quero falar com um atendente")
    await until(lambda: rig.meta.marks)
    assert await rig.send(text(ANA, "tem martelo?")) == []
    assert len(rig.meta.marks) == 1
    rig.desk.reply(rig.key(), "Oi, aqui é a *Rita*.", "rita")
    await rig.settle()
    assert rig.meta.sent[-1].text == "Oi, aqui é a *Rita*."
    lines = rig.desk.history(rig.key())
    assert [line.author for line in lines] == ["customer", "assistant", "customer", "staff"]
    rig.desk.release(rig.key())
    assert "42,50" in (await rig.ask("tem martelo?")).text
    assert rig.desk.waiting() == []


async def test_an_ignored_hand_off_expires_but_stays_on_the_staffs_list(rig):
    await rig.ask("quero falar com um atendente")
    await rig.settle()
    let_pass(rig, hours=5)
    assert len(rig.desk.waiting()) == 1
    assert "42,50" in (await rig.ask("tem martelo?")).text


async def test_a_hand_off_noticed_before_its_reply_is_queued_stays_listed(rig, monkeypatch):
    reply, flag = rig.shop.assistant.reply, rig.records.inbox.reason_flagged

    def lingering(conversation, words, **options):
        turn = reply(conversation, words, **options)
        while not flag(conversation):
            time.sleep(0.01)
        return turn

    monkeypatch.setattr(rig.shop.assistant, "reply", lingering)
    await rig.ask("quero falar com um atendente")
    assert flag(rig.key()) == "asked"


async def test_staff_writing_from_the_app_silence_the_assistant(rig):
    await write_from_the_app(rig, "Ontem", age=DAY)
    await rig.ask("martelo")
    await write_from_the_app(rig, "Faço por 40 pra você")
    assert await rig.send(text(ANA, "e o alicate?")) == []
    assert ("staff", "Faço por 40 pra você") in [
        (line.author, line.text) for line in rig.desk.history(rig.key())
    ]
    let_pass(rig, hours=5)
    assert "38,00" in (await rig.ask("e o alicate?")).text


async def test_a_reply_is_withdrawn_if_staff_step_in_while_it_waits(idle_rig):
    rig = idle_rig
    await rig.start(whatsapp={"retry_seconds": 600})
    rig.meta.faults[ANA].append(130429)
    await rig.meta.deliver(text(ANA, "martelo"))
    await until(lambda: rig.meta.attempts[ANA] and rig.records.outbox.count())
    rig.desk.reply(rig.key(), "Deixa comigo")
    await rig.settle()
    assert [sent.text for sent in rig.meta.sent] == ["Deixa comigo"]
    assert rig.desk.history(rig.key())[1].delivery == "discarded"


async def test_staff_phones_are_told_once_by_template(idle_rig):
    rig = idle_rig
    await rig.start(whatsapp=ALERTING)
    contacts = [{"wa_id": ANA, "profile": {"name": "Ana\nLima"}}]
    await rig.send(text(ANA, "quero falar com um atendente"), contacts=contacts)
    await rig.send(text(ANA, "alô?"))
    [alert] = rig.meta.to(f"+{STAFF}")
    assert alert.body["template"]["name"] == "aviso_equipe"
    assert f"Ana Lima {ANA}" in alert.text
    [reply] = rig.meta.to(ANA)
    assert "Aguardando" not in reply.text


async def test_the_pause_stops_everyone_at_once_and_survives_a_restart(rig, monkeypatch):
    entered, gate = hold_turns(rig, monkeypatch, "martelo")
    await rig.meta.deliver(text(ANA, "martelo"))
    await until(entered.is_set)
    rig.desk.set_paused(True)
    gate.set()
    await rig.stop()
    await rig.start()
    await rig.send(text(BETO, "alicate"))
    assert (rig.meta.sent, rig.reasons()) == ([], ["paused", "paused"])
    rig.desk.set_paused(False)
    assert "38,00" in (await rig.ask("alicate", BETO)).text
    assert rig.reasons() == ["paused", "paused"]  # a later reply does not answer what was missed


async def test_the_command_line_pauses_a_running_service(rig):
    arguments = ["--catalog", str(rig.catalog), "--state", str(rig.shop.state_dir)]
    assert CliRunner().invoke(pause.command, arguments).exit_code == 0
    assert await rig.send(text(ANA, "martelo")) == []
    assert CliRunner().invoke(pause.command, [*arguments, "--off"]).exit_code == 0
    assert "42,50" in (await rig.ask("martelo")).text


async def test_pilot_mode_holds_each_reply_for_one_decision(rig):
    rig.desk.set_pilot(True)
    assert await rig.send(text(ANA, "martelo"), text(BETO, "alicate")) == []
    [good], [bad] = (rig.desk.conversation(rig.key(who)).held for who in (ANA, BETO))
    assert rig.desk.delivery(good.ref) == "held"
    rig.desk.decisions.approve(good.id)
    rig.desk.decisions.discard(bad.id)
    for decided in (good, bad):
        with pytest.raises(DeskError, match="already"):
            rig.desk.decisions.approve(decided.id)
    await rig.settle()
    assert [(sent.to, sent.text) for sent in rig.meta.sent] == [(ANA, good.text)]
    assert [(view.phone, view.taken) for view in rig.desk.waiting()] == [(BETO, True)]


async def test_staff_cannot_write_once_the_window_has_closed(rig):
    await rig.ask("martelo")
    assert rig.desk.conversation(rig.key()).window_closes_at.timestamp() < time.time() + DAY
    let_pass(rig, hours=24)
    assert not rig.desk.conversation(rig.key()).window_open
    with pytest.raises(WindowClosedError):
        rig.desk.reply(rig.key(), "Ainda quer?")
    assert len(rig.desk.history(rig.key())) == 2


@pytest.mark.parametrize("approved", [True, False])
async def test_a_decided_proposal_is_announced_once(idle_rig, approved):
    rig = idle_rig
    shutil.copy(DEMO / "limits.toml", rig.folder)
    await rig.start(shop_folder=rig.folder)
    await rig.ask("60 sacos de cimento\n2 martelos")
    await rig.ask("faz 3% de desconto?")
    [proposal] = rig.desk.conversation(rig.key()).proposals
    rig.desk.decisions.decide(proposal.ref, approved, "rita")
    with pytest.raises(DeskError):
        rig.desk.decisions.decide(proposal.ref, not approved)
    await rig.settle()
    [_, _, announcement] = rig.meta.sent
    assert ("3%" in announcement.text) is approved
    assert rig.records.offers.get(announcement.ref).text == announcement.text


async def test_the_page_hears_of_a_new_message(rig):
    events = rig.desk.events()
    news = asyncio.ensure_future(anext(events))
    await asyncio.sleep(0.05)
    assert not news.done()
    await rig.ask("martelo")
    await asyncio.wait_for(news, 30)
    await events.aclose()
