"""The real service, the stand-in for Meta, and a clerk in a browser."""

import re
from contextlib import AsyncExitStack

import pytest
from playwright.sync_api import expect

from tests.channels.whatsapp.rig import ANA, Rig, serving, until
from tests.channels.whatsapp.standin import PASSWORD, Meta, text
from tests.channels.whatsapp.test_orders import SETTINGS
from tests.orders.conftest import CLOSE, pdf_text
from tests.sales.samples import TERMS_TOML

AMOUNT = re.compile(r"R\$\s812,45")  # 22 sacks at 36,90, less 3% for Pix, and 25 of freight


class Store:
    def __init__(self, folder):
        self.folder, self.stack = folder, AsyncExitStack()
        (folder / "balcao.toml").write_text(SETTINGS, encoding="utf-8")
        (folder / "terms.toml").write_text(TERMS_TOML, encoding="utf-8")

    async def open(self):
        """Take an order, be killed, and start again."""
        meta = self.meta = await self.stack.enter_async_context(Meta())
        Rig(self.folder, meta)
        posted = [text(ANA, words) for words in ("20 sacos de cimento", CLOSE, "sim")]
        async with serving(meta, self.folder):
            for count, item in enumerate(posted, 1):
                assert await meta.deliver(item) == 200
                await self.sent(count)
        process = await self.stack.enter_async_context(serving(meta, self.folder))
        assert await meta.deliver(*posted) == 200
        return process.page_url.rstrip("/")

    async def sent(self, count):
        await until(lambda: len(self.meta.sent) >= count)
        return [sent.text for sent in self.meta.sent]


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path)


@pytest.fixture
def address(store, run):
    try:
        yield run(store.open())
    finally:
        run(store.stack.aclose())


def test_an_order_goes_from_the_first_message_to_paid_with_one_amount(page, store, run):
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto("/#pedidos")
    page.get_by_label("Senha", exact=True).fill(PASSWORD)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Ana Lima").click()
    expect(page.locator(".orders .grand-total")).to_contain_text("740,86")

    page.get_by_role("button", name="Editar").click()
    page.get_by_label("Quantidade").fill("22")
    page.get_by_role("button", name="Salvar e avisar").click()
    expect(page.locator(".orders .grand-total")).to_have_text(AMOUNT)
    page.get_by_role("button", name="Confirmar pedido").dblclick()
    *_, edited, confirmation, code = run(store.sent(6))
    assert AMOUNT.search(edited) and AMOUNT.search(confirmation) and "5406812.45" in code

    page.get_by_role("button", name="Copiar o Pix").click()
    expect(page.get_by_text("Pix copiado")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == code
    with page.expect_download() as download:
        page.get_by_role("link", name="PDF para imprimir").click()
    printed = pdf_text(download.value.path().read_bytes())
    assert AMOUNT.search(printed) and code in printed

    page.get_by_role("button", name="Marcar como pago").click()
    expect(page.locator(".orders .who")).to_contain_text("Pago")
    assert "Recebemos o pagamento" in run(store.sent(7))[-1]
    labels = [sent.body["biz_opaque_callback_data"].partition("#")[0] for sent in store.meta.sent]
    assert len(labels) == len(set(labels)) == 7
    page.get_by_role("link", name="Abrir a conversa").click()
    expect(page.get_by_label("Histórico")).to_contain_text(AMOUNT)
