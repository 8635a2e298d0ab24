"""A stored quote as the page reads it. Every figure is the one on record."""

from channels.counter.shapes import JsonObject, product_json
from channels.staff.desk import Desk
from channels.whatsapp.compose import literal
from records.offers import Filter
from sales.life import Move, Status
from sales.lines import FilledLine, LineStatus
from sales.sale import Sale, SaleLine

_REPLIES_SEARCHED = 200  # for the words of a counter quote


def summary_json(sale: Sale, desk: Desk) -> JsonObject:
    customer = desk.assistant.records.customers.get(sale.conversation)
    return {
        "ref": sale.ref,
        "status": sale.status,
        "name": sale.checkout.name or sale.label or (customer.name if customer else ""),
        "phone": customer.phone if customer else sale.conversation * sale.conversation.isdecimal(),
        "conversation": "" if sale.is_from_counter else sale.conversation,
        "items": [line.offered.name if line.offered else line.asked.phrase for line in sale.lines],
        "amounts": sale.amounts.as_json(),
        "unpaid": sale.awaits_payment,
        "steps": sale.steps,
    }


def sale_json(ref: str, desk: Desk) -> JsonObject:
    opened = desk.orders.open(ref)
    sale, changed = opened.sale, opened.changed if opened.sale.may(Move.EDIT) else []
    terms = desk.assistant.rules.terms
    pairs = enumerate(zip(sale.lines, opened.today, strict=True))
    return summary_json(sale, desk) | {
        "revision": sale.revision,
        "label": sale.label,
        "lines": [_line_json(line, today, at in changed) for at, (line, today) in pairs],
        "checkout": sale.checkout,
        "destination": sale.checkout.destination,
        "concession": sale.concession,
        "valid_until": sale.valid_until,
        "pix": sale.due_pix,
        "may": [move for move in Move if sale.may(move)],
        "payments": [payment.label for payment in terms.payment],
        "for_whatsapp": _last_words(sale, desk),
    }


def _line_json(line: SaleLine, today: FilledLine, changed: bool) -> JsonObject:
    offered, is_near = line.offered, today.status is LineStatus.NOT_FOUND
    options = [product_json(option) for option in today.options]
    return {
        "asked": line.asked.phrase,
        "said": line.asked.said,
        "quantity": offered.quantity if offered else None,
        "offered": offered,
        "amount": offered.total if offered else None,
        "product": product_json(today.product) if today.product else None,
        "changed": changed,
        "chosen": bool(line.asked.sku),
        "alternatives": today.alternatives,
        "options": [] if is_near else options,
        "suggestions": [{"product": it, "reason": "other_kind"} for it in options if is_near],
        "total": today.matches,
    }


def _last_words(sale: Sale, desk: Desk) -> str:
    """What was last put on record about a counter quote, for a clerk to paste in a chat."""
    if not sale.is_from_counter or sale.status is Status.DRAFT:
        return ""
    filed = Filter(conversations=[sale.conversation])
    replies = desk.assistant.records.offers.find(filed, _REPLIES_SEARCHED)
    return next((literal(it.text) for it in replies if it.extra.get("order") == sale.ref), "")
