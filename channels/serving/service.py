"""The running service: two ports, the channel behind one of them, and the periodic chores."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

from aiohttp import web

from agent.assistant import Assistant
from channels.delivery.channel import Channel
from channels.files.opener import Opener
from channels.files.settings import FileSettings
from channels.health.board import Board, ServiceFault
from channels.health.fault_hook import FaultHook
from channels.health.metrics import Metrics
from channels.health.model_watch import ModelWatch
from channels.health.monitoring import Monitoring
from channels.serving.ports import Entrance, OwnPorts, ServeError
from channels.serving.reload import Reloader, Source
from channels.serving.upkeep import Upkeep
from channels.settings import ServeSettings, VoiceSettings, WhatsAppSettings
from channels.staff.desk import Desk
from channels.voice.speakers import Speaker
from channels.voice.transcribers import Transcriber
from channels.whatsapp.graph import Graph
from channels.whatsapp.webhook import Webhook
from records.database import RecordsError

log = logging.getLogger(__name__)

TEND_SECONDS = 0.5
PROBE_SECONDS = 1
TIDY_SECONDS = 24 * 3600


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
    entrance: Entrance | None = None  # default: the two ports that `serve` names


@dataclass(frozen=True, slots=True)
class Service:
    desk: Desk
    channel: Channel | None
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
        entrance = setup.entrance or OwnPorts(serve)
        page_url = await stack.enter_async_context(entrance.page(page))
        webhook = Webhook(setup.whatsapp, channel.store, metrics) if channel else None
        webhook_url = await stack.enter_async_context(entrance.webhook(webhook, monitoring))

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


def _channel(setup: Setup, board: Board, metrics: Metrics) -> Channel | None:
    if not setup.whatsapp.configured:
        return None
    return Channel(
        Graph(setup.whatsapp),
        setup.assistant,
        setup.whatsapp,
        setup.voice,
        setup.opener,
        board,
        metrics,
        transcriber=setup.transcriber,
        speaker=setup.speaker,
        uses_model=setup.uses_model,
    )


async def _repeat(seconds: float, chore: Callable[[], Awaitable[None]], board: Board) -> None:
    while True:
        try:
            await chore()
        except RecordsError as error:
            board.report(ServiceFault.RECORDS, str(error))
        except Exception:
            log.exception("A periodic chore failed")
        await asyncio.sleep(seconds)
