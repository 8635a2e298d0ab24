"""`balcao sync`: fetches the catalogue now, and puts it through the gate."""

import asyncio
import time
from collections.abc import Iterator

import click

from balcao.cli.catalog import verdict
from balcao.cli.options import json_option, print_json, with_shop_and_state
from balcao.shop import Shop
from catalog.sources.feed import Acceptance, Feed, Review

_PROGRESS_SECONDS = 5


@click.command()
@click.option(
    "--accept",
    is_flag=True,
    help="Fetch nothing, and accept the held export or, if none is held, the prices to confirm.",
)
@click.option(
    "--confirm", multiple=True, metavar="CODE", help="Accept only this product's. Repeatable."
)
@with_shop_and_state
@json_option
def command(shop: Shop, accept: bool, confirm: tuple[str, ...], as_json: bool) -> None:
    """Fetch catalog.source, or read the export, and say whether customers get it.

    The exit status is 1 if it is held or cannot be read. The last good catalogue then stays.
    """
    feed = shop.feed
    if confirm:
        review = _confirmed(feed, confirm)
    elif accept:
        review = feed.review(Acceptance())
    else:
        if feed.live:
            fetch(feed)
        review = feed.review()
    if review.error:
        raise review.error
    if as_json:
        print_json(_as_json(review))
    else:
        click.echo("\n".join(_report(feed, review)))
    if review.held:
        click.get_current_context().exit(1)


def fetch(feed: Feed) -> None:
    """Sync, with a line of progress every few seconds."""
    told_at = 0.0

    def progress(done: int, total: int) -> None:
        nonlocal told_at
        if time.monotonic() - told_at >= _PROGRESS_SECONDS or done == total:
            told_at = time.monotonic()
            state = f"read {done:,} of {total:,}" if total else f"listed {done:,}"
            click.echo(f"{feed.name}: {state} products", err=True)

    asyncio.run(feed.sync(progress))


def _confirmed(feed: Feed, skus: tuple[str, ...]) -> Review:
    review = feed.review()
    waiting = {after.sku for _, after in review.unconfirmed if after}
    if unknown := [sku for sku in skus if sku not in waiting]:
        raise click.ClickException(f"not waiting to be confirmed: {', '.join(unknown)}.")
    return feed.review(Acceptance(review.offered, skus))


def _report(feed: Feed, review: Review) -> Iterator[str]:
    yield from verdict(review)
    which = "the last good catalogue" if review.held else feed.name
    yield f"Serving {len(review.export.rows):,} products from {which}."


def _as_json(review: Review) -> dict[str, object]:
    return {
        "products": len(review.export.rows),
        "version": review.export.version,
        "held": [{"reason": each.reason, "text": str(each)} for each in review.held],
        "unconfirmed": [after.sku for _, after in review.unconfirmed if after],
    }
