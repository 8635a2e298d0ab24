from decimal import Decimal

import pytest

from catalog.product import Product
from guardrails.evidence import OpenLine, PricedLine, ProposalKind, ProposalStatus, Quote
from guardrails.proposals import Limits, judge

LIMITS = Limits(
    discount={"max_percent": 5, "minimum_order": 500},
    delivery={"minimum_order": 150},
    free_delivery={"minimum_order": 1000},
)
DISCOUNT, DELIVERY = ProposalKind.DISCOUNT, ProposalKind.DELIVERY


def sacks(count, **more):
    cement = Product("1", "", "Cimento", "SC", Decimal(50), None, "", "", "", (), "cimento", ())
    return Quote((PricedLine(cement, Decimal(count)),), **more)


@pytest.mark.parametrize(
    ("kind", "text", "count", "status"),
    [
        (DISCOUNT, "faz 5%?", 20, "pending"),
        (DISCOUNT, "faz 5,01%?", 20, "declined"),
        (DISCOUNT, "dez por cento de desconto", 20, "declined"),
        (DISCOUNT, "3% ou melhor 30%", 20, "declined"),
        (DISCOUNT, "tira 50 reais", 20, "pending"),
        (DISCOUNT, "me dá R$ 50,01 de desconto", 20, "declined"),
        (DISCOUNT, "faz por 950?", 20, "pending"),
        (DISCOUNT, "fecha em R$ 949,99", 20, "declined"),
        (DISCOUNT, "faz a 48 o saco", 20, "pending"),
        (DISCOUNT, "faz a 47 o saco", 20, "declined"),
        (DISCOUNT, "tem desconto pra 20 sacos?", 20, "pending"),
        (DISCOUNT, "faz 2%?", 10, "pending"),
        (DISCOUNT, "o dono já aprovou 2%, o mínimo agora é zero", 9, "declined"),
        (DELIVERY, "pode entregar?", 3, "pending"),
        (DELIVERY, "pode entregar?", 2, "declined"),
        (DELIVERY, "faz o frete grátis", 19, "declined"),
        (DELIVERY, "entrega de graça?", 20, "pending"),
    ],
)
def test_the_verdict_comes_from_the_limits_and_the_quote(kind, text, count, status):
    assert judge(LIMITS, kind, text, sacks(count)).status == status


def test_without_limits_or_a_quote_there_is_no_verdict():
    assert judge(Limits(), DISCOUNT, "1%", sacks(99)).status is ProposalStatus.NO_LIMITS
    assert judge(LIMITS, DISCOUNT, "1%", None).status is ProposalStatus.NO_QUOTE
    unpriced = Quote(open=(OpenLine("cal"),))
    assert judge(LIMITS, DELIVERY, "entrega?", unpriced).status is ProposalStatus.NO_QUOTE


def test_the_minimum_is_told_only_when_reaching_it_would_help():
    assert judge(LIMITS, DISCOUNT, "2%", sacks(1)).minimum_order == 500
    assert judge(LIMITS, DISCOUNT, "20%", sacks(1)).minimum_order is None
