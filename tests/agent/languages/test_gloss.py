from collections import defaultdict

import pytest

from agent.languages.gloss import gloss
from agent.languages.glossary import TALK, TRADE, WordKind, entries
from agent.languages.language import Language
from balcao.shop import DEMO, Shop

ES, EN = Language.SPANISH, Language.ENGLISH

GLOSSES = {
    EN: {
        "a steel no. 8 trowel": "um colher de pedreiro aço nº 8",
        "1,000 bricks": "1000 tijolo",
        "R$ 1,049.90": "R$ 1049,90",
        "2.5mm wire": "fio 2,5mm",
        "0.125 kg": "0,125 kg",
        "1.000 bricks": "1.000 tijolo",
        "a 1/2-inch ball valve": 'um registro de esfera 1/2"',
        "half inch elbows": 'joelho 1/2"',
        "1 1/2 in pipe": 'tubo 1.1/2"',
        "10 3/4 inch PVC elbows": '10 joelho PVC 3/4"',
        "two 1/2 inch tees": '2 tê 1/2"',
        "5 x 25mm elbows": "5 x joelho 25mm",
        "100 4 x 40 screws": "100 parafuso 4 x 40",
        "two hundred and fifty nuts": "250 porca",
        "two 50kg bags of white cement": "2 saco de cimento branco 50 kg",
        "20 m wire\n5 m tape measure": "20 metros fio\ntrena 5 metros",
        "20 A breaker": "disjuntor 20 A",
        "a 6 foot ladder": "um escada 6ft",
        "the white one": "o branco",
        "the one with a lid": "o com um tampa",
        "two brushes one tray": "2 pincel 1 bandeja",
        "take the saw off": "tira o serra",
        "take the saw, and 5% off": "vou levar o serra, e 5% de desconto",
        "4 half inch taps": '4 torneira 1/2"',
        "4 one inch taps": '4 torneira 1"',
        "a one point eight meter ladder": "um escada 1,8 metros",
        "2 pairs of size 41 boots": "2 par de bota tamanho 41",
        "2 kg of 6013 electrodes": "2 kg de eletrodo 6013",
        "some #1 gravel": "brita nº 1",
        "AC-I mortar": "argamassa AC-I",
        "putty knives and tapemeasures": "espátula e trena",
        "toilets with tank": "vaso sanitário com caixa acoplada",
        "500 six-hole blocks": "500 bloco 6 furos",
        "6 25mm 90° elbows": "6 joelho 25mm 90°",
        "3a, 5b; S4-1047": "3a, 5b; S4-1047",
    },
    ES: {
        "1,000 ladrillos": "1000 tijolo",
        "1,500 ladrillos": "1500 tijolo",
        "3,600 litros": "3,600 litros",
        "2.5 metros de arena": "2,5 metros de areia",
        "codo de 1/2 pulgada": 'joelho de 1/2"',
        "treinta y cinco llaves de paso": "trinta e cinco registro",
        "llaves para el lavatorio, llave paso": "torneira lavatório, registro",
        "brocha de dos pulgadas": "pincel de dois polegadas",
        "cámbialas": "muda",
        "mangueras trenzadas verdes": "mangueira trançado verde",
    },
}


@pytest.mark.parametrize(
    ("language", "said", "read"),
    [(language, *pair) for language, pairs in GLOSSES.items() for pair in pairs.items()],
)
def test_words_and_figures_become_the_catalogues(language, said, read):
    assert gloss(said, language).text == read


@pytest.mark.parametrize(
    ("in_view", "read"),
    [
        ({"formão", "lixa"}, "tira o formão"),
        ({"formão", "talhadeira"}, "tira o talhadeira"),
        ({"lixa"}, "tira o talhadeira"),
    ],
)
def test_a_bare_noun_is_the_one_product_in_view_that_it_may_be(in_view, read):
    assert gloss("remove the chisel", EN, in_view=in_view).text == read


@pytest.mark.parametrize("language", [ES, EN])
@pytest.mark.parametrize(
    "said", ["", " \n", "👍", "9" * 5000 + " hundred", "x x 1 x", "of of", '"']
)
def test_any_text_has_a_gloss(language, said):
    assert gloss(said, language).text.count("\n") == said.count("\n")


@pytest.mark.parametrize("language", [ES, EN])
def test_no_word_has_two_meanings(language):
    meanings = defaultdict(set)
    for key, entry in (*entries(TRADE, language), *entries(TALK, language)):
        meanings[key].add(entry.portuguese)
    assert {key: found for key, found in meanings.items() if len(found) > 1} == {}


def test_every_product_is_one_that_the_demo_shop_sells_or_knows_by_name():
    index = Shop.open(DEMO).index
    goods = (WordKind.GOODS, WordKind.BULK)
    names = {e.portuguese for each in (ES, EN) for _, e in entries(TRADE, each) if e.kind in goods}
    unsold = {name for name in names if not index.search(name).hits}
    assert [name for name in unsold if index.word_role(name.split()[0]) != "noun"] == []
    assert len(unsold) < len(names) / 9  # farm goods, which the demo shop does not sell
