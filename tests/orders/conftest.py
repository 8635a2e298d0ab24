from decimal import Decimal

import pytest

from agent.rules.loading import ShopRules
from channels.staff.desk import Desk
from guardrails.proposals import DiscountLimit, Limits, OrderLimit
from tests.agent.conftest import clock, visit  # noqa: F401
from tests.sales.samples import TERMS

LIMITS = Limits(discount=DiscountLimit(max_percent=Decimal(5)), free_delivery=OrderLimit())
RULES = ShopRules(limits=LIMITS, terms=TERMS)
CART = "20 sacos de cimento de 50kg"
CLOSE = "pode fechar, meu nome é Ana Lima, entrega na rua das Acácias 45, Centro, pago no pix"


@pytest.fixture
def ana(visit):  # noqa: F811
    return visit(rules=RULES)


@pytest.fixture
def desk(ana):
    return Desk(ana.assistant)


def amounts(turn):
    return tuple(turn.as_json()["amounts"].values())


def pdf_text(data):
    from pypdfium2 import PdfDocument

    return "\n".join(page.get_textpage().get_text_range() for page in PdfDocument(data))
