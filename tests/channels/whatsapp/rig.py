"""The real service on loopback, with a small made-up catalogue and the stand-in for Meta."""

import asyncio
import os
import re
import sys
import time
from contextlib import AsyncExitStack, asynccontextmanager

from balcao.cli.serve import service_setup
from balcao.settings import Settings
from balcao.shop import Shop
from channels.serving.service import running
from tests.channels.whatsapp.standin import PHONE_ID, SECRET, TOKEN, VERIFY, text

ANA, BETO, STAFF = "5511987654321", "5521976543210", "5531965432109"
PATIENCE = 30

ROWS = {
    "101": ("CIMENTO CP II 50KG", "SC", "36,90", 80),
    "102": ("MARTELO UNHA 27MM", "UN", "42,50", 6),
    "103": ("TRENA 5M", "UN", "19,90", 0),
    "104": ("SERROTE *PRO* 20 POL", "UN", "55,00", 3),
    "105": ("ALICATE UNIVERSAL 8 POL", "UN", "38,00", 9),
    "106": ("ENXADA LARGA COM CABO", "UN", "61,00", 4),
} | {
    str(200 + size): (f"JOELHO SOLDAVEL {size}MM", "UN", f"{size // 10},35", 50)
    for size in (20, 25, 32, 40, 50, 60)
}


def export(rows):
    lines = [";".join(map(str, (sku, *row))) for sku, row in rows.items()]
    return "\n".join(["codigo;descricao;unidade;preco;estoque", *lines, ""])


async def until(condition):
    """Return the condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        await asyncio.sleep(0.005)
    return value


class Rig:
    def __init__(self, folder, meta):
        self.meta = meta
        self.folder = folder
        self.catalog = folder / "produtos.csv"
        self.catalog.write_text(export(ROWS), encoding="utf-8")
        self._stack = AsyncExitStack()

    async def start(self, shop_folder=None, **sections):
        whatsapp = {
            "token": TOKEN,
            "app_secret": SECRET,
            "verify_token": VERIFY,
            "phone_id": PHONE_ID,
            "api_url": f"{self.meta.url}/v26.0",
            "burst_seconds": 0,
            "retry_seconds": 0.01,
            "turns_per_minute": 600,
        }
        sections["whatsapp"] = whatsapp | sections.get("whatsapp", {})
        defaults = {"serve": {"port": 0, "webhook_port": 0, "reload_seconds": 0.02}}
        defaults["records"] = {"sync_to_disk": False}
        settings = Settings.model_validate(defaults | sections)
        self.shop = Shop(shop_folder, settings, self.catalog, self.folder / "state")
        self._stack.callback(self.shop.close)
        setup = service_setup(self.shop, settings.serve)
        self.service = await self._stack.enter_async_context(running(setup))
        self.desk, self.records = self.service.desk, self.shop.records
        self.meta.webhook_url = self.service.webhook_url

    async def stop(self):
        await self._stack.aclose()

    async def settle(self):
        """Wait until no conversation has work left, so that a missing reply means none."""
        channel = self.service.channel
        await channel.tend()
        await until(lambda: not len(channel.responder.lanes) + len(channel.courier.lanes))

    async def send(self, *messages, **value):
        """Deliver messages, and return everything that the service sent because of them."""
        before = len(self.meta.sent)
        assert await self.meta.deliver(*messages, **value) == 200
        await self.settle()
        return self.meta.sent[before:]

    async def ask(self, words, sender=ANA):
        [reply] = [sent for sent in await self.send(text(sender, words)) if sent.to == sender]
        return reply

    async def get(self, url, **options):
        async with self.meta.session.get(url, **options) as response:
            return response.status, await response.text()

    def key(self, who=ANA):
        return self.records.customers.conversations(who)[0]

    def reasons(self):
        return [conversation.reason for conversation in self.desk.waiting()]

    def faults(self):
        return [alert.kind for alert in self.desk.status().alerts]

    def says(self, key):
        return self.shop.assistant.wording.say(key)


@asynccontextmanager
async def serving(meta, folder, *options, environment=None):
    """Run `balcao serve` as its own process, and yield it once it listens."""
    with (folder / "serve.log").open("ab") as log:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-m", "balcao", "serve", "--port", "0", "--webhook-port", "0"),
            *("--state", str(folder / "state"), *options),
            env=os.environ | (meta.environment if environment is None else environment),
            cwd=folder,
            stdout=asyncio.subprocess.PIPE,
            stderr=log,
        )
    try:
        urls = []
        while len(urls) < 2:
            line = await process.stdout.readline()
            assert line, (folder / "serve.log").read_text(encoding="utf-8")
            urls += re.findall(r"http://\S+", line.decode())
        process.page_url, meta.webhook_url = urls
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
