"""Removes the bytes of deleted rows from the disk.

A deletion overwrites its row, but older copies stay in the log, and now and then one stays in the
unused part of a page that SQLite once rearranged. Only a rewrite reaches those.
"""

import shutil
import time

from records.database import Database, RecordsError

LOG_PATIENCE_SECONDS = 30.0
_LOCK_MILLISECONDS = 5  # writers wait for as long as we wait for a reader
_RETRY_SECONDS = 0.05


def empty_log(db: Database) -> None:
    deadline = time.monotonic() + LOG_PATIENCE_SECONDS
    with db.connection() as own:
        own.execute(f"PRAGMA busy_timeout = {_LOCK_MILLISECONDS}")
        while True:
            # The first copies the log with no lock, which leaves the second little to do under one.
            _, written, copied = own.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
            if (
                written == copied
                and not own.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
            ):
                return
            if time.monotonic() > deadline:
                raise RecordsError(
                    f"Another program, such as an export or a backup, kept {db.path} in use."
                )
            time.sleep(_RETRY_SECONDS)


def rewrite(db: Database) -> None:
    """Write the whole file anew. No one else can write meanwhile."""
    needed = 2 * db.size()
    if shutil.disk_usage(db.path.parent).free < needed:
        raise RecordsError(f"Rewriting {db.path} needs {needed // 2**20 + 1} MB of free space.")
    with db.connection() as own:
        own.execute("VACUUM")
    empty_log(db)
