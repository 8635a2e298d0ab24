from datetime import timedelta
from decimal import Decimal
from itertools import product

import pytest

from sales.amounts import Checkout, Concession, Handover
from sales.life import Move, SaleError, Status
from tests.sales.samples import NOW, TERMS, offered, sacks

MOVES = (Move.PLACE, Move.CONFIRM, Move.PAY, Move.DELIVER, Move.CANCEL)


def test_no_run_of_moves_pays_or_delivers_what_nobody_confirmed_or_repeats_a_step():
    ends = set()
    for moves in product(MOVES, repeat=4):
        sale = offered()
        for move in moves:
            if sale.may(move):
                sale = sale.moved(move, NOW)
                assert sale.moved(move, NOW) is sale
        made = [step.move for step in sale.steps]
        for later in {Move.PAY, Move.DELIVER}.intersection(made):
            assert Move.CONFIRM in made[: made.index(later)]
        assert Move.CANCEL not in made[:-1]
        ends.add(sale.status)
    assert ends == set(Status) - {Status.DRAFT, Status.EXPIRED}


def test_an_offer_holds_for_its_whole_last_day_and_an_order_never_lapses():
    sale, late = offered(), NOW + timedelta(days=4)
    assert sale.at(NOW + timedelta(days=3, hours=8)).status is Status.OFFERED
    assert sale.moved(Move.PLACE, NOW).at(late).status is Status.PLACED
    with pytest.raises(SaleError, match="expired"):
        sale.at(late).moved(Move.PLACE, late)


def test_a_discount_outlives_other_details_and_dies_with_its_lines():
    sale = offered().edited(TERMS, concession=Concession(Decimal(5)))
    assert sale.edited(TERMS, [sacks()], Checkout("Ana")).amounts.payable == Decimal("739.10")
    assert sale.edited(TERMS, [sacks(2)]).amounts.payable == Decimal("77.80")


def test_editing_a_confirmed_order_withdraws_its_confirmation_and_code():
    first = offered(checkout=Checkout(payment="Pix")).confirmed(TERMS, NOW)
    assert "5406754.66" in first.pix
    assert first.edited(TERMS, [sacks()]) is first
    edited = first.edited(TERMS, [sacks(10)])
    assert (edited.status, edited.pix) == (Status.PLACED, "")
    assert "5406377.33" in edited.confirmed(TERMS, NOW).pix
    with pytest.raises(SaleError, match="paid"):
        first.moved(Move.PAY, NOW).edited(TERMS, [sacks(10)])


def test_a_delivery_is_not_confirmed_before_its_freight_is_known():
    far = Checkout(handover=Handover.DELIVERY, place="Lua", payment="dinheiro")
    with pytest.raises(SaleError, match="no freight"):
        offered(checkout=far).confirmed(TERMS, NOW)
