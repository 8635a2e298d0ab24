"""Which conversations a person has, why, and until when."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import ClassVar

from records.database import moment
from records.subject import DataSubject


@dataclass(frozen=True, slots=True)
class Handoff:
    conversation: str
    reason: str
    since: datetime
    until: datetime  # when the assistant resumes by itself
    taken_by: str  # empty while the customer waits
    alerted: bool


class Handoffs(DataSubject):
    SCHEMA = """
    CREATE TABLE handoffs (
        conversation TEXT PRIMARY KEY, reason TEXT NOT NULL, since REAL NOT NULL,
        until REAL NOT NULL, taken_by TEXT NOT NULL, alerted INTEGER NOT NULL
    );
    """
    PERSONAL: ClassVar = {"handoffs": "until"}

    def start(
        self, conversation: str, reason: str, timeout: timedelta, *, taken_by: str = ""
    ) -> Handoff:
        """Hand a conversation over. One that a person already has keeps its reason and start."""
        now = self.db.now()
        with self.db.transaction():
            self.db.execute(
                "DELETE FROM handoffs WHERE conversation = ? AND until <= ?", (conversation, now)
            )
            rows = self.db.rows(
                "INSERT INTO handoffs VALUES (?, ?, ?, ?, ?, 0) ON CONFLICT DO UPDATE SET"
                " until = max(until, excluded.until),"
                " taken_by = coalesce(nullif(excluded.taken_by, ''), taken_by) RETURNING *",
                (conversation, reason, now, now + timeout.total_seconds(), taken_by),
            )
        return _handoff(rows[0])

    def get(self, conversation: str) -> Handoff | None:
        row = self.db.row(
            "SELECT * FROM handoffs WHERE conversation = ? AND until > ?",
            (conversation, self.db.now()),
        )
        return _handoff(row) if row else None

    def active(self) -> list[Handoff]:
        """Return the conversations that are with a person, the longest wait first."""
        rows = self.db.rows(
            "SELECT * FROM handoffs WHERE until > ? ORDER BY since", (self.db.now(),)
        )
        return [_handoff(row) for row in rows]

    def mark_alerted(self, conversation: str) -> bool:
        """Return True only the first time for a hand-off, so that staff are told once."""
        sql = "UPDATE handoffs SET alerted = 1 WHERE conversation = ? AND NOT alerted"
        return self.db.execute(sql, (conversation,)) > 0

    def release(self, conversation: str) -> bool:
        return sum(self.erase(conversation)) > 0

    def release_expired(self) -> list[str]:
        rows = self.db.rows(
            "DELETE FROM handoffs WHERE until <= ? RETURNING conversation", (self.db.now(),)
        )
        return [row[0] for row in rows]


def _handoff(row: sqlite3.Row) -> Handoff:
    return Handoff(
        row["conversation"],
        row["reason"],
        moment(row["since"]),
        moment(row["until"]),
        row["taken_by"],
        bool(row["alerted"]),
    )
