"""Copies the record while a server is writing to it."""

import secrets
import sqlite3
from contextlib import closing
from pathlib import Path

from records.database import Database, RecordsError
from records.verification import Verification, verify


def back_up(db: Database, target: Path) -> Verification:
    """Write one self-contained file, and return the check of that copy."""
    if target.exists():
        raise RecordsError(f"{target} already exists. A backup never overwrites a file.")
    partial = target.with_name(f"{target.name}.{secrets.token_hex(4)}.partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    partial.touch(mode=0o600)
    try:
        with db.snapshot() as reader:
            verification = _copy(reader, partial)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
    return verification


def _copy(reader: sqlite3.Connection, path: Path) -> Verification:
    try:
        with closing(sqlite3.connect(path)) as copy:
            reader.backup(copy)
            copy.execute("PRAGMA journal_mode = DELETE")
            copy.row_factory = sqlite3.Row
            return verify(copy)
    except sqlite3.Error as error:
        raise RecordsError(f"Cannot write the backup in {path.parent}: {error}") from error
