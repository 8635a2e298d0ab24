"""A rate limit for each of many keys."""

import time
from collections.abc import Callable


class Allowance:
    """Lets each key spend `burst` at once, and earns one back every `interval` seconds."""

    def __init__(
        self, burst: int, interval: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._slack = (burst - 1) * interval
        self._interval = interval
        self._clock = clock
        self._full_at: dict[str, float] = {}

    def __len__(self) -> int:
        return len(self._full_at)

    def wait(self, key: str) -> float:
        """Return the seconds until the key may spend again."""
        now = self._clock()
        return max(0.0, self._full_at.get(key, now) - now - self._slack)

    def spend(self, key: str, amount: int = 1) -> None:
        now = self._clock()
        self._full_at[key] = max(now, self._full_at.get(key, now)) + amount * self._interval

    def forget_idle(self) -> None:
        now = self._clock()
        self._full_at = {key: at for key, at in self._full_at.items() if at > now}
