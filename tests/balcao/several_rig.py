"""Several small shops served in this process, each with its own stand-in for Meta."""

import asyncio
from contextlib import AsyncExitStack
from unittest.mock import patch

import aiohttp
import orjson

from balcao.cli.serve import service_setup
from balcao.several import SeveralShops, by_name
from channels.counter.passwords import StaffPasswords
from tests.channels.whatsapp import standin
from tests.channels.whatsapp.rig import ANA, export, until
from tests.channels.whatsapp.standin import TOKEN, change, envelope, signature, text


class Branch:
    """A shop's folder. `mark` is in all that is its own: products, secrets and login."""

    def __init__(self, folder, meta, phone_id, mark, price):
        self.folder, self.meta, self.phone_id, self.mark = folder, meta, phone_id, mark
        self.name, self.price, self.secret = folder.name, price, f"app-{mark}"
        self.login = {"name": "dono", "password": f"senha da {mark}"}
        folder.mkdir(parents=True)
        self.export = folder / "produtos.csv"
        rows = {f"{mark}1": (f"MARTELO UNHA {mark.upper()}", "UN", price, 50)}
        self.export.write_text(export(rows), encoding="utf-8")
        self.configure()
        (folder / "state").mkdir()
        with patch("channels.counter.passwords._COST", 2):
            StaffPasswords(folder / "state").store(**self.login)

    def configure(self, **changes):
        whatsapp = {
            "token": TOKEN,
            "app_secret": self.secret,
            "verify_token": f"verify-{self.mark}",
            "phone_id": self.phone_id,
            "api_url": f"{self.meta.url}/v26.0",
            "burst_seconds": 0,
        } | changes
        lines = [
            f'shop.name = "Casa {self.mark}"',
            'catalog.file = "produtos.csv"',
            "records.sync_to_disk = false",
            "serve.reload_seconds = 0.02",
            *(f"whatsapp.{key} = {value!r}" for key, value in whatsapp.items()),
        ]
        (self.folder / "balcao.toml").write_text("\n".join(lines), encoding="utf-8")

    def message(self, words, sender=ANA):
        item = text(sender, words)
        self.meta.windows[sender] = int(item["timestamp"])
        return change(phone_id=self.phone_id, messages=[item])


class Chain:
    def __init__(self, root):
        self.root, self.branches, self.stack = root, [], AsyncExitStack()

    async def add(self, name, mark, price):
        phone_id = str(7001 + len(self.branches))
        with patch.object(standin, "PHONE_ID", phone_id):
            meta = await self.stack.enter_async_context(standin.Meta())
        self.branches.append(Branch(self.root / name, meta, phone_id, mark, price))
        return self.branches[-1]

    async def start(self):
        folders = by_name([branch.folder for branch in self.branches])
        self.shops = SeveralShops(folders, {"port": 0, "webhook_port": 0}, service_setup)
        self.arcade, serving = self.shops.arcade, asyncio.create_task(self.shops.serve())
        await until(lambda: self.arcade.ready.is_set() or serving.done())
        if serving.done():
            serving.result()
        self.stack.push_async_callback(lambda: serving)
        self.stack.callback(self.shops.stop)
        self.stranger = await self.browser()

    async def browser(self, *branches):
        """Return a browser that is logged in at these shops."""
        session = aiohttp.ClientSession(cookie_jar=aiohttp.CookieJar(unsafe=True))
        await self.stack.enter_async_context(session)
        for branch in branches:
            async with session.post(self.url(branch, "/api/login"), json=branch.login) as response:
                assert response.status == 200
        return session

    def url(self, branch, path):
        return f"{self.arcade.page_url}/{branch.name}{path}"

    def keeper(self, branch):
        return self.shops.keepers[branch.name]

    async def get(self, url, session=None, **options):
        async with (session or self.stranger).get(url, **options) as response:
            return response.status, await response.text()

    async def post(self, secret, *changes):
        raw = orjson.dumps(envelope(list(changes)))
        headers = {"X-Hub-Signature-256": signature(raw, secret)}
        async with self.stranger.post(self.arcade.webhook_url, data=raw, headers=headers) as answer:
            return answer.status

    async def ask(self, branch, words, sender=ANA):
        before = len(branch.meta.sent)
        assert await self.post(branch.secret, branch.message(words, sender)) == 200
        return (await until(lambda: branch.meta.sent[before:]))[0]

    def heard(self, branch):
        """Count the messages that a shop ever stored, answered or not."""
        registry = self.keeper(branch).service.metrics.registry
        return registry.get_sample_value("balcao_updates_total", {"kind": "message"}) or 0
