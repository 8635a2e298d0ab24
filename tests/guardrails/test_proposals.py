from decimal import Decimal

import pytest

from guardrails.evidence import Proposal, ProposalKind, ProposalStatus
from guardrails.proposals import Limits, judge

LIMITS = Limits(
    discount={"max_percent": 5, "minimum_order": 500},
    delivery={"minimum_order": 150},
    free_delivery={"minimum_order": 1000},
)
DELIVERY = Proposal(ProposalKind.DELIVERY, ProposalStatus.PENDING)


def discount(**figures):
    exact = {name: Decimal(figure) for name, figure in figures.items()}
    return Proposal(ProposalKind.DISCOUNT, ProposalStatus.PENDING, **exact)


@pytest.mark.parametrize(
    ("request_", "total", "free", "status"),
    [
        (discount(percent="5"), 1000, False, "pending"),
        (discount(percent="5.01"), 1000, False, "declined"),
        (discount(amount="50"), 1000, False, "pending"),
        (discount(amount="50.01"), 1000, False, "declined"),
        (discount(percent="2"), 500, False, "pending"),
        (discount(percent="2"), 450, False, "declined"),
        (DELIVERY, 150, False, "pending"),
        (DELIVERY, 100, False, "declined"),
        (DELIVERY, 950, True, "declined"),
        (DELIVERY, 1000, True, "pending"),
    ],
)
def test_the_verdict_comes_from_the_limits_and_the_quote(request_, total, free, status):
    assert judge(LIMITS, request_, Decimal(total), free=free).status == status


def test_without_limits_or_a_quote_there_is_no_verdict():
    assert judge(Limits(), discount(percent="1"), Decimal(999)).status is ProposalStatus.NO_LIMITS
    assert judge(LIMITS, DELIVERY, Decimal(0)).status is ProposalStatus.NO_QUOTE


def test_the_minimum_is_told_only_when_reaching_it_would_help():
    assert judge(LIMITS, discount(percent="2"), Decimal(50)).minimum_order == 500
    assert judge(LIMITS, discount(percent="20"), Decimal(50)).minimum_order is None
