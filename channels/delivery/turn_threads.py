"""The threads on which the assistant takes its turns."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# A built-in turn only computes, so more threads would just starve the event loop.
# A model's turn mostly waits, and needs a thread for each conversation that is waiting.
BUILT_IN_THREADS, MODEL_THREADS = 2, 128
# Two turns that compute at once spend a quarter of their time passing the interpreter to and fro.
# So the second thread serves only to get past a turn that has taken this long.
HEAD_START_SECONDS = 0.2


class TurnThreads:
    """`give_way` is awaited before each turn, so that more urgent work goes first."""

    def __init__(self, give_way: Callable[[], Awaitable[None]], *, uses_model: bool) -> None:
        count = MODEL_THREADS if uses_model else BUILT_IN_THREADS
        self._give_way = give_way
        self._pool = ThreadPoolExecutor(count, thread_name_prefix="turn")
        self._free = asyncio.Semaphore(count)
        self._starting = asyncio.Semaphore(count if uses_model else 1)

    async def run(self, turn: Callable[[], T]) -> T:
        """Turns queue here and not in the pool, so a backlog of them cannot starve the loop."""
        async with self._free:
            async with self._starting:
                await self._give_way()
                taken = asyncio.get_running_loop().run_in_executor(self._pool, turn)
                await asyncio.wait([taken], timeout=HEAD_START_SECONDS)
            return await taken

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
