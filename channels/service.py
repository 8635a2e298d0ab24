"""The running service: two ports, the channel behind one of them, and the periodic chores."""

import asyncio
import errno
import logging
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

from aiohttp import web

from agent.assistant import Assistant
from channels.board import Board, Fault
from channels.desk import Desk
from channels.fault_hook import FaultHook
from channels.files.opener import Opener
from channels.files.settings import FileSettings
from channels.metrics import Metrics
from channels.model_watch import ModelWatch
from channels.monitoring import Monitoring
from channels.reload import Reloader, Source
from channels.settings import ServeSettings, VoiceSettings, WhatsAppSettings
from channels.upkeep import Upkeep
from channels.voice.speakers import Speaker
from channels.voice.transcribers import Transcriber
from channels.whatsapp.channel import WhatsApp
from channels.whatsapp.webhook import MAX_BODY_BYTES
from records.database import RecordsError

log = logging.getLogger(__name__)

TEND_SECONDS = 0.5
PROBE_SECONDS = 1
TIDY_SECONDS = 24 * 3600
REQUEST_GRACE_SECONDS = 2


class ServeError(Exception):
    """The service cannot start."""


@dataclass(frozen=True, slots=True)
class Setup:
    assistant: Assistant
    source: Source
    page: Callable[[Desk], web.Application]
    serve: ServeSettings
    whatsapp: WhatsAppSettings
    voice: VoiceSettings
    transcriber: Transcriber | None = None
    uses_model: bool = False
    shop_name: str = ""
    opener: Opener = field(default_factory=lambda: Opener(FileSettings()))
    speaker: Speaker | None = None


@dataclass(frozen=True, slots=True)
class Service:
    desk: Desk
    channel: WhatsApp | None
    page_url: str
    webhook_url: str  # empty while nothing listens for it
    board: Board
    metrics: Metrics


def require_whole(whatsapp: WhatsAppSettings) -> None:
    if whatsapp.half_configured:
        raise ServeError(
            f"WhatsApp is only partly configured. Set {', '.join(whatsapp.missing)}, "
            "or unset the others to run the counter page alone."
        )


@asynccontextmanager
async def running(setup: Setup) -> AsyncIterator[Service]:
    """Serve inside the block. On leaving it: stop listening, finish the turns, flush the sends."""
    require_whole(setup.whatsapp)
    assistant, serve = setup.assistant, setup.serve
    board, metrics = Board(), Metrics()
    reloader = Reloader(assistant, setup.source, board, metrics)
    async with AsyncExitStack() as stack:
        channel = _channel(setup, board, metrics)
        if channel:
            stack.push_async_callback(channel.stop)
        desk = Desk(assistant, board, reloader, channel)
        monitoring = Monitoring(desk, board, metrics)
        page = setup.page(desk)
        page.router.add_get("/metrics", monitoring.metrics)
        page_url = await stack.enter_async_context(_listening(page, serve.host, serve.port))
        webhook_url = ""
        # With WhatsApp off the port is left free, unless someone asked for it by name.
        if channel or serve.model_fields_set & {"webhook_host", "webhook_port"}:
            app = _webhook_app(channel, monitoring)
            hook = _listening(app, serve.webhook_host, serve.webhook_port)
            webhook_url = f"{await stack.enter_async_context(hook)}/webhook"

        async def follow_catalog() -> None:
            await asyncio.to_thread(reloader.look)
            if channel:
                await channel.tell_of_stock()

        upkeep = Upkeep(assistant.records, board)
        stack.callback(upkeep.stop)
        chores: list[tuple[float, Callable[[], Awaitable[None]]]] = [
            (serve.reload_seconds, follow_catalog),
            (serve.reload_seconds, reloader.sync_when_due),
            (TIDY_SECONDS, partial(asyncio.to_thread, upkeep.tidy)),
            (PROBE_SECONDS, partial(asyncio.to_thread, upkeep.probe)),
            (PROBE_SECONDS, partial(asyncio.to_thread, upkeep.rewrite_if_quiet)),
        ]
        if channel:
            chores.append((TEND_SECONDS, channel.tend))
        if setup.uses_model:
            watch = ModelWatch(assistant.records, board, metrics)
            chores.append((TEND_SECONDS, partial(asyncio.to_thread, watch.look)))
        if fault_url := serve.fault_url.get_secret_value():
            chores.append((TEND_SECONDS, FaultHook(fault_url, setup.shop_name, board).tell))
        for seconds, chore in chores:
            stack.callback(asyncio.create_task(_repeat(seconds, chore, board)).cancel)
        yield Service(desk, channel, page_url, webhook_url, board, metrics)


def _channel(setup: Setup, board: Board, metrics: Metrics) -> WhatsApp | None:
    if not setup.whatsapp.configured:
        return None
    return WhatsApp(
        setup.assistant,
        setup.whatsapp,
        setup.voice,
        setup.transcriber,
        board,
        metrics,
        setup.uses_model,
        setup.opener,
        setup.speaker,
    )


def _webhook_app(channel: WhatsApp | None, monitoring: Monitoring) -> web.Application:
    app = web.Application(client_max_size=MAX_BODY_BYTES)
    app.router.add_get("/healthz", monitoring.health)
    app.router.add_get("/webhook", channel.webhook.verify if channel else _unconfigured)
    app.router.add_post("/webhook", channel.webhook.receive if channel else _unconfigured)
    return app


async def _unconfigured(_: web.Request) -> web.Response:
    return web.Response(status=403, text="WhatsApp is not configured.")


@asynccontextmanager
async def _listening(app: web.Application, host: str, port: int) -> AsyncIterator[str]:
    # An access log would hold the verify token and the phone numbers that staff look up.
    runner = web.AppRunner(
        app, access_log=None, auto_decompress=False, shutdown_timeout=REQUEST_GRACE_SECONDS
    )
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, backlog=1024).start()
        except OSError as error:
            raise ServeError(f"Cannot listen on {host} port {port}: {_cause(error)}.") from None
        yield f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()


def _cause(error: OSError) -> str | None:
    """Return the reason alone, without the address that asyncio adds to it."""
    if error.errno == errno.EADDRINUSE:
        return "Address already in use"  # on Windows, strerror knows no socket errors
    return os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror


async def _repeat(seconds: float, chore: Callable[[], Awaitable[None]], board: Board) -> None:
    while True:
        try:
            await chore()
        except RecordsError as error:
            board.report(Fault.RECORDS, str(error))
        except Exception:
            log.exception("A periodic chore failed")
        await asyncio.sleep(seconds)
