"""Keeps a second server off a record, where it would send the same outbox again."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from records.database import RecordsError

_FILE = "serve.lock"


@contextmanager
def lease(state_dir: Path, wait_seconds: float = 5) -> Iterator[None]:
    """Hold the folder during the block. SQLite's lock is portable, and dies with its process."""
    try:
        lock = sqlite3.connect(state_dir / _FILE, timeout=wait_seconds, isolation_level=None)
    except sqlite3.Error as error:
        raise RecordsError(f"Cannot write in {state_dir}: {error}") from error
    with closing(lock):
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            raise RecordsError(
                f"Another `balcao serve` is using {state_dir} ({error}). "
                "Stop it first: two would answer a customer twice."
            ) from error
        yield
