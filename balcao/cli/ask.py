"""`balcao ask`: one question, one checked and recorded reply."""

from uuid import uuid4

import click

from balcao.cli.options import json_option, print_json, with_shop_and_state
from balcao.shop import Shop


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--conversation", metavar="NAME", help="Go on with this conversation.")
@with_shop_and_state
@json_option
def command(shop: Shop, text: tuple[str, ...], conversation: str | None, as_json: bool) -> None:
    """Ask one question as a customer."""
    turn = shop.assistant.reply(conversation or f"ask:{uuid4().hex[:12]}", " ".join(text))
    if as_json:
        print_json(turn.as_json())
    else:
        click.echo(turn.reply or "(A person has this conversation.)")
