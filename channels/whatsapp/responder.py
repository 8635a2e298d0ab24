"""Empties the inbox: waits out a burst, listens to voice notes, and has the turn taken."""

import asyncio
import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from channels.allowance import Allowance
from channels.board import Board, Fault
from channels.committer import Committer
from channels.lanes import Lanes
from channels.metrics import Metrics
from channels.settings import WhatsAppSettings
from channels.voice.listener import Listener
from channels.whatsapp.answers import SILENT, Answers
from channels.whatsapp.batches import Batch, Plan
from channels.whatsapp.graph import Graph, GraphError
from records.database import RecordsError
from records.inbox import Form

log = logging.getLogger(__name__)

LONGEST_BURST = 5  # in burst windows, so that someone who never stops typing is still answered
MAX_MARKS_AT_ONCE = 256


class Responder:
    def __init__(
        self,
        answers: Answers,
        listener: Listener,
        committer: Committer,
        graph: Graph,
        board: Board,
        metrics: Metrics,
        settings: WhatsAppSettings,
        threads: int,
        on_queued: Callable[[str], None],
    ) -> None:
        self.lanes = Lanes(self._step)
        self.allowance = Allowance(settings.turns_per_minute, 60 / settings.turns_per_minute)
        self._answers = answers
        self._listener = listener
        self._committer = committer
        self._graph = graph
        self._board = board
        self._metrics = metrics
        self._burst = settings.burst_seconds
        self._threads = ThreadPoolExecutor(threads, thread_name_prefix="turn")
        self._on_queued = on_queued
        self._unread: dict[str, str] = {}
        self._marks: set[asyncio.Task[None]] = set()

    def arrived(self, conversation: str, unread_id: str) -> None:
        if unread_id:
            self._unread[conversation] = unread_id
        self.lanes.wake(conversation)

    async def stop(self, grace: float) -> None:
        await self.lanes.stop(grace)
        self._threads.shutdown(wait=False, cancel_futures=True)
        for mark in self._marks:
            mark.cancel()

    async def _step(self, conversation: str) -> bool:
        while wait := self.allowance.wait(conversation):
            if self.lanes.stopping:
                return False
            await self.lanes.rest(conversation, wait)
        self._mark_read(conversation, typing=True)
        await self._wait_out_burst(conversation)
        self._mark_read(conversation, typing=False)
        batch = await self._committer.run(partial(self._answers.plan, conversation))
        if batch is None:
            return False
        await self._answer(conversation, batch)
        return batch.more

    async def _wait_out_burst(self, conversation: str) -> None:
        deadline = time.monotonic() + self._burst * LONGEST_BURST
        while not self.lanes.stopping and (left := deadline - time.monotonic()) > 0:
            if await self.lanes.rest(conversation, min(self._burst, left)):
                return

    async def _answer(self, conversation: str, batch: Batch) -> None:
        heard = {}
        if batch.plan not in (Plan.FLOOD, Plan.REPLAY):
            for message in batch.messages:
                if message.form is Form.AUDIO:
                    heard[message.id] = await self._listener.hear(message.media_id)
        answer = partial(self._answers.answer, conversation, batch, heard)
        try:
            with self._metrics.turn_seconds.time():
                turn = await asyncio.get_running_loop().run_in_executor(self._threads, answer)
        except RecordsError as error:
            self._board.report(Fault.RECORDS, str(error))
            raise
        self.allowance.spend(conversation, max(len(heard), turn is not None))
        outcome = turn.outcome.value if turn else SILENT
        log.info(
            "%s: %d in, %s %s", conversation, len(batch.ids), outcome, turn.ref if turn else ""
        )
        self._metrics.turns.labels(outcome).inc()
        self._board.clear(Fault.RECORDS)
        self._board.changed()
        if turn:
            self._on_queued(conversation)

    def _mark_read(self, conversation: str, *, typing: bool) -> None:
        """Marks are a courtesy: nothing waits for them, and none is tried again."""
        message_id = self._unread.pop(conversation, "")
        if message_id and len(self._marks) < MAX_MARKS_AT_ONCE:
            mark = asyncio.create_task(self._send_mark(message_id, typing))
            self._marks.add(mark)
            mark.add_done_callback(self._marks.discard)

    async def _send_mark(self, message_id: str, typing: bool) -> None:
        with suppress(GraphError):
            await self._graph.mark_read(message_id, typing=typing)
