"""When something failed that leaves no other mark on the record. Nothing here is a customer's."""

from datetime import datetime
from enum import StrEnum

from records.subject import DataSubject


class Mishap(StrEnum):
    TRANSCRIPTION = "transcription"


class Mishaps(DataSubject):
    SCHEMA = "CREATE TABLE mishaps (kind TEXT NOT NULL, at REAL NOT NULL);"

    def add(self, kind: Mishap) -> None:
        self.db.execute("INSERT INTO mishaps VALUES (?, ?)", (kind.value, self.db.now()))

    def count(self, kind: Mishap, since: datetime) -> int:
        sql = "SELECT count(*) FROM mishaps WHERE kind = ? AND at >= ?"
        return int(self.db.search(sql, (kind.value, since.timestamp()))[0][0])
