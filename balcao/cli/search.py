"""`balcao search`: the rows that answer a query."""

import gc
from time import perf_counter

import click

from balcao.cli.options import input_lines, json_option, print_json, with_shop
from balcao.shop import Shop
from catalog.product import Product
from index.output import result_json
from index.results import PAGE, Order, Result

_OPTIONS_SHOWN = 6
_FACETS_SHOWN = 3


def _line(product: Product) -> str:
    price = "no price" if product.price is None else f"R$ {product.listed_price}"
    stock = "unknown" if product.stock is None else format(product.stock.normalize(), "f")
    unit = f" ({product.unit})" if product.unit else ""
    return f"  {product.sku}  {product.name}  {price}{unit}  stock {stock}"


def _print_result(result: Result, took_ms: float) -> None:
    first, last = result.offset + 1, result.offset + len(result.hits)
    shown = f"{first} to {last} of {result.total}" if result.hits else f"{result.total} matches"
    click.secho(f"{result.query}: {shown} ({took_ms:.2f} ms)", bold=True)
    for product in result.hits:
        click.echo(_line(product))
    if result.unconfirmed:
        click.echo(f"These rows do not confirm: {', '.join(result.unconfirmed)}")
    for facet in result.facets[:_FACETS_SHOWN]:
        options = (f"{value} ({count})" for value, count in facet.options[:_OPTIONS_SHOWN])
        click.echo(f"By {facet.kind.replace('_', ' ')}: {', '.join(options)}")
    if result.suggestions:
        near = result.suggestions[0]
        click.echo(
            f'Suggestions, not matches ({near.reason.replace("_", " ")}, for "{near.instead_of}"):'
        )
        for near in result.suggestions:
            click.echo(_line(near.product))


@click.command()
@click.argument("query")
@click.option(
    "--sort",
    type=click.Choice([order.value for order in Order]),
    default=Order.RELEVANCE.value,
    show_default=True,
    help="The order, over all matches.",
)
@click.option("--page", type=click.IntRange(min=1), default=1, help="Which page of eight rows.")
@click.option("--explain", is_flag=True, help="Show how the query was read and why rows matched.")
@with_shop
@json_option
def command(shop: Shop, as_json: bool, query: str, sort: str, page: int, explain: bool) -> None:
    """Find products. With - as QUERY, read one query a line."""
    index, order = shop.index, Order(sort)
    gc.freeze()  # keeps the index out of the collector's pauses
    for text in input_lines() if query == "-" else [query]:
        started = perf_counter()
        result = index.search(text, order=order, offset=(page - 1) * PAGE)
        took_ms = (perf_counter() - started) * 1000
        reasons = index.explain(text) if explain else []
        if as_json:
            print_json(result_json(result, took_ms) | ({"explain": reasons} if explain else {}))
        else:
            _print_result(result, took_ms)
            for reason in reasons:
                click.secho(f"  {reason}", dim=True)
