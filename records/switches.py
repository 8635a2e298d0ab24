"""The owner's switches. They are read from the file each time, so any process may flip one."""

from enum import StrEnum

from records.subject import DataSubject


class Switch(StrEnum):
    PAUSE = "pause"
    PILOT = "pilot"
    REWRITE = "rewrite"  # on from an erasure until the file has been rewritten


class Switches(DataSubject):
    SCHEMA = "CREATE TABLE switches (name TEXT PRIMARY KEY, is_on INTEGER NOT NULL);"

    def is_on(self, switch: Switch) -> bool:
        return bool(self.db.value("SELECT is_on FROM switches WHERE name = ?", (switch.value,)))

    def set(self, switch: Switch, on: bool) -> None:
        self.db.execute("INSERT OR REPLACE INTO switches VALUES (?, ?)", (switch.value, on))
