"""Whose work is running, when several shops share a process."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")

current_shop: ContextVar[str] = ContextVar("current_shop", default="")


@contextmanager
def on_behalf_of(shop: str) -> Iterator[None]:
    """Tasks that start inside the block stay that shop's."""
    token = current_shop.set(shop)
    try:
        yield
    finally:
        current_shop.reset(token)


class ThreadsByShop(ThreadPoolExecutor):
    """The loop's default executor. A shop whose threads are all stuck holds up only itself."""

    def __init__(self) -> None:
        super().__init__()
        self._pools: dict[str, ThreadPoolExecutor] = defaultdict(ThreadPoolExecutor)

    def submit(self, fn: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        return self._pools[current_shop.get()].submit(fn, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for pool in self._pools.values():
            pool.shutdown(wait, cancel_futures=cancel_futures)
