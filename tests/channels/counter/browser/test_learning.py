"""The test chat, and the gaps that it leaves."""

from playwright.sync_api import expect


def say(page, text):
    turns = page.locator(".evidence")
    before = turns.count()
    page.get_by_label("Mensagem do cliente").fill(text)
    page.keyboard.press("Enter")
    expect(turns).to_have_count(before + 1)
    return page.locator(".turn").last


def test_each_reply_shows_its_rows_and_verdict_and_staff_can_answer(page, counter):
    page.goto("/#testar")
    evidence = say(page, "quanto é o cimento?").get_by_label("Base da resposta")
    for fact in ("Conferida", "Cód. 100", "38,90"):
        expect(evidence).to_contain_text(fact)

    say(page, "quero falar com um atendente")
    (waiting,) = counter.desk.waiting()
    counter.desk.reply(waiting.id, "Aqui é o Beto.")
    expect(page.get_by_role("log")).to_contain_text("Aqui é o Beto.")


def test_the_chat_obeys_pilot_and_pause(page, counter):
    counter.desk.set_pilot(True)
    page.goto("/#testar")
    turn = say(page, "tem cimento?")
    expect(turn).to_contain_text("Esperando aprovação")
    counter.desk.approve(counter.records.held.pending()[0].ref)
    expect(turn).not_to_contain_text("Esperando aprovação")

    counter.desk.set_paused(True)
    expect(page.get_by_text("Assistente pausado")).to_be_visible()
    page.keyboard.type("tem areia?\n")
    expect(turn).to_contain_text("está pausado")
    assert [waiting.reason for waiting in counter.desk.waiting()] == ["paused"]


def test_a_gap_is_ranked_and_closed_by_a_synonym(page, counter):
    for text in ("tem telha?", "tem zuzubalo?", "vocês têm zuzubalo?"):
        counter.customer_writes(text)
    page.goto("/#faltas")
    gaps = page.locator(".gap")
    expect(gaps).to_contain_text(["zuzubalo", "telha"])
    expect(gaps.first).to_contain_text("2×")
    expect(page.get_by_role("button", name="Não temos")).to_contain_text("3")

    gaps.first.get_by_role("button").click()
    dialog = page.get_by_role("dialog")
    page.keyboard.type("trator")
    expect(dialog).to_contain_text("Nenhum produto do catálogo")
    expect(dialog.get_by_role("button", name="Ensinar")).to_be_disabled()
    dialog.get_by_label("No catálogo está como").fill("chuveiro")
    expect(dialog.get_by_role("listitem")).to_have_count(2)
    assert counter.assistant.index.search("zuzubalo").total == 0

    dialog.get_by_role("button", name="Ensinar").click()
    expect(gaps.first).to_contain_text("Agora encontra")
    assert set(counter.customer_writes("tem zuzubalo?")[1].shown) == {"130", "131"}
