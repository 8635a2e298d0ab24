"""What a model is shown: this turn's evidence as fields, and nothing of the ERP's descriptions."""

from collections.abc import Iterable
from decimal import Decimal

from agent.context import Awaiting, Context
from catalog.product import Product
from guardrails.evidence import Evidence, Quote, Rows
from index.results import PAGE

Fields = dict[str, object]

_SWAP_SEPARATORS = str.maketrans(",.", ".,")


def conversation_fields(context: Context) -> Fields:
    """Enough to read a follow-up. Earlier replies are left out, because they are not evidence."""
    subject = context.subject
    return _filled(
        product=subject and subject.phrase,
        options_listed=subject and len(subject.listed),
        quote=[line.phrase for line in context.lines],
        awaiting=context.awaiting is not Awaiting.NOTHING and context.awaiting.value,
    )


def evidence_fields(evidence: Evidence) -> Fields:
    sizing, proposal, handoff = evidence.sizing, evidence.proposal, evidence.handoff
    return _filled(
        searches=[_search(rows, evidence) for rows in evidence.searches],
        quote=evidence.quote and _quote(evidence.quote, evidence),
        sizing=sizing
        and _filled(
            status=sizing.status.value,
            given=sizing.given,
            need=sizing.need,
            product=sizing.product and _product(sizing.product, evidence),
            valid_range=sizing.valid_range,
        ),
        policies=[{"title": policy.title, "text": policy.text} for policy in evidence.policies],
        proposal=proposal and {"kind": proposal.kind.value, "status": proposal.status.value},
        handoff=handoff and _filled(person_called=True, next_opening=handoff.next_opening),
    )


def _search(rows: Rows, evidence: Evidence) -> Fields:
    near = [suggestion.product for suggestion in rows.suggestions]
    return {"total_matches": rows.total} | _filled(
        matches=_products(rows.hits, evidence),
        similar_but_not_matching=_products(near[: max(PAGE - len(rows.hits), 0)], evidence),
        not_in_the_system=rows.unconfirmed,
    )


def _quote(quote: Quote, evidence: Evidence) -> Fields:
    priced = not evidence.stale_prices
    return _filled(
        lines=[
            _product(line.product, evidence)
            | _filled(quantity=_figure(line.quantity), line_total=priced and _money(line.total))
            for line in quote.priced
        ],
        undecided=[line.asked for line in quote.open],
        not_found=quote.missing,
        total=priced and quote.total and _money(quote.total),
        partial=quote.partial,
    )


def _products(products: Iterable[Product], evidence: Evidence) -> list[Fields]:
    return [_product(product, evidence) for product in products][:PAGE]


def _product(product: Product, evidence: Evidence) -> Fields:
    price = None if evidence.stale_prices else product.listed_price
    return _filled(
        name=product.name,
        attributes=product.as_json()["attributes"],
        price=_money(price) if price else "unknown",
        price_is_per=product.unit,
        stock=_stock(product, evidence),
    )


def _stock(product: Product, evidence: Evidence) -> str:
    if product.stock is None:
        return "unknown"
    if not product.in_stock:
        return "sold out"
    return "in stock" if evidence.hide_stock_counts else _figure(product.stock)


def _money(amount: Decimal) -> str:
    return "R$ " + f"{amount:,.2f}".translate(_SWAP_SEPARATORS)


def _figure(value: Decimal) -> str:
    return f"{value.normalize():f}".translate(_SWAP_SEPARATORS)


def _filled(**fields: object) -> Fields:
    return {name: value for name, value in fields.items() if value}
