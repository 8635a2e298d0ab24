"""`balcao orders`: list orders, move them on, and print them."""

import io
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING

import click

from balcao.cli.options import json_option, print_json, with_shop_and_state
from balcao.cli.records import existing_records
from balcao.shop import Shop
from records.order_export import order_json, write_orders_csv
from sales.life import Status
from sales.sale import Sale
from units.amounts import read_money

if TYPE_CHECKING:
    from channels.staff.orders import OrderDesk

BY = "command line"
_FILE = click.Path(path_type=Path, dir_okay=False)
_status_option = click.option(
    "--status",
    "statuses",
    multiple=True,
    type=click.Choice([status.value for status in Status]),
    help="Only those in this status. Repeatable. Default: every order that was placed.",
)


@click.group()
def command() -> None:
    """Orders and stored quotes. REF is the order's reference, or that of a reply about it.

    A WhatsApp customer is told of each change, by the running service.
    """


@command.command("list")
@_status_option
@json_option
@with_shop_and_state
def list_orders(shop: Shop, statuses: tuple[str, ...], as_json: bool) -> None:
    """List the orders, the last changed first."""
    found = _chosen(shop, statuses)
    for sale in found:
        _show(sale, shop, as_json)
    if not (found or as_json):
        click.echo("No orders.")


@command.command()
@click.argument("ref")
@click.option("--freight", metavar="REAIS", help="The fee, for a place that terms.toml lacks.")
@json_option
@with_shop_and_state
def confirm(shop: Shop, ref: str, freight: str | None, as_json: bool) -> None:
    """Confirm an order, and give its Pix code."""
    sale = _desk(shop).confirm(ref, by=BY, freight=None if freight is None else _reais(freight))
    _show(sale, shop, as_json)
    if sale.due_pix and not as_json:
        click.echo(sale.due_pix)


@command.command()
@click.argument("ref")
@json_option
@with_shop_and_state
def paid(shop: Shop, ref: str, as_json: bool) -> None:
    """Mark an order as paid, once you have seen the money."""
    _show(_desk(shop).mark_paid(ref, by=BY), shop, as_json)


@command.command()
@click.argument("ref")
@json_option
@with_shop_and_state
def delivered(shop: Shop, ref: str, as_json: bool) -> None:
    """Mark an order as delivered or fetched."""
    _show(_desk(shop).mark_delivered(ref, by=BY), shop, as_json)


@command.command()
@click.argument("ref")
@json_option
@with_shop_and_state
def cancel(shop: Shop, ref: str, as_json: bool) -> None:
    """Cancel an order or a quote."""
    _show(_desk(shop).cancel(ref, by=BY), shop, as_json)


@command.command()
@click.argument("ref")
@click.option("-o", "--output", type=_FILE, required=True, help="The file to write.")
@json_option
@with_shop_and_state
def pdf(shop: Shop, ref: str, output: Path, as_json: bool) -> None:
    """Write a quote or an order as a PDF."""
    desk = _desk(shop)
    output.write_bytes(desk.pdf(ref))
    _show(desk.get(ref), shop, as_json)


@command.command()
@click.option("-o", "--output", type=_FILE, required=True, help="The file to write.")
@_status_option
@with_shop_and_state
def export(shop: Shop, output: Path, statuses: tuple[str, ...]) -> None:
    """Write the orders as a CSV for the ERP, with a row for each line."""
    found, text = _chosen(shop, statuses), io.StringIO()
    write_orders_csv(reversed(found), shop.records.customers, text, shop.settings.hours.zone)
    output.write_bytes(text.getvalue().encode("utf-8-sig"))
    click.echo(f"Orders written to {output}: {len(found)}")


def _chosen(shop: Shop, statuses: tuple[str, ...]) -> list[Sale]:
    found = existing_records(shop).orders.listed([*map(Status, statuses)] or list(Status))
    return [sale for sale in found if sale.lines and (statuses or sale.is_order)]


def _desk(shop: Shop) -> "OrderDesk":
    from channels.staff.orders import OrderDesk

    existing_records(shop)
    return OrderDesk(shop.assistant)


def _reais(typed: str) -> Decimal:
    money = read_money(typed)
    if money is None or money.is_percent or "-" in typed:
        raise click.BadParameter(
            f"{typed!r} is not an amount such as 45,50", param_hint="--freight"
        )
    return money.value


def _show(sale: Sale, shop: Shop, as_json: bool) -> None:
    if as_json:
        print_json(order_json(sale, shop.settings.hours.zone))
        return
    checkout, payable = sale.checkout, sale.amounts.payable
    amount = f"{sale.amounts.net:.2f} + freight" if payable is None else f"{payable:.2f}"
    about = (checkout.name, checkout.payment, checkout.handover, checkout.destination)
    click.echo(f"{sale.ref}  {sale.status:<9}  {amount:>10}  {' | '.join(filter(None, about))}")
