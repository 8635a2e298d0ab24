"""`balcao init`: makes the current folder a shop."""

from contextlib import suppress
from pathlib import Path

import click
from pydantic import ValidationError

from balcao.cli.catalog import summary
from balcao.settings import SETTINGS_FILE, SettingsError
from balcao.settings_template import render_settings
from catalog.reading.faults import CatalogError
from catalog.reading.load import load_catalog
from catalog.reading.settings import CatalogSettings, ColumnNames, DecimalMark
from catalog.tables import DATA

STARTER = DATA / "starter"
NEXT_STEPS = """
Next:
  balcao catalog    see the rows that were skipped or look wrong
  balcao chat       ask as a customer would
  balcao doctor     check the set-up, after filling in the files above
  balcao serve      open the counter page"""


@click.command()
@click.argument("export", type=click.Path(path_type=Path))
@click.option("--name", default="", help="The shop's name.")
@click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="FIELD=HEADING",
    help=f"Map a column, as in price='Preço varejo'. Fields: {', '.join(ColumnNames.model_fields)}.",
)
@click.option("--decimal", type=click.Choice(["comma", "point"]), help="The prices' decimal mark.")
@click.option("--sheet", help="The workbook's sheet.")
def command(
    export: Path,
    name: str,
    columns: tuple[str, ...],
    decimal: DecimalMark | None,
    sheet: str | None,
) -> None:
    """Make the current folder a shop that reads EXPORT. No file is ever overwritten.

    EXPORT stays where it is: point at the file that the ERP keeps up to date.
    """
    if Path(SETTINGS_FILE).exists():
        raise SettingsError(
            f"this folder is already a shop. Edit {SETTINGS_FILE}, or delete it to start again."
        )
    options = CatalogSettings(decimal=decimal, sheet=sheet, columns=_mapping(columns))
    values: dict[str, object] = {
        "shop.name": name or None,
        "catalog.file": _as_setting(export),
        "catalog.decimal": decimal,
        "catalog.sheet": sheet,
        **{f"catalog.columns.{field}": heading for field, heading in options.columns},
    }
    try:
        loaded = load_catalog(export, options)
    except CatalogError as error:
        if not error.setting:
            raise
        # The remedy is a line of the settings, so the owner needs the file to write it in.
        _create_files(values)
        raise click.ClickException(f"{error} Then run `balcao doctor`.") from error
    _create_files(values | {f"catalog.columns.{f}": name for f, name in loaded.columns.items()})
    click.echo("\n".join(["", str(export), *summary(loaded), NEXT_STEPS]))


def _mapping(columns: tuple[str, ...]) -> ColumnNames:
    pairs = [column.partition("=") for column in columns]
    if all(equals for _, equals, _ in pairs):
        with suppress(ValidationError):
            return ColumnNames.model_validate({field: heading for field, _, heading in pairs})
    fields = ", ".join(ColumnNames.model_fields)
    raise click.BadParameter(f"write FIELD=HEADING, with one of {fields}", param_hint="--column")


def _as_setting(export: Path) -> str:
    """Return the path relative to the shop when it is inside, so that the folder can move."""
    # Links are not followed: the ERP may point one at each day's file.
    whole = export.absolute()
    inside = whole.is_relative_to(Path.cwd())
    return (whole.relative_to(Path.cwd()) if inside else whole).as_posix()


def _create_files(values: dict[str, object]) -> None:
    contents = {file.name: file.read_bytes() for file in sorted(STARTER.iterdir())}
    # The settings go last, because they are what marks the folder as a shop.
    chosen = {name: value for name, value in values.items() if value is not None}
    contents[SETTINGS_FILE] = render_settings(chosen).encode()
    for name, content in contents.items():
        try:
            # The settings may come to hold keys.
            Path(name).touch(0o600 if name == SETTINGS_FILE else 0o666, exist_ok=False)
        except FileExistsError:
            click.echo(f"Kept     {name}")
        else:
            Path(name).write_bytes(content)
            click.echo(f"Created  {name}")
