"""Messages that mean something only beside the quote, or the rows last shown."""

import pytest

from tests.agent.shop import quoted

LIST = "10 sacos de cimento 50kg e 4 joelho soldável de 25"


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("faz a conta pra mim de mil e duzentos joelho soldável de 25", 1200),
        ("20 joelho soldável de 25, aliás 6", 6),
        ("manda dez joelho soldável de 25 não peraí doze", 12),
        ("já tenho 3 serrotes, manda 5 joelho soldável de 25", 5),
    ],
)
def test_the_quantity_is_the_whole_number_that_was_last_wanted(customer, text, count):
    assert quoted(customer.says(text)) == {"joe25": count}


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("aumenta em 3", 13),
        ("aumenta pra 13", 13),
        ("reduz 2", 8),
        ("-2", 8),
        ("já tem 4 lá na obra, pode abater", 6),
        ("não são 10, são 7", 7),
        ("10 é muito, 6", 6),
        ("não pera, quarenta e cinco", 45),
        ("pensando bem, oito já bastam", 8),
        ("são duas casas, favor dobrar as quantidades", 20),
    ],
)
def test_a_lone_line_is_recounted(customer, text, count):
    assert quoted(customer.says("10 sacos de cimento 50kg", text)) == {"cim50": count}


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("o joelho é 32", {"cim50": 10, "joe32": 4}),
        ("os joelhos são 32", {"cim50": 10, "joe25": 32}),
        ("joelho é de 20, escrevi errado", {"cim50": 10, "joe20": 4}),
        ("desconsiderem o cimento", {"joe25": 4}),
        ("o cimento sai a quanto cada", None),
    ],
)
def test_a_size_a_count_and_a_removal_are_told_apart(customer, text, lines):
    customer.says(LIST, text)
    assert quoted(customer.says("total")) == (lines or {"cim50": 10, "joe25": 4})


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("mais 2 do preto", {"esmB": 3, "esmP": 2}),
        ("na verdade 2 branco e 1 preto", {"esmB": 2, "esmP": 1}),
        ("na verdade 2 preto e 1 branco", {"esmP": 2, "esmB": 1}),
    ],
)
def test_another_colour_gets_a_line_of_its_own(customer, text, lines):
    assert quoted(customer.says("3 esmalte branco", text)) == lines


def test_a_removed_line_comes_back_by_name(customer):
    turn = customer.says(LIST, "tira o cimento", "não não, volta o cimento")
    assert quoted(turn) == {"cim50": 10, "joe25": 4}


def test_a_row_that_was_looked_up_takes_the_place_of_a_line(customer):
    turn = customer.says("2 martelo tramontina", "quanto tá o martelo vonder?", "troca por esse")
    assert quoted(turn) == {"martB": 2}


def test_a_quantity_goes_back_to_the_product_that_it_names(customer):
    turn = customer.says("tem cadeado de 30?", "e serrote?", "do cadeado eu vou querer seis")
    assert quoted(turn) == {"cad30": 6}


@pytest.mark.parametrize(
    ("messages", "first"),
    [
        (["tem cimento de 25kg?", "tem maior?"], "cim50"),
        (["tem cadeado de 30?", "45 tem?"], "cad45"),
        (["tem esmalte branco?", "preto?"], "esmP"),
        (["tem cadeado de 90?", "70 então"], "cad70"),
    ],
)
def test_a_follow_up_lets_go_of_the_size_or_colour(customer, messages, first):
    assert customer.says(*messages).shown[0] == first


def test_the_small_one_of_those_shown_is_one_row(customer):
    assert customer.says("tem cimento?", "o pequeno").shown == ("cim25",)


def test_what_is_ruled_out_is_not_shown(customer):
    assert customer.says("tem esmalte?", "sem ser o branco").shown == ("esmP",)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("dos 10 joelhos faz 6 de 25 e 4 de 32", {"joe25": 6, "joe32": 4, "te25": 3}),
        ("o joelho e o tê são de 20", {"joe20": 10, "te20": 3}),
        ("e um serrote", {"joe25": 10, "te25": 3, "serr1": 1}),
    ],
)
def test_one_message_changes_several_lines(customer, text, lines):
    assert quoted(customer.says("10 joelho soldável 25 e 3 tê soldável 25", text)) == lines


def test_give_me_six_is_no_size(customer):
    assert quoted(customer.says("tem serrote?", "me da 6")) == {"serr1": 6}


def test_the_same_size_is_that_of_the_last_line(customer):
    turn = customer.says("3 tê soldável de 20", "mais 2 joelho soldável da mesma bitola")
    assert quoted(turn) == {"te20": 3, "joe20": 2}


def test_the_quantity_of_a_grievance_is_not_quoted(customer):
    turn = customer.says("levei 3 chuveiro semana passada e já queimou tudo")
    assert (turn.outcome, turn.quote) == ("handoff", ())


def test_a_question_about_another_kind_is_no_yes(customer):
    turn = customer.says("tem joelho de esgoto de 100?", "e o soldável de 25")
    assert turn.shown == ("joe25",)


def test_a_rivals_price_is_no_quantity(customer):
    customer.says("50 sacos de cimento 50kg", "no outro depósito tá 31, cobre?")
    assert quoted(customer.says("total")) == {"cim50": 50}


def test_the_count_that_is_left_belongs_to_the_line_just_named(customer):
    turn = customer.says("8 serrote e 3 cadeado de 30", "tira 2 serrote, fica 6")
    assert quoted(turn) == {"serr1": 6, "cad30": 3}


def test_a_brand_that_the_shop_lacks_is_never_dropped(customer):
    assert customer.says("tem esmalte da sherwin williams metalatex 900ml?").outcome == "not_found"


def test_a_total_is_worked_out_for_another_quantity(customer):
    assert quoted(customer.says("35 sacos de cimento 50kg", "faz a conta com 50")) == {"cim50": 50}


def test_taking_one_away_leaves_the_others(customer):
    turn = customer.says("3 serrote e 2 cadeado de 30", "tira um serrote")
    assert quoted(turn) == {"serr1": 2, "cad30": 2}


def test_a_size_is_kept_on_going_back_to_a_product(customer):
    turn = customer.says("tem cadeado de 30?", "e serrote?", "voltando no cadeado, e o de 45?")
    assert turn.shown == ("cad45",)


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("cadeado 3 de 20, 5 de 30 e 2 de 45", {"cad20": 3, "cad30": 5, "cad45": 2}),
        ("2 serrote, cadeado um de 25 e outro de 60", {"serr1": 2, "cad25": 1, "cad60": 1}),
        ("3 cadeado, um de 25 e 2 de 60", {"cad25": 1, "cad60": 2}),
        ("tudo soldável de 20: 3 joelho e 2 tê", {"joe20": 3, "te20": 2}),
        ("cadeado\n- 2 cadeado 30\n- 1 serrote", {"cad30": 2, "serr1": 1}),
        ("4 joelho soldável 90 de 32", {"joe32": 4}),
        ("dois cadeado de quarenta e um serrote", {"cad40": 2, "serr1": 1}),
        ("serrote x 2\ncadeado 30 x 6", {"serr1": 2, "cad30": 6}),
        ("serrote 2 un\njoelho soldável 25 100 un", {"serr1": 2, "joe25": 100}),
        ('o rapaz mandou:\n"2 serrote\n3 cadeado 40"', {"serr1": 2, "cad40": 3}),
    ],
)
def test_each_figure_of_an_order_goes_to_its_own_goods(customer, text, lines):
    assert quoted(customer.says(text)) == lines


@pytest.mark.parametrize(
    ("messages", "lines"),
    [
        (["dobra o cimento e o joelho"], {"cim50": 20, "joe25": 8}),
        (["tira o joelho e dobra o cimento"], {"cim50": 20}),
        (["dobra o cimento, 20"], {"cim50": 20, "joe25": 4}),
        (["aumente o joelho para 9"], {"cim50": 10, "joe25": 9}),
        (["tira o joelho", "bota o joelho de volta"], {"cim50": 10, "joe25": 4}),
        (["tira o joelho", "volta o joelho mas de 32"], {"cim50": 10, "joe32": 4}),
        (["joia", "total"], {"cim50": 10, "joe25": 4}),
    ],
)
def test_an_edit_reaches_the_lines_that_it_names(customer, messages, lines):
    assert quoted(customer.says(LIST, *messages)) == lines


def test_a_figure_that_is_no_likely_price_is_a_count(customer):
    assert quoted(customer.says("100 joelho soldável 25", "faz pra 150")) == {"joe25": 150}
    assert "discount" in customer.says("faz pra 170").act


def test_another_colour_keeps_the_quantity(customer):
    turn = customer.says("8 esmalte branco", "mudei de ideia, em vez do branco poe o preto")
    assert quoted(turn) == {"esmP": 8}


@pytest.mark.parametrize(
    ("text", "unknown"),
    [
        ("3 sacos de cimento 50kg e 2 frasco zorbex", "zorbex"),
        ("3 cimento 50kg, 12 jardim kwarts, 4 joelho soldável 25", "kwarts"),
    ],
)
def test_counted_goods_in_unknown_words_leave_the_total_partial(customer, text, unknown):
    turn = customer.says(text)
    assert unknown in turn.reply
    assert "Total parcial" in turn.reply


@pytest.mark.parametrize(
    ("messages", "lines"),
    [
        (["40 bolsas de cimento 50kg"], {"cim50": 40}),
        ([LIST, "opa o joelho era de 32, foi mal"], {"cim50": 10, "joe32": 4}),
        (
            ["2 esmalte branco e 4 joelho soldável 25", "o joelho é de 32", "mais 2 do preto tbm"],
            {"esmB": 2, "joe32": 4, "esmP": 2},
        ),
    ],
)
def test_a_count_or_a_size_finds_its_line(customer, messages, lines):
    assert quoted(customer.says(*messages)) == lines


def test_who_approved_a_list_is_no_item(customer):
    turn = customer.says("10 cimento 50kg\n4 joelho soldável 25\nAprovado: Eng. Pá")
    assert "*Total:" in turn.reply


def test_a_sigh_does_not_accept_the_offer_of_a_person(customer):
    assert customer.says("tem geladeira?", "ixi").outcome != "handoff"
    assert customer.says("tem fogão?", "sim").outcome == "handoff"


@pytest.mark.parametrize("parting", ["\n", ", "])
def test_brackets_after_goods_say_which_unless_they_are_an_aside(customer, parting):
    items = ("2 esmalte 900ml (preto)", "1 martelo (Vonder)", "3 cimento 50kg (urgente)")
    turn = customer.says(parting.join(items))
    assert quoted(turn) == {"esmP": 2, "martB": 1, "cim50": 3}
