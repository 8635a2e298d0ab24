"""Records what became of a send, whether the service says so at once or later."""

import logging
import random
from collections.abc import Iterable

from channels.delivery.dispatch import CallReason
from channels.delivery.outgoing.health import SendHealth
from channels.delivery.remedies import GIVE_UP, INSIST, UNEXPLAINED, WINDOW_CLOSED, Remedy
from channels.delivery.updates import StatusReport
from channels.health.board import Board
from channels.settings import DeliverySettings
from records.database import moment
from records.outbox import Outbound, Purpose, Receipt, State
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

    def __init__(self, records: Records, board: Board, settings: DeliverySettings) -> None:
        self.health = SendHealth(board)
        self._records = records
        self._board = board
        self._settings = settings
        self._heard_of_until = 0.0  # when the latest send that has a status left

    def refused(
        self, tag: str, remedy: Remedy, code: int | None, *, by_status: bool = False
    ) -> None:
        message = self._records.outbox.find(tag)
        if message is None or not message.in_flight:
            return
        log.warning("Send %s: %s, code %s, try %d", tag, remedy.name, code, message.attempts)
        if self._let_go(message):
            return
        self.health.failed(message, remedy, code, by_status=by_status)
        # An accepted alert is billed, so one that fails only afterwards is not insisted on.
        if message.purpose is Purpose.ALERT and remedy in (GIVE_UP, UNEXPLAINED) and not by_status:
            remedy = INSIST
        if message.attempts >= remedy.tries:
            self.give_up(message, code)
        else:
            self._retry(message, remedy, code)

    def never_left(self, labels: Iterable[str]) -> None:
        """Queue again the attempts that were marked as sending, and cut off before they left."""
        for label in labels:
            message = self._records.outbox.find(label)
            if message and message.state is State.SENDING and message.latest_attempt_is(label, ""):
                log.info("Send %s was cut off before it left, and is queued again", message.tag)
                self._records.outbox.set_state(message.tag, State.QUEUED, message.error_code)

    def give_up(self, message: Outbound, code: int | None = None) -> None:
        records, conversation = self._records, message.conversation
        if self._let_go(message):
            return
        records.outbox.set_state(message.tag, State.FAILED, code)
        if code == WINDOW_CLOSED:
            records.inbox.close_window(conversation, message.queued_at)
        if code == WINDOW_CLOSED and message.sku and not message.is_template:
            self.restore_alert(message)
        elif message.purpose is not Purpose.ALERT:
            records.inbox.flag(conversation, CallReason.UNDELIVERED)

    def restore_alert(self, message: Outbound) -> None:
        """The customer was not told after all, so they are still waiting for the product."""
        offer = self._records.offers.get(message.ref)
        name = offer.products[0].name if offer and offer.products else message.sku
        self._records.alerts.add(
            message.conversation, message.sku, name, offer.channel if offer else ""
        )

    def reported(self, report: StatusReport) -> str | None:
        """Apply a status. Return the conversation if that may have left it something to send."""
        outbox = self._records.outbox
        message = outbox.find(report.tag, report.sent_id)
        delivery = Receipt(report.status, moment(report.at), report.error_code)
        if message is None or not outbox.add_delivery(message, report.sent_id, delivery):
            return None
        current = message.in_flight and message.latest_attempt_is(report.tag, report.sent_id)
        if current and message.state.progress <= State.ACCEPTED.progress:
            self._heard_of_until = max(self._heard_of_until, message.due_at)
        if report.status == "failed" and current:
            self.refused(message.tag, report.remedy or GIVE_UP, report.error_code, by_status=True)
            self._unflag_if_settled(message)
            return message.conversation
        state = _STATES.get(report.status)
        # "sent" can arrive after "failed", but "delivered" is proof whenever it comes.
        if state and state.progress > message.state.progress and (current or state != State.SENT):
            outbox.set_state(message.tag, state)
            if message.state in (State.SENDING, State.UNKNOWN):
                self.health.accepted(message)
            if state is not State.SENT:
                self.health.delivered(message)
            self._unflag_if_settled(message)
        return None

    def flag_unconfirmed(self) -> None:
        """Leave to staff the sends of unknown fate, since sending again could double them."""
        for message in self._records.outbox.give_up_waiting(self._settings.confirm_seconds):
            if self._let_go(message):
                continue
            passed_over = message.attempts == 1 and message.due_at < self._heard_of_until
            if message.purpose is Purpose.ALERT or (passed_over and self._settings.resend_silent):
                log.warning("Send %s was never confirmed, and is queued again", message.tag)
                self._retry(message, INSIST, None)
            else:
                log.warning("Send %s was never confirmed, and is left to staff", message.tag)
                self._records.inbox.flag(message.conversation, CallReason.UNCONFIRMED)
                self._board.changed()

    def _let_go(self, message: Outbound) -> bool:
        """A voice note only repeats a text, so it is not worth a retry or a person's time."""
        is_voice = "audio" in message.content
        if is_voice:
            self._records.outbox.set_state(message.tag, State.DISCARDED)
        return is_voice

    def _retry(self, message: Outbound, remedy: Remedy, code: int | None) -> None:
        # The jitter keeps lanes that were throttled together from coming back together.
        wait = remedy.wait(message.attempts) * self._settings.retry_seconds
        self._records.outbox.set_state(
            message.tag, State.QUEUED, code, wait * random.uniform(1, 1.25)
        )

    def _unflag_if_settled(self, was: Outbound) -> None:
        if was.state is State.UNKNOWN and not self._records.outbox.has_unknown(was.conversation):
            self._records.inbox.unflag(was.conversation, CallReason.UNCONFIRMED)
