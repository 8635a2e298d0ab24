"""The test chat, and the gaps that it leaves."""

from playwright.sync_api import expect


def say(page, text):
    turns = page.locator(".evidence")
    before = turns.count()
    page.get_by_label("Mensagem do cliente").fill(text)
    page.keyboard.press("Enter")
    expect(turns).to_have_count(before + 1)
    return page.locator(".turn").last


def test_each_reply_shows_its_rows_and_verdict_and_a_quote_is_a_table(page):
    page.goto("/#testar")
    evidence = say(page, "quanto é o cimento?").get_by_label("Base da resposta")
    for fact in ("Conferida", "Cód. 100", "38,90"):
        expect(evidence).to_contain_text(fact)

    turn = say(page, "10 sacos de cimento\n2 sacos de areia")
    expect(turn.locator(".line-total")).to_contain_text(["389,00", "13,00"])
    expect(turn.locator(".reply-total b")).to_contain_text("402,00")
    expect(say(page, "quero falar com um atendente")).to_contain_text("ninguém foi chamado")


def test_a_gap_is_ranked_and_closed_by_a_synonym(page, counter):
    for at, text in enumerate(("tem telha?", "tem betoneira?", "vocês têm betoneira?")):
        counter.customer_writes(text, phone=f"551191234567{at}")
    page.goto("/#faltas")
    gaps = page.locator(".gap")
    expect(gaps).to_contain_text(["betoneira", "telha"])
    expect(gaps.first).to_contain_text("2×")
    expect(page.get_by_role("button", name="Não temos")).to_contain_text("3")

    gaps.first.get_by_role("button").click()
    dialog = page.get_by_role("dialog")
    page.keyboard.type("trator")
    expect(dialog).to_contain_text("Nenhum produto do catálogo")
    expect(dialog.get_by_role("button", name="Ensinar")).to_be_disabled()
    dialog.get_by_label("No catálogo está como").fill("chuveiro")
    expect(dialog.get_by_role("listitem")).to_have_count(2)
    assert counter.assistant.index.search("betoneira").total == 0

    dialog.get_by_role("button", name="Ensinar").click()
    expect(gaps.first).to_contain_text("Agora encontra")
    assert set(counter.customer_writes("tem betoneira?")[1].shown) == {"130", "131"}

    page.get_by_role("button", name="Esquecer betoneira").click()
    gaps.first.get_by_role("button").click()
    page.go_back()
    expect(dialog).to_be_hidden()
    expect(gaps.first).to_be_visible()
