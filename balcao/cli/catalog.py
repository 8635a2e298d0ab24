"""`balcao catalog`: what was loaded, and each row that was skipped or looks wrong."""

from collections.abc import Iterator, Sequence

import click

from balcao.cli.options import json_option, print_json, with_shop_and_state
from balcao.shop import Shop
from catalog.product import Row
from catalog.reading.faults import Note, NoteKind, Place
from catalog.reading.load import Loaded, load_catalog
from catalog.sources.feed import Review
from catalog.sources.gate import ProductChange
from sales.outliers import absurd_prices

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
    NoteKind.NO_PARENT: "Skipped: variations without their parent",
    NoteKind.PARENT: "Skipped: parents of variations",
    NoteKind.OTHER_SHEET: "Skipped: other sheets",
    NoteKind.NOT_A_PRODUCT: "Skipped: not products",
    NoteKind.HIDDEN: "Loaded: hidden rows",
    NoteKind.BAD_PRICE: "Loaded: unusable prices",
    NoteKind.TINY_PRICE: "Loaded: prices of one centavo or less",
    NoteKind.SAME_NAME: "Loaded: the same name at two prices",
    NoteKind.BAD_STOCK: "Loaded: unusable stock",
    NoteKind.NEGATIVE_STOCK: "Loaded: negative stock",
    NoteKind.DAMAGED_BARCODE: "Loaded: damaged barcodes",
}


@click.command()
@with_shop_and_state
@json_option
def command(shop: Shop, as_json: bool) -> None:
    """Show what was loaded, and each row that was skipped or looks wrong, with its line.

    With --json, standard output holds the products, and standard error the skipped rows.
    A shop's catalogue is shown as customers get it; any other file as it is.
    """
    if shop.uses_own_source:
        if shop.review.error:
            raise shop.review.error
        loaded, warnings = Loaded.of(shop.review.export), [*verdict(shop.review)]
    else:
        loaded, warnings = load_catalog(shop.catalog_path, shop.settings.catalog), []
    if as_json:
        for product in loaded.catalog.products:
            print_json(product.as_json(), flush=False)
    notes = [note for note in loaded.notes if note.skipped or not as_json]
    absurd = () if as_json else _absurd(loaded)
    lines = [*_listing(notes), *absurd, *warnings, shop.feed.name, *summary(loaded)]
    click.echo("\n".join(lines), err=as_json)


def verdict(review: Review) -> Iterator[str]:
    """Yield what the gate holds back, and how to accept it."""
    for objection in review.held:
        yield click.style(f"Held: {objection}", bold=True)
        yield from map(_change, objection.examples)
    if review.held:
        yield "The last good catalogue is used. If the export is right: balcao sync --accept\n"
    if review.unconfirmed:
        title = f"To confirm, and served with no price ({len(review.unconfirmed):,})"
        yield click.style(title, bold=True)
        yield from map(_change, review.unconfirmed)
        yield "Accept one with `balcao sync --confirm CODE`, or all with `balcao sync --accept`.\n"


def _change(change: ProductChange) -> str:
    first = change.before or change.after
    assert first

    def stated(row: Row | None) -> str:
        if row is None:
            return "absent"
        name = "" if row.description == first.description else f"{row.description}, "
        price = "no price" if row.price is None else f"{row.price:f} {row.unit}".strip()
        return name + price + ("" if row.stock is None else f", stock {row.stock.normalize():f}")

    return f"  code {first.sku}, {first.description}: {' -> '.join(map(stated, change))}"


def _listing(every_note: Sequence[Note]) -> Iterator[str]:
    for kind, title in TITLES.items():
        if notes := [note for note in every_note if note.kind is kind]:
            yield click.style(f"{title} ({len(notes):,})", bold=True)
            for note in notes:
                code = f", code {note.sku}" if note.sku else ""
                yield f"  {Place(note.sheet, note.line)}{code}: {note.text}"
            yield ""


def _absurd(loaded: Loaded) -> Iterator[str]:
    if outliers := absurd_prices(loaded.catalog):
        yield click.style(f"Loaded: absurd prices, never quoted ({len(outliers):,})", bold=True)
        for row, beside in outliers:
            sibling = f"{beside.price:f} for {beside.description}"
            yield f"  code {row.sku}: {row.price:f} for {row.description}, beside {sibling}"
        yield ""


def summary(loaded: Loaded) -> Iterator[str]:
    products = loaded.catalog.products
    priced = sum(product.price is not None for product in products)
    in_stock = sum(product.in_stock for product in products)
    unknown = sum(product.stock is None for product in products)
    skipped = sum(note.skipped for note in loaded.notes)
    doubtful = len({(note.sheet, note.line) for note in loaded.notes if not note.skipped})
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
