import re
from contextlib import closing

import pytest

from agent.replies.aloud import aloud
from agent.replies.blocks import PixCode, Prose, Reference, Say, Stated
from agent.replies.speech import SpeechRenderer
from balcao.shop import Shop

SAID = {
    "pt": {
        "R$ 1,35": "um real e trinta e cinco centavos",
        "R$ 0,01": "um centavo",
        "R$ 1.049,00": "mil e quarenta e nove reais",
        "R$ 0,0350": "zero vírgula zero trinta e cinco reais",
        "3/4": "três quartos",
        '1/2"': "meia polegada",
        '2"': "duas polegadas",
        "20 5": "vinte, cinco",
        "11/2": "um e meia",
        "5/16": "cinco dezesseis avos",
        "2,5mm²": "dois vírgula cinco milímetros quadrados",
        "14x19x39cm": "catorze por dezenove por trinta e nove centímetros",
        "127/220V": "cento e vinte e sete ou duzentos e vinte volts",
        "Fita 3M c/ 10": "Fita três eme com dez",
        "até 01/03/2027": "até primeiro de março",
        "às 7h30": "às sete horas e trinta",
        "em 2x sem juros": "em duas vezes sem juros",
    },
    "es": {"R$ 21,01": "veintiún reales y un centavo", '3/4"': "tres cuartos de pulgada"},
    "en": {"R$ 2,50": "two reais and fifty centavos", "25mm": "twenty-five millimetres"},
}


@pytest.mark.parametrize(
    ("language", "written"), [(name, it) for name, table in SAID.items() for it in table]
)
def test_figures_are_said_in_words(language, written):
    assert aloud(language).text(written) == f"{SAID[language][written]}."


def test_the_erps_unit_is_repeated_and_never_interpreted():
    said = map(aloud("pt").erp_unit, ["SC", "M", "M2", "KG", "SACO", "MIL", "PÇ"])
    assert list(said) == ["esse cê", "eme", "eme dois", "cá gê", "saco", "mil", "pê cê"]


@pytest.fixture(scope="module")
def assistant(tmp_path_factory):
    with closing(Shop.open(state=tmp_path_factory.mktemp("state"))) as shop:
        yield shop.assistant


@pytest.mark.parametrize("language", SAID)
def test_no_name_of_the_catalogue_keeps_a_digit_or_a_sign(assistant, language):
    for product in assistant.index.catalog.products[::25]:
        assert not re.search(r'[\d/"°%]', aloud(language).text(product.name)), product.name


def test_a_quote_keeps_its_total_and_a_long_one_points_to_the_text(assistant):
    short = assistant.reply("a", "10 sacos de cimento", speak=True).spoken
    assert "dez esse cê a " in short
    long = assistant.reply("b", "1 martelo\n2 trena 5m\n3 cimento\n1 serrote\n2 cal", speak=True)
    assert "cinco itens" in long.spoken
    assert aloud("pt").text(re.search(r"\*(Total.*)\*", long.reply)[1]) in long.spoken


def test_no_reference_or_pix_code_is_said_in_any_block(assistant):
    code = "00020126330014br.gov.bcb.pix5904LOJA 16304ABCD"
    blocks = [
        Say("order.placed", {"ref": Stated(("BCDGHJ",))}),
        Prose(f"São 2 m: {code}"),
        PixCode(code),
        Reference("BCDGHJ"),
    ]
    assert SpeechRenderer(assistant.phrasing).render(blocks) == (
        "Recebi o seu pedido! São dois metros: O código está na mensagem escrita."
    )
