"""Lets the event loop use the record without waiting on the disk."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from channels.delivery.pacing.relay import relay, settle
from channels.health.board import Board, ServiceFault
from records.database import RecordsError
from records.store import Records

T = TypeVar("T")

OVERDUE_SECONDS = 0.015
# A commit and its sync cost more than several jobs. So the more jobs one commit had, the longer
# the next gathers them. A lone job does not wait.
GATHER_SECONDS_PER_JOB, LONGEST_GATHER_SECONDS = 0.003, 0.025


class Committer:
    """Runs short jobs on one thread. Those that arrive together share a commit and its sync."""

    def __init__(self, records: Records, board: Board) -> None:
        self._records = records
        self._board = board
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="commit")
        self._waiting: list[tuple[Callable[[], Any], asyncio.Future[Any]]] = []
        self._unfinished: dict[asyncio.Future[Any], float] = {}
        self._owes_sync = False
        self._gathers_until = 0.0
        self._draining: asyncio.Task[None] | None = None

    async def run(self, job: Callable[[], T], *, synced: bool = True) -> T:
        """Return the job's result once it is committed. A job that fails writes nothing.

        A job that is not `synced` reaches the disk with the next one that is.
        """
        self._owes_sync |= synced
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((job, future))
        self._unfinished[future] = time.monotonic()
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        try:
            return await future
        finally:
            del self._unfinished[future]

    async def catch_up(self) -> None:
        """Wait for the jobs that are overdue now, because a webhook may be waiting for its 200."""
        limit = time.monotonic() - OVERDUE_SECONDS
        if overdue := [future for future, since in self._unfinished.items() if since < limit]:
            await asyncio.wait(overdue)

    async def close(self) -> None:
        if self._draining:
            await self._draining
        self._thread.shutdown()

    async def _drain(self) -> None:
        while self._waiting:
            await asyncio.sleep(self._gathers_until - time.monotonic())
            taken = [(job, future) for job, future in self._waiting if not future.cancelled()]
            self._waiting, synced, self._owes_sync = [], self._owes_sync, False
            gathering = min((len(taken) - 1) * GATHER_SECONDS_PER_JOB, LONGEST_GATHER_SECONDS)
            self._gathers_until = time.monotonic() + gathering
            results = await self._commit([job for job, _ in taken], synced)
            for (_, future), result in zip(taken, results, strict=True):
                if isinstance(result, RecordsError):
                    self._board.report(ServiceFault.RECORDS, str(result))
                settle(future, result)

    async def _commit(self, jobs: list[Callable[[], Any]], synced: bool) -> list[Any]:
        try:
            results = await relay(self._thread, partial(self._write, jobs))
            if synced:  # outside the lock, so that no turn waits for the disk
                await asyncio.wrap_future(self._thread.submit(self._records.db.sync))
        except RecordsError as error:
            return [error] * len(jobs)
        return results

    def _write(self, jobs: list[Callable[[], Any]]) -> list[Any]:
        with self._records.db.unsynced(), self._records.transaction():
            return [self._attempt(job) for job in jobs]

    def _attempt(self, job: Callable[[], Any]) -> Any:
        try:
            with self._records.transaction():
                return job()
        except Exception as error:
            return error
