"""Invented rows for the check's tests."""

from decimal import Decimal
from functools import cache

from catalog.describe import describe
from catalog.product import Row
from guardrails.evidence import Evidence, Rows

_ROWS = {
    "ventiladores": """
        VENTILADOR PAREDE 60CM 200W 127V PRETO VENTISOL|UN|329.90|6
        VENTILADOR PAREDE 60CM 200W 220V PRETO VENTISOL|UN|334.50|0
        VENTILADOR MESA 40CM 126W 127V BRANCO ARNO|UN|189.00|14
        VENTILADOR COLUNA 50CM 140W BIV BRANCO MONDIAL|UN|276.40|
        EXAUSTOR BANHEIRO 15CM TRON|UN||3""",
    "conexoes": """
        CURVA 90 ESG 50MM KRONA|PC|8.35|44
        CURVA 90 ESG 100MM KRONA|PC|23.70|12
        CURVA 45 ESG 100MM AMANCO|PC|26.15|0
        LUVA ESG 100MM AMANCO|PC|7.25|90
        NIPLE ROSC 3/4" TIGRE|PC|2.15|310""",
    "vernizes": """
        VERNIZ MARITIMO BRILH INCOLOR 900ML SPARLACK|UN|47.30|9
        VERNIZ MARITIMO BRILH INCOLOR 3,6L SPARLACK|GL|158.60|4
        VERNIZ MARITIMO FOSCO MOGNO 3,6L MONTANA|GL|171.20|2
        THINNER 5L ANJO|LT|83.00|1""",
    "fixacao": """
        REBITE REPUXO ALUM 4,8X16 C/200 VONDER|CX|38.40|7
        PORCA SEXT ZINC 5/16" JOMARCA|CT|21.60|33
        PREGO S/CAB 13X15 1KG ARCELOR|KG|27.75|18.5
        TIJOLO MACICO 5X10X20|MIL|760.00|6
        CAL HIDRATADA 20KG ITAU|SC|18.45|130""",
    "ferramentas": """
        PARAFUSADEIRA BATERIA 12V BIV C/MALETA WAP|UN|249.90|8
        PARAFUSADEIRA IMPACTO 20V S/BATERIA STANLEY|UN|519.00|0
        LIXADEIRA ORBITAL 220W 127V BLACK DECKER|UN|279.50|5
        LIXADEIRA ORBITAL 250W 220V EINHELL|UN|312.00|2
        PLAINA ELETRICA 620W 220V VONDER|UN||1
        SOPRADOR TERMICO 1500W GAMMA|UN|149.90|""",
    "pisos": """
        PISO CERAMICO 45X45 BEGE FORMIGRES|M2|24.90|380
        PORCELANATO POLIDO 60X60 BRANCO DELTA|M2|79.90|96
        PORCELANATO ACETINADO 60X60 CINZA ELIANE|M2|94.50|0
        REJUNTE FLEXIVEL CINZA 1KG PORTOKOLL|UN|8.70|64
        REJUNTE FLEXIVEL BRANCO 5KG PORTOKOLL|UN|36.40|11
        ESPACADOR PISO 2MM C/100 CORTAG|PCT|5.30|42""",
    "registros": """
        REGISTRO GAVETA BRUTO 3/4" DOCOL|PC|42.80|15
        REGISTRO GAVETA BRUTO 1" DOCOL|PC|61.30|4
        REGISTRO PRESSAO CROMADO 1/2" DECA|PC|88.00|0
        REGISTRO ESFERA SOLD 25MM PVC KRONA|PC|13.60|57
        FITA VEDA ROSCA 18MMX25M TIGRE|RL|7.90|120
        ENGATE FLEXIVEL INOX 40CM BLUKIT|UN|23.50|19""",
    "oficina": """
        TALHA MANUAL 3T 5M CSM|UN|890.00|4
        ROCADEIRA GASOLINA 52CC 2T TOYAMA|UN|1149.00|7
        BATERIA SELADA 18AH 12V UNIPOWER|UN|310.00|9
        MANGUEIRA CRISTAL 3/4" PLASBOHN|MT|6.40|150""",
    "fitas": """
        FITA CREPE 24MMX50M 3M|UN|11.40|27
        SARRAFO PINUS 5CM 3M|PC|9.80|60
        ARRUELA LISA 1/4" CISER|CENTO|14.00|8
        PEDRA RACHAO|M3|120.00|12.5
        SAIBRO|M3|90.00|40""",
    "grafias": """
        SERRA CIRCULAR 185MMX24DX20MM IRWIN|UN|31.00|6
        CONECTOR SINDAL 10MM 20 A 600V|UN|7.40|30
        VALVULA PE DE 1/2 DE POLEGADA KRONA|UN|15.20|9
        PREGO 19X36 C/C|KG|18.10|25
        JOGO BROCAS 8 PCS VONDER|UN|31.00|4""",
    "granel": """
        CORDA TRANCADA 8MM ROLO 200M|MT|1.90|340
        ARAME GALVANIZADO BOBINA 25KG|KG|21.00|75
        SELADOR AC BRANCO 900ML LUKSCOLOR|UN|33.00|5
        SELADOR ACETINADO BRANCO 900ML LUKSCOLOR|UN|48.00|5
        PONTEIRO SEXTAVADO 250MM|UN|26.00|3""",
    "nada": "",
}


def product(description, unit="UN", price=None, stock=None, sku=None):
    price, stock = (None if x in (None, "") else Decimal(x) for x in (price, stock))
    return describe(Row(sku or description, description, unit, price, stock))


@cache
def products(name):
    lines = [line.strip().split("|") for line in _ROWS[name].strip().splitlines()]
    return tuple(product(*cells, sku=f"{name[0]}{place}") for place, cells in enumerate(lines, 1))


def shelf(name, **more):
    hits = products(name)
    return Evidence(searches=(Rows(hits=hits, total=len(hits)),), **more)
