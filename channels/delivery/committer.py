"""Lets the event loop use the record without waiting on the disk."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from channels.health.board import Board, ServiceFault
from records.database import RecordsError
from records.store import Records

T = TypeVar("T")

OVERDUE_SECONDS = 0.015


class Committer:
    """Runs short jobs on one thread. Those that arrive together share a commit and its sync."""

    def __init__(self, records: Records, board: Board) -> None:
        self._records = records
        self._board = board
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="commit")
        self._waiting: list[tuple[Callable[[], Any], asyncio.Future[Any]]] = []
        self._unfinished: dict[asyncio.Future[Any], float] = {}
        self._owes_sync = False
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
        """Wait for the jobs that are overdue now, because Meta may be waiting for its 200."""
        limit = time.monotonic() - OVERDUE_SECONDS
        if overdue := [future for future, since in self._unfinished.items() if since < limit]:
            await asyncio.wait(overdue)

    async def close(self) -> None:
        if self._draining:
            await self._draining
        self._thread.shutdown()

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._waiting:
            taken = [(job, future) for job, future in self._waiting if not future.cancelled()]
            self._waiting, synced, self._owes_sync = [], self._owes_sync, False
            jobs = [job for job, _ in taken]
            results = await loop.run_in_executor(self._thread, self._commit, jobs, synced)
            for (_, future), result in zip(taken, results, strict=True):
                if isinstance(result, RecordsError):
                    self._board.report(ServiceFault.RECORDS, str(result))
                if not future.done():
                    failed = isinstance(result, Exception)
                    (future.set_exception if failed else future.set_result)(result)

    def _commit(self, jobs: list[Callable[[], Any]], synced: bool) -> list[Any]:
        db = self._records.db
        try:
            with db.unsynced(), db.transaction():
                results = [self._attempt(job) for job in jobs]
            if synced:
                db.sync()  # outside the lock, so that no turn waits for the disk
        except RecordsError as error:
            return [error] * len(jobs)
        return results

    def _attempt(self, job: Callable[[], Any]) -> Any:
        try:
            with self._records.transaction():
                return job()
        except Exception as error:
            return error
