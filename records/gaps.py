"""What customers asked for and did not get. The kinds are apart because their fixes differ."""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import ClassVar

from unidecode import unidecode

from records.database import moment
from records.subject import Subject


class GapKind(StrEnum):
    NOT_CARRIED = "not_carried"
    NO_DATA = "no_data"
    OUT_OF_SCOPE = "out_of_scope"
    NOT_UNDERSTOOD = "not_understood"


GAP_OF_OUTCOME = {
    "not_found": GapKind.NOT_CARRIED,
    "no_data": GapKind.NO_DATA,
    "out_of_scope": GapKind.OUT_OF_SCOPE,
    "not_understood": GapKind.NOT_UNDERSTOOD,
}


@dataclass(frozen=True, slots=True)
class Gap:
    """Every time that one thing was asked, with the latest wording."""

    kind: GapKind
    subject: str
    question: str
    count: int
    customers: int
    last_at: datetime
    ref: str


class Gaps(Subject):
    SCHEMA = """
    CREATE TABLE gaps (
        kind TEXT NOT NULL, topic TEXT NOT NULL, subject TEXT NOT NULL, question TEXT NOT NULL,
        conversation TEXT NOT NULL, ref TEXT NOT NULL, at REAL NOT NULL
    );
    CREATE INDEX gaps_at ON gaps (at);
    """
    PERSONAL: ClassVar = {"gaps": "at"}

    def add(
        self, kind: GapKind, conversation: str, question: str, subject: str = "", ref: str = ""
    ) -> None:
        """Count a gap. `subject` is the thing asked for, by which wordings are grouped."""
        subject = subject or question
        topic = " ".join(re.findall(r"\w+", unidecode(subject).lower())) or subject
        self.db.execute(
            "INSERT INTO gaps VALUES (?, ?, ?, ?, ?, ?, ?)",
            (kind.value, topic, subject, question, conversation, ref, self.db.now()),
        )

    def counts(self, since: datetime | None = None) -> dict[GapKind, int]:
        rows = self.db.search(
            "SELECT kind, count(*) FROM gaps WHERE at >= ? GROUP BY kind",
            (since.timestamp() if since else 0,),
        )
        return dict.fromkeys(GapKind, 0) | {GapKind(kind): count for kind, count in rows}

    def top(
        self, kind: GapKind | None = None, since: datetime | None = None, limit: int = 20
    ) -> list[Gap]:
        """Return the most frequent gaps first."""
        # Beside max(), SQLite takes the plain columns from the row that holds the maximum.
        rows = self.db.search(
            "SELECT kind, subject, question, count(*) AS times, count(DISTINCT conversation),"
            " max(at) AS latest, ref FROM gaps WHERE kind = coalesce(?, kind) AND at >= ?"
            " GROUP BY kind, topic ORDER BY times DESC, latest DESC LIMIT ?",
            (kind.value if kind else None, since.timestamp() if since else 0, limit),
        )
        return [
            Gap(GapKind(name), subject, question, count, customers, moment(at), ref)
            for name, subject, question, count, customers, at, ref in rows
        ]
