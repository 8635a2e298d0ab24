"""Empties the inbox: waits out a burst, has voice notes and files read, and the turn taken."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from channels.delivery.incoming.answers import SILENT, Answered, Answers, Unheard
from channels.delivery.incoming.attachments import Attachments
from channels.delivery.outgoing.voice_replies import VoiceReplies
from channels.delivery.pacing.allowance import Allowance
from channels.delivery.pacing.lanes import Lanes
from channels.delivery.pacing.turn_threads import TurnThreads
from channels.delivery.transport import Transport, TransportError
from channels.files.pages import Opened
from channels.health.board import Board, ServiceFault
from channels.health.metrics import Metrics
from channels.settings import DeliverySettings
from channels.voice.listener import Listener, Transcription
from records.database import RecordsError

log = logging.getLogger(__name__)

LONGEST_BURST = 5  # in burst windows, so that someone who never stops typing is still answered
MAX_MARKS_AT_ONCE = 256


class Responder:
    def __init__(
        self,
        answers: Answers,
        listener: Listener,
        attachments: Attachments,
        voice_replies: VoiceReplies | None,
        transport: Transport,
        board: Board,
        metrics: Metrics,
        settings: DeliverySettings,
        threads: TurnThreads,
        on_queued: Callable[[str], None],
    ) -> None:
        self.lanes = Lanes(self._step)
        self.allowance = Allowance(settings.turns_per_minute, 60 / settings.turns_per_minute)
        self._answers = answers
        self._listener = listener
        self._attachments = attachments
        self._voice_replies = voice_replies
        self._transport = transport
        self._board = board
        self._metrics = metrics
        self._burst = settings.burst_seconds
        self._threads = threads
        self._on_queued = on_queued
        self._unread: dict[str, str] = {}
        self._marks: set[asyncio.Task[None]] = set()

    def arrived(self, conversation: str, unread_id: str) -> None:
        if unread_id:
            self._unread[conversation] = unread_id
        self.lanes.wake(conversation)

    async def stop(self, grace: float) -> None:
        await self.lanes.stop(grace)
        self._threads.close()
        for mark in self._marks:
            mark.cancel()

    async def _step(self, conversation: str) -> bool:
        while wait := self.allowance.wait(conversation):
            if self.lanes.stopping:
                return False
            await self.lanes.rest(conversation, wait)
        self._mark_read(conversation, typing=True)
        await self._wait_out_burst(conversation)
        answered = await self._answer(conversation)
        if answered is None:
            self._unread.pop(conversation, None)
            return False
        if self._unread.get(conversation) in answered.batch.ids:
            self._mark_read(conversation, typing=False)
        self._account_for(conversation, answered)
        if answered.turn:
            self._on_queued(conversation)
            if answered.turn.spoken and self._voice_replies:
                await self._voice_replies.follow(conversation, answered.turn)
        return answered.batch.more

    async def _wait_out_burst(self, conversation: str) -> None:
        deadline = time.monotonic() + self._burst * LONGEST_BURST
        while not self.lanes.stopping and (left := deadline - time.monotonic()) > 0:
            if await self.lanes.rest(conversation, min(self._burst, left)):
                return

    async def _answer(self, conversation: str) -> Answered | None:
        heard: dict[str, Transcription] = {}
        opened: dict[str, Opened] = {}
        while isinstance(result := await self._in_thread(conversation, heard, opened), Unheard):
            for note in result.notes:
                heard[note.id] = await self._listener.hear(note.media_id)
            for file in result.files:
                opened[file.id] = await self._attachments.open(file.media_id)
        return result

    async def _in_thread(
        self, conversation: str, heard: dict[str, Transcription], opened: dict[str, Opened]
    ) -> Answered | Unheard | None:
        def turn() -> Answered | Unheard | None:
            with self._metrics.turn_seconds.time():
                return self._answers.answer(conversation, heard, opened)

        try:
            return await self._threads.run(turn)
        except RecordsError as error:
            self._board.report(ServiceFault.RECORDS, str(error))
            raise

    def _account_for(self, conversation: str, answered: Answered) -> None:
        batch, turn = answered.batch, answered.turn
        # Each voice note or file costs as much as a reply, even while the assistant is quiet.
        costly = len(batch.voice_notes) + len(batch.files)
        self.allowance.spend(conversation, max(costly, turn is not None))
        outcome, ref = (turn.outcome.value, turn.ref) if turn else (SILENT, "no reply")
        log.info("%s: %d in, %s, %s", conversation, len(batch.messages), outcome, ref)
        self._metrics.turns.labels(outcome).inc()
        self._board.clear(ServiceFault.RECORDS)
        self._board.changed()

    def _mark_read(self, conversation: str, *, typing: bool) -> None:
        """Marks are a courtesy: none is waited for or tried again, and replies go first."""
        message_id = self._unread.pop(conversation, "")
        if message_id and len(self._marks) < MAX_MARKS_AT_ONCE and not self._threads.is_behind:
            mark = asyncio.create_task(self._send_mark(message_id, typing))
            self._marks.add(mark)
            mark.add_done_callback(self._marks.discard)

    async def _send_mark(self, message_id: str, typing: bool) -> None:
        with suppress(TransportError):
            await self._transport.mark_read(message_id, typing=typing)
