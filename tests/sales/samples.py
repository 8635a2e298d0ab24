"""An invented shop's terms, and a quote under them."""

import tomllib
from datetime import UTC, datetime, timedelta
from decimal import Decimal

from sales.lines import Line
from sales.sale import Offered, Sale, SaleLine
from sales.terms import Terms

NOW = datetime(2027, 3, 5, 15, tzinfo=UTC)
TERMS_TOML = """
[shop]
name = "Depósito Aroeira"
legal_name = "Aroeira Materiais Ltda"
address = "Rua Inventada, 1"

[[delivery]]
places = ["Centro", "Jardim América", "Vila Nova"]
fee = 25
minimum_order = 100
free_from = 2000
time = "em até 2 dias úteis"

[[delivery]]
places = ["Sítios 2"]
fee = "R$ 80,50"

[[payment]]
method = "pix"
discount_percent = 3

[[payment]]
method = "dinheiro"

[[payment]]
method = "credit"
instalments = 3
minimum_instalment = 100

[pix]
key = "Caixa_da_loja@example.com"
name = "Depósito Aroeira"
city = "São João del-Rei"
"""


def terms_of(text):
    return Terms.model_validate(tomllib.loads(text, parse_float=Decimal))


TERMS = terms_of(TERMS_TOML)


def sacks(quantity=20, price="38.90"):
    asked = Line("cimento", Decimal(quantity), "saco", said="cimento pra laje da Zuleica")
    return SaleLine(asked, Offered("c1", "Cimento 50 kg", "SC", Decimal(price), Decimal(quantity)))


def offered(*lines, checkout=None, ref="BCDGHJ", conversation="ana", now=NOW):
    draft = Sale(ref, conversation).edited(TERMS, lines or [sacks()], checkout)
    return draft.offered(now + timedelta(days=3))
