"""Blocks as chat text, in short lines for a phone. A line between asterisks is bold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from string import ascii_lowercase
from typing import assert_never

from agent.replies.amounts import AmountWords
from agent.replies.blocks import (
    Block,
    LineQuestions,
    ListRows,
    Payable,
    PaymentTerms,
    PixCode,
    PolicySection,
    Prose,
    QuoteLines,
    QuoteTotal,
    Reference,
    SaleBlock,
    SaleDetails,
    SaleLines,
    Say,
    ZoneTerms,
)
from agent.replies.formats import count, money
from agent.replies.phrasing import Phrasing, echo
from catalog.product import Product
from sales.lines import FilledLine, LineStatus

_LINES_WITH_NOTES = 12  # a longer list only marks what was assumed
_OTHERS_NAMED = 3
_OWN_LINE = ("quote.", "quantity.", "estimate.")
_OWN_PARAGRAPH = ("reply.", "channel.")


def option_label(place: int, option: int) -> str:
    """Return "3b" for the second option of the third line, so that one message can answer many."""
    return f"{place + 1}{ascii_lowercase[option]}"


class ChatRenderer:
    def __init__(self, phrasing: Phrasing) -> None:
        self._phrasing = phrasing
        self._say = phrasing.wording.say

    def render(self, blocks: Sequence[Block]) -> str:
        text = self.block(blocks[0]) if blocks else ""
        for before, block in pairwise(blocks):
            text += _gap(before, block, text) + self.block(block)
        return text

    def block(self, block: Block) -> str:
        if isinstance(block, SaleBlock):
            return "\n".join(self._of_sale(block))
        match block:
            case Say():
                return self._phrasing.sentence(block)
            case ListRows(products):
                key = "row.listed" if len(products) > 1 else "row.single"
                labels = [str(number) for number in range(1, len(products) + 1)]
                return "\n".join(self._rows(key, products, labels))
            case QuoteLines():
                return "\n".join(self._lines(block))
            case QuoteTotal(quote):
                key = "quote.partial_total" if quote.partial else "quote.total"
                total = self._say(key, total=money(quote.total)).strip("*")
                return (
                    f"*{total}*\n{self._say('quote.valid', date=f'{quote.valid_until:%d/%m/%Y}')}"
                )
            case LineQuestions(quote, places, detailed):
                asked = (self.question(at, quote.lines[at], at in detailed) for at in places)
                return "\n".join(line for question in asked for line in question)
            case PolicySection(policy):
                return self._say("policy.section", title=policy.title, text=policy.text)
            case Prose(text):
                return text
            case Reference(ref):
                return self._say("reply.reference", ref=ref)
        assert_never(block)

    def _of_sale(self, block: SaleBlock) -> Iterator[str]:
        words = AmountWords(self._phrasing.wording)
        match block:
            case SaleLines(sale):
                for place, line in enumerate(sale.quote.lines):
                    yield from self._line(place, replace(line, assumed=False), brief=False)
            case Payable(sale):
                yield from (*words.working(sale), f"*{words.total(sale)}*", *words.conditions(sale))
            case SaleDetails(sale):
                yield from words.details(sale)
            case PixCode(code):
                yield code
            case ZoneTerms(zones):
                yield from map(words.zone, zones)
            case PaymentTerms(payments):
                yield from (f"• {words.payment(payment)}" for payment in payments)

    def _rows(self, key: str, products: Sequence[Product], labels: Sequence[str]) -> Iterator[str]:
        names = Counter(product.name.casefold() for product in products)
        for label, product in zip(labels, products, strict=True):
            name = product.name
            if names[name.casefold()] > 1:
                name = self._say("row.with_code", name=name, sku=product.sku)
            price, stock = self._phrasing.price(product), self._phrasing.stock(product)
            yield self._say(key, number=label, name=name, price=price, stock=stock)

    def _options(self, place: int, line: FilledLine) -> Iterator[str]:
        labels = [option_label(place, option) for option in range(len(line.options))]
        return self._rows("row.option", line.options, labels)

    def _lines(self, block: QuoteLines) -> Iterator[str]:
        brief = len(block.places) > _LINES_WITH_NOTES
        for place in block.places:
            line = block.quote.lines[place]
            yield from self._line(place, line, brief=brief)
            if place in block.detailed and line.options:
                yield self._say("quote.substitutes" if line.product else "quote.nearest")
                yield from self._options(place, line)
        lines = block.quote.lines
        assumed = [at for at in block.places if lines[at].assumed and lines[at].total is not None]
        if brief and assumed:
            yield "\n" + self._say("quote.assumed_legend", number=assumed[0] + 1)

    def _line(self, place: int, line: FilledLine, *, brief: bool) -> Iterator[str]:
        number, product, total = place + 1, line.product, line.total
        if product is None:
            key = "quote.not_found" if line.status is LineStatus.NOT_FOUND else "quote.left_out"
            yield self._say(key, number=number, words=echo(line.line.phrase))
            return
        if total is None:
            key = "quote.no_price" if line.status is LineStatus.NO_PRICE else "quote.left_out"
            yield self._say(key, number=number, name=product.name, words=product.name)
            return
        assert product.price and line.quantity
        quantity = f"{count(line.quantity)} {product.unit}".strip()
        figures = {"quantity": quantity, "price": money(product.price), "total": money(total)}
        text = self._say("quote.line", number=number, name=product.name, **figures)
        yield self._say("quote.assumed_mark", line=text) if line.assumed and brief else text
        yield from self.notes(place, line, assumption=not brief)

    def notes(self, place: int, line: FilledLine, *, assumption: bool = True) -> Iterator[str]:
        """Yield a priced line's caveats. Every rendering of a quote must carry them."""
        asked, product = line.line, line.product
        assert product and line.quantity
        if line.equivalent:
            yield self._say("quote.equivalent", number=place + 1, words=echo(asked.phrase))
        if line.unconfirmed:
            yield self._say("quote.unconfirmed", words=echo(" ".join(line.unconfirmed)))
        if (conversion := line.conversion) and asked.quantity:
            yield self._say(
                "quote.rounded_up" if conversion.rounded_up else "quote.converted",
                asked=f"{count(asked.quantity)} {echo(asked.counted_in)}".strip(),
                unit=product.unit or product.name,
                holds=f"{count(conversion.holds)} {conversion.of}".strip(),
            )
        if product.stock == 0:
            yield self._say("quote.sold_out")
        elif product.stock and line.quantity > product.stock:
            key = "quote.short" if self._phrasing.shows_counts else "quote.short_hidden"
            yield self._say(key, count=count(product.stock))
        if line.assumed and assumption:
            others = ", ".join(line.alternatives[:_OTHERS_NAMED])
            yield self._say("quote.assumed" if others else "quote.assumed_alone", others=others)

    def question(self, place: int, line: FilledLine, detailed: bool) -> Iterator[str]:
        said = {"number": place + 1, "words": echo(line.line.phrase)}
        if product := line.product:
            unit_key = "quote.unit" if product.unit else "quote.unit_unnamed"
            key = unit_key if line.status is LineStatus.UNIT else "quote.uncounted"
            price = self._phrasing.price(product)
            yield self._say(key, name=product.name, price=price, unit=product.unit, **said)
            if key == "quote.unit" and line.line.counted_in and line.line.quantity:
                asked = f"{count(line.line.quantity)} {echo(line.line.counted_in)}"
                yield self._say("quote.unit_differs", asked=asked, unit=product.unit)
            return
        options = line.options if detailed else ()
        if line.status is LineStatus.DOUBT and options:
            yield self._say("quote.doubt", **said)
        elif line.status is LineStatus.CHOICE and len(line.alternatives) > max(len(options), 1):
            kinds = self._phrasing.one_of(line.alternatives, line.has_more)
            yield self._say("quote.choose_kind", options=kinds, **said)
        elif options:
            key = "quote.choose_partial" if len(options) < line.matches else "quote.choose"
            yield self._say(key, count=len(options), total=line.matches, **said)
        else:
            yield self._say("quote.choose_later", **said)
        if options:
            yield from self._options(place, line)


def _gap(before: Block, block: Block, text: str) -> str:
    """Sentences run on, a list follows its lead, and a blank line follows anything else."""
    if not isinstance(before, Say) or before.key.startswith(_OWN_PARAGRAPH):
        return "\n\n"
    if isinstance(block, ListRows | QuoteLines | LineQuestions | PaymentTerms):
        return "\n"
    if not isinstance(block, Say):
        return "\n\n"
    if block.key == "quote.title" and before.key.startswith(("estimate.", "size.")):
        return "\n\n"
    return "\n" if text.endswith("?") or block.key.startswith(_OWN_LINE) else " "
