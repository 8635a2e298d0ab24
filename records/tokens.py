"""The model's tokens, a day at a time. The caller names the day, in the shop's time zone."""

from datetime import date

from records.subject import DataSubject


class Tokens(DataSubject):
    SCHEMA = "CREATE TABLE tokens (day TEXT PRIMARY KEY, used INTEGER NOT NULL);"

    def add(self, day: date, count: int) -> None:
        self.db.execute(
            "INSERT INTO tokens VALUES (?, ?)"
            " ON CONFLICT DO UPDATE SET used = used + excluded.used",
            (day.isoformat(), count),
        )

    def used(self, day: date) -> int:
        return self.db.value("SELECT used FROM tokens WHERE day = ?", (day.isoformat(),)) or 0

    def by_day(self, since: date) -> dict[date, int]:
        rows = self.db.rows(
            "SELECT * FROM tokens WHERE day >= ? ORDER BY day", (since.isoformat(),)
        )
        return {date.fromisoformat(day): used for day, used in rows}
