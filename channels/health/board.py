"""The service's notice board: the faults that stand now, and word that something changed."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from channels.staff.words import for_staff

log = logging.getLogger(__name__)

# Under heavy traffic, a page refetches no more often than this.
COALESCE_SECONDS = 0.25


class ServiceFault(StrEnum):
    CATALOG_UNREADABLE = "catalog_unreadable"
    CATALOG_SHRUNK = "catalog_shrunk"
    CATALOG_HELD = "catalog_held"
    CATALOG_UNCONFIRMED = "catalog_unconfirmed"
    CATALOG_SYNC = "catalog_sync"
    CATALOG_STALE = "catalog_stale"
    SYNONYMS = "synonyms"
    SETTINGS = "settings"
    RECORDS = "records"
    WHATSAPP_ACCESS = "whatsapp_access"
    WHATSAPP_UNREACHABLE = "whatsapp_unreachable"
    WHATSAPP_ACCOUNT = "whatsapp_account"
    WHATSAPP_TEMPLATE = "whatsapp_template"
    WHATSAPP_SENDS = "whatsapp_sends"
    WHATSAPP_DELIVERY = "whatsapp_delivery"
    STAFF_ALERTS = "staff_alerts"
    MODEL = "model"
    VOICE = "voice"


@dataclass(frozen=True, slots=True)
class StandingFault:
    kind: ServiceFault
    text: str  # for staff
    detail: str  # the cause, for whoever runs the service
    at: datetime


class Board:
    """Any thread may use it."""

    def __init__(self) -> None:
        self._alerts: dict[ServiceFault, StandingFault] = {}
        self._listeners: dict[asyncio.Event, asyncio.AbstractEventLoop] = {}

    @property
    def alerts(self) -> tuple[StandingFault, ...]:
        return tuple(self._alerts.values())

    def has(self, kind: ServiceFault) -> bool:
        return kind in self._alerts

    def report(self, kind: ServiceFault, detail: str) -> None:
        """Post a fault. `detail` is logged, so it must hold no secret and nothing of a customer."""
        standing = self._alerts.get(kind)
        if standing is None or standing.detail != detail:
            since = standing.at if standing else datetime.now(UTC)
            self._alerts[kind] = StandingFault(kind, for_staff(f"fault.{kind}"), detail, since)
            log.error("%s: %s", kind, detail)
            self.changed()

    def clear(self, *kinds: ServiceFault) -> None:
        for kind in kinds:
            if self._alerts.pop(kind, None):
                log.info("%s: resolved", kind)
                self.changed()

    def changed(self) -> None:
        for event, loop in self._listeners.copy().items():
            if not event.is_set():
                with suppress(RuntimeError):  # its loop has closed
                    loop.call_soon_threadsafe(event.set)

    async def changes(self) -> AsyncGenerator[None, None]:
        event = asyncio.Event()
        self._listeners[event] = asyncio.get_running_loop()
        try:
            while True:
                await event.wait()
                event.clear()
                yield
                await asyncio.sleep(COALESCE_SECONDS)
        finally:
            del self._listeners[event]
