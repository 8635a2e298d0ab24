"""What customers asked for and did not get. The kinds are apart because their fixes differ."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import lru_cache
from typing import ClassVar

from unidecode import unidecode

from catalog.lexicon import stem
from records.database import moment
from records.subject import DataSubject

TEST_CHANNEL = "try"
# Older releases kept the test chat in the shop's own record.
_OF_CUSTOMERS = f"conversation NOT LIKE '{TEST_CHANNEL}:%'"


class GapKind(StrEnum):
    NOT_CARRIED = "not_carried"
    NO_DATA = "no_data"
    OUT_OF_SCOPE = "out_of_scope"
    NOT_UNDERSTOOD = "not_understood"
    SOLD_OUT = "sold_out"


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


class Gaps(DataSubject):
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
            f"SELECT kind, count(*) FROM gaps WHERE at >= ? AND {_OF_CUSTOMERS} GROUP BY kind",
            (since.timestamp() if since else 0,),
        )
        return dict.fromkeys(GapKind, 0) | {GapKind(kind): count for kind, count in rows}

    def top(
        self, kind: GapKind | None = None, since: datetime | None = None, limit: int = 20
    ) -> list[Gap]:
        return self.ranked(kind, since)[:limit]

    def ranked(self, kind: GapKind | None = None, since: datetime | None = None) -> list[Gap]:
        """Return the most frequent gaps first. Singular and plural are one gap."""
        rows = self.db.search(
            f"SELECT * FROM gaps WHERE kind = coalesce(?, kind) AND at >= ? AND {_OF_CUSTOMERS}"
            " ORDER BY at DESC, rowid DESC",
            (kind.value if kind else None, since.timestamp() if since else 0),
        )
        groups = defaultdict(list)
        for row in rows:
            groups[row["kind"], _singular(row["topic"])].append(row)
        gaps = []
        for (name, _), times in groups.items():
            last, customers = times[0], len({row["conversation"] for row in times})
            words, at = (last["subject"], last["question"]), moment(last["at"])
            gaps.append(Gap(GapKind(name), *words, len(times), customers, at, last["ref"]))
        return sorted(gaps, key=lambda gap: -gap.count)


@lru_cache(maxsize=4096)
def _singular(topic: str) -> str:
    return " ".join(map(stem, topic.split()))
