"""Replies that staff or the service ask for, instead of a customer's message."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from agent.context import Awaiting, Context, Line, Subject
from agent.findings import Finding, ListLines, ListRows, Say
from agent.formats import money, number
from agent.quotes import LineState, LineStatus, ListTooLong, quote_of
from agent.requests import LARGEST_QUANTITY
from agent.scene import Scene
from agent.tools.person import no_data
from agent.turn import Outcome
from catalog.product import Product
from guardrails.evidence import Alert, Evidence, Proposal, ProposalStatus, Rows


def fixed(key: str, offer_person: bool, scene: Scene, context: Context) -> Finding:
    if offer_person:
        return no_data(key, scene, context)
    return Finding(Outcome.SMALLTALK, context, (Say(key),))


def back_in_stock(sku: str, scene: Scene, context: Context) -> Finding:
    product = _product(sku, scene)
    context = context.about(Subject(product.name, (sku,), sku))
    return Finding(
        Outcome.ANSWERED,
        replace(context, awaiting=Awaiting.NOTHING, cursor=None),
        (Say("alert.arrived"), ListRows((product,))),
        Evidence(searches=(Rows("", (product,), 1),), alert=Alert((product,), arrived=True)),
        shown=(product,),
    )


def decision(proposal: Proposal, scene: Scene, context: Context) -> Finding:
    said = Say(f"proposal.{proposal.status.value}")
    if proposal.status is ProposalStatus.APPROVED and proposal.percent:
        said = Say("proposal.approved_percent", {"percent": number(proposal.percent)})
    elif proposal.status is ProposalStatus.APPROVED and proposal.amount:
        said = Say("proposal.approved_amount", {"amount": money(proposal.amount)})
    return Finding(Outcome.ANSWERED, context, (said,), Evidence(proposal=proposal))


def clerks_lines(
    lines: Sequence[tuple[str, Decimal]], unresolved: Sequence[str], scene: Scene
) -> list[LineState]:
    if len(lines) + len(unresolved) > scene.settings.max_list_lines:
        raise ListTooLong(f"a quote may have {scene.settings.max_list_lines} lines")
    states = []
    for sku, quantity in lines:
        if not (quantity.is_finite() and 0 < quantity <= LARGEST_QUANTITY):
            raise ValueError(
                f"the quantity of {sku} must be above 0 and at most {LARGEST_QUANTITY}"
            )
        product = _product(sku, scene)
        states.append(scene.pricer.settle(Line(product.name, quantity, product.unit, sku)))
    left = (Line(" ".join(words.split()), Decimal(1)) for words in unresolved)
    return [*states, *(LineState(line, LineStatus.CHOICE) for line in left)]


def clerks_quote(
    lines: Sequence[tuple[str, Decimal]], unresolved: Sequence[str], scene: Scene, context: Context
) -> Finding:
    states = clerks_lines(lines, unresolved, scene)
    quote = quote_of(states, scene.now, scene.settings.quote_valid_days)
    return Finding(
        Outcome.ANSWERED,
        context,
        (Say("quote.title"), ListLines(quote, dict(enumerate(states, 1)), frozenset())),
        Evidence(quote=quote),
        shown=tuple(product for state in states for product in state.products),
    )


def _product(sku: str, scene: Scene) -> Product:
    product = scene.index.product(sku)
    if product is None:
        raise ValueError(f"the catalogue has no product with the code {sku}")
    return product
