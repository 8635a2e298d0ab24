"""What holds on every screen."""

from playwright.sync_api import expect

from channels.counter.passwords import StaffPasswords
from records.gaps import GapKind

SPILLS_SIDEWAYS = "document.documentElement.scrollWidth > document.documentElement.clientWidth"


def test_markup_stays_text_and_nothing_spills_on_a_phone(page, counter):
    markup = counter.markup
    counter.customer_writes("tem martelo?", name=markup)
    conversation, _ = counter.customer_writes("quero falar com um atendente", name=markup)
    counter.customer_writes(markup + "x" * 200, name=markup)
    counter.records.gaps.add(GapKind.NOT_CARRIED, conversation, markup)
    page.set_viewport_size({"width": 360, "height": 740})

    def shows_it_as_text(where):
        expect(page.locator(where).first).to_contain_text("<img", ignore_case=True)
        assert page.locator("main img").count() == 0
        assert not page.evaluate(SPILLS_SIDEWAYS), where

    page.goto("/#busca?martelo")
    shows_it_as_text(".product")
    page.get_by_role("button", name="Pôr no orçamento").click()
    for screen, where in (
        ("orcamento", ".line"),
        ("registros", ".exchange"),
        ("faltas", ".gap"),
        ("conversas", ".entry"),
        (f"conversas?{conversation}", ".pane .messages"),
    ):
        page.goto(f"/#{screen}")
        shows_it_as_text(where)
    page.goto("/#testar")
    page.get_by_label("Mensagem do cliente").fill("tem martelo?")
    page.keyboard.press("Enter")
    shows_it_as_text(".evidence")


def test_a_login_that_ends_loses_no_typed_work(page, counter):
    def log_in(password):
        page.get_by_label("Senha", exact=True).fill(password)
        page.keyboard.press("Enter")

    passwords = StaffPasswords(counter.shop.state_dir)
    passwords.store("", "primeira senha")
    page.goto("/#orcamento")
    log_in("senha errada")
    expect(page.get_by_role("alert")).to_contain_text("incorretos")
    log_in("primeira senha")
    page.get_by_label("Cole a lista").fill("3 cimento")

    passwords.store("", "segunda senha")
    counter.desk.changed()
    log_in("segunda senha")
    expect(page.get_by_label("Cole a lista")).to_be_visible()
    expect(page.get_by_label("Cole a lista")).to_have_value("3 cimento")

    page.get_by_role("button", name="Sair").click()
    expect(page.get_by_role("button", name="Entrar")).to_be_visible()


def test_a_shrunken_export_is_announced_and_can_be_accepted(page, counter):
    page.goto("/")
    counter.export.write_text("codigo;descricao;preco\n1;SERROTE;30,00\n", encoding="utf-8")
    counter.reloader.reload()
    expect(page.get_by_role("alert")).to_contain_text("O catálogo anterior continua valendo")

    page.get_by_role("button", name="Conferir").click()
    page.get_by_role("button", name="Usar mesmo assim").click()
    expect(page.get_by_text("1 produto no catálogo")).to_be_visible()
    expect(page.get_by_role("button", name="serrote")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
