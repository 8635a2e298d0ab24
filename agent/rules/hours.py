"""The `[hours]` section of balcao.toml: when a person is there to answer."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Annotated, NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, field_validator

_PERIOD = re.compile(r"(\d{1,2}):([0-5]\d) *[-–] *(\d{1,2}):([0-5]\d)")
_DAYS_AHEAD = 370


class Period(NamedTuple):
    """Times since midnight, so that a day can end at 24:00."""

    opens: timedelta
    closes: timedelta


def _read_period(text: str) -> Period:
    found = _PERIOD.fullmatch(text.strip())
    if not found:
        raise ValueError(f'"{text.strip()}" is not a period such as "07:30-18:00"')
    opens, closes = (timedelta(hours=int(found[n]), minutes=int(found[n + 1])) for n in (1, 3))
    if not opens < closes <= timedelta(days=1):
        raise ValueError(f'"{text.strip()}" must close after it opens, and by 24:00')
    return Period(opens, closes)


def _read_day(written: object) -> object:
    if isinstance(written, tuple):  # already read
        return written
    parts = written if isinstance(written, list) else str(written).split(",")
    return sorted(_read_period(str(part)) for part in parts if str(part).strip())


Day = Annotated[tuple[Period, ...], BeforeValidator(_read_day)]


class OpeningHours(BaseModel):
    """With no day filled in the hours are unknown, and no opening time is ever stated."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    time_zone: str = Field(default="America/Sao_Paulo", description="The shop's time zone.")
    monday: Day = Field(default=(), description='As in "07:30-12:00, 13:00-18:00". Empty: closed.')
    tuesday: Day = Field(default=(), description="As for Monday.")
    wednesday: Day = Field(default=(), description="As for Monday.")
    thursday: Day = Field(default=(), description="As for Monday.")
    friday: Day = Field(default=(), description="As for Monday.")
    saturday: Day = Field(default=(), description="As for Monday.")
    sunday: Day = Field(default=(), description="As for Monday.")
    closed_on: tuple[date, ...] = Field(default=(), description="Holidays, as in [2027-04-21].")

    @field_validator("time_zone")
    @classmethod
    def _is_a_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f'"{name}" is not a time zone such as "America/Manaus"') from None
        return name

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    def local(self, moment: datetime) -> datetime:
        """Return the moment as the shop's own clock shows it."""
        return moment.astimezone(self.zone)

    def next_opening(self, now: datetime) -> datetime | None:
        """Return the local time at which the shop opens; None if it is open or has no hours."""
        for opens, closes in self._periods_from(self.local(now).date()):
            if now < closes:
                return opens if now < opens else None
        return None

    def _periods_from(self, first: date) -> Iterator[tuple[datetime, datetime]]:
        weekdays = (self.monday, self.tuesday, self.wednesday, self.thursday, self.friday)
        week = (*weekdays, self.saturday, self.sunday)
        for day in (first + timedelta(days=ahead) for ahead in range(_DAYS_AHEAD)):
            if day not in self.closed_on:
                for period in week[day.weekday()]:
                    midnight = datetime.combine(day, time(), self.zone)
                    yield midnight + period.opens, midnight + period.closes
