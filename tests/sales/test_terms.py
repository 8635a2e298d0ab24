from decimal import Decimal

import pytest
from pydantic import ValidationError

from sales.amounts import Checkout, Concession, Handover, reckon
from sales.pix import PixAccount, pix_code
from tests.sales.samples import TERMS, terms_of

MANUAL = PixAccount(
    key="123e4567-e12b-12d1-a456-426655440000", name="Fulano de Tal", city="BRASILIA"
)


def test_the_pix_code_is_the_central_banks_own_example():
    assert pix_code(MANUAL) == (
        "00020126580014br.gov.bcb.pix0136123e4567-e12b-12d1-a456-426655440000"
        "5204000053039865802BR5913Fulano de Tal6008BRASILIA62070503***63041D3D"
    )
    with_amount = pix_code(MANUAL, Decimal("1234.5"), "ORC42")
    assert "54071234.50" in with_amount and with_amount.endswith("4FC5")


def test_a_pix_code_is_plain_ascii_within_its_lengths():
    assert "5916Deposito Aroeira6015Sao Joao del Re62" in pix_code(TERMS.pix)


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        ("111.444.777-35", "11144477735"),
        ("11.222.333/0001-81", "11222333000181"),
        ("+55 (31) 99999-0000", "+5531999990000"),
        (" Loja@Example.com", "loja@example.com"),
    ],
)
def test_a_key_is_written_as_banks_hold_it(typed, key):
    assert PixAccount(key=typed, name="a", city="b").key == key


@pytest.mark.parametrize("typed", ["31999990000", "11.222.333/0001-82", "loja", ""])
def test_a_key_that_would_pay_nobody_is_refused(typed):
    with pytest.raises(ValidationError, match="starts with"):
        PixAccount(key=typed, name="a", city="b")


@pytest.mark.parametrize(
    ("words", "place"),
    [
        ("no CENTRO", "Centro"),
        ("jd. america", "Jardim América"),
        ("sitios II", "Sítios 2"),
        ("rua das flores 10 apto 2 vila nova", "Vila Nova"),
        ("Rua Vila Nova, 20 - Centro", "Centro"),
        ("centro rua sete 15", "Centro"),
        ("av brasil s/n bairro jardim américa, Betim", "Jardim América"),
        ("rua do Centro 5", ""),
        ("Vila Nova Esperança", ""),
        ("centro de Contagem", ""),
        ("sítios 3", ""),
        ("Centro, Vila Nova", ""),
    ],
)
def test_only_a_whole_district_is_a_match(words, place):
    assert TERMS.place_in(words) == place


@pytest.mark.parametrize(
    ("words", "label"),
    [("PIX", "Pix"), ("no cartao", "cartão de crédito"), ("em espécie", "dinheiro")],
)
def test_ways_to_pay_meet_through_their_words(words, label):
    assert TERMS.payment_for(words).label == label


@pytest.mark.parametrize("words", ["cartão de débito", "fiado", "cheque", ""])
def test_a_way_that_is_not_listed_is_not_taken(words):
    assert TERMS.payment_for(words) is None


@pytest.mark.parametrize(
    ("goods", "place", "concession", "expected"),
    [
        ("778.00", "Centro", {}, ("23.34", "25.00", "779.66")),
        ("100.50", "Centro", {}, ("3.02", "25.00", "122.48")),  # 3,015 rounds up
        ("2000.00", "Centro", {}, ("60.00", "0.00", "1940.00")),
        ("99.99", "Centro", {}, ("3.00", None, None)),
        ("50.00", "Sítios 2", {}, ("1.50", "80.50", "129.00")),
        ("778.00", "Lua", {}, ("23.34", None, None)),
        ("1000.00", "Centro", {"percent": Decimal(5)}, ("78.50", "25.00", "946.50")),
        ("1000.00", "Centro", {"free_freight": True}, ("30.00", "0.00", "970.00")),
    ],
)
def test_discounts_come_off_the_goods_and_freight_is_added(goods, place, concession, expected):
    checkout = Checkout(handover=Handover.DELIVERY, place=place, payment="Pix")
    amounts = reckon(Decimal(goods), checkout, Concession(**concession), TERMS)
    assert tuple(amounts.as_json().values()) == (goods, *expected)


@pytest.mark.parametrize(("goods", "count"), [("1000.00", 3), ("250.01", 2), ("80.00", 1)])
def test_instalments_keep_to_the_limits_and_add_up(goods, count):
    checkout = Checkout(payment="crédito", instalments=10)
    amounts = reckon(Decimal(goods), checkout, Concession(), TERMS)
    first, each = amounts.parts
    assert (amounts.instalments, first + each * (count - 1)) == (count, Decimal(goods))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[[delivery]]\nplaces = "A1"\nfee = 5\nfree_from = 1.000', "thousands or decimals"),
        ('[[delivery]]\nplaces = "A1"\nfee = -5', "greater than or equal"),
        ('[[delivery]]\nplaces="Sé"\nfee=5\n[[delivery]]\nplaces="se"\nfee=6', "listed twice"),
        ('[[payment]]\nmethod = "pix"\ndiscount_percent = 100', "less than 100"),
    ],
)
def test_doubtful_terms_are_refused(text, cause):
    with pytest.raises(ValidationError, match=cause):
        terms_of(text)
