"""Hands short work to a thread without competing with it for the interpreter."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Any, TypeVar

T = TypeVar("T")

STAND_BY_SECONDS = 0.03


def relay(threads: Executor, work: Callable[[], T]) -> asyncio.Future[T]:
    """Start `work`, and hold the event loop still until it ends, or for a moment if it is slow.

    Python runs one thread at a time, and changes over at every SQL statement and socket call.
    A loop that went on meanwhile would make both dearer, and neither would finish sooner.
    """
    started = threads.submit(work)
    try:
        error = started.exception(STAND_BY_SECONDS)
    except TimeoutError:
        return asyncio.wrap_future(started)
    ended: asyncio.Future[T] = asyncio.get_running_loop().create_future()
    settle(ended, error or started.result())
    return ended


def settle(future: asyncio.Future[Any], outcome: object) -> None:
    """Give a result or an exception to whoever still waits for it."""
    if not future.done():
        if isinstance(outcome, BaseException):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)
