"""A small invented shop, and a customer who talks to it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cache

from catalog.describe import describe_all
from catalog.product import Catalog, Row
from catalog.tables import SHIPPED_SYNONYMS
from index.engine import Index
from index.synonym_file import read_synonyms

FRIDAY_NOON = datetime(2027, 3, 5, 15, tzinfo=UTC)

_ROWS = """
cim50|CIMENTO CP II 50KG|SC|38.90|120
cim25|CIMENTO CP II 25KG|SC|21.50|40
areia|AREIA MEDIA LAVADA|M3|140|30
brita|BRITA 1|M3|155|25
tijolo|TIJOLO 8 FUROS 9X19X19|MIL|830|12
joe20|JOELHO SOLD 90 20MM|UN|0.90|300
joe25|JOELHO SOLD 90 25MM|UN|1.255|200
joe32|JOELHO SOLD 90 32MM|UN|3.40|7
joe100|JOELHO ESG 90 100MM|UN|8.70|0
joe40b|JOELHO SOLD 90 40MM C/BUCHA LATAO|UN|9.90|30
joe40|JOELHO SOLD 90 40MM|UN|5.10|30
te20|TE SOLD 20MM|UN|1.60|90
te25|TE SOLD 25MM|UN|2.10|90
tubo20|TUBO SOLD 20MM 6M|BR|19.90|50
fio|FIO FLEXIVEL 2,5MM AZUL 100M|RL|210|9
mang|MANGUEIRA CRISTAL 3/4|M|5.20|150
bomba|BOMBA CENTRIFUGA 4 EST 2CV|UN|2400|3
chuv|CHUVEIRO ELETRICO 5500W 127V|UN|79.90|6
martA|MARTELO UNHA 27MM TRAMONTINA|UN|42|5
martB|MARTELO UNHA 27MM VONDER|UN|31|8
prumo1|PRUMO DE PAREDE 500G|UN|24|4
prumo2|PRUMO DE PAREDE 500G|UN|27|2
serr0|SERROTE 20 POL|UN|35|0
serr1|SERROTE 20 POL|UN|39|6
enxada|ENXADA LARGA|UN||5
pa|PA DE BICO|UN|44|
esmB|ESMALTE SINTETICO BRANCO 900ML|UN|33|10
esmP|ESMALTE SINTETICO PRETO 900ML|UN|34|10
bota|BOTA PVC 40|PAR|52|3
rolo|ROLO DE LA 23CM|UN|18|14
"""
_PADLOCKS = [f"cad{mm}|CADEADO LATAO {mm}MM|UN|{mm - 5}|9" for mm in range(20, 75, 5)]


@cache
def _synonyms():
    return read_synonyms(SHIPPED_SYNONYMS)


@cache
def build_index(*changes):
    """Each change is (code, field, value)."""
    rows = {}
    for line in [*_ROWS.split("\n")[1:-1], *_PADLOCKS]:
        sku, description, unit, *figures = line.split("|")
        rows[sku] = Row(sku, description, unit, *(Decimal(f) if f else None for f in figures))
    for sku, name, value in changes:
        rows[sku] = rows[sku]._replace(**{name: Decimal(value)})
    return Index(Catalog(describe_all(list(rows.values())), "v1", FRIDAY_NOON), _synonyms())


@dataclass
class Clock:
    now: datetime = FRIDAY_NOON

    def __call__(self):
        return self.now

    def advance(self, **time):
        self.now += timedelta(**time)


class Customer:
    def __init__(self, assistant, name="ana"):
        self.assistant, self.name = assistant, name

    def says(self, *texts, **options):
        """Return the turn that answers the last message."""
        for text in texts:
            turn = self.assistant.reply(self.name, text, **options)
        return turn


def quoted(turn):
    return {line.sku: line.quantity for line in turn.quote}


def blocked_drafts(assistant, turn):
    steps = assistant.records.traces.get(turn.ref).steps if turn.reply else []
    return [step for step in steps if step["step"] == "tool_failed" or step.get("ok") is False]
