from playwright.sync_api import expect

from records.outbox import State

COUNT_NOTES = """
window.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { window.notes++; start.call(this, when); };
"""


def press(page, name):
    page.get_by_role("button", name=name).click()


def test_a_waiting_customer_rings_and_is_served_and_handed_back(page, counter):
    page.add_init_script(COUNT_NOTES)
    page.goto("/")
    page.get_by_role("link", name="Conversas").click()
    expect(page.get_by_text("Ninguém esperando")).to_be_visible()
    assert page.evaluate("notes") == 0

    counter.customer_writes("10 sacos de cimento\n2 chuveiro 220v")
    conversation, _ = counter.customer_writes("quero falar com um atendente")
    expect(page).to_have_title("(1) Balcão")
    assert page.evaluate("notes") > 0
    press(page, "Dona Zefa")
    expect(page.locator(".who")).to_contain_text("Pediu")
    expect(page.get_by_text("Último orçamento")).to_contain_text("588,80")

    press(page, "Assumir")
    box, history = page.get_by_label("Resposta ao cliente"), page.get_by_label("Histórico")
    expect(box).to_be_focused()
    page.keyboard.type("Bom dia, ")
    counter.customer_writes("tem alguém aí?")
    expect(history).to_contain_text("tem alguém aí?")
    page.keyboard.type("dona Zefa!\n")
    expect(history).to_contain_text("Bom dia, dona Zefa!")
    expect(box).to_have_value("")
    assert counter.desk.history(conversation)[-1].delivery == "queued"

    press(page, "Devolver ao assistente")
    expect(page.get_by_text("Ninguém esperando")).to_be_visible()
    assert counter.customer_writes("tem cimento?")[1].reply


def test_proposals_are_approved_or_refused(page, counter):
    page.goto("/#conversas")
    for name, phone, verdict in (
        ("Ana", "5511911110000", "Aprovar"),
        ("Bia", "5511922220000", "Recusar"),
    ):
        counter.customer_writes("10 sacos de cimento\n2 chuveiro 220v", phone=phone, name=name)
        _, turn = counter.customer_writes("faz 4% de desconto?", phone=phone, name=name)
        press(page, name)
        expect(page.locator(".decision")).to_contain_text("Desconto de 4%")
        press(page, verdict)
        expect(page.locator(".decision")).to_have_count(0)
        decision = counter.records.proposals.get(turn.ref).decision
        assert decision == {"Aprovar": "approved", "Recusar": "refused"}[verdict]


def test_a_closed_window_is_said_and_stops_the_reply(page, counter):
    counter.customer_writes("quero falar com um atendente", hours_ago=25)
    page.goto("/#conversas")
    press(page, "Dona Zefa")
    expect(page.get_by_text("A janela de 24 horas fechou")).to_be_visible()
    expect(page.get_by_label("Resposta ao cliente")).to_be_disabled()


def test_pause_and_pilot(page, counter):
    page.goto("/#conversas")
    page.get_by_label("Modo piloto").click()
    expect(page.locator(".warnings")).to_contain_text("Modo piloto")
    _, turn = counter.customer_writes("tem cimento?")
    assert counter.desk.delivery(turn.ref) == "held"
    _, other = counter.customer_writes("tem areia?", phone="5511922220000", name="Bia")
    approve = page.get_by_role("button", name="Aprovar e enviar")
    expect(approve).to_have_count(2)
    approve.first.click()
    expect(approve).to_have_count(1)
    approve.dispatch_event("click", {"detail": 2})  # the second half of a double click
    press(page, "Bia")
    expect(page.get_by_role("button", name="Editar")).to_be_visible()
    assert counter.desk.delivery(other.ref) == "held"
    press(page, "Aprovar e enviar")
    expect(page.get_by_text("Ninguém esperando")).to_be_visible()
    assert counter.desk.delivery(turn.ref) == "queued"

    page.get_by_label("Pausar o assistente").click()
    expect(page.locator(".warnings")).to_contain_text("Assistente pausado")
    assert counter.desk.paused


def test_a_reply_that_did_not_go_is_resent(page, counter):
    conversation, turn = counter.customer_writes("tem cimento?")
    counter.records.outbox.set_state(f"{turn.ref}/1", State.UNKNOWN)
    counter.records.inbox.flag(conversation, "unconfirmed")
    page.goto("/#conversas")
    expect(page.locator(".inbox .waiting")).to_contain_text("o cliente recebe duas")
    press(page, "Dona Zefa")
    expect(page.locator(".inbox .pane")).to_contain_text("o cliente recebe duas")
    expect(page.get_by_role("button", name="Reenviar")).to_have_count(1)
    press(page, "Reenviar")
    expect(page.get_by_label("Histórico")).to_contain_text("Na fila de envio")
    expect(page.get_by_role("button", name="Reenviar")).to_have_count(0)
