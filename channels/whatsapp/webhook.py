"""The two requests that Meta makes of us."""

import hashlib
import hmac
import time
from collections.abc import Awaitable, Callable, Sequence

from aiohttp import web

from channels.metrics import Metrics
from channels.settings import WhatsAppSettings
from channels.whatsapp.loose import Loose
from channels.whatsapp.payload import read_updates
from channels.whatsapp.updates import Update
from records.database import RecordsError

MAX_BODY_BYTES = 4 * 2**20  # Meta sends up to 3 MB
WRONG_VERIFY_TOKEN = "Wrong verify token."


class Webhook:
    def __init__(
        self,
        settings: WhatsAppSettings,
        store: Callable[[Sequence[Update]], Awaitable[None]],
        metrics: Metrics,
    ) -> None:
        if not settings.configured:
            raise ValueError("the webhook cannot run without its secrets")
        self._secret = settings.app_secret.get_secret_value().encode()
        self._verify_token = settings.verify_token.get_secret_value()
        self._phone_id = settings.phone_id
        self._store = store
        self._metrics = metrics

    async def verify(self, request: web.Request) -> web.Response:
        query = request.query
        known = _same(query.get("hub.verify_token", ""), self._verify_token)
        if known and query.get("hub.mode") == "subscribe" and "hub.challenge" in query:
            return web.Response(text=query["hub.challenge"])
        return web.Response(status=403, text=WRONG_VERIFY_TOKEN)

    async def receive(self, request: web.Request) -> web.Response:
        with self._metrics.webhook_seconds.time():
            status, text = await self._receive(request)
        self._metrics.webhooks.labels(status).inc()
        return web.Response(status=status, text=text)

    async def _receive(self, request: web.Request) -> tuple[int, str]:
        try:
            raw = await request.read()
        except web.HTTPRequestEntityTooLarge:
            return 413, "The body is too large."
        expected = "sha256=" + hmac.new(self._secret, raw, hashlib.sha256).hexdigest()
        if not _same(request.headers.get("X-Hub-Signature-256", ""), expected):
            return 403, "Wrong or missing signature."
        body = Loose.parse(raw)
        if not isinstance(body.value, dict):
            return 400, "The body is not a JSON object."
        try:
            await self._store(read_updates(body, self._phone_id, time.time()))
        except RecordsError:
            return 503, "The record cannot be written. Send it again later."
        return 200, "OK"


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode("utf-8", "replace"), expected.encode())
