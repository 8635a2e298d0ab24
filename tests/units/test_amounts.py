from decimal import Decimal

import pytest

from units.amounts import Doubt, Money, read_money, read_quantity

QUANTITIES = {
    "1": ["1", "01", "um", "uma"],
    "0.5": ["meio", "meia", "1/2", "0,5"],
    "2.5": ["2,5", "dois e meio", "2 e meio"],
    "6": ["meia dúzia", "1/2 dz"],
    "12": ["a dúzia", "uma dúzia", "1dz", "uns 12"],
    "18": ["uma dúzia e meia", "dúzia e meia"],
    "100": ["cem", "um cento", "2 x 50"],
    "125": ["cento e vinte e cinco"],
    "2500": ["2.500", "2 500", "dois mil e quinhentos", "2,5 mil", "2 mil e meio", "2 mil e 500"],
}
DOUBTS = {
    Doubt.RANGE: ["10 a 12", "8 ou 9", "um ou dois", "10-12"],
    Doubt.ZERO: ["0", "zero", "0,0001"],
    Doubt.NEGATIVE: ["-5"],
    Doubt.HUGE: ["um bilhão", "1000000000", "9" * 40],
    Doubt.VAGUE: ["uns", "vários", ""],
}
MONEY = {
    "20.90": ["20,90", "R$ 20,90", "vinte reais e noventa centavos", "20 e 90", "20 reais e 90"],
    "1049.90": ["R$ 1.049,90", "1049,90"],
    "2000": ["2 mil", "dois mil reais", "2.000", "2k"],
    "1.50": ["um real e cinquenta", "1,50"],
    "0.80": ["oitenta centavos"],
    "40": ["40 pila", "quarenta conto"],
}


@pytest.mark.parametrize(("value", "text"), [(v, t) for v, ts in QUANTITIES.items() for t in ts])
def test_a_quantity(value, text):
    assert read_quantity(text).value == Decimal(value)


@pytest.mark.parametrize(("doubt", "text"), [(d, t) for d, ts in DOUBTS.items() for t in ts])
def test_what_is_no_quantity_says_why(doubt, text):
    assert read_quantity(text) is doubt


@pytest.mark.parametrize(("value", "text"), [(v, t) for v, ts in MONEY.items() for t in ts])
def test_money(value, text):
    assert read_money(text) == Money(Decimal(value))


@pytest.mark.parametrize("text", ["5%", "cinco por cento", "5 porcento"])
def test_a_percentage(text):
    assert read_money(text) == Money(Decimal(5), is_percent=True)


@pytest.mark.parametrize("text", ["50 kg", "barato", "25 mm"])
def test_what_is_no_money(text):
    assert read_money(text) is None
