from decimal import Decimal

import pytest

from agent.rules.loading import load_shop_rules
from catalog.describe import describe_all
from catalog.product import Catalog, Row
from catalog.tables import DATA
from guardrails.evidence import SizingStatus
from guardrails.sizing import calls_for_sizing, continues_sizing, size
from guardrails.sizing_rules import SizingRules
from index.engine import Index

RULES = load_shop_rules(DATA / "demo").sizing
STOCKED = {
    "tank500": ("CAIXA D AGUA 500L", 3),
    "tank1000-out": ("CAIXA D AGUA FIBRA 1000L", 0),
    "tank1000": ("CAIXA D AGUA POLIETILENO 1000L", 3),
    "tank1500": ("CAIXA D AGUA 1500L", 0),
    "lid": ("TAMPA P/CAIXA D AGUA 2000L", 3),
    "air9": ("AR CONDICIONADO SPLIT 9000 BTU 220V", 3),
    "air12": ("AR CONDICIONADO SPLIT 12000 BTU 220V", 3),
    "air18": ("AR CONDICIONADO SPLIT 18000 BTU 127V", 3),
    "gas15": ("AQUECEDOR A GAS GLP 15L/MIN", 3),
    "gas26": ("AQUECEDOR A GAS GN 26L/MIN", 3),
    "room": ("AQUECEDOR AMBIENTE 1500W 127V", 3),
    "press": ("PRESSURIZADOR 30L/MIN 120W", 3),
}


@pytest.fixture(scope="module")
def search():
    rows = [Row(sku, text, "UN", Decimal(99), Decimal(n)) for sku, (text, n) in STOCKED.items()]
    return Index(Catalog(describe_all(rows)), []).search


@pytest.mark.parametrize(
    ("messages", "need", "sku"),
    [
        (["qual caixa d'água pra 4 pessoas?"], "800 L", "tank1000"),
        (["caixa dagua pra cinco moradores"], "1000 L", "tank1000"),
        (["somos 6, que caixa de água eu compro"], "1200 L", "tank1500"),
        (["caixa d'água para um casal"], "400 L", "tank500"),
        (["caixa d'água pra um casal e 2 filhos"], "800 L", "tank1000"),
        (["caixa d'água, 5 pessoas, 2 adultos e 3 crianças"], "1000 L", "tank1000"),
        (["que tamanho de caixa d'água?", "3"], "600 L", "tank1000"),
        (["que tamanho de caixa d'água?", "3 mesmo, obrigado"], "600 L", "tank1000"),
        (["caixa d'água pra 2 pessoas", "e pra 6 pessoas?"], "1200 L", "tank1500"),
        (["caixa d'água pra 2 pessoas", "e pra 6?"], "1200 L", "tank1500"),
        (["ar condicionado pra 15 m²"], "9000 BTU", "air9"),
        (["ar condicionado pra 15,5m2"], "9300 BTU", "air12"),
        (["split pra um quarto de 3x4"], "7200 BTU", "air9"),
        (["split pra sala de 4 por 5 metros"], "12000 BTU", "air12"),
        (["split pra 15 m2 com 3 pessoas"], "10200 BTU", "air12"),
        (["split pra 15 m2, bate sol"], "12000 BTU", "air12"),
        (["split pra 15 m2, não bate sol"], "9000 BTU", "air9"),
        (["split 127v pra 15 m2"], "9000 BTU", "air18"),
        (["quantos btus eu preciso?", "uns 20 metros"], "12000 BTU", "air12"),
        (["aquecedor pra um chuveiro"], "15 L/min", "gas15"),
        (["aquecedor pra um chuveiro", "é gás natural"], "15 L/min", "gas26"),
        (["aquecedor a gás pra duas duchas"], "22 L/min", "gas26"),
        (["aquecedor pra sala de 12 metros"], "1200 W", "room"),
        (["pressurizador pra 2 chuveiros e 1 torneira"], "30 L/min", "press"),
    ],
)
def test_the_smallest_unit_that_covers_the_need(search, messages, need, sku):
    assert calls_for_sizing(RULES, messages[0])
    sized = size(RULES, messages, search)
    assert (sized.status, sized.need, sized.product.sku) == (SizingStatus.SIZED, need, sku)
    assert "exemplo" in sized.note


@pytest.mark.parametrize(
    ("messages", "status"),
    [
        (["caixa d'água pra 10 pessoas"], SizingStatus.NO_UNIT),  # a 2000 L lid is no tank
        (["caixa d'água pra 11 pessoas"], SizingStatus.OUT_OF_RANGE),
        (["caixa d'água pra 0 pessoas"], SizingStatus.OUT_OF_RANGE),
        (["caixa d'água pra 2,5 pessoas"], SizingStatus.OUT_OF_RANGE),
        (["ar condicionado pra 40,1 m2"], SizingStatus.OUT_OF_RANGE),
        (["ar condicionado pra 20 m2 e 30 pessoas"], SizingStatus.OUT_OF_RANGE),
        (["ar condicionado pra 3 pessoas"], SizingStatus.MISSING_INPUT),
        (["ar condicionado pra 12 m2 ou 30 m2"], SizingStatus.MISSING_INPUT),
        (["que tamanho de caixa d'água?", "3 banheiros"], SizingStatus.MISSING_INPUT),
        (["aquecedor de piscina de 12 m2"], SizingStatus.NO_RULE),
        (["aquecedor solar pra 2 chuveiros"], SizingStatus.NO_RULE),
        (["bomba pra poço de 30 metros"], SizingStatus.NO_RULE),
    ],
)
def test_nothing_is_recommended_without_a_rule_that_covers_the_case(search, messages, status):
    sized = size(RULES, messages, search)
    assert (sized.status, sized.product) == (status, None)


def test_a_rule_is_off_until_validated(search):
    off = SizingRules(rule=[rule.model_copy(update={"validated": None}) for rule in RULES.rules])
    assert size(off, ["caixa d'água pra 4 pessoas"], search).status is SizingStatus.NO_RULE


@pytest.mark.parametrize(
    "text", ["tem caixa d'água?", "caixa d'água de 500 litros pra 4 pessoas", "2 pressurizadores"]
)
def test_naming_a_product_is_not_sizing(text):
    assert not calls_for_sizing(RULES, text)


def test_only_an_answer_or_amendment_continues_a_sizing():
    asked = ["quantos btus pro meu quarto?"]
    assert continues_sizing(RULES, asked, "12")
    assert continues_sizing(RULES, [*asked, "12"], "bate sol à tarde")
    assert not continues_sizing(RULES, asked, "tem cano de 25?")
    assert not continues_sizing(RULES, asked, "tem piso pra 20 m2?")
    assert not continues_sizing(RULES, [*asked, "12"], "2")
    assert not continues_sizing(RULES, [*asked, "12"], "quero 2")
