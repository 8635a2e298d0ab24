"""`balcao serve`: the counter page and the WhatsApp webhook."""

from __future__ import annotations

import asyncio
import gc
import signal
import sys
from functools import partial
from typing import TYPE_CHECKING

import click

from balcao.cli.options import with_shop_and_state
from balcao.cli.sync import fetch
from balcao.shop import Shop
from channels.settings import ServeSettings

if TYPE_CHECKING:
    from balcao.keeper import Keeper
    from channels.service import Service, Setup

_PORT = click.IntRange(0, 65535)
# While a turn or a reload computes, the event loop waits this long for each of its system calls.
_THREAD_SWITCH_SECONDS = 0.0005


@click.command()
@click.option("--port", type=_PORT, metavar="P", help="The counter page's port. Default: 8080.")
@click.option(
    "--webhook-port",
    type=_PORT,
    metavar="W",
    help="The webhook's port. Default: 8081, once WhatsApp is configured.",
)
@click.option("--host", metavar="ADDRESS", help="The counter page's address. Default: 127.0.0.1.")
@click.option("--webhook-host", metavar="ADDRESS", help="The webhook's. Default: 127.0.0.1.")
@with_shop_and_state
def command(shop: Shop, **listen: str | int | None) -> None:
    """Serve the counter page, and answer on WhatsApp if that is configured."""
    from balcao.keeper import Keeper
    from channels.logs import start_logging
    from channels.service import require_whole

    if shop.feed.live and shop.feed.is_empty:
        fetch(shop.feed)
    given = {name: value for name, value in listen.items() if value not in (None, "")}
    require_whole(shop.settings.whatsapp)
    _ = shop.assistant
    start_logging()
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    gc.freeze()  # keeps the modules and the first catalogue out of the collector's pauses
    asyncio.run(_serve(Keeper(shop, given, service_setup, _announce)))


def service_setup(shop: Shop, serve: ServeSettings, keeper: Keeper | None = None) -> Setup:
    """With a keeper, the page of a shop that has a folder gets Ajustes."""
    from balcao.office.routes import owners_routes
    from channels.counter.app import counter_app
    from channels.counter.site import Site
    from channels.reload import Source
    from channels.service import Setup
    from channels.voice.speakers import speaker_for
    from channels.voice.transcribers import transcriber_for

    settings = shop.settings
    source = Source(shop.feed, shop.review, shop.own_synonyms_path, shop.load_synonyms)
    site = Site(
        shop.name,
        serve.host,
        shop.state_dir,
        shop.own_synonyms_path,
        whatsapp=settings.whatsapp.configured,
        demo=shop.is_demo,
        adjustable=bool(keeper and shop.folder),
    )
    page = partial(counter_app, settings=settings.counter, site=site)
    if keeper and shop.folder:
        door, routes = keeper.door(shop.state_dir), partial(owners_routes, keeper)
        page = partial(page, door=door, owners_routes=routes)
    return Setup(
        shop.assistant,
        source,
        page,
        serve,
        settings.whatsapp,
        settings.voice,
        transcriber_for(settings.voice, settings.model),
        uses_model=bool(settings.model.name),
        shop_name=shop.name,
        opener=shop.opener,
        speaker=speaker_for(settings.voice, settings.model, shop.folder),
    )


def _announce(shop: Shop, service: Service) -> None:
    products = len(shop.assistant.index.catalog.products)
    synthetic = " (the demo shop, synthetic data)" if shop.is_demo else ""
    off = "" if service.channel else "(off: WhatsApp is not configured)"
    click.echo(f"Catalogue:    {products} products{synthetic}")
    click.echo(f"Counter page: {service.page_url}")
    click.echo(f"Webhook:      {f'{service.webhook_url} {off}'.strip()}")


async def _serve(keeper: Keeper) -> None:
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, keeper.stop)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(keeper.stop))
    await keeper.serve()
    click.echo("Stopped.")
