from tests.channels.whatsapp.test_spoken import NOTE, start
from tests.channels.whatsapp.test_voice import note, ogg


async def test_a_spanish_voice_note_is_answered_in_spanish_in_text_and_aloud(idle_rig):
    await start(rig := idle_rig)
    rig.meta.transcripts.append("hola, tienen codo de veinticinco?")
    rig.meta.speech.append(NOTE)
    written, _ = await rig.send(note(rig.meta, ogg(3)))
    assert "Encontré" in written.text
    assert "R$ 2,35" in written.text
    assert "dos reales" in rig.meta.spoken[0]["input"]
