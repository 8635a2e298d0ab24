"""The counter page as one aiohttp application."""

from collections.abc import Callable, Iterable
from pathlib import Path

from aiohttp import web

from channels.counter.exchange import answer
from channels.counter.guards import add_security_headers, errors_as_json, own_site_only
from channels.counter.login import Door, Login
from channels.counter.screens.catalogue import Catalogue
from channels.counter.screens.dashboard import Dashboard
from channels.counter.screens.gaps import GapsScreen
from channels.counter.screens.inbox import InboxScreen
from channels.counter.screens.list_files import ListFiles
from channels.counter.screens.lookup import Lookup
from channels.counter.screens.orders import OrdersScreen
from channels.counter.screens.quotes import Quotes
from channels.counter.screens.rehearsal import Rehearsal
from channels.counter.screens.shown import Shown
from channels.counter.screens.status import StatusScreen
from channels.counter.screens.teaching import Teaching
from channels.counter.settings import CounterSettings
from channels.counter.site import Site
from channels.files.opener import Opener
from channels.staff.desk import Desk

STATIC = Path(__file__).with_name("static")
LARGEST_BODY = 256 * 1024

# Stated here, because Windows' registry may call a script plain text, and browsers then refuse it.
_CONTENT_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
}


def counter_app(
    desk: Desk,
    settings: CounterSettings,
    site: Site,
    opener: Opener,
    door: Door | None = None,
    owners_routes: Callable[[Login], Iterable[web.RouteDef]] = lambda login: (),
) -> web.Application:
    """Raises LoginRequiredError if the page needs a staff login and none is set."""
    login = Login(settings, site, door)
    status = StatusScreen(desk, login, site)
    catalogue = Catalogue(desk, login, site)
    app = web.Application(
        middlewares=[errors_as_json, own_site_only(settings), login.staff_only],
        client_max_size=LARGEST_BODY,
    )
    for part in (
        login,
        status,
        Lookup(desk),
        Quotes(desk),
        ListFiles(desk.assistant, opener),
        OrdersScreen(desk, login, site.synonyms_file.parent),
        Shown(desk),
        InboxScreen(desk, login),
        GapsScreen(desk),
        Teaching(desk, site.synonyms_file),
        Rehearsal(desk, demo=site.demo),
        catalogue,
        Dashboard(desk, login, catalogue),
    ):
        app.add_routes(part.routes())
    app.add_routes(owners_routes(login))
    app.add_routes([web.get("/healthz", _health), _file("/", STATIC / "index.html")])
    app.add_routes(
        _file(f"/static/{path.relative_to(STATIC).as_posix()}", path)
        for path in STATIC.rglob("*.*")
        if path.suffix in _CONTENT_TYPES
    )
    app.on_response_prepare.append(add_security_headers)
    app.on_shutdown.append(status.close_sockets)
    return app


def _file(url: str, path: Path) -> web.RouteDef:
    """A route for each file, so that no part of a URL ever becomes a path."""

    async def handle(_: web.Request) -> web.FileResponse:
        return web.FileResponse(path, headers={"Content-Type": _CONTENT_TYPES[path.suffix]})

    return web.get(url, handle)


async def _health(_: web.Request) -> web.Response:
    return answer({"status": "ok"})
