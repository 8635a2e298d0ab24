"""Stored quotes and orders: Orçamento's drafts, and Pedidos."""

import asyncio
import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Literal

from aiohttp import web
from pydantic import Field

from channels.counter.exchange import (
    RefusalError,
    RequestForm,
    SomeForm,
    answer,
    read_body,
    read_query,
)
from channels.counter.login import Login
from channels.counter.routing import query
from channels.counter.sale_shapes import sale_json, summary_json
from channels.counter.screens.quotes import filed_under, known_product, read_pasted
from channels.counter.shapes import JsonObject
from channels.staff.desk import Desk
from channels.staff.orders import Opened
from records.order_export import write_orders_csv
from sales.amounts import LONGEST_DETAIL, Checkout, Concession, Handover
from sales.life import OPEN, SOLD, SaleError, Status
from sales.lines import Line
from sales.picks import PicksError, set_usual
from sales.sale import Sale
from sales.terms import MOST_INSTALMENTS

_REFUSALS = {
    "unknown": (404, "Não há pedido nem orçamento com essa referência."),
    "stale": (409, "Alguém mudou isto agora há pouco. Confira e tente de novo."),
    "not_now": (409, "Isso não é possível na situação atual do pedido."),
    "empty": (409, "É preciso ao menos um item com preço."),
    "changed": (409, "O catálogo mudou alguma linha. Atualize os preços antes."),
    "no_freight": (409, "Informe o frete antes de confirmar esta entrega."),
    "too_long": (400, "São linhas demais para um orçamento. Divida-o em dois."),
}
_INVALID = (400, "Confira as quantidades, o frete e o desconto: um deles não é possível.")
_GROUPS = {
    "placed": [Status.PLACED],
    "confirmed": [Status.CONFIRMED],
    "paid": [Status.PAID],
    "delivered": [Status.DELIVERED],
    "cancelled": [Status.CANCELLED],
    "quotes": [*OPEN, Status.EXPIRED],
}
_COUNTED = ("placed", "confirmed", "paid")
_OPEN_QUOTES_SEARCHED = 1000


class OrderFilter(RequestForm):
    group: Literal["placed", "confirmed", "paid", "delivered", "cancelled", "quotes"] = "placed"
    limit: int = Field(default=50, ge=1, le=2000)


class ChosenOrder(RequestForm):
    ref: str = Field(min_length=1, max_length=40)


class Seen(ChosenOrder):
    revision: int


class Parked(ChosenOrder):
    label: str = Field(max_length=LONGEST_DETAIL)
    phone: str = Field(max_length=24)


class Usual(Seen):
    at: int = Field(ge=0)


class LineEdit(RequestForm):
    """The line at a place in the stored quote, or a new one. What is left out stays as it is."""

    at: int | None = Field(default=None, ge=0)
    sku: str = ""
    quantity: Decimal | None = Field(default=None, gt=0, le=1_000_000, decimal_places=3)


class TermsEdit(RequestForm):
    name: str = Field(max_length=LONGEST_DETAIL)
    handover: Handover | None
    address: str = Field(max_length=LONGEST_DETAIL)
    payment: str = Field(max_length=LONGEST_DETAIL)
    instalments: int = Field(ge=1, le=MOST_INSTALMENTS)
    freight: Decimal | None = Field(ge=0, decimal_places=2)
    percent: Decimal | None = Field(ge=0, decimal_places=2)
    amount: Decimal | None = Field(ge=0, decimal_places=2)


class OrderEdit(Seen):
    lines: tuple[LineEdit, ...] | None = None
    pasted: str = ""
    terms: TermsEdit | None = None
    reprice: bool = False


class OrdersScreen:
    def __init__(self, desk: Desk, login: Login, picks_folder: Path) -> None:
        self._desk = desk
        self._orders = desk.orders
        self._assistant = desk.assistant
        self._login = login
        self._picks_folder = picks_folder

    def routes(self) -> list[web.RouteDef]:
        orders, act = self._orders, self._act
        return [
            query("/api/orders", OrderFilter, self._list),
            query("/api/drafts", RequestForm, self._drafts),
            query("/api/order", ChosenOrder, self._one),
            web.get("/api/order.pdf", self._pdf),
            web.get("/api/orders.csv", self._csv),
            act("new", RequestForm, lambda it, by: orders.create()),
            act("edit", OrderEdit, lambda it, by: self._edit(it)),
            act(
                "park", Parked, lambda it, by: orders.park(it.ref, it.label, filed_under(it.phone))
            ),
            act("usual", Usual, lambda it, by: self._make_usual(it)),
            act("offer", Seen, lambda it, by: orders.offer(it.ref, it.revision)),
            act("confirm", Seen, lambda it, by: orders.confirm(it.ref, it.revision, by)),
            act("pay", Seen, lambda it, by: orders.mark_paid(it.ref, it.revision, by)),
            act("deliver", Seen, lambda it, by: orders.mark_delivered(it.ref, it.revision, by)),
            act("cancel", Seen, lambda it, by: orders.cancel(it.ref, it.revision, by)),
        ]

    def _act(
        self, name: str, form: type[SomeForm], work: Callable[[SomeForm, str], Sale]
    ) -> web.RouteDef:
        """A route that changes a quote in the clerk's name, and answers with it."""

        def change(fields: SomeForm, clerk: str) -> JsonObject:
            with _in_portuguese():
                return sale_json(work(fields, clerk).ref, self._desk)

        async def handle(request: web.Request) -> web.Response:
            fields = await read_body(request, form)
            return answer(await asyncio.to_thread(change, fields, self._login.clerk(request)))

        return web.post(f"/api/order/{name}", handle)

    def _list(self, listing: OrderFilter) -> JsonObject:
        found = self._orders.listed(_GROUPS[listing.group], listing.limit + 1)
        return {
            "orders": [summary_json(it, self._desk) for it in found[: listing.limit] if it.lines],
            "more": len(found) > listing.limit,
            "counts": {name: len(self._orders.listed(_GROUPS[name])) for name in _COUNTED},
        }

    def _drafts(self, _: RequestForm) -> JsonObject:
        found = self._orders.listed([Status.DRAFT], _OPEN_QUOTES_SEARCHED)
        drafts = (it for it in found if it.is_from_counter and it.lines)
        return {
            "drafts": [summary_json(it, self._desk) for it in sorted(drafts, key=lambda it: it.ref)]
        }

    def _one(self, chosen: ChosenOrder) -> JsonObject:
        with _in_portuguese():
            return sale_json(chosen.ref, self._desk)

    def _edit(self, edit: OrderEdit) -> Sale:
        opened = self._seen(edit)
        sale, lines = opened.sale, list(opened.sale.asked)
        if edit.lines is not None:
            lines = [self._line(row, opened) for row in edit.lines]
        elif edit.reprice:
            lines = [_in_offered_unit(opened, at) for at in range(len(lines))]
        if edit.pasted:
            lines += [_with_words(it.line) for it in read_pasted(self._assistant, edit.pasted)]
        checkout, concession = _terms(edit.terms, sale) if edit.terms else (None, None)
        return self._orders.edit(
            sale.ref,
            edit.revision,
            lines=lines,
            checkout=checkout,
            concession=concession,
            reprice=edit.reprice,
        )

    def _seen(self, seen: Seen) -> Opened:
        """Lines are named by place, which means something only in the revision that was seen."""
        opened = self._orders.open(seen.ref)
        if opened.sale.revision != seen.revision:
            raise RefusalError(*_REFUSALS["stale"])
        return opened

    def _line(self, row: LineEdit, opened: Opened) -> Line:
        if row.at is None:
            new = known_product(self._assistant, row.sku)
            return Line(new.name, row.quantity, new.unit, new.sku)
        stored = opened.sale.lines[_within(row.at, opened)]
        line, shown = stored.asked, stored.offered or opened.today[row.at].product
        if row.sku:
            shown = known_product(self._assistant, row.sku)
            line = replace(line, sku=row.sku, assumed_sku="")
        if row.quantity and shown:
            # With its unit, so that neither a swap nor an export turns 2 rolls into 2 metres.
            line = replace(line, quantity=row.quantity, counted_in=shown.unit)
        return line

    def _make_usual(self, usual: Usual) -> Sale:
        opened = self._seen(usual)
        line = opened.sale.lines[_within(usual.at, opened)]
        if line.offered is None:
            raise RefusalError(409, "Escolha antes o produto desta linha.")
        try:
            picks = set_usual(self._picks_folder, line.asked.phrase, line.offered.sku)
        except (PicksError, OSError) as error:
            raise RefusalError(
                409, "Não foi possível gravar a escolha. Confira o arquivo usual.tsv."
            ) from error
        self._assistant.rules = replace(self._assistant.rules, picks=picks)
        return opened.sale

    async def _pdf(self, request: web.Request) -> web.Response:
        def render(ref: str) -> tuple[str, bytes]:
            with _in_portuguese():
                sale = self._orders.get(ref)
                if sale.status is Status.DRAFT:
                    raise RefusalError(409, "Registre o orçamento antes de imprimir.")
                return sale.ref, self._orders.pdf(sale.ref)

        ref, body = await asyncio.to_thread(render, read_query(request, ChosenOrder).ref)
        headers = {"Content-Disposition": f'attachment; filename="{ref}.pdf"'}
        return web.Response(body=body, content_type="application/pdf", headers=headers)

    async def _csv(self, _: web.Request) -> web.Response:
        def write() -> bytes:
            records, out = self._assistant.records, io.StringIO()
            zone = self._assistant.rules.hours.local(records.db.clock()).tzinfo
            sales = self._orders.listed([Status.PLACED, *SOLD, Status.CANCELLED])
            write_orders_csv((it for it in sales if it.is_order), records.customers, out, zone)
            return out.getvalue().encode("utf-8-sig")

        headers = {"Content-Disposition": 'attachment; filename="pedidos.csv"'}
        body = await asyncio.to_thread(write)
        return web.Response(body=body, content_type="text/csv", charset="utf-8", headers=headers)


@contextmanager
def _in_portuguese() -> Iterator[None]:
    try:
        yield
    except SaleError as error:
        raise RefusalError(*_REFUSALS.get(error.code, _INVALID)) from error


def _within(at: int, opened: Opened) -> int:
    if at >= len(opened.today):
        raise RefusalError(400, "Essa linha não existe.")
    return at


def _in_offered_unit(opened: Opened, at: int) -> Line:
    """A quantity does not carry over to a row whose unit an export changed."""
    stored, today = opened.sale.lines[at], opened.today[at].product
    if stored.offered and today and today.unit != stored.offered.unit:
        return replace(stored.asked, quantity=None, counted_in="")
    return stored.asked


def _with_words(line: Line) -> Line:
    count = f"{line.quantity:f}".replace(".", ",") if line.quantity else ""
    return replace(
        line, said=line.said or " ".join(filter(None, (count, line.counted_in, line.phrase)))
    )


def _terms(terms: TermsEdit, sale: Sale) -> tuple[Checkout, Concession]:
    if terms.percent and terms.amount:
        raise RefusalError(400, "Dê o desconto em % ou em reais, não nos dois.")
    was = sale.checkout
    checkout = replace(was, **terms.model_dump(exclude={"address", "percent", "amount"}))
    if terms.address != was.destination:
        checkout = replace(checkout, address=terms.address, place="")
    return checkout, replace(
        sale.concession, percent=terms.percent or None, amount=terms.amount or None
    )
