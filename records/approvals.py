"""What waits for a person's yes or no: replies held in pilot mode, and proposals."""

import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, ClassVar

import orjson

from records.database import moment
from records.subject import DataSubject, encode


class Decision(StrEnum):
    PENDING = "pending"
    APPROVED = "approved"
    REFUSED = "refused"


@dataclass(frozen=True, slots=True)
class Approval:
    ref: str  # of the offer that raised it
    conversation: str
    text: str  # the held reply, or the proposal in words for staff
    details: dict[str, Any]
    at: datetime
    decision: Decision
    decided_by: str
    decided_at: datetime | None


def _table(name: str) -> str:
    return f"""
    CREATE TABLE {name} (
        ref TEXT PRIMARY KEY, conversation TEXT NOT NULL, text TEXT NOT NULL,
        details TEXT NOT NULL, at REAL NOT NULL, decision TEXT NOT NULL DEFAULT 'pending',
        decided_by TEXT NOT NULL DEFAULT '', decided_at REAL
    );
    CREATE INDEX {name}_pending ON {name} (at) WHERE decision = 'pending';
    """


class Approvals(DataSubject):
    TABLE: ClassVar[str]

    def add(
        self, ref: str, conversation: str, text: str, details: Mapping[str, object] | None = None
    ) -> None:
        self.db.execute(
            f"INSERT INTO {self.TABLE} (ref, conversation, text, details, at)"
            " VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (ref, conversation, text, encode(details or {}), self.db.now()),
        )

    def get(self, ref: str) -> Approval | None:
        row = self.db.row(f"SELECT * FROM {self.TABLE} WHERE ref = ?", (ref,))
        return _approval(row) if row else None

    def pending(self, conversation: str | None = None) -> list[Approval]:
        rows = self.db.rows(
            f"SELECT * FROM {self.TABLE} WHERE decision = 'pending'"
            " AND conversation = coalesce(?, conversation) ORDER BY at",
            (conversation,),
        )
        return [_approval(row) for row in rows]

    def decide(self, ref: str, approved: bool, by: str = "") -> Approval | None:
        """Settle it. Returns None unless it was pending, so a double click acts once."""
        decision = Decision.APPROVED if approved else Decision.REFUSED
        row = self.db.row(
            f"UPDATE {self.TABLE} SET decision = ?, decided_by = ?, decided_at = ?"
            " WHERE ref = ? AND decision = 'pending' RETURNING *",
            (decision.value, by, self.db.now(), ref),
        )
        return _approval(row) if row else None


class HeldReplies(Approvals):
    TABLE = "held_replies"
    SCHEMA = _table(TABLE)
    PERSONAL: ClassVar = {TABLE: "at"}


class Proposals(Approvals):
    TABLE = "proposals"
    SCHEMA = _table(TABLE)
    PERSONAL: ClassVar = {TABLE: "at"}


def _approval(row: sqlite3.Row) -> Approval:
    return Approval(
        row["ref"],
        row["conversation"],
        row["text"],
        orjson.loads(row["details"]),
        moment(row["at"]),
        Decision(row["decision"]),
        row["decided_by"],
        None if row["decided_at"] is None else moment(row["decided_at"]),
    )
