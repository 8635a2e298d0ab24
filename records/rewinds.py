"""How a conversation stood before each reply that may yet be kept from the customer."""

from dataclasses import dataclass
from typing import ClassVar

from records.subject import DataSubject, decode, encode
from sales.sale import Sale


@dataclass(frozen=True, slots=True)
class Rewind:
    ref: str  # of the reply
    context: str
    sale: Sale | None  # None if the reply did not change it


class Rewinds(DataSubject):
    SCHEMA = """
    CREATE TABLE rewinds (
        seq INTEGER PRIMARY KEY, conversation TEXT NOT NULL, body TEXT NOT NULL, at REAL NOT NULL
    );
    """
    PERSONAL: ClassVar = {"rewinds": "at"}

    def add(self, conversation: str, rewind: Rewind) -> None:
        values = (conversation, encode(rewind), self.db.now())
        self.db.execute("INSERT INTO rewinds VALUES (NULL, ?, ?, ?)", values)

    def of(self, conversation: str) -> list[Rewind]:
        """Return the oldest first."""
        sql = "SELECT body FROM rewinds WHERE conversation = ? ORDER BY seq"
        return [decode(Rewind, body) for (body,) in self.db.rows(sql, (conversation,))]

    def refs(self, conversation: str) -> list[str]:
        sql = "SELECT json_extract(body, '$.ref') FROM rewinds WHERE conversation = ? ORDER BY seq"
        return [ref for (ref,) in self.db.rows(sql, (conversation,))]

    def drop_oldest(self, conversation: str, count: int) -> None:
        oldest = "SELECT seq FROM rewinds WHERE conversation = ? ORDER BY seq LIMIT ?"
        self.db.execute(f"DELETE FROM rewinds WHERE seq IN ({oldest})", (conversation, count))

    def keep(self, conversation: str, rewinds: list[Rewind]) -> None:
        with self.db.transaction():
            self.db.execute("DELETE FROM rewinds WHERE conversation = ?", (conversation,))
            for rewind in rewinds:
                self.add(conversation, rewind)
