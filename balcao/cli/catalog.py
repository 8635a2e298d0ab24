"""`balcao catalog`: what was loaded, and each row that was skipped or looks wrong."""

from collections.abc import Iterator, Sequence

import click

from balcao.cli.options import json_option, print_json, with_shop
from balcao.shop import Shop
from catalog.reading.faults import Note, NoteKind
from catalog.reading.load import Loaded

TITLES = {
    NoteKind.MISALIGNED: "Skipped: cells that do not fit the header",
    NoteKind.REPEATED_CODE: "Skipped: repeated codes",
    NoteKind.DAMAGED_CODE: "Skipped: damaged codes",
    NoteKind.NO_CODE: "Skipped: no code",
    NoteKind.NO_DESCRIPTION: "Skipped: no description",
    NoteKind.TOO_LONG: "Skipped: too long",
    NoteKind.UNKNOWN_STATUS: "Skipped: unknown status",
    NoteKind.INACTIVE: "Skipped: inactive",
    NoteKind.BLOCKED: "Skipped: blocked",
    NoteKind.NOT_A_PRODUCT: "Skipped: not products",
    NoteKind.BAD_PRICE: "Loaded: unusable prices",
    NoteKind.TINY_PRICE: "Loaded: prices of one centavo or less",
    NoteKind.SAME_NAME: "Loaded: the same name at two prices",
    NoteKind.BAD_STOCK: "Loaded: unusable stock",
    NoteKind.NEGATIVE_STOCK: "Loaded: negative stock",
    NoteKind.DAMAGED_BARCODE: "Loaded: damaged barcodes",
}


@click.command()
@with_shop
@json_option
def command(shop: Shop, as_json: bool) -> None:
    """Show what was loaded, and each row that was skipped or looks wrong, with its line.

    With --json, standard output holds the products, and standard error the skipped rows.
    """
    loaded = shop.loaded
    if as_json:
        for product in loaded.catalog.products:
            print_json(product.as_json(), flush=False)
    notes = [note for note in loaded.notes if note.skipped or not as_json]
    click.echo("\n".join([*_listing(notes), str(shop.catalog_path), *summary(loaded)]), err=as_json)


def _listing(every_note: Sequence[Note]) -> Iterator[str]:
    for kind, title in TITLES.items():
        if notes := [note for note in every_note if note.kind is kind]:
            yield click.style(f"{title} ({len(notes):,})", bold=True)
            for note in notes:
                yield f"  line {note.line}{f', code {note.sku}' if note.sku else ''}: {note.text}"
            yield ""


def summary(loaded: Loaded) -> Iterator[str]:
    products = loaded.catalog.products
    priced = sum(product.price is not None for product in products)
    in_stock = sum(product.in_stock for product in products)
    unknown = sum(product.stock is None for product in products)
    skipped = sum(note.skipped for note in loaded.notes)
    doubtful = len({note.line for note in loaded.notes if not note.skipped})
    yield f"  Products  {len(products):,} loaded, {skipped:,} skipped, {doubtful:,} look wrong"
    yield f"  Prices    {priced:,} with a price, {len(products) - priced:,} without"
    yield (
        f"  Stock     {in_stock:,} in stock, {len(products) - in_stock - unknown:,} sold out, "
        f"{unknown:,} unknown"
    )
    yield "  Columns   " + ", ".join(
        f'{field} = "{name}"' for field, name in loaded.columns.items()
    )
    for field in ("unit", "price", "stock"):
        if field not in loaded.columns:
            yield f"  No {field} column is loaded. If there is one, set catalog.columns.{field}."
