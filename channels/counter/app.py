"""The counter page as one aiohttp application."""

from __future__ import annotations

from typing import TYPE_CHECKING

from aiohttp import web

from channels.counter.settings import CounterSettings
from channels.counter.site import Site

if TYPE_CHECKING:
    from channels.desk import Desk


class LoginRequiredError(ValueError):
    """The page would be within reach of strangers or of real customers, and has no login."""


def counter_app(desk: Desk, settings: CounterSettings, site: Site) -> web.Application:
    return web.Application()
