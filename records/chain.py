"""The append-only chain. Each entry's hash covers the entry and the hash before it.

A customer's identity and words stay outside it: an entry holds only their salted digest, which
says nothing once the salt is erased with them.
"""

from dataclasses import dataclass
from enum import StrEnum
from hashlib import sha256
from itertools import takewhile

from records.subject import DataSubject, encode


class EntryKind(StrEnum):
    OFFER = "offer"
    ORDER = "order"
    ERASURE = "erasure"
    RETENTION = "retention"


@dataclass(frozen=True, slots=True)
class Erasure:
    """Says whose words are gone on purpose, so that any other loss is caught."""

    entries: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Link:
    """A place in the chain."""

    seq: int
    hash: str


def digest(*parts: object) -> str:
    return sha256(encode(parts).encode()).hexdigest()


def id_digest(message_id: str) -> str:
    """Stand in for one of Meta's message ids, which encode the customer's number."""
    return digest(message_id)[:32]


def entry_hash(previous: str, seq: int, at: float, kind: str, ref: str | None, body: str) -> str:
    # The time is formatted here, so that the hash does not depend on how a library prints floats.
    return digest(previous, seq, f"{at:.6f}", kind, ref, body)


class Chain(DataSubject):
    SCHEMA = """
    CREATE TABLE entries (
        seq INTEGER PRIMARY KEY, at REAL NOT NULL, kind TEXT NOT NULL, ref TEXT UNIQUE,
        body TEXT NOT NULL, hash TEXT NOT NULL
    );
    CREATE INDEX entries_at ON entries (at);
    CREATE TABLE chain_ends (head INTEGER NOT NULL, hash TEXT NOT NULL, floor INTEGER NOT NULL);
    INSERT INTO chain_ends VALUES (0, '', 0);
    CREATE TRIGGER entries_never_change BEFORE UPDATE ON entries
    BEGIN SELECT RAISE(ABORT, 'entries are append-only'); END;
    CREATE TRIGGER entries_stay BEFORE DELETE ON entries
    WHEN old.seq > (SELECT floor FROM chain_ends)
    BEGIN SELECT RAISE(ABORT, 'entries are append-only'); END;
    """

    def head(self) -> Link:
        return Link(*self.db.rows("SELECT head, hash FROM chain_ends")[0])

    def append(self, kind: EntryKind, body: object, at: float, ref: str | None = None) -> Link:
        text = encode(body)
        with self.db.joined():
            head = self.head()
            seq = head.seq + 1
            link = Link(seq, entry_hash(head.hash, seq, at, kind.value, ref, text))
            self.db.execute(
                "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)",
                (seq, at, kind.value, ref, text, link.hash),
            )
            self.db.execute("UPDATE chain_ends SET head = ?, hash = ?", (seq, link.hash))
        return link

    def last_before(self, before: float, limit: int) -> Link | None:
        """Return the end of the run of up to `limit` oldest entries that all predate `before`."""
        rows = self.db.rows("SELECT seq, hash, at FROM entries ORDER BY seq LIMIT ?", (limit,))
        old = list(takewhile(lambda row: row["at"] < before, rows))
        return Link(old[-1]["seq"], old[-1]["hash"]) if old else None

    def cut(self, last: Link) -> None:
        """Drop the entries up to `last`, and note in the chain where it now starts."""
        with self.db.transaction():
            self.append(EntryKind.RETENTION, last, self.db.now())
            self.db.execute("UPDATE chain_ends SET floor = ?", (last.seq,))
            self.db.execute("DELETE FROM entries WHERE seq <= ?", (last.seq,))
