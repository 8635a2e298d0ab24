"""The threads on which the assistant takes its turns."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")

# A built-in turn only computes. Run beside the event loop, the two would pass the interpreter back
# and forth at every system call, at a quarter more CPU. So the loop stands still while such
# a turn runs, for this long at most, and a slower turn goes on in the background.
HEAD_START_SECONDS = 0.015
# Between turns the loop goes round this often, enough to take a request from socket to record.
ROUNDS_BETWEEN_TURNS = 5
# A model's turn mostly waits, and needs a thread for each conversation that is waiting.
BUILT_IN_THREADS, MODEL_THREADS = 2, 128


class TurnThreads:
    def __init__(self, give_way: Callable[[], Awaitable[None]], *, uses_model: bool) -> None:
        count = MODEL_THREADS if uses_model else BUILT_IN_THREADS
        self._head_start = 0 if uses_model else HEAD_START_SECONDS
        self._give_way = give_way
        self._pool = ThreadPoolExecutor(count, thread_name_prefix="turn")
        self._free = asyncio.Semaphore(count)
        self._starting = asyncio.Lock()

    async def run(self, turn: Callable[[], T]) -> T:
        """Turns queue here and not in the pool, so a backlog of them cannot starve the loop."""
        async with self._free:
            async with self._starting:
                await self._give_way()
                for _ in range(ROUNDS_BETWEEN_TURNS):
                    await asyncio.sleep(0)
                future = self._pool.submit(turn)
                wait([future], self._head_start)
            return future.result() if future.done() else await asyncio.wrap_future(future)

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
