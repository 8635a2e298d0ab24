"""Making a quote, and finding what was shown."""

import re

from playwright.sync_api import expect

from records.offers import Filter


def test_a_pasted_list_is_settled_recorded_copied_and_printed(page, counter):
    page.goto("/#orcamento")
    page.get_by_label("Cole a lista").fill(
        "10 sacos de cimento\n5 areia\n4 joelho 25\n150 metros de cabo flexível 2,5\n2 trator"
    )
    page.keyboard.press("Control+Enter")
    _, sand, elbow, cable, tractor = (page.locator(".line").nth(at) for at in range(5))
    expect(tractor).to_contain_text("Não encontrado")
    sand.get_by_label("Quantidade").fill("5")
    page.keyboard.press("Enter")
    expect(sand).to_contain_text("Só 4 em estoque")
    expect(elbow).to_contain_text("Presumido")
    elbow.get_by_label("Quantidade").fill("4")
    elbow.get_by_role("button", name="Trocar").click()
    elbow.get_by_role("button", name="Krona").click()
    expect(elbow).to_contain_text("R$ 8,80")

    # 150 metres are not 150 rolls, whichever roll the clerk picks.
    expect(cable.get_by_label("Quantidade")).to_have_value("")
    cable.get_by_role("button", name="Trocar").click()
    page.keyboard.type("cabo pret")
    cable.get_by_role("button", name="preto").click()
    expect(cable).to_contain_text("Cód. 121")
    expect(cable).to_contain_text("Informe a quantidade em RL")
    page.keyboard.type("1,5\n")
    expect(page.locator(".totals")).to_contain_text(re.compile(r"Total parcialR\$\s758,80"))

    page.reload()
    page.get_by_role("button", name="Registrar orçamento").click()
    page.get_by_role("button", name="Copiar para o WhatsApp").click()
    expect(page.get_by_text("É só colar")).to_be_visible()
    ref = page.locator(".sheet h2 a").inner_text()
    [offer] = counter.records.offers.find(Filter(conversations=["counter"]), 5)
    assert page.evaluate("navigator.clipboard.readText()") == offer.text
    assert (str(offer.quote.total), offer.quote.partial) == ("758.80", True)

    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_be_hidden()
    expect(page.get_by_role("button")).to_have_count(0)
    expect(page.locator(".sheet")).to_contain_text("758,80")
    expect(page.locator(".sheet")).to_contain_text("trator")

    # The next customer's product starts another quote, and the last one can be reopened.
    page.emulate_media(media="screen")
    page.goto("/#busca?martelo")
    page.get_by_role("button", name="Pôr no orçamento").click()
    page.get_by_role("link", name="Abrir", exact=True).click()
    expect(page.locator(".line")).to_have_count(1)
    page.route("**/api/order/edit", lambda route: route.abort())
    page.get_by_label("Quantidade").fill("9")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Sem resposta do servidor")).to_be_visible()
    expect(page.get_by_label("Quantidade")).to_have_value("1")
    page.goto(f"/#orcamento?{ref}")
    expect(page.locator(".sheet")).to_contain_text("758,80")


def test_a_dispute_is_settled_by_reference_or_phone(page, counter):
    _, turn = counter.customer_writes("quanto é o cimento?")
    counter.customer_writes("tem areia?", phone="5521912345678", name="Outro")
    counter.reprice("100", "42,50")
    page.goto("/#registros")
    record = page.locator(".offer-record")
    expect(record).to_have_count(2)

    for typed in (turn.ref.lower(), "(11) 8765-4321"):
        page.get_by_label("Referência ou telefone").fill("nada")
        expect(page.get_by_text("Nenhum registro")).to_be_visible()
        page.get_by_label("Referência ou telefone").fill(typed)
        expect(record).to_have_count(1)
    assert record.locator(".answer").text_content() == turn.reply
    expect(record.locator("time")).to_have_text(re.compile(r"\d\d/\d\d/\d{4} às \d\d:\d\d:\d\d"))
    expect(record).to_contain_text("Na fila de envio")
    expect(record.locator("td")).to_contain_text(["38,90", "42,50"])

    page.emulate_media(media="print")
    expect(page.get_by_text("Consultado em")).to_be_visible()
    expect(page.get_by_label("Referência ou telefone")).to_be_hidden()
