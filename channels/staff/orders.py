"""What staff do with quotes and orders, from the page or the command line."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING

from agent.conversation.memory import store_by_hand
from agent.requests import Why
from channels.delivery.transport import Format
from channels.whatsapp.compose import WHATSAPP
from records.outbox import Purpose
from sales.amounts import LONGEST_DETAIL, Checkout, Concession, Handover
from sales.life import Move, SaleError, Status
from sales.lines import FilledLine, Line
from sales.sale import COUNTER, Sale, SaleLine
from units.amounts import LARGEST_QUANTITY

if TYPE_CHECKING:
    from agent.assistant import Assistant
    from agent.turns.scene import Scene

Change = Callable[[Sale, "Scene"], Sale]


@dataclass(frozen=True, slots=True)
class Opened:
    sale: Sale
    today: tuple[FilledLine, ...]  # each line as today's catalogue fills it, with its options

    @property
    def changed(self) -> list[int]:
        """The places of the lines whose row, unit or price an export has changed since."""
        pairs = zip(self.sale.lines, map(SaleLine.of, self.today), strict=True)
        return [at for at, (old, new) in enumerate(pairs) if old.offered and old.deal != new.deal]


class OrderDesk:
    """Every method blocks, and may run in any thread. A refusal is a SaleError.

    An action that was already done changes nothing and tells nobody. Any other is refused as
    "stale" if `revision` is given and the quote has changed since. The customer's message is
    recorded and queued with the change; past WhatsApp's window it fails onto the staff's list.
    """

    def __init__(
        self,
        assistant: Assistant,
        on_change: Callable[[str], None] = lambda conversation: None,
        form: Format = WHATSAPP,
    ) -> None:
        self._assistant = assistant
        self._records = assistant.records
        self._on_change = on_change
        self._format = form

    def listed(self, statuses: Collection[Status], limit: int | None = None) -> list[Sale]:
        """Return those last changed first. A chat that has no line yet has no quote to list."""
        found = self._records.orders.listed(statuses, limit)
        return [sale for sale in found if sale.lines or (sale.is_from_counter and sale.is_open)]

    def get(self, ref: str) -> Sale:
        sale = self._records.orders.get(ref)
        if sale is None:
            raise SaleError("unknown", f"There is no quote or order with the reference {ref}.")
        return sale

    def open(self, ref: str) -> Opened:
        sale = self.get(ref)
        return Opened(sale, self._assistant.scene_for(sale.conversation).quote(sale.asked).lines)

    def new_ref(self) -> str:
        return self._records.offers.new_ref()

    def create(self, ref: str = "", conversation: str = COUNTER) -> Sale:
        """Start a counter draft. With a `ref` from `new_ref`, a repeat returns the same one."""
        orders = self._records.orders
        if ref and not (len(ref) == len(self.new_ref()) and ref.isascii() and ref.isalpha()):
            raise SaleError("invalid", f"{ref!r} is not a reference.")
        with self._records.transaction():
            sale = orders.get(ref) if ref else None
            sale = sale or orders.save(Sale(ref or self.new_ref(), conversation, COUNTER))
        self._on_change(sale.conversation)
        return sale

    def park(self, ref: str, label: str, conversation: str = "") -> Sale:
        """Name a counter draft, and file it under a customer's number if one is given."""

        def named(sale: Sale, _: Scene) -> Sale:
            if not sale.is_from_counter:
                raise SaleError("not_now", f"{sale.ref} belongs to a conversation.")
            who = conversation or sale.conversation
            return replace(sale, label=label.strip()[:LONGEST_DETAIL], conversation=who)

        return self._act(ref, None, None, named)

    def edit(
        self,
        ref: str,
        revision: int | None = None,
        *,
        lines: Sequence[Line] | None = None,
        checkout: Checkout | None = None,
        concession: Concession | None = None,
        reprice: bool = False,
    ) -> Sale:
        """Replace what is given. A row keeps the price that it was offered at, unless `reprice`."""

        def edited(sale: Sale, scene: Scene) -> Sale:
            _check(lines or (), checkout, concession, scene)
            terms = scene.rules.terms
            new = _priced(sale.asked if lines is None else lines, sale, scene, reprice=reprice)
            changed = sale.edited(terms, new, checkout and checkout.under(terms), concession)
            if (changed.concession.amount or 0) > changed.amounts.goods:
                raise SaleError("invalid", "The discount is more than the goods come to.")
            is_told = changed is not sale and changed.is_open and not sale.is_from_counter
            return changed.offered(scene.valid_until) if is_told and changed.priced else changed

        return self._act(ref, revision, Move.EDIT, edited)

    def offer(self, ref: str, revision: int | None = None) -> Sale:
        """Put a draft on record as a quote that binds the shop."""

        def offered(sale: Sale, scene: Scene) -> Sale:
            _require_current(sale, scene)
            return sale if sale.has_had(Move.OFFER) else sale.offered(scene.valid_until)

        return self._act(ref, revision, Move.OFFER, offered)

    def confirm(
        self, ref: str, revision: int | None = None, by: str = "", freight: Decimal | None = None
    ) -> Sale:
        def confirmed(sale: Sale, scene: Scene) -> Sale:
            _require_current(sale, scene)
            if freight is not None and freight != sale.amounts.freight:
                checkout = replace(sale.checkout, freight=freight, handover=Handover.DELIVERY)
                _check((), checkout, None, scene)
                sale = sale.edited(scene.rules.terms, checkout=checkout)
            return sale.confirmed(scene.rules.terms, scene.now, by)

        return self._act(ref, revision, Move.CONFIRM, confirmed)

    def mark_paid(self, ref: str, revision: int | None = None, by: str = "") -> Sale:
        return self._move(ref, revision, Move.PAY, by)

    def mark_delivered(self, ref: str, revision: int | None = None, by: str = "") -> Sale:
        return self._move(ref, revision, Move.DELIVER, by)

    def cancel(self, ref: str, revision: int | None = None, by: str = "") -> Sale:
        return self._move(ref, revision, Move.CANCEL, by)

    def pdf(self, ref: str) -> bytes:
        from channels.files.quote_pdf import pdf_of

        return pdf_of(self.get(ref), self._assistant)

    def _move(self, ref: str, revision: int | None, move: Move, by: str) -> Sale:
        return self._act(ref, revision, move, lambda sale, scene: sale.moved(move, scene.now, by))

    def _act(self, ref: str, revision: int | None, move: Move | None, change: Change) -> Sale:
        with self._assistant.attending(self.get(ref).conversation) as scene:
            before = self.get(ref)
            after = change(before, scene)
            if after == before:
                return before
            if revision not in (None, before.revision):
                raise SaleError("stale", f"{before.ref} has changed since it was opened.")
            after = store_by_hand(self._records, before, after)
            is_silent = after.is_from_counter and (move is Move.EDIT or not after.priced)
            if move and after.conversation and not is_silent:
                self._tell(after, move)
        self._on_change(after.conversation)
        return after

    def _tell(self, sale: Sale, move: Move) -> None:
        records, key = self._records, sale.conversation
        turn = self._assistant.tell_of(sale, move)
        if sale.channel == self._format.channel:
            records.outbox.add(turn.ref, key, Purpose.STAFF, self._format.turn(turn))
        if not any(other.status is Status.PLACED for other in records.orders.past(key)):
            records.inbox.unflag(key, Why.ORDER)
        waiting = records.handoffs.get(key)
        if move is Move.PAY and waiting and waiting.reason == Why.PAID and not waiting.taken_by:
            records.handoffs.release(key)
            records.inbox.unflag(key, Why.PAID)


def _require_current(sale: Sale, scene: Scene) -> None:
    """Nobody was promised a draft's prices, so it goes out only at today's."""
    if sale.status is Status.DRAFT and Opened(sale, scene.quote(sale.asked).lines).changed:
        raise SaleError("changed", f"The catalogue changed a line of {sale.ref}. Price it again.")


def _check(
    lines: Sequence[Line], checkout: Checkout | None, concession: Concession | None, scene: Scene
) -> None:
    if len(lines) > (most := scene.settings.max_list_lines):
        raise SaleError("too_long", f"A quote may have {most} lines.")
    checkout, concession = checkout or Checkout(), concession or Concession()
    counts = [line.quantity for line in lines if line.quantity is not None]
    limits = (
        *(("A quantity", quantity, LARGEST_QUANTITY) for quantity in counts),
        ("The freight", checkout.freight or None, LARGEST_QUANTITY),
        ("The instalments", Decimal(checkout.instalments), LARGEST_QUANTITY),
        ("The discount", concession.amount, LARGEST_QUANTITY),
        ("The percentage", concession.percent, 100),
    )
    for what, figure, largest in limits:
        if figure is not None and not (figure.is_finite() and 0 < figure <= largest):
            raise SaleError("invalid", f"{what} must be above 0 and at most {largest}.")
    if max(map(len, (checkout.name, checkout.address, checkout.place))) > LONGEST_DETAIL:
        raise SaleError("too_long", f"A name or an address may have {LONGEST_DETAIL} characters.")


def _priced(lines: Sequence[Line], sale: Sale, scene: Scene, *, reprice: bool) -> list[SaleLine]:
    today = [SaleLine.of(line) for line in scene.quote(lines).lines]
    if reprice:
        return today
    kept = {line.asked: line for line in sale.lines if line.offered or not sale.is_open}
    prices = {(row.sku, row.unit): row.price for row in sale.priced}
    for at, (asked, new) in enumerate(zip(lines, today, strict=True)):
        if row := new.offered:
            new = replace(
                new, offered=replace(row, price=prices.get((row.sku, row.unit), row.price))
            )
        today[at] = kept.get(asked, new)
    return today
