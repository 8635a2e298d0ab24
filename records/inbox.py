"""Messages that wait for their turn, and what is kept of those that had it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import ClassVar

from records.chain import id_digest
from records.database import moment
from records.subject import DataSubject

# Meta redelivers for seven days at most.
REMEMBER_IDS = timedelta(days=30)
# A minute short of Meta's 24 hours, so that a send is not refused on its way.
WINDOW = timedelta(hours=24, minutes=-1)


class Medium(StrEnum):
    TEXT = "text"
    AUDIO = "audio"
    ATTACHMENT = "attachment"  # for a person's eyes: a video, a contact, an order
    FILE = "file"  # a photo or a document, which may hold a list
    LOCATION = "location"
    UNREADABLE = "unreadable"
    UNAVAILABLE = "unavailable"  # stands in for a message that Meta may yet deliver


@dataclass(frozen=True, slots=True)
class Inbound:
    id: str
    sent_at: float  # by Meta's clock, which a redelivery keeps
    form: Medium
    text: str = ""  # the body, the caption or the choice tapped
    note: str = ""  # what staff read in place of anything that is not text
    media_id: str = ""


@dataclass(frozen=True, slots=True)
class Window:
    """Where a customer last wrote from, and until when free text may be sent there."""

    address: str  # a phone number or a user id, exactly as received
    last_sent_at: float

    @property
    def closes_at(self) -> datetime:
        return moment(self.last_sent_at) + WINDOW


@dataclass(frozen=True, slots=True)
class Unanswered:
    """A customer whom staff should look at. Unlike a hand-off, it does not mute the assistant."""

    conversation: str
    reason: str
    since: datetime


class Inbox(DataSubject):
    SCHEMA = """
    CREATE TABLE inbox (
        seq INTEGER PRIMARY KEY, conversation TEXT NOT NULL, id TEXT NOT NULL UNIQUE,
        sent_at REAL NOT NULL, form TEXT NOT NULL, text TEXT NOT NULL, note TEXT NOT NULL,
        media_id TEXT NOT NULL
    );
    CREATE INDEX inbox_conversation ON inbox (conversation, sent_at, seq);
    CREATE TABLE seen_messages (digest TEXT PRIMARY KEY, at REAL NOT NULL) WITHOUT ROWID;
    CREATE INDEX seen_messages_at ON seen_messages (at);
    CREATE TABLE windows (
        conversation TEXT PRIMARY KEY, address TEXT NOT NULL, at REAL NOT NULL
    ) WITHOUT ROWID;
    CREATE TABLE unanswered (
        conversation TEXT PRIMARY KEY, reason TEXT NOT NULL, at REAL NOT NULL,
        alerted INTEGER NOT NULL
    ) WITHOUT ROWID;
    """
    PERSONAL: ClassVar = {"inbox": "sent_at", "windows": "at", "unanswered": "at"}

    def first_sight(self, message_id: str) -> bool:
        """Return True only the first time that an id is seen."""
        sql = "INSERT INTO seen_messages VALUES (?, ?) ON CONFLICT DO NOTHING"
        return self.db.execute(sql, (id_digest(message_id), self.db.now())) > 0

    def has_seen(self, message_id: str) -> bool:
        sql = "SELECT 1 FROM seen_messages WHERE digest = ?"
        return self.db.row(sql, (id_digest(message_id),)) is not None

    def forget_old_ids(self) -> Iterator[int]:
        before = self.db.now() - REMEMBER_IDS.total_seconds()
        return self._delete_older("seen_messages", "at", before)

    def add(self, conversation: str, message: Inbound) -> None:
        content = (message.form.value, message.text, message.note, message.media_id)
        self.db.execute(
            "INSERT INTO inbox VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
            (conversation, message.id, message.sent_at, *content),
        )

    def pending(self, conversation: str, limit: int) -> list[Inbound]:
        """Return a customer's waiting messages in the order in which they were written."""
        rows = self.db.rows(
            "SELECT id, sent_at, form, text, note, media_id FROM inbox WHERE conversation = ?"
            " ORDER BY sent_at, seq LIMIT ?",
            (conversation, limit),
        )
        return [Inbound(row[0], row[1], Medium(row[2]), *row[3:]) for row in rows]

    def remove(self, conversation: str, message_ids: Sequence[str]) -> None:
        marks = ", ".join("?" * len(message_ids))
        self.db.execute(
            f"DELETE FROM inbox WHERE id IN ({marks}) AND conversation = ?",
            (*message_ids, conversation),
        )

    def conversations(self) -> list[str]:
        return [row[0] for row in self.db.rows("SELECT DISTINCT conversation FROM inbox")]

    def count(self) -> int:
        return int(self.db.value("SELECT count(*) FROM inbox"))

    def open_window(self, conversation: str, address: str, sent_at: float) -> None:
        self.db.execute(
            "INSERT INTO windows VALUES (?, ?, ?) ON CONFLICT DO UPDATE"
            " SET address = excluded.address, at = excluded.at WHERE excluded.at >= at",
            (conversation, address, sent_at),
        )

    def close_window(self, conversation: str, before: float) -> None:
        """Believe Meta that the window is closed, unless the customer has written since."""
        self.db.execute(
            "UPDATE windows SET at = min(at, ?) WHERE conversation = ? AND at <= ?",
            (self.db.now() - WINDOW.total_seconds(), conversation, before),
        )

    def move_window(self, conversation: str, address: str) -> None:
        sql = "UPDATE windows SET address = ? WHERE conversation = ?"
        self.db.execute(sql, (address, conversation))

    def window(self, conversation: str) -> Window | None:
        """Return None for a conversation that never wrote over WhatsApp."""
        row = self.db.row("SELECT address, at FROM windows WHERE conversation = ?", (conversation,))
        return Window(*row) if row else None

    def is_open(self, window: Window | None) -> bool:
        return window is not None and self.db.clock() < window.closes_at

    def flag(self, conversation: str, reason: str) -> None:
        """Put a customer on the staff's list. Staff are alerted once for each new reason."""
        self.db.execute(
            "INSERT INTO unanswered VALUES (?, ?, ?, 0) ON CONFLICT DO UPDATE"
            " SET alerted = alerted AND reason = excluded.reason, reason = excluded.reason",
            (conversation, reason, self.db.now()),
        )

    def keep_listed(self, conversation: str, reason: str) -> None:
        """Like `flag`, but an earlier reason stands, and nobody's phone is alerted."""
        sql = "INSERT INTO unanswered VALUES (?, ?, ?, 1) ON CONFLICT DO NOTHING"
        self.db.execute(sql, (conversation, reason, self.db.now()))

    def unflag(self, conversation: str, reason: str | None = None) -> None:
        self.db.execute(
            "DELETE FROM unanswered WHERE conversation = ? AND reason = coalesce(?, reason)",
            (conversation, reason),
        )

    def reason_flagged(self, conversation: str) -> str | None:
        sql = "SELECT reason FROM unanswered WHERE conversation = ?"
        reason: str | None = self.db.value(sql, (conversation,))
        return reason

    def flagged(self) -> list[Unanswered]:
        return self._unanswered("SELECT conversation, reason, at FROM unanswered")

    def claim_unalerted(self) -> list[Unanswered]:
        """Return the flags that staff have not been told of, and count them as told."""
        return self._unanswered(
            "UPDATE unanswered SET alerted = 1 WHERE NOT alerted RETURNING conversation, reason, at"
        )

    def alert_again(self) -> None:
        """Count staff as not told of anyone who is still waiting."""
        self.db.execute("UPDATE unanswered SET alerted = 0")

    def _unanswered(self, sql: str) -> list[Unanswered]:
        found = (Unanswered(row[0], row[1], moment(row[2])) for row in self.db.rows(sql))
        return sorted(found, key=lambda flag: flag.since)
