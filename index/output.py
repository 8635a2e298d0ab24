"""A search result as JSON, the same on the command line and over HTTP."""

from index.results import Result

_MOST_OPTIONS = 24


def result_json(result: Result, took_ms: float) -> dict[str, object]:
    return {
        "query": result.query,
        "total": result.total,
        "offset": result.offset,
        "order": result.order.value,
        "hits": [product.as_json() for product in result.hits],
        "suggestions": [
            {**near.product.as_json(), "reason": near.reason.value, "instead_of": near.instead_of}
            for near in result.suggestions
        ],
        "unconfirmed": list(result.unconfirmed),
        "facets": [
            {
                "attribute": facet.kind.value,
                "options": [
                    {"value": value, "count": count}
                    for value, count in facet.options[:_MOST_OPTIONS]
                ],
            }
            for facet in result.facets
        ],
        "took_ms": round(took_ms, 3),
    }
