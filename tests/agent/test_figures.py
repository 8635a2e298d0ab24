"""Figures that are no sizes, and words that only look like a search or a call for advice."""

import pytest

from tests.agent.shop import blocked_drafts, quoted

LIST = "10 sacos de cimento 50kg, 4 joelho soldável de 25 e 2 esmalte branco"
LINES = {"cim50": 10, "joe25": 4, "esmB": 2}


@pytest.mark.parametrize(
    "text", ["me contaram que o serrote é 30", "o serrote tava em oferta por 29,90 confere?"]
)
def test_a_remembered_price_gets_the_true_one(customer, text):
    turn = customer.says(text)
    assert (turn.outcome, turn.shown) == ("answered", ("serr1",))
    assert "39,00" in turn.reply
    assert not blocked_drafts(customer.assistant, turn)


@pytest.mark.parametrize("text", ["3 sacos então é 90", "três então 90", "levando 3 fica quanto"])
def test_a_guessed_total_gets_the_true_one(customer, text):
    assert "116,70" in customer.says("tem cimento de 50kg?", text).reply


@pytest.mark.parametrize("text", ["o joelho soldável é 50", "o chuveiro é 220"])
def test_a_size_that_the_shop_lacks_is_no_price(customer, text):
    assert customer.says(text).outcome == "not_found"


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("quanto eu vou gastar", LINES),
        ("refaz essa conta", LINES),
        ("o joelho desce pra 3", LINES | {"joe25": 3}),
        ("o cimento vai pra 12 sacos", LINES | {"cim50": 12}),
        ("esmalte é só um", LINES | {"esmB": 1}),
        ("no lugar do branco põe serrote", {"cim50": 10, "joe25": 4, "serr1": 2}),
        ("troca o branco por serrote", {"cim50": 10, "joe25": 4, "serr1": 2}),
    ],
)
def test_talk_about_an_open_quote(customer, text, lines):
    assert quoted(customer.says(LIST, text)) == lines


@pytest.mark.parametrize(
    "text", ["o cimento é pra 2 pedreiros", "quanto pago de frete", "em vez desse põe serrote"]
)
def test_what_settles_no_line_leaves_the_quote_alone(customer, text):
    assert not customer.says(LIST, text).quote
    assert quoted(customer.says("total")) == LINES


@pytest.mark.parametrize(
    ("first", "then", "lines"),
    [
        ("3 cadeado 30", "e 4 peças da 40", {"cad30": 3, "cad40": 4}),
        ("10 metros de mangueira cristal", "e com 25 metros", {"mang": 25}),
        ("30 metros de fio azul", "ah então um rolo", {"fio": 1}),
    ],
)
def test_a_count_with_no_product_goes_to_the_one_in_hand(customer, first, then, lines):
    assert quoted(customer.says(first, then)) == lines


@pytest.mark.parametrize(
    ("first", "then", "shown"),
    [
        ("tem martelo stanley?", "outra marca resolve, quais tem", {"martA", "martB"}),
        ("tem cadeado de 90?", "o de 70 serve então, quanto é", {"cad70"}),
        ("tem serrote?", "antes que eu me esqueça, rolo de lã pra parede", {"rolo"}),
    ],
)
def test_accepting_and_leading_in_ask_for_no_advice(customer, first, then, shown):
    assert set(customer.says(first, then).shown) == shown


@pytest.mark.parametrize(
    "messages",
    [
        ["tem serrote?", "qual o peso dele"],
        ["tem esmalte preto?", "demora quanto pra curar"],
        ["tem cadeado de 70?", "serve no portão?"],
        ["posso deixar o cimento sem cobrir?"],
        ["tem serrote?", "vocês cobram alguma taxa"],
    ],
)
def test_a_question_that_no_row_answers_is_no_failed_search(customer, messages):
    assert customer.says(*messages).outcome == "no_data"


def test_slang_that_ends_in_an_everyday_word_is_a_product(customer):
    turn = customer.says("tem serrote?", "ia esquecendo, enforca gato")
    assert (turn.outcome, turn.tools) == ("not_found", ("search",))
