from playwright.sync_api import expect


def test_a_swap_keeps_the_quantity_only_in_the_same_unit(page, counter):
    key, _ = counter.customer_writes("3 joelho 25 tigre\n2 sacos de cimento")
    ref = counter.records.orders.open(key).ref
    page.goto(f"/#pedidos?{ref}")
    page.get_by_role("button", name="Editar").click()
    for line, words, other in (("Joelho", "joelho 25", "Krona"), ("Cimento", "cabo", "Azul")):
        page.get_by_role("button", name=f"Trocar: {line}").click()
        page.get_by_label("Buscar produto:").fill(words)
        page.locator("button.option", has_text=other).click()
    page.get_by_role("button", name="Salvar e avisar").click()
    expect(page.get_by_text("Confira a quantidade de “Cabo")).to_be_visible()
    page.get_by_label("Quantidade: Cabo").fill("1")
    page.get_by_role("button", name="Salvar e avisar").click()
    expect(page.locator(".orders .grand-total")).to_contain_text("225,60")
    lines = counter.records.orders.get(ref).priced
    assert [(line.sku, line.quantity) for line in lines] == [("325", 3), ("120", 1)]


def test_staff_see_the_customers_note_as_text(page, counter):
    counter.customer_writes("2 sacos de cimento")
    key, _ = counter.customer_writes("quem vai receber é minha sogra <b>Neide</b>")
    page.goto(f"/#pedidos?{counter.records.orders.open(key).ref}")
    expect(page.locator(".orders dd", has_text="minha sogra <b>Neide</b>")).to_be_visible()
