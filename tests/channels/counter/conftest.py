"""A small shop, wired as `balcao serve` wires it, but with no WhatsApp behind the outbox."""

import csv
import time

import pytest

from balcao.cli.serve import service_setup
from balcao.shop import Shop
from channels.counter.app import counter_app
from channels.counter.settings import CounterSettings
from channels.counter.site import Site
from channels.delivery.dispatch import dispatch
from channels.health.board import Board
from channels.health.metrics import Metrics
from channels.serving.reload import Reloader
from channels.staff.desk import Desk
from channels.whatsapp import compose

MARKUP = "<img src=x onerror=alert(1)>"
SIZES = (20, 25, 32, 40, 50, 60)
ROWS = [
    ("100", "CIMENTO CP II 50KG", "SC", "38,90", "120", "7891234567895"),
    ("110", "AREIA MEDIA ENSACADA 20KG", "SC", "6,50", "4", ""),
    ("120", "CABO FLEXIVEL 2,5MM AZUL 100M", "RL", "219,00", "7", ""),
    ("121", "CABO FLEXIVEL 2,5MM PRETO 100M", "RL", "219,00", "0", ""),
    ("130", "CHUVEIRO 127V 5500W", "UN", "1089,90", "3", "7899876543215"),
    ("131", "CHUVEIRO 220V 6800W", "UN", "99,90", "5", ""),
    ("140", f"MARTELO {MARKUP}", "<b>", "45,00", "2", ""),
    ("150", "SERROTE 20 POL", "UN", "", "1", ""),
    ("160", "ARRUELA LISA 1/4", "UN", "0,1250", "900", ""),
    *(
        (f"2{mm}", f"JOELHO SOLDAVEL {mm}MM TIGRE", "UN", f"{mm // 10},50", "80", "")
        for mm in SIZES
    ),
    *(
        (f"3{mm}", f"JOELHO SOLDAVEL {mm}MM KRONA", "UN", f"{mm // 10},20", "60", "")
        for mm in SIZES
    ),
]


class Counter:
    markup = MARKUP

    def __init__(self, folder):
        self.export = folder / "catalog.csv"
        self._write(ROWS)
        (folder / "balcao.toml").write_text('[catalog]\nfile = "catalog.csv"\n', encoding="utf-8")
        (folder / "limits.toml").write_text("[discount]\nmax_percent = 5\n", encoding="utf-8")
        self.shop = Shop.open(folder)
        self.assistant, self.records = self.shop.assistant, self.shop.records
        board, source = Board(), service_setup(self.shop, self.shop.settings.serve).source
        self.reloader = Reloader(self.assistant, source, board, Metrics())
        self.desk = Desk(self.assistant, board, self.reloader)

    def app(self, settings=None, **site):
        shop = self.shop
        place = {"host": "127.0.0.1", "state_dir": shop.state_dir} | site
        site = Site(name="Casa do Teste", synonyms_file=shop.own_synonyms_path, **place)
        return counter_app(self.desk, settings or CounterSettings(), site, shop.opener)

    def customer_writes(self, text, *, phone="5511987654321", name="Dona Zefa", hours_ago=0):
        conversation = self.records.customers.identify(phone=phone, name=name).conversation
        self.records.inbox.open_window(conversation, phone, time.time() - hours_ago * 3600)
        turn = self.assistant.reply(conversation, text, channel="whatsapp")
        if turn.reply:
            dispatch(self.records, conversation, turn.ref, turn.reply, compose.reply(turn.reply))
        self.desk.changed()
        return conversation, turn

    def reprice(self, sku, price):
        self._write([(*row[:3], price, *row[4:]) if row[0] == sku else row for row in ROWS])
        self.reloader.reload()

    def _write(self, rows):
        with self.export.open("w", encoding="utf-8", newline="") as file:
            header = ("codigo", "descricao", "unidade", "preco", "estoque", "ean")
            csv.writer(file, delimiter=";").writerows([header, *rows])


@pytest.fixture
def counter(tmp_path):
    counter = Counter(tmp_path)
    yield counter
    counter.shop.close()


@pytest.fixture
async def client(counter, aiohttp_client):
    return await aiohttp_client(counter.app())
