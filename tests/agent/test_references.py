"""Words that stand for other goods, lines, sizes or counts of the same conversation."""

import pytest

from tests.agent.shop import build_index, quoted

LIST = "10 sacos de cimento 50kg, 4 joelho soldável de 25 e 2 serrote"
LINES = {"cim50": 10, "joe25": 4, "serr1": 2}


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("o serrote fica pra outra hora", {"serr1": 0}),
        ("serrote sai. aceita cartão?", {"serr1": 0}),
        ("qual o horário? o serrote pode tirar", {"serr1": 0}),
        ("quero tudo menos o joelho", {"joe25": 0}),
        ("o joelho fica, o resto pode cancelar", {"cim50": 0, "serr1": 0}),
        ("deixa o cimento e esquece o resto", {"joe25": 0, "serr1": 0}),
        ("cimento ok, joelho ok, serrote não", {"serr1": 0}),
        ("nada de tirar o cimento", {}),
        ("só os dois últimos", {"cim50": 0}),
        ("quanto tá só o serrote", {}),
        ("um dos serrote não precisa", {"serr1": 1}),
        ("um joelho a menos", {"joe25": 3}),
        ("mais um de cada", {"cim50": 11, "joe25": 5, "serr1": 3}),
        ("passa o joelho de 4 pra 9", {"joe25": 9}),
        ("tira o serrote e põe mais 2 joelho", {"serr1": 0, "joe25": 6}),
        ("tira o joelho de 25 e põe 6 de 32", {"joe25": 0, "joe32": 6}),
        ("prefiro 3 chuveiro em vez dos 2 serrote", {"serr1": 0, "chuv": 3}),
        ("põe tê de 25 também, a mesma quantidade do joelho", {"te25": 4}),
        ("esquece essa lista, preciso é de 3 chuveiro", dict.fromkeys(LINES, 0) | {"chuv": 3}),
    ],
)
def test_a_change_reaches_the_lines_that_it_speaks_of(customer, text, changed):
    lines = {sku: count for sku, count in (LINES | changed).items() if count}
    assert quoted(customer.says(LIST, text, "total")) == lines


def test_a_question_beside_a_removal_is_answered_too(customer):
    assert customer.says(LIST, "tira o serrote. vocês aceitam pix?").tools == ("quote", "policy")


@pytest.mark.parametrize(
    ("messages", "lines"),
    [
        ([LIST, "tira o serrote", "e o joelho também"], {"cim50": 10}),
        ([LIST, "tira o serrote", "vou levar o serrote sim"], LINES),
        ([LIST, "tira o serrote", "põe o serrote de novo, mas 5"], LINES | {"serr1": 5}),
        (
            ["3 cadeado de 40\n2 cadeado de 50", "medi de novo, 6 de cada cadeado"],
            {"cad40": 6, "cad50": 6},
        ),
        (["2 serrote", "troca por chuveiro"], {"chuv": 2}),
        (["3 cadeado de 40", "não pera é o de 50"], {"cad50": 3}),
        (["3 cadeado de 40", "e se for o de 30?"], {"cad30": 3}),
        (["5 joelho soldável 25\n2 tê 25", "errei, é tudo de 20"], {"joe20": 5, "te20": 2}),
    ],
)
def test_a_later_message_may_leave_its_line_unsaid(customer, messages, lines):
    assert quoted(customer.says(*messages)) == lines


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("6 joelho soldável de 20 e a mesma quantidade de tê de 20", {"joe20": 6, "te20": 6}),
        (
            "joelho soldável 5 de 20 e 3 de 25\ntê das mesmas medidas, 2 de cada",
            {"joe20": 5, "joe25": 3, "te20": 2, "te25": 2},
        ),
        ("tê e joelho soldável de 25, 7 de cada", {"te25": 7, "joe25": 7}),
        ("3 cadeado de 40, não, de 50", {"cad50": 3}),
        ("3 cadeado de 40 ou melhor de 30, e 2 serrote", {"cad30": 3, "serr1": 2}),
        ("5 serrote e 2 chuveiro, ou melhor, 4 chuveiro", {"serr1": 5, "chuv": 4}),
        ("preciso de serrote, uns 5, e de chuveiro, uns 2", {"serr1": 5, "chuv": 2}),
        ("quero um chuveiro, o serrote e 2 cadeado de 30", {"chuv": 1, "serr1": 1, "cad30": 2}),
        ("Produto: cadeado 30\nQuantidade: 6", {"cad30": 6}),
        ("Item 1: serrote, 3 unidades\nItem 2: chuveiro, 5 unidades", {"serr1": 3, "chuv": 5}),
        ("2 serrote,10 cadeado 30,8 chuveiro", {"serr1": 2, "cad30": 10, "chuv": 8}),
        ("serrote qtd 5; cadeado 30 qtd 2; chuveiro qtd 1", {"serr1": 5, "cad30": 2, "chuv": 1}),
        ("Solicito 03 (três) serrotes e 02 (dois) chuveiros", {"serr1": 3, "chuv": 2}),
        ("me manda 5 cadeado 25\n10 tê de 25", {"cad25": 5, "te25": 10}),
        ("6 cadeado 30\n4 40", {"cad30": 6, "cad40": 4}),
        ("serrote x2 chuveiro x3", {"serr1": 2, "chuv": 3}),
        ("2 serrote, perdão, chuveiro", {"chuv": 2}),
        ("tudo vonder\n2 martelo\n1 serrote", {"martB": 2, "serr1": 1}),
        ("tudo tramontina\n2 martelo\n1 serrote", {"martA": 2, "serr1": 1}),
        ("2 serrote\n4 tê de 20\nchego 7:30", {"serr1": 2, "te20": 4}),
    ],
)
def test_one_message_gives_each_of_its_goods_a_size_and_a_count(customer, text, lines):
    turn = customer.says(text)
    assert (quoted(turn), "parcial" in turn.reply) == (lines, False)


@pytest.mark.parametrize(
    ("messages", "lines"),
    [
        (["tem cadeado de 30?", "e tê de 25?", "2 cadeado e 6 tê"], {"cad30": 2, "te25": 6}),
        (["preço de cadeado 30 e tê 25", "4 do primeiro e 9 do segundo"], {"cad30": 4, "te25": 9}),
        (["tem cadeado de 30?", "e de 45?", "2 de cada"], {"cad30": 2, "cad45": 2}),
        (["tem serrote?", "fechou, desce 3"], {"serr1": 3}),
    ],
)
def test_goods_that_were_looked_up_are_ordered_as_they_were_shown(customer, messages, lines):
    assert quoted(customer.says(*messages)) == lines


@pytest.mark.parametrize(
    "text", ["deixa o cadeado pra depois. tem serrote?", "cadeado não, quero serrote"]
)
def test_goods_that_are_given_up_are_not_shown_again(customer, text):
    assert customer.says("tem cadeado de 30?", text).shown == ("serr1",)


def test_a_line_takes_a_row_with_enough_in_stock(visit):
    customer = visit(build_index(("martA", "stock", 20), ("martB", "stock", 3)))
    assert quoted(customer.says("10 martelo")) == {"martA": 10}
    other = visit(build_index(("martA", "stock", 3), ("martB", "stock", 20)))
    assert quoted(other.says("apaga tudo", "10 martelo")) == {"martB": 10}


@pytest.mark.parametrize(("text", "shown"), [("o de cima", "martA"), ("vai o de baixo", "martB")])
def test_an_option_is_picked_by_where_it_stands(customer, text, shown):
    assert customer.says("tem martelo?", text).shown == (shown,)


def test_a_kind_said_beside_a_lines_name_changes_it_and_removes_nothing(customer):
    turn = customer.says("2 esmalte\n3 serrote", "minha esposa prefere o esmalte preto")
    assert quoted(turn) == {"esmP": 2, "serr1": 3}
