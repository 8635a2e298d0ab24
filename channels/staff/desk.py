"""What staff can see and do in the running service. It works without WhatsApp too."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Mapping, Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING

from agent.conversation.memory import last_language
from agent.requests import Why
from catalog.sources.feed import Acceptance
from channels.delivery.dispatch import CallReason, keep_if_unanswered, take_over
from channels.delivery.transport import Content, Media, Verbatim
from channels.health.board import Board
from channels.staff import waiting
from channels.staff.orders import OrderDesk
from channels.staff.views import Bubble, Conversation, Held, ServiceStatus
from channels.whatsapp.compose import MAX_TEXT, WHATSAPP
from guardrails.evidence import ProposalKind
from records.approvals import Approval, Approvals, Decision
from records.directory import find_conversations
from records.offers import Filter, Offer
from records.outbox import Purpose
from records.switches import Switch

if TYPE_CHECKING:
    from agent.assistant import Assistant
    from channels.delivery.channel import Channel
    from channels.serving.reload import Reloader

HISTORY_TURNS = 50
_PREVIEW_TURNS = 5  # searched for the customer's last words
MAX_REPLY_CHARS = 4 * MAX_TEXT
ANY_STAFF = "staff"  # who has a conversation, when the login has no name


class DeskError(Exception):
    """A staff action was refused. `code` lets the page say why in its own words."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class WindowClosedError(DeskError):
    def __init__(self) -> None:
        super().__init__("window_closed", "The customer last wrote more than 24 hours ago.")


class Desk:
    """Every method but `events` and `media` blocks on the record, and may run in any thread."""

    def __init__(
        self,
        assistant: Assistant,
        board: Board | None = None,
        reloader: Reloader | None = None,
        link: Channel | None = None,
    ) -> None:
        self.assistant = assistant
        self._records = assistant.records
        self._board = board or Board()
        self.reloader = reloader
        self._link = link
        self._format = link.format if link else WHATSAPP
        self.orders = OrderDesk(assistant, self._sent, self._format)

    def waiting(self) -> list[Conversation]:
        """Return the conversations that need or have a person, the longest wait first."""
        needs = waiting.needs(self._records)
        return [self._view(key, *needs[key]) for key in sorted(needs, key=needs.__getitem__)]

    def conversations(self, typed: str, limit: int) -> list[Conversation]:
        """Return any that match a name, a number, a reference or the customer's words."""
        needs = waiting.needs(self._records)
        found = find_conversations(self._records, typed, limit)
        return [self._view(key, *needs.get(key, (None, ""))) for key in found]

    def conversation(self, key: str) -> Conversation:
        self._require_known(key)
        return self._view(key, *waiting.needs(self._records).get(key, (None, "")))

    def history(self, key: str) -> list[Bubble]:
        lines = []
        for offer in reversed(self._latest(key, HISTORY_TURNS)):
            if offer.question:
                has_media = self._link is not None and "media_id" in offer.extra
                lines.append(Bubble("customer", offer.question, offer.at, offer.ref, "", has_media))
            if offer.text:
                delivery = self.delivery(offer.ref)
                lines.append(Bubble(offer.author, offer.text, offer.at, offer.ref, delivery))
        return lines

    def delivery(self, ref: str) -> str:
        return self._records.delivery(ref)

    async def media(self, ref: str) -> Media:
        """Fetch what a customer attached. Meta keeps it for seven days, and we keep no copy."""
        offer = await asyncio.to_thread(self._records.offers.get, ref)
        media_id = offer.extra.get("media_id") if offer else None
        media = await self._link.download(media_id) if self._link and media_id else None
        if media is None:
            raise DeskError("media_unavailable", "The attachment cannot be fetched.")
        return media

    def take_over(self, key: str, staff: str = "") -> None:
        self._require_known(key)
        self._take(key, staff)
        self.changed()

    def release(self, key: str) -> None:
        """Hand back to the assistant. A message that nobody answered stays on the list."""
        with self._records.transaction():
            self._records.handoffs.release(key)
            self._records.inbox.unflag(key)
            keep_if_unanswered(self._records, key)
        self.changed()

    def resolve(self, key: str) -> None:
        """Take a conversation off the list: a person saw that it needs no answer."""
        self._records.inbox.unflag(key)
        self.changed()

    def reply(self, key: str, text: str, staff: str = "") -> str:
        """Record and send a person's message, which also takes the conversation over."""
        with self._records.transaction():
            ref = self._write(key, text, staff)
            self._take(key, staff)
        self._sent(key)
        return ref

    def _write(self, key: str, text: str, staff: str) -> str:
        text = text.strip()
        if not text:
            raise DeskError("empty", "The reply is empty.")
        if len(text) > MAX_REPLY_CHARS:
            raise DeskError("too_long", f"The reply is over {MAX_REPLY_CHARS} characters.")
        self._require_known(key)
        offer = Offer(
            conversation=key,
            text=text,
            outcome="handoff",
            channel=self._channel(key),
            author="staff",
            catalog_version=self.assistant.index.catalog.version,
            extra={"staff": staff},
        )
        ref = self._records.offers.append(offer).ref
        self._queue(key, ref, self._format.parts(Verbatim(text)))
        return ref

    def unsent(self, key: str) -> set[str]:
        return waiting.unsent_refs(self._records, key)

    def resend(self, ref: str) -> None:
        """Send such a message again as it was recorded. The assistant keeps the conversation."""
        records = self._records
        with records.transaction():
            offer = records.offers.get(ref)
            if offer is None or offer.ref not in self.unsent(key := offer.conversation):
                raise DeskError("not_unsent", "That message has gone out, or is over a day old.")
            self._require_window(key)
            records.outbox.send_again(offer.ref)
            if not self.unsent(key):
                records.inbox.unflag(key, CallReason.UNDELIVERED)
                records.inbox.unflag(key, CallReason.UNCONFIRMED)
        self._sent(key)

    def approve(self, held_id: str, staff: str = "") -> None:
        records = self._records
        with records.transaction():
            held = self._settle_oldest(held_id, True, staff)
            if waiting.repriced(records, self.assistant.index, held.ref):
                raise DeskError("repriced", "A price in that reply has changed since.")
            self._queue(held.conversation, held.ref, held.details.get("parts", ()))
            records.inbox.unflag(held.conversation, CallReason.PILOT)
        self._sent(held.conversation)

    def amend(self, held_id: str, text: str, staff: str = "") -> None:
        """Send a person's words in place of a held reply. The assistant keeps the conversation.

        The customer never saw the original, so it and those written after it drive nothing.
        """
        records = self._records
        key = _pending(records.held, held_id).conversation
        with self.assistant.attending(key):
            self._settle_oldest(held_id, False, staff)
            records.inbox.unflag(key, CallReason.PILOT)
            for later in records.held.pending(key):
                records.held.decide(later.ref, False, staff)
                records.inbox.keep_listed(key, CallReason.UNANSWERED)
            self.assistant.forget_unsent(key)
            self._write(key, text, staff)
        self._sent(key)

    def _settle_oldest(self, held_id: str, approved: bool, staff: str) -> Approval:
        held = self._records.held
        if held.pending(_pending(held, held_id).conversation)[0].ref != held_id:
            raise DeskError("out_of_order", "An earlier reply to this customer is still held.")
        return _settle(held, held_id, approved, staff)

    def discard(self, held_id: str, staff: str = "") -> None:
        """Refuse a held reply. The customer is still owed one, so a person takes over."""
        with self._records.transaction():
            self._take(_settle(self._records.held, held_id, False, staff).conversation, staff)
        self.changed()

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
        with self.assistant.attending(key):
            details = _settle(records.proposals, proposal_id, approved, staff).details
            kind = ProposalKind(details["kind"])
            if percent is None and amount is None:
                percent, amount = (_figure(details, name) for name in ("percent", "amount"))
            if approved and kind is ProposalKind.DISCOUNT:
                _require_figure(percent, amount, Decimal(details["total"]))
            if approved or self._view(key).window_open:
                turn = self.assistant.announce_decision(
                    key,
                    kind,
                    approved,
                    percent=percent,
                    amount=amount,
                    free_freight=details.get("free", False),
                    channel=self._channel(key),
                )
                self._queue(key, turn.ref, self._format.turn(turn))
            self._end_proposal(key)
        self._sent(key)

    def dismiss(self, proposal_id: str, staff: str = "") -> None:
        """Drop a proposal and tell the customer nothing."""
        with self._records.transaction():
            self._end_proposal(
                _settle(self._records.proposals, proposal_id, False, staff).conversation
            )
        self.changed()

    def _end_proposal(self, key: str) -> None:
        records = self._records
        handoff = records.handoffs.get(key)
        if handoff and handoff.reason == Why.PROPOSAL and not handoff.taken_by:
            records.handoffs.release(key)
        records.inbox.unflag(key, Why.PROPOSAL)

    @property
    def paused(self) -> bool:
        return self._records.switches.is_on(Switch.PAUSE)

    @property
    def pilot(self) -> bool:
        return self._records.switches.is_on(Switch.PILOT)

    def set_paused(self, on: bool) -> None:
        self._records.switches.set(Switch.PAUSE, on)
        self.changed()

    def set_pilot(self, on: bool) -> None:
        self._records.switches.set(Switch.PILOT, on)
        self.changed()

    def status(self) -> ServiceStatus:
        catalog = self.assistant.index.catalog
        return ServiceStatus(
            self.paused,
            self.pilot,
            len(catalog.products),
            catalog.version,
            catalog.exported_at,
            self.assistant.prices_stale,
            self._board.alerts,
        )

    def accept_catalog(self, acceptance: Acceptance | None = None) -> None:
        """Serve the export that is held or, if none is, the prices that wait to be confirmed."""
        if self.reloader:
            self.reloader.reload(acceptance or Acceptance())

    def refresh_synonyms(self) -> None:
        if self.reloader:
            self.reloader.refresh_synonyms()

    def changed(self) -> None:
        self._board.changed()

    def events(self) -> AsyncGenerator[None, None]:
        """Yield whenever anything that staff can see may have changed."""
        return self._board.changes()

    def _view(self, key: str, since: datetime | None = None, reason: str = "") -> Conversation:
        records = self._records
        customer, handoff = records.customers.get(key), records.handoffs.get(key)
        window, latest = records.inbox.window(key), self._latest(key, _PREVIEW_TURNS)
        return Conversation(
            id=key,
            name=customer.name if customer else "",
            phone=customer.phone if customer else "",
            reason=reason,
            since=since,
            taken=bool(handoff and handoff.taken_by),
            last_text=next((turn.question for turn in latest if turn.question), ""),
            on_whatsapp=customer is not None,
            window_closes_at=window.closes_at if window else None,
            window_open=customer is None or records.inbox.is_open(window),
            held=tuple(
                Held(
                    it.ref,
                    it.text,
                    it.ref,
                    it.at,
                    waiting.repriced(records, self.assistant.index, it.ref),
                )
                for it in records.held.pending(key)
            ),
            proposals=tuple(records.proposals.pending(key)),
            language=last_language(records, key) or "pt",
            taken_by=handoff.taken_by if handoff and handoff.taken_by != ANY_STAFF else "",
            handed_off=handoff is not None,
            last_at=latest[0].at if latest else None,
            failures=waiting.unsent(records, key),
        )

    def _latest(self, key: str, turns: int) -> list[Offer]:
        return self._records.offers.find(Filter(conversations=[key]), turns)

    def _channel(self, key: str) -> str:
        return self._format.channel if self._records.customers.get(key) else "counter"

    def _take(self, key: str, staff: str) -> None:
        timeout = timedelta(minutes=self.assistant.settings.handoff_minutes)
        take_over(self._records, key, timeout, staff or ANY_STAFF)
        self.assistant.forget_unsent(key)

    def _queue(self, key: str, ref: str, parts: Sequence[Content]) -> None:
        if self._channel(key) == self._format.channel:
            if not all("template" in part for part in parts):
                self._require_window(key)
            self._records.outbox.add(ref, key, Purpose.STAFF, parts)

    def _sent(self, key: str) -> None:
        if self._link:
            self._link.send_queued(key)
        self.changed()

    def _require_known(self, key: str) -> None:
        records = self._records
        if not (records.customers.get(key) or records.handoffs.get(key) or self._latest(key, 1)):
            raise DeskError("unknown", "There is no such conversation.")

    def _require_window(self, key: str) -> None:
        inbox = self._records.inbox
        if self._channel(key) == self._format.channel and not inbox.is_open(inbox.window(key)):
            raise WindowClosedError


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
