"""What a stored quote comes to and where it goes, in words. The chat and the PDF share them."""

from collections.abc import Iterator

from agent.replies.formats import money, number
from agent.replies.phrasing import echo
from agent.replies.wording import Wording
from sales.amounts import LONGEST_DETAIL, LONGEST_NOTE, Handover
from sales.sale import Sale
from sales.terms import Payment, Zone


class AmountWords:
    def __init__(self, wording: Wording) -> None:
        self._say = wording.say

    def working(self, sale: Sale) -> list[str]:
        """Return the lines that lead from the goods to the total; none if they are the same."""
        amounts, checkout, say = sale.amounts, sale.checkout, self._say
        lines = []
        if amounts.conceded:
            percent = sale.concession.percent
            key = "amounts.conceded_percent" if percent else "amounts.conceded"
            lines.append(
                say(key, percent=percent and number(percent), amount=money(amounts.conceded))
            )
        if amounts.for_payment:
            figures = {"percent": number(amounts.payment_percent), "method": checkout.payment}
            lines.append(say("amounts.for_payment", amount=money(amounts.for_payment), **figures))
        if checkout.handover is Handover.DELIVERY:
            lines.append(self._freight(sale))
        return [say("amounts.goods", amount=money(amounts.goods)), *lines] if lines else []

    def total(self, sale: Sale) -> str:
        amounts = sale.amounts
        if amounts.payable is None:
            return self._say("amounts.before_freight", total=money(amounts.net))
        key = "quote.partial_total" if sale.is_open and sale.quote.partial else "quote.total"
        return self._say(key, total=money(amounts.payable)).strip("*")

    def conditions(self, sale: Sale) -> Iterator[str]:
        amounts = sale.amounts
        if amounts.instalments > 1 and amounts.payable:
            first, each = amounts.parts
            key = "amounts.instalments" if first == each else "amounts.uneven_instalments"
            count = amounts.instalments
            yield self._say(key, count=count, first=money(first), each=money(each))
        if amounts.time:
            yield self._say(f"amounts.{sale.checkout.handover}_time", time=amounts.time)
        if sale.is_open and sale.valid_until:
            yield self._say("quote.valid", date=f"{sale.valid_until:%d/%m/%Y}")

    def details(self, sale: Sale) -> Iterator[str]:
        checkout = sale.checkout
        if checkout.name:
            yield self._say("order.name", name=echo(checkout.name))
        if checkout.handover is Handover.PICKUP:
            yield self._say("order.pickup")
        elif checkout.destination:
            yield self._say("order.address", address=echo(checkout.destination, 2 * LONGEST_DETAIL))
        if checkout.payment:
            yield self._say("order.payment", method=echo(checkout.payment))
        if checkout.note:
            yield self._say("order.note", note=echo(checkout.note, LONGEST_NOTE))

    def zone(self, zone: Zone) -> str:
        say, places = self._say, ", ".join(zone.places)
        said = [say("terms.fee" if zone.fee else "terms.free", places=places, fee=money(zone.fee))]
        if zone.time:
            said.append(say("amounts.delivery_time", time=zone.time))
        if zone.minimum_order:
            said.append(say("terms.minimum", amount=money(zone.minimum_order)))
        if zone.fee and zone.free_from is not None:
            said.append(say("terms.free_from", amount=money(zone.free_from)))
        return " ".join(said)

    def payment(self, payment: Payment) -> str:
        said = [payment.label]
        if payment.discount_percent:
            said.append(self._say("terms.discount", percent=number(payment.discount_percent)))
        if payment.instalments > 1:
            said.append(self._say("terms.instalments", count=payment.instalments))
        if payment.instalments > 1 and payment.minimum_instalment:
            said.append(self._say("terms.least_part", amount=money(payment.minimum_instalment)))
        return " ".join(said)

    def _freight(self, sale: Sale) -> str:
        fee, place = sale.amounts.freight, echo(sale.checkout.place)
        price = money(fee) if fee else self._say("amounts.open" if fee is None else "amounts.free")
        key = "amounts.freight_to" if place and fee is not None else "amounts.freight"
        return self._say(key, place=place, amount=price)
