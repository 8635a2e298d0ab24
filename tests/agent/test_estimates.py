"""Estimates in the demo shop, whose example rules give the expected figures."""

import re

import pytest

from agent.rules.loading import ShopRulesError, load_shop_rules
from agent.turns.turn import Outcome
from balcao.new_shop import create_shop
from balcao.shop import DEMO
from tests.agent.shop import quoted


@pytest.fixture
def customer(visit, demo_index):
    return visit(demo_index, load_shop_rules(DEMO))


def bought(turn, index, *words):
    """The quantities of the priced lines whose names hold these words."""
    names = {index.product(sku).name.lower(): count for sku, count in quoted(turn).items()}
    return [count for name, count in names.items() if all(word in name for word in words)]


def test_a_wall_becomes_a_quote_and_shows_its_working(customer, demo_index):
    turn = customer.says("quantos blocos de 14 pra um muro de 10 por 2?")
    assert bought(turn, demo_index, "bloco", "14x19x39") == [263]  # 20 x 12,5 x 1,05
    assert bought(turn, demo_index, "cimento", "50") == [2]  # 60 kg
    for said in ("Estimativa", "20 m²", "12,5 un/m²", "5% de perda", "junta de 1 cm", "exemplo"):
        assert said in turn.reply


@pytest.mark.parametrize(
    ("messages", "given"),
    [
        (["quanto de piso pra uma sala de 4x5?"], "20 m²"),
        (["piso pra 30 m2"], "30 m²"),
        (["quanto de tinta pra 60 m2"], "60 m²"),
        (["muro 20m x 1,8 de bloco"], "36 m²"),
        (["quanto de piso pra uma sala de 4x5?", "errei, é 4x6"], "24 m²"),
        (["piso pra cozinha de 12m2", "mais o banheiro de 4m2"], "4 m²"),
        (["quanto de porcelanato 60x60 pra sala de 4x5?"], "20 m²"),
        (["quanto de piso pra sala 4x5 e quarto 3x3"], "29 m²"),
        (["quantos tijolos num muro de 12 de comprido e 2 de altura?"], "24 m²"),
        (["quantos tijolos vai num muro de 12 metros?", "2 de altura"], "24 m²"),
        (["quanto de tinta pra um quarto 3x4?", "38 m2"], "38 m², 2 demãos"),
        (["quanto de tinta pra 60 m2?", "e com três demãos?"], "60 m², 3 demãos"),
        (["quanto de cimento pra rebocar um muro de 10x2 dos dois lados?"], "20 m², 2 lados"),
    ],
)
def test_inputs_come_from_the_customers_words(customer, messages, given):
    assert f"para {given}" in customer.says(*messages).reply


@pytest.mark.parametrize(
    "messages",
    [
        ["me ajuda a calcular o piso"],
        ["quanto de tinta pra um quarto 3x4?"],  # a floor, and not its walls
        ["quantos blocos pra um muro de 12 metros?"],  # a length
        ["quantos blocos pra um muro de 12 metros?", "2"],
        ["quantos blocos pra 3 paredes de 4x3?"],
        ["quanto de piso pra uma sala 4x5 tirando um balcão de 1x2?"],
    ],
)
def test_a_missing_or_doubtful_area_is_asked_for(customer, messages):
    turn = customer.says(*messages)
    assert (turn.outcome, turn.tools, turn.quote) == (Outcome.CLARIFY, ("estimate",), ())


@pytest.mark.parametrize(
    "message",
    [
        "quanto de piso eu preciso pra um galpão de 900 m2?",
        "quantas latas de tinta pra 60 m2 com 9 demãos?",
        "quantos blocos pra um muro de arrimo de 10x2?",
        "quanto de cimento vai numa laje de 30 m2?",
        "quantos metros de fio vai numa parede de 4x3?",
        "quantos metros de porcelanato 70x70 vai numa sala de 4x5?",
        "quantas telhas sanduíche pra um telhado de 40 m2?",
        "quantos tijolos maciços pra um muro de 10x2?",
        "quanto de cimento pra rebocar 40 m2 com 4 cm?",
        "quanto de ripa pra um telhado de 40 m2?",
    ],
)
def test_what_no_rule_covers_is_declined_with_the_offer_of_a_person(customer, message):
    turn = customer.says(message)
    assert (turn.outcome, turn.quote) == (Outcome.NO_DATA, ())
    assert "atendente?" in turn.reply


def test_a_named_product_sets_the_rate(customer):
    turn = customer.says("quantas telhas americanas pra um telhado de 80 m2?")
    assert "1050 un (12,5 un/m²" in turn.reply
    assert "Americana" in turn.reply


def test_a_named_pack_size_is_kept(customer, demo_index):
    turn = customer.says("quantos galões de tinta 3,6l pra 90 m2 de parede?")
    assert bought(turn, demo_index, "3,6") == [5]


def test_the_row_in_view_is_the_one_estimated(customer):
    row = customer.says("tem porcelanato polido?", "o 2").shown[0]
    assert quoted(customer.says("quantos metros desse pra sala 4x5?"))[row] == 22


def test_a_correction_replaces_the_estimate_and_keeps_what_was_ordered(customer, demo_index):
    customer.says("10 sacos de cimento", "quantos blocos pra um muro de 10x2?")
    turn = customer.says("na verdade é 20x2", "e com bloco de 9?")
    assert bought(turn, demo_index, "bloco") == bought(turn, demo_index, "9x19x39") == [525]
    assert bought(turn, demo_index, "cimento") == [13]
    assert bought(customer.says("desfaz"), demo_index, "14x19x39") == [525]


def test_an_order_in_square_metres_gets_no_waste_added(customer):
    assert list(quoted(customer.says("30 m2 de porcelanato 60x60 bege")).values()) == [30]


def test_a_tile_size_answers_the_quote_and_is_no_area(customer, demo_index):
    turn = customer.says("quanto de piso pra uma sala de 4x5?", "45x45", "branco")
    assert bought(turn, demo_index, "45x45") == [22]


def test_a_new_shops_rules_estimate_nothing(visit, demo_index, tmp_path_factory):
    create_shop(folder := tmp_path_factory.mktemp("shop"), {})
    rules = load_shop_rules(folder)
    assert rules.estimates.rules
    customer = visit(demo_index, rules)
    turn = customer.says("quantos blocos pra um muro de 10x2?")
    assert (turn.outcome, turn.tools, turn.quote) == (Outcome.NO_DATA, (), ())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("packs = [20]", "packs = [0]", "positive size"),
        ('unit = "kg"', 'unit = "m"', "packs need the unit"),
        ("waste = 10", "perda = 10", "perda: unknown setting"),
        ("max = 200", "max = 0.5", "min is above max"),
    ],
)
def test_a_faulty_rule_is_refused_with_its_cause(tmp_path, old, new, cause):
    text = (DEMO / "estimates.toml").read_text(encoding="utf-8").replace(old, new, 1)
    (tmp_path / "estimates.toml").write_text(text, encoding="utf-8")
    with pytest.raises(ShopRulesError, match=re.escape(cause)):
        load_shop_rules(tmp_path)


def test_another_kind_of_tile_is_counted_again(customer, demo_index):
    turn = customer.says("quantas telhas pra um telhado de 60m2?", "e de fibrocimento?")
    assert bought(turn, demo_index, "telha") == bought(turn, demo_index, "fibrocimento") == [28]


@pytest.mark.parametrize(
    ("messages", "capacity"),
    [
        (["ar condicionado pra sala 4x5, qual indica?", "220", "vou levar 1"], "12000BTU"),
        (["somos 6, que tamanho de caixa d'água?", "a mais barata"], "1500L"),
        (["aquecedor a gás pra 2 chuveiros, qual litragem?", "gás de botijão"], "23 L/min"),
    ],
)
def test_a_size_that_was_advised_holds_while_the_customer_narrows(
    customer, demo_index, messages, capacity
):
    shown = customer.says(*messages).shown
    assert shown and all(capacity in demo_index.product(sku).name for sku in shown)
