"""Orders as JSON objects, and as spreadsheet rows for the ERP."""

import csv
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from typing import TextIO

from records.customers import Customers
from records.export import cell
from sales.life import Move
from sales.sale import Sale

COLUMNS = (
    *("pedido", "data", "situacao", "cliente", "telefone", "entrega", "endereco", "pagamento"),
    *("parcelas", "codigo", "descricao", "unidade", "quantidade", "preco", "total_item"),
    *("produtos", "desconto", "frete", "total", "recado"),
)
_IN_PORTUGUESE = {
    "draft": "rascunho",
    "offered": "orçado",
    "placed": "recebido",
    "confirmed": "confirmado",
    "paid": "pago",
    "delivered": "entregue",
    "cancelled": "cancelado",
    "expired": "vencido",
    "pickup": "retirada",
    "delivery": "entrega",
}


def order_json(sale: Sale, zone: tzinfo | None) -> dict[str, object]:
    checkout = sale.checkout
    return {
        "ref": sale.ref,
        "status": sale.status.value,
        "amounts": sale.amounts.as_json(),
        "pix": sale.due_pix or None,
        "paid": sale.has_had(Move.PAY),
        "revision": sale.revision,
        "name": checkout.name,
        "handover": checkout.handover and checkout.handover.value,
        "address": checkout.destination,
        "payment": checkout.payment,
        "note": checkout.note,
        "lines": [
            {name: getattr(row, name) for name in ("sku", "name", "unit", "quantity", "price")}
            for row in sale.priced
        ],
        "steps": [
            {
                "move": it.move.value,
                "at": it.at.astimezone(zone).isoformat("T", "seconds"),
                "by": it.by,
            }
            for it in sale.steps
        ],
    }


def order_rows(sale: Sale, phone: str, zone: tzinfo | None) -> Iterator[tuple[object, ...]]:
    """Yield a row of COLUMNS for each priced line."""
    checkout, amounts = sale.checkout, sale.amounts
    day = f"{sale.steps[0].at.astimezone(zone):%d/%m/%Y}" if sale.steps else ""
    head = (sale.ref, day, _IN_PORTUGUESE[sale.status], checkout.name, phone)
    terms = (_IN_PORTUGUESE.get(checkout.handover or ""), checkout.destination, checkout.payment)
    sums = (amounts.goods, amounts.discount, amounts.freight, amounts.payable)
    for row in sale.priced:
        line = (row.sku, row.name, row.unit, row.quantity, row.price, row.total)
        yield (*head, *terms, amounts.instalments, *line, *sums, checkout.note)


def write_orders_csv(
    sales: Iterable[Sale], customers: Customers, out: TextIO, zone: tzinfo | None
) -> None:
    """Write them as a Brazilian Excel reads them."""
    writer = csv.writer(out, delimiter=";", quoting=csv.QUOTE_ALL)
    writer.writerow(COLUMNS)
    for sale in sales:
        customer = customers.get(sale.conversation)
        phone = customer.phone if customer else sale.conversation * sale.conversation.isdecimal()
        writer.writerows(map(cell, row) for row in order_rows(sale, phone, zone))
