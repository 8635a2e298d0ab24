"""Replies that staff or the service ask for, instead of a customer's message."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from agent.context import Awaiting, Context, Subject
from agent.evidence import StockAlerts, TurnEvidence
from agent.findings import Finding
from agent.replies.blocks import Figure, ListRows, Reais, Say
from agent.scene import Scene
from agent.tools.person import no_data
from agent.tools.quoting import summary
from agent.turn import Outcome
from catalog.product import Product
from guardrails.evidence import Proposal, ProposalStatus, Rows
from sales.lines import FilledLine, Line, LineStatus
from sales.quote import Quote
from units.amounts import LARGEST_QUANTITY


class ListTooLong(ValueError):
    """A list or a message is past the shop's limit."""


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
        TurnEvidence((Rows("", (product,), 1),), alert=StockAlerts((product,), arrived=True)),
        shown=(product,),
    )


def decision(proposal: Proposal, scene: Scene, context: Context) -> Finding:
    said = Say(f"proposal.{proposal.status.value}")
    if proposal.status is ProposalStatus.APPROVED and proposal.percent:
        said = Say("proposal.approved_percent", {"percent": Figure(proposal.percent)})
    elif proposal.status is ProposalStatus.APPROVED and proposal.amount:
        said = Say("proposal.approved_amount", {"amount": Reais(proposal.amount)})
    return Finding(Outcome.ANSWERED, context, (said,), TurnEvidence(proposal=proposal))


def clerks_quote(
    lines: Sequence[tuple[str, Decimal]], unresolved: Sequence[str], scene: Scene
) -> Quote:
    if len(lines) + len(unresolved) > scene.settings.max_list_lines:
        raise ListTooLong(f"a quote may have {scene.settings.max_list_lines} lines")
    settled = []
    for sku, quantity in lines:
        if not (quantity.is_finite() and 0 < quantity <= LARGEST_QUANTITY):
            raise ValueError(
                f"the quantity of {sku} must be above 0 and at most {LARGEST_QUANTITY}"
            )
        product = _product(sku, scene)
        settled.append(Line(product.name, quantity, product.unit, sku))
    quote = scene.quote(settled)
    left = (FilledLine(Line(words), LineStatus.CHOICE) for words in unresolved)
    return replace(quote, lines=(*quote.lines, *left))


def told_by_clerk(
    lines: Sequence[tuple[str, Decimal]], unresolved: Sequence[str], scene: Scene, context: Context
) -> Finding:
    return summary(clerks_quote(lines, unresolved, scene), context)


def _product(sku: str, scene: Scene) -> Product:
    product = scene.index.product(sku)
    if product is None:
        raise ValueError(f"the catalogue has no product with the code {sku}")
    return product
