"""One SQLite connection shared by every thread, with transactions that nest."""

import os
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from io import FileIO
from pathlib import Path
from typing import Any

BUSY_SECONDS = 30.0
OLDEST_SQLITE = (3, 35)  # the first with RETURNING
# A webhook needs the lock and the disk, so a long job leaves both free most of the time.
REST_PER_STEP, LONGEST_REST_SECONDS = 4, 0.25
# A reply writes the same few dozen pages as the last, and a checkpoint copies each only once.
CHECKPOINT_PAGES = 4000
STEPS_PER_CHECKPOINT = 6  # well under that
_sync_file = getattr(os, "fdatasync", os.fsync)  # as SQLite does: the file's times can wait
_ROLLED_BACK = "the transaction was rolled back by an earlier error"

Clock = Callable[[], datetime]
Values = Sequence[object]


class RecordsError(Exception):
    """The record cannot be read or written. An offer that was not recorded must not be sent."""


def utc_now() -> datetime:
    return datetime.now(UTC)


def moment(stamp: float) -> datetime:
    """Return the time that a column holds. Times are stored as seconds since the epoch."""
    return datetime.fromtimestamp(stamp, UTC)


def storable(text: str) -> str:
    """Replace lone surrogates, which JSON can carry and UTF-8 cannot."""
    return text if text.isascii() else text.encode("utf-8", "replace").decode("utf-8")


def _storable(values: Values) -> Values:
    return [storable(value) if isinstance(value, str) else value for value in values]


def _explained(path: Path, error: Exception) -> RecordsError:
    if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
        return RecordsError(
            f"{path} is damaged or is not a record file ({error}). "
            "Keep it, and restore a backup in its place."
        )
    return RecordsError(f"Cannot use the record in {path}: {error}")


@dataclass(slots=True)
class _Batch:
    cause: sqlite3.Error | None = None  # of its loss


class _Habits(threading.local):
    unsynced = False
    batch: _Batch | None = None
    depth = 0  # of its open blocks, which hold the lock


@dataclass(slots=True)
class _Block:
    """Much cheaper than a generator's context manager, and a reply opens a dozen blocks."""

    begin: Callable[[], None]
    end: Callable[[bool], None]

    def __enter__(self) -> None:
        self.begin()

    def __exit__(self, failure: object, *_: object) -> None:
        self.end(failure is None)


class Database:
    def __init__(self, path: Path, *, clock: Clock = utc_now, sync_to_disk: bool = True) -> None:
        if sqlite3.sqlite_version_info < OLDEST_SQLITE:
            raise RecordsError(
                f"The record needs SQLite {'.'.join(map(str, OLDEST_SQLITE))} or later, and this "
                f"Python has {sqlite3.sqlite_version}. Install a newer build of Python."
            )
        self.path = path
        self.clock = clock
        self._lock = threading.RLock()
        self._block = _Block(self._begin, self._end)
        self._uncommitted: _Batch | None = None
        self._sync_to_disk = sync_to_disk
        self._syncing: bool | None = None
        self._thread = _Habits()
        with self._explaining():
            path.parent.mkdir(parents=True, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)
            self._connection = self._connect()
        self._cursor = self._connection.cursor()
        try:
            self.execute("PRAGMA secure_delete = ON")
            self.execute("PRAGMA temp_store = MEMORY")  # or a savepoint's journal spills to a file
            self.execute(f"PRAGMA wal_autocheckpoint = {CHECKPOINT_PAGES}")
        except RecordsError:
            self.close()
            raise

    def now(self) -> float:
        return self.clock().timestamp()

    def execute(self, sql: str, values: Values = ()) -> int:
        """Run one statement and return how many rows it changed."""
        return self._run(sql, values)[0]

    def rows(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        return self._run(sql, values)[1]

    def row(self, sql: str, values: Values = ()) -> sqlite3.Row | None:
        found = self._run(sql, values)[1]
        return found[0] if found else None

    def value(self, sql: str, values: Values = ()) -> Any:
        """Return the first cell of the first row, or None."""
        found = self._run(sql, values)[1]
        return found[0][0] if found else None

    def transaction(self) -> AbstractContextManager[None]:
        """Commit the block whole or not at all. An inner block commits with the outermost.

        Other threads wait meanwhile, so do nothing slow inside, and never await.
        """
        return self._block

    def joined(self) -> AbstractContextManager[object]:
        """Like `transaction`, without a savepoint: a failure must also end the block around it."""
        return self._lock if self._thread.depth else self._block

    @contextmanager
    def batch(self) -> Iterator[None]:
        """Let this thread's transactions share one unsynced commit, as the block ends.

        No thread waits for it: one that uses the record meanwhile commits what is there so far.
        If that is lost, every later statement of the block fails, and so does the block.
        """
        self._thread.batch = batch = _Batch()
        try:
            with self.unsynced():
                yield
        finally:
            self._thread.batch = None
            with self._lock, self._explaining():
                if self._uncommitted is batch:
                    self._commit_batch(batch)
        if batch.cause:
            raise _explained(self.path, batch.cause)

    @contextmanager
    def unsynced(self) -> Iterator[None]:
        """Let this thread's commits skip the wait for the disk. Holds no lock.

        They survive a killed process at once, and a power cut after the next synced commit.
        """
        before = self._thread.unsynced
        self._thread.unsynced = True
        try:
            yield
        finally:
            self._thread.unsynced = before

    def sync(self) -> None:
        """Put every commit so far on the disk, while other threads go on writing."""
        if not self._sync_to_disk:
            return
        # SQLite holds no lock on its log, so closing this handle cannot release one. Without a
        # log there is nothing to sync.
        with (
            self._explaining(),
            suppress(FileNotFoundError),
            FileIO(f"{self.path}-wal", "r+") as log,
        ):
            _sync_file(log.fileno())

    @contextmanager
    def connection(self) -> Iterator[sqlite3.Connection]:
        """Yield a connection of its own, for slow work that other threads must not wait for."""
        with self._explaining(), closing(self._connect()) as own:
            yield own

    @contextmanager
    def snapshot(self) -> Iterator[sqlite3.Connection]:
        """Yield a steady view of what is committed."""
        with self.connection() as reader:
            reader.execute("PRAGMA query_only = ON")
            reader.execute("BEGIN")
            yield reader

    def search(self, sql: str, values: Values = ()) -> list[sqlite3.Row]:
        """Like `rows`, for a query that may be slow. It does not see an open transaction."""
        with self.snapshot() as reader:
            return reader.execute(sql, _storable(values)).fetchall()

    def paced(self, steps: Iterator[int], stop: threading.Event | None = None) -> int:
        """Commit each step of a long job apart, resting in between. Return the steps' sum."""
        total, done, stop = 0, 0, stop or threading.Event()
        with self.connection() as own:
            while not stop.is_set():
                with self.unsynced(), self.transaction():
                    started = time.monotonic()
                    count = next(steps, None)
                if count is None:
                    break
                total, done = total + count, done + 1
                if done % STEPS_PER_CHECKPOINT == 0:
                    # Otherwise a turn's commit would find the log full, and copy it under the lock.
                    own.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
                stop.wait(min((time.monotonic() - started) * REST_PER_STEP, LONGEST_REST_SECONDS))
        self.sync()
        return total

    def size(self) -> int:
        """In bytes."""
        return int(
            self.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        )

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            cached_statements=256,
        )
        connection.row_factory = sqlite3.Row
        return connection

    def _run(self, sql: str, values: Values = ()) -> tuple[int, list[sqlite3.Row]]:
        """Return the count of changed rows, and the rows. A reply passes here some sixty times."""
        cursor = self._cursor
        with self._lock:
            try:
                if not self._thread.depth:
                    self._make_ready()
                elif not self._connection.in_transaction:
                    # A full disk ends the whole transaction; going on would commit half of it.
                    raise sqlite3.OperationalError(_ROLLED_BACK)
                try:
                    cursor.execute(sql, values)
                except UnicodeEncodeError:
                    cursor.execute(sql, _storable(values))
                found = cursor.fetchall()
            except (sqlite3.Error, OSError) as error:
                raise _explained(self.path, error) from error
            return cursor.rowcount, found

    def _make_ready(self) -> None:
        """Make the connection this thread's, for a statement outside any transaction's block."""
        own, waiting = self._thread.batch, self._uncommitted
        if waiting:
            if waiting is own and self._connection.in_transaction:
                return
            self._commit_batch(waiting)
        if own and own.cause:
            raise own.cause
        wanted = self._sync_to_disk and not self._thread.unsynced
        if wanted != self._syncing:
            self._connection.execute(f"PRAGMA synchronous = {'FULL' if wanted else 'NORMAL'}")
            self._syncing = wanted

    def _commit_batch(self, batch: _Batch) -> None:
        self._uncommitted = None
        try:
            if not self._connection.in_transaction:
                raise sqlite3.OperationalError(_ROLLED_BACK)
            self._connection.commit()
        except sqlite3.Error as error:
            batch.cause = error
            self._connection.rollback()

    def _begin(self) -> None:
        thread = self._thread
        self._lock.acquire()
        try:
            is_within = thread.depth or (thread.batch and thread.batch is self._uncommitted)
            if not is_within:
                self._run("BEGIN IMMEDIATE")
                self._uncommitted = thread.batch
            if is_within or thread.batch:
                self._run("SAVEPOINT nested")
        except BaseException:
            self._lock.release()
            raise
        thread.depth += 1

    def _end(self, succeeded: bool) -> None:
        thread = self._thread
        nested = thread.depth > 1 or thread.batch is not None
        try:
            if succeeded:
                self._run("RELEASE nested" if nested else "COMMIT")
        except BaseException:
            succeeded = False
            raise
        finally:
            try:
                if not succeeded:
                    self._roll_back(nested)
            finally:
                thread.depth -= 1
                self._lock.release()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            raise _explained(self.path, error) from error

    def _roll_back(self, nested: bool) -> None:
        with self._explaining():
            if not self._connection.in_transaction:
                return
            self._connection.execute("ROLLBACK TO nested" if nested else "ROLLBACK")
            if nested:
                self._connection.execute("RELEASE nested")
