"""What the desk shows to staff."""

from dataclasses import dataclass
from datetime import datetime

from channels.health.board import StandingFault
from records.approvals import Approval


@dataclass(frozen=True, slots=True)
class Held:
    """A reply that waits for approval in pilot mode."""

    id: str
    text: str
    ref: str
    at: datetime
    repriced: tuple[str, ...] = ()  # the products whose price has changed since it was written


@dataclass(frozen=True, slots=True)
class Unsent:
    """A message that a person may send again."""

    ref: str
    text: str
    refused: bool  # otherwise it was never confirmed, and may have arrived
    error_code: int | None


@dataclass(frozen=True, slots=True)
class Conversation:
    id: str
    name: str
    phone: str
    reason: str  # why it needs a person; empty when it does not
    since: datetime | None
    taken: bool
    last_text: str
    on_whatsapp: bool
    window_closes_at: datetime | None
    window_open: bool  # staff can write; always so outside WhatsApp
    held: tuple[Held, ...]
    proposals: tuple[Approval, ...]
    language: str = "pt"
    taken_by: str = ""
    handed_off: bool = False  # the assistant keeps quiet
    last_at: datetime | None = None
    failures: tuple[Unsent, ...] = ()


@dataclass(frozen=True, slots=True)
class Bubble:
    author: str  # "customer", "assistant" or "staff"
    text: str
    at: datetime
    ref: str
    delivery: str
    has_media: bool = False  # `Desk.media(ref)` can fetch the photo, document or voice note


@dataclass(frozen=True, slots=True)
class ServiceStatus:
    paused: bool
    pilot: bool
    products: int
    version: str
    exported_at: datetime
    prices_stale: bool
    alerts: tuple[StandingFault, ...]
