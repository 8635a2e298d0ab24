"""The gate and the sync inside the running service."""

import gc
from contextlib import asynccontextmanager

import aiohttp
from aiohttp import web

from balcao.cli.serve import service_setup
from balcao.shop import Shop
from catalog.product import Product, Row
from channels.health.board import Board
from channels.health.metrics import Metrics
from channels.serving import reload, service
from tests.channels.whatsapp.rig import until
from tests.sources.conftest import ROWS, export_text, repriced, with_first


class Served:
    def __init__(self, started, session):
        self.desk, self._url, self._session = started.desk, started.page_url, session
        self._health_url = started.webhook_url.replace("/webhook", "/healthz")

    def faults(self):
        return [alert.kind for alert in self.desk.status().alerts]

    def price(self):
        return self.desk.assistant.index.product("000").price

    async def get(self, path):
        async with self._session.get(self._url + path) as response:
            return await response.json()

    async def health(self):
        async with self._session.get(self._health_url) as response:
            return (await response.json())["status"]

    async def accept(self, **body):
        async with self._session.post(f"{self._url}/api/catalog/accept", json=body) as response:
            return response.status


@asynccontextmanager
async def serving():
    shop = Shop.open()
    quick = {"port": 0, "webhook_port": 0, "reload_seconds": 0.02}
    setup = service_setup(shop, shop.settings.serve.model_copy(update=quick))
    async with service.running(setup) as started, aiohttp.ClientSession() as session:
        yield Served(started, session)
    shop.close()


async def test_a_hold_outlives_a_restart_and_the_page_can_accept_it(running):
    async with serving() as served:
        running.write(repriced("0.01"))
        await until(lambda: served.faults() == ["catalog_held"])
    async with serving() as served:
        assert (served.price(), await served.health()) == (50, "degraded")
        news = (await served.get("/api/status"))["catalog"]["news"]
        [held] = news["held"]
        assert held["text"] == "Mudaram muito 40 dos 40 preços."
        assert [row["price"] for row in held["examples"][0].values()] == ["50.00", "0.50"]
        assert (await served.accept(version="an earlier one"), served.price()) == (409, 50)
        assert (await served.accept(version=news["offered"]), served.price()) == (200, 0.5)
        assert await served.health() == "ok"


async def test_it_starts_on_a_half_written_file_and_takes_the_whole_one(running):
    running.write(export_text(repriced("1.02"))[:-20])
    async with serving() as served:
        assert (served.price(), served.faults()) == (50, ["catalog_unreadable"])
        causes = (await served.get("/api/status"))["catalog"]["news"]["causes"]
        assert "incompleto" in causes["catalog_unreadable"]
        running.write(repriced("1.02"))
        await until(lambda: (served.price(), served.faults()) == (51, []))


async def test_it_notices_what_the_command_line_confirms(running):
    running.write(with_first(price=500))
    async with serving() as served:
        assert (served.price(), served.faults()) == (None, ["catalog_unconfirmed"])
        running.run("sync", "--confirm", "000")
        await until(lambda: (served.price(), served.faults()) == (500, []))


async def test_a_reload_that_runs_out_of_memory_is_reported_and_retried(running, monkeypatch):
    def exhausted(*_):
        raise MemoryError

    monkeypatch.setattr(reload, "RETRY_SECONDS", 0.05)
    async with serving() as served:
        with monkeypatch.context() as patch:
            patch.setattr(reload, "Index", exhausted)
            running.write(repriced("1.02"))
            await until(lambda: served.faults() == ["catalog_unreadable"])
            assert served.price() == 50
        await until(lambda: (served.price(), served.faults()) == (51, []))


async def test_it_fetches_on_a_timer_and_reports_a_source_that_fails(running, aiohttp_server):
    answer = {"status": 500}

    async def serve(_):
        return web.Response(**answer)

    app = web.Application()
    app.router.add_get("/", serve)
    server = await aiohttp_server(app)
    source = f'source = "{server.make_url("/")}"\nsync_minutes = 0.002'
    running.configure(f'file = "produtos.csv"\n{source}')
    async with serving() as served:
        await until(lambda: served.faults() == ["catalog_sync"])
        assert served.price() == 50
        answer.update(status=200, text=export_text(repriced("1.02")))
        await until(lambda: (served.price(), served.faults()) == (51, []))


def test_memory_stays_flat_over_twenty_reloads(running):
    shop = Shop.open()
    source = service_setup(shop, shop.settings.serve).source
    reloader = reload.Reloader(shop.assistant, source, Board(), Metrics())

    def alive_after(reloads):
        for n in reloads:
            running.write([row._replace(stock=n) for row in ROWS])
            reloader.reload()
            assert shop.assistant.index.product("000").stock == n
        gc.collect()
        return sum(type(thing) in (Row, Product) for thing in gc.get_objects())

    settled = alive_after(range(1, 3))
    assert len(ROWS) < alive_after(range(3, 23)) <= settled
    shop.close()
