"""From a lookup to the quote, one short message at a time."""

import pytest

from tests.agent.shop import quoted


@pytest.mark.parametrize(
    ("messages", "lines"),
    [
        (["tem martelo?", "o segundo", "1"], {"martB": 1}),
        (["tem cadeado de 30?", "30"], {"cad30": 30}),
        (["tem chuveiro?", "220"], {}),
        (["2 serrote", "tem cadeado de 30?", "pode pôr", "3"], {"serr1": 2, "cad30": 3}),
        (["tem serrote?", "e chuveiro?", "quanto fica os dois?"], {"serr1": 1, "chuv": 1}),
        (["tem serrote?", "e chuveiro?", "2 de cada"], {"serr1": 2, "chuv": 2}),
        (["tem martelo?", "2 do primeiro", "1 do segundo"], {"martA": 2, "martB": 1}),
        (["tem martelo?", "o de 42", "2"], {"martA": 2}),
        (["tem areia?", "a média, 2 metros"], {"areia": 2}),
        (["1 cadeado 30", "faltou o de 50"], {"cad30": 1, "cad50": 1}),
        (["tem martelo?", "2 do mais barato"], {"martB": 2}),
        (["tem martelo?", "o segundo", "2 também"], {"martB": 2}),
        (["tem martelo?", "o segundo", "e serrote?", "1", "fechar", "3"], {"serr1": 1, "martB": 3}),
        (["2 serrote", "tem chuveiro?", "não, só o serrote"], {"serr1": 2}),
        (["quero 10 sacos", "de cimento 50kg"], {"cim50": 10}),
        (["3 serrote", "tem chuveiro?", "a mesma quantidade"], {"serr1": 3, "chuv": 3}),
        (["2 serrote", "tem chuveiro?", "deixa pra lá", "total"], {"serr1": 2}),
    ],
)
def test_what_was_shown_is_taken_in_the_quantity_meant(customer, messages, lines):
    assert quoted(customer.says(*messages)) == lines


@pytest.mark.parametrize(
    ("messages", "lines"),
    [
        (["2 martelo tramontina", "tem martelo vonder?", "sim"], {"martB": 2}),
        (["2 martelo tramontina", "tem martelo vonder?", "2"], {"martB": 2}),
        (["2 martelo tramontina", "tem martelo vonder?", "não", "total"], {"martA": 2}),
        (["2 martelo tramontina", "tem martelo vonder?", "mais 3"], {"martA": 2, "martB": 3}),
        (["2 cadeado 30", "quanto é o de 50?", "vou de 50 então"], {"cad50": 2}),
        (["2 cadeado 30", "quanto é o de 50?", "3"], {"cad30": 2, "cad50": 3}),
        (["2 martelo", "tramontina não"], {"martB": 2}),
        (["2 martelo", "quanto fica com o vonder?"], {"martB": 2}),
        (["2 martelo", "é o de 31,00"], {"martB": 2}),
    ],
)
def test_another_maker_replaces_a_line_and_another_size_does_only_when_told(
    customer, messages, lines
):
    assert quoted(customer.says(*messages)) == lines


def test_the_cheaper_cement_is_of_the_same_weight(customer):
    turn = customer.says("4 sacos de cimento", "tem cimento mais barato?")
    assert list(turn.shown) == ["cim50"]


@pytest.mark.parametrize(
    ("reaction", "lines"),
    [
        ("então manda o que tem", {"martB": 8}),
        ("tira o que não tem", {"martB": 11}),
        ("o resto pode ser tramontina", {"martB": 8, "martA": 3}),
        ("manda 7 desse e 4 do tramontina", {"martB": 7, "martA": 4}),
    ],
)
def test_a_short_line_is_cut_or_made_up(customer, reaction, lines):
    turn = customer.says("11 martelo vonder\n2 joelho esgoto 100", reaction)
    assert {sku: count for sku, count in quoted(turn).items() if sku != "joe100"} == lines
    assert ("joe100" in quoted(turn)) == ("martA" in lines)


def test_hidden_stock_is_not_given_away_by_cutting_a_line_to_it(visit):
    turn = visit(show_stock_counts=False).says("11 martelo vonder", "manda o que tem", "total")
    assert quoted(turn) == {"martB": 11}


@pytest.mark.parametrize(
    ("question", "shown"),
    [("tem do vonder?", ["martB"]), ("e o vonder, quanto é?", ["martB"]), ("e da makita tem?", [])],
)
def test_a_question_about_another_kind_leaves_the_quote_as_it_is(customer, question, shown):
    assert list(customer.says("2 martelo tramontina", question).shown) == shown
    assert quoted(customer.says("total")) == {"martA": 2}


def test_what_it_would_come_to_is_shown_with_the_way_back(customer):
    turn = customer.says("2 martelo tramontina", "e se for o vonder?")
    assert quoted(turn) == {"martB": 2} and "desfaz" in turn.reply


def test_a_pick_that_was_given_up_is_not_asked_about_again(customer):
    customer.says("2 serrote", "tem martelo?", "o segundo", "fechar", "tira o martelo")
    assert customer.says("fechar").outcome == "handoff"


def test_the_cheaper_pipe_keeps_its_bore_beside_its_length(visit, demo_index):
    turn = visit(demo_index).says("3 cano 25\n1 cola", "tem cano mais barato?")
    assert turn.shown and all("25mm 6m" in demo_index.product(sku).name for sku in turn.shown)


def test_the_fitting_after_a_pipe_is_for_that_pipe(customer):
    assert list(customer.says("tem tubo de 20?", "e o joelho?").shown) == ["joe20"]
