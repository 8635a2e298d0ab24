"""Blocks for the counter page: the same sentences as in chat, with rows and lines as fields."""

from collections.abc import Sequence

from agent.replies.amounts import AmountWords
from agent.replies.blocks import Block, ListRows, Payable, QuoteLines, QuoteTotal
from agent.replies.chat import ChatRenderer
from agent.replies.formats import count, money
from agent.replies.phrasing import Phrasing
from sales.lines import FilledLine

Fields = dict[str, object]


class PageRenderer:
    def __init__(self, phrasing: Phrasing) -> None:
        self._phrasing = phrasing
        self._chat = ChatRenderer(phrasing)

    def render(self, blocks: Sequence[Block]) -> list[Fields]:
        return [self._block(block) for block in blocks]

    def _block(self, block: Block) -> Fields:
        price, stock = self._phrasing.price, self._phrasing.stock
        match block:
            case ListRows(products):
                rows = [{"name": p.name, "price": price(p), "stock": stock(p)} for p in products]
                return {"kind": "rows", "rows": rows}
            case QuoteLines(quote, places):
                lines = [self._line(block, at, quote.lines[at]) for at in places]
                return {"kind": "lines", "lines": lines}
            case QuoteTotal():
                total, _, terms = self._chat.block(block).partition("\n")
                return {"kind": "total", "total": total.strip("*"), "text": terms}
            case Payable(sale):
                words = AmountWords(self._phrasing.wording)
                terms = "\n".join((*words.working(sale), *words.conditions(sale)))
                return {"kind": "total", "total": words.total(sale), "text": terms}
        return {"kind": "text", "text": self._chat.block(block)}

    def _line(self, block: QuoteLines, place: int, line: FilledLine) -> Fields:
        product, total = line.product, line.total
        if not (product and product.price and line.quantity and total is not None):
            return {"text": self._chat.block(QuoteLines(block.quote, (place,), block.detailed))}
        return {
            "number": place + 1,
            "name": product.name,
            "quantity": f"{count(line.quantity)} {product.unit}".strip(),
            "price": money(product.price),
            "total": money(total),
            "notes": [note.strip() for note in self._chat.notes(place, line)],
        }
