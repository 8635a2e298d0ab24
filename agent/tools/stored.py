"""The last step of a turn's tools: the stored quote becomes what the reply tells the customer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from agent.replies.blocks import Block, Payable, QuoteLines, QuoteTotal, Reais, Say
from agent.tools.findings import Finding
from agent.turns.scene import Scene
from sales.quote import Quote
from sales.sale import Sale, SaleLine


def restated(sale: Sale, quote: Quote, scene: Scene) -> Sale:
    """Return the stored quote with these lines and prices, offered from now."""
    sale = sale.edited(scene.rules.terms, [SaleLine.of(line) for line in quote.lines])
    return sale.offered(quote.valid_until) if sale.priced else sale


def with_stored_quote(found: Finding, scene: Scene) -> Finding:
    context, quote = found.context, found.evidence.quote
    before = context.sale
    if not before.is_open:
        return found
    if quote is None or not any(isinstance(b, QuoteTotal | Payable) for b in found.blocks):
        if context.lines == before.asked:
            return found
        sale = before.edited(scene.rules.terms, [SaleLine(line) for line in context.lines])
        return replace(found, context=replace(context, sale=sale, dormant=False))
    sale = restated(before, quote, scene)
    return replace(
        found,
        context=replace(context, sale=sale, lines=sale.asked, dormant=False),
        blocks=tuple(_with_one_total(found.blocks, before, sale, quote)),
        evidence=replace(found.evidence, sale=sale),
    )


def _with_one_total(
    blocks: Sequence[Block], before: Sale, sale: Sale, quote: Quote
) -> Iterator[Block]:
    is_told = False
    for block in blocks:
        if not isinstance(block, QuoteTotal | Payable):
            yield block
        elif not is_told:
            is_told = True
            yield from _repriced(blocks, before, sale, quote)
            yield QuoteTotal(quote) if sale.amounts.is_plain else Payable(sale)
            if before.concession and not sale.concession:
                yield Say("order.concession_ended")
            if least := sale.amounts.minimum_missed:
                yield Say("order.below_minimum", {"amount": Reais(least)})


def _repriced(blocks: Sequence[Block], before: Sale, sale: Sale, quote: Quote) -> Iterator[Block]:
    """A total never moves with the catalogue unless the reply says so and shows the line."""
    told = {(row.sku, row.unit): row.price for row in before.priced}
    places = [
        at
        for at, line in enumerate(sale.lines)
        if (row := line.offered) and told.get((row.sku, row.unit), row.price) != row.price
    ]
    if places:
        yield Say("order.repriced")
        listed = {at for block in blocks if isinstance(block, QuoteLines) for at in block.places}
        if unlisted := tuple(at for at in places if at not in listed):
            yield QuoteLines(quote, unlisted)
