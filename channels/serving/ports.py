"""How a shop's page and webhook are reached. A shop that is served alone has both ports."""

import errno
import os
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from typing import Any, Protocol

from aiohttp import web
from aiohttp.typedefs import Handler

from channels.health.monitoring import Monitoring
from channels.settings import ServeSettings
from channels.whatsapp.webhook import MAX_BODY_BYTES, Webhook

REQUEST_GRACE_SECONDS = 2
# An access log would hold the verify token and the phone numbers that staff look up.
HTTP_OPTIONS: dict[str, Any] = {"access_log": None, "auto_decompress": False}


class ServeError(Exception):
    """The service cannot start."""


class Entrance(Protocol):
    """Each block yields an address, which is empty if nothing listens."""

    def page(self, app: web.Application) -> AbstractAsyncContextManager[str]: ...

    def webhook(
        self, webhook: Webhook | None, monitoring: Monitoring
    ) -> AbstractAsyncContextManager[str]: ...


class OwnPorts:
    def __init__(self, serve: ServeSettings) -> None:
        self._serve = serve

    def page(self, app: web.Application) -> AbstractAsyncContextManager[str]:
        return listening(_runner(app), self._serve.host, self._serve.port)

    def webhook(
        self, webhook: Webhook | None, monitoring: Monitoring
    ) -> AbstractAsyncContextManager[str]:
        if webhook:
            return webhook_port(self._serve, monitoring.health, webhook.verify, webhook.receive)
        # With WhatsApp off the port is left free, unless someone asked for it by name.
        if self._serve.model_fields_set & {"webhook_host", "webhook_port"}:
            return webhook_port(self._serve, monitoring.health, _unconfigured, _unconfigured)
        return nullcontext("")


@asynccontextmanager
async def webhook_port(
    serve: ServeSettings, health: Handler, verify: Handler, receive: Handler
) -> AsyncIterator[str]:
    app = web.Application(client_max_size=MAX_BODY_BYTES)
    app.router.add_get("/healthz", health)
    app.router.add_get("/webhook", verify)
    app.router.add_post("/webhook", receive)
    async with listening(_runner(app), serve.webhook_host, serve.webhook_port) as url:
        yield f"{url}/webhook"


@asynccontextmanager
async def listening(runner: web.BaseRunner, host: str, port: int) -> AsyncIterator[str]:
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, backlog=1024).start()
        except OSError as error:
            raise ServeError(f"Cannot listen on {host} port {port}: {_cause(error)}.") from None
        yield f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


def _runner(app: web.Application) -> web.AppRunner:
    return web.AppRunner(app, shutdown_timeout=REQUEST_GRACE_SECONDS, **HTTP_OPTIONS)


async def _unconfigured(_: web.Request) -> web.Response:
    return web.Response(status=403, text="WhatsApp is not configured.")


def _cause(error: OSError) -> str | None:
    """Return the reason alone, without the address that asyncio adds to it."""
    if error.errno == errno.EADDRINUSE:
        return "Address already in use"  # on Windows, strerror knows no socket errors
    return os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
