"""Closing: ask only for what is missing, show a summary, and place the order on one yes."""

from collections.abc import Sequence
from dataclasses import replace

from agent.conversation.context import CLOSING, Awaiting, Context
from agent.replies.blocks import (
    Block,
    Payable,
    QuoteLines,
    QuoteTotal,
    Reais,
    SaleDetails,
    SaleLines,
    Say,
    Stated,
)
from agent.requests import CloseQuote, Why
from agent.tools.findings import Finding
from agent.tools.person import calling, yes_or_no
from agent.tools.quoting import awaits_answer, view
from agent.tools.stored import restated
from agent.tools.terms import ways_to_pay
from agent.turns.evidence import TurnEvidence
from agent.turns.scene import Scene
from agent.turns.turn import Choice, Outcome
from sales.amounts import Checkout, Handover
from sales.life import Move, Status
from sales.quote import Quote
from sales.sale import Sale

_WAY_TO_CLOSE = ("quote.how_to_close", "order.noted", "smalltalk.", "decline.unclear")
_QUOTE_TITLES = ("quote.title", "quote.changed")


def close(request: CloseQuote, scene: Scene, context: Context) -> Finding:
    terms, told = scene.rules.terms, context.sale
    is_as_told = told.status is Status.OFFERED and context.lines == told.asked
    if context.awaiting is Awaiting.ORDER and is_as_told:
        return _place(told, scene, context)
    was_closing, context = context.closing, replace(context, awaiting=Awaiting.NOTHING)
    if not context.lines:
        return calling(
            Finding(Outcome.HANDOFF, context, (Say("person.order"), Say("order.called"))),
            Why.ORDER,
            scene,
        )
    quote, places = scene.quote(context.lines), range(len(context.lines))
    if not quote.priced:
        found = view(context.lines, places, scene, context)
        return found.saying(Say("closing.nothing_priced"))
    context = replace(context, closing=True)
    if terms.are_set and not was_closing and any(map(awaits_answer, quote.lines)):
        found = view(context.lines, places, scene, context).saying(Say("closing.open_lines"))
        return replace(found, outcome=Outcome.CLARIFY)
    was_seen = is_as_told and not context.unseen
    if not terms.are_set and was_seen and restated(told, quote, scene).lines == told.lines:
        return _place(told, scene, context)  # there is nothing to ask, and they saw these figures
    return _next_step(quote, scene, context)


def resumed(found: Finding, scene: Scene) -> Finding:
    """After a change or a question in the middle of a closing, go on with it. It places nothing."""
    context = found.context
    if context.awaiting is Awaiting.ORDER:  # the summary still stands
        kept = tuple(block for block in found.blocks if not _gives_way(block, found))
        return yes_or_no(replace(found, blocks=kept), scene, Say("closing.not_yet"), Awaiting.ORDER)
    asks = found.outcome is Outcome.CLARIFY or context.awaiting not in (Awaiting.NOTHING, *CLOSING)
    if asks or found.handoff or not (quote := scene.quote(context.lines)).priced:
        return found
    step = _next_step(quote, scene, context)
    own = (block for block in found.blocks if block not in step.blocks)
    kept = tuple(block for block in own if not _gives_way(block, step))
    shown = () if step.lists_quote else found.shown
    return replace(replace(found, blocks=kept, shown=shown).then(step), outcome=found.outcome)


def _gives_way(block: Block, step: Finding) -> bool:
    if isinstance(block, Say):
        return block.key.startswith(_WAY_TO_CLOSE + _QUOTE_TITLES * step.lists_quote)
    return step.lists_quote and isinstance(block, QuoteLines | QuoteTotal | Payable)


def _next_step(quote: Quote, scene: Scene, context: Context) -> Finding:
    terms, told = scene.rules.terms, context.sale
    checkout = _with_what_is_known(told.checkout, scene)
    context = replace(context, sale=told.edited(terms, checkout=checkout), cursor=None)
    sale = restated(told, quote, scene).edited(terms, checkout=checkout)
    question = _question(sale, scene, context) if terms.are_set else None
    return question or _summary(sale, quote, scene, context)


def _with_what_is_known(checkout: Checkout, scene: Scene) -> Checkout:
    """Fill in what they said for an earlier order, and what the shop leaves no choice of."""
    terms, last = scene.rules.terms, scene.habits.last_delivery
    checkout = replace(checkout, name=checkout.name or scene.habits.name)
    if not terms.pickup.offered:
        checkout = replace(checkout, handover=Handover.DELIVERY)
    if len(terms.payment) == 1 and not checkout.payment:
        checkout = replace(checkout, payment=terms.payment[0].label)
    lacks_address = checkout.handover is Handover.DELIVERY and not checkout.address
    if lacks_address and last and checkout.place in ("", last.place):
        return replace(checkout, address=last.address, place=last.place)
    return checkout


def _question(sale: Sale, scene: Scene, context: Context) -> Finding | None:
    terms, checkout, say = scene.rules.terms, sale.checkout, scene.wording.say
    is_delivery = checkout.handover is Handover.DELIVERY
    if least := sale.amounts.minimum_missed:
        found = _asking(Awaiting.HANDOVER, context, [say("choice.pickup")] * terms.pickup.offered)
        what_now = "closing.add_or_fetch" if terms.pickup.offered else "closing.add"
        short = least - sale.amounts.goods
        minimum = Say("order.below_minimum", {"amount": Reais(least)})
        blocks = (minimum, Say("closing.short_of", {"amount": Reais(short)}), Say(what_now))
        return replace(found, blocks=blocks, evidence=TurnEvidence(terms=(least, short)))
    if not checkout.name:
        return _asking(Awaiting.NAME, context)
    if checkout.handover is None:
        return _asking(Awaiting.HANDOVER, context, (say("choice.delivery"), say("choice.pickup")))
    if is_delivery and not checkout.address:
        return _asking(Awaiting.ADDRESS, context)
    if is_delivery and terms.delivery and not checkout.place:
        return _asking(Awaiting.PLACE, context)
    if checkout.payment:
        return None
    found = _asking(Awaiting.PAYMENT, context, [payment.label for payment in terms.payment])
    if not terms.payment:
        return found
    return ways_to_pay(replace(found, blocks=()), terms, "closing.payment")


def _asking(awaiting: Awaiting, context: Context, answers: Sequence[str] = ()) -> Finding:
    return Finding(
        Outcome.CLARIFY,
        replace(context, awaiting=awaiting),
        (Say(f"closing.{awaiting}"),),
        choices=tuple(Choice(answer[:1].upper() + answer[1:], answer) for answer in answers),
    )


def _summary(sale: Sale, quote: Quote, scene: Scene, context: Context) -> Finding:
    lines = QuoteLines(quote, tuple(range(len(quote.lines))))
    details = [SaleDetails(sale)] if sale.checkout != Checkout() else []
    found = Finding(
        Outcome.CLARIFY,
        context,
        (Say("closing.summary"), lines, Payable(sale), *details),
        TurnEvidence(quote=quote),
        shown=tuple(line.product for line in quote.lines if line.product),
    )
    if sale.amounts.payable is None:
        found = found.saying(Say("closing.freight_later"))
    return yes_or_no(found, scene, Say("closing.confirm"), Awaiting.ORDER)


def _place(sale: Sale, scene: Scene, context: Context) -> Finding:
    """The order is what the customer was told, even if the catalogue has changed since."""
    placed = sale.moved(Move.PLACE, scene.now)
    emptied = replace(
        context.without_question(),
        sale=placed,
        lines=(),
        subject=None,
        dormant=False,
        closing=False,
    )
    is_settled = scene.rules.terms.are_set and placed.amounts.payable is not None
    lines = [] if context.awaiting is Awaiting.ORDER else [SaleLines(placed)]
    found = Finding(
        Outcome.ANSWERED if is_settled else Outcome.HANDOFF,
        emptied,
        (Say("order.placed", {"ref": Stated((placed.ref,))}), *lines, Payable(placed)),
        TurnEvidence(sale=placed),
    )
    by_pix = scene.rules.terms.pix and placed.checkout.by_pix
    next_step = Say("order.pix_follows" if by_pix else "order.person_confirms")
    return calling(found.saying(next_step), Why.ORDER, scene)
