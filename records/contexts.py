"""What the assistant remembers of a conversation between turns."""

from collections.abc import Iterator
from datetime import timedelta
from typing import ClassVar

from records.subject import DataSubject


class Contexts(DataSubject):
    SCHEMA = """
    CREATE TABLE contexts (
        conversation TEXT PRIMARY KEY, body TEXT NOT NULL, at REAL NOT NULL, until REAL NOT NULL
    );
    CREATE INDEX contexts_until ON contexts (until);
    """
    PERSONAL: ClassVar = {"contexts": "at"}

    def get(self, conversation: str) -> str | None:
        """Return the saved JSON text, unless it has expired."""
        body: str | None = self.db.value(
            "SELECT body FROM contexts WHERE conversation = ? AND until > ?",
            (conversation, self.db.now()),
        )
        return body

    def put(self, conversation: str, body: str, lifetime: timedelta) -> None:
        now = self.db.now()
        self.db.execute(
            "INSERT OR REPLACE INTO contexts VALUES (?, ?, ?, ?)",
            (conversation, body, now, now + lifetime.total_seconds()),
        )

    def drop_expired(self) -> Iterator[int]:
        return self._delete_older("contexts", "until", self.db.now())
