"""The shop as one turn sees it. A reload during the turn changes nothing here."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from agent.reading.reader import Reader
from agent.replies.phrasing import Phrasing
from agent.replies.wording import Wording
from agent.rules.loading import ShopRules
from agent.settings import AssistantSettings
from index.engine import Index
from sales.choosing import Chooser
from sales.counting import Counting
from sales.lines import Line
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

    @property
    def phrasing(self) -> Phrasing:
        return Phrasing(self.wording, self.now, self.settings.show_stock_counts, self.prices_stale)

    def quote(self, lines: Sequence[Line]) -> Quote:
        valid_until = self.now + timedelta(days=self.settings.quote_valid_days)
        return Quote(tuple(self.chooser.fill(lines)), valid_until)
