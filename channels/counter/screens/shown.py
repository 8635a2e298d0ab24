"""What a customer was shown, found by reference or phone number."""

import re
from dataclasses import asdict
from decimal import Decimal

from aiohttp import web
from pydantic import Field

from catalog.product import to_centavos
from channels.counter.exchange import RequestForm
from channels.counter.routing import query
from channels.counter.shapes import JsonObject, offer_json
from channels.staff.desk import Desk
from records.offers import Filter, Offer
from records.shown import ShownProduct
from sales.sale import COUNTER

_MONEY = re.compile(r"R\$\s*(\d[\d.,]*)")


class ShownFilter(RequestForm):
    q: str = Field(default="", max_length=200)  # empty for the latest of all
    limit: int = Field(default=20, ge=1, le=2000)


class Shown:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._records = desk.assistant.records

    def routes(self) -> list[web.RouteDef]:
        return [query("/api/shown", ShownFilter, self._find)]

    def _find(self, wanted: ShownFilter) -> JsonObject:
        offers = self._records.offers.find(self._filter(wanted.q), wanted.limit + 1)
        return {
            "offers": [self._record(offer) for offer in offers[: wanted.limit]],
            "more": len(offers) > wanted.limit,
        }

    def _record(self, offer: Offer) -> JsonObject:
        is_clerks = offer.channel == COUNTER and not offer.question
        return offer_json(offer, self._desk) | {
            "author": "staff" if is_clerks else offer.author,
            "products": [
                asdict(then) | {"price": _told(then, offer), "now": self._now(then.sku, offer)}
                for then in offer.products
            ],
        }

    def _now(self, sku: str, offer: Offer) -> JsonObject | None:
        """The price that the same reply would state today."""
        assistant = self._desk.assistant
        if (product := assistant.index.product(sku)) is None:
            return None
        is_quoted = offer.quote and any(line.sku == sku for line in offer.quote.lines)
        price = product.price if is_quoted else product.listed_price
        return {"price": None if assistant.is_absurd(product) else price, "unit": product.unit}

    def _filter(self, typed: str) -> Filter:
        if not typed:
            return Filter()
        if self._records.offers.get(typed):
            return Filter(ref=typed)
        return Filter(conversations=self._records.customers.conversations(typed))


def _told(product: ShownProduct, offer: Offer) -> Decimal | None:
    """The record keeps the ERP's price even where the reply withheld or rounded it."""
    for line in offer.quote.lines if offer.quote else ():
        if line.sku == product.sku:
            return line.price
    if product.price is None:
        return None
    listed = to_centavos(product.price)
    stated = {re.sub(r"\D", "", figure) for figure in _MONEY.findall(offer.text)}
    return listed if offer.erased or f"{listed:f}".replace(".", "") in stated else None
