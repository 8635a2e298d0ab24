from playwright.sync_api import expect


def products(page, name="Produtos"):
    return page.get_by_role("list", name=name).get_by_role("listitem")


def open_lookup(page):
    page.goto("/")
    box = page.get_by_label("Buscar produto")
    expect(box).to_be_focused()
    return box


def test_results_come_while_typing_and_a_size_is_never_guessed(page):
    open_lookup(page)
    expect(page.get_by_text("Catálogo exportado")).to_be_visible()
    page.keyboard.type("chuv")
    expect(products(page)).to_have_count(2)
    shower = products(page).filter(has_text="Cód. 130")
    for fact in ("R$ 1.089,90", "/ UN", "3 em estoque", "Tensão 127 V"):
        expect(shower).to_contain_text(fact)

    page.keyboard.press("Escape")
    page.keyboard.type("joelho 3")
    expect(page.get_by_text("Não encontrei “joelho 3”")).to_be_visible()
    expect(products(page)).to_have_count(0)
    expect(products(page, "Parecidos").first).to_contain_text("Outra medida")


def test_chips_narrow_even_an_unfinished_word(page):
    open_lookup(page).fill("joelh")
    chips = page.get_by_label("Filtros")
    chips.get_by_role("button", name="Krona").click()
    expect(products(page)).to_have_count(6)
    chips.get_by_role("button", name="32 mm").click()
    expect(products(page)).to_contain_text(["Cód. 332"])
    chips.get_by_role("button", name="Krona", pressed=True).click()
    expect(products(page)).to_have_count(2)


def test_the_keyboard_pages_through_and_fills_a_quote(page):
    open_lookup(page).fill("joelho")
    expect(products(page)).to_have_count(8)
    for _ in range(9):
        page.keyboard.press("ArrowDown")
    expect(products(page)).to_have_count(12)
    name = products(page).nth(8).get_by_role("heading").inner_text()
    page.keyboard.press("Enter")
    page.keyboard.press("Alt+2")
    expect(products(page, "Itens")).to_contain_text([name])


def test_each_scan_replaces_the_last_wherever_the_focus_is(page, counter):
    box = open_lookup(page)
    page.keyboard.type("7891234567895\n")
    expect(products(page)).to_contain_text(["Cimento"])
    page.keyboard.type("7899876543215\n")
    expect(products(page)).to_contain_text(["Chuveiro"])
    box.blur()
    page.keyboard.type("7891234567895\n")
    expect(products(page)).to_contain_text(["38,90"])

    counter.reprice("100", "41,00")
    expect(products(page)).to_contain_text(["41,00"])


def test_a_slow_answer_never_replaces_a_newer_one(page):
    box, slow = open_lookup(page), []
    page.route("**/api/lookup?q=cimento*", lambda route: slow.append(route))
    with page.expect_request("**/api/lookup?q=cimento*"):
        box.fill("cimento")
    box.fill("areia")
    expect(products(page)).to_contain_text(["Areia"])

    slow[0].fulfill(response=slow[0].fetch())
    page.wait_for_timeout(200)
    assert "Areia" in products(page).inner_text()


def test_a_failed_search_says_so_and_can_be_retried(page):
    box = open_lookup(page)
    page.route("**/api/lookup*", lambda route: route.abort(), times=1)
    box.fill("cimento")
    expect(page.get_by_role("alert")).to_contain_text("Sem resposta do servidor")
    page.get_by_role("button", name="Tentar de novo").click()
    expect(products(page)).to_have_count(1)
