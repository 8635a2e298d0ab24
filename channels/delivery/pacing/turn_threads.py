"""The threads on which the assistant takes its turns."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from typing import Any, TypeVar

from channels.delivery.pacing.relay import relay, settle

T = TypeVar("T")

# A built-in turn only computes, so more threads would just starve the event loop.
# A model's turn mostly waits, and needs a thread for each conversation that is waiting.
BUILT_IN_THREADS, MODEL_THREADS = 2, 128
# The second thread serves only to get past a turn that has taken this long.
HEAD_START_SECONDS = 0.2
# Turns that follow each other find the processor's caches warm. Then the loop catches up.
SHIFT_SECONDS = 0.02
BACKLOG_TURNS = 50


class TurnThreads:
    """`give_way` is awaited before each shift of turns, so that more urgent work goes first.

    A shift of built-in turns runs inside `together()`. If that fails, so do its turns.
    """

    def __init__(
        self,
        give_way: Callable[[], Awaitable[None]],
        together: Callable[[], AbstractContextManager[None]],
        *,
        uses_model: bool,
    ) -> None:
        count = MODEL_THREADS if uses_model else BUILT_IN_THREADS
        self._give_way = give_way
        self._together = together
        self._uses_model = uses_model
        self._pool = ThreadPoolExecutor(count, thread_name_prefix="turn")
        self._free = asyncio.Semaphore(count)
        self._waiting: deque[tuple[asyncio.Future[Any], Callable[[], Any]]] = deque()
        self._taken: deque[tuple[asyncio.Future[Any], object]] = deque()
        self._draining: asyncio.Task[None] | None = None

    @property
    def is_behind(self) -> bool:
        return len(self._waiting) > BACKLOG_TURNS

    async def run(self, turn: Callable[[], T]) -> T:
        loop = asyncio.get_running_loop()
        if self._uses_model:
            await self._give_way()
            return await loop.run_in_executor(self._pool, turn)
        future: asyncio.Future[T] = loop.create_future()
        self._waiting.append((future, turn))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await future

    def close(self) -> None:
        self._waiting.clear()
        if self._draining:
            self._draining.cancel()
        self._pool.shutdown(wait=False, cancel_futures=True)

    async def _drain(self) -> None:
        while self._waiting:
            await self._free.acquire()
            await self._give_way()
            shift = relay(self._pool, self._work_a_shift)
            shift.add_done_callback(self._end_shift)
            if not shift.done():
                self._hand_back()  # those before the slow one
                await asyncio.wait([shift], timeout=HEAD_START_SECONDS)

    def _work_a_shift(self) -> None:
        ends = time.monotonic() + SHIFT_SECONDS
        with self._together(), suppress(IndexError):  # none is left
            while time.monotonic() < ends:
                future, turn = self._waiting.popleft()
                try:
                    self._taken.append((future, turn()))
                except Exception as error:
                    self._taken.append((future, error))

    def _end_shift(self, shift: asyncio.Future[None]) -> None:
        self._free.release()
        self._hand_back(None if shift.cancelled() else shift.exception())

    def _hand_back(self, failure: BaseException | None = None) -> None:
        while self._taken:
            future, outcome = self._taken.popleft()
            settle(future, failure or outcome)
