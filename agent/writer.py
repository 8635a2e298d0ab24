"""The built-in writer: a finding's plan, in the shop's wording."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from agent.findings import ListLines, ListRows, Part, Say
from agent.formats import count, money
from agent.quotes import LineState, LineStatus
from agent.scene import Scene
from catalog.product import Product
from guardrails.evidence import PricedLine

_OWN_PARAGRAPH = "policy.section"


class Writer:
    def __init__(self, scene: Scene) -> None:
        self._say = scene.wording.say
        self._counts = scene.settings.show_stock_counts
        self._stale = scene.prices_stale

    def write(self, parts: Sequence[Part]) -> str:
        text = self._part(parts[0]) if parts else ""
        for before, part in pairwise(parts):
            text += _gap(before, part, text) + self._part(part)
        return text

    def _part(self, part: Part) -> str:
        if isinstance(part, Say):
            return self._say(part.key, **part.values)
        if isinstance(part, ListRows):
            key = "row.listed" if len(part.products) > 1 else "row.single"
            return "\n".join(self._rows(key, part.products))
        return "\n".join(self._quote(part))

    def _rows(self, key: str, products: Sequence[Product]) -> Iterator[str]:
        names = Counter(product.name.casefold() for product in products)
        for place, product in enumerate(products, 1):
            name = product.name
            if names[name.casefold()] > 1:
                name = self._say("row.with_code", name=name, sku=product.sku)
            price, stock = self._price(product), self._stock(product)
            yield self._say(key, number=place, name=name, price=price, stock=stock)

    def _price(self, product: Product) -> str:
        if product.listed_price is None or self._stale:
            return self._say("row.no_price")
        price = money(product.listed_price)
        return self._say("row.price", price=price, unit=product.unit) if product.unit else price

    def _stock(self, product: Product) -> str:
        if product.stock is None:
            return self._say("row.stock_unknown")
        if not product.in_stock:
            return self._say("row.sold_out")
        key = "row.count" if self._counts else "row.in_stock"
        return self._say(key, count=count(product.stock))

    def _quote(self, part: ListLines) -> Iterator[str]:
        for place, state in part.lines.items():
            yield from self._line(place, state, detailed=place in part.detailed)
            if state.unconfirmed:
                yield self._say("quote.unconfirmed", words=" ".join(state.unconfirmed))
        quote = part.quote
        if quote.priced and quote.valid_until:
            yield ""
            key = "quote.partial_total" if quote.partial else "quote.total"
            yield self._say(key, total=money(quote.total))
            yield self._say("quote.valid", date=f"{quote.valid_until:%d/%m/%Y}")

    def _line(self, place: int, state: LineState, *, detailed: bool) -> Iterator[str]:
        words, product = state.line.phrase, state.product
        if state.status is LineStatus.NOT_FOUND:
            near = [suggestion.product for suggestion in state.suggestions if detailed]
            later = "quote.choose_later" if state.suggestions else "quote.not_found"
            key = "quote.equivalent" if near else later
            yield self._say(key, number=place, words=words)
            yield from self._rows("row.option", near)
        elif product is None and not state.options:
            yield self._say("quote.left_out", number=place, words=words)
        elif product is None:
            options = state.products if detailed else ()
            key = "quote.choose_partial" if len(options) < state.total else "quote.choose"
            counts = {"count": len(options), "total": state.total}
            yield self._say(
                key if options else "quote.choose_later", number=place, words=words, **counts
            )
            yield from self._rows("row.option", options)
        elif state.status is LineStatus.PRICED:
            yield from self._priced(place, PricedLine(product, state.line.quantity))
        else:
            row = {"name": product.name, "price": self._price(product), "unit": product.unit}
            yield self._say(f"quote.{state.status.value}", number=place, **row)

    def _priced(self, place: int, line: PricedLine) -> Iterator[str]:
        product = line.product
        assert product.price is not None
        yield self._say(
            "quote.line",
            number=place,
            name=product.name,
            quantity=f"{count(line.quantity)} {product.unit}".strip(),
            price=money(product.price),
            total=money(line.total),
        )
        if product.stock == 0:
            yield self._say("quote.sold_out")
        elif line.exceeds_stock and product.stock:
            key = "quote.short" if self._counts else "quote.short_hidden"
            yield self._say(key, count=count(product.stock))


def _gap(before: Part, part: Part, text: str) -> str:
    """Sentences run on, a list follows its lead, and a blank line follows the list."""
    if not isinstance(part, Say):
        return "\n"
    if not isinstance(before, Say) or _OWN_PARAGRAPH in (before.key, part.key):
        return "\n\n"
    return "\n" if text.endswith("?") else " "
