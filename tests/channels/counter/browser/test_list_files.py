import pytest
from playwright.sync_api import expect

from balcao.cli.serve import service_setup
from tests.channels.files.made import xlsx


@pytest.fixture
def counter(counter):
    """The page as `serve` puts it together."""
    setup = service_setup(counter.shop, counter.shop.settings.serve)
    counter.app = lambda: setup.page(counter.desk)
    return counter


def test_a_file_fills_the_paste_box_or_says_why_not(page):
    def choose(data):
        file = {"name": "lista.xlsx", "mimeType": "application/octet-stream", "buffer": data}
        page.get_by_label("Arquivo com a lista").set_input_files(file)

    page.goto("/#orcamento")
    choose(xlsx([["Produto", "Qtd"], ["Cimento", 10], ["Joelho 25", 4]]))
    expect(page.get_by_label("Cole a lista")).to_have_value("10 Cimento\n4 Joelho 25")
    page.get_by_role("button", name="Ler a lista").click()
    expect(page.locator(".line")).to_have_count(2)
    choose(b"Prezados, segue o meu curriculo.")
    expect(page.get_by_role("alert")).to_contain_text("Não achei uma lista")
