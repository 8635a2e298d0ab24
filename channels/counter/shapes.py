"""Products and offers as the page reads them."""

from dataclasses import asdict

from catalog.product import Product
from channels.staff.desk import Desk
from index.results import Result, Suggestion
from records.offers import Offer

JsonObject = dict[str, object]


def product_json(product: Product) -> JsonObject:
    return product.as_json() | {"listed_price": product.listed_price}


def suggestion_json(suggestion: Suggestion) -> JsonObject:
    return {
        "product": product_json(suggestion.product),
        "reason": suggestion.reason,
        "instead_of": suggestion.instead_of,
    }


def found_json(result: Result) -> JsonObject:
    return {
        "query": result.query,
        "total": result.total,
        "hits": [product_json(hit) for hit in result.hits],
        "suggestions": [suggestion_json(near) for near in result.suggestions],
        "unconfirmed": result.unconfirmed,
    }


def offer_json(offer: Offer, desk: Desk) -> JsonObject:
    """A recorded offer, with what the catalogue says of its products today."""
    customer = desk.assistant.records.customers.get(offer.conversation)
    # A quote made at the counter is filed under the number that the clerk typed.
    typed_phone = offer.conversation if offer.conversation.isdigit() else ""
    return {
        "ref": offer.ref,
        "at": offer.at,
        "channel": offer.channel,
        "conversation": ""
        if typed_phone or offer.conversation == "counter"
        else offer.conversation,
        "order": offer.extra.get("order", ""),
        "author": offer.author,
        "name": customer.name if customer else "",
        "phone": customer.phone if customer else typed_phone,
        "question": offer.question,
        "text": offer.text,
        "erased": offer.erased,
        "delivery": desk.delivery(offer.ref),
        "quote": offer.quote,
        "products": [asdict(then) | {"now": _now(then.sku, desk)} for then in offer.products],
    }


def _now(sku: str, desk: Desk) -> JsonObject | None:
    product = desk.assistant.index.product(sku)
    return None if product is None else {"price": product.price, "unit": product.unit}
