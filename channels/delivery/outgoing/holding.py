"""Remembers, through a kill, which sends had not yet left.

The record must say "sending", and be on the disk, well before a request leaves. So a small journal
notes each such send, and strikes it out in the instant before its body is written. It is never
synced: it outlives a killed process, but proves nothing once the machine has restarted.
"""

import re
import threading
import time
from contextlib import suppress
from io import FileIO
from pathlib import Path

FILE_NAME = "holding.log"
LARGEST_BYTES = 64 * 1024
# The wall clock and the machine's own drift apart; a restart takes longer than this.
_SAME_BOOT_SECONDS = 5
_ENTRY = re.compile(r"^(hold|gone) (\d+) (\S+);$", re.MULTILINE)  # a torn one does not match


def _booted_at() -> int:
    return round(time.time() - time.monotonic())


class Holding:
    def __init__(self, state_dir: Path) -> None:
        self._path = state_dir / FILE_NAME
        self._boot = _booted_at()
        self._held: set[str] = set()
        self._journal: FileIO | None = None
        self._written = 0
        self._lock = threading.Lock()

    def hold(self, attempt: str) -> None:
        """Without its entry, a send that is cut off is merely left to staff."""
        with self._lock, suppress(OSError):
            if self._journal and self._written > LARGEST_BYTES:
                self._written = self._journal.truncate(0)
                for earlier in self._held:
                    self._write("hold", earlier)
            self._write("hold", attempt)
            self._held.add(attempt)

    def let_go(self, attempt: str) -> None:
        """If this raises OSError, the request must not leave."""
        with self._lock:
            if attempt in self._held:
                self._write("gone", attempt)
                self._held.remove(attempt)

    def take_left_over(self) -> list[str]:
        """Return the attempts that an earlier process surely never sent, and forget them."""
        if not self._path.exists():
            return []
        entries = _ENTRY.findall(self._path.read_text(encoding="utf-8", errors="replace"))
        self._path.write_bytes(b"")
        last = {attempt: (mark, int(boot)) for mark, boot, attempt in entries}
        return [
            attempt
            for attempt, (mark, boot) in last.items()
            if mark == "hold" and abs(boot - self._boot) <= _SAME_BOOT_SECONDS
        ]

    def close(self) -> None:
        with self._lock:
            if self._journal:
                self._journal.close()
            self._journal = None

    def _write(self, mark: str, attempt: str) -> None:
        self._journal = self._journal or FileIO(self._path, "a")
        entry = f"\n{mark} {self._boot} {attempt};".encode()
        self._written += len(entry)
        if self._journal.write(entry) != len(entry):
            raise OSError(f"{self._path} could not be written whole")
