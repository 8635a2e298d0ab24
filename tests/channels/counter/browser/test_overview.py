"""Painel and Catálogo, and what must hold on a page that stays open."""

from playwright.sync_api import expect


def is_saving(response):
    """The list may show a decision before its catalogue is served. The answer comes after."""
    return response.request.method != "GET"


def test_the_dashboard_leads_to_a_price_that_is_fixed_and_undone(page, counter):
    counter.customer_writes("tem serrote?")
    page.goto("/#painel")
    expect(page.locator(".columns li").last).to_have_text("1hoje")
    page.get_by_role("link", name="1 produto sem preço").click()
    page.get_by_role("button", name="Corrigir preço").click()
    with page.expect_response(is_saving):
        page.keyboard.type("R$ 1.045,90\n")
    expect(page.get_by_text("Nada pendente")).to_be_visible()
    assert "1.045,90" in counter.customer_writes("tem serrote?")[1].reply

    page.get_by_role("button", name="Resolvidos").click()
    with page.expect_response(is_saving):
        page.locator(".worry").get_by_role("button", name="Desfazer").click()
    expect(page.locator(".worry")).to_contain_text("Desfeito")
    assert counter.assistant.index.product("150").price is None


def test_keys_work_after_a_chip_and_never_pick_from_an_older_search(page):
    page.goto("/#busca?joelho")
    page.get_by_label("Filtros").get_by_role("button", name="Krona").click()
    expect(page.locator(".product")).to_have_count(6)
    page.keyboard.press("ArrowDown")
    expect(page.locator(".product.selected")).to_contain_text("Krona")

    page.route("**/api/lookup*", lambda route: None)  # the next answer never comes
    page.get_by_label("Buscar produto").fill("cimento")
    page.keyboard.press("ArrowDown")
    assert page.locator(".product.selected").count() == 0


def test_records_follow_prices_and_print_whole(page, counter):
    for _ in range(21):
        counter.customer_writes("tem cimento?")
    page.goto("/#registros?11987654321")
    records = page.locator(".offer-record")
    expect(records).to_have_count(20)
    counter.reprice("100", "42,50")
    expect(records.first).to_contain_text("42,50")
    page.evaluate("() => { window.print = () => {} }")
    page.get_by_role("button", name="Imprimir").click()
    expect(records).to_have_count(21)


def test_back_on_a_phone_returns_to_the_list(page, counter):
    counter.customer_writes("quero falar com um atendente")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/#conversas")
    page.locator(".entry").first.click()
    expect(page.get_by_label("Voltar à lista")).to_be_visible()
    page.go_back()
    expect(page.locator(".entry").first).to_be_visible()
