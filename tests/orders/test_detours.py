"""Customers change their minds, ask things and leave word in the middle of a closing."""

import pytest

from agent.rules.loading import ShopRules
from records.order_export import order_json
from sales.amounts import Handover
from sales.life import Status
from tests.agent.shop import build_index, quoted
from tests.orders.conftest import CART, CLOSE


def placed(customer):
    return customer.assistant.records.orders.listed([Status.PLACED])


@pytest.mark.parametrize(
    ("detour", "bags"),
    [("sim, mas coloca 22 sacos", 22), ("aceita cartão?", 20), ("vou pagar em dinheiro", 20)],
)
def test_after_a_detour_the_summary_comes_back_and_one_yes_places_it(ana, detour, bags):
    turn = ana.says(CART, CLOSE, detour)
    assert turn.reply.count("*Total") == 1 and "Posso fechar assim?" in turn.reply
    assert placed(ana) == []
    ana.says("sim")
    assert [row.quantity for row in placed(ana)[0].priced] == [bags]


def test_a_line_added_instead_of_an_answer_leaves_the_question_open(ana):
    turn = ana.says(CART, "fechar", "ah, e mais 3 joelhos de 25")
    assert len(quoted(turn)) == 2 and "em nome de quem" in turn.reply
    assert 'diga "fechar"' not in turn.reply
    assert "Nome: Dora" in ana.says("Dora", "retiro", "pix").reply


def test_going_on_with_a_closing_places_no_order_in_a_shop_with_no_terms(visit):
    customer = visit(rules=ShopRules())
    customer.says(CART)
    customer.assistant.swap_index(build_index(("cim50", "price", "45")))
    assert "Posso fechar assim?" in customer.says("fechar").reply
    assert "Posso fechar assim?" in customer.says("quanto deu?").reply
    assert placed(customer) == []


@pytest.mark.parametrize("leaving", ["vou pensar", "vou ver com meu marido e te falo"])
@pytest.mark.parametrize("goodbye", ["ok", "blz"])
def test_an_okay_after_putting_it_off_places_nothing(ana, leaving, goodbye):
    assert "Posso fechar" not in ana.says(CART, CLOSE, leaving, goodbye).reply
    assert placed(ana) == []


@pytest.mark.parametrize("words", ["cancela", "desisto", "deixa pra lá", "quero fechar", "kkk"])
def test_what_is_no_answer_is_no_name(ana, words):
    ana.says(CART, "fechar", words)
    sale = ana.assistant.records.orders.open(ana.name)
    assert sale is None or sale.checkout.name == ""


@pytest.mark.parametrize(
    ("words", "handover"),
    [
        ("retira", Handover.PICKUP),
        ("não precisa entregar", Handover.PICKUP),
        ("vou pegar com a minha caminhonete", Handover.PICKUP),
        ("pode trazer", Handover.DELIVERY),
        ("não tenho como buscar", Handover.DELIVERY),
        ("centro", Handover.DELIVERY),
        ("quero fechar", None),
    ],
)
def test_delivery_is_taken_only_when_it_is_said(ana, words, handover):
    ana.says(CART, "fechar", "Ana Lima", words)
    assert ana.assistant.records.orders.open(ana.name).checkout.handover is handover


@pytest.mark.parametrize(
    "note",
    ["preciso de troco pra 800", "quem recebe é minha sogra", "só depois das 14h", "é casa 2"],
)
def test_word_for_the_staff_goes_on_the_order_and_changes_no_line(ana, note):
    assert f'"{note}"' in ana.says(CART, CLOSE, note).reply
    ana.says("sim")
    (sale,) = placed(ana)
    assert [row.quantity for row in sale.priced] == [20]
    assert order_json(sale, None)["note"] == note
    assert sale.anonymous().checkout.note == ""


def test_a_yes_with_a_condition_is_shown_before_it_is_placed(ana):
    assert (
        "a combinar com a loja" in ana.says(CART, CLOSE, "pode fechar se chegar amanhã cedo").reply
    )
    assert placed(ana) == []


@pytest.mark.parametrize(
    ("address", "place"),
    [
        ("rua nove 99 Santa Luzia, perto do centro", ""),
        ("rua das palmeiras 40 bairro Santa Rita", "Santa Rita"),
        ("Rua do Sol 14\nCentro", "Centro"),
        ("rua do campo s/n v. nova", "Vila Nova"),
    ],
)
def test_the_district_is_the_address_s_own_and_no_landmark(ana, address, place):
    ana.says(CART, "fechar", "Ana Lima", "entrega", address)
    assert ana.assistant.records.orders.open(ana.name).checkout.place == place


def test_a_line_that_waits_is_asked_about_once_before_the_closing(ana):
    assert "de novo" in ana.says(f"{CART} e 2 cadeados", "fechar").reply
    assert "em nome de quem" in ana.says("fechar").reply


@pytest.mark.parametrize(
    "words", ["na verdade são 15 sacos", "errei o endereço, é rua dois 20", "quanto deu mesmo?"]
)
def test_an_afterthought_is_about_the_order_and_opens_no_other(ana, words):
    ref = ana.says(CART, CLOSE, "sim").order
    turn = ana.says(words)
    assert ref in turn.reply and (turn.outcome == "handoff") == ("?" not in words)
    assert ana.assistant.records.orders.open(ana.name) is None


def test_more_goods_are_said_to_be_apart_from_the_order_that_waits(ana):
    ref = ana.says(CART, CLOSE, "sim").order
    assert f"separado do pedido {ref}" in ana.says("me vê 3 joelhos de 25").reply


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("Marcelo", "Marcelo"),  # one letter from a hammer
        ("Dona Neide", "Neide"),
        ("é Márcia", "Márcia"),
        ("Welington Souza, obrigado", "Welington Souza"),
        ("Depósito do Gaúcho", "Depósito do Gaúcho"),
        ("Kauê Yamamoto", "Kauê Yamamoto"),
    ],
)
def test_the_answer_to_the_name_is_the_name(ana, words, name):
    ana.says(CART, "fechar", words)
    assert ana.assistant.records.orders.open(ana.name).checkout.name.endswith(name)


@pytest.mark.parametrize("words", ["no nome da minha esposa", "quero falar com o Marcelo", "areia"])
def test_these_are_no_name(ana, words):
    ana.says(CART, "fechar", words)
    assert ana.assistant.records.orders.open(ana.name).checkout.name == ""


def test_only_a_word_about_the_name_changes_it(ana):
    assert "Nome: Ana Lima" in ana.says(CART, CLOSE, "quem vai receber é o Pedro").reply
    assert "Nome: Ana Clara" in ana.says("o nome tá errado, é Ana Clara").reply


def test_a_name_sent_after_a_quote_begins_the_closing(ana):
    assert "entregar ou" in ana.says(CART, "Denise Costa").reply


@pytest.mark.parametrize("words", ["👍", "perfeito", "ok, obrigada", "tá certinho"])
def test_plain_agreement_places_the_order(ana, words):
    ana.says(CART, CLOSE, words)
    assert len(placed(ana)) == 1


@pytest.mark.parametrize("words", ["obrigada", "kkk", "👎"])
def test_other_small_talk_is_told_that_nothing_is_placed_yet(ana, words):
    assert "ainda não está fechado" in ana.says(CART, CLOSE, words).reply
    assert placed(ana) == []
    ana.says("sim")
    assert len(placed(ana)) == 1


def test_a_house_number_and_a_way_to_pay_may_come_alone(ana):
    turn = ana.says(CART, "fechar", "Ana", "entrega", "rua Acre", "10", "centro", "o primeiro")
    assert "rua Acre, 10, Centro" in turn.reply and "Pagamento: Pix" in turn.reply


def test_a_corrected_house_number_goes_into_the_address(ana):
    reply = ana.says(CART, CLOSE, "opa, o número é 54, não 45").reply
    assert "rua das Acácias 54" in reply and "Recado" not in reply and "Frete (Centro)" in reply
    assert "Acácias 54" in ana.says("o número do apartamento é 12").reply


def test_a_way_to_pay_does_not_undo_a_pickup(ana):
    reply = ana.says(CART, "fechar", "Ana", "vou aí buscar", "vou levar o dinheiro").reply
    assert "Retirada na loja" in reply and "Pagamento: dinheiro" in reply


def test_a_wish_for_what_is_quoted_asks_to_close(ana):
    assert "fechar" in ana.says(f"{CART} e 3 joelhos de 25", "vou querer os dois").reply


@pytest.mark.parametrize("words", ["só o cimento, pode fechar", "fecha sem o serrote"])
def test_a_change_beside_the_word_to_close_is_made_and_the_closing_begins(ana, words):
    turn = ana.says(f"{CART} e 1 serrote", words)
    assert list(quoted(turn)) == ["cim50"] and "em nome de quem" in turn.reply


def test_a_refused_way_to_pay_is_asked_for_again(ana):
    ana.says(CART, "fechar", "Dora", "retiro", "pix", "não vou pagar no pix", "sim")
    assert placed(ana) == [] and ana.assistant.records.orders.open(ana.name).checkout.payment == ""


def test_a_no_that_chooses_delivery_again_undoes_the_pickup(ana):
    ana.says(CART, CLOSE, "vou retirar", "não, entrega mesmo")
    assert ana.assistant.records.orders.open(ana.name).checkout.handover is Handover.DELIVERY


@pytest.mark.parametrize("words", ["12.345.678/0001-95", "30130-010", "pode entregar sábado?"])
def test_a_number_or_a_wish_at_the_summary_reaches_the_staff(ana, words):
    ana.says(CART, CLOSE, words, "sim")
    assert placed(ana)[0].checkout.note == words


def test_joining_goods_to_a_placed_order_calls_a_person_and_repeats_nothing(ana):
    turn = ana.says(CART, CLOSE, "sim", "esqueci 2 serrotes", "junta no mesmo pedido")
    assert turn.outcome == "handoff" and len(placed(ana)) == 1
    assert len(ana.assistant.records.orders.open(ana.name).lines) == 1


def test_the_usual_way_to_pay_is_the_last_one_and_brings_no_goods_with_it(ana):
    ana.says(CART, CLOSE, "sim", "2 serrotes", "fechar", "retiro")
    turn = ana.says("o de sempre")
    assert quoted(turn) == {"serr1": 2} and "Pagamento: Pix" in turn.reply
