"""Replies to the quote's questions, in the forms that customers give them."""

import random

import pytest

from tests.agent.shop import blocked_drafts, quoted

OPEN = "2 serrote\n4 cadeado\n6 tê\nareia"
WHOLE = {"serr1": 2, "cad30": 4, "te25": 6, "areia": 3}


@pytest.mark.parametrize(
    "answer",
    [
        "30, 25 e 3 metros",
        "30\n25\n3",
        "2- 30\n3- 25\n4- 3",
        "2) 30mm\n3. 25\nitem 4 3 metros",
        "cadeado 30 tê 25 areia 3 metros",
        "3 metros de areia, o tê de 25 e o cadeado de 30",
        "2 serrote\n4 cadeado 30\n6 tê de 25\n3 metros de areia",
        "tê de 25, pode ser de 30. são 3 metros",
    ],
)
def test_one_message_answers_every_question(customer, answer):
    turn = customer.says(OPEN, answer)
    assert (quoted(turn), "parcial" in turn.reply) == (WHOLE, False)


@pytest.mark.parametrize(
    ("answer", "lines"),
    [
        ("3 de 30 e 1 de 50", {"cad30": 3, "cad50": 1}),
        ("metade de 30 e metade de 50", {"cad30": 2, "cad50": 2}),
        ("20, 30, 40 e 50", {"cad20": 1, "cad30": 1, "cad40": 1, "cad50": 1}),
        ("tudo de 25", {"cad25": 4, "te25": 6}),
        ("cadeado e tê de 20", {"cad20": 4, "te20": 6}),
        ("cadeado 25, tê também", {"cad25": 4, "te25": 6}),
        ("cadeado 3 de 30 1 de 50, tê 25", {"cad30": 3, "cad50": 1, "te25": 6}),
        ("1 de 30 e o resto de 50", {"cad30": 1, "cad50": 3}),
        ("cadeado 30. vocês entregam? tê de 20", {"cad30": 4, "te20": 6}),
        ("cadeado 30, o tê vou ver com o pedreiro", {"cad30": 4}),
        ("cadeado 30, areia não põe, tê de 25", {"cad30": 4, "te25": 6}),
        ("1 e meio de areia", {"areia": 1.5}),
        ("metro e meio", {"areia": 1.5}),
        ("cadeado de 30, mas são 9", {"cad30": 9}),
        ("cadeado de 30. e coloca 1 chuveiro", {"cad30": 4, "chuv": 1}),
    ],
)
def test_an_answer_reaches_only_the_lines_that_it_is_for(customer, answer, lines):
    turn = customer.says(OPEN, answer)
    assert quoted(turn) == {"serr1": 2, **lines}


def test_a_quantity_for_each_leaves_the_counted_lines_alone(customer):
    turn = customer.says("2 serrote\nchuveiro\ncadeado 30", "5 de cada")
    assert quoted(turn) == {"serr1": 2, "chuv": 5, "cad30": 5}


@pytest.mark.parametrize("answer", ["2a", "2-a", "opção a", "a primeira", "tanto faz"])
def test_an_option_is_taken_by_its_label_or_left_to_the_shop(customer, answer):
    asked = customer.says("2 serrote\n6 tê")
    first = next(code for code in ("te20", "te25") if f"2a) Tê Soldável {code[2:]}" in asked.reply)
    assert quoted(customer.says(answer)) == {"serr1": 2, first: 6}


@pytest.mark.parametrize("refusal", ["nenhum desses", "não é esse"])
def test_refusing_the_options_keeps_the_quote(customer, refusal):
    assert quoted(customer.says("2 serrote\n6 tê", refusal, "de 20")) == {"serr1": 2, "te20": 6}


def test_no_jumble_of_answers_stops_the_turn(customer):
    words = "o|a|e|de|2b|25|30|1/0|0|-|:|,|.|\n|🙏|item|tudo|metade|meio|metros|tê|cadeado|tá"
    dice = random.Random(12)
    for _ in range(60):
        jumble = " ".join(dice.choices(words.split("|"), k=dice.randint(1, 5)))
        turn = customer.says(f"novo orçamento:\n{OPEN}", jumble)
        assert not blocked_drafts(customer.assistant, turn), jumble


def test_a_house_number_after_other_talk_is_no_size(customer):
    turn = customer.says("2 serrote\n6 tê", "entrega na rua das Flores, 25", "total")
    assert quoted(turn) == {"serr1": 2}
