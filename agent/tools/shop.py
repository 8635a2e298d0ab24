"""The tools that rest on the owner's own rules: sizing, policy and proposals."""

from dataclasses import replace
from decimal import Decimal

from agent.conversation.context import Awaiting, Context, Subject
from agent.replies.blocks import ListRows, PolicySection, Reais, Say, Stated
from agent.requests import AskPolicy, Delivery, Discount, HandOff, Why
from agent.tools.findings import Finding
from agent.tools.person import hand_off, no_data, offering_person
from agent.tools.terms import on_delivery, ways_to_pay
from agent.turns.evidence import TurnEvidence
from agent.turns.scene import Scene
from agent.turns.turn import Outcome
from catalog.product import to_centavos
from guardrails import proposals, sizing
from guardrails.evidence import Proposal, ProposalKind, ProposalStatus, Sizing, SizingStatus
from sales.quote import Quote

_SIZING_ANSWERS = 7


def size(message: str, scene: Scene, context: Context) -> Finding:
    rules = scene.rules.sizing
    goes_on = context.sizing and sizing.continues_sizing(rules, context.sizing, message)
    messages = (*context.sizing, message) if goes_on else (message,)
    answer = sizing.size(rules, messages, scene.index.search)
    if answer.status is SizingStatus.NO_RULE and context.subject and not goes_on:
        messages = (f"{context.subject.phrase} {message}",)  # "qual serve para 4 pessoas?"
        answer = sizing.size(rules, messages, scene.index.search)
    context = replace(context, sizing=(messages[0], *messages[1:][-_SIZING_ANSWERS:]))
    found = Finding(Outcome.NO_DATA, context, evidence=TurnEvidence(sizing=answer))
    if answer.status is SizingStatus.MISSING_INPUT:
        context = replace(context, awaiting=Awaiting.SIZE_INPUT)
        question = Say("size.ask", {"question": Stated((answer.ask,))})
        return replace(found, outcome=Outcome.CLARIFY, context=context, blocks=(question,))
    if answer.status is SizingStatus.NO_RULE:
        return offering_person(found, scene, Say("size.refused"))
    if answer.status is SizingStatus.OUT_OF_RANGE:
        limits = Say("size.range", {"range": Stated((answer.valid_range,))})
        return offering_person(found, scene, limits)
    return _sized(answer, found, scene)


def _sized(answer: Sizing, found: Finding, scene: Scene) -> Finding:
    need = Say("size.need", {"given": Stated(answer.given), "need": Stated((answer.need,))})
    note = (Say("size.note", {"note": Stated((answer.note,))}),) if answer.note else ()
    product = answer.product
    if product is None:
        said = (need, *note, Say("size.no_unit"))
        return offering_person(found, scene, *said, outcome=Outcome.NOT_FOUND)
    subject = Subject(answer.search, (product.sku,), product.sku)
    return replace(
        found,
        outcome=Outcome.ANSWERED,
        context=replace(found.context.about(subject), cursor=None),
        blocks=(need, ListRows((product,)), *note),
        shown=(product,),
    )


def policy(request: AskPolicy, scene: Scene, context: Context) -> Finding:
    sections = scene.rules.policy.find(request.question, request.topics)
    terms, blocks = scene.rules.terms, tuple(map(PolicySection, sections))
    found = Finding(Outcome.ANSWERED, context, blocks, TurnEvidence(policies=sections))
    if "payment" in request.topics and terms.payment and not sections:
        return ways_to_pay(found, terms)
    if "delivery" in request.topics and terms.delivery:
        return on_delivery(found, scene)
    return found if sections else no_data("policy.missing", scene, context)


def propose(request: Discount | Delivery, scene: Scene, context: Context) -> Finding:
    """Derive the verdict from the owner's limits and the quote at today's prices."""
    quote = scene.quote(context.lines)
    asked = Proposal(ProposalKind.DELIVERY, ProposalStatus.PENDING)
    if isinstance(request, Discount):
        saving = _saving(request, quote)
        asked = replace(asked, kind=ProposalKind.DISCOUNT, percent=request.percent, amount=saving)
    free = isinstance(request, Delivery) and request.free
    verdict = proposals.judge(scene.rules.limits, asked, quote.total, free=free)
    found = Finding(Outcome.ANSWERED, context, evidence=TurnEvidence(proposal=verdict))
    terms = scene.rules.terms
    if request == Discount() and any(payment.discount_percent for payment in terms.payment):
        found = ways_to_pay(found, terms)
        if verdict.status is ProposalStatus.DECLINED:  # nothing was named that could be refused
            return found.saying(Say("quote.how_to_close"))
    if verdict.status is ProposalStatus.NO_LIMITS:
        return offering_person(found, scene, Say("proposal.no_limits"), outcome=Outcome.NO_DATA)
    if verdict.status is ProposalStatus.NO_QUOTE:
        return replace(found.saying(Say("proposal.needs_quote")), outcome=Outcome.CLARIFY)
    if verdict.status is ProposalStatus.DECLINED:
        least = verdict.minimum_order
        minimum = (Say("proposal.minimum", {"amount": Reais(least)}),) if least else ()
        still_open = (Say("quote.how_to_close"),) if quote.priced else ()
        return found.saying(Say("proposal.declined"), *minimum, *still_open)
    evidence = replace(found.evidence, quote=quote, free_freight=free)
    found = replace(found.saying(Say("proposal.pending")), evidence=evidence)
    return found.then(hand_off(HandOff(Why.PROPOSAL), scene, context))


def _saving(request: Discount, quote: Quote) -> Decimal | None:
    """What an offer takes off. A price is for the total or for one of a line: the nearest above."""
    offer = request.price
    if offer is None:
        return request.off
    lines = quote.priced if request.place is None else quote.lines[request.place :][:1]
    readings = [(quote.total, Decimal(1))] if request.place is None else []
    for line in lines:
        if line.total and line.quantity and line.product and line.product.price:
            readings += [(line.product.price, line.quantity), (line.total, Decimal(1))]
    asking, times = min((pair for pair in readings if pair[0] > offer), default=(offer, Decimal(0)))
    return to_centavos((asking - offer) * times) or None
