"""The one stored quote, which customer, assistant and clerk all see and change."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from decimal import Decimal
from typing import Self

from catalog.product import Product, to_centavos
from sales.amounts import ZERO, Amounts, Checkout, Concession, reckon
from sales.life import NEXT, OPEN, Move, SaleError, Status
from sales.lines import Conversion, FilledLine, Line, LineStatus
from sales.pix import pix_code
from sales.quote import Quote
from sales.terms import Terms

COUNTER = "counter"  # the channel of a clerk's own quotes


@dataclass(frozen=True, slots=True)
class Offered:
    """A line's row, price and caveats, as the customer was told them."""

    sku: str
    name: str
    unit: str
    price: Decimal
    quantity: Decimal
    stock: Decimal | None = None
    conversion: Conversion | None = None
    assumed: bool = False
    unconfirmed: tuple[str, ...] = ()
    equivalent: bool = False

    @property
    def total(self) -> Decimal:
        return to_centavos(self.price * self.quantity)


@dataclass(frozen=True, slots=True)
class SaleLine:
    asked: Line
    offered: Offered | None = None  # None while it is left out of the total

    @classmethod
    def of(cls, filled: FilledLine) -> Self:
        row = filled.product
        asked = replace(filled.line, assumed_sku=row.sku) if row else filled.line
        if filled.total is None or not (row and row.price and filled.quantity):
            return cls(asked)
        offered = Offered(
            *(row.sku, row.name, row.unit, row.price, filled.quantity, row.stock),
            *(filled.conversion, filled.assumed, filled.unconfirmed, filled.equivalent),
        )
        return cls(asked, offered)

    @property
    def deal(self) -> tuple[str, str, Decimal, Decimal] | None:
        it = self.offered
        return (it.sku, it.unit, it.quantity, it.price) if it else None

    @property
    def filled(self) -> FilledLine:
        """The line as it was offered, whatever the catalogue says today."""
        it = self.offered
        if it is None:
            return FilledLine(self.asked, LineStatus.CHOICE)
        row = Product(it.sku, it.name, it.name, it.unit, it.price, it.stock, "", "", "", (), "", ())
        return FilledLine(
            *(self.asked, LineStatus.PRICED, row, it.quantity, it.conversion, it.assumed),
            unconfirmed=it.unconfirmed,
            equivalent=it.equivalent,
        )


@dataclass(frozen=True, slots=True)
class Step:
    move: Move
    at: datetime
    by: str = ""  # a member of staff; empty for the customer and the assistant


@dataclass(frozen=True, slots=True)
class Sale:
    """Every method returns a new one. The record raises `revision` each time that it is saved."""

    ref: str = ""
    conversation: str = ""
    channel: str = ""
    status: Status = Status.DRAFT
    revision: int = 0
    lines: tuple[SaleLine, ...] = ()
    checkout: Checkout = field(default_factory=Checkout)
    concession: Concession = field(default_factory=Concession)
    amounts: Amounts = field(default=Amounts(ZERO))
    valid_until: datetime | None = None  # in the shop's time zone; it holds for that whole day
    pix: str = ""  # the code that the confirmation gave
    label: str = ""  # a clerk's name for a parked draft
    steps: tuple[Step, ...] = ()  # from the customer's yes onwards

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

    @property
    def is_order(self) -> bool:
        """Whether it was ever more than a quote."""
        return any(step.move in (Move.PLACE, Move.CONFIRM) for step in self.steps)

    @property
    def is_from_counter(self) -> bool:
        return self.channel == COUNTER

    @property
    def quote(self) -> Quote:
        """The lines at the prices offered."""
        return Quote(tuple(line.filled for line in self.lines), self.valid_until or datetime.min)

    @property
    def asked(self) -> tuple[Line, ...]:
        return tuple(line.asked for line in self.lines)

    @property
    def priced(self) -> tuple[Offered, ...]:
        return tuple(line.offered for line in self.lines if line.offered)

    @property
    def basket(self) -> list[tuple[str, str, Decimal]]:
        """What is bought, which is what a discount was asked for and granted on."""
        return sorted((row.sku, row.unit, row.quantity) for row in self.priced)

    @property
    def awaits_payment(self) -> bool:
        return self.may(Move.PAY)

    @property
    def due_pix(self) -> str:
        return self.pix if self.awaits_payment else ""

    def when(self, move: Move) -> datetime | None:
        return next((step.at for step in reversed(self.steps) if step.move is move), None)

    def may(self, move: Move) -> bool:
        return move in NEXT[self.status] and not self.has_had(move)

    def has_had(self, move: Move) -> bool:
        """Whether the move was made, and no edit has undone it."""
        if move is Move.OFFER:
            return self.status is Status.OFFERED
        is_undone = move is Move.CONFIRM and self.status is Status.PLACED
        return move is not Move.EDIT and not is_undone and self.when(move) is not None

    def at(self, now: datetime) -> Self:
        """Return it as it stands at this time: an offer lapses by itself."""
        until = self.valid_until
        is_past = until is not None and now.astimezone(until.tzinfo).date() > until.date()
        if is_past and self.may(Move.EXPIRE):
            return replace(self, status=self._after(Move.EXPIRE))
        return self

    def edited(
        self,
        terms: Terms,
        lines: Sequence[SaleLine] | None = None,
        checkout: Checkout | None = None,
        concession: Concession | None = None,
    ) -> Self:
        """Change what is given and reckon again. Other lines end what was conceded on these."""
        new = replace(
            self,
            status=self._after(Move.EDIT),
            lines=self.lines if lines is None else tuple(lines),
            checkout=checkout or self.checkout,
            pix="",
        )
        if concession is None:
            concession = self.concession if new.basket == self.basket else Concession()
        goods = sum((row.total for row in new.priced), ZERO)
        amounts = reckon(goods, new.checkout, concession, terms)
        new = replace(new, concession=concession, amounts=amounts)
        is_same = replace(new, status=self.status, pix=self.pix) == self
        if is_same and self.status is not Status.EXPIRED:
            return self
        if not (new.is_open or new.priced):
            raise SaleError("empty", f"Order {self.ref} needs a priced line; cancel it instead.")
        return new

    def offered(self, valid_until: datetime) -> Self:
        status = self.status if self.has_had(Move.OFFER) else self._after(Move.OFFER)
        self._require_lines()
        return replace(self, status=status, valid_until=valid_until)

    def confirmed(self, terms: Terms, now: datetime, by: str = "") -> Self:
        new, payable = self.moved(Move.CONFIRM, now, by), self.amounts.payable
        if new is self:
            return self
        if payable is None:
            raise SaleError("no_freight", f"Order {self.ref} is a delivery with no freight yet.")
        by_pix = self.checkout.by_pix or not self.checkout.payment
        if terms.pix and by_pix and payable:
            return replace(new, pix=pix_code(terms.pix, payable, self.ref))
        return new

    def moved(self, move: Move, now: datetime, by: str = "") -> Self:
        """Place, confirm, pay, deliver or cancel. A move that was made already changes nothing."""
        if self.has_had(move):
            return self
        status = self._after(move)
        if move is not Move.CANCEL:
            self._require_lines()
        return replace(self, status=status, steps=(*self.steps, Step(move, now, by)))

    def anonymous(self) -> Self:
        """Keep the products, amounts and dates, and nothing that a customer said."""
        rows = (replace(row, unconfirmed=(), conversion=None) for row in self.priced)
        return replace(
            self,
            conversation="",
            status=Status.EXPIRED if self.is_open else self.status,
            lines=tuple(SaleLine(Line(it.name, it.quantity, it.unit, it.sku), it) for it in rows),
            checkout=Checkout(handover=self.checkout.handover, freight=self.amounts.freight),
            label="",
        )

    def _after(self, move: Move) -> Status:
        if move not in NEXT[self.status]:
            raise SaleError("not_now", f"Cannot {move} {self.ref}: its status is {self.status}.")
        return NEXT[self.status][move]

    def _require_lines(self) -> None:
        if not self.priced:
            raise SaleError("empty", f"{self.ref} has no priced line.")
