"""`balcao synonyms`: which synonyms are switched off in this catalogue."""

from pathlib import Path

import click

from balcao.cli.options import json_option, print_json, with_shop
from balcao.shop import Shop


@click.command()
@click.option("--all", "everything", is_flag=True, help="List the live synonyms too.")
@click.option("--strict", is_flag=True, help="Exit with 1 if any synonym is switched off.")
@with_shop
@json_option
def command(shop: Shop, as_json: bool, everything: bool, strict: bool) -> None:
    """List the synonyms that are switched off because they match no row."""
    synonyms = shop.index.synonyms
    dead = set(shop.index.dead_synonyms)
    for synonym in synonyms:
        is_live = synonym not in dead
        if is_live and not everything:
            continue
        said, means = synonym.said, synonym.means
        if as_json:
            source = {"file": synonym.source, "line": synonym.line}
            print_json({"said": said, "means": means, "live": is_live, **source})
        else:
            place = f"{Path(synonym.source).name}:{synonym.line}"
            click.echo(f"{'on ' if is_live else 'off'}  {said} -> {means}  ({place})")
    if not as_json:
        click.echo(f"{len(synonyms) - len(dead)} synonyms are on, and {len(dead)} match no row.")
    if strict and dead:
        raise SystemExit(1)
