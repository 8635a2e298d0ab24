"""`balcao chat`: a conversation in the terminal, or many as JSON lines."""

import sys
from uuid import uuid4

import click
import orjson

from balcao.cli.options import input_lines, json_option, print_json, with_shop_and_state
from balcao.shop import Shop

_RESTART = "/new"


@click.command()
@click.option("--conversation", metavar="NAME", help="Go on with this conversation.")
@with_shop_and_state
@json_option
def command(shop: Shop, conversation: str | None, as_json: bool) -> None:
    """Chat as a customer. With --json, read lines of {"conversation": ..., "text": ...}."""
    conversation = conversation or _new_conversation()
    if as_json:
        _serve_lines(shop, conversation)
    else:
        _talk(shop, conversation)


def _new_conversation() -> str:
    return f"chat:{uuid4().hex[:12]}"


def _serve_lines(shop: Shop, default: str) -> None:
    """A bad line gets an error line, so that answers stay in step with requests."""
    faults = 0
    for number, line in enumerate(input_lines(), 1):
        if not line.strip():
            continue
        try:
            conversation, text = _read(line, default)
        except ValueError as error:
            faults += 1
            print_json({"error": f"line {number}: {error}"})
        else:
            print_json(shop.assistant.reply(conversation, text).as_json())
    if faults:
        raise click.ClickException(f"{faults} input line(s) could not be read.")


def _read(line: str, default: str) -> tuple[str, str]:
    request = orjson.loads(line)
    if not isinstance(request, dict) or not isinstance(request.get("text"), str):
        raise ValueError('expected an object with a string in "text"')
    conversation = request.get("conversation", default)
    if not isinstance(conversation, str | int):
        raise ValueError('"conversation" must be a string')
    return str(conversation), request["text"]


def _talk(shop: Shop, conversation: str) -> None:
    assistant = shop.assistant
    products = len(assistant.index.catalog.products)
    kind = " of the synthetic demo shop" if shop.is_demo else ""
    _aside(f"{products:,} products{kind}. Write in Portuguese, as a customer.")
    _aside(f"End a line with \\ to go on with a list. {_RESTART} starts over; Ctrl-C leaves.")
    while (text := _next_message()) is not None:
        if text == _RESTART:
            conversation = _new_conversation()
        elif text:
            turn = assistant.reply(conversation, text)
            if turn.reply:
                click.echo(f"\n{turn.reply}\n")
            else:
                _aside(f"A person has this conversation. {_RESTART} starts another.")


def _aside(text: str) -> None:
    click.secho(text, dim=True, err=True)


def _next_message() -> str | None:
    lines: list[str] = []
    try:
        while not lines or lines[-1].endswith("\\"):
            lines.append(input(("… " if lines else "> ") if sys.stdin.isatty() else "").rstrip())
    except (EOFError, KeyboardInterrupt):
        if not lines:
            return None
    return "\n".join(line.removesuffix("\\") for line in lines).strip()
