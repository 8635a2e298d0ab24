"""Offers as JSON objects and as spreadsheet rows."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from datetime import tzinfo
from decimal import Decimal
from typing import TextIO

from catalog.product import stock_json
from records.customers import Customer
from records.offers import Offer
from records.shown import ShownAs, ShownProduct

_FORMULA_STARTS = ("=", "+", "-", "@")
# A reader set to another separator takes our quotes for text, and starts a cell after any of these.
_CELL_BREAK = re.compile(r"(?<=[,;\t\r\n])")
_OFFER_COLUMNS = (
    "ref",
    "at",
    "customer",
    "customer_name",
    "channel",
    "author",
    "outcome",
    "delivery",
    "question",
    "text",
    "erased",
    "catalog_version",
)
_PRODUCT_COLUMNS = ("role", "sku", "name", "unit", "price", "stock", "attributes")
COLUMNS = (*_OFFER_COLUMNS, *_PRODUCT_COLUMNS, "quantity", "line_total", "quote_total")


@dataclass(frozen=True, slots=True)
class OfferStatement:
    """An offer, with who received it and whether it arrived."""

    offer: Offer
    customer: Customer | None
    delivery: str

    @property
    def who(self) -> str:
        known = self.customer and (self.customer.phone or self.customer.bsuid)
        return known or self.offer.conversation

    def as_json(self, zone: tzinfo | None) -> dict[str, object]:
        fields = asdict(self.offer)
        del fields["extra"]
        for product in fields["products"]:
            product["stock"] = stock_json(product["stock"])
        return fields | {
            "at": self.offer.at.astimezone(zone).isoformat(timespec="seconds"),
            "customer": self.who,
            "customer_name": self.customer.name if self.customer else "",
            "delivery": self.delivery,
        }


def neutral(text: str) -> str:
    """Return text that a spreadsheet shows and does not run, wherever it splits the line."""
    first, *others = _CELL_BREAK.split(text)
    lead = "'" if _would_run(first) or text.startswith(("\t", "\r")) else ""
    return lead + first + "".join(f"'{part}" if _would_run(part) else part for part in others)


def _would_run(cell: str) -> bool:
    visible = (char for char in cell if char != '"' and unicodedata.category(char)[0] not in "CZ")
    return unicodedata.normalize("NFKC", next(visible, "")).startswith(_FORMULA_STARTS)


def write_csv(statements: Iterable[OfferStatement], out: TextIO, zone: tzinfo | None) -> int:
    """Write a row for each product of each offer, as a Brazilian Excel reads it."""
    writer = csv.DictWriter(out, COLUMNS, delimiter=";", quoting=csv.QUOTE_ALL)
    writer.writeheader()
    count = 0
    for statement in statements:
        count += 1
        fields = statement.as_json(zone)
        shared = {column: fields[column] for column in _OFFER_COLUMNS}
        for product in list(_product_cells(statement.offer)) or [{}]:
            writer.writerow({column: cell(value) for column, value in (shared | product).items()})
    return count


def _product_cells(offer: Offer) -> Iterator[dict[str, object]]:
    products = {product.sku: product for product in offer.products}
    lines = offer.quote.lines if offer.quote else ()
    quoted = {line.sku for line in lines}
    for product in offer.products:
        if product.sku not in quoted:
            yield _cells(product)
    for line in lines:
        product = products.get(line.sku) or ShownProduct(line.sku, line.name, unit=line.unit)
        yield _cells(product) | {
            "role": ShownAs.QUOTED,
            "price": line.price,
            "quantity": line.quantity,
            "line_total": line.total,
            "quote_total": offer.quote and offer.quote.total,
        }


def _cells(product: ShownProduct) -> dict[str, object]:
    attributes = " | ".join(f"{kind}: {text}" for kind, text in product.attributes.items())
    cells = {column: getattr(product, column) for column in _PRODUCT_COLUMNS}
    return cells | {"attributes": attributes}


def cell(value: object) -> str:
    if isinstance(value, Decimal):
        return format(value, "f").replace(".", ",")
    if isinstance(value, bool):
        return "yes" if value else ""
    return "" if value is None else neutral(str(value).replace("\0", ""))
