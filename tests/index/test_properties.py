"""The promises, checked against a model of the catalogue that the index never sees."""

from decimal import Decimal
from functools import cache
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.product import Row
from index.results import PAGE, Order
from tests.index.shelf import index_of, shipped

NOUNS = ["luva", "registro", "tubo", "broca", "abraçadeira", "zimbro"]
COLOURS = ["branco", "preto", "azul"]
# Each size, with ways to write it. No two sizes are equal, though several look alike.
SIZES = {
    ("mm", "2"): ["2MM", "2,0 mm"],
    ("mm", "2.5"): ["2,5MM", "2.50mm"],
    ("mm", "25"): ["25MM", "025 mm", "2,5CM"],
    ("mm", "25.4"): ["25,4MM"],
    ("mm", "32"): ["32MM", "3,2 cm"],
    ("mm", "50.8"): ["50,8MM"],
    ("inch", "1/2"): ['1/2"', "½ pol", "1/2"],
    ("inch", "1"): ['1"', "1 polegada"],
    ("inch", "3/2"): ['1.1/2"', "11/2", "1 1/2''", '1"1/2', '1" 1/2'],
    ("inch", "2"): ['2"', "2 pol"],
    ("inch", "5/2"): ['2.1/2"', "21/2", '2"1/2"'],
}
FACTS = [
    (noun, colour, size, spelling)
    for noun, colour, size in product(NOUNS, COLOURS, SIZES)
    for spelling in SIZES[size]
][::2]
checked = settings(derandomize=True, max_examples=250, deadline=None)


@cache
def index():
    rows = [
        Row(f"P{at}", f"{noun} {spelling} {colour}".upper(), "UN", Decimal(at + 1))
        for at, (noun, colour, _, spelling) in enumerate(FACTS)
    ]
    return index_of(*rows, synonyms=shipped())


@st.composite
def questions(draw):
    noun, size = draw(st.sampled_from(NOUNS)), draw(st.sampled_from(list(SIZES)))
    colour = draw(st.sampled_from(["", *COLOURS]))
    text = f"{noun} de {draw(st.sampled_from(SIZES[size]))} {colour}"
    return text, noun, size, colour


def facts_of(text):
    return [FACTS[int(hit.sku[1:])] for hit in index().search(text).every_match()]


@checked
@given(questions())
def test_no_hit_contradicts_a_measure_or_mixes_inches_with_millimetres(question):
    text, _, size, _ = question
    assert {fact[2] for fact in facts_of(text)} <= {size}


@checked
@given(questions())
def test_the_index_agrees_with_a_plain_scan(question):
    text, noun, size, colour = question
    scanned = [f for f in FACTS if f[0] == noun and f[2] == size and colour in ("", f[1])]
    assert sorted(facts_of(text)) == sorted(scanned)
    assert index().search(text).total == len(scanned)


WORDS = [*NOUNS, *COLOURS, "de", "sem", "p/", "x", "3m", "0", "1/0", "meia", "mil", "ref", "-", ""]
WORDS += ["saco", "tigre", "2 tomadas", "8 a 12", "bipolar", "m8", "1/2", "0,0", "hhhh", "ñ"]
ANY_TEXT = st.lists(st.sampled_from(WORDS), max_size=7).map(" ".join) | st.text()


@checked
@given(ANY_TEXT, ANY_TEXT, st.booleans(), st.sampled_from(Order))
def test_no_text_crashes_the_parser_or_gets_more_than_a_page(text, change, typing, order):
    for query in (text, index().refine(text, change)):
        result = index().search(query, typing=typing, order=order)
        assert len(result.hits) + len(result.suggestions) <= PAGE
        assert all(count <= result.total for facet in result.facets for _, count in facet.options)
        assert index().explain(query)
    assert index().word_role(text) in ("noun", "qualifier", None)
