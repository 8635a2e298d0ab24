"""What waits for a person's yes or no: replies held in pilot mode, and proposals."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from typing import TYPE_CHECKING

from agent.requests import Why
from channels.delivery.dispatch import CallReason
from channels.health.board import Board
from channels.staff import waiting
from channels.staff.writing import DeskError, Writer
from guardrails.evidence import ProposalKind
from records.approvals import Approval, Approvals, Decision

if TYPE_CHECKING:
    from agent.assistant import Assistant


class Decisions:
    """Every method blocks, and may run in any thread. A refusal is a DeskError."""

    def __init__(self, assistant: Assistant, writer: Writer, board: Board) -> None:
        self._assistant = assistant
        self._records = assistant.records
        self._writer = writer
        self._board = board

    def approve(self, held_id: str, staff: str = "") -> None:
        records = self._records
        with records.transaction():
            held = self._settle_oldest(held_id, True, staff)
            if waiting.repriced(records, self._assistant.index, held.ref):
                raise DeskError("repriced", "A price in that reply has changed since.")
            self._writer.queue(held.conversation, held.ref, held.details.get("parts", ()))
            records.inbox.unflag(held.conversation, CallReason.PILOT)
        self._writer.sent(held.conversation)

    def amend(self, held_id: str, text: str, staff: str = "") -> None:
        """Send a person's words in place of a held reply. The assistant keeps the conversation.

        The customer never saw the original, so it and those written after it drive nothing.
        """
        records = self._records
        key = _pending(records.held, held_id).conversation
        with self._assistant.attending(key):
            self._settle_oldest(held_id, False, staff)
            records.inbox.unflag(key, CallReason.PILOT)
            for later in records.held.pending(key):
                records.held.decide(later.ref, False, staff)
                records.inbox.keep_listed(key, CallReason.UNANSWERED)
            self._assistant.forget_unsent(key)
            self._writer.write(key, text, staff)
        self._writer.sent(key)

    def _settle_oldest(self, held_id: str, approved: bool, staff: str) -> Approval:
        held = self._records.held
        if held.pending(_pending(held, held_id).conversation)[0].ref != held_id:
            raise DeskError("out_of_order", "An earlier reply to this customer is still held.")
        return _settle(held, held_id, approved, staff)

    def discard(self, held_id: str, staff: str = "") -> None:
        """Refuse a held reply. The customer is still owed one, so a person takes over."""
        with self._records.transaction():
            self._writer.take(
                _settle(self._records.held, held_id, False, staff).conversation, staff
            )
        self._board.changed()

    def decide(
        self,
        proposal_id: str,
        approved: bool,
        staff: str = "",
        *,
        percent: Decimal | None = None,
        amount: Decimal | None = None,
    ) -> None:
        """Settle a proposal and tell the customer. A figure given here replaces theirs."""
        records = self._records
        key = _pending(records.proposals, proposal_id).conversation
        with self._assistant.attending(key):
            details = _settle(records.proposals, proposal_id, approved, staff).details
            kind = ProposalKind(details["kind"])
            if percent is None and amount is None:
                percent, amount = (_figure(details, name) for name in ("percent", "amount"))
            if approved and kind is ProposalKind.DISCOUNT:
                _require_figure(percent, amount, Decimal(details["total"]))
            if approved or self._writer.can_write(key):
                turn = self._assistant.announce_decision(
                    key,
                    kind,
                    approved,
                    percent=percent,
                    amount=amount,
                    free_freight=details.get("free", False),
                    channel=self._writer.channel(key),
                )
                self._writer.queue(key, turn.ref, self._writer.format.turn(turn))
            self._end_proposal(key)
        self._writer.sent(key)

    def dismiss(self, proposal_id: str, staff: str = "") -> None:
        """Drop a proposal and tell the customer nothing."""
        with self._records.transaction():
            self._end_proposal(
                _settle(self._records.proposals, proposal_id, False, staff).conversation
            )
        self._board.changed()

    def _end_proposal(self, key: str) -> None:
        records = self._records
        handoff = records.handoffs.get(key)
        if handoff and handoff.reason == Why.PROPOSAL and not handoff.taken_by:
            records.handoffs.release(key)
        records.inbox.unflag(key, Why.PROPOSAL)


def _pending(approvals: Approvals, ref: str) -> Approval:
    approval = approvals.get(ref)
    if approval is None:
        raise DeskError("unknown", "There is nothing to decide under that reference.")
    if approval.decision is not Decision.PENDING:
        raise DeskError("decided", "Someone has decided that already.")
    return approval


def _settle(approvals: Approvals, ref: str, approved: bool, staff: str) -> Approval:
    approval = _pending(approvals, ref)
    approvals.decide(ref, approved, staff)
    return approval


def _figure(details: Mapping[str, str], name: str) -> Decimal | None:
    return Decimal(details[name]) if name in details else None


def _require_figure(percent: Decimal | None, amount: Decimal | None, total: Decimal) -> None:
    figure, whole = (amount, total) if percent is None else (percent, 100)
    if figure is None or not (figure.is_finite() and 0 < figure < whole):
        raise DeskError(
            "needs_figure", "A discount needs a percentage or an amount below the total."
        )
