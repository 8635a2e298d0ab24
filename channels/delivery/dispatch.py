"""Where a recorded reply goes next: the outbox, or in pilot mode a person's approval."""

from collections.abc import Sequence
from datetime import timedelta
from enum import StrEnum

from channels.delivery.transport import Content
from records.offers import Filter
from records.outbox import Purpose, State
from records.store import Records


class CallReason(StrEnum):
    """Why the channel puts a customer on the staff's list. The assistant has reasons of its own."""

    STAFF = "staff"
    PAUSED = "paused"
    PILOT = "pilot"
    LATE = "late"
    UNCONFIRMED = "unconfirmed"
    UNDELIVERED = "undelivered"
    FAILURE = "failure"
    UNANSWERED = "unanswered"


def dispatch(
    records: Records,
    conversation: str,
    ref: str,
    text: str,
    parts: Sequence[Content],
    sku: str = "",
) -> None:
    """Queue or hold what the assistant wrote. `sku` marks a stock alert.

    Nothing overtakes a held reply, even once pilot mode is off.
    """
    standing = records.standing(conversation)
    if standing.pilot or standing.has_held_reply:
        records.held.add(ref, conversation, text, {"parts": parts, "sku": sku})
        if not standing.flagged_for:
            records.inbox.flag(conversation, CallReason.PILOT)
    else:
        records.outbox.add(ref, conversation, Purpose.STOCK if sku else Purpose.REPLY, parts, sku)


def take_over(records: Records, conversation: str, timeout: timedelta, staff: str) -> None:
    """Give a conversation to a person, whose words replace any reply that awaited approval."""
    with records.transaction():
        records.handoffs.start(conversation, CallReason.STAFF, timeout, taken_by=staff)
        records.inbox.unflag(conversation)
        for held in records.held.pending(conversation):
            records.held.decide(held.ref, False, staff)
        keep_if_unanswered(records, conversation)


def keep_if_unanswered(records: Records, conversation: str) -> None:
    """Keep a customer who had the last word on the list, however their hand-off ends."""
    for last in records.offers.find(Filter(conversations=[conversation]), 1):
        if last.question and (not last.text or records.delivery(last.ref) == State.DISCARDED):
            records.inbox.keep_listed(conversation, CallReason.UNANSWERED)
