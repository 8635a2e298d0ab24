"""How each turn came to its reply."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar

from records.offers import normal_ref
from records.subject import DataSubject, decode, encode


@dataclass(frozen=True, slots=True, kw_only=True)
class SavedTrace:
    """Each step is a JSON object with its name under "step" and its time under "at_ms"."""

    ref: str
    conversation: str
    question: str
    steps: Sequence[Mapping[str, Any]] = ()
    tokens: int = 0
    blocked_drafts: int = 0
    wrong_tool: bool = False  # the model made no valid call, so the built-in reader took over
    took_ms: float = 0.0

    @property
    def model_failed(self) -> bool:
        return bool(self.model_error)

    @property
    def model_error(self) -> str:
        failures = (step for step in self.steps if step.get("step") == "model_failed")
        return next((str(step.get("error") or "unknown") for step in failures), "")


class Traces(DataSubject):
    SCHEMA = """
    CREATE TABLE traces (
        ref TEXT NOT NULL UNIQUE, conversation TEXT NOT NULL, at REAL NOT NULL,
        notable INTEGER NOT NULL, body TEXT NOT NULL
    );
    CREATE INDEX traces_notable ON traces (at) WHERE notable;
    """
    PERSONAL: ClassVar = {"traces": "at"}

    def add(self, trace: SavedTrace) -> None:
        notable = bool(trace.blocked_drafts) or trace.wrong_tool or trace.model_failed
        self.db.execute(
            "INSERT INTO traces VALUES (?, ?, ?, ?, ?)",
            (trace.ref, trace.conversation, self.db.now(), notable, encode(trace)),
        )

    def get(self, ref: str) -> SavedTrace | None:
        body = self.db.value("SELECT body FROM traces WHERE ref IN (?, ?)", (ref, normal_ref(ref)))
        return None if body is None else decode(SavedTrace, body)

    def after(self, at: float) -> list[tuple[float, SavedTrace]]:
        """Return the later traces, each with its time, oldest first."""
        rows = self.db.rows("SELECT at, body FROM traces WHERE at > ? ORDER BY at", (at,))
        return [(when, decode(SavedTrace, body)) for when, body in rows]

    def notable(self, since: datetime) -> Iterator[SavedTrace]:
        """Yield the turns with a blocked draft, a wrong tool or a failed model, newest first."""
        with self.db.snapshot() as reader:
            sql = "SELECT body FROM traces WHERE notable AND at >= ? ORDER BY at DESC"
            for (body,) in reader.execute(sql, (since.timestamp(),)):
                yield decode(SavedTrace, body)
