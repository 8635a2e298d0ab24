"""A send of doubtful fate goes again only on evidence that it never arrived."""

import time
from contextlib import closing

import pytest

from channels.delivery.outgoing.holding import FILE_NAME, LARGEST_BYTES, Holding
from records.outbox import Purpose
from tests.channels.whatsapp.rig import ANA, BETO, until
from tests.channels.whatsapp.standin import Sent, text
from tests.channels.whatsapp.test_handoff import let_pass

HELLO = {"type": "text", "text": {"body": "olá"}}


async def restart_amid_a_send(rig, meanwhile):
    """Leave on record what a process that was killed after its claim leaves."""
    await rig.ask("martelo")
    key, holding = rig.key(), Holding(rig.shop.state_dir)
    with rig.records.transaction():
        rig.records.outbox.add("BCDGHJ", key, Purpose.REPLY, [HELLO])
        holding.hold("BCDGHJ/1")
        rig.records.outbox.start_sending("BCDGHJ/1")
    await rig.stop()
    meanwhile(holding)
    holding.close()
    await rig.start(whatsapp={"confirm_seconds": 0.001})
    await rig.settle()
    return [sent.text for sent in rig.meta.sent[1:]]


async def test_a_send_cut_before_its_body_left_goes_after_the_restart(rig):
    assert await restart_amid_a_send(rig, lambda _: None) == ["olá"]
    assert Holding(rig.shop.state_dir).take_left_over() == []


async def test_a_send_cut_after_its_body_left_is_left_to_staff(rig):
    assert await restart_amid_a_send(rig, lambda holding: holding.let_go("BCDGHJ/1")) == []
    assert rig.reasons() == ["unconfirmed"]


async def test_after_a_power_cut_a_held_send_is_left_to_staff(rig, monkeypatch):
    def reboot(_):
        monkeypatch.setattr(
            "channels.delivery.outgoing.holding._booted_at", lambda: round(time.time())
        )

    assert await restart_amid_a_send(rig, reboot) == []
    assert rig.reasons() == ["unconfirmed"]


def test_the_journal_stays_small_and_a_torn_entry_proves_nothing(tmp_path):
    with closing(Holding(tmp_path)) as holding:
        holding.hold("slow/1")
        for number in range(5000):
            holding.hold(f"quick/{number}")
            holding.let_go(f"quick/{number}")
        holding.hold("quick/12")
    journal = tmp_path / FILE_NAME
    assert journal.stat().st_size < 2 * LARGEST_BYTES
    journal.write_bytes(journal.read_bytes()[:-2])  # now it reads quick/1, which has left
    assert Holding(tmp_path).take_left_over() == ["slow/1"]


async def test_only_the_failure_of_the_doubtful_attempt_itself_sends_it_again(idle_rig):
    rig = idle_rig
    await rig.start(whatsapp={"confirm_seconds": 0.001})
    rig.meta.faults[ANA] += [131016, "drop"]
    second = await rig.ask("martelo")
    await until(rig.reasons)
    first = Sent("wamid.first", ANA, {"biz_opaque_callback_data": f"{second.ref}/1"}, 0)
    for attempt, sends in (first, 1), (second, 2):
        await rig.meta.report(attempt, "failed", 131016)
        await rig.settle()
        assert len(rig.meta.sent) == sends
    assert rig.reasons() == []


@pytest.mark.parametrize(
    ("resend_silent", "later_status", "sends"),
    [(False, True, 0), (True, False, 0), (True, True, 1)],
)
async def test_silence_amid_other_statuses_is_evidence_only_if_the_shop_says_so(
    idle_rig, resend_silent, later_status, sends
):
    rig = idle_rig
    await rig.start(whatsapp={"resend_silent": resend_silent})
    rig.meta.faults[ANA].append(("http", 502))
    await rig.send(text(ANA, "martelo"))
    later = await rig.ask("martelo", BETO)
    if later_status:
        await rig.meta.report(later, "sent")
    let_pass(rig, minutes=3)
    await rig.settle()
    assert (len(rig.meta.to(ANA)), rig.reasons()) == (sends, [] if sends else ["unconfirmed"])
