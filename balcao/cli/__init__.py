"""The command line. Each command is a module that exposes `command`, imported when it runs."""

import atexit
import errno
import gc
import io
import os
import sys
from importlib import import_module
from typing import Any, NamedTuple

import click

from balcao.errors import explain
from catalog.bulk import without_collections


class CommandEntry(NamedTuple):
    module: str
    summary: str  # kept here so that --help imports no command


COMMANDS = {
    "init": CommandEntry("init", "Make the current folder a shop, from an ERP export."),
    "doctor": CommandEntry("doctor", "Check the shop's set-up and say how to mend each fault."),
    "catalog": CommandEntry("catalog", "Show what was loaded, and the rows that look wrong."),
    "sync": CommandEntry("sync", "Fetch the catalogue now, or accept one that is held."),
    "search": CommandEntry("search", "Look a product up."),
    "synonyms": CommandEntry("synonyms", "List the synonyms that match no product."),
    "ask": CommandEntry("ask", "Answer one customer message."),
    "chat": CommandEntry("chat", "Talk to the assistant as a customer."),
    "serve": CommandEntry("serve", "Run the counter page and the WhatsApp webhook."),
    "password": CommandEntry("password", "Set the staff login of the counter page."),
    "pause": CommandEntry("pause", "Stop or resume the assistant's WhatsApp replies."),
    "orders": CommandEntry("orders", "List, confirm and print orders, and mark them paid."),
    "check": CommandEntry("check", "Judge draft replies against their rows."),
    "trace": CommandEntry("trace", "Show how one reply came about."),
    "report": CommandEntry("report", "Show what customers asked for and did not get."),
    "records": CommandEntry("records", "Find, export, verify, erase and back up the records."),
    "eval": CommandEntry("eval", "Run questions against their answer contracts."),
    "model-trial": CommandEntry(
        "model_trial", "Try a real model and count the drafts that are stopped."
    ),
}


def _reader_left(error: Exception) -> bool:
    # Windows reports a closed pipe as EINVAL.
    on_windows = os.name == "nt" and isinstance(error, OSError) and error.errno == errno.EINVAL
    return isinstance(error, BrokenPipeError) or (on_windows and not getattr(error, "filename", ""))


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        with without_collections():
            module = import_module(f"balcao.cli.{COMMANDS[cmd_name].module}")
        command: click.Command = module.command
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # A list that opens with a bullet, "- 10 tijolos", is text and not an option.
        return super().parse_args(ctx, [f" {a}" if a.startswith("- ") else a for a in args])

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, entry.summary) for name, entry in COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
        except (click.ClickException, click.Abort, click.exceptions.Exit, EOFError):
            raise
        except Exception as error:
            if _reader_left(error):
                # Python flushes once more at exit, and would complain there.
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                ctx.exit(0)
            if os.environ.get("BALCAO_DEBUG"):
                raise
            raise click.ClickException(explain(error)) from error
        return result


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="balcao")
def cli() -> None:
    """A builders' merchant's assistant that can only say what the catalogue holds.

    Commands use the shop in the current folder, or else the demo shop.
    """


def main() -> None:
    # Windows pipes default to a legacy code page, and PowerShell starts them with a BOM.
    for stream, encoding in (sys.stdin, "utf-8-sig"), (sys.stdout, "utf-8"), (sys.stderr, "utf-8"):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")
    atexit.register(gc.freeze)  # or Python's last act is a slow search of the index for garbage
    # Otherwise Windows would expand the ? and * of a question as file patterns.
    cli(prog_name="balcao", windows_expand_args=False)
