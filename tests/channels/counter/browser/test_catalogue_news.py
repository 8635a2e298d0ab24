from playwright.sync_api import expect


def test_a_price_that_jumped_is_shown_and_can_be_confirmed(page, counter):
    page.goto("/")
    counter.reprice("100", "3890,00")
    page.get_by_role("button", name="Conferir").click()
    expect(page.get_by_role("dialog")).to_contain_text("R$ 38,90 / SCR$ 3.890,00 / SC")
    assert counter.assistant.index.product("100").price is None

    page.get_by_role("button", name="Confirmar").click()
    expect(page.get_by_role("button", name="Conferir")).to_have_count(0)
    assert counter.assistant.index.product("100").price == 3890
