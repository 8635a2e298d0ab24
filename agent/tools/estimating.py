"""The estimate tool: a rule's working, and then the quote that buys it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from agent.conversation.context import Awaiting, Context, JobInView
from agent.replies.blocks import Echo, Figure, Say, Stated, Value
from agent.requests import Add, ChangeQuote, EstimateJob
from agent.tools import quoting
from agent.tools.findings import Finding
from agent.tools.person import offering_person
from agent.tools.shelf import ShopShelf
from agent.turns.evidence import TurnEvidence
from agent.turns.scene import Scene
from agent.turns.turn import Outcome
from guardrails import estimates
from guardrails.cues import cue, says
from guardrails.estimates import Estimate, EstimateStatus
from sales.lines import Line


def estimate(request: EstimateJob, scene: Scene, context: Context) -> Finding:
    asking, before = request.asking, context.job
    answer = estimates.estimate(scene.rules.estimates, asking, ShopShelf(scene))
    is_another = len(asking.messages) == 1 and says(asking.messages[0], cue("besides"))
    is_redone = before and before.subject == answer.subject and not (is_another or context.dormant)
    job = JobInView(asking, answer.subject, before.added if before and is_redone else ())
    context = replace(context, job=job if answer.subject else before)
    found = Finding(Outcome.NO_DATA, context, evidence=TurnEvidence(estimate=answer))
    if answer.status is EstimateStatus.MISSING_INPUT:
        question = Say("estimate.ask", {"question": Stated((answer.ask,))})
        context = replace(context, awaiting=Awaiting.JOB_INPUT)
        return replace(found, outcome=Outcome.CLARIFY, context=context, blocks=(question,))
    if answer.status is not EstimateStatus.ESTIMATED:
        return offering_person(found, scene, _refusal(answer))
    found = found.saying(*_working(answer))
    if not any(portion.phrase for portion in answer.portions):
        return offering_person(found, scene, outcome=Outcome.NOT_FOUND)
    return _quoted(answer, found, job, scene)


def _refusal(answer: Estimate) -> Say:
    if answer.status is EstimateStatus.OUT_OF_RANGE:
        return Say("size.range", {"range": Stated((answer.valid_range,))})
    if answer.status is EstimateStatus.OTHER_PRODUCT:
        return Say("estimate.other_product", {"words": Echo(answer.instead_of)})
    if answer.status is EstimateStatus.OTHER_TERMS:
        return Say("estimate.other_terms")
    return Say("decline.advice")


def _working(answer: Estimate) -> Iterator[Say]:
    yield Say("estimate.title", {"job": Stated((answer.subject,)), "given": Stated(answer.given)})
    for portion in answer.portions:
        values: dict[str, Value] = {
            "name": Stated((portion.name,)),
            "need": Stated((portion.need,)),
        }
        values |= {"rate": Stated((portion.rate,))} if portion.rate else {}
        values |= {"waste": Figure(portion.waste)} if portion.waste else {}
        key = "with_both" if portion.rate else "with_waste"
        yield Say(f"estimate.{key if portion.waste else 'with_rate'}", values)
    if answer.assumes:
        yield Say("estimate.assumes", {"assumes": Stated((answer.assumes,))})
    yield Say("estimate.caveat")
    if answer.note:
        yield Say("size.note", {"note": Stated((answer.note,))})
    if lacking := tuple(portion.name for portion in answer.portions if not portion.phrase):
        yield Say("estimate.lacking", {"names": Stated(lacking)})


def _quoted(answer: Estimate, found: Finding, job: JobInView, scene: Scene) -> Finding:
    """Add to the quote, in place of what an earlier estimate of the same job had added."""
    context = found.context
    kept = () if context.dormant else _without(context.lines, job.added)
    lines = (
        Line(portion.phrase, portion.quantity, portion.counted_in, portion.sku)
        for portion in answer.portions
        if portion.phrase
    )
    request = ChangeQuote(tuple(Add(line, on_top=True) for line in lines), fresh=context.dormant)
    quoted = quoting.change(request, scene, replace(context, lines=kept))
    if quoted.evidence.quote is None:
        return replace(quoted, context=context)
    job = replace(job, added=_gained(kept, quoted.context.lines))
    joined = (Say("estimate.joined"),) if kept else ()
    return replace(
        quoted,
        context=replace(quoted.context, undo=context.lines, job=job),
        blocks=(*found.blocks, *joined, *quoted.blocks),
        evidence=found.evidence.joined(quoted.evidence),
    )


def _gained(before: Sequence[Line], after: Sequence[Line]) -> tuple[tuple[str, Decimal], ...]:
    had = [line.quantity or 0 for line in before] + [0] * len(after)
    gains = (
        (line.phrase, (line.quantity or Decimal(0)) - had[at]) for at, line in enumerate(after)
    )
    return tuple(gain for gain in gains if gain[1] > 0)


def _without(lines: Sequence[Line], added: Sequence[tuple[str, Decimal]]) -> tuple[Line, ...]:
    owed, kept = dict(added), []
    for line in lines:
        if line.quantity is None or line.phrase not in owed:
            kept.append(line)
        elif (left := line.quantity - owed.pop(line.phrase)) > 0:
            kept.append(replace(line, quantity=left))
    return tuple(kept)
