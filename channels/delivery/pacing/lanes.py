"""One task for each conversation that has work, so order is kept and none waits for another."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress

from records.database import RecordsError

log = logging.getLogger(__name__)

FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 0.5, 30.0


class Lanes:
    """Calls `step(key)` until it returns False and nothing has woken that key meanwhile."""

    def __init__(self, step: Callable[[str], Awaitable[bool]]) -> None:
        self.stopping = False
        self._step = step
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._woken: dict[str, asyncio.Event] = {}

    def __len__(self) -> int:
        return len(self._tasks)

    def resume(self, keys: Iterable[str]) -> None:
        """Start the lanes that are not running, and leave the others undisturbed."""
        for key in keys:
            if key not in self._tasks:
                self.wake(key)

    def wake(self, key: str) -> None:
        if key in self._tasks:
            self._woken[key].set()
        elif not self.stopping:
            self._woken[key] = asyncio.Event()
            self._tasks[key] = asyncio.create_task(self._run(key))

    async def rest(self, key: str, seconds: float) -> bool:
        """Wait inside a step. Return True if the time ran out, and False if woken or stopping."""
        if self.stopping:
            return False
        try:
            async with asyncio.timeout(seconds):
                await self._woken[key].wait()
        except TimeoutError:
            return True
        self._woken[key].clear()
        return False

    async def stop(self, grace: float) -> None:
        """Let the lanes do what needs no waiting. The rest is in the record for the next start."""
        self.stopping = True
        for event in self._woken.values():
            event.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(grace):
                await asyncio.gather(*self._tasks.values())

    async def _run(self, key: str) -> None:
        retry = FIRST_RETRY_SECONDS
        try:
            while True:
                self._woken[key].clear()
                try:
                    if not await self._step(key) and not self._woken[key].is_set():
                        return
                    retry = FIRST_RETRY_SECONDS
                except Exception as error:
                    if not isinstance(error, RecordsError):  # that one is on the board already
                        log.exception("A conversation's step failed and will be tried again")
                    if self.stopping:
                        return
                    await self.rest(key, retry)
                    retry = min(retry * 2, LAST_RETRY_SECONDS)
        finally:
            del self._tasks[key], self._woken[key]
