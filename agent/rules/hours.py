"""The `[hours]` section of balcao.toml: when the shop is open, and a person is there."""

import re
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import groupby
from typing import Annotated, NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PlainValidator, field_validator

from units.text import fold

WEEK = {
    "monday": "segunda",
    "tuesday": "terça",
    "wednesday": "quarta",
    "thursday": "quinta",
    "friday": "sexta",
    "saturday": "sábado",
    "sunday": "domingo",
}
_TIME = r"(\d{1,2})(?: ?[h:.] ?([0-5]\d))? ?(?:horas?|hrs?|hs?|min)?"
_PERIOD = re.compile(rf"(?:d[ae]s? )?{_TIME} ?(?:-+|ate(?: as?)?|as?) ?{_TIME}\.?")
_BETWEEN_PERIODS = re.compile(r"[,;/]|\be\b")
_WHOLE_DAYS = {"fechado": "", "fechada": "", "nao abre": "", "24h": "0-24", "24 horas": "0-24"}
_DATE = re.compile(r"(\d{1,2})[/.-](\d{1,2})(?:[/.-](\d{4}|\d\d))?")
_LEAP_YEAR = 2000
_DAYS_AHEAD = 370


class Period(NamedTuple):
    """Times since midnight, so that a day can end at 24:00."""

    opens: timedelta
    closes: timedelta

    def __str__(self) -> str:
        return "-".join("{:02}:{:02}".format(*_clock(moment)) for moment in self)


class Yearly(NamedTuple):
    """A holiday that falls on the same day every year."""

    month: int
    day: int

    def __str__(self) -> str:
        return f"{self.day:02}/{self.month:02}"


def _clock(moment: timedelta) -> tuple[int, int]:
    return divmod(moment // timedelta(minutes=1), 60)


def _read_period(text: str) -> Period:
    found = _PERIOD.fullmatch(text)
    if not found:
        raise ValueError(f'"{text}" is not a period such as "07:30-18:00" or "7h30 às 18h"')
    opens, closes = (timedelta(hours=int(found[n]), minutes=int(found[n + 1] or 0)) for n in (1, 3))
    if not opens < closes <= timedelta(days=1):
        raise ValueError(f'"{text}" must close after it opens, and by 24:00')
    return Period(opens, closes)


def read_day(written: object) -> tuple[Period, ...]:
    """Read "07:30-12:00, 13:00-18:00", "das 7h30 ao meio-dia e das 13 às 18" or "fechado"."""
    if isinstance(written, tuple):  # already read
        return written
    text = ",".join(map(str, written)) if isinstance(written, list) else str(written)
    text = " ".join(fold(re.sub("[–—]", "-", text)).split())
    text = re.sub(r"meio.dia", "12h", re.sub(r"\b(ao|ate o) meio", "as meio", text))
    parts = map(str.strip, _BETWEEN_PERIODS.split(_WHOLE_DAYS.get(text, text)))
    return tuple(sorted(_read_period(part) for part in parts if part))


def read_closure(written: object) -> date | Yearly:
    """Read "25/12", which is every year's, or one day: "09/02/2027" or 2027-02-09."""
    if isinstance(written, date | Yearly):
        return written
    found = _DATE.fullmatch(text := str(written).strip())
    try:
        if not found:
            return date.fromisoformat(text)
        year = _LEAP_YEAR + int(found[3] or 0) % 100
        day = date(year, int(found[2]), int(found[1]))
    except ValueError:
        raise ValueError(f'"{text}" is not a date such as "25/12" or "09/02/2027"') from None
    return day if found[3] else Yearly(day.month, day.day)


def spoken_day(periods: tuple[Period, ...], before_each: str = "") -> str:
    """Return "7h30 às 12h e 13h às 18h"."""

    def spoken(moment: timedelta) -> str:
        hours, minutes = _clock(moment)
        return f"{hours}h{minutes:02}" if minutes else f"{hours}h"

    return " e ".join(f"{before_each}{spoken(start)} às {spoken(end)}" for start, end in periods)


Day = Annotated[tuple[Period, ...], BeforeValidator(read_day)]
Closure = Annotated[date | Yearly, PlainValidator(read_closure)]


class OpeningHours(BaseModel):
    """With no day filled in the hours are unknown, and no opening time is ever stated."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    time_zone: str = Field(default="America/Sao_Paulo", description="The shop's time zone.")
    monday: Day = Field(default=(), description='As in "7h30 às 12h, 13h às 18h". Empty: closed.')
    tuesday: Day = Field(default=(), description="As for Monday.")
    wednesday: Day = Field(default=(), description="As for Monday.")
    thursday: Day = Field(default=(), description="As for Monday.")
    friday: Day = Field(default=(), description="As for Monday.")
    saturday: Day = Field(default=(), description="As for Monday.")
    sunday: Day = Field(default=(), description="As for Monday.")
    closed_on: tuple[Closure, ...] = Field(
        default=(), description='Holidays, as in ["25/12", "09/02/2027"]. With no year: every year.'
    )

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

    @property
    def week(self) -> tuple[tuple[Period, ...], ...]:
        return tuple(getattr(self, day) for day in WEEK)

    def as_policy(self, today: date) -> str:
        """Return the answer to "que horas abre?", or nothing while the hours are unknown."""
        if not any(self.week):
            return ""
        lines = []
        for periods, alike in groupby(WEEK, key=lambda day: getattr(self, day)):
            first, *others = (WEEK[day] for day in alike)
            days = f"{first} {'a' if others[1:] else 'e'} {others[-1]}" if others else first
            lines.append(f"{days.capitalize()}: {spoken_day(periods, 'das ') or 'fechado'}.")
        yearly = sorted(day for day in self.closed_on if isinstance(day, Yearly))
        dated = sorted(day for day in self.closed_on if isinstance(day, date) and day >= today)
        if closures := [*map(str, yearly), *(f"{day:%d/%m/%Y}" for day in dated)]:
            lines.append(f"Não abrimos em: {', '.join(closures)}.")
        return "\n".join(lines)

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
        week = self.week
        for day in (first + timedelta(days=ahead) for ahead in range(_DAYS_AHEAD)):
            if day not in self.closed_on and Yearly(day.month, day.day) not in self.closed_on:
                for period in week[day.weekday()]:
                    midnight = datetime.combine(day, time(), self.zone)
                    yield midnight + period.opens, midnight + period.closes
