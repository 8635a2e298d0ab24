"""Erasure after a real visit, so that it covers whatever the other packages write."""

from records.store import Records
from tests.channels.whatsapp.rig import ANA, BETO, STAFF, Rig, until
from tests.channels.whatsapp.standin import PASSWORD, Meta, text
from tests.records.samples import bytes_on_disk


async def test_nothing_of_a_whatsapp_customer_stays(tmp_path, monkeypatch):
    monkeypatch.setenv("BALCAO_STAFF_PASSWORD", PASSWORD)
    async with Meta() as meta:
        rig = Rig(tmp_path, meta)
        await rig.start(whatsapp={"staff_phones": [STAFF], "staff_template": "aviso_equipe"})
        try:
            await rig.ask("tem martelo?", BETO)
            for words in ("tem zarabatana?", "2 martelo\n3 zarabatana", "trena", "me avisa"):
                await rig.ask(words)
            await rig.send(text(ANA, "quero falar com um atendente, aqui é a zuleide"))
            await rig.settle()
            await until(lambda: any(STAFF in sent.to for sent in meta.sent))
            rig.desk.reply(rig.key(), "Oi, zuleide!", "rita")
            await rig.send(text(ANA, "moro na rua das acacias"))
            await rig.settle()
            marks = [ANA[-8:], rig.key(), "zarabatana", "zuleide", "acacias"]
            assert all(mark.encode() in bytes_on_disk(rig.records) for mark in marks)

            with Records(rig.shop.state_dir) as another_process:
                another_process.erase(ANA)

            assert [mark for mark in marks if mark.encode() in bytes_on_disk(rig.records)] == []
            assert rig.records.verify().ok
            assert rig.desk.history(rig.key(BETO))[0].text == "tem martelo?"
            assert "42,50" in (await rig.ask("tem martelo?")).text
        finally:
            await rig.stop()
