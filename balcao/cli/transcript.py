"""Recorded turns as text for a terminal."""

import re
from collections.abc import Iterator, Mapping
from datetime import tzinfo
from textwrap import indent
from typing import Any

import click

from records.export import OfferStatement
from records.offers import Offer
from records.subject import encode

# A customer's message could otherwise move the cursor and repaint what the record says.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def show(*lines: str) -> None:
    for line in lines:
        click.echo(_CONTROLS.sub("\ufffd", line))


def labelled(label: str, text: str) -> str:
    """Indent every line, so that no text can pass for a label."""
    return f"  {label:<10} " + indent(text.replace("\r\n", "\n"), " " * 13).lstrip(" ")


def statement_lines(statement: OfferStatement, zone: tzinfo) -> Iterator[str]:
    offer = statement.offer
    name = " ".join(statement.customer.name.split()) if statement.customer else ""
    when = f"{offer.at.astimezone(zone):%Y-%m-%d %H:%M:%S %z}"
    heading = (offer.ref, when, statement.who, name, offer.channel, offer.outcome)
    yield "  ".join(filter(None, (*heading, statement.delivery)))
    if offer.erased:
        yield labelled("erased", "the customer and the words of this turn are gone")
    if offer.question:
        yield labelled("customer", offer.question)
    if offer.text:
        yield labelled(offer.author, offer.text)
    yield from _product_lines(offer)


def step_lines(step: Mapping[str, Any]) -> Iterator[str]:
    yield f"  {step.get('at_ms', 0):>8} ms  {step.get('step', '')}"
    for name, value in step.items():
        if name not in ("step", "at_ms") and value not in (None, "", [], {}):
            text = value if isinstance(value, str) else encode(value)
            yield f"{'':17}{name}: " + indent(text, " " * (19 + len(name))).lstrip(" ")


def _product_lines(offer: Offer) -> Iterator[str]:
    for product in offer.products:
        price = "no price" if product.price is None else f"R$ {product.price:f} {product.unit}"
        stock = "stock unknown" if product.stock is None else f"stock {product.stock:f}"
        facts = [f"{kind} {text}" for kind, text in product.attributes.items()]
        details = "; ".join([price.strip(), stock, *facts])
        yield labelled(product.role, f"{product.sku}  {product.name}  ({details})")
    if offer.quote:
        for line in offer.quote.lines:
            amount = f"{line.quantity:f} {line.unit} × {line.price:f} = R$ {line.total:f}"
            yield labelled("line", f"{line.sku}  {line.name}: {amount}")
        partial = ", partial" if offer.quote.partial else ""
        valid = f", valid until {offer.quote.valid_until}" if offer.quote.valid_until else ""
        yield labelled("total", f"R$ {offer.quote.total:f}{partial}{valid}")
    if offer.products and offer.catalog_version:
        yield labelled("catalogue", offer.catalog_version)
