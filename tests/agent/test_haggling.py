"""The figure that a customer haggles with, however it is put."""

import pytest

from agent.rules.loading import ShopRules
from guardrails.proposals import Limits

LIMITS = Limits(discount={"max_percent": 5}, free_delivery={"minimum_order": 800})
ORDER = "20 sacos de cimento 50kg"  # R$ 778,00, of which 5% is R$ 38,90


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("faz 5%?", {"percent": "5"}),
        ("me dá quatro por cento de desconto", {"percent": "4"}),
        ("tira 30 reais", {"amount": "30"}),
        ("faz por 750?", {"amount": "28.00"}),
        ("faz a 37,50 o saco?", {"amount": "28.00"}),
    ],
)
def test_a_figure_inside_the_limit_goes_to_a_person(visit, text, asked):
    customer = visit(rules=ShopRules(limits=LIMITS))
    customer.says(ORDER, text)
    (proposal,) = customer.assistant.records.proposals.pending()
    assert asked.items() <= proposal.details.items()


@pytest.mark.parametrize(
    "text",
    [
        "faz 5,01%?",
        "dez por cento de desconto",
        "me dá R$ 39,00 de desconto",
        "fecha em R$ 700?",
        "faz a 36 o saco",
        "faz o frete grátis",
    ],
)
def test_a_figure_outside_it_is_declined(visit, text):
    customer = visit(rules=ShopRules(limits=LIMITS))
    reply = customer.says(ORDER, text).reply
    assert "não consigo fazer" in reply and 'diga "fechar"' in reply
    assert customer.assistant.records.proposals.pending() == []
