"""Product search: the public route, and the page's own, which adds chips and paging."""

from dataclasses import replace
from time import perf_counter

from aiohttp import web
from pydantic import ConfigDict, Field, Json

from catalog.product import Kind
from channels.counter.exchange import Form
from channels.counter.routing import query
from channels.counter.shapes import JsonObject, found_json
from channels.desk import Desk
from index.facets import find_facets, has_option
from index.output import result_json
from index.results import PAGE, Order, Result

LONGEST_QUERY = 1000
MOST_FACETS = 6


class Search(Form):
    # A trailing space tells the search that the last word is finished.
    model_config = ConfigDict(str_strip_whitespace=False)

    q: str = Field(max_length=LONGEST_QUERY)


class PageSearch(Search):
    chips: Json[dict[Kind, str]] | None = None
    typing: bool = False
    order: Order = Order.RELEVANCE
    offset: int = Field(default=0, ge=0, le=1_000_000)


class Lookup:
    def __init__(self, desk: Desk) -> None:
        self._assistant = desk.assistant

    def routes(self) -> list[web.RouteDef]:
        return [
            query("/api/search", Search, self._search),
            query("/api/lookup", PageSearch, self._look_up),
        ]

    def _search(self, asked: Search) -> object:
        started = perf_counter()
        result = self._assistant.index.search(asked.q)
        return result_json(result, (perf_counter() - started) * 1000)

    def _look_up(self, asked: PageSearch) -> JsonObject:
        result = self._assistant.index.search(
            asked.q, order=asked.order, offset=asked.offset, typing=asked.typing
        )
        if asked.chips:
            result = _narrowed(result, asked.chips)
        return found_json(result) | {"facets": result.facets[:MOST_FACETS]}


def _narrowed(result: Result, chips: dict[Kind, str]) -> Result:
    """Filter the matches and do not search again, so that a chip gives the count that it shows."""
    kept = [
        product
        for product in result.every_match()
        if all(has_option(product, kind, text) for kind, text in chips.items())
    ]
    hits = tuple(kept[result.offset : result.offset + PAGE])
    return replace(result, total=len(kept), hits=hits, find_facets=lambda: find_facets(kept))
