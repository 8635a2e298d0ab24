"""Product search: the public route, and the page's own, which adds chips and paging."""

from time import perf_counter

from aiohttp import web
from pydantic import ConfigDict, Field, Json

from catalog.product import Kind
from channels.counter.exchange import RequestForm
from channels.counter.routing import query
from channels.counter.shapes import JsonObject, found_json
from channels.staff.desk import Desk
from index.chips import ChipSearch
from index.output import result_json
from index.results import Order

LONGEST_QUERY = 1000
MOST_FACETS = 6


class LookupForm(RequestForm):
    # A trailing space tells the search that the last word is finished.
    model_config = ConfigDict(str_strip_whitespace=False)

    q: str = Field(max_length=LONGEST_QUERY)


class PageSearch(LookupForm):
    chips: Json[dict[Kind, str]] | None = None
    typing: bool = False
    order: Order = Order.RELEVANCE
    offset: int = Field(default=0, ge=0, le=1_000_000)


class Lookup:
    def __init__(self, desk: Desk) -> None:
        self._assistant = desk.assistant

    def routes(self) -> list[web.RouteDef]:
        return [
            query("/api/search", LookupForm, self._search),
            query("/api/lookup", PageSearch, self._look_up),
        ]

    def _search(self, asked: LookupForm) -> object:
        started = perf_counter()
        result = self._assistant.index.search(asked.q)
        return result_json(result, (perf_counter() - started) * 1000)

    def _look_up(self, asked: PageSearch) -> JsonObject:
        search = ChipSearch(self._assistant.index, asked.q, asked.order, typing=asked.typing)
        chips = asked.chips or {}
        result = search.narrowed(chips, asked.offset)
        facets = [search.recounted(facet, chips) for facet in result.facets[:MOST_FACETS]]
        return found_json(result) | {"facets": facets}
