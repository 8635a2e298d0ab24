"""What every screen shows of the shop: the catalogue's age, faults, switches and who waits."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import aclosing, suppress
from zlib import crc32

from aiohttp import WSCloseCode, web

from catalog.lexicon import NOUNS, stem
from catalog.product import Catalog
from catalog.sources.feed import Acceptance, ChangedSinceError
from channels.counter.exchange import RefusalError, RequestForm
from channels.counter.login import Login
from channels.counter.routing import action, query
from channels.counter.screens.catalogue_news import catalogue_news
from channels.counter.shapes import JsonObject
from channels.counter.site import Site
from channels.staff.desk import Desk
from channels.staff.views import Conversation
from units.text import fold

EXAMPLES = 8
HEARTBEAT_SECONDS = 25


class SwitchForm(RequestForm):
    paused: bool | None = None
    pilot: bool | None = None


class Accepted(RequestForm):
    version: str | None = None
    skus: tuple[str, ...] | None = None


class StatusScreen:
    def __init__(self, desk: Desk, login: Login, site: Site) -> None:
        self._desk = desk
        self._login = login
        self._site = site
        self._sockets: set[web.WebSocketResponse] = set()
        self._examples: dict[str, list[str]] = {}

    def routes(self) -> list[web.RouteDef]:
        return [
            query("/api/status", RequestForm, self._describe),
            action("/api/switches", SwitchForm, self._switch),
            action("/api/catalog/accept", Accepted, self._accept_catalog),
            web.get("/api/events", self._events),
        ]

    async def close_sockets(self, _: web.Application) -> None:
        """An open page would otherwise hold up the service's stop."""
        closing = [socket.close(code=WSCloseCode.GOING_AWAY) for socket in self._sockets]
        await asyncio.gather(*closing)

    def _describe(self, _: RequestForm) -> JsonObject:
        status, waiting = self._desk.status(), self._desk.waiting()
        return {
            "catalog": {
                "version": status.version,
                "products": status.products,
                "exported_at": status.exported_at,
                "stale": status.prices_stale,
                "common": self._examples_for(self._desk.assistant.index.catalog),
                "news": self._desk.reloader and catalogue_news(self._desk.reloader),
            },
            "alerts": status.alerts,
            "paused": status.paused,
            "pilot": status.pilot,
            "demo": self._site.demo,
            "waiting": len(waiting),
            "calls": [call for conversation in waiting for call in _calls(conversation)],
        }

    def _examples_for(self, catalog: Catalog) -> list[str]:
        examples = self._examples.get(catalog.version) or _common_nouns(catalog)
        self._examples = {catalog.version: examples}
        return examples

    def _switch(self, switches: SwitchForm) -> JsonObject:
        if switches.paused is not None:
            self._desk.set_paused(switches.paused)
        if switches.pilot is not None:
            self._desk.set_pilot(switches.pilot)
        return {}

    def _accept_catalog(self, accepted: Accepted) -> JsonObject:
        try:
            self._desk.accept_catalog(Acceptance(accepted.version, accepted.skus))
        except ChangedSinceError as error:
            raise RefusalError(409, error.for_owner) from None
        return {}

    async def _events(self, request: web.Request) -> web.WebSocketResponse:
        """Says only that something changed. A socket, as browsers throttle a hidden tab's polls."""
        socket = web.WebSocketResponse(heartbeat=HEARTBEAT_SECONDS, timeout=1, max_msg_size=1024)
        await socket.prepare(request)
        self._sockets.add(socket)
        relay = asyncio.create_task(self._relay(request, socket))
        try:
            async for _ in socket:
                pass
        finally:
            relay.cancel()
            self._sockets.discard(socket)
        return socket

    async def _relay(self, request: web.Request, socket: web.WebSocketResponse) -> None:
        with suppress(ConnectionError):
            await socket.send_str("changed")
            async with aclosing(self._desk.events()) as changes:
                async for _ in changes:
                    if not self._login.admits(request):
                        break
                    await socket.send_str("changed")
            await socket.close()


def _common_nouns(catalog: Catalog) -> list[str]:
    """Things to try in an empty search box, spelled as this shop's own products spell them."""
    counts = Counter(product.noun for product in catalog.products if product.noun in NOUNS)
    named = {product.noun: product.name for product in catalog.products}
    spellings = (
        next((word for word in named[noun].lower().split() if stem(fold(word)) == noun), None)
        for noun, _ in counts.most_common(2 * EXAMPLES)
    )
    return list(filter(None, spellings))[:EXAMPLES]


def _calls(conversation: Conversation) -> Iterator[str]:
    """One key for each thing that wants attention. The page rings when it sees a new one."""
    yield f"{conversation.id}:{crc32(conversation.last_text.encode('utf-8', 'replace'))}"
    yield from (held.id for held in conversation.held)
    yield from (proposal.ref for proposal in conversation.proposals)
