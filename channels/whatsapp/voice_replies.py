"""A voice note after the text of a reply. The text is already on its way, whatever happens here."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from agent.turns.turn import Turn
from channels.delivery.committer import Committer
from channels.health.metrics import Metrics
from channels.voice.speakers import Speaker, SpeechError
from channels.whatsapp import compose
from channels.whatsapp.compose import Content
from records.outbox import Purpose, State
from records.store import Records

log = logging.getLogger(__name__)


class VoiceReplies:
    def __init__(
        self,
        speaker: Speaker,
        seconds: float,
        records: Records,
        committer: Committer,
        metrics: Metrics,
        on_queued: Callable[[str], None],
    ) -> None:
        self._speaker = speaker
        self._seconds = seconds
        self._records = records
        self._committer = committer
        self._metrics = metrics
        self._on_queued = on_queued

    async def follow(self, conversation: str, turn: Turn) -> None:
        try:
            async with asyncio.timeout(self._seconds):
                audio = await self._speaker.speak(turn.spoken, turn.language)
        except Exception as error:  # also a timeout, or whatever the encoder raises
            cause = error if isinstance(error, SpeechError) else type(error).__name__
            log.warning("Reply %s goes without its voice note: %s", turn.ref, cause)
            self._metrics.voice_notes.labels("reply_failed").inc()
            return
        await self._committer.run(
            partial(self._queue, conversation, turn.ref, compose.voice_note(audio))
        )
        self._metrics.voice_notes.labels("reply_spoken").inc()
        self._on_queued(conversation)

    def _queue(self, conversation: str, ref: str, note: Content) -> None:
        """It has a reference of its own, so that its fate is never taken for the text's."""
        outbox = self._records.outbox
        if outbox.status_of(ref) not in (None, State.FAILED, State.DISCARDED):
            outbox.add(f"{ref}-voice", conversation, Purpose.REPLY, [note])
