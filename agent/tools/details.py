"""Answering a question about one attribute from the row's typed fields, or not at all."""

from functools import cache

from agent.reading.closed import standard
from catalog.describe import describe
from catalog.lexicon import stem
from catalog.product import Attribute, Kind, Product, Row
from catalog.tables import read_table, split_list
from units.registry import SPELLINGS
from units.scanner import tokenize
from units.tokens import Measure, Word

PRICE, STOCK = "price", "stock"
_NEVER_STATED = "none"
MAINS_VOLTAGES = frozenset({110, 127, 220, 380})


@cache
def _topics() -> list[tuple[list[str], frozenset[str]]]:
    rows = read_table("talk/details.tsv", 2)
    return [(split_list(kinds), frozenset(standard(words).split())) for kinds, words in rows]


def topic_of(asks: str) -> list[str]:
    """Return the kinds that the question names."""
    words = set(standard(asks).split())
    return next((kinds for kinds, named_by in _topics() if words & named_by), [])


def stated_answer(product: Product, asks: str) -> tuple[Attribute, ...] | None:
    """Return the attributes that answer; () when the name itself does; None when it is silent."""
    topic = topic_of(asks)
    if _NEVER_STATED in topic:
        return None
    tokens = tokenize(asks, spoken=True)
    measures = [token for token in tokens if isinstance(token, Measure)]
    said = [token.text for token in tokens if isinstance(token, Word)]
    kinds = set(topic) or _kinds_of_values(said, measures)
    units = {SPELLINGS[word] for word in said if word in SPELLINGS and (word[1:] or not said[1:])}
    answering = tuple(
        attribute
        for attribute in product.attributes
        if attribute.kind in kinds
        or (attribute.measure and attribute.measure.unit in units)
        or any(_comparable(attribute, measure) for measure in measures)
    )
    if answering:
        return answering
    words = {stem(word) for word in said if word[2:]}
    named = words & set(product.words) - {product.noun} - _topic_words()
    return () if named else None


@cache
def _topic_words() -> frozenset[str]:
    return frozenset(stem(word) for _, words in _topics() for word in words)


def _kinds_of_values(words: list[str], measures: list[Measure]) -> set[str]:
    """ "É inox?" asks for the material, and "127 ou 220?" for the voltage."""
    attributes = describe(Row("", " ".join(["produto", *words]))).attributes
    kinds = {attribute.kind.value for attribute in attributes}
    if any(measure.unit is None and measure.value in MAINS_VOLTAGES for measure in measures):
        kinds.add(Kind.VOLTAGE.value)
    return kinds


def _comparable(attribute: Attribute, asked: Measure) -> bool:
    own = attribute.measure
    if own is None:
        return False
    if asked.unit is None or own.unit is None:
        return own.value == asked.value
    # 100 m is no question about a diameter of 20 mm.
    near = own.amount <= asked.amount * 20 and asked.amount <= own.amount * 20
    return own.unit.dimension is asked.unit.dimension and near
