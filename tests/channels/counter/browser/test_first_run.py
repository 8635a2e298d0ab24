"""An owner's first minutes, against `balcao serve` as its own process."""

import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.channels.counter.browser.test_page import SPILLS_SIDEWAYS

# As an ERP's report comes: Windows' encoding, a title, a cost, and two prices to choose from.
EXPORT = """\
RELATÓRIO DE PRODUTOS;;;;;;
Emitido em 25/12/2026;;;;;;
Cód.;Descrição;Un.;Custo médio;Preço atacado;Preço varejo;Saldo
000100;CIMENTO CP II 50KG - VOTORAN;SC;27,31;35,00;38,90;1.200
000110;AREIA MEDIA ENSAC. 20KG;SC;3,10;5,80;6,50;400
000120;JOELHO 90 SOLD. 25MM C/50 - KRONA;UN;0,31;0,70;0,90;5.000
000130;CX D'AGUA 1000L <b>FORTLEV</b>;UN;700,00;990,00;1.049,90;3
"""


@pytest.fixture
def address(tmp_path):
    command = [sys.executable, "-m", "balcao", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield next(url for line in process.stdout for url in re.findall(r"http://\S+", line))
        finally:
            process.terminate()


def test_from_an_empty_folder_to_a_quote_with_freight(page, tmp_path):
    def click(name, role="button"):
        page.get_by_role(role, name=name).click()

    def type_in(**fields):
        for label, text in fields.items():
            page.get_by_label(label, exact=True).fill(text)

    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/")
    click("Usar a minha loja", "link")
    export = {"name": "produtos.csv", "mimeType": "text/csv", "buffer": EXPORT.encode("cp1252")}
    page.get_by_label("Arquivo de produtos").set_input_files(export)
    expect(page.get_by_role("region", name="Primeiras linhas")).to_contain_text("<b>FORTLEV")
    expect(page.locator(".first-run")).not_to_contain_text("27,31")
    page.get_by_label("Preço de venda").select_option(label="E: Preço atacado")
    expect(page.locator(".first-run .items")).to_contain_text("35,00")
    page.get_by_label("Preço de venda").select_option(label="F: Preço varejo")
    expect(page.locator(".first-run .items")).to_contain_text("38,90")
    assert not page.evaluate(SPILLS_SIDEWAYS)
    click("Continuar")
    type_in(**{"Nome da loja": "Casa do Tijolo", "Seu nome": "João"})
    type_in(**dict.fromkeys(["Senha", "Repita a senha"], "prumo e nível"))
    click("Abrir a minha loja")
    expect(page.get_by_role("heading", name="Casa do Tijolo está no Balcão")).to_be_visible()

    click("Mais")
    page.get_by_role("link", name="Ajustes", exact=True).click()
    click("Entrega", "link")
    click("Adicionar região")
    type_in(**{"Bairros ou cidades": "Centro, Vila Nova", "Frete": "vinte"})
    click("Salvar")
    expect(page.get_by_label("Frete", exact=True)).to_have_accessible_description(
        re.compile("Não entendi “vinte”")
    )
    type_in(Frete="R$\u00a025,5")
    click("Salvar")
    expect(page.get_by_text("Alterado por João")).to_be_visible()
    assert not page.evaluate(SPILLS_SIDEWAYS)

    page.goto("/#testar")
    for message in ("10 sacos de cimento", "quanto fica com entrega no Centro?"):
        page.get_by_label("Mensagem do cliente").fill(message)
        page.keyboard.press("Enter")
        expect(page.get_by_role("log")).to_contain_text("389,00")
    expect(page.get_by_role("log")).to_contain_text("414,50")
    assert "fee = 25.5" in (tmp_path / "terms.toml").read_text(encoding="utf-8")
