"""The tool behind "me avisa quando chegar". The turn's record saves what it decides."""

from dataclasses import replace

from agent.conversation.context import Awaiting, Context, Subject
from agent.replies.blocks import ListRows, Say
from agent.requests import AlertMe, CancelAlert
from agent.resolving.targets import best_named
from agent.tools.findings import Finding
from agent.tools.lookup import look_up, numbered_choices
from agent.tools.person import offering_person
from agent.turns.evidence import AlertNews, TurnEvidence
from agent.turns.scene import Scene
from agent.turns.turn import Outcome


def save(request: AlertMe, scene: Scene, context: Context) -> Finding:
    subject = Subject(request.phrase) if request.phrase else context.subject
    if subject is None:
        return Finding(Outcome.CLARIFY, context, (Say("search.no_subject"),))
    found = look_up(subject, scene, context)
    sold_out = tuple(product for product in found.shown if product.stock == 0)
    if not sold_out:
        if found.shown and not any(product.in_stock for product in found.shown):
            return offering_person(found, scene, Say("alert.unknown"), outcome=Outcome.NO_DATA)
        if found.shown and all(product.in_stock for product in found.shown):
            blocks = (Say("alert.here"), ListRows(found.shown))
            return replace(found, outcome=Outcome.ANSWERED, blocks=blocks)
        return found
    context = replace(found.context, awaiting=Awaiting.NOTHING)
    found = replace(found, shown=sold_out, context=context, choices=())
    if len(sold_out) > 1:
        context = context.about(Subject(subject.phrase, tuple(row.sku for row in sold_out)))
        return replace(
            found,
            outcome=Outcome.CLARIFY,
            context=replace(context, awaiting=Awaiting.ALERT_CHOICE),
            blocks=(Say("alert.which"), ListRows(sold_out)),
            choices=numbered_choices(sold_out, scene),
        )
    return replace(
        found,
        outcome=Outcome.ANSWERED,
        blocks=(Say("alert.saved"), ListRows(sold_out), Say("alert.how_to_cancel")),
        evidence=replace(found.evidence, alert=AlertNews(sold_out)),
    )


def cancel(request: CancelAlert, scene: Scene, context: Context) -> Finding:
    products = [product for code in scene.alerts if (product := scene.index.product(code))]
    if request.phrase:
        named = [(product.name, product.sku) for product in products]
        products = [products[place] for place in best_named(request.phrase, named, scene.index)]
    if not products:
        return Finding(Outcome.ANSWERED, context, (Say("alert.none"),))
    cancelled = TurnEvidence(alert=AlertNews(tuple(products), cancelled=True))
    return Finding(Outcome.ANSWERED, context, (Say("alert.cancelled"),), cancelled)
