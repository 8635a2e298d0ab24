"""What staff can see and do in the running service. It works without WhatsApp too."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator
from datetime import datetime
from typing import TYPE_CHECKING

from agent.conversation.memory import last_language
from catalog.sources.feed import Acceptance
from channels.delivery.dispatch import CallReason, keep_if_unanswered
from channels.delivery.transport import Media
from channels.health.board import Board
from channels.staff import waiting
from channels.staff.decisions import Decisions
from channels.staff.orders import OrderDesk
from channels.staff.views import Bubble, Conversation, Held, ServiceStatus
from channels.staff.writing import ANY_STAFF, DeskError, Writer
from records.directory import find_conversations
from records.switches import Switch

if TYPE_CHECKING:
    from agent.assistant import Assistant
    from channels.delivery.channel import Channel
    from channels.serving.reload import Reloader

HISTORY_TURNS = 50
_PREVIEW_TURNS = 5  # searched for the customer's last words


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
        self._writer = Writer(assistant, self._board, link)
        self.decisions = Decisions(assistant, self._writer, self._board)
        self.orders = OrderDesk(assistant, self._writer.sent, self._writer.format)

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
        self._writer.require_known(key)
        return self._view(key, *waiting.needs(self._records).get(key, (None, "")))

    def history(self, key: str) -> list[Bubble]:
        lines = []
        for offer in reversed(self._writer.latest(key, HISTORY_TURNS)):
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
        self._writer.require_known(key)
        self._writer.take(key, staff)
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
            ref = self._writer.write(key, text, staff)
            self._writer.take(key, staff)
        self._writer.sent(key)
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
            self._writer.require_window(key)
            records.outbox.send_again(offer.ref)
            if not self.unsent(key):
                records.inbox.unflag(key, CallReason.UNDELIVERED)
                records.inbox.unflag(key, CallReason.UNCONFIRMED)
        self._writer.sent(key)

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
        window, latest = records.inbox.window(key), self._writer.latest(key, _PREVIEW_TURNS)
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
            window_open=self._writer.can_write(key),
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
