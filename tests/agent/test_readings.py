"""Messages that could be read two ways, where the wrong way costs a sale or makes a false offer."""

import pytest

from tests.agent.shop import blocked_drafts, build_index, quoted

LIST = "10 sacos de cimento 50kg, 4 joelho soldável de 25 e 2 rolo de lã"
CEMENT = "tem cimento de 50kg?"


@pytest.mark.parametrize(
    "text",
    [
        "o síndico vive reclamando do barulho, tem serrote?",
        "teve um roubo na rua e levaram o meu, quero um serrote",
        "nunca mais empresto nada, vocês têm serrote?",
        "no concorrente acabou, tem serrote?",
        "sou fornecedor de lenha e preciso de serrote",
        "o ajudante não veio, comprei a madeira e falta o serrote",
        "fiquei aguardando o pagamento sair, agora quero o serrote",
        "Solicito o valor unitário do serrote. Att, Marcos",
        "furei o tubo de 20, o que vocês têm de serrote",
        "moro no 3 andar, tem serrote?",
    ],
)
def test_the_story_before_a_request_sets_nothing_off(customer, text):
    turn = customer.says(text)
    assert (turn.outcome, turn.shown, turn.tools) == ("answered", ("serr1",), ("search",))


@pytest.mark.parametrize(
    "text",
    [
        "o motorista de vocês amassou minha grade",
        "mandaram brita misturada com terra",
        "a bota veio rasgada",
        "tem 4 dias que tô esperando o tijolo",
        "quero reclamar do atendimento",
    ],
)
def test_what_the_shop_did_wrong_goes_to_a_person(customer, text):
    assert customer.says(text).outcome == "handoff"


@pytest.mark.parametrize(
    "messages",
    [
        ["entregaram tudo direitinho, obrigado"],
        ["peguei errado, posso trocar?"],
        [LIST, "vou levar pro engenheiro aprovar"],
    ],
)
def test_a_customer_who_is_not_done_keeps_the_assistant(customer, messages):
    assert customer.says(*messages).outcome != "handoff"


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("o joelho era de 20", {"joe25": 0, "joe20": 4}),
        ("cimento pode ser 12", {"cim50": 12}),
        ("cimento 15", {"cim50": 15}),
        ("põe 6 no cimento", {"cim50": 6}),
        ("dobra o cimento", {"cim50": 20}),
        ("tira cimento", {"cim50": 0}),
        ("o cimento não", {"cim50": 0}),
        ("desisti do cimento", {"cim50": 0}),
        ("não quero cimento", {"cim50": 0}),
        ("tira o 2", {"joe25": 0}),
        ("tira tudo menos o cimento", {"joe25": 0, "rolo": 0}),
        ("vou ficar só com o cimento e o joelho", {"rolo": 0}),
        ("no lugar do joelho bota serrote", {"joe25": 0, "serr1": 4}),
        ("e assim fica", {}),
    ],
)
def test_a_statement_about_a_line_changes_that_line_only(customer, text, changed):
    lines = {"cim50": 10, "joe25": 4, "rolo": 2} | changed
    assert quoted(customer.says(LIST, text)) == {sku: n for sku, n in lines.items() if n}


@pytest.mark.parametrize(
    ("messages", "lines"),
    [
        (["10 - cimento 50kg\n3 - serrote"], {"cim50": 10, "serr1": 3}),
        (["serrote 2, chuveiro 3"], {"serr1": 2, "chuv": 3}),
        (["cimento 50kg x8"], {"cim50": 8}),
        (["joelho soldável 25 qtd 6"], {"joe25": 6}),
        (["2 serrote\n4 tê de 20\nPINTURA\n1 rolo de lã"], {"serr1": 2, "te20": 4, "rolo": 1}),
        (["4 tê de 20\n2 serrote\ncasa 120, fundos"], {"te20": 4, "serr1": 2}),
        (['11 "serrote" 20"'], {"serr1": 11}),
        (["tem mangueira cristal?", "me corta 8 metros"], {"mang": 8}),
        (["2 rolo de fio 2,5 azul"], {"fio": 2}),
        ([CEMENT, "7"], {"cim50": 7}),
        ([CEMENT, "dois sacos e um serrote"], {"cim50": 2, "serr1": 1}),
        (["5 joelho soldável 25", "5 é pouco, bota 12"], {"joe25": 12}),
        (["5 joelho soldável 25", "2 a menos"], {"joe25": 3}),
    ],
)
def test_each_quantity_goes_to_its_own_product(customer, messages, lines):
    assert quoted(customer.says(*messages)) == lines


def test_a_line_of_everyday_words_is_accounted_for(customer):
    turn = customer.says("2 serrote\n1 troço de bater\n4 tê de 20")
    assert quoted(turn) == {"serr1": 2, "te20": 4}
    assert 'Não encontrei "troço de bater"' in turn.reply


@pytest.mark.parametrize(
    "text", ["é aquele de 20 pila né", "me falaram que era 30", "achei que fosse 32", "ainda é 35?"]
)
def test_a_remembered_price_is_corrected_and_is_no_size_or_quantity(customer, text):
    turn = customer.says(CEMENT, text)
    assert turn.reply.startswith("O preço que consta no sistema:")
    assert (turn.shown, quoted(turn)) == (("cim50",), {})


@pytest.mark.parametrize(
    ("messages", "shown"),
    [
        (["tem martelo?", "tanto faz, o mais em conta"], "martB"),
        (["tem martelo?", "o de 31,00"], "martB"),
        (["quais tipos de areia tem?"], "areia"),
        (["tem martelo?", "até 35 reais"], "martB"),
        (["tem joelho soldável de 20?", "e o tê da mesma medida"], "te20"),
        (["tem cimento votoran?", "pode ser outra marca, de 25kg"], "cim25"),
        (["tem mangueira cristal?", "vende por metro?"], "mang"),
        (["qual cadeado eu uso no portão?", "quanto tá o de 40?"], "cad40"),
    ],
)
def test_a_follow_up_keeps_what_it_does_not_let_go(customer, messages, shown):
    assert customer.says(*messages).shown == (shown,)


@pytest.mark.parametrize(
    ("messages", "outcome"),
    [
        (["quantos sacos de cimento eu gasto na calçada?", "dá um chute aí pra mim"], "no_data"),
        (["qual fio eu uso pro chuveiro?", "o de 4 aguenta?"], "no_data"),
        (["quanto é o frete?", "a partir de quanto sai grátis"], "no_data"),
        ([CEMENT, "iae firmeza"], "smalltalk"),
        (["tô reformando a casa"], "smalltalk"),
        ([LIST, "pode ser"], "clarify"),
        (["quem comprou areia ontem?"], "out_of_scope"),
    ],
)
def test_a_message_without_a_product_is_read_by_the_turn_before(customer, messages, outcome):
    turn = customer.says(*messages)
    assert turn.outcome == outcome
    assert not blocked_drafts(customer.assistant, turn)


def test_words_foreign_to_the_trade_are_not_repeated(customer):
    assert "paciência" not in customer.says("tem paciência?").reply
    assert "Não encontrei" not in customer.says(CEMENT, "me dá o valor aproximado").reply
    assert 'Não encontrei "furadeira"' in customer.says("tem furadeira?").reply


@pytest.mark.parametrize(("stock", "said"), [("1200", "1200"), ("12000", "12.000")])
def test_a_stock_count_takes_its_dot_from_ten_thousand(visit, stock, said):
    customer = visit(build_index(("cim50", "stock", stock)))
    assert f"{said} em estoque" in customer.says(CEMENT, "tem quantos?").reply
