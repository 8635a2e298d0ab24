"""Creates the record file, or brings an older one up to date."""

import sqlite3
import time
from collections.abc import Iterator, Sequence

from records.database import Database, RecordsError

APPLICATION_ID = 0x42414C43  # "BALC"
WAL_ATTEMPTS = 50

# Script n takes a file from version n to n + 1. A new file gets the subjects' own SCHEMA, so a
# change to a table goes in both places.
MIGRATIONS: tuple[str, ...] = (
    """
    CREATE INDEX offer_messages_seq ON offer_messages (seq);
    CREATE INDEX offer_products_sku ON offer_products (sku, seq);
    CREATE INDEX contexts_until ON contexts (until);
    CREATE INDEX seen_messages_at ON seen_messages (at);
    CREATE TABLE mishaps (kind TEXT NOT NULL, at REAL NOT NULL);
    CREATE TABLE orders (
        ref TEXT PRIMARY KEY, conversation TEXT NOT NULL, status TEXT NOT NULL,
        revision INTEGER NOT NULL, body TEXT NOT NULL, salt TEXT NOT NULL, seq INTEGER NOT NULL,
        at REAL NOT NULL
    );
    CREATE INDEX orders_status ON orders (status, seq);
    CREATE TABLE rewinds (
        seq INTEGER PRIMARY KEY, conversation TEXT NOT NULL, body TEXT NOT NULL, at REAL NOT NULL
    );
    """,
)


def prepare(
    db: Database,
    schema: str,
    migrations: Sequence[str] = MIGRATIONS,
    indexed: Sequence[tuple[str, str]] = (),
) -> None:
    """Leave the file at the current version. A file that is refused is not changed.

    `indexed` lists the tables and columns that get an index, unless the scripts gave them one.
    """
    current = len(migrations) + 1
    if _version(db, current) != current:
        with db.transaction():
            # Read again under the lock: another process may have just done the work.
            version = _version(db, current)
            for script in migrations[version - 1 :] if version else [schema]:
                for statement in _statements(script):
                    db.execute(statement)
            for table, column in indexed:
                _index(db, table, column)
            db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            db.execute(f"PRAGMA user_version = {current}")
    _use_wal(db)


def _version(db: Database, current: int) -> int:
    application, version, tables = db.rows(
        "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    )[0]
    if application != APPLICATION_ID and (version or tables):
        raise RecordsError(f"{db.path} is another program's database, not a record file.")
    if version > current:
        raise RecordsError(
            f"{db.path} was written by a newer Balcão (schema {version}; this one reads up to "
            f"{current}). Upgrade Balcão."
        )
    return int(version)


def _index(db: Database, table: str, column: str) -> None:
    if not db.value(
        "SELECT 1 FROM pragma_index_list(?) AS list, pragma_index_info(list.name) AS part"
        " WHERE NOT list.partial AND part.seqno = 0 AND part.name = ?",
        (table, column),
    ):
        db.execute(f"CREATE INDEX {table}_by_{column} ON {table} ({column})")


def _use_wal(db: Database) -> None:
    """Switch the journal. SQLite does not wait for this lock when two processes start at once."""
    for remaining in reversed(range(WAL_ATTEMPTS)):
        try:
            db.value("PRAGMA journal_mode = WAL")
            return
        except RecordsError as error:
            if not remaining or "locked" not in str(error):
                raise
            time.sleep(0.1)


def _statements(script: str) -> Iterator[str]:
    """Split a script, because `executescript` would commit the transaction around it."""
    pending = ""
    for piece in script.split(";"):
        pending += piece + ";"
        if sqlite3.complete_statement(pending):
            yield pending
            pending = ""
    if pending:
        yield pending
