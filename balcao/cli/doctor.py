"""`balcao doctor`: checks a shop's set-up."""

from collections import Counter

import click

from balcao.checkup import Level, examine
from balcao.cli.options import json_option, print_json, with_shop_and_state
from balcao.shop import Shop

_COLOURS = {Level.OK: "green", Level.WARNING: "yellow", Level.FAULT: "red"}


@click.command()
@with_shop_and_state
@json_option
@click.option("--offline", is_flag=True, help="Call neither the model's server nor Meta.")
def command(shop: Shop, as_json: bool, offline: bool) -> None:
    """Check the catalogue, synonyms, rules, records, model and WhatsApp, and say how to mend them.

    Exits with 1 when there is a fault. Warnings do not count.
    """
    if not as_json:
        demo = "The demo shop. `balcao init EXPORT` sets up your own."
        click.echo(demo if shop.is_demo else str(shop.folder or shop.catalog_path))
    levels: Counter[Level] = Counter()
    for area, finding in examine(shop, online=not offline):
        levels[finding.level] += 1
        if as_json:
            print_json({"area": area, **finding._asdict()})
            continue
        level = click.style(f"{finding.level:8}", fg=_COLOURS[finding.level])
        click.echo(f"{level} {area:10} {finding.text}")
        if finding.remedy:
            click.echo(f"{'':19} {finding.remedy}")
    if not as_json:
        click.echo(f"Faults: {levels[Level.FAULT]}. Warnings: {levels[Level.WARNING]}.")
    if levels[Level.FAULT]:
        raise click.exceptions.Exit(1)
