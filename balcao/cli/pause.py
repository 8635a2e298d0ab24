"""`balcao pause`: the counter page's pause switch, for when the page is out of reach."""

import click

from balcao.cli.options import json_option, print_json, with_shop_and_state
from balcao.shop import Shop
from records.switches import Switch


@click.command()
@click.option("--off", is_flag=True, help="Let the assistant answer again.")
@with_shop_and_state
@json_option
def command(shop: Shop, off: bool, as_json: bool) -> None:
    """Stop the assistant's WhatsApp replies at once, without a restart."""
    shop.records.switches.set(Switch.PAUSE, not off)
    if as_json:
        print_json({"paused": not off})
    else:
        state = "answers again" if off else "is paused; `balcao pause --off` resumes it"
        click.echo(f"The assistant of {shop.state_dir} {state}.")
