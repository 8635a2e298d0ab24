"""Who changed which setting, and when: one JSON object a line, in the state folder."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from pydantic import BaseModel, ValidationError

from balcao.office.forms import Edit

log = logging.getLogger(__name__)

JOURNAL_FILE = "changes.jsonl"
_LONGEST_VALUE = 300


class SavedChange(BaseModel):
    at: datetime
    who: str | None  # empty on a page without logins; None when the file was edited elsewhere
    section: str
    edits: list[Edit]


class Journal:
    def __init__(self, state_dir: Path) -> None:
        self._path = state_dir / JOURNAL_FILE

    def add(self, who: str | None, section: str, edits: Iterable[Edit]) -> None:
        short = [Edit(*(text[:_LONGEST_VALUE] for text in edit)) for edit in edits]
        if not short:
            return
        change = SavedChange(at=datetime.now(UTC), who=who, section=section, edits=short)
        try:
            with self._path.open("a", encoding="utf-8") as file:
                file.write(change.model_dump_json() + "\n")
        except OSError as error:  # the change itself is made, and must still apply
            log.error("%s cannot be written: %s", self._path, error.strerror)

    def latest_first(self) -> list[SavedChange]:
        changes = []
        for line in self._path.read_bytes().splitlines() if self._path.exists() else ():
            with suppress(ValidationError):  # cut short by a crash
                changes.append(SavedChange.model_validate_json(line))
        return changes[::-1]
