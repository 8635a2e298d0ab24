"""Says how a query was read, and why each row matched."""

from catalog.product import Product
from index.matching import Match
from index.query import PRODUCT, Query, Requirement, Term


def _term_line(query: Query, term: Term, match: Match) -> str:
    meaning = term.meaning
    rows = meaning.as_product if term.role is PRODUCT else meaning.anywhere
    line = f'{term.role} "{query.typed(term)}": {" ".join(meaning.stems)}'
    if meaning.synonyms:
        line += f" (or {', '.join(dict.fromkeys(' '.join(each) for each in meaning.synonyms))})"
    silent = ", unconfirmed" if term in match.unconfirmed else ""
    return f"{line}, {len(rows)} rows{silent}"


def _measure_line(query: Query, measure: Requirement) -> str:
    size = measure.size
    typed = query.typed_measure(measure)
    readings = " or ".join(reading.text for reading in size.readings) or "a bare number"
    return f'measure "{typed}": {readings} ({size.kind or "no role"}), {len(measure.rows)} rows'


def _reasons(query: Query, row: int) -> list[str]:
    reasons = []
    for term in query.terms:
        if row in term.meaning.as_typed:
            reasons.append(f"has {query.typed(term)}")
        elif row in term.meaning.anywhere:
            reasons.append(f"has a synonym of {query.typed(term)}")
        else:
            reasons.append(f"is silent on {query.typed(term)}")
    for measure in query.measures:
        is_stated = measure.stated is not None and row in measure.stated
        reasons.append(f"{'states' if is_stated else 'confirms'} {measure.size.written.text}")
    return reasons


def explain(query: Query | None, match: Match, page: dict[int, Product]) -> list[str]:
    if query is None:
        return [f"{product.sku}: has this very code, barcode or name" for product in page.values()]
    return [
        f"family: {query.family.name}",
        *(_term_line(query, term, match) for term in query.terms),
        *(_measure_line(query, measure) for measure in query.measures),
        *(f"{product.sku}: {', '.join(_reasons(query, row))}" for row, product in page.items()),
    ]
