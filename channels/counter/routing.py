"""Turns a plain function of a form into a route, so that the screens' code never touches HTTP."""

import asyncio
from collections.abc import Callable

from aiohttp import web

from channels.counter.exchange import SomeForm, answer, read_body, read_query


def query(path: str, form: type[SomeForm], work: Callable[[SomeForm], object]) -> web.RouteDef:
    async def handle(request: web.Request) -> web.Response:
        # Searches and SQLite block, and the webhook shares this event loop.
        return answer(await asyncio.to_thread(work, read_query(request, form)))

    return web.get(path, handle)


def action(path: str, form: type[SomeForm], work: Callable[[SomeForm], object]) -> web.RouteDef:
    async def handle(request: web.Request) -> web.Response:
        return answer(await asyncio.to_thread(work, await read_body(request, form)))

    return web.post(path, handle)
