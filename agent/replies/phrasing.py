"""What every renderer shares: a sentence, a price and a stock, in one wording."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import assert_never

from agent.replies.blocks import Echo, Figure, OneOf, Opening, Reais, Say, Stated, Value, Worded
from agent.replies.formats import count as counted
from agent.replies.formats import money, number
from agent.replies.wording import Wording
from catalog.product import Product
from units.registry import Dimension
from units.scanner import tokenize
from units.tokens import Measure

_DAYS_A_WEEK = 7
_LONGEST_ECHO = 70
_LONGEST_LINE = 200
_OFFERS = (Dimension.MONEY, Dimension.PERCENT)


@dataclass(frozen=True, slots=True)
class Phrasing:
    wording: Wording
    now: datetime
    shows_counts: bool = True
    stale_prices: bool = False

    def sentence(self, block: Say) -> str:
        values = {name: self.value(value) for name, value in block.values.items()}
        return self.wording.say(block.key, **values)

    def value(self, value: Value) -> str:
        match value:
            case Reais(amount):
                return money(amount)
            case Figure(figure):
                return number(Decimal(figure))
            case Stated(facts):
                return ", ".join(facts)
            case OneOf(facts, or_another):
                return self.one_of(facts, or_another)
            case Opening(opens):
                return self._opening(opens)
            case Echo(words, listed=True):
                return "\n".join(f"• {echo(line, _LONGEST_LINE)}" for line in words.splitlines())
            case Echo(words, whole):
                return " ".join(words.split()) if whole else echo(words)
            case Worded(key):
                return self.wording.say(key)
        assert_never(value)

    def one_of(self, options: Sequence[str], or_another: bool = False) -> str:
        *first, last = [*options, *[self.wording.say("search.another")] * or_another]
        return f"{', '.join(first)} {self.wording.say('search.or')} {last}" if first else last

    def price(self, product: Product) -> str:
        if product.listed_price is None or self.stale_prices:
            return self.wording.say("row.no_price")
        price, unit = money(product.listed_price), product.unit
        return self.wording.say("row.price", price=price, unit=unit) if unit else price

    def stock(self, product: Product) -> str:
        if product.stock is None:
            return self.wording.say("row.stock_unknown")
        if not product.in_stock:
            return self.wording.say("row.sold_out")
        key = "row.count" if self.shows_counts else "row.in_stock"
        return self.wording.say(key, count=counted(product.stock))

    def _opening(self, opens: datetime) -> str:
        say = self.wording.say
        days = (opens.date() - self.now.date()).days
        if days >= _DAYS_A_WEEK:
            day = say("opening.date", date=f"{opens:%d/%m}")
        elif days > 1:
            day = say("opening.weekdays").split(", ")[opens.weekday()]
        else:
            day = say("opening.tomorrow" if days else "opening.today")
        minutes = f"{opens.minute:02}" if opens.minute else ""
        return say("opening.at", day=day, time=f"{opens.hour}h{minutes}")


def echo(words: str, longest: int = _LONGEST_ECHO) -> str:
    """Return a customer's words fit to stand in quotes: a price there would look like an offer."""
    words = " ".join(words.split())
    for token in reversed(tokenize(words, spoken=True)):
        if isinstance(token, Measure) and token.unit and token.unit.dimension in _OFFERS:
            words = f"{words[: token.start]}…{words[token.end :]}"
    if len(words) > longest:
        words = words[:longest].rsplit(" ", 1)[0] + "…"
    return words.replace('"', "″").replace("*", "∗")
