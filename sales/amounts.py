"""What a quote comes to. Discounts apply to the goods and round half up; freight is added after."""

from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, Decimal
from enum import StrEnum

from catalog.product import CENTAVO, to_centavos
from sales.places import place_key
from sales.terms import PIX, Terms, method_named

ZERO = Decimal("0.00")
LONGEST_DETAIL = 200  # characters of a name or an address
LONGEST_NOTE = 1000


class Handover(StrEnum):
    PICKUP = "pickup"
    DELIVERY = "delivery"


@dataclass(frozen=True, slots=True)
class Checkout:
    """Who buys, where it goes and how it is paid. What is empty has not been said."""

    name: str = ""
    handover: Handover | None = None
    place: str = ""  # the district: the owner's spelling, or the customer's if it is unknown
    address: str = ""
    payment: str = ""
    instalments: int = 1
    freight: Decimal | None = None  # set by a person, in place of the table's
    note: str = ""  # the customer's word for the staff, which promises nothing

    @property
    def destination(self) -> str:
        is_named = set(place_key(self.place)) <= set(place_key(self.address))
        return ", ".join(filter(None, (self.address, "" if is_named else self.place)))

    @property
    def by_pix(self) -> bool:
        method = method_named(self.payment)
        return method is not None and method.kind == PIX

    def under(self, terms: Terms) -> "Checkout":
        """Return it with its district and way to pay as the terms write them."""
        payment = terms.payment_for(self.payment)
        place = terms.place_in(self.place or self.address) or self.place
        return replace(self, place=place, payment=payment.label if payment else self.payment)


@dataclass(frozen=True, slots=True)
class Concession:
    """What a person granted on these very lines."""

    percent: Decimal | None = None
    amount: Decimal | None = None
    free_freight: bool = False

    def __bool__(self) -> bool:
        return bool(self.percent or self.amount or self.free_freight)

    def off(self, goods: Decimal) -> Decimal:
        return min(goods, to_centavos(self.amount or goods * (self.percent or 0) / 100))


@dataclass(frozen=True, slots=True)
class Amounts:
    goods: Decimal
    conceded: Decimal = ZERO
    for_payment: Decimal = ZERO
    payment_percent: Decimal = ZERO
    freight: Decimal | None = None  # None until it is known where the goods go, and at what fee
    payable: Decimal | None = None  # None while a delivery has no fee
    instalments: int = 1
    time: str = ""  # of the delivery or the pickup, in the owner's words
    minimum_missed: Decimal | None = None  # the least that the shop delivers there

    @property
    def discount(self) -> Decimal:
        return self.conceded + self.for_payment

    @property
    def net(self) -> Decimal:
        return self.goods - self.discount

    @property
    def is_plain(self) -> bool:
        """Whether the sum of the lines says it all."""
        has_terms = self.discount or self.time or self.instalments > 1
        return not has_terms and self.freight is None and self.payable is not None

    @property
    def parts(self) -> tuple[Decimal, Decimal]:
        """The first instalment, which takes the odd centavos, and each of the others."""
        whole = self.payable or ZERO
        each = (whole / self.instalments).quantize(CENTAVO, ROUND_DOWN)
        return whole - each * (self.instalments - 1), each

    @property
    def figures(self) -> dict[str, Decimal | None]:
        return {name: getattr(self, name) for name in ("goods", "discount", "freight", "payable")}

    def as_json(self) -> dict[str, str | None]:
        return {name: None if it is None else f"{it:.2f}" for name, it in self.figures.items()}


def reckon(goods: Decimal, checkout: Checkout, concession: Concession, terms: Terms) -> Amounts:
    payment = terms.payment_for(checkout.payment)
    conceded = concession.off(goods)
    percent = payment.discount_percent if payment else ZERO
    for_payment = to_centavos((goods - conceded) * percent / 100)
    freight, time, minimum = _freight(goods, checkout, concession, terms)
    net = goods - conceded - for_payment
    is_open = freight is None and checkout.handover is Handover.DELIVERY
    payable = None if is_open else net + (freight or ZERO)
    instalments = min(
        checkout.instalments, payment.most_instalments(payable or net) if payment else 1
    )
    return Amounts(
        goods, conceded, for_payment, percent, freight, payable, instalments, time, minimum
    )


def _freight(
    goods: Decimal, checkout: Checkout, concession: Concession, terms: Terms
) -> tuple[Decimal | None, str, Decimal | None]:
    if checkout.handover is not Handover.DELIVERY:
        return (ZERO, terms.pickup.time, None) if checkout.handover else (None, "", None)
    zone = terms.zone_of(checkout.place)
    if checkout.freight is not None:
        return to_centavos(checkout.freight), zone.time if zone else "", None
    if zone is None:
        return ZERO if concession.free_freight else None, "", None
    if concession.free_freight:
        return ZERO, zone.time, None
    if goods < zone.minimum_order:
        return None, "", zone.minimum_order
    is_free = zone.free_from is not None and goods >= zone.free_from
    return ZERO if is_free else to_centavos(zone.fee), zone.time, None
