"""Verdicts on discount and delivery requests, derived from the owner's limits and the quote.

Nothing here approves: the best that a request can get is a person's attention.
"""

from dataclasses import replace
from decimal import Decimal

from pydantic import BaseModel, ConfigDict, Field

from catalog.product import to_centavos
from guardrails.cues import cue, ends_with, says, starts_with
from guardrails.evidence import Proposal, ProposalKind, ProposalStatus, Quote
from guardrails.sizing_inputs import as_decimal, measures_in
from units.registry import Dimension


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


def judge(limits: Limits, kind: ProposalKind, text: str, quote: Quote | None) -> Proposal:
    """Return the verdict on the customer's request. Only priced lines count towards the order."""
    limit = _limit_for(limits, kind, text)
    if limit is None:
        return Proposal(kind, ProposalStatus.NO_LIMITS)
    if quote is None or not quote.total:
        return Proposal(kind, ProposalStatus.NO_QUOTE)
    request = Proposal(kind, ProposalStatus.PENDING)
    if isinstance(limit, DiscountLimit):
        request = _with_figures(request, text, quote)
        if _exceeds(request, limit.max_percent, quote.total):
            return replace(request, status=ProposalStatus.DECLINED)
    if quote.total < limit.minimum_order:
        return replace(request, status=ProposalStatus.DECLINED, minimum_order=limit.minimum_order)
    return request


def _limit_for(limits: Limits, kind: ProposalKind, text: str) -> OrderLimit | None:
    if kind is ProposalKind.DISCOUNT:
        return limits.discount
    return limits.free_delivery if says(text, cue("free")) else limits.delivery


def _exceeds(request: Proposal, cap: Decimal, total: Decimal) -> bool:
    return cap == 0 or (request.percent or 0) > cap or (request.amount or 0) * 100 > cap * total


def _with_figures(request: Proposal, text: str, quote: Quote) -> Proposal:
    """Read "10%", "tira 50 reais" and "faz por 900". Of several figures the largest counts."""
    percents: list[Decimal] = []
    amounts: list[Decimal] = []
    for measure in measures_in(text):
        value = as_decimal(measure.value)
        before, after = text[: measure.start], text[measure.end :]
        dimension = measure.unit.dimension if measure.unit else None
        if dimension is Dimension.PERCENT or starts_with(after, cue("percent")):
            percents.append(value)
        elif dimension not in (None, Dimension.MONEY):
            continue
        elif ends_with(before, cue("off_before")) or starts_with(after, cue("off_after")):
            amounts.append(value)
        elif ends_with(before, cue("target")) and (dimension or _is_a_price(value, quote)):
            amounts.append(_saving(value, quote))
    amount = max((amount for amount in amounts if amount > 0), default=None)
    return replace(request, percent=max(percents, default=None), amount=amount)


def _is_a_price(value: Decimal, quote: Quote) -> bool:
    """Tell "faz 900?" from "faz 10 sacos mais barato"."""
    return all(value != line.quantity for line in quote.priced)


def _saving(target: Decimal, quote: Quote) -> Decimal:
    """What a counter-offer takes off. On one line, a figure below its price is per unit."""
    match quote.priced:
        case [line] if line.product.price and target <= line.product.price and line.quantity > 1:
            target *= line.quantity
    return to_centavos(quote.total - target)
