"""`balcao serve`: the counter page and the WhatsApp webhook."""

from __future__ import annotations

import asyncio
import gc
import os
import signal
import sys
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from balcao.cli.options import catalog_option, opened, state_option
from balcao.cli.sync import fetch
from balcao.settings import ONE_SHOPS_VARIABLES, SEVERAL_SHOPS
from balcao.shop import Shop
from channels.settings import ServeSettings

if TYPE_CHECKING:
    from balcao.keeper import Keeper
    from balcao.several import SeveralShops
    from channels.serving.service import Service, Setup

_PORT = click.IntRange(0, 65535)
# While a turn or a reload computes, the event loop waits this long for each of its system calls.
_THREAD_SWITCH_SECONDS = 0.0005
# At Python's 700, the search caches are walked whole every few seconds while they fill.
_OBJECTS_PER_COLLECTION = 20_000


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
@state_option
@catalog_option
@click.option(
    "--shop",
    "folders",
    multiple=True,
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="A shop's folder, or a folder of shops. Repeat it to serve several.",
)
def command(
    folders: tuple[Path, ...], catalog: Path | None, state: Path | None, **listen: str | int | None
) -> None:
    """Serve the counter page, and answer on WhatsApp if that is configured."""
    from balcao.keeper import Keeper
    from balcao.several import by_name, shops_in
    from channels.serving.service import require_whole

    given = {name: value for name, value in listen.items() if value not in (None, "")}
    several = [shop for folder in folders for shop in shops_in(folder) or [folder]]
    if len(folders) > 1 or several != list(folders):
        if catalog:
            raise click.UsageError("--catalog is for one shop. Each of several names its own.")
        _run(_several_shops(by_name(several), given, state))
        return
    with opened(folders[0] if folders else None, catalog, state) as shop:
        if shop.feed.live and shop.feed.is_empty:
            fetch(shop.feed)
        require_whole(shop.settings.whatsapp)
        shop.assistant.warm_up()
        _run(Keeper(shop, given, service_setup, _announce))


def _several_shops(
    folders: Mapping[str, Path], listen: Mapping[str, object], state: Path | None
) -> SeveralShops:
    from balcao.several import SeveralShops
    from channels.counter.passwords import PASSWORD_VARIABLE

    os.environ[SEVERAL_SHOPS] = "1"
    for variable in filter(os.environ.get, ONE_SHOPS_VARIABLES):
        click.echo(f"{variable} is ignored: each shop has its own, in its balcao.toml.", err=True)
    if os.environ.get(PASSWORD_VARIABLE):
        click.echo(f"{PASSWORD_VARIABLE} opens every shop's page as its owner.", err=True)
    return SeveralShops(folders, listen, service_setup, state, _announce_several)


def _run(served: Keeper | SeveralShops) -> None:
    from channels.health.logs import start_logging

    start_logging()
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    gc.freeze()  # keeps the modules and the first catalogue out of the collector's pauses
    gc.set_threshold(_OBJECTS_PER_COLLECTION)
    asyncio.run(_serve(served))


def service_setup(shop: Shop, serve: ServeSettings, keeper: Keeper | None = None) -> Setup:
    """With a keeper, the page of a shop that has a folder gets Ajustes."""
    from balcao.office.routes import owners_routes
    from channels.counter.app import counter_app
    from channels.counter.site import Site
    from channels.serving.reload import Source
    from channels.serving.service import Setup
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
    page = partial(counter_app, settings=settings.counter, site=site, opener=shop.opener)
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


def _announce_several(shops: SeveralShops) -> None:
    click.echo(f"Counter page: {shops.arcade.page_url}")
    click.echo(f"Webhook:      {shops.arcade.webhook_url}")
    for name, stall in shops.arcade.stalls.items():
        if keeper := shops.keepers.get(name):
            products = len(keeper.shop.assistant.index.catalog.products)
            number = keeper.shop.settings.whatsapp.phone_id or "off"
            click.echo(f"  {stall.page_url}/  {products} products, WhatsApp {number}")
        else:
            click.echo(f"  {stall.page_url}/  not served: {shops.failures.get(name, 'loading')}")


async def _serve(served: Keeper | SeveralShops) -> None:
    loop = asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        try:
            loop.add_signal_handler(number, served.stop)
        except NotImplementedError:  # Windows
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(served.stop))
    await served.serve()
    click.echo("Stopped.")
