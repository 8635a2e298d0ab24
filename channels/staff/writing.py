"""How a person's words and actions reach one customer."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

from channels.delivery.dispatch import take_over
from channels.delivery.transport import Content, Verbatim
from channels.health.board import Board
from channels.whatsapp.compose import MAX_TEXT, WHATSAPP
from records.offers import Filter, Offer
from records.outbox import Purpose

if TYPE_CHECKING:
    from agent.assistant import Assistant
    from channels.delivery.channel import Channel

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


class Writer:
    """With no running channel, what is queued waits for WhatsApp's next start."""

    def __init__(self, assistant: Assistant, board: Board, link: Channel | None) -> None:
        self.format = link.format if link else WHATSAPP
        self._assistant = assistant
        self._records = assistant.records
        self._board = board
        self._link = link

    def write(self, key: str, text: str, staff: str) -> str:
        text = text.strip()
        if not text:
            raise DeskError("empty", "The reply is empty.")
        if len(text) > MAX_REPLY_CHARS:
            raise DeskError("too_long", f"The reply is over {MAX_REPLY_CHARS} characters.")
        self.require_known(key)
        offer = Offer(
            conversation=key,
            text=text,
            outcome="handoff",
            channel=self.channel(key),
            author="staff",
            catalog_version=self._assistant.index.catalog.version,
            extra={"staff": staff},
        )
        ref = self._records.offers.append(offer).ref
        self.queue(key, ref, self.format.parts(Verbatim(text)))
        return ref

    def latest(self, key: str, turns: int) -> list[Offer]:
        return self._records.offers.find(Filter(conversations=[key]), turns)

    def channel(self, key: str) -> str:
        return self.format.channel if self._records.customers.get(key) else "counter"

    def take(self, key: str, staff: str) -> None:
        timeout = timedelta(minutes=self._assistant.settings.handoff_minutes)
        take_over(self._records, key, timeout, staff or ANY_STAFF)
        self._assistant.forget_unsent(key)

    def queue(self, key: str, ref: str, parts: Sequence[Content]) -> None:
        if self.channel(key) == self.format.channel:
            if not all("template" in part for part in parts):
                self.require_window(key)
            self._records.outbox.add(ref, key, Purpose.STAFF, parts)

    def sent(self, key: str) -> None:
        if self._link:
            self._link.send_queued(key)
        self._board.changed()

    def require_known(self, key: str) -> None:
        records = self._records
        if not (records.customers.get(key) or records.handoffs.get(key) or self.latest(key, 1)):
            raise DeskError("unknown", "There is no such conversation.")

    def require_window(self, key: str) -> None:
        if not self.can_write(key):
            raise WindowClosedError

    def can_write(self, key: str) -> bool:
        inbox = self._records.inbox
        return self.channel(key) != self.format.channel or inbox.is_open(inbox.window(key))
