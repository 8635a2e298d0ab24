"""Words to a voice note, by an OpenAI-compatible server, by Piper or by espeak-ng."""

import asyncio
import shutil
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

import aiohttp

from agent.model.settings import ModelSettings
from channels.settings import VoiceSettings
from channels.voice.ogg import encode, is_voice_note
from channels.voice.transcribers import VoiceSetupError, server_of

MAX_AUDIO_BYTES = 16 * 2**20  # the most that WhatsApp takes
_ESPEAK_VOICES = {"pt": "pt-br", "es": "es-419", "en": "en-us"}
_ESPEAK_WORDS_A_MINUTE = "155"


class SpeechError(Exception):
    """The message is our own, and safe to log."""


class Speaker(Protocol):
    async def speak(self, words: str, language: str) -> bytes:
        """Return mono Ogg Opus."""


class ServerSpeaker:
    def __init__(self, model: str, voice: str, base_url: str, api_key: str) -> None:
        self._request = {"model": model, "voice": voice, "response_format": "opus"}
        self._url = f"{base_url.rstrip('/')}/audio/speech"
        self._headers = {"Authorization": f"Bearer {api_key}"} if api_key else {}

    async def speak(self, words: str, language: str) -> bytes:
        request, audio = self._request | {"input": words}, bytearray()
        async with aiohttp.request("POST", self._url, json=request, headers=self._headers) as reply:
            if reply.status != 200:
                raise SpeechError(f"the server answered HTTP {reply.status}")
            async for chunk in reply.content.iter_any():
                audio += chunk
                if len(audio) > MAX_AUDIO_BYTES:
                    raise SpeechError("the server's audio is too large")
        if is_voice_note(bytes(audio)):
            return bytes(audio)
        if find_spec("av") is None:
            raise SpeechError("the server's audio is not mono Ogg Opus; install the [speech] extra")
        return await asyncio.to_thread(encode, bytes(audio))


class LocalSpeaker:
    """Each language's command reads the words, and writes a WAV file named after it."""

    def __init__(self, commands: Mapping[str, Sequence[str]]) -> None:
        self._commands = commands
        self._one_at_a_time = asyncio.Lock()

    async def speak(self, words: str, language: str) -> bytes:
        if language not in self._commands:
            raise SpeechError(f"voice.piper_voices has no voice for {language}")
        async with self._one_at_a_time:
            with TemporaryDirectory() as folder:
                wav = Path(folder) / "reply.wav"
                await _run((*self._commands[language], str(wav)), words)
                return await asyncio.to_thread(encode, wav.read_bytes())


async def _run(command: Sequence[str], words: str) -> None:
    pipe, quiet = asyncio.subprocess.PIPE, asyncio.subprocess.DEVNULL
    process = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=quiet, stderr=quiet)
    try:
        await process.communicate(f"{words}\n".encode())
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
    if process.returncode:
        raise SpeechError(f"the speech engine ended with status {process.returncode}")


def speaker_for(voice: VoiceSettings, model: ModelSettings, folder: Path | None) -> Speaker | None:
    """`folder` is the shop's, from which a Piper voice's path starts."""
    if voice.replies == "off":
        return None
    if voice.replies == "server":
        server = server_of(voice, model, "voice.replies")
        return ServerSpeaker(voice.speech_model, voice.speech_voice, *server)
    if find_spec("av") is None or (voice.replies == "piper" and find_spec("piper") is None):
        raise VoiceSetupError(f'voice.replies = "{voice.replies}" needs Balcão\'s [speech] extra.')
    if voice.replies == "piper":
        paths = {name: (folder or Path()) / path for name, path in voice.piper_voices.items()}
        for path in paths.values():
            if not (path.is_file() and Path(f"{path}.json").is_file()):
                raise VoiceSetupError(f"voice.piper_voices needs {path} and {path.name}.json.")
        piper = (sys.executable, "-X", "utf8", "-m", "piper", "-m")
        return LocalSpeaker({name: (*piper, str(path), "-f") for name, path in paths.items()})
    if (program := shutil.which("espeak-ng")) is None:
        raise VoiceSetupError('voice.replies = "espeak" needs the espeak-ng program.')
    espeak = (program, "--stdin", "-b", "1", "-s", _ESPEAK_WORDS_A_MINUTE, "-v")
    return LocalSpeaker({name: (*espeak, own, "-w") for name, own in _ESPEAK_VOICES.items()})
