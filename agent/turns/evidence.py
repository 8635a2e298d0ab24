"""What one turn knows. A reply may state these facts and nothing else."""

from dataclasses import dataclass, fields
from datetime import datetime

from agent.requests import Why
from catalog.product import Product
from guardrails.estimates import Estimate
from guardrails.evidence import Policy, Proposal, Rows, Sizing
from sales.quote import Quote
from sales.sale import Sale


@dataclass(frozen=True, slots=True)
class AlertNews:
    """Those that were saved, cancelled or have come due in this turn."""

    products: tuple[Product, ...]
    cancelled: bool = False
    arrived: bool = False


@dataclass(frozen=True, slots=True)
class TurnEvidence:
    searches: tuple[Rows, ...] = ()
    quote: Quote | None = None
    sizing: Sizing | None = None
    estimate: Estimate | None = None
    policies: tuple[Policy, ...] = ()
    proposal: Proposal | None = None
    alert: AlertNews | None = None
    opening: datetime | None = None  # when a closed shop next opens
    sale: Sale | None = None  # the stored quote or order, when the reply tells its amounts
    terms: tuple[object, ...] = ()  # what was read from terms.toml or from an earlier order
    as_pdf: bool = False  # the sale goes with the reply as a document
    free_freight: bool = False  # what the proposal asks for
    called: Why | None = None  # staff are called, and the assistant goes on answering

    def joined(self, later: "TurnEvidence") -> "TurnEvidence":
        latest = {
            fact.name: getattr(later, fact.name) or getattr(self, fact.name)
            for fact in fields(self)
        }
        for name in ("searches", "policies", "terms"):
            latest[name] = getattr(self, name) + getattr(later, name)
        return TurnEvidence(**latest)
