import shutil

import pytest

from channels.voice.ogg import measure
from records.switches import Switch
from tests.channels.whatsapp.rig import ANA, until
from tests.channels.whatsapp.test_voice import note, ogg

NOTE = ogg(2).replace(b"\x01\x08OpusHead", b"\x01\x0aOpusHead\x01\x01")


async def start(rig, **voice):
    server = {"model": "whisper", "base_url": f"{rig.meta.url}/v1", "speech_model": "tts"}
    await rig.start(voice=server | {"replies": "server"} | voice)


async def speak(rig, *audio):
    rig.meta.transcripts.append("tem joelho de vinte e cinco?")
    rig.meta.speech.extend(audio)
    return await rig.send(note(rig.meta, ogg(3)))


async def test_who_speaks_gets_the_text_and_then_a_recorded_voice_note(idle_rig):
    await start(rig := idle_rig)
    written, voice = await speak(rig, NOTE)
    [request] = rig.meta.spoken
    assert "R$ 2,35" in written.text
    assert "dois reais e trinta e cinco centavos por u ene" in request["input"]
    assert rig.records.offers.get(written.ref).extra["spoken"] == request["input"]
    assert rig.meta.media[voice.body["audio"]["id"]] == NOTE
    assert "42,50" in (await rig.ask("quanto custa o martelo")).text
    assert len(rig.meta.spoken) == 1


@pytest.mark.parametrize("failure", [500, b"not audio", "hang"], ids=str)
async def test_if_it_cannot_be_spoken_the_text_still_goes(idle_rig, failure):
    await start(rig := idle_rig, speech_seconds=0.2)
    [written] = await speak(rig, failure)
    assert "R$ 2,35" in written.text


async def test_a_refused_voice_note_calls_nobody_and_holds_up_nothing(idle_rig):
    await start(rig := idle_rig)
    rig.meta.faults[ANA].extend([None, 131053])
    [written] = await speak(rig, NOTE)
    await until(lambda: not rig.meta.faults[ANA])
    assert (rig.reasons(), rig.records.delivery(written.ref)) == ([], "accepted")
    assert "42,50" in (await rig.ask("quanto custa o martelo")).text


async def test_nothing_is_spoken_in_pilot_mode(idle_rig):
    await start(rig := idle_rig)
    rig.records.switches.set(Switch.PILOT, True)
    assert (await speak(rig, NOTE), rig.meta.spoken) == ([], [])


async def test_a_real_engine_makes_mono_opus(idle_rig):
    pytest.importorskip("av", reason="needs the [speech] extra")
    if not shutil.which("espeak-ng"):
        pytest.skip("needs the espeak-ng program")
    await start(rig := idle_rig, replies="espeak")
    _, voice = await speak(rig)
    recording = measure(rig.meta.media[voice.body["audio"]["id"]])
    assert 4 < recording.seconds < 30
    assert not recording.silent
