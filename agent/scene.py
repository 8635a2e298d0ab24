"""The shop as one turn sees it. A reload during the turn changes nothing here."""

from dataclasses import dataclass
from datetime import datetime

from agent.counting import Counting
from agent.quotes import Pricer
from agent.settings import AssistantSettings
from agent.shop_rules import ShopRules
from agent.wording import Wording
from index.engine import Index


@dataclass(frozen=True, slots=True)
class Scene:
    index: Index
    rules: ShopRules
    settings: AssistantSettings
    counting: Counting
    wording: Wording
    now: datetime  # by the shop's clock
    alerts: tuple[str, ...] = ()  # the codes that this customer waits for

    @property
    def prices_stale(self) -> bool:
        hours = self.settings.max_price_age_hours
        age = self.now - self.index.catalog.exported_at
        return hours is not None and age.total_seconds() > hours * 3600

    @property
    def pricer(self) -> Pricer:
        return Pricer(self.index, self.counting, self.prices_stale)
