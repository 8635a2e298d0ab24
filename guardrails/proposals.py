"""Verdicts on discount and delivery requests, derived from the owner's limits and the quote.

Nothing here approves: the best that a request can get is a person's attention.
"""

from dataclasses import replace
from decimal import Decimal

from pydantic import BaseModel, ConfigDict, Field

from guardrails.evidence import Proposal, ProposalKind, ProposalStatus


class OrderLimit(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    minimum_order: Decimal = Field(default=Decimal(0), ge=0)


class DiscountLimit(OrderLimit):
    max_percent: Decimal = Field(ge=0, lt=100)


class Limits(BaseModel):
    """limits.toml. A request of a kind that has no section gets the offer of a person."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    discount: DiscountLimit | None = None
    delivery: OrderLimit | None = None
    free_delivery: OrderLimit | None = None


def judge(limits: Limits, request: Proposal, total: Decimal, *, free: bool = False) -> Proposal:
    """Return the verdict on the customer's request. `total` is that of the priced lines."""
    delivery = limits.free_delivery if free else limits.delivery
    limit = limits.discount if request.kind is ProposalKind.DISCOUNT else delivery
    if limit is None:
        return Proposal(request.kind, ProposalStatus.NO_LIMITS)
    if not total:
        return Proposal(request.kind, ProposalStatus.NO_QUOTE)
    if isinstance(limit, DiscountLimit) and _exceeds(request, limit.max_percent, total):
        return replace(request, status=ProposalStatus.DECLINED)
    if total < limit.minimum_order:
        return replace(request, status=ProposalStatus.DECLINED, minimum_order=limit.minimum_order)
    return replace(request, status=ProposalStatus.PENDING)


def _exceeds(request: Proposal, cap: Decimal, total: Decimal) -> bool:
    return cap == 0 or (request.percent or 0) > cap or (request.amount or 0) * 100 > cap * total
