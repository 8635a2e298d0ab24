"""A shop of forty made-up products. Every `start` is a new process as far as the gate can tell."""

import os
import time
from decimal import Decimal

import pytest
from click.testing import CliRunner

from balcao.cli import cli
from balcao.shop import Shop
from catalog.product import Row

COST = "777.77"  # no price and no time looks like it
NOUNS = ("MARTELO", "SERROTE", "TRENA", "ALICATE", "ENXADA")
ROWS = [Row(f"{n:03}", f"{NOUNS[n % 5]} MOD{n}", "UN", Decimal(50 + 10 * n), 5) for n in range(40)]


def export_text(rows):
    lines = (
        f"{r.sku};{r.description};{r.unit};{r.price or 0:.2f};{r.stock};{COST}\n" for r in rows
    )
    return "codigo;descricao;unidade;preco;estoque;custo\n" + "".join(lines)


def repriced(factor, rows=ROWS):
    return [row._replace(price=row.price * Decimal(factor)) for row in rows]


def with_first(rows=ROWS, **fields):
    return [rows[0]._replace(**fields), *rows[1:]]


class Place:
    def __init__(self, folder):
        self.folder, self.export = folder, folder / "produtos.csv"
        self.configure('file = "produtos.csv"')

    def configure(self, catalog):
        (self.folder / "balcao.toml").write_text(f"[catalog]\n{catalog}\n", encoding="utf-8")

    def write(self, rows, days_old=0):
        self.export.write_text(rows if isinstance(rows, str) else export_text(rows), "utf-8")
        if days_old:
            os.utime(self.export, (time.time() - days_old * 86400,) * 2)

    @property
    def feed(self):
        return Shop.open(self.folder).feed

    def start(self, rows=None, **options):
        if rows is not None:
            self.write(rows, **options)
        return self.feed.review()

    def run(self, *arguments, status=0):
        result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def stored(self):
        files = (path for path in (self.folder / "state").rglob("*") if path.is_file())
        return "".join(path.read_text("utf-8") for path in files)


@pytest.fixture
def place(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Place(tmp_path)


@pytest.fixture
def running(place):
    """The shop, once it has served `ROWS`."""
    place.start(ROWS)
    return place
