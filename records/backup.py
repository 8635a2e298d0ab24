"""Copies the record while a server is writing to it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from records.database import Database, RecordsError
from records.files import new_file
from records.verification import Verification, verify


def back_up(db: Database, target: Path) -> Verification:
    """Write one self-contained file, and return the check of that copy."""
    with new_file(target) as partial, db.snapshot() as reader:
        return _copy(reader, partial)


def _copy(reader: sqlite3.Connection, path: Path) -> Verification:
    try:
        with closing(sqlite3.connect(path)) as copy:
            reader.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            copy.row_factory = sqlite3.Row
            return verify(copy)
    except sqlite3.Error as error:
        raise RecordsError(f"Cannot write the backup in {path.parent}: {error}") from error
