from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest

from agent.rules.hours import OpeningHours
from channels.staff.orders import OrderDesk
from sales.life import Status
from sales.lines import Line
from sales.picks import Picks
from sales.terms import Terms
from tests.agent.shop import Customer, build_index, quoted
from tests.orders.conftest import CART, CLOSE, RULES, amounts

DELIVERED_BY_PIX = ("778.00", "23.34", "25.00", "779.66")


def placed(customer):
    return customer.assistant.records.orders.listed([Status.PLACED])


@pytest.mark.parametrize(
    "messages",
    [
        ["quanto fica entregue no Centro, no pix?"],
        ["e no pix?", "quanto fica com frete?", "jd america"],
        ["entrega na Vila Nova?", "vou pagar no pix", "quanto deu?"],
    ],
)
def test_the_customer_learns_the_amount_to_pay(ana, messages):
    turn = ana.says(CART, *messages)
    assert amounts(turn) == DELIVERED_BY_PIX and "*Total: R$ 779,66*" in turn.reply


def test_an_unknown_place_gets_no_figure_until_a_person_gives_one(ana, desk):
    turn = ana.says(CART, "quanto fica pra entregar em Contagem?")
    assert (turn.outcome, amounts(turn)) == ("no_data", ("778.00", "0.00", None, None))
    assert "25,00" not in turn.reply
    turn = ana.says("quero fechar", "Ana", "rua das Acácias 45", "dinheiro", "sim")
    assert turn.outcome == "handoff"
    assert desk.orders.confirm(turn.ref, freight=Decimal(90)).amounts.payable == 868


def test_closing_asks_only_for_what_is_missing_and_places_on_one_yes(ana):
    assert "nome" in ana.says(CART, "e no pix?", "pode fechar").reply
    assert "nome" in ana.says("sim").reply
    assert [choice.says for choice in ana.says("Ana Lima").choices] == ["Entrega", "Retirada"]
    assert "endereço" in ana.says("Entrega").reply
    assert "bairro" in ana.says("Rua do Cimento 5").reply
    summary = ana.says("Centro")
    assert "Rua do Cimento 5, Centro" in summary.reply and not placed(ana)
    assert amounts(ana.says("sim")) == amounts(summary) == DELIVERED_BY_PIX
    ana.says("sim", "pode fechar")
    assert len(placed(ana)) == 1
    assert quoted(ana.says("mais 5 sacos de cimento de 50kg")) == {"cim50": 5}


@pytest.mark.parametrize(
    "answer",
    [
        "não",
        "sim, mas no dinheiro",
        "sim, e põe mais 2 serrote",
        "pix",
        "vou pensar",
        "tá caro",
        "sim, mas 10 sacos",
        "errado",
    ],
)
def test_anything_but_a_plain_yes_places_nothing(ana, answer):
    ana.says(CART, CLOSE, answer)
    assert not placed(ana)


def test_one_message_may_answer_every_question(ana):
    ana.says(CART, "fechar", "Maria Souza, vou retirar na loja, pago no pix", "tá certo")
    assert [(it.checkout.name, str(it.amounts.payable)) for it in placed(ana)] == [
        ("Maria Souza", "754.66")
    ]


def test_a_yes_places_only_the_summary_that_was_shown(ana, desk):
    ref = ana.says(CART, CLOSE).order
    desk.orders.edit(ref, lines=[Line("serrote", Decimal(3))])
    ana.says("sim")
    assert not placed(ana)


def test_a_price_holds_for_the_yes_and_a_new_one_is_pointed_out(ana):
    bia = Customer(ana.assistant, "bia")
    ana.says(CART, CLOSE)
    bia.says(CART)
    ana.assistant.swap_index(build_index(("cim50", "price", "45")))
    assert amounts(ana.says("sim")) == DELIVERED_BY_PIX
    reply = bia.says("e no pix?").reply
    assert "mudou" in reply and "R$ 45,00" in reply


def test_what_the_terms_rule_out_is_not_agreed(ana):
    assert "R$ 100,00" in ana.says("1 saco de cimento de 50kg", CLOSE).reply
    turn = ana.says("vou retirar", "vou pagar com cheque")
    assert "Formas de pagamento" in turn.reply and "cheque" not in ana.says("fechar").reply


def test_instalments_are_no_quantity(ana):
    turn = ana.says(CART, "3x no cartão")
    assert quoted(turn) == {"cim50": 20} and "R$ 259,34" in turn.reply


def test_out_of_hours_with_no_terms_the_order_is_placed_and_answers_go_on(visit):
    customer = visit(rules=replace(RULES, hours=OpeningHours(monday="08:00-18:00"), terms=Terms()))
    assert "segunda-feira" in customer.says(CART, "fechar").reply
    assert len(placed(customer)) == 1
    assert all(customer.says(text).reply for text in ("ok", "fechar", "tem serrote?"))
    assert customer.says("2 serrote", "entrega no Centro?").outcome == "no_data"


def test_a_quote_outlives_the_talk_but_joins_no_later_list(ana, clock):
    ana.says(CART)
    clock.advance(days=1)
    assert quoted(ana.says("bom dia", "quanto deu?")) == {"cim50": 20}
    clock.advance(days=1)
    assert quoted(ana.says("bom dia", "2 serrote")) == {"serr1": 2}
    clock.advance(days=5)
    assert not ana.says("pode fechar").quote and not placed(ana)


def test_a_quote_kept_by_the_first_release_goes_on(ana):
    records = ana.assistant.records
    old = '{"lines":[{"phrase":"cimento","quantity":"20","counted_in":"saco","sku":"cim50"}]}'
    records.contexts.put("ana", old, timedelta(hours=1))
    ana.says("bom dia")
    assert "cim50" not in records.contexts.get("ana")
    assert amounts(ana.says(CLOSE, "sim")) == DELIVERED_BY_PIX


def test_a_returning_customer_is_remembered_until_erased(ana):
    ana.says("2 martelo vonder", "3 serrote", CLOSE, "sim")
    assert quoted(ana.says("o mesmo da última vez")) == {"martB": 2, "serr1": 3}
    summary = ana.says("pode fechar", "Entrega", "pix").reply
    assert "Ana Lima" in summary and "Acácias 45" in summary
    assert quoted(ana.says("sim", "quero 4 martelo")) == {"martB": 4}
    ana.assistant.records.erase("ana")
    assert ana.says("o mesmo da última vez").outcome == "no_data"
    assert quoted(ana.says("quero 4 martelo")) == {"martA": 4}


def test_a_clerks_swaps_become_the_shops_pick_but_never_a_size(ana):
    orders = OrderDesk(ana.assistant)
    swaps = [Line("martelo", Decimal(1), sku="martB"), Line("joelho", Decimal(1), sku="joe32")]
    taken = []
    for name in ("bia", "caio"):
        orders.confirm(orders.edit(orders.create().ref, lines=swaps).ref)
        taken.append(quoted(Customer(ana.assistant, name).says("2 martelo e 2 joelho")))
    assert taken == [{"martA": 2}, {"martB": 2}]
    ana.assistant.rules = replace(RULES, picks=Picks({"martelo": "martA"}))
    assert quoted(ana.says("quero 2 martelo")) == {"martA": 2}


def test_saying_that_it_is_paid_calls_a_person_and_marks_nothing(ana, desk):
    ref = ana.says(CART, CLOSE, "sim").order
    assert not ana.says("manda o pix").pix
    code = desk.orders.confirm(ref).pix
    assert ana.says("manda o pix").pix == code
    assert ana.says("já paguei").outcome == "handoff"
    assert desk.orders.get(ref).status is Status.CONFIRMED
    desk.orders.mark_paid(ref)
    assert "está pago" in ana.says("cadê meu pedido?").reply
