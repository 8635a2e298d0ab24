"""Who needs a person, and what stands in the way of each message."""

from datetime import datetime
from itertools import count, takewhile

from agent.requests import Why
from channels.delivery.dispatch import CallReason
from channels.staff.views import Unsent
from index.engine import Index
from records.inbox import WINDOW
from records.outbox import State
from records.store import Records
from sales.life import Move, Status


def needs(records: Records) -> dict[str, tuple[datetime, str]]:
    """Return since when, and why. An order stays here until it is confirmed or cancelled."""
    found: dict[str, tuple[datetime, str]] = {}
    for sale in records.orders.listed([Status.PLACED]):
        if sale.conversation and not sale.is_from_counter and (at := sale.when(Move.PLACE)):
            found[sale.conversation] = (at, Why.ORDER)
    found |= {it.conversation: (it.at, Why.PROPOSAL) for it in records.proposals.pending()}
    found |= {it.conversation: (it.at, CallReason.PILOT) for it in records.held.pending()}
    found |= {it.conversation: (it.since, it.reason) for it in records.inbox.flagged()}
    return found | {it.conversation: (it.since, it.reason) for it in records.handoffs.active()}


def unsent_refs(records: Records, conversation: str) -> set[str]:
    """Return the references of the last day's messages that failed or were never confirmed."""
    return records.outbox.unsent(conversation, records.db.now() - WINDOW.total_seconds())


def unsent(records: Records, conversation: str) -> tuple[Unsent, ...]:
    offers = filter(None, map(records.offers.get, unsent_refs(records, conversation)))
    found = []
    for offer in sorted(offers, key=lambda it: it.seq):
        parts = takewhile(bool, (records.outbox.find(f"{offer.ref}/{at}") for at in count(1)))
        refused = next((it for it in parts if it and it.state is State.FAILED), None)
        code = refused.error_code if refused else None
        found.append(Unsent(offer.ref, offer.text, refused is not None, code))
    return tuple(found)


def repriced(records: Records, index: Index, ref: str) -> tuple[str, ...]:
    """Name the products whose price or unit is no longer the one that this reply states."""
    offer = records.offers.get(ref)
    return tuple(
        then.name
        for then in (offer.products if offer else ())
        if then.price is not None
        and not (
            (now := index.product(then.sku)) and (now.price, now.unit) == (then.price, then.unit)
        )
    )
