"""Remembers, through a kill, which sends had not yet left.

The record must say "sending", and be on the disk, well before a request leaves. So an empty file
stands for each such send until the instant before its body is written. It is never synced: it
outlives a killed process, but proves nothing once the machine has restarted.
"""

import time
from contextlib import suppress
from pathlib import Path

# The wall clock and the machine's own drift apart; a restart takes longer than this.
_SAME_BOOT_SECONDS = 5


def _booted_at() -> int:
    return round(time.time() - time.monotonic())


class Holding:
    def __init__(self, state_dir: Path) -> None:
        self._folder = state_dir / "holding"
        self._boot = _booted_at()

    def hold(self, attempt: str) -> None:
        """Without its file, a send that is cut off is merely left to staff."""
        with suppress(OSError):
            self._folder.mkdir(exist_ok=True)
            self._file(attempt).touch()

    def let_go(self, attempt: str) -> None:
        """If this raises OSError, the request must not leave."""
        self._file(attempt).unlink(missing_ok=True)

    def take_left_over(self) -> list[str]:
        """Return the attempts that an earlier process surely never sent, and forget them."""
        attempts = []
        for file in list(self._folder.glob("*.*")):
            file.unlink()
            with suppress(ValueError):  # not one of ours
                if abs(int(file.stem) - self._boot) <= _SAME_BOOT_SECONDS:
                    attempts.append(bytes.fromhex(file.suffix[1:]).decode())
        return attempts

    def _file(self, attempt: str) -> Path:
        return self._folder / f"{self._boot}.{attempt.encode().hex()}"
