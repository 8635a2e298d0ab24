"""Messages on their way out, and what the messaging service reported of each."""

import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, ClassVar, NamedTuple

import orjson

from records.chain import id_digest
from records.database import moment
from records.subject import DataSubject, encode

CUSTOMERS_ALERT = "alert-"  # how the reference begins, of a staff alert that names customers


class Purpose(StrEnum):
    REPLY = "reply"  # the assistant's, withdrawn if a person steps in first
    STAFF = "staff"  # written or approved by a person
    STOCK = "stock"
    ALERT = "alert"  # to a staff phone


class State(StrEnum):
    """In order of progress."""

    FAILED = "failed"
    DISCARDED = "discarded"
    QUEUED = "queued"
    UNKNOWN = "unknown"  # Meta may or may not have it, so only a person may send it again
    SENDING = "sending"
    ACCEPTED = "accepted"
    SENT = "sent"
    DELIVERED = "delivered"
    READ = "read"

    @property
    def progress(self) -> int:
        return _PROGRESS[self]


_PROGRESS = {state: rank for rank, state in enumerate(State)}


class Outbound(NamedTuple):
    tag: str  # the offer's reference and the part's number
    ref: str
    conversation: str
    purpose: Purpose
    content: dict[str, Any]
    sku: str  # of a stock alert
    state: State
    attempts: int
    queued_at: float
    due_at: float
    sent_digest: str | None  # of the id that Meta gave to the latest attempt
    error_code: int | None  # of the latest refusal

    @property
    def in_flight(self) -> bool:
        return State.UNKNOWN.progress <= self.state.progress <= State.SENT.progress

    @property
    def label(self) -> str:
        """The latest attempt's name, which Meta repeats in that attempt's statuses."""
        return self.tag if self.attempts == 1 else f"{self.tag}#{self.attempts}"

    def latest_attempt_is(self, label: str, sent_id: str) -> bool:
        """Whether a status is surely about the latest attempt, and not an earlier one."""
        if self.sent_digest is None:
            return label == self.label
        return self.sent_digest == id_digest(sent_id)

    @property
    def is_template(self) -> bool:
        return "template" in self.content


@dataclass(frozen=True, slots=True)
class Receipt:
    """One status that Meta reported."""

    status: str
    at: datetime
    error_code: int | None


class Outbox(DataSubject):
    SCHEMA = """
    CREATE TABLE outbox (
        seq INTEGER PRIMARY KEY, tag TEXT NOT NULL UNIQUE, ref TEXT NOT NULL,
        conversation TEXT NOT NULL, purpose TEXT NOT NULL, content TEXT NOT NULL,
        sku TEXT NOT NULL, at REAL NOT NULL, due REAL NOT NULL,
        state TEXT NOT NULL DEFAULT 'queued', attempts INTEGER NOT NULL DEFAULT 0,
        sent_id TEXT, error_code INTEGER
    );
    CREATE INDEX outbox_ref ON outbox (ref);
    CREATE INDEX outbox_sent_id ON outbox (sent_id) WHERE sent_id IS NOT NULL;
    CREATE INDEX outbox_queued ON outbox (conversation, seq) WHERE state = 'queued';
    CREATE INDEX outbox_sending ON outbox (due) WHERE state = 'sending';
    CREATE INDEX outbox_alerts ON outbox (at) WHERE purpose = 'alert';
    CREATE TABLE deliveries (
        ref TEXT NOT NULL, sent_id TEXT NOT NULL, status TEXT NOT NULL, at REAL NOT NULL,
        error_code INTEGER, conversation TEXT NOT NULL, PRIMARY KEY (ref, sent_id, status)
    ) WITHOUT ROWID;
    """
    PERSONAL: ClassVar = {"outbox": "at", "deliveries": "at"}

    def add(
        self,
        ref: str,
        conversation: str,
        purpose: Purpose,
        parts: Sequence[Mapping[str, object]],
        sku: str = "",
    ) -> None:
        """Queue a message. A reference is queued once, however often this is called."""
        now = self.db.now()
        for number, part in enumerate(parts, 1):
            self.db.execute(
                "INSERT INTO outbox (tag, ref, conversation, purpose, content, sku, at, due)"
                " VALUES (?, ?, ?, ?, ?, ?, ?, 0) ON CONFLICT DO NOTHING",
                (f"{ref}/{number}", ref, conversation, purpose.value, encode(part), sku, now),
            )

    def queued(self, conversation: str) -> list[Outbound]:
        sql = "SELECT * FROM outbox WHERE state = 'queued' AND conversation = ? ORDER BY seq"
        return [_outbound(row) for row in self.db.rows(sql, (conversation,))]

    def conversations(self) -> list[str]:
        sql = "SELECT DISTINCT conversation FROM outbox WHERE state = 'queued'"
        return [row[0] for row in self.db.rows(sql)]

    def count(self) -> int:
        return int(self.db.value("SELECT count(*) FROM outbox WHERE state = 'queued'"))

    def count_unsent(self, since: datetime) -> int:
        sql = (
            "SELECT count(DISTINCT ref) FROM outbox"
            " WHERE state IN ('failed', 'unknown') AND purpose != 'alert' AND at >= ?"
        )
        return int(self.db.search(sql, (since.timestamp(),))[0][0])

    def find(self, label: str, sent_id: str = "") -> Outbound | None:
        """Return the message with this tag, attempt's label, or id of Meta's."""
        sql = "SELECT * FROM outbox WHERE tag = ? OR sent_id = ?"
        row = self.db.row(sql, (label.partition("#")[0], id_digest(sent_id)))
        return _outbound(row) if row else None

    def start_sending(self, tag: str) -> None:
        """Commit this before the request leaves, so that a crash cannot cause a second one."""
        self.db.execute(
            "UPDATE outbox SET state = 'sending', attempts = attempts + 1, sent_id = NULL,"
            " due = ? WHERE tag = ?",
            (self.db.now(), tag),
        )

    def accept(self, tag: str, sent_id: str) -> None:
        # Meta's status can overtake its answer, and then the state is already further on.
        self.db.execute(
            "UPDATE outbox SET sent_id = ?, state = iif(state IN ('sending', 'unknown'),"
            " 'accepted', state) WHERE tag = ?",
            (id_digest(sent_id), tag),
        )

    def set_state(
        self, tag: str, state: State, error_code: int | None = None, wait: float = 0
    ) -> None:
        self.db.execute(
            "UPDATE outbox SET state = ?, error_code = ?, due = ? WHERE tag = ?",
            (state.value, error_code, self.db.now() + wait, tag),
        )

    def give_up_waiting(self, seconds: float) -> list[Outbound]:
        """Return the sends that nothing has confirmed in this long, now marked unknown."""
        rows = self.db.rows(
            "UPDATE outbox SET state = 'unknown' WHERE state = 'sending' AND due < ? RETURNING *",
            (self.db.now() - seconds,),
        )
        return [_outbound(row) for row in rows]

    def send_again(self, ref: str) -> bool:
        """Queue, in a person's name, the parts that failed or were never confirmed."""
        sql = (
            "UPDATE outbox SET state = 'queued', purpose = 'staff', due = 0"
            " WHERE ref = ? AND state IN ('failed', 'unknown')"
        )
        return self.db.execute(sql, (ref,)) > 0

    def unsent(self, conversation: str, since: float) -> set[str]:
        """Return the references with a part that failed or was never confirmed."""
        sql = (
            "SELECT ref FROM outbox"
            " WHERE conversation = ? AND state IN ('failed', 'unknown') AND +at > ?"
        )
        return {ref for (ref,) in self.db.rows(sql, (conversation, since))}

    def has_unknown(self, conversation: str) -> bool:
        sql = "SELECT 1 FROM outbox WHERE state = 'unknown' AND conversation = ?"
        return self.db.row(sql, (conversation,)) is not None

    def drop_settled_alerts(self, seconds: float) -> None:
        """A staff alert names customers, so it stays only while it may have to be sent again."""
        self.db.execute(
            "DELETE FROM outbox WHERE purpose = 'alert' AND state NOT IN ('queued', 'sending')"
            " AND due < ?",
            (self.db.now() - seconds,),
        )

    def drop_alerts_of_customers(self) -> bool:
        """Delete every alert that names customers. Return whether one had yet to go out."""
        rows = self.db.rows(
            "DELETE FROM outbox WHERE purpose = 'alert' AND instr(ref, ?) = 1 RETURNING state",
            (CUSTOMERS_ALERT,),
        )
        return any(state in (State.QUEUED, State.SENDING) for (state,) in rows)

    def add_delivery(self, message: Outbound, sent_id: str, delivery: Receipt) -> bool:
        """Record a status, and return False if it had been reported already."""
        values = (delivery.status, delivery.at.timestamp(), delivery.error_code)
        sql = "INSERT INTO deliveries VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
        added = self.db.execute(
            sql, (message.ref, id_digest(sent_id), *values, message.conversation)
        )
        return added > 0

    def deliveries(self, ref: str) -> list[Receipt]:
        sql = "SELECT status, at, error_code FROM deliveries WHERE ref = ? ORDER BY at"
        return [Receipt(row[0], moment(row[1]), row[2]) for row in self.db.rows(sql, (ref,))]

    def status_of(self, ref: str) -> State | None:
        """Return how far an offer got: as far as its slowest part. None if it was never queued."""
        rows = self.db.rows("SELECT state FROM outbox WHERE ref = ?", (ref,))
        return min((State(row[0]) for row in rows), key=_PROGRESS.__getitem__, default=None)


def _outbound(row: sqlite3.Row) -> Outbound:
    return Outbound(
        row["tag"],
        row["ref"],
        row["conversation"],
        Purpose(row["purpose"]),
        orjson.loads(row["content"]),
        row["sku"],
        State(row["state"]),
        row["attempts"],
        row["at"],
        row["due"],
        row["sent_id"],
        row["error_code"],
    )
