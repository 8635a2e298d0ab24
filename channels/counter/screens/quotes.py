"""Reading, pricing and recording a list in single calls, with no stored draft."""

import re
from decimal import Decimal

from aiohttp import web
from pydantic import Field

from agent.assistant import Assistant
from agent.turns.notices import ListTooLong
from catalog.product import Product
from channels.counter.exchange import RefusalError, RequestForm
from channels.counter.routing import action
from channels.counter.shapes import JsonObject, offer_json, product_json
from channels.staff.desk import Desk
from channels.whatsapp.compose import literal
from sales.lines import FilledLine, LineStatus

_PHONE = re.compile(r"\+?[\d\s().-]+", re.ASCII)
# The route has five statuses, and a clerk settles these two in the same way as those.
_STATUSES = {LineStatus.DOUBT: LineStatus.CHOICE, LineStatus.QUANTITY: LineStatus.UNIT}


class PastedList(RequestForm):
    text: str = Field(min_length=1)


class Pick(RequestForm):
    sku: str
    counted_in: str = Field(max_length=100)


class PickedRow(RequestForm):
    sku: str
    quantity: Decimal = Field(gt=0, le=1_000_000, decimal_places=3)


class QuoteForm(RequestForm):
    lines: tuple[PickedRow, ...]
    unresolved: tuple[str, ...] = ()  # the customer's words for each line left out of the total


class FinalDraft(QuoteForm):
    lines: tuple[PickedRow, ...] = Field(min_length=1)
    phone: str = Field(default="", max_length=24)


class Quotes:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._assistant = desk.assistant

    def routes(self) -> list[web.RouteDef]:
        return [
            action("/api/quote/read", PastedList, self._read),
            action("/api/quote/unit", Pick, self._counts),
            action("/api/quote/price", QuoteForm, self._price),
            action("/api/quote/record", FinalDraft, self._record),
        ]

    def _read(self, pasted: PastedList) -> JsonObject:
        states = read_pasted(self._assistant, pasted.text)
        return {"lines": [_line_json(state) for state in states]}

    def _counts(self, pick: Pick) -> JsonObject:
        return {
            "counts": self._assistant.counts(
                pick.counted_in, known_product(self._assistant, pick.sku)
            )
        }

    def _price(self, draft: QuoteForm) -> JsonObject:
        quote = self._assistant.price_lines(self._pairs(draft), draft.unresolved)
        lines = [
            {
                "product": product_json(row),
                "total": line.total,
                "exceeds_stock": row.stock is not None and (line.quantity or 0) > row.stock,
            }
            for line in quote.priced
            if (row := line.product)
        ]
        return {
            "lines": lines,
            "total": quote.total,
            "partial": quote.partial,
            "valid_until": quote.valid_until,
        }

    def _record(self, draft: FinalDraft) -> JsonObject:
        turn = self._assistant.record_quote(
            self._pairs(draft), draft.unresolved, conversation=filed_under(draft.phone)
        )
        offer = self._assistant.records.offers.get(turn.ref)
        if offer is None or offer.quote is None:
            raise RefusalError(409, "O orçamento não passou na conferência e não foi emitido.")
        return offer_json(offer, self._desk) | {"for_whatsapp": literal(offer.text)}

    def _pairs(self, draft: QuoteForm) -> list[tuple[str, Decimal]]:
        if self._assistant.prices_stale:
            raise RefusalError(409, "O catálogo está velho demais para orçar. Exporte-o de novo.")
        most = self._assistant.settings.max_list_lines
        if len(draft.lines) + len(draft.unresolved) > most:
            raise RefusalError(400, f"Um orçamento vai até {most} linhas. Divida-o em dois.")
        for item in draft.lines:
            product = known_product(self._assistant, item.sku)
            if product.price is None or self._assistant.is_absurd(product):
                raise RefusalError(409, f"“{product.name}” está sem preço. Tire ou troque a linha.")
        return [(item.sku, item.quantity) for item in draft.lines]


def read_pasted(assistant: Assistant, text: str) -> tuple[FilledLine, ...]:
    try:
        states = assistant.read_list(text)
    except ListTooLong as error:
        limits = assistant.settings
        raise RefusalError(
            400,
            f"A lista passa de {limits.max_list_lines} linhas ou de "
            f"{limits.max_message_chars} caracteres. Cole uma parte de cada vez.",
        ) from error
    if not states:
        raise RefusalError(400, "Não achei nenhum item neste texto.")
    return states


def known_product(assistant: Assistant, sku: str) -> Product:
    product = assistant.index.product(sku)
    if product is None:
        raise RefusalError(409, f"O código {sku} não está no catálogo. Tire ou troque a linha.")
    return product


def _line_json(filled: FilledLine) -> JsonObject:
    line, status = filled.line, _STATUSES.get(filled.status, filled.status)
    is_near = filled.status is LineStatus.NOT_FOUND
    options = [product_json(option) for option in filled.options]
    return {
        "asked": line.phrase,
        "said": line.said,
        "quantity": filled.quantity or line.quantity or Decimal(1),
        "counted_in": filled.product.unit
        if filled.conversion and filled.product
        else line.counted_in,
        "status": status,
        "product": product_json(filled.product) if filled.product else None,
        "assumed": filled.assumed,
        "options": [] if is_near else options,
        "total": filled.matches,
        "unconfirmed": filled.unconfirmed,
        "suggestions": [
            row | {"reason": "other_kind", "instead_of": ""} for row in options if is_near
        ],
    }


def filed_under(phone: str) -> str:
    """A typed number finds the quote later, and erases it, without joining a WhatsApp chat."""
    if not phone:
        return "counter"
    digits = re.sub(r"\D", "", phone).lstrip("0")
    if not _PHONE.fullmatch(phone) or not 10 <= len(digits) <= 15:
        raise RefusalError(400, "Digite o telefone com DDD, ou deixe em branco.")
    return digits if len(digits) > 11 or phone.startswith("+") else f"55{digits}"
