"""What a customer was shown, found by reference or phone number."""

from aiohttp import web
from pydantic import Field

from channels.counter.exchange import Form
from channels.counter.routing import query
from channels.counter.shapes import JsonObject, offer_json
from channels.desk import Desk
from records.offers import Filter


class Wanted(Form):
    q: str = Field(default="", max_length=200)  # empty for the latest of all
    limit: int = Field(default=20, ge=1, le=2000)


class Shown:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._records = desk.assistant.records

    def routes(self) -> list[web.RouteDef]:
        return [query("/api/shown", Wanted, self._find)]

    def _find(self, wanted: Wanted) -> JsonObject:
        offers = self._records.offers.find(self._filter(wanted.q), wanted.limit + 1)
        return {
            "offers": [offer_json(offer, self._desk) for offer in offers[: wanted.limit]],
            "more": len(offers) > wanted.limit,
        }

    def _filter(self, typed: str) -> Filter:
        if not typed:
            return Filter()
        if self._records.offers.get(typed):
            return Filter(ref=typed)
        return Filter(conversations=self._records.customers.conversations(typed))
