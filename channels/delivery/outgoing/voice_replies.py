"""A voice note after the text of a reply. The text is already on its way, whatever happens here."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from agent.turns.turn import Turn
from channels.delivery.pacing.committer import Committer
from channels.delivery.transport import Content, Format, VoiceNote
from channels.health.metrics import Metrics
from channels.voice.speakers import Speaker, SpeechError
from records.outbox import Purpose, State
from records.store import Records

log = logging.getLogger(__name__)


class VoiceReplies:
    def __init__(
        self,
        speaker: Speaker,
        form: Format,
        seconds: float,
        records: Records,
        committer: Committer,
        metrics: Metrics,
        on_queued: Callable[[str], None],
    ) -> None:
        self._speaker = speaker
        self._format = form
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
        note = self._format.parts(VoiceNote(audio))
        await self._committer.run(partial(self._queue, conversation, turn.ref, note))
        self._metrics.voice_notes.labels("reply_spoken").inc()
        self._on_queued(conversation)

    def _queue(self, conversation: str, ref: str, note: list[Content]) -> None:
        """It has a reference of its own, so that its fate is never taken for the text's."""
        outbox = self._records.outbox
        if outbox.status_of(ref) not in (None, State.FAILED, State.DISCARDED):
            outbox.add(f"{ref}-voice", conversation, Purpose.REPLY, note)
