"""Replies that staff or the service ask for, instead of a customer's message."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from agent.conversation.context import Awaiting, Context, Subject
from agent.replies.blocks import Figure, ListRows, Payable, Reais, Say, Stated
from agent.requests import HandOff, Why
from agent.tools.findings import Finding
from agent.tools.orders import in_full, pix_blocks, telling
from agent.tools.person import hand_off, no_data
from agent.tools.quoting import summary
from agent.tools.stored import restated
from agent.turns.evidence import AlertNews, TurnEvidence
from agent.turns.scene import Scene
from agent.turns.turn import Outcome
from catalog.product import Product
from guardrails.evidence import Proposal, ProposalStatus, Rows
from sales.amounts import Concession, Handover
from sales.life import Move
from sales.lines import FilledLine, Line, LineStatus
from sales.quote import Quote
from sales.sale import Sale
from units.amounts import LARGEST_QUANTITY

_MAYBE_A_RECEIPT = ("channel.attachment", "file.unfetched")


class ListTooLong(ValueError):
    """A list or a message is past the shop's limit."""


def fixed(key: str, offer_person: bool, scene: Scene, context: Context) -> Finding:
    if key == "person.paid" or (key in _MAYBE_A_RECEIPT and scene.habits.unpaid):
        return hand_off(HandOff(Why.PAID), scene, context)
    if key == "person.file":
        return hand_off(HandOff(Why.FILE), scene, context)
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
        TurnEvidence((Rows("", (product,), 1),), alert=AlertNews((product,), arrived=True)),
        shown=(product,),
    )


def decision(proposal: Proposal, free_freight: bool, scene: Scene, context: Context) -> Finding:
    said = Say(f"proposal.{proposal.status.value}")
    if proposal.status is ProposalStatus.APPROVED and proposal.percent:
        said = Say("proposal.approved_percent", {"percent": Figure(proposal.percent)})
    elif proposal.status is ProposalStatus.APPROVED and proposal.amount:
        said = Say("proposal.approved_amount", {"amount": Reais(proposal.amount)})
    found = Finding(Outcome.ANSWERED, context, (said,), TurnEvidence(proposal=proposal))
    is_granted = proposal.percent or proposal.amount or free_freight
    if proposal.status is not ProposalStatus.APPROVED or not is_granted:
        return found
    return _conceding(found, proposal, free_freight, scene)


def _conceding(found: Finding, proposal: Proposal, free_freight: bool, scene: Scene) -> Finding:
    """Grant it on the lines as they were offered, and tell the new total."""
    sale, terms = found.context.sale, scene.rules.terms
    sale = sale if sale.priced else restated(sale, scene.quote(sale.asked), scene)
    if not sale.priced:
        return found
    if free_freight:
        checkout = replace(sale.checkout, handover=Handover.DELIVERY)
        sale = sale.edited(terms, None, checkout, replace(sale.concession, free_freight=True))
    else:
        amount = None if proposal.percent else proposal.amount
        granted = Concession(proposal.percent, amount, sale.concession.free_freight)
        sale = sale.edited(terms, concession=granted)
    sale = sale.offered(scene.valid_until)
    context = replace(found.context, sale=sale, lines=sale.asked, dormant=False, topic="quote")
    found = found.saying(Payable(sale), Say("quote.how_to_close"))
    return replace(found, context=context, evidence=replace(found.evidence, sale=sale))


def news(sale: Sale, move: Move, scene: Scene, context: Context) -> Finding:
    """Tell what a person has done with a quote or an order."""
    key = f"news.{move}" if sale.is_order else f"news.{move}_quote"
    said = Say(key, {"ref": Stated((sale.ref,))})
    if sale.is_open:
        context = replace(context, dormant=False, subject=None, topic="quote")
    if not sale.priced or move not in (Move.EDIT, Move.OFFER, Move.CONFIRM):
        return Finding(Outcome.ANSWERED, context, (said,), TurnEvidence(terms=(sale.ref,)))
    found = telling(sale, context, said, *in_full(sale), *pix_blocks(sale))
    if move is Move.EDIT and sale.is_order:
        return found.saying(
            Say("news.wait" if sale.when(Move.CONFIRM) else "order.person_confirms")
        )
    return found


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
