"""What past orders teach: what this customer buys, and what the shop's customers mostly take."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from index.results import Order
from sales.amounts import Checkout
from sales.choosing import Chooser
from sales.lines import FilledLine, Line
from sales.marks import Words
from sales.picks import words_of
from sales.sale import Sale

LEAST_ORDERS = 2  # one order may be one customer's whim


def learn_picks(sold: Iterable[Sale]) -> dict[Words, str]:
    """Return the row that most confirmed orders had for some words. A customer counts once."""
    buyers: defaultdict[Words, dict[str, str]] = defaultdict(dict)
    for sale in sold:
        who = sale.ref if sale.is_from_counter else sale.conversation
        for line in sale.lines if who else ():
            if line.offered:
                buyers[words_of(line.asked.phrase)].setdefault(who, line.offered.sku)
    learnt = {}
    for words, choices in buyers.items():
        [(sku, count)] = Counter(choices.values()).most_common(1)
        if count >= LEAST_ORDERS and count * 2 > len(choices):
            learnt[words] = sku
    return learnt


@dataclass(frozen=True, slots=True)
class Habits:
    past: tuple[Sale, ...] = ()  # this customer's orders, the newest first
    learnt: Mapping[Words, str] = field(default_factory=dict)

    @property
    def unpaid(self) -> Sale | None:
        return next((sale for sale in self.past if sale.awaits_payment), None)

    @property
    def name(self) -> str:
        return next((sale.checkout.name for sale in self.past if sale.checkout.name), "")

    @property
    def last_delivery(self) -> Checkout | None:
        return next((sale.checkout for sale in self.past if sale.checkout.address), None)

    def fill(
        self, chooser: Chooser, lines: Sequence[Line], owners: Collection[str]
    ) -> list[FilledLine]:
        """A learnt pick replaces only a guess: never a question, a wish or the `owners` pick."""
        bought = {row.sku for sale in self.past for row in sale.priced}
        filled = chooser.fill(lines, bought)
        for at, own in enumerate(filled if self.learnt else ()):
            line, sku = own.line, own.product.sku if own.product else ""
            is_guess = own.assumed and sku not in (line.assumed_sku, *bought, *owners)
            usual = self.learnt.get(words_of(line.phrase), sku) if is_guess else sku
            if usual != sku and not line.brand and line.order is Order.RELEVANCE:
                other = chooser.fill(lines, {usual})[at]
                if other.product and other.product.stock != 0 and other.status is own.status:
                    filled[at] = other
        return filled
