"""Two ports shared by several shops: each page under its own path, and one webhook.

aiohttp freezes an application's routes when it starts, and a shop's page is rebuilt whenever its
settings change. So the page's port is a bare server that hands each request to an application.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager
from html import escape

from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from channels.counter.app import LARGEST_BODY
from channels.counter.guards import add_security_headers, is_loopback, is_proxied
from channels.health.board import Board, ServiceFault
from channels.health.monitoring import Monitoring
from channels.serving.ports import (
    HTTP_OPTIONS,
    REQUEST_GRACE_SECONDS,
    ServeError,
    listening,
    webhook_port,
)
from channels.serving.tenancy import on_behalf_of
from channels.settings import ServeSettings, WhatsAppSettings
from channels.whatsapp.switchboard import Extension, Switchboard
from channels.whatsapp.webhook import Webhook

RESERVED_NAMES = ("api", "healthz")
RETRY_SECONDS = 5


class Arcade:
    def __init__(self, names: Iterable[str]) -> None:
        self.page_url = self.webhook_url = ""
        self.switchboard = Switchboard()
        self.stalls = {name: Stall(name, self) for name in names}
        self.ready = asyncio.Event()  # requests wait for it, while the shops are first loaded
        self._hall: web.Server

    @asynccontextmanager
    async def listening(self, serve: ServeSettings) -> AsyncIterator[None]:
        hall = web.Application(client_max_size=LARGEST_BODY)
        hall.router.add_get("/", self._directory)
        hall.router.add_get("/healthz", self._health)
        hall.router.add_route("*", "/{name}{rest:.*}", self._not_served)
        hall.on_response_prepare.append(add_security_headers)
        calls = self._health, self.switchboard.verify, self.switchboard.receive
        hook = webhook_port(serve, *map(self._when_ready, calls))
        async with AsyncExitStack() as stack:
            self._hall = await stack.enter_async_context(_started(hall))
            server = web.Server(
                self._handle, request_factory=self._hall.request_factory, **HTTP_OPTIONS
            )
            page = web.ServerRunner(server, shutdown_timeout=REQUEST_GRACE_SECONDS)
            self.page_url = await stack.enter_async_context(listening(page, serve.host, serve.port))
            self.webhook_url = await stack.enter_async_context(hook)
            yield

    def _when_ready(self, handler: Handler) -> Handler:
        async def handle(request: web.Request) -> web.StreamResponse:
            await self.ready.wait()
            return await handler(request)

        return handle

    def _open_stall(self, url: URL) -> "Stall | None":
        name, slash, _ = url.raw_path.removeprefix("/").partition("/")
        stall = self.stalls.get(name)
        return stall if stall and stall.server and slash else None

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        await self.ready.wait()
        stall = self._open_stall(request.rel_url)
        return await (stall.handle if stall else self._hall.request_handler)(request)

    async def _health(self, _: web.Request) -> web.Response:
        """It fails only when every shop does, or a proxy would take the sound ones away too."""
        boards = [stall.board for stall in self.stalls.values()]
        if all(board is None or board.has(ServiceFault.RECORDS) for board in boards):
            return web.json_response({"status": "failing"}, status=503)
        is_sound = all(board and not board.alerts for board in boards)
        return web.json_response({"status": "ok" if is_sound else "degraded"})

    async def _directory(self, request: web.Request) -> web.Response:
        """One reseller's clients are not told of each other, so only this machine gets the list."""
        if is_proxied(request) or not is_loopback(request.remote or ""):
            return _notice(200, "<p>Abra o endereço completo da sua loja, com o nome dela no fim.")
        links = (f'<li><a href="{name}/">{name}</a>' for name in map(escape, self.stalls))
        return _notice(200, f"<p>Escolha a loja:<ul>{''.join(links)}</ul>")

    async def _not_served(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        if name not in self.stalls:
            return _notice(404, "<p>Este endereço não existe. Confira o nome da loja.")
        if not request.match_info["rest"]:
            raise web.HTTPFound(f"{name}/")  # the page's own links are relative
        response = _notice(503, "<p>Esta loja está fora do ar. O motivo está no log do Balcão.")
        response.headers["Refresh"] = response.headers["Retry-After"] = str(RETRY_SECONDS)
        return response


class Stall:
    """One shop's entrance. It outlives the service, which new settings rebuild."""

    def __init__(self, name: str, arcade: Arcade) -> None:
        self.name = name
        self.server: web.Server | None = None
        self.board: Board | None = None
        self._arcade = arcade
        self._extension = arcade.switchboard.extensions[name] = Extension(name)
        self._requests: set[asyncio.Future[None]] = set()

    @property
    def page_url(self) -> str:
        return f"{self._arcade.page_url}/{self.name}"

    def reserve(self, settings: WhatsAppSettings) -> None:
        """Take the number, so that Meta is told to come back if the shop is not open."""
        holder = self._arcade.switchboard.holder(settings.phone_id)
        if holder and holder is not self._extension:
            raise ServeError(f"Another shop already has whatsapp.phone_id {settings.phone_id}.")
        self._extension.settings = settings

    async def handle(self, request: web.BaseRequest) -> web.StreamResponse:
        assert self.server
        self._requests.add(done := asyncio.get_running_loop().create_future())
        try:
            with on_behalf_of(self.name):
                return await self.server.request_handler(request)
        finally:
            self._requests.remove(done)
            done.set_result(None)

    @asynccontextmanager
    async def page(self, app: web.Application) -> AsyncIterator[str]:
        mount = web.Application(middlewares=[self._keep_cookies])
        mount.add_subapp(f"/{self.name}/", app)
        try:
            async with _started(mount) as self.server:
                try:
                    yield self.page_url
                finally:
                    self.server = None
        finally:
            if self._requests:
                await asyncio.wait(self._requests, timeout=REQUEST_GRACE_SECONDS)

    @asynccontextmanager
    async def webhook(self, webhook: Webhook | None, monitoring: Monitoring) -> AsyncIterator[str]:
        self.reserve(webhook.settings if webhook else WhatsAppSettings())
        self._extension.webhook, self.board = webhook, monitoring.board
        try:
            yield self._arcade.webhook_url
        finally:
            self._extension.webhook = self.board = None

    @web.middleware
    async def _keep_cookies(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """The browser then sends a shop's login to that shop alone."""
        response = await handler(request)
        for cookie in response.cookies.values():
            cookie["path"] = f"/{self.name}/"
        return response


@asynccontextmanager
async def _started(app: web.Application) -> AsyncIterator[web.Server]:
    runner = web.AppRunner(app)
    await runner.setup()
    try:
        assert runner.server
        yield runner.server
    finally:
        await runner.cleanup()


def _notice(status: int, markup: str) -> web.Response:
    head = (
        '<!doctype html><html lang="pt-BR"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        "<title>Balcão</title><h1>Balcão</h1>"
    )
    return web.Response(status=status, text=head + markup, content_type="text/html")
