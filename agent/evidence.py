"""What one turn knows. A reply may state these facts and nothing else."""

from dataclasses import dataclass, fields, replace
from datetime import datetime

from catalog.product import Product
from guardrails.evidence import Policy, Proposal, Rows, Sizing
from sales.quote import Quote


@dataclass(frozen=True, slots=True)
class StockAlerts:
    """Those that were saved, cancelled or have come due in this turn."""

    products: tuple[Product, ...]
    cancelled: bool = False
    arrived: bool = False


@dataclass(frozen=True, slots=True)
class TurnEvidence:
    searches: tuple[Rows, ...] = ()
    quote: Quote | None = None
    sizing: Sizing | None = None
    policies: tuple[Policy, ...] = ()
    proposal: Proposal | None = None
    alert: StockAlerts | None = None
    opening: datetime | None = None  # when a closed shop next opens

    def joined(self, later: "TurnEvidence") -> "TurnEvidence":
        latest = {
            fact.name: getattr(later, fact.name) or getattr(self, fact.name)
            for fact in fields(self)
        }
        searches, policies = self.searches + later.searches, self.policies + later.policies
        return replace(TurnEvidence(**latest), searches=searches, policies=policies)
