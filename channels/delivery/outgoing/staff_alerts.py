"""Tells staff phones of waiting customers and of faults, so that no page need be open."""

import secrets

from channels.delivery.outgoing.courier import PAIR_SECONDS
from channels.delivery.pacing.allowance import Allowance
from channels.delivery.transport import Format, Template
from channels.health.board import Board, ServiceFault
from channels.settings import DeliverySettings
from channels.staff.words import for_staff
from records.inbox import Unanswered
from records.outbox import CUSTOMERS_ALERT, Purpose
from records.store import Records

NAMED_CUSTOMERS = 4
MAX_NAME_CHARS = 40
REPEAT_FAULT_SECONDS = 12 * 3600
KEEP_SECONDS = 600  # long enough to hear that an alert failed
# While one of these stands, an alert about it could not be sent.
_UNSENDABLE = (
    ServiceFault.RECORDS,
    ServiceFault.WHATSAPP_ACCESS,
    ServiceFault.WHATSAPP_UNREACHABLE,
    ServiceFault.WHATSAPP_SENDS,
)


class StaffAlerts:
    def __init__(
        self, records: Records, form: Format, board: Board, settings: DeliverySettings
    ) -> None:
        self._records = records
        self._format = form
        self._board = board
        self._settings = settings
        self._customers = Allowance(3, PAIR_SECONDS)
        self._faults = Allowance(1, REPEAT_FAULT_SECONDS)

    def queue(self) -> None:
        """Queue the alerts that are due. Run inside a transaction."""
        records = self._records
        # The flag keeps a customer on the staff's list even after an ignored hand-off has expired.
        for handoff in records.handoffs.active():
            conversation = handoff.conversation
            if not (handoff.alerted or handoff.taken_by) and records.customers.get(conversation):
                records.handoffs.mark_alerted(conversation)
                records.inbox.flag(conversation, handoff.reason)
        if not self._customers.wait("") and (waiting := records.inbox.claim_unalerted()):
            self._customers.spend("")
            self._tell(CUSTOMERS_ALERT, self._describe(waiting))
        for alert in self._board.alerts:
            if alert.kind not in _UNSENDABLE and not self._faults.wait(alert.kind):
                self._faults.spend(alert.kind)
                self._tell("fault-", alert.text)
        records.outbox.drop_settled_alerts(KEEP_SECONDS)

    def _tell(self, prefix: str, text: str) -> None:
        settings = self._settings
        alert = Template(settings.staff_template, settings.template_language, text)
        for phone in settings.staff_phones:
            ref = prefix + secrets.token_hex(6)
            self._records.outbox.add(ref, f"+{phone}", Purpose.ALERT, self._format.parts(alert))

    def _describe(self, waiting: list[Unanswered]) -> str:
        named = [
            for_staff("waiting.one", who=self._who(flag), reason=for_staff(f"reason.{flag.reason}"))
            for flag in waiting[:NAMED_CUSTOMERS]
        ]
        if others := len(waiting) - len(named):
            named.append(for_staff("waiting.more", count=others))
        return for_staff("waiting.all", customers="; ".join(named))

    def _who(self, flag: Unanswered) -> str:
        customer = self._records.customers.get(flag.conversation)
        known = f"{customer.name[:MAX_NAME_CHARS]} {customer.phone}".strip() if customer else ""
        return known or for_staff("waiting.nameless")
