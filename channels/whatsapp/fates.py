"""Records what became of a send, whether Meta says so in its answer or later by webhook."""

import logging
import random

from channels.board import Board
from channels.dispatch import CHANNEL, Reason
from channels.whatsapp.remedies import GIVE_UP, WINDOW_CLOSED, Remedy, remedy_for
from channels.whatsapp.updates import StatusReport
from records.database import moment
from records.outbox import Delivery, Outbound, Purpose, State
from records.store import Records

log = logging.getLogger(__name__)

_STATES = {
    "sent": State.SENT,
    "delivered": State.DELIVERED,
    "read": State.READ,
    "played": State.READ,
}


class Fates:
    """Every method runs inside a transaction."""

    def __init__(self, records: Records, board: Board, retry_seconds: float) -> None:
        self._records = records
        self._board = board
        self._retry_seconds = retry_seconds

    def refused(self, tag: str, remedy: Remedy, code: int | None) -> None:
        message = self._records.outbox.find(tag)
        if message is None or not message.in_flight:
            return
        log.warning("Send %s: %s, code %s, try %d", tag, remedy.name, code, message.attempts)
        if remedy.fault:
            self._board.report(remedy.fault, f"a send failed: {remedy.name}, error code {code}")
        if message.attempts >= remedy.tries:
            self.give_up(message, code)
            return
        # The jitter keeps lanes that were throttled together from coming back together.
        wait = remedy.wait(message.attempts) * self._retry_seconds * random.uniform(1, 1.25)
        self._records.outbox.set_state(tag, State.QUEUED, code, wait)

    def give_up(self, message: Outbound, code: int | None = None) -> None:
        records, conversation = self._records, message.conversation
        records.outbox.set_state(message.tag, State.FAILED, code)
        if code == WINDOW_CLOSED:
            records.inbox.close_window(conversation, message.queued_at)
        if code == WINDOW_CLOSED and message.sku and not message.is_template:
            self.restore_alert(message)
        elif message.purpose is not Purpose.ALERT:
            records.inbox.flag(conversation, Reason.UNDELIVERED)

    def restore_alert(self, message: Outbound) -> None:
        """The customer was not told after all, so they are still waiting for the product."""
        offer = self._records.offers.get(message.ref)
        name = offer.products[0].name if offer and offer.products else message.sku
        self._records.alerts.add(message.conversation, message.sku, name, CHANNEL)

    def reported(self, report: StatusReport) -> str | None:
        """Apply a status. Return the conversation if that may have left it something to send."""
        outbox = self._records.outbox
        message = outbox.find(report.tag, report.sent_id)
        delivery = Delivery(report.status, moment(report.at), report.error_code)
        if message is None or not outbox.add_delivery(message, report.sent_id, delivery):
            return None
        current = message.in_flight and message.latest_attempt_is(report.sent_id)
        if report.status == "failed" and current:
            self.refused(message.tag, remedy_for(report.error_code) or GIVE_UP, report.error_code)
            return message.conversation
        state = _STATES.get(report.status)
        # "sent" can arrive after "failed", but "delivered" is proof whenever it comes.
        if state and state.progress > message.state.progress and (current or state != State.SENT):
            outbox.set_state(message.tag, state)
            if message.state is State.UNKNOWN and not outbox.has_unknown(message.conversation):
                self._records.inbox.unflag(message.conversation, Reason.UNCONFIRMED)
        return None

    def flag_unconfirmed(self, seconds: float) -> None:
        """Leave to staff the sends of unknown fate, since sending again could double them."""
        for message in self._records.outbox.give_up_waiting(seconds):
            log.warning("Send %s was never confirmed, and is left to staff", message.tag)
            if message.purpose is not Purpose.ALERT:
                self._records.inbox.flag(message.conversation, Reason.UNCONFIRMED)
                self._board.changed()
