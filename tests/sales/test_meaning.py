"""Lines whose words say less, or more, than the row's name."""

from decimal import Decimal

import pytest

from sales.lines import LineStatus
from tests.sales.shelves import chooser_of, fill, line, names

PIPE, ELBOW = "TB ESG 50 6M; BR", "JOELHO ESG 50X90"
SMALL_TIN, GALLON = "VERNIZ CEDRO 900ML", "VERNIZ CEDRO 3,6L"

# What is asked, the quantity and row that it must get, and the shop's other rows.
PRICED = [
    (("esgoto de 50", 3, "varas"), 3, PIPE, ELBOW),
    (("verniz cedro", "0.25"), 1, SMALL_TIN, GALLON),
    (("verniz cedro", "0.25", "galão"), 1, SMALL_TIN, GALLON),
    (("verniz cedro", 2, "quartos"), 2, SMALL_TIN, GALLON),
    (("dobradiça 3", 2, "cartelas"), 2, "DOBRADICA 3 C/3; CT; 15"),
    (("bloco de 20", 80), 80, "BLOCO CONCRETO 19X19X39", "BLOCO CONCRETO 14X19X39"),
    (("canaleta de 10", 8), 8, "CANALETA CONCRETO 9X19X39", "CANALETA CONCRETO 14X19X39"),
    (("canaleta 19", 8), 8, "CANALETA CONC 19X19X39 LISA", "CANALETA CONC 14X19X39"),
    (("massa cerejeira", 1), 1, "MASSA CEREJEIRA 350G", "MASSA CEREJEIRA 380G; UN; 10; 0"),
    (("tinta verde 18l", 1), 1, "TINTA ACRILICA FOSCA VERDE 18L", "TINTA VERDE ESCURO 18L"),
    (("corda comprida 8mm", 1), 1, "CORDA 8MM"),
    (("corda 8mm pra amarrar a mudança", 1), 1, "CORDA 8MM"),
    (("fio flexível 4mm", 9, "metros"), 9, "CABO 4MM2; M", "CABO PP FLEX 3X4MM2; M"),
    (("cabo cat6", 9, "metros"), 9, "CABO LAN CAT6; M", "CABO CAT6; M; -"),
    (("cumeeira de barro", 6), 6, "CUMEEIRA CERAMICA"),
    (("porta de cozinha 70", 1), 1, "PORTA LISA 70X210"),
    (("coluna 5/16", 4), 4, "COLUNA ARMADA 7X14 8MM 6M", "COLUNA ARMADA 7X14 10MM 6M"),
    (("adaptador de caixa 32", 2), 2, "ADAPTADOR FLANGE 32X1", "ADAPTADOR CURTO 32X1"),
    (("corrugado 20mm", 30, "m"), 30, "ELETRODUTO CORRUG 20MM; M", "TERMINAL M 20MM"),
    (("corrugado 20mm", 2, "rolos"), 2, "ELETRODUTO CORRUG 20MM; RL", "ROLO ESPUMA 20MM"),
    (("porca 1/2", 1), 1, "PORCA SEXTAVADA ZINCADA UNC 1/2", "PORCA UNF 1/2", "PORCA BAIXA 1/2"),
    (("centrífuga 1cv", 1), 1, "BOMBA CENTRIFUGA 1CV"),
    (("bucha 40x32", 2), 2, "BUCHA RED SOLD 40X32", "BUCHA NYLON 8"),
    (("jogo de alizar", 2), 2, "ALIZAR PINUS 5CM; JG"),
    (("descarga", 1, "tubo"), 1, "TUBO DESCARGA 1,60M", "CAIXA DESCARGA 9L"),
    (("massa corrida", 1, "caixa"), 1, "MASSA CORRIDA 20KG", "CAIXA P/MASSA 20L"),
    (("massa corrida 18 litros", 1), 1, "MASSA CORRIDA 25KG", "MASSA CORRIDA 5,7KG"),
    (("neutrol", 18, "litros"), 1, "NEUTROL 18L", "NEUTROL 3,6L"),
    (("querosene", 2, "litros"), 2, "QUEROSENE 900ML", "QUEROSENE 5L"),
    (("cloro", 1, "galão"), 1, "CLORO 5L; UN; 40", "CLORO 1L"),
    (("rufo", 9, "metros"), 9, "RUFO GALV CORTE 25; M", "RUFO GALV 2M", "RUFO GALV 3M"),
    (("luva de solda", 1, "par"), 1, "LUVA SOLDA PAR"),
    (("disco 9", 1), 1, 'DISCO CORTE 9"', "DISCO CORTE 9 EM 1 115MM"),
    (("luva", 2, "pares"), 2, "LUVA RASPA; PAR", "LUVA SOLD 25"),
    (("interruptor de 2", 1), 1, "INTERRUPTOR 2T 4X2", "INTERRUPTOR 1T 4X2"),
    (("tomada 2p+t", 1), 1, "TOMADA SIMPLES 10A"),
    (("grelha 15x15", 1), 1, "GRELHA INOX 15CM", "GRELHA INOX 10CM"),
    (("tinta fosca azul 18l", 1), 1, "TINTA ACRILICA AZUL 18L", "TINTA FOSCA OCEANO 18L"),
    (("escova de esfregar", 1), 1, "ESCOVA NYLON"),
    (("cano 75 de 6 metros", 2), 2, "TUBO ESG 75", "TUBO ESG 75 3M"),
    (("lâmpada 7w bivolt", 2), 2, "LAMP LED 7W", "LAMP LED 7W 220V"),
    (("lâmpada e27 7w bivolt", 2), 2, "LAMP LED 7W BIV", "LAMP LED 7W 12V"),
    (("caibro 5x5 3m", 2), 2, "CAIBRO 5X5", "CAIBRO 5X5 4M"),
    (("prego 13x15", 2, "kg"), 2, "PREGO 13*15; KG", "PREGO 15*13; KG"),
    (("lona pretinha", 1), 1, "LONA PRETA", "LONA AZUL"),
    (("preguinho 10x10", 1, "kg"), 1, "PREGO 10X10; KG"),
    (("disjuntor 2 fases 25", 1), 1, "DISJ 2P 25A", "DISJ 1P 25A"),
    (("ripa 2x5cm", 2), 2, "RIPA PINUS 5CM"),
    (("tê 32x32", 2), 2, "TE SOLD 1", "TE SOLD 2X1"),
    (("joelho 3/4 pra 1/2", 2), 2, "JOELHO SOLD LR 25X1/2", "JOELHO SOLD 25"),
    (("interruptor 1 tecla", 2), 2, "INTERRUPTOR SIMPLES", "INTERRUPTOR DUPLO SIMPLES"),
]


@pytest.mark.parametrize("case", PRICED, ids=lambda case: case[0][0])
def test_prices_the_row_that_a_clerk_would(case):
    asked, quantity, right, *others = case
    filled = fill(chooser_of(*others, right), *asked)
    assert (filled.status, filled.quantity) == (LineStatus.PRICED, Decimal(quantity))
    assert filled.product.description == right.split("; ")[0]
    assert filled.line == line(*asked)


@pytest.mark.parametrize("phrase", ["esgoto de 50", "50"])
def test_words_that_only_describe_get_no_price(phrase):
    filled = fill(chooser_of(PIPE, ELBOW, "LUVA ESG 50"), phrase, 3)
    assert filled.status is LineStatus.DOUBT
    assert len(filled.options) == 3


@pytest.mark.parametrize(
    ("phrase", "row"),
    [
        ("massa fina 20kg", "MASSA CORRIDA 20KG"),
        ("vergalhão 8mm", "VERGALHAO ROSCA TOTAL 8MM"),
        ("vassoura", "VASSOURA GRAMA"),
        ("cal", "CAL VIRGEM 200G"),
        ("canaleta 19", "CANALETA CONC 14X19X39"),
        ("luva de pedreiro", "LUVA LR 20X1/2"),
        ("vedante de tubo pex", "VEDANTE 1/2"),
    ],
)
def test_another_product_gets_no_price(phrase, row):
    assert fill(chooser_of(row), phrase).status is LineStatus.DOUBT


@pytest.mark.parametrize("others", [(), ("TORNEIRA BOIA PLASTICA",)])
def test_a_word_that_rows_may_leave_out_is_still_not_contradicted(others):
    filled = fill(chooser_of("TORNEIRA JARDIM METAL", *others), "torneira de plástico")
    assert filled.status is not LineStatus.PRICED


def test_a_counted_product_that_the_shop_lacks_is_not_found():
    filled = fill(chooser_of("CAIXA LUZ DRYWALL 4X2"), "drywall", 12, "chapas")
    assert filled.status is LineStatus.NOT_FOUND


def test_a_hundred_is_not_taken_for_a_card():
    shop = chooser_of("REBITE 4X10 C/100; CT; 15")
    assert fill(shop, "rebite 4x10", 2, "cartelas").status is LineStatus.UNIT


def test_an_exclusion_knows_the_shorthand_of_its_product():
    shop = chooser_of("REGULADOR GAS C/MAN 1M", "REGULADOR GAS 2KG")
    assert names(shop.ranked(line("regulador", without=("mangueira",)))) == ["REGULADOR GAS 2KG"]


def test_a_model_of_torch_is_no_volume():
    filled = fill(chooser_of("LANTERNA R12L", "LANTERNA R30L; UN; 90"), "lanterna")
    assert not [text for text in filled.alternatives if text.endswith(" L")]


@pytest.mark.parametrize(
    ("neighbours", "chosen"),
    [(("esmalte", "tomada"), "FITA ISOLANTE 10M"), (("tomada", "esmalte"), "FITA CREPE 24X50")],
)
def test_a_bare_noun_takes_its_kind_from_the_nearest_telling_line(neighbours, chosen):
    shop = chooser_of("FITA ISOLANTE 10M", "FITA CREPE 24X50", "TOMADA 10A", "ESMALTE 900ML")
    assert shop.fill([*map(line, neighbours), line("fita")])[-1].product.description == chosen


@pytest.mark.parametrize("count", [3, 50])
def test_spacers_are_not_so_many_packs(count):
    shop = chooser_of("ESPACADOR 4MM C/100; PCT; 5")
    assert fill(shop, "espaçador 4mm", count).status is LineStatus.UNIT


def test_a_colour_is_asked_though_a_word_gives_the_size():
    shop = chooser_of("ESMALTE AZUL 3,6L", "ESMALTE VERDE 3,6L", "ESMALTE VERDE 900ML")
    assert fill(shop, "esmalte", 1, "galão").alternatives == ("azul", "verde")


def test_a_standard_size_is_reported_as_unconfirmed_and_never_contradicted():
    assert fill(chooser_of("CIMENTO CP II"), "cimento 50kg").unconfirmed == ("50kg",)
    assert fill(chooser_of("CIMENTO CP II 25KG"), "cimento 50kg").product is None
    assert fill(chooser_of("CIMENTO CP II"), "cimento 25kg").product is None


@pytest.mark.parametrize(
    ("phrase", "row"),
    [
        ("registro de gaveta 3/4", 'REGISTRO GAVETA 1" DN25'),
        ("registro de gaveta cromado 1/2", "REGISTRO GAVETA BRUTO 1/2"),
        ("luva marrom de 40", "LUVA ESG 40"),
    ],
)
def test_no_looser_reading_prices_a_row_that_says_otherwise(phrase, row):
    assert fill(chooser_of(row), phrase).product is None


def test_an_area_does_not_say_which_tile():
    shop = chooser_of("PISO BEGE 45X45; M2", "PISO BEGE 60X60; M2")
    assert fill(shop, "piso bege", 20, "m²").status is LineStatus.CHOICE


def test_a_maker_that_is_sold_out_stays_on_the_line_and_another_is_offered():
    shop = chooser_of(
        "CADEADO 30MM PADO; UN; 20; 0", "CADEADO 30MM STAM; UN; 18; 4", "CADEADO 40MM"
    )
    line = fill(shop, "cadeado pado 30", 1)
    assert "PADO" in line.product.description
    assert [row.description for row in line.options] == ["CADEADO 30MM STAM"]


@pytest.mark.parametrize("row", ["BOTINA ELASTICO {}", "BOTINA ELASTICO N{}"])
def test_boots_are_not_priced_without_a_size(row):
    chooser = chooser_of(row.format(38), row.format(41))
    assert fill(chooser, "botina", 2).status is LineStatus.CHOICE
    assert fill(chooser, "botina 41", 2).product.description == row.format(41)
