from fractions import Fraction

import pint
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from units.registry import REGISTRY, unit_named
from units.scanner import tokenize
from units.text import fold
from units.tokens import Measure, Word

SPELLINGS = {
    "25 mm": ["25mm", "25 MM", "025MM", "25 milímetros", "vinte e cinco milimetros", "Ø25mm"],
    "3,6 L": ["3,6L", "3.6LT", "3,60 lts", "3,6 litros", "3.600L", "três vírgula seis litros"],
    "1000 L": ["1.000 L", "1000lts", "mil litros", "1 mil litros"],
    "1500 L": ["1.500L", "mil e quinhentos litros"],
    "0,81 L": ["0.810L", "0,810 L"],
    "1.1/2": ["11/2", "1.1/2", "1 1/2", "1-1/2", "1½", "1 e 1/2", "uma e meia"],
    '1.1/2"': [
        '1.1/2"',
        "1 1/2''",
        "1.1/2”",
        "11/2 pol",
        "uma polegada e meia",
        "de polegada e meia",
    ],
    '1"': ["cano de polegada"],
    '3/4"': ["3/4 de polegada", "três quartos de polegada"],
    '2.1/4"': ['2"1/4', '2" 1/4', '2"1/4"', "2''1/4", "2”¼", "2 pol 1/4", "2 polegadas e 1/4"],
    "4.3/8": ["43/8", "4.3/8", "quatro e três oitavos"],
    "11/16": ["11/16", "onze dezesseis avos"],
    "3/4": ["3/4", "¾", "três quartos"],
    '1/2"': ["meia polegada", "1/2``"],
    "0,5 kg": ["meio quilo", "0,5KG", "0.5 kilos"],
    "1,5 kg": ["um quilo e meio", "quilo e meio", "1,5kg"],
    "20 kg": ["20K", "20 quilos"],
    "6500 K": ["6500K", "6.500k"],
    "2,5 mm²": ["2,5MM2", "2.50 mm²", "dois e meio mm2"],
    "1,2 m": ["1,20M", "1.2 mts", "um metro e vinte"],
    "90°": ["90º", "90°", "90 graus", "noventa graus"],
    "12000 BTU": ["12.000 BTUS", "doze mil btus", "12 mil btu"],
    "20 A": ["20A", "20 amperes", "20 a", "20 A e custa"],
    "8 a 12 mm": ["8 A 12 MM", "8-12mm"],
    "1/4 de volta": ["1/4V", "1/4 de volta"],
    "2 kg/h": ["2KG/H"],
    "0,49 hp": ["0,49 HP"],
    "4 vias": ["4 VIAS", "4vias", "quatro vias"],
    "6": ["meia dúzia", "seis"],
    "24": ["duas dúzias"],
    "R$ 1234,5": ["R$ 1.234,50", "1234,50 reais"],
}
SEQUENCES = {
    "4 EST 2CV": ["4 estágios", "2 cv"],
    "127/220V": ["127 V", "220 V"],
    "220/6400W": ["220", "6400 W"],
    "3/4 DISJ": ["3 disjuntores", "4 disjuntores"],
    "2.44X1.10X5MM": ["2,44", "1,1", "5 mm"],
    "20CMX10MT": ["20 cm", "10 m"],
    "*2,5 X 15* CM": ["2,5", "15 cm"],
    "25 3/4": ["25", "3/4"],
    '40X1"1/4': ["40", '1.1/4"'],
    'BUCHA2"1/2': ['2.1/2"'],
    '1" 3/4" E 1/2"': ['1"', '3/4"', '1/2"'],
    '1" 1/4 VOLTA': ['1"', "1/4 de volta"],
    '1" 1/2CV': ['1"', "1/2 cv"],
    "NYL300MMX4,8": ["300 mm", "4,8"],
    "SOB5/16X80": ["5/16", "80"],
    "M20 GRAU 5": ["20", "5"],
    "4X2 TOM": ["4", "2"],
    "2P+T10A": ["2 polos", "10 A"],
    "vinte e um por dezoito": ["21", "18"],
}
NO_MEASURE = ["CA50", "AC-III", "CP II", "E27", "MDW-C63-3", "4100NB", "57106/026", "meio fio"]
NO_MEASURE += ["uma torneira", "um real", "pia de um banheiro", "por favor", "em polegada"]


def measures(text):
    return [token for token in tokenize(text, spoken=True) if isinstance(token, Measure)]


@pytest.mark.parametrize(
    ("value", "text"), [(value, text) for value, texts in SPELLINGS.items() for text in texts]
)
def test_spellings_of_one_value(value, text):
    assert [measure.text for measure in measures(text)] == [value]


@pytest.mark.parametrize(("text", "values"), SEQUENCES.items())
def test_several_measures(text, values):
    assert [measure.text for measure in measures(text)] == values


@pytest.mark.parametrize("text", NO_MEASURE)
def test_what_is_no_measure(text):
    assert measures(text) == []


@pytest.mark.parametrize(
    "texts", [("AC3", "AC-III", "ac iii", "ACIII"), ("CA50", "ca-50", "CA 50")]
)
def test_a_grade_has_one_spelling(texts):
    assert len({tuple(token.text for token in tokenize(text)) for text in texts}) == 1


@pytest.mark.parametrize(
    ("left", "right", "equal"),
    [
        ("0,5 m", "50 cm", True),
        ("900 ml", "0,9 L", True),
        ("18 L", "18 mm", False),
        ('1"', "25,4 mm", False),
        ("25", "25 mm", False),
        ("1 cv", "1 hp", False),
    ],
)
def test_equality(left, right, equal):
    assert measures(left)[0].equals(measures(right)[0]) is equal


def test_the_registry_refuses_to_mix_inches_with_lengths():
    assert unit_named("m").factor == Fraction(1000)
    with pytest.raises(pint.DimensionalityError):
        REGISTRY.Quantity(1, "inch").to("length")


def test_an_accent_typed_apart_stays_in_its_word():
    assert tokenize("conexo\u0303es") == [Word("conexoes", 0, 9)]


TRADE_TEXT = st.lists(
    st.sampled_from([*"0123456789/.,x- \"'½º*", "mm", "kg", "a", " e ", "meia", "mil", "R$", "por"])
).map("".join)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(TRADE_TEXT | st.text())
def test_any_text_gives_exact_values_with_true_spans(text):
    assert len(fold(text)) == len(text)
    done = 0
    for token in tokenize(text, spoken=True):
        assert done <= token.start < token.end <= len(text)
        done = token.start
        assert isinstance(token, Word) or isinstance(token.value, Fraction)
