"""`balcao ask`: one question, one checked and recorded reply."""

from typing import BinaryIO
from uuid import uuid4

import click

from balcao.cli.options import json_option, print_json, with_shop_and_state
from balcao.shop import Shop
from channels.files.pages import FileFault


@click.command()
@click.argument("text", nargs=-1)
@click.option("--conversation", metavar="NAME", help="Go on with this conversation.")
@click.option(
    "--attach",
    "files",
    type=click.File("rb"),
    multiple=True,
    metavar="FILE",
    help="Send a spreadsheet, PDF or photo with the text.",
)
@click.option("--spoken", is_flag=True, help="Also give the words of the voice reply.")
@with_shop_and_state
@json_option
def command(
    shop: Shop,
    text: tuple[str, ...],
    conversation: str | None,
    files: tuple[BinaryIO, ...],
    spoken: bool,
    as_json: bool,
) -> None:
    """Ask one question as a customer."""
    if not (text or files):
        raise click.UsageError("Missing argument 'TEXT...', or --attach FILE.")
    conversation, words = conversation or f"ask:{uuid4().hex[:12]}", " ".join(text)
    if files:
        from channels.files.replies import reply_to_files

        opened = [shop.opener.open(file.read(shop.opener.max_bytes + 1)) for file in files]
        if FileFault.UNSEEN in opened:
            advice = "Reading a picture needs the [ocr] extra, or a working files.vision_model."
            click.echo(advice, err=True)
        turn = reply_to_files(shop.assistant, conversation, words, files=opened, speak=spoken)
    else:
        turn = shop.assistant.reply(conversation, words, speak=spoken)
    if as_json:
        print_json(turn.as_json() | ({"spoken": turn.spoken} if spoken else {}))
    else:
        click.echo(turn.reply or "(A person has this conversation.)")
        if turn.spoken:
            click.echo(f"\nSpoken: {turn.spoken}")
