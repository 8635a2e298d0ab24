"""What the commands share: which shop they use, and JSON lines in and out."""

import functools
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import Any

import click
import orjson

from balcao.shop import Shop
from catalog.reading.faults import CatalogError

Callback = Callable[..., Any]

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")

catalog_option = click.option(
    "--catalog",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="The ERP export. Default: the shop in the current folder, else the demo shop.",
)
_shop_option = click.option(
    "--shop",
    "shop_folder",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="The shop's folder, if it is not the current one.",
)
state_option = click.option(
    "--state",
    type=click.Path(path_type=Path, file_okay=False),
    metavar="DIR",
    help="Where records are kept. Default: the shop's state folder.",
)


@contextmanager
def opened(folder: Path | None, catalog: Path | None, state: Path | None) -> Iterator[Shop]:
    """Yield the shop that the options name. It is closed when the command ends."""
    shop = Shop.open(folder, catalog=catalog, state=state)
    context = click.get_current_context()
    context.call_on_close(shop.close)
    shop.is_only_looked_at = "state" not in context.params
    try:
        yield shop
    except CatalogError as error:
        if shop.folder or not error.setting:
            raise
        hint = "`balcao init EXPORT --set NAME=VALUE` creates that file."
        raise click.ClickException(f"{error} {hint}") from error


def with_shop(callback: Callback) -> Callback:
    """Add --catalog and --shop, and pass the command a `shop` that is closed afterwards."""

    @functools.wraps(callback)
    def run(
        *args: Any,
        catalog: Path | None,
        shop_folder: Path | None,
        state: Path | None = None,
        **options: Any,
    ) -> Any:
        with opened(shop_folder, catalog, state) as shop:
            return callback(*args, shop=shop, **options)

    return catalog_option(_shop_option(run))


def with_shop_and_state(callback: Callback) -> Callback:
    """Like `with_shop`, for the commands that keep records: adds --state too."""
    return state_option(with_shop(callback))


def _plain(value: object) -> str:
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, Path):
        return str(value)
    raise TypeError(type(value).__name__)


def print_json(value: object, *, flush: bool = True) -> None:
    """Print one JSON line. It is flushed, because the caller may be waiting for it."""
    sys.stdout.write(orjson.dumps(value, default=_plain).decode() + "\n")
    if flush:
        sys.stdout.flush()


def input_lines() -> Iterator[str]:
    """Yield each line of standard input as it arrives, without its ending."""
    for line in sys.stdin:
        yield line.rstrip("\r\n")
