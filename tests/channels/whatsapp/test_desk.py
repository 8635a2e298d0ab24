"""Nobody who is owed an answer leaves the staff's list, and pilot mode sends only what is right."""

import pytest

from channels.staff.writing import DeskError
from tests.channels.whatsapp.rig import ANA, BETO, ROWS, export, until
from tests.channels.whatsapp.standin import message, text
from tests.channels.whatsapp.test_orders import set_terms
from tests.orders.conftest import CLOSE


def refusal(action, *arguments):
    with pytest.raises(DeskError) as caught:
        action(*arguments)
    return caught.value.code


async def held(rig, *messages):
    rig.desk.set_pilot(True)
    for words in messages:
        assert await rig.send(text(ANA, words)) == []
    return [it.ref for it in rig.records.held.pending()]


async def test_an_order_stays_listed_through_a_take_over(rig):
    set_terms(rig)
    for words in ("20 sacos de cimento", CLOSE, "sim"):
        await rig.ask(words)
    rig.desk.take_over(rig.key())
    rig.desk.release(rig.key())
    await rig.ask("bom dia")
    assert rig.reasons() == ["order"]


@pytest.mark.parametrize("ending", ["handed back", "expired", "pause ended"])
async def test_an_unanswered_message_stays_listed(rig, ending):
    await rig.ask("tem martelo?")
    desk, key = rig.desk, rig.key()
    desk.set_paused(True) if ending == "pause ended" else desk.reply(key, "Pois não?")
    await rig.settle()
    assert await rig.send(text(ANA, "e a minha troca?")) == []
    if ending == "handed back":
        desk.release(key)
    rig.records.db.execute("UPDATE handoffs SET until = 0")
    desk.set_paused(False)
    await rig.ask("bom dia")
    assert rig.reasons() == ["paused" if ending == "pause ended" else "unanswered"]
    desk.resolve(key)
    assert rig.reasons() == []


async def test_a_file_that_was_not_read_reaches_staff(rig):
    await rig.send(message(ANA, "video", {"id": "1"}))
    rig.records.db.execute("UPDATE handoffs SET until = 0")
    await rig.ask("tem martelo?")
    assert rig.reasons() == ["file"]
    assert rig.desk.history(rig.key())[0].has_media


async def test_held_replies_go_out_in_order_even_after_pilot_mode_ends(rig):
    first, second = await held(rig, "tem martelo?", "tem alicate?")
    assert refusal(rig.desk.decisions.approve, second) == "out_of_order"
    rig.desk.set_pilot(False)
    assert await rig.send(text(ANA, "tem enxada?")) == []
    refs = [it.ref for it in rig.records.held.pending()]
    for ref in refs:
        rig.desk.decisions.approve(ref)
    await rig.settle()
    assert [sent.ref for sent in rig.meta.sent] == refs and refs[:2] == [first, second]


async def test_a_held_reply_at_a_corrected_price_can_only_be_edited(rig):
    [ref] = await held(rig, "2 martelo")
    rig.catalog.write_text(export(ROWS).replace("42,50", "45,50"), encoding="utf-8")
    await until(lambda: rig.desk.waiting()[0].held[0].repriced)
    assert refusal(rig.desk.decisions.approve, ref) == "repriced"
    rig.desk.decisions.amend(ref, "O martelo está R$ 45,50.", "ana")
    assert refusal(rig.desk.decisions.amend, ref, "De novo") == "decided"
    await rig.settle()
    assert [sent.text for sent in rig.meta.sent] == ["O martelo está R$ 45,50."]
    assert rig.reasons() == [] and rig.records.orders.open(rig.key()) is None


async def test_a_proposal_is_dismissed_in_silence_after_the_window_closes(rig):
    await rig.ask("20 sacos de cimento")
    rig.records.proposals.add("BBBBBB", rig.key(), "desconto?", {"kind": "discount", "total": "1"})
    rig.records.inbox.close_window(rig.key(), rig.records.db.now())
    rig.desk.decisions.dismiss("BBBBBB")
    await rig.settle()
    assert (rig.reasons(), len(rig.meta.sent)) == ([], 1)


async def test_any_conversation_is_found_and_says_who_has_it(rig):
    reply = await rig.ask("tem martelo?")
    await rig.ask("tem alicate?", BETO)
    ana = rig.records.customers.identify(phone=ANA, name="Antônia").conversation
    rig.desk.take_over(ana, "rui")
    assert [(it.phone, it.taken_by) for it in rig.desk.conversations("", 9)] == [
        (BETO, ""),
        (ANA, "rui"),
    ]
    for typed in ("antonia", "(11) 98765-4321", "MARTELO", reply.ref):
        assert [it.id for it in rig.desk.conversations(typed, 9)] == [ana]
    assert rig.desk.conversations("%", 9) == []
