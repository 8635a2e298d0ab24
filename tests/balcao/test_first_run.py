"""From the demo to the owner's own shop, by each source, and a newer list after that."""

import time

import pytest
from aiohttp import web
from yarl import URL

from balcao import shop as shops
from balcao.shop import Shop, first_folder
from catalog.reading import source
from catalog.tables import SHIPPED_SYNONYMS
from tests.balcao.office_rig import EXPORT, served
from tests.sources.standin import CLIENT, CODE, SECRET, Bling

NAMES = {"shop": "Casa do Tijolo", "name": "João", "password": "prumo e nível"}


@pytest.fixture
def empty(tmp_path, monkeypatch):
    """An empty current folder, and a demo of one row, which is quick to load."""
    demo, empty = tmp_path / "demo", tmp_path / "empty"
    demo.mkdir()
    empty.mkdir()
    (demo / "balcao.toml").write_text('[catalog]\nfile = "demo.csv"\n')
    (demo / "demo.csv").write_text("sku;description;price\n1;SERROTE;30,00\n")
    monkeypatch.setattr(shops, "DEMO", demo)
    monkeypatch.chdir(empty)
    return empty


@pytest.fixture
async def owner(empty):
    async with served(Shop.open()) as visitor:
        yield visitor


async def prices(owner):
    return sorted(hit["price"] for hit in (await owner.get("search", q="cimento"))["hits"])


async def test_an_upload_becomes_the_shop_and_a_later_one_updates_it(owner, empty):
    last_week = int(time.time()) - 7 * 86400
    draft = await owner.upload(EXPORT.encode("cp1252"), name="../../x.py", modified=last_week)
    assert (draft["products"], draft["chosen"]["price"]) == (5, "E")
    assert "27,31" not in str(draft)
    faults = await owner.post("source/use", 400, draft=draft["id"], shop=" ", password="curta")
    assert set(faults["fields"]) == {"shop", "password"}
    assert list(empty.iterdir()) == []

    await owner.post("source/use", draft=draft["id"], **NAMES)
    session = await owner.get("session")
    assert (session["shop"], session["clerk"], session["demo"]) == ("Casa do Tijolo", "joão", False)
    assert await prices(owner) == ["36.90", "38.90"]
    again = Shop.open()
    assert (again.folder, again.settings.catalog.columns.price) == (empty, "Preço de venda")
    assert again.catalog_path == empty / "exportacao" / "produtos.csv"
    assert again.catalog_path.stat().st_mtime == last_week

    for export, price in ((EXPORT, "39,90"), (EXPORT.replace("Preço de venda", "Valor"), "40,90")):
        newer = await owner.upload(export.replace("38,90", price).encode())
        await owner.post("source/use", draft=newer["id"])
        assert (await prices(owner))[1] == price.replace(",", ".")


async def test_a_list_with_no_headings_waits_for_the_owner_to_confirm_its_columns(owner):
    draft = await owner.upload(EXPORT.partition("\n")[2].encode())
    assert "não tem linha de títulos" in draft["error"]
    await owner.post("source/use", 400, draft=draft["id"], **NAMES)

    columns = {"sku": "A", "description": "B", "price": "E", "stock": ""}
    assert (await owner.post("source/columns", draft=draft["id"], columns=columns))["products"] == 5
    await owner.post("source/use", draft=draft["id"], **NAMES)
    assert await prices(owner) == ["36.90", "38.90"]


async def test_a_doubtful_decimal_mark_is_the_owners_to_choose(owner):
    draft = await owner.upload(b"codigo;descricao;preco\n1;CIMENTO CP II 50KG;38.900\n")
    assert (draft["products"], draft["doubts"]) == (0, ["decimal"])
    await owner.post("source/columns", draft=draft["id"], columns={}, decimal="point")
    await owner.post("source/use", draft=draft["id"], **NAMES)
    assert [float(price) for price in await prices(owner)] == [38.9]


async def test_set_up_is_guarded_and_bounded(owner, empty, monkeypatch):
    async def endless():
        for _ in range(20):
            yield b"x" * 100

    export = {"data": EXPORT.encode(), "params": {"name": "a.csv"}}
    for headers, status in (
        ({"Origin": "http://other.test"}, 403),
        ({"X-Forwarded-For": "someone"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ):
        await owner.call("POST", "source/upload", status, headers=headers, **export)
    assert "não é uma planilha" in (await owner.upload(b"%PDF-1.7", 400))["error"]
    assert "https://" in (await owner.post("source/address", 400, address="lista.csv"))["error"]
    await owner.post("source/use", 409, draft="none", **NAMES)
    assert "demonstração" in (await owner.save("loja", {}, 409))["error"]
    monkeypatch.setattr(source, "MAX_FILE_BYTES", 1000)
    for too_large in (b"x" * 1001, endless()):
        assert "passa de" in (await owner.upload(too_large, 400))["error"]
    assert list(empty.iterdir()) == []


async def test_a_link_becomes_the_source(owner, aiohttp_server):
    async def sheet(_):
        return web.Response(body=EXPORT.encode())

    app = web.Application()
    app.router.add_get("/chave-secreta.csv", sheet)
    address = str((await aiohttp_server(app)).make_url("/chave-secreta.csv"))
    draft = await owner.post("source/address", address=f" {address}\u200b")
    await owner.post("source/use", draft=draft["id"], **NAMES)

    assert await prices(owner) == ["36.90", "38.90"]
    assert Shop.open().settings.catalog.source == address
    assert "chave-secreta" not in str(await owner.get("source"))


async def test_bling_is_authorised_read_and_becomes_the_source(empty, aiohttp_server, monkeypatch):
    bling = Bling()
    bling.add(1, "CIMENTO CP II 50KG", 38.9)
    monkeypatch.setenv("BLING_API_URL", str((await aiohttp_server(bling.app)).make_url("")))
    async with served(Shop.open()) as owner:
        sent_to = await owner.post("source/bling", client_id=CLIENT, client_secret=SECRET)
        state = URL(sent_to["url"]).query["state"]
        await owner.post("source/bling/read", 409, draft="another state", code=CODE)
        await owner.post("source/use", 409, draft=state, **NAMES)
        draft = await owner.post("source/bling/read", draft=state, code=CODE)
        while not (draft["ready"] or draft["error"]):
            draft = (await owner.get("source"))["bling"]
        await owner.post("source/use", draft=state, **NAMES)

        assert [float(price) for price in await prices(owner)] == [38.9]
        assert bling.grants == 1
    assert Shop.open().settings.bling.client_secret.get_secret_value() == SECRET


def test_from_the_checkout_the_shop_is_kept_apart_from_the_code(monkeypatch):
    monkeypatch.chdir(SHIPPED_SYNONYMS.parent)
    folder = first_folder()
    assert not folder.is_relative_to(SHIPPED_SYNONYMS.parent)
    assert Shop.open().is_demo
    folder.mkdir()
    (folder / "balcao.toml").write_text('[catalog]\nfile = "a.csv"\n')
    assert Shop.open().folder == folder
