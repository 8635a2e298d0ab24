"""`balcao init`: makes the current folder a shop."""

import asyncio
from pathlib import Path

import click

from balcao.cli.catalog import summary
from balcao.new_shop import create_shop, pinned_columns
from balcao.settings import SETTINGS_FILE, SettingsError, settings_from
from catalog.reading.faults import CatalogError
from catalog.reading.load import Export, Loaded, read_export
from catalog.reading.settings import BLING, CatalogSettings, is_web_address

NEXT_STEPS = """
Next:
  balcao catalog    see the rows that were skipped or look wrong
  balcao chat       ask as a customer would
  balcao doctor     check the set-up, after filling in the files above
  balcao serve      open the counter page, whose Ajustes fills those files in"""
BLING_STEPS = """
Next: set BLING_CLIENT_ID, BLING_CLIENT_SECRET and BLING_REFRESH_TOKEN, and run `balcao sync`."""


@click.command()
@click.argument("export")
@click.option(
    "--set",
    "assignments",
    multiple=True,
    metavar="NAME=VALUE",
    help="A setting, such as catalog.decimal=comma or shop.name='Casa do Tijolo'. Repeatable.",
)
def command(export: str, assignments: tuple[str, ...]) -> None:
    """Make the current folder a shop that reads EXPORT. No file is ever overwritten.

    EXPORT stays where it is: point at the file that the ERP keeps up to date. It may also be
    the export's URL, or `bling`.
    """
    if Path(SETTINGS_FILE).exists():
        raise SettingsError(
            f"this folder is already a shop. Edit {SETTINGS_FILE}, or delete it to start again."
        )
    values = dict(map(_assignment, assignments))
    if export == BLING:
        _create_files(values | {"catalog.source": BLING})
        click.echo(BLING_STEPS)
        return
    is_url = is_web_address(export)
    values |= {"catalog.source": export} if is_url else {"catalog.file": _as_setting(Path(export))}
    options = settings_from(values, "--set").catalog
    try:
        read = _download(options) if is_url else read_export(Path(export), options)
    except CatalogError as error:
        remedy = f" Add --set NAME=VALUE to set {error.setting}." if error.setting else ""
        raise click.ClickException(f"{error.fault}{remedy} Nothing was created.") from error
    mapping = {
        f"catalog.columns.{field}": heading for field, heading in pinned_columns(read).items()
    }
    _create_files(values | mapping)
    click.echo("\n".join(["", export, *summary(Loaded.of(read)), NEXT_STEPS]))
    if is_url:
        click.echo("First, `balcao sync` fetches it for those commands.")


def _download(options: CatalogSettings) -> Export:
    from catalog.sources.url import UrlSource

    return asyncio.run(UrlSource(options).fetch(lambda done, total: None))


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise click.BadParameter(f"{text!r} is not NAME=VALUE", param_hint="--set")
    return name.strip(), value


def _as_setting(export: Path) -> str:
    """Return the path relative to the shop when it is inside, so that the folder can move."""
    # Links are not followed: the ERP may point one at each day's file.
    whole = export.absolute()
    inside = whole.is_relative_to(Path.cwd())
    return (whole.relative_to(Path.cwd()) if inside else whole).as_posix()


def _create_files(settings: dict[str, str]) -> None:
    for name, is_new in create_shop(Path(), settings).items():
        click.echo(f"Created  {name}" if is_new else f"Kept     {name}")
