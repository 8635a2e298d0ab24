"""Speech to text, by an OpenAI-compatible server or by faster-whisper on this machine."""

import asyncio
import io
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.util import find_spec
from typing import Any, Protocol

import aiohttp

from agent.model.settings import ModelSettings
from channels.delivery.loose import Loose
from channels.delivery.transport import Media
from channels.settings import VoiceSettings

LANGUAGE = "pt"
OPENAI_URL = "https://api.openai.com/v1"
NO_SPEECH = 0.6  # Whisper's own threshold for "this stretch holds no speech"
# Servers judge a file by its name, and refuse ".opus" while they take the same bytes as ".ogg".
_EXTENSIONS = {"mpeg": "mp3", "mp4": "m4a", "aac": "m4a", "wav": "wav"}
# WhatsApp carries AMR and bare AAC, and OpenAI's endpoint takes neither under any name.
_REFUSED_BEGINNINGS = (b"#!AMR", b"\xff\xf0", b"\xff\xf1", b"\xff\xf8", b"\xff\xf9", b"ADIF")


class VoiceSetupError(Exception):
    """The [voice] settings cannot be used."""


class TranscriptionError(Exception):
    """The message is our own, and safe to log."""


class TooLongError(TranscriptionError):
    pass


class FormatError(TranscriptionError):
    """This file cannot be transcribed, though nothing is wrong with the transcriber."""


class Transcriber(Protocol):
    async def transcribe(self, audio: Media) -> str:
        """Return the words, or nothing for silence."""


class ServerTranscriber:
    def __init__(self, model: str, base_url: str, api_key: str) -> None:
        self._model = model
        self._url = f"{base_url.rstrip('/')}/audio/transcriptions"
        self._headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}

    async def transcribe(self, audio: Media) -> str:
        if audio.data.startswith(_REFUSED_BEGINNINGS) or "amr" in audio.mime_type:
            raise FormatError
        try:
            async with aiohttp.request(
                "POST", self._url, data=self._form(audio), headers=self._headers
            ) as response:
                answer = Loose.parse(await response.read())
        except aiohttp.ClientError as error:
            raise TranscriptionError(f"no answer from the server: {type(error).__name__}") from None
        if response.status != 200 or not isinstance(answer["text"].value, str):
            raise TranscriptionError(f"the server answered HTTP {response.status}, with no text")
        doubts = [segment["no_speech_prob"].value for segment in answer["segments"].each]
        silent = doubts and all(isinstance(doubt, float) and doubt > NO_SPEECH for doubt in doubts)
        return "" if silent else answer["text"].text

    def _form(self, audio: Media) -> aiohttp.FormData:
        subtype = audio.mime_type.partition(";")[0].strip().removeprefix("audio/")
        subtype = subtype if subtype in _EXTENSIONS else "ogg"
        hint = "languages[]" if "gpt-transcribe" in self._model.lower() else "language"
        form = aiohttp.FormData({"model": self._model, hint: LANGUAGE})
        if "whisper" in self._model.lower():  # the others have no verbose form
            form.add_field("response_format", "verbose_json")
        name = f"note.{_EXTENSIONS.get(subtype, subtype)}"
        form.add_field("file", audio.data, filename=name, content_type=f"audio/{subtype}")
        return form


class LocalTranscriber:
    """One note at a time, on a thread of its own. The model is loaded for the first note."""

    def __init__(self, model: str, max_seconds: float) -> None:
        self._name = model
        self._max_seconds = max_seconds
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="whisper")

    async def transcribe(self, audio: Media) -> str:
        return await asyncio.get_running_loop().run_in_executor(self._thread, self._run, audio.data)

    def _run(self, data: bytes) -> str:
        model = _whisper(self._name)
        try:
            if _seconds(data) > self._max_seconds:
                raise TooLongError
            segments, _ = model.transcribe(
                io.BytesIO(data),
                language=LANGUAGE,
                vad_filter=True,
                condition_on_previous_text=False,
            )
            return " ".join(it.text.strip() for it in segments if it.no_speech_prob <= NO_SPEECH)
        except ValueError:  # PyAV's word for a file that is not audio
            return ""


@cache  # so that shops in one process share it, and new settings do not load it again
def _whisper(name: str) -> Any:
    from faster_whisper import WhisperModel

    try:
        return WhisperModel(name, device="cpu", compute_type="int8")
    except Exception as error:
        raise TranscriptionError(f"cannot load voice.local_model: {error}") from None


def _seconds(data: bytes) -> float:
    """Measure before decoding, because a few megabytes of AMR hold hours."""
    import av

    with av.open(io.BytesIO(data), mode="r") as container:
        return float((container.duration or 0) / av.time_base)


def transcriber_for(voice: VoiceSettings, model: ModelSettings) -> Transcriber | None:
    if voice.local_model:
        if find_spec("faster_whisper") is None:
            raise VoiceSetupError(
                "voice.local_model needs faster-whisper. Install Balcão with its [voice] extra."
            )
        return LocalTranscriber(voice.local_model, voice.max_seconds)
    if not voice.model:
        return None
    return ServerTranscriber(voice.model, *server_of(voice, model, "voice.model"))


def server_of(voice: VoiceSettings, model: ModelSettings, setting: str) -> tuple[str, str]:
    """Return the speech server's address and key. The chat server's key is for that one only."""
    key = voice.api_key if voice.base_url else voice.api_key or model.api_key
    base_url = voice.base_url or model.base_url
    if not base_url and not key:
        raise VoiceSetupError(f"{setting} needs voice.base_url, or OPENAI_API_KEY for OpenAI.")
    return base_url or OPENAI_URL, key.get_secret_value()
