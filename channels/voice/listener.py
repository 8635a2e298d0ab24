"""A voice note becomes words, or the reason why the customer is asked to type."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum

from catalog.tables import read_table
from channels.delivery.transport import Media, TooLargeError, TransportError
from channels.health.board import Board, ServiceFault
from channels.health.metrics import Metrics
from channels.health.streak import Streak
from channels.settings import VoiceSettings
from channels.voice.ogg import measure
from channels.voice.transcribers import FormatError, TooLongError, Transcriber, TranscriptionError
from units.text import fold

log = logging.getLogger(__name__)

MAX_NOTES_AT_ONCE = 8  # each may hold megabytes
_FAILED = "failed"
_PHANTOMS = tuple(fold(row[0]) for row in read_table("channel/phantoms.tsv"))
_SOUND_CAPTION = re.compile(r"\[[^\[\]]*\]|\([^()]*\)")  # "[Música]"


class Problem(StrEnum):
    """Each names a sentence of the wording's [channel] section."""

    NO_VOICE = "no_voice"
    TOO_LONG = "audio_too_long"
    UNHEARD = "unheard"


@dataclass(frozen=True, slots=True)
class Transcription:
    text: str = ""
    problem: Problem | None = None


def spoken_words(transcript: str) -> str:
    """Return nothing for what a model writes when nobody speaks."""
    text = " ".join(_SOUND_CAPTION.sub(" ", transcript).split())
    folded = fold(text)
    invented = any(phantom in folded for phantom in _PHANTOMS)
    return "" if invented or not any(map(str.isalnum, text)) else text


class Listener:
    def __init__(
        self,
        download: Callable[[str, int], Awaitable[Media]],
        transcriber: Transcriber | None,
        settings: VoiceSettings,
        board: Board,
        metrics: Metrics,
        on_failure: Callable[[], Awaitable[None]],
    ) -> None:
        self._download = download
        self._transcriber = transcriber
        self._settings = settings
        self._board = board
        self._metrics = metrics
        self._on_failure = on_failure
        self._streak = Streak(board, ServiceFault.VOICE)
        self._slots = asyncio.Semaphore(MAX_NOTES_AT_ONCE)

    async def hear(self, media_id: str) -> Transcription:
        heard, result = await self._hear(media_id)
        self._metrics.voice_notes.labels(result or heard.problem or "heard").inc()
        if result == _FAILED:
            await self._on_failure()
        return heard

    async def _hear(self, media_id: str) -> tuple[Transcription, str]:
        """Also return the result to count, where the customer is not told the real one."""
        unheard = Transcription(problem=Problem.UNHEARD)
        if self._transcriber is None:
            return Transcription(problem=Problem.NO_VOICE), ""
        try:
            async with asyncio.timeout(self._settings.timeout_seconds), self._slots:
                text = await self._transcribe(self._transcriber, media_id)
            return Transcription(text) if text else unheard, ""
        except (TooLargeError, TooLongError):
            return Transcription(problem=Problem.TOO_LONG), ""
        except FormatError:
            return unheard, "format"
        except TransportError as error:  # one file may simply have expired
            cause = f"a voice note could not be fetched: {error}"
            self._streak.failed(cause)
        except Exception as error:  # also a timeout, or whatever the speech library raises
            own = isinstance(error, TranscriptionError)
            cause = str(error) if own else f"transcription failed with {type(error).__name__}"
            self._board.report(ServiceFault.VOICE, cause)
        log.warning("A voice note was not transcribed: %s", cause)
        return unheard, _FAILED

    async def _transcribe(self, transcriber: Transcriber, media_id: str) -> str:
        audio = await self._download(media_id, int(self._settings.max_megabytes * 2**20))
        recording = measure(audio.data)
        if recording and recording.seconds > self._settings.max_seconds:
            raise TooLongError
        if not audio.data or (recording and recording.silent):
            return ""
        transcript = await transcriber.transcribe(audio)
        self._streak.worked()
        return spoken_words(transcript)
