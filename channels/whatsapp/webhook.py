"""The two requests that Meta makes of us."""

import hashlib
import hmac
import time
from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import NamedTuple

from aiohttp import web

from channels.delivery.loose import Loose
from channels.delivery.updates import Update
from channels.health.metrics import Metrics
from channels.settings import WhatsAppSettings
from channels.whatsapp.payload import read_updates
from records.database import RecordsError

MAX_BODY_BYTES = 4 * 2**20  # Meta sends up to 3 MB
WRONG_VERIFY_TOKEN = "Wrong verify token."


class WebhookAnswer(NamedTuple):
    status: int
    text: str


TAKEN = WebhookAnswer(200, "OK")
NOT_AN_OBJECT = WebhookAnswer(400, "The body is not a JSON object.")
WRONG_SIGNATURE = WebhookAnswer(403, "Wrong or missing signature.")
TOO_LARGE = WebhookAnswer(413, "The body is too large.")
NOT_STORED = WebhookAnswer(503, "The record cannot be written. Send it again later.")


class Webhook:
    def __init__(
        self,
        settings: WhatsAppSettings,
        store: Callable[[Sequence[Update]], Awaitable[None]],
        metrics: Metrics,
    ) -> None:
        if not settings.configured:
            raise ValueError("the webhook cannot run without its secrets")
        self.settings = settings
        self._store = store
        self._metrics = metrics

    async def verify(self, request: web.Request) -> web.Response:
        return subscription_answer(request, [self.settings])

    async def receive(self, request: web.Request) -> web.Response:
        status, text = await self._receive(request)
        return web.Response(status=status, text=text)

    async def take(self, body: Loose) -> WebhookAnswer:
        """Store a body whose signature was checked."""
        with self._metrics.webhook_seconds.time():
            try:
                await self._store(read_updates(body, self.settings.phone_id, time.time()))
            except RecordsError:
                return self.count(NOT_STORED)
        return self.count(TAKEN)

    def count(self, answer: WebhookAnswer) -> WebhookAnswer:
        self._metrics.webhooks.labels(answer.status).inc()
        return answer

    async def _receive(self, request: web.Request) -> WebhookAnswer:
        try:
            raw = await request.read()
        except web.HTTPRequestEntityTooLarge:
            return self.count(TOO_LARGE)
        if not is_signed(request, raw, self.settings):
            return self.count(WRONG_SIGNATURE)
        body = Loose.parse(raw)
        return await self.take(body) if isinstance(body.value, dict) else self.count(NOT_AN_OBJECT)


def subscription_answer(request: web.Request, known: Iterable[WhatsAppSettings]) -> web.Response:
    query = request.query
    tokens = filter(None, (settings.verify_token.get_secret_value() for settings in known))
    is_known = any(_same(query.get("hub.verify_token", ""), token) for token in tokens)
    if is_known and query.get("hub.mode") == "subscribe" and "hub.challenge" in query:
        return web.Response(text=query["hub.challenge"])
    return web.Response(status=403, text=WRONG_VERIFY_TOKEN)


def is_signed(request: web.Request, raw: bytes, settings: WhatsAppSettings) -> bool:
    secret = settings.app_secret.get_secret_value().encode()
    expected = "sha256=" + hmac.new(secret, raw, hashlib.sha256).hexdigest()
    return bool(secret) and _same(request.headers.get("X-Hub-Signature-256", ""), expected)


def _same(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode("utf-8", "replace"), expected.encode())
