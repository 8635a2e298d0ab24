"""`balcao serve` in this process, on a small shop, with an owner's requests to its page."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp

from balcao.cli.serve import service_setup
from balcao.keeper import Keeper

EXPORT = """\
Código;Descrição;Un;Preço de custo;Preço de venda;Estoque
100;CIMENTO CP II 50KG VOTORAN;SC;27,31;38,90;120
101;CIMENTO CP II 50KG CAUE;SC;27,32;36,90;80
200;TIJOLO 8 FUROS 9X19X19;MIL;610,00;890,00;12
300;CABO FLEXIVEL 2,5MM AZUL;RL;150,00;219,00;7
400;CAIXA D AGUA 1000L;UN;300,00;459,00;3
"""
PATIENCE_SECONDS = 30


async def until(condition):
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not condition():
            await asyncio.sleep(0.01)


class Visitor:
    def __init__(self, keeper, session):
        self.keeper, self.session = keeper, session

    async def call(self, method, path, status=200, **options):
        url = f"{self.keeper.service.page_url}/api/{path}"
        async with self.session.request(method, url, **options) as response:
            body = await response.json()
            assert response.status == status, body
        await until(lambda: self.keeper.is_settled)
        return body

    async def get(self, path, status=200, **query):
        return await self.call("GET", path, status, params=query)

    async def post(self, path, status=200, **body):
        return await self.call("POST", path, status, json=body)

    async def upload(self, data, status=200, **query):
        options = {"data": data, "params": {"name": "lista.csv"} | query}
        return await self.call("POST", "source/upload", status, **options)

    async def form(self, section):
        return await self.get("settings/form", section=section)

    async def save(self, section, values, status=200):
        version = (await self.form(section))["version"]
        filled = {"section": section, "version": version, "values": values}
        return await self.post("settings/form", status, **filled)

    async def asks(self, text, conversation="a"):
        return (await self.post("try", conversation=conversation, text=text))["reply"]


@asynccontextmanager
async def visiting(keeper):
    # Each request on a connection of its own, since a rebuilt service closes the open ones.
    async with aiohttp.ClientSession(
        cookie_jar=aiohttp.CookieJar(unsafe=True), connector=aiohttp.TCPConnector(force_close=True)
    ) as session:
        yield Visitor(keeper, session)


@asynccontextmanager
async def served(shop, **listen):
    started = asyncio.Event()
    keeper = Keeper(shop, {"port": 0} | listen, service_setup, lambda *_: started.set())
    serving = asyncio.create_task(keeper.serve())
    await until(lambda: started.is_set() or serving.done())
    try:
        async with visiting(keeper) as visitor:
            yield visitor
    finally:
        keeper.stop()
        await serving
