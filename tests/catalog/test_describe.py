from decimal import Decimal

import pytest

from catalog.describe import describe
from catalog.lexicon import stem
from catalog.product import Row


def product(description, **columns):
    return describe(Row("1", description, **columns))


@pytest.mark.parametrize(
    ("description", "attributes"),
    [
        ("BOMBA CENTRIF 4 EST 2CV", {"stages": "4 estágios", "power": "2 cv"}),
        ("MOTOBOMBA 0,75 HP TRIFASICA", {"power": "0,75 hp", "phases": "3 fases"}),
        ("PRESSURIZADOR 30 L/MIN 120W", {"flow": "30 L/min", "power": "120 W"}),
        ("CHUVEIRO 7500X220", {"power": "7500", "voltage": "220"}),
        ("CHUVEIRO 127X4400", {"voltage": "127", "power": "4400"}),
        ("DISJ BIPOLAR 32A", {"poles": "2 polos", "current": "32 A"}),
        ("JOELHO ESG 050X45", {"diameter": "50", "angle": "45"}),
        ("TE ESG 150X100", {"diameter": "150 / 100"}),
        ("TUBO SOLD 32MM 3M", {"diameter": "32 mm", "length": "3 m"}),
        ("CABO PP 4X1,50MM2 PRETO", {"count": "4", "section": "1,5 mm²", "colour": "preto"}),
        ("TELHA 183X110X6MM", {"size": "183 / 110", "thickness": "6 mm"}),
        ("TINTA LATEX 18L BRANCA", {"volume": "18 L", "colour": "branco"}),
        ("ARGAMASSA AC-II 20K", {"grade": "AC-II", "mass": "20 kg"}),
        ("LAMPADA 3000K BIVOLT", {"colour_temperature": "3000 K", "voltage": "127 V / 220 V"}),
        ("LAMPADA LED 9W 6,5K", {"power": "9 W"}),
        ("BUCHA 8 C/100", {"diameter": "8", "pack_count": "c/100"}),
        ("FITA ISOLANTE 3M 10M", {"length": "10 m"}),
        ("TORNEIRA 1/4V", {"other": "1/4 de volta"}),
        ("ENXADA 2 EST", {}),
        ("FECHADURA REF 2600", {}),
        ("BROCA MADEIRA", {}),
        ("MARTELO C/ CABO DE MADEIRA", {}),
        ("PORCA MA 12 POL", {"diameter": "12"}),
    ],
)  # fmt: skip
def test_attributes_are_those_that_the_name_states(description, attributes):
    assert product(description).as_json()["attributes"] == attributes


@pytest.mark.parametrize(
    ("description", "name"),
    [
        ("JOELHO ESG. 050X45", "Joelho Esgoto 50x45"),
        ("LUVA SOLD 11/2 C/10", "Luva Soldável 1.1/2 c/10"),
        ("PORCA SEXT 3/8", "Porca Sextavada 3/8"),
        ("LONA POLIET PEQ", "Lona Polietileno Pequena"),
        ("TRENA 7,50MT", "Trena 7,50m"),
        ("CONEXOES PVC", "Conexões PVC"),
        ("LIXA BR 0120", "Lixa BR 0120"),
    ],
)
def test_only_certain_abbreviations_are_spelled_out(description, name):
    assert product(description).name == name


@pytest.mark.parametrize(
    ("description", "noun"),
    [
        ("TAMPA P/CAIXA D AGUA", "tampa"),
        ("TIGRE LUVA 25", "luva"),
        ("ZWQ DISJUNTOR 10A", "disjuntor"),
        ("ESMERILH 4.1/2", "esmerilhadeira"),
        ("PA SX 10 X 60", "parafuso"),
        ("PA DE BICO N4", "pa"),
        ("V.RETENCAO 1", "valvula"),
        ("CDD 20MM", "cadeado"),
    ],
)
def test_a_row_s_own_noun(description, noun):
    assert product(description).noun == noun


@pytest.mark.parametrize(
    ("left", "right", "same"),
    [
        ("conexoes", "conexao", True),
        ("aneis", "anel", True),
        ("branca", "branco", True),
        ("lixa", "lixo", False),
        ("porta", "porto", False),
    ],
)
def test_stems(left, right, same):
    assert (stem(left) == stem(right)) is same


@pytest.mark.parametrize(
    ("price", "listed"), [("2.345", "2.35"), ("0.005", "0.01"), ("0.004", None), ("-3", None)]
)
def test_prices_round_half_up_and_nothing_is_no_price(price, listed):
    assert product("CAL", price=Decimal(price)).listed_price == (listed and Decimal(listed))


def test_stock_and_unit():
    assert product("CAL", stock=Decimal(-4)).stock == 0
    assert product("CAL").stock is None
    assert product("CAL", unit="Sc.20").unit == "Sc.20"


def test_a_price_typed_into_a_description_is_left_out_of_the_name():
    assert product("TRENA 5M R$19,90 AMARELA").name == "Trena 5m Amarela"
