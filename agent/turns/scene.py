"""The shop as one turn sees it. A reload during the turn changes nothing here."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from agent.reading.reader import Reader
from agent.replies.phrasing import Phrasing
from agent.replies.wording import Wording
from agent.rules.loading import ShopRules
from agent.settings import AssistantSettings
from index.engine import Index
from sales.choosing import Chooser
from sales.counting import Counting
from sales.habits import Habits
from sales.lines import FilledLine, Line
from sales.quote import Quote


@dataclass(frozen=True, slots=True)
class Scene:
    index: Index
    rules: ShopRules
    settings: AssistantSettings
    counting: Counting
    chooser: Chooser
    reader: Reader
    wording: Wording
    now: datetime  # by the shop's clock
    prices_stale: bool = False
    alerts: tuple[str, ...] = ()  # the codes that this customer waits for
    habits: Habits = field(default_factory=Habits)

    @property
    def phrasing(self) -> Phrasing:
        return Phrasing(self.wording, self.now, self.settings.show_stock_counts, self.prices_stale)

    @property
    def valid_until(self) -> datetime:
        """The last day of a quote that is made now."""
        day = self.now + timedelta(days=self.settings.quote_valid_days)
        return day.replace(hour=23, minute=59, second=59, microsecond=0)

    def fill(self, lines: Sequence[Line]) -> list[FilledLine]:
        return self.habits.fill(self.chooser, lines, self.rules.picks.usual.values())

    def quote(self, lines: Sequence[Line]) -> Quote:
        return Quote(tuple(self.fill(lines)), self.valid_until)
