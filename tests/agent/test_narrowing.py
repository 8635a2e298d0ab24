"""After rows: what a message says of the product in view, or of one seen before."""

import pytest

from tests.agent.shop import quoted


@pytest.mark.parametrize(
    ("messages", "shown"),
    [
        (["tem joelho?", "40, de 90 graus, com bucha"], ["joe40b"]),
        (["tem esmalte?", "de branco nao, o preto"], ["esmP"]),
        (["tem joelho soldável?", "meu tubo é de 32"], ["joe32"]),
        (["tem cimento de 50kg?", "tem menor?"], ["cim25"]),
        (["tem cadeado de 40?", "e 45 pro meu vizinho"], ["cad45"]),
        (["tem martelo vonder?", "tem de outra marca mais barato?"], ["martB"]),
        (["tem cadeado de 30?", "e de 50?", "qual dos dois sai mais barato"], ["cad30", "cad50"]),
        (["tem cadeado de 30?", "tem areia?", "e aquele cadeado era quanto"], ["cad30"]),
        (["tem cadeado de 90?", "qual tem de 60 então"], ["cad60"]),
        (["tem cimento de 25kg?", "e o preço do saco"], ["cim25"]),
        (["vocês têm cadeado bom daquele de 35?"], ["cad35"]),
        (["tem prumo, digo, serrote?"], ["serr1"]),
        (["cadeado de 30, digo, de 45"], ["cad45"]),
        (["tem cadeado de 40?", "tem maior?"], ["cad45"]),
        (["tem martelo de 27?", "quanto custa o da vonder?"], ["martB"]),
        (["queria ver esmalte pro portão lá de casa, tem preto?"], ["esmP"]),
        (["to cortando a mangueira aqui, tem serrote?"], ["serr1"]),
        (["quanto é o saco de cimento de 25kg"], ["cim25"]),
        (["me falaram do cadeado 40 por 12,90, confere?"], ["cad40"]),
    ],
)
def test_the_rows_are_those_that_were_meant(customer, messages, shown):
    turn = customer.says(*messages)
    assert (list(turn.shown), turn.quote) == (shown, ())


@pytest.mark.parametrize(
    ("messages", "quote"),
    [
        (["2 martelo", "não quero o da vonder"], {"martA": 2}),
        (["2 martelo", "não quero o da tramontina"], {"martB": 2}),
        (["3 cadeado de 30", "o cadeado é 45, o de 30 não fecha"], {"cad45": 3}),
        (["2 joelho de 25 e 3 joelho de 32", "não quero o de 25"], {"joe32": 3}),
        (["2 martelo", "menos o da vonder"], {"martA": 2}),
        (["7 serrote e 3 bota", "não é 7, é 5"], {"serr1": 5, "bota": 3}),
    ],
)
def test_what_is_refused_leaves_the_quote(customer, messages, quote):
    assert quoted(customer.says(*messages)) == quote


def test_a_mains_voltage_is_no_quantity(customer):
    assert 220 not in quoted(customer.says("1 chuveiro", "tem que ser 220")).values()


def test_two_attributes_that_no_row_joins_show_nothing(customer):
    turn = customer.says("tem joelho soldável?", "25, de 45 graus")
    assert (turn.outcome, turn.shown) == ("not_found", ())


@pytest.mark.parametrize(
    "messages",
    [
        ["o serrote tem quanto de espessura?"],
        ["quantos quilos pesa a bomba centrífuga"],
        ["tem serrote?", "e a grossura"],
    ],
)
def test_a_detail_that_the_row_lacks_is_said_to_be_missing(customer, messages):
    assert customer.says(*messages).outcome == "no_data"


def test_how_many_of_its_own_unit_asks_for_the_stock(customer):
    assert "150" in customer.says("tem mangueira cristal?", "quantos metros tem dela aí").reply


def test_a_rival_colour_is_no_yes_to_an_alert(customer):
    turn = customer.says("tem joelho de esgoto?", "soldável de 20 tem né")
    assert list(turn.shown) == ["joe20"]
    assert not quoted(turn)


@pytest.mark.parametrize("before", ["oi", "tem areia?", "3 serrote"])
def test_a_code_is_looked_up_and_is_no_pix_code(customer, before):
    assert customer.says(before, "código cad40").shown == ("cad40",)


def test_an_address_alone_closes_nothing(customer):
    assert customer.says("moro na rua do Sol 45, bloco C").outcome != "handoff"


def test_a_row_that_is_picked_says_how_to_buy_it(customer):
    assert "me diga a quantidade" in customer.says("tem martelo?", "o segundo").reply
    assert len(customer.says("3").quote) == 1
