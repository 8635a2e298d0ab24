"""Orders already placed: their status, Pix code and PDF, and ordering the same again."""

from dataclasses import replace

from agent.conversation.context import Context
from agent.replies.blocks import Block, Payable, PixCode, SaleDetails, SaleLines, Say, Stated
from agent.requests import Add, ChangeQuote, Document, HandOff, OrderStatus, PixKey, Repeat
from agent.tools import quoting
from agent.tools.findings import Finding
from agent.tools.person import hand_off, no_data, offering_person
from agent.turns.evidence import TurnEvidence
from agent.turns.scene import Scene
from agent.turns.turn import Outcome
from sales.amounts import Checkout
from sales.life import Status
from sales.lines import Line
from sales.sale import Sale


def status(request: OrderStatus, scene: Scene, context: Context) -> Finding:
    """Only a person changes or cancels an order, or knows where the lorry is."""
    if not scene.habits.past:
        return hand_off(HandOff(), scene, context)
    sale = scene.habits.past[0]
    said = Say(f"status.{sale.status}", {"ref": Stated((sale.ref,))})
    found = telling(sale, context, said, Payable(sale), Say("status.changes"))
    if request.changes:  # or staff might confirm it meanwhile
        return found.then(hand_off(HandOff(), scene, context))
    return offering_person(found, scene)


def quote_apart(request: ChangeQuote, scene: Scene, context: Context) -> Finding:
    """Change the quote. One that begins while an order waits says that it is no part of it."""
    found = quoting.change(request, scene, context)
    waiting = [sale.ref for sale in scene.habits.past[:1] if sale.status is Status.PLACED]
    if context.lines or not (waiting and found.lists_quote):
        return found
    evidence = found.evidence.joined(TurnEvidence(terms=tuple(waiting)))
    apart = Say("order.separate", {"ref": Stated(tuple(waiting))})
    return replace(found, blocks=(apart, *found.blocks), evidence=evidence)


def pix_key(request: PixKey, scene: Scene, context: Context) -> Finding:
    account, unpaid = scene.rules.terms.pix, scene.habits.unpaid
    if unpaid and unpaid.due_pix:
        lead = Say("status.confirmed", {"ref": Stated((unpaid.ref,))})
        return telling(unpaid, context, lead, Payable(unpaid), *pix_blocks(unpaid))
    if account is None:
        return no_data("policy.missing", scene, context)
    key = Say("terms.pix_key", {"key": Stated((account.key,)), "name": Stated((account.name,))})
    evidence = TurnEvidence(terms=(account.key, account.name))
    return Finding(Outcome.ANSWERED, context, (key, Say("terms.pay_after")), evidence)


def document(request: Document, scene: Scene, context: Context) -> Finding:
    if context.lines or not scene.habits.past:
        found = quoting.view(context.lines, range(len(context.lines)), scene, context)
        quote = found.evidence.quote
        if not (quote and quote.priced):
            return found
        found = quoting.summary(quote, found.context.without_question())
    else:
        sale = scene.habits.past[0]
        lead = Say(f"status.{sale.status}", {"ref": Stated((sale.ref,))})
        found = telling(sale, context, lead, Payable(sale))
    return replace(found.saying(Say("order.pdf")), evidence=replace(found.evidence, as_pdf=True))


def repeat(request: Repeat, scene: Scene, context: Context) -> Finding:
    if not scene.habits.past:
        return no_data("order.none_before", scene, context)
    rows = scene.habits.past[0].priced
    adds = tuple(Add(Line(row.name, row.quantity, row.unit, row.sku)) for row in rows)
    found = quoting.change(
        ChangeQuote(adds, fresh=not context.lines or context.dormant), scene, context
    )
    return replace(found, blocks=(Say("order.as_before"), *found.blocks))


def telling(sale: Sale, context: Context, *blocks: Block) -> Finding:
    return Finding(Outcome.ANSWERED, context, blocks, TurnEvidence(sale=sale))


def in_full(sale: Sale) -> list[Block]:
    details = [SaleDetails(sale)] if sale.checkout != Checkout() else []
    return [SaleLines(sale), Payable(sale), *details]


def pix_blocks(sale: Sale) -> list[Block]:
    return [Say("order.pix"), PixCode(sale.pix)] if sale.due_pix else []
