"""Reads "A e B, por R$ 1 e R$ 2, respectivamente" as "A por R$ 1 e B por R$ 2"."""

from guardrails.grounding.clauses import Clause
from guardrails.grounding.vocabulary import TERMS, VERBS, Role

RESPECTIVELY = frozenset({"respectivamente", "nessa ordem"})


def pair_prices(sentence: list[Clause]) -> list[Clause]:
    """Give each price to its product. If they do not pair off, they are read as they stand."""
    prices = [(clause, price) for clause in sentence for price in clause.all([Role.MONEY])]
    named = [clause for clause in sentence if clause.find(TERMS)]
    if 1 < len(prices) < len(named) and named[-len(prices)].find(VERBS):
        named = named[-len(prices) :]  # what comes before the verb describes them all
    if len(prices) < 2 or len(named) != len(prices) or not named[-1].joined:
        return sentence
    if named[-1].terms[-1].start > prices[0][1].start:
        return sentence
    for product, (clause, price) in zip(named, prices, strict=True):
        clause.pieces.remove(price)
        product.pieces.append(price)
    for clause in sentence:
        clause.pieces = [piece for piece in clause.pieces if piece.key not in RESPECTIVELY]
    kept = [clause for clause in sentence if clause.pieces]
    kept[-1].closer = sentence[-1].closer
    return kept
