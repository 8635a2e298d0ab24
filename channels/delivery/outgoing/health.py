"""Which faults the outcomes of sends amount to, and when each is over."""

from typing import TypeVar

from channels.delivery.remedies import Remedy
from channels.health.board import Board, ServiceFault
from channels.health.streak import FAILURES_IN_A_ROW, Streak
from records.outbox import Outbound, Purpose

Key = TypeVar("Key")


class SendHealth:
    """Every send may be accepted and then fail by status, so only a delivery ends such a fault.

    Staff alerts are judged apart: they can fail while replies go, and go while replies fail.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        self._sends = Streak(board, ServiceFault.WHATSAPP_SENDS)
        self._deliveries = Streak(board, ServiceFault.WHATSAPP_DELIVERY)
        # Each with whether a status raised it.
        self._faults: dict[ServiceFault, bool] = {}
        self._unalerted_phones: dict[str, bool] = {}

    def failed(
        self, message: Outbound, remedy: Remedy | None, code: int | None, *, by_status: bool = False
    ) -> None:
        """With no remedy, there was no clear answer."""
        cause = remedy.name if remedy else "no clear answer"
        cause += "" if code is None else f", error code {code}"
        if remedy and remedy.fault:
            self._faults[remedy.fault] = by_status or self._faults.get(remedy.fault, False)
            self._board.report(remedy.fault, f"a send failed: {cause}")
        if message.purpose is not Purpose.ALERT:
            (self._deliveries if by_status else self._sends).failed(cause)
        elif by_status or message.attempts >= min(FAILURES_IN_A_ROW, remedy.tries if remedy else 1):
            phones, phone = self._unalerted_phones, message.conversation
            phones[phone] = by_status or phones.get(phone, False)
            self._board.report(
                ServiceFault.STAFF_ALERTS, f"an alert to a staff phone failed: {cause}"
            )

    def accepted(self, message: Outbound) -> None:
        self._worked(message, delivered=False)

    def delivered(self, message: Outbound) -> None:
        self._worked(message, delivered=True)

    def _worked(self, message: Outbound, *, delivered: bool) -> None:
        over = [ServiceFault.WHATSAPP_ACCESS, ServiceFault.WHATSAPP_UNREACHABLE]
        over += [ServiceFault.WHATSAPP_TEMPLATE] if message.is_template else []
        for fault in over:
            if _ends(self._faults, fault, delivered=delivered):
                self._board.clear(fault)
        if message.purpose is Purpose.ALERT:
            _ends(self._unalerted_phones, message.conversation, delivered=delivered)
            if not self._unalerted_phones:
                self._board.clear(ServiceFault.STAFF_ALERTS)
        else:
            (self._deliveries if delivered else self._sends).worked()


def _ends(troubles: dict[Key, bool], key: Key, *, delivered: bool) -> bool:
    """A trouble is ended by success at the stage where it began. Forget it if so."""
    if troubles.get(key, False) != delivered:
        return False
    troubles.pop(key, None)
    return True
