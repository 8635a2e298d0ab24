import os
import struct
import subprocess
import wave

import pytest
from aiohttp import web
from yarl import URL

from agent.model.settings import ModelSettings
from channels.settings import VoiceSettings
from channels.voice.transcribers import VoiceSetupError, transcriber_for
from channels.whatsapp.graph import may_receive_token
from tests.channels.whatsapp.rig import ANA
from tests.channels.whatsapp.standin import message, text


def ogg(seconds, bytes_a_second=2000):
    """Return the framing of an Opus stream, with filler in place of sound."""

    def page(granule, data):
        lacing = bytes([255] * (len(data) // 255) + [len(data) % 255])
        return (
            struct.pack("<4sBBqIIIB", b"OggS", 0, 0, granule, 1, 0, 0, len(lacing)) + lacing + data
        )

    sound = (page(48_000 * second, b"x" * bytes_a_second) for second in range(1, seconds + 1))
    return page(0, b"OpusHead") + page(0, b"OpusTags") + b"".join(sound)


def note(meta, audio):
    media_id = str(len(meta.media) + 1)
    meta.media[media_id] = audio
    return message(ANA, "audio", {"id": media_id, "voice": True})


@pytest.fixture
async def listening(idle_rig):
    server = {"model": "whisper-large", "base_url": f"{idle_rig.meta.url}/v1", "max_megabytes": 1}
    await idle_rig.start(voice=server, model={"api_key": "the-chat-servers-key"})
    return idle_rig


async def test_the_reply_shows_what_was_heard(listening):
    rig, meta = listening, listening.meta
    meta.transcripts.append(" Tem joelho de trinta e dois? ")
    meta.expired_urls = 1
    [reply] = await rig.send(note(meta, ogg(3)))
    assert '"Tem joelho de trinta e dois?"' in reply.text
    assert "3,35" in reply.text
    [upload] = meta.uploads
    assert (upload["file"], upload["language"], upload["key"]) == (("note.ogg", ogg(3)), "pt", None)


async def test_the_newer_model_is_given_languages(idle_rig):
    rig, meta = idle_rig, idle_rig.meta
    await rig.start(voice={"model": "gpt-transcribe", "base_url": f"{meta.url}/v1"})
    meta.transcripts.append("tem martelo?")
    await rig.send(note(meta, ogg(3)))
    [upload] = meta.uploads
    assert (upload["languages[]"], "language" in upload) == ("pt", False)


async def test_a_note_and_a_text_make_one_turn(listening):
    listening.meta.transcripts.append("tem martelo?")
    [reply] = await listening.send(text(ANA, "bom dia"), note(listening.meta, ogg(3)))
    assert '"tem martelo?"' in reply.text
    assert "42,50" in reply.text


@pytest.mark.parametrize(
    "answer",
    [
        "",
        " ... ",
        "[Música]",
        "Legendas pela comunidade Amara.org",
        "Obrigado por assistir!",
        {"text": "tem martelo", "segments": [{"no_speech_prob": 0.93}]},
        {"unexpected": True},
        500,
    ],
    ids=str,
)
async def test_silence_and_failures_ask_the_customer_to_type(listening, answer):
    listening.meta.transcripts.append(answer)
    [reply] = await listening.send(note(listening.meta, ogg(3)))
    assert reply.text.startswith(listening.says("channel.unheard"))


@pytest.mark.parametrize(
    ("audio", "key"),
    [
        (ogg(181), "audio_too_long"),
        (b"x" * (2**20 + 1), "audio_too_long"),
        (ogg(5, 150), "unheard"),
        (b"#!AMR\n" + b"x" * 99, "unheard"),
        (b"\xff\xf1" + b"x" * 99, "unheard"),
    ],
    ids=["long", "large", "digital silence", "AMR", "bare AAC"],
)
async def test_some_notes_never_reach_the_transcriber(listening, audio, key):
    [reply] = await listening.send(note(listening.meta, audio))
    assert listening.says(f"channel.{key}") in reply.text
    assert (listening.meta.uploads, listening.faults()) == ([], [])


async def test_with_no_transcriber_the_customer_is_asked_to_type(rig):
    [reply] = await rig.send(note(rig.meta, ogg(3)))
    assert rig.says("channel.no_voice") in reply.text


@pytest.mark.parametrize("way", ["address", "redirect"])
async def test_the_token_is_not_sent_to_another_server(listening, aiohttp_server, way):
    requests = []

    async def collect(request):
        requests.append(request)
        return web.Response(body=ogg(3))

    app = web.Application()
    app.router.add_get("/", collect)
    elsewhere = str((await aiohttp_server(app)).make_url("/"))
    listening.meta.media_url = elsewhere if way == "address" else None
    [reply] = await listening.send(note(listening.meta, elsewhere))
    assert listening.says("channel.unheard") in reply.text
    assert requests == []


@pytest.mark.parametrize(
    ("url", "allowed"),
    [
        ("https://lookaside.fbsbx.com/file?mid=1", True),
        ("https://graph.example/v1/file", True),
        ("http://lookaside.fbsbx.com/file", False),
        ("http://graph.example/v1/file", False),
        ("https://lookaside.fbsbx.com.example/file", False),
        ("https://notfbsbx.com/file", False),
        ("https://lookaside.fbsbx.com@other.example/file", False),
        ("/file", False),
    ],
)
def test_which_hosts_may_see_the_token(url, allowed):
    assert may_receive_token(URL(url), URL("https://graph.example/v26.0")) is allowed


def test_a_transcription_model_needs_a_server():
    with pytest.raises(VoiceSetupError, match="base_url"):
        transcriber_for(VoiceSettings(model="any"), ModelSettings())


def opus(source, target):
    import av

    with av.open(source) as sound, av.open(target, "w", format="ogg") as container:
        stream = container.add_stream("libopus", rate=48_000, layout="mono")
        stream.bit_rate = 16_000
        for frame in sound.decode(audio=0):
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return target.read_bytes()


def hiss(path, loudness):
    import numpy

    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 16_000, 0, "NONE", ""))
        samples = numpy.random.default_rng(1).normal(0, loudness, 4 * 16_000)
        file.writeframes(samples.astype("<i2").tobytes())
    return path


@pytest.mark.skipif(
    not os.environ.get("BALCAO_TEST_WHISPER"),
    reason="set BALCAO_TEST_WHISPER to a faster-whisper model; it also needs espeak-ng",
)
async def test_a_spoken_note_through_the_real_model(idle_rig, tmp_path, monkeypatch):
    rig, spoken, encoded = idle_rig, tmp_path / "spoken.wav", tmp_path / "note.ogg"
    monkeypatch.setattr("tests.channels.whatsapp.rig.PATIENCE", 300)
    await rig.start(
        voice={"local_model": os.environ["BALCAO_TEST_WHISPER"], "timeout_seconds": 300}
    )
    words = "Bom dia, quanto custa o saco de cimento?"
    subprocess.run(["espeak-ng", "-v", "pt-br", "-s", "140", "-w", spoken, words], check=True)
    [reply] = await rig.send(note(rig.meta, opus(spoken, encoded)))
    print(reply.text)
    assert "cimento" in rig.records.offers.get(reply.ref).question.lower()
    assert "R$ 36,90" in reply.text
    quiet = [opus(hiss(spoken, loudness), encoded) for loudness in (0, 300)]
    for audio in [*quiet, b"not audio"]:
        [reply] = await rig.send(note(rig.meta, audio))
        assert rig.says("channel.unheard") in reply.text
    assert rig.faults() == []
