"""`balcao serve`: the counter page and the WhatsApp webhook."""

from __future__ import annotations

import asyncio
import gc
import signal
import sys
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING

import click

from balcao.cli.options import with_shop_and_state
from balcao.cli.sync import fetch
from balcao.shop import Shop
from channels.settings import ServeSettings
from records.lease import lease

if TYPE_CHECKING:
    from channels.service import Setup

_PORT = click.IntRange(0, 65535)
# While a turn or a reload computes, the event loop waits this long for each of its system calls.
_THREAD_SWITCH_SECONDS = 0.0005


@click.command()
@click.option("--port", type=_PORT, metavar="P", help="The counter page's port. Default: 8080.")
@click.option("--webhook-port", type=_PORT, metavar="W", help="The webhook's port. Default: 8081.")
@click.option("--host", metavar="ADDRESS", help="The counter page's address. Default: 127.0.0.1.")
@click.option("--webhook-host", metavar="ADDRESS", help="The webhook's. Default: 127.0.0.1.")
@with_shop_and_state
def command(shop: Shop, **listen: str | int | None) -> None:
    """Serve the counter page, and answer on WhatsApp if that is configured."""
    from channels.logs import start_logging

    if shop.feed.live and shop.feed.is_empty:
        fetch(shop.feed)
    given = {name: value for name, value in listen.items() if value not in (None, "")}
    setup = service_setup(shop, shop.settings.serve.model_copy(update=given))
    start_logging()
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    gc.freeze()  # keeps the modules and the first catalogue out of the collector's pauses
    with lease(shop.state_dir) if setup.whatsapp.configured else nullcontext():
        asyncio.run(_serve(shop, setup))


def service_setup(shop: Shop, serve: ServeSettings) -> Setup:
    from channels.counter.app import counter_app
    from channels.counter.site import Site
    from channels.reload import Source
    from channels.service import Setup, require_whole
    from channels.voice.transcribers import transcriber_for

    settings = shop.settings
    require_whole(settings.whatsapp)
    source = Source(shop.feed, shop.review, shop.own_synonyms_path, shop.load_synonyms)
    site = Site(
        shop.name,
        serve.host,
        shop.state_dir,
        shop.own_synonyms_path,
        whatsapp=settings.whatsapp.configured,
        demo=shop.is_demo,
    )
    return Setup(
        shop.assistant,
        source,
        partial(counter_app, settings=settings.counter, site=site),
        serve,
        settings.whatsapp,
        settings.voice,
        transcriber_for(settings.voice, settings.model),
        uses_model=bool(settings.model.name),
        shop_name=shop.name,
    )


async def _serve(shop: Shop, setup: Setup) -> None:
    from channels.service import running

    stop = asyncio.Event()
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, stop.set)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with running(setup) as service:
        products = len(setup.assistant.index.catalog.products)
        synthetic = " (the demo shop, synthetic data)" if shop.is_demo else ""
        off = "" if service.channel else " (off: WhatsApp is not configured)"
        click.echo(f"Catalogue:    {products} products{synthetic}")
        click.echo(f"Counter page: {service.page_url}")
        click.echo(f"Webhook:      {service.webhook_url}{off}")
        await stop.wait()
    click.echo("Stopped.")
