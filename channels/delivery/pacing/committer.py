"""Lets the event loop use the record without waiting on the disk."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple, TypeVar

from channels.delivery.pacing.relay import relay, settle
from channels.health.board import Board, ServiceFault
from records.database import RecordsError
from records.store import Records

T = TypeVar("T")

# A commit and its sync cost more than several jobs. So the more jobs one commit had, the longer
# the next gathers them. A lone job does not wait.
GATHER_SECONDS_PER_JOB, LONGEST_GATHER_SECONDS = 0.003, 0.02
# A request that has arrived takes a few rounds of the event loop to become a job.
ROUNDS = 6


class _Job(NamedTuple):
    work: Callable[[], Any]
    future: asyncio.Future[Any]
    synced: bool


class Committer:
    """Runs short jobs on one thread. Those that arrive together share a commit and its sync."""

    def __init__(self, records: Records, board: Board) -> None:
        self._db = records.db
        self._board = board
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="commit")
        self._waiting: list[_Job] = []
        self._writing = asyncio.Lock()
        self._gathers_until = 0.0
        self._draining: asyncio.Task[None] | None = None

    def run(self, work: Callable[[], T], *, synced: bool = True) -> asyncio.Future[T]:
        """Give the job's result once it is committed. A job that fails writes nothing.

        A job that is not `synced` reaches the disk with the next one that is.
        """
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Job(work, future, synced))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return future

    async def catch_up(self) -> None:
        """Let the loop do what is ready, and write the jobs that are due.

        Their sync is not waited for, so that the caller's work fills that time.
        """
        await _go_round()
        async with self._writing:
            pass

    async def close(self) -> None:
        if self._draining:
            await self._draining
        self._thread.shutdown()

    async def _drain(self) -> None:
        while self._waiting:
            await asyncio.sleep(self._gathers_until - time.monotonic())
            async with self._writing:
                await _go_round()
                owed = await self._commit()
            try:
                if owed:  # outside the record's lock, so that no turn waits for the disk
                    await asyncio.wrap_future(self._thread.submit(self._db.sync))
            except RecordsError as error:
                owed = [(job, error) for job, _ in owed]
            for job, result in owed:
                self._settle(job, result)

    async def _commit(self) -> list[tuple[_Job, object]]:
        """Write all that waits. Return the results that must wait for a sync."""
        jobs = [job for job in self._waiting if not job.future.cancelled()]
        self._waiting = []
        gathering = min((len(jobs) - 1) * GATHER_SECONDS_PER_JOB, LONGEST_GATHER_SECONDS)
        self._gathers_until = time.monotonic() + gathering
        try:
            results = await relay(self._thread, partial(self._write, jobs))
        except RecordsError as error:
            results = [error] * len(jobs)
        owed = []
        for job, result in zip(jobs, results, strict=True):
            if job.synced and not isinstance(result, Exception):
                owed.append((job, result))
            else:
                self._settle(job, result)
        return owed

    def _settle(self, job: _Job, result: object) -> None:
        if isinstance(result, RecordsError):
            self._board.report(ServiceFault.RECORDS, str(result))
        settle(job.future, result)

    def _write(self, jobs: list[_Job]) -> list[object]:
        with self._db.unsynced(), self._db.transaction():
            return [self._attempt(job) for job in jobs]

    def _attempt(self, job: _Job) -> object:
        try:
            with self._db.transaction():
                return job.work()
        except Exception as error:
            return error


async def _go_round() -> None:
    for _ in range(ROUNDS):
        await asyncio.sleep(0)
