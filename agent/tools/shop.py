"""The tools that rest on the owner's own rules: sizing, policy and proposals."""

from dataclasses import replace

from agent.context import Awaiting, Context, Subject
from agent.findings import Finding, ListRows, Say
from agent.formats import money
from agent.quotes import quote_of
from agent.requests import Delivery, Discount, HandOff, Policy, Why
from agent.scene import Scene
from agent.tools.person import hand_off, no_data, offering_person
from agent.turn import Outcome
from guardrails import proposals, sizing
from guardrails.evidence import Evidence, ProposalKind, ProposalStatus, Sizing, SizingStatus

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
    found = Finding(Outcome.NO_DATA, context, evidence=Evidence(sizing=answer))
    if answer.status is SizingStatus.MISSING_INPUT:
        context = replace(context, awaiting=Awaiting.SIZE_INPUT)
        question = Say("size.ask", {"question": answer.ask})
        return replace(found, outcome=Outcome.CLARIFY, context=context, parts=(question,))
    if answer.status is SizingStatus.NO_RULE:
        return offering_person(found, scene, Say("size.refused"))
    if answer.status is SizingStatus.OUT_OF_RANGE:
        return offering_person(found, scene, Say("size.range", {"range": answer.valid_range}))
    return _sized(answer, found, scene)


def _sized(answer: Sizing, found: Finding, scene: Scene) -> Finding:
    need = Say("size.need", {"given": ", ".join(answer.given), "need": answer.need})
    note = (Say("size.note", {"note": answer.note}),) if answer.note else ()
    product = answer.product
    if product is None:
        said = (need, *note, Say("size.no_unit"))
        return offering_person(found, scene, *said, outcome=Outcome.NOT_FOUND)
    subject = Subject(answer.subject, (product.sku,), product.sku)
    return replace(
        found,
        outcome=Outcome.ANSWERED,
        context=replace(found.context.about(subject), cursor=None),
        parts=(need, ListRows((product,)), *note),
        shown=(product,),
    )


def policy(request: Policy, scene: Scene, context: Context) -> Finding:
    sections = scene.rules.policy.find(request.question)
    if not sections:
        return no_data("policy.missing", scene, context)
    parts = (Say("policy.section", {"title": s.title, "text": s.text}) for s in sections)
    return Finding(Outcome.ANSWERED, context, tuple(parts), Evidence(policies=sections))


def propose(request: Discount | Delivery, message: str, scene: Scene, context: Context) -> Finding:
    """Derive the verdict from the owner's limits and the quote at today's prices."""
    kind = ProposalKind.DISCOUNT if isinstance(request, Discount) else ProposalKind.DELIVERY
    states = map(scene.pricer.settle, context.lines)
    quote = quote_of(states, scene.now, scene.settings.quote_valid_days) if context.lines else None
    verdict = proposals.judge(scene.rules.limits, kind, message, quote)
    found = Finding(Outcome.ANSWERED, context, evidence=Evidence(proposal=verdict))
    if verdict.status is ProposalStatus.NO_LIMITS:
        return offering_person(found, scene, Say("proposal.no_limits"), outcome=Outcome.NO_DATA)
    if verdict.status is ProposalStatus.NO_QUOTE:
        return replace(found, outcome=Outcome.CLARIFY, parts=(Say("proposal.needs_quote"),))
    if verdict.status is ProposalStatus.DECLINED:
        least = verdict.minimum_order
        minimum = (Say("proposal.minimum", {"amount": money(least)}),) if least else ()
        return replace(found, parts=(Say("proposal.declined"), *minimum))
    evidence = Evidence(quote=quote, proposal=verdict)
    found = replace(found, parts=(Say("proposal.pending"),), evidence=evidence)
    return found.then(hand_off(HandOff(Why.PROPOSAL), scene, context))
