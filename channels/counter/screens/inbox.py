"""Conversations that need a person, and everything that staff do about them."""

import asyncio
from collections.abc import Callable
from dataclasses import asdict
from decimal import Decimal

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
from channels.counter.shapes import JsonObject
from channels.delivery import remedies
from channels.staff.desk import HISTORY_TURNS, Desk
from channels.staff.views import Conversation, Unsent
from channels.staff.words import for_staff
from channels.staff.writing import MAX_REPLY_CHARS, DeskError
from channels.whatsapp.codes import remedy_for
from records.offers import Filter

_REFUSALS = {
    "window_closed": (409, "A janela de 24 horas fechou. O cliente precisa escrever de novo."),
    "decided": (409, "Outra pessoa já decidiu isso."),
    "not_unsent": (409, "Essa mensagem já foi enviada, ou tem mais de 24 horas."),
    "out_of_order": (409, "Há uma resposta anterior para este cliente. Decida aquela primeiro."),
    "repriced": (409, "Um preço desta resposta mudou. Edite-a ou descarte-a."),
    "needs_figure": (400, "Informe o desconto, em % ou em reais, menor que o total."),
    "empty": (400, "A resposta está vazia."),
    "too_long": (400, "A resposta é longa demais. Divida-a em duas."),
    "unknown": (404, "Essa conversa não existe mais."),
    "media_unavailable": (404, "O anexo não está disponível. O WhatsApp o guarda por sete dias."),
}
# Anything else that a customer attaches could hold a script, so it is only ever downloaded.
_SHOWN_INLINE = ("image/jpeg", "image/png", "image/webp", "audio/ogg", "audio/mpeg", "video/mp4")
_ORDERS_LINKED = 3
_EXTENSIONS = {"application/pdf": ".pdf"}


class ChosenConversation(RequestForm):
    id: str = Field(min_length=1, max_length=200)


class StaffReply(ChosenConversation):
    text: str = Field(min_length=1, max_length=MAX_REPLY_CHARS)


class ApprovalForm(ChosenConversation):
    approved: bool


class DiscountDecision(ApprovalForm):
    percent: Decimal | None = Field(default=None, decimal_places=2)
    amount: Decimal | None = Field(default=None, decimal_places=2)


class ConversationFilter(RequestForm):
    q: str = Field(default="", max_length=200)
    limit: int = Field(default=30, ge=1, le=1000)


class InboxScreen:
    def __init__(self, desk: Desk, login: Login) -> None:
        self._desk = desk
        self._login = login

    def routes(self) -> list[web.RouteDef]:
        desk, act = self._desk, self._act
        return [
            query("/api/inbox", RequestForm, self._waiting),
            query("/api/conversations", ConversationFilter, self._all),
            query("/api/conversation", ChosenConversation, self._conversation),
            web.get("/api/attachment", self._attachment),
            act(
                "/api/conversation/take",
                ChosenConversation,
                lambda it, by: desk.take_over(it.id, by),
            ),
            act("/api/conversation/release", ChosenConversation, lambda it, _: desk.release(it.id)),
            act(
                "/api/conversation/reply", StaffReply, lambda it, by: desk.reply(it.id, it.text, by)
            ),
            act("/api/conversation/resend", ChosenConversation, lambda it, _: desk.resend(it.id)),
            act("/api/conversation/resolve", ChosenConversation, lambda it, _: desk.resolve(it.id)),
            act("/api/proposal", DiscountDecision, self._decide_proposal),
            act(
                "/api/proposal/dismiss",
                ChosenConversation,
                lambda it, by: desk.decisions.dismiss(it.id, by),
            ),
            act(
                "/api/held/edit",
                StaffReply,
                lambda it, by: desk.decisions.amend(it.id, it.text, by),
            ),
            act("/api/held", ApprovalForm, self._decide_held),
        ]

    def _act(
        self, path: str, form: type[SomeForm], work: Callable[[SomeForm, str], object]
    ) -> web.RouteDef:
        """A route whose work is done in the logged-in clerk's name."""

        async def handle(request: web.Request) -> web.Response:
            fields = await read_body(request, form)
            try:
                await asyncio.to_thread(work, fields, self._login.clerk(request))
            except DeskError as error:
                raise _refusal(error) from error
            return answer({})

        return web.post(path, handle)

    def _decide_held(self, decision: ApprovalForm, clerk: str) -> None:
        decide = self._desk.decisions.approve if decision.approved else self._desk.decisions.discard
        decide(decision.id, clerk)

    def _decide_proposal(self, it: DiscountDecision, clerk: str) -> None:
        self._desk.decisions.decide(it.id, it.approved, clerk, percent=it.percent, amount=it.amount)

    def _all(self, wanted: ConversationFilter) -> JsonObject:
        found = self._desk.conversations(wanted.q, wanted.limit + 1)
        return {
            "conversations": [_conversation_json(one) for one in found[: wanted.limit]],
            "more": len(found) > wanted.limit,
        }

    def _waiting(self, _: RequestForm) -> JsonObject:
        return {"conversations": [_conversation_json(one) for one in self._desk.waiting()]}

    def _conversation(self, chosen: ChosenConversation) -> JsonObject:
        try:
            conversation = self._desk.conversation(chosen.id)
        except DeskError as error:
            raise _refusal(error) from error
        records = self._desk.assistant.records
        latest = records.offers.find(Filter(conversations=[chosen.id]), HISTORY_TURNS)
        sales = [records.orders.open(chosen.id), *records.orders.past(chosen.id)[:_ORDERS_LINKED]]
        return _conversation_json(conversation) | {
            "history": self._desk.history(chosen.id),
            "unsent": sorted(self._desk.unsent(chosen.id)),
            "orders": [
                {"ref": it.ref, "status": it.status, "payable": it.amounts.payable}
                for it in sales
                if it and it.lines
            ],
            "quote": next((offer.quote for offer in latest if offer.quote), None),
        }

    async def _attachment(self, request: web.Request) -> web.Response:
        try:
            media = await self._desk.media(read_query(request, ChosenConversation).id)
        except DeskError as error:
            raise _refusal(error) from error
        kind = media.mime_type.partition(";")[0].strip().lower()
        if kind in _SHOWN_INLINE:
            return web.Response(body=media.data, content_type=kind)
        download = f'attachment; filename="anexo{_EXTENSIONS.get(kind, "")}"'
        return web.Response(
            body=media.data,
            content_type="application/octet-stream",
            headers={"Content-Disposition": download},
        )


def _conversation_json(conversation: Conversation) -> JsonObject:
    return asdict(conversation) | {
        "reason_text": for_staff(f"reason.{conversation.reason}"),
        "failures": [asdict(it) | {"why": _why_unsent(it)} for it in conversation.failures],
    }


def _why_unsent(message: Unsent) -> str:
    code = message.error_code
    if not message.refused:
        return "O WhatsApp não confirmou o envio. Se a primeira chegou, o cliente recebe duas."
    if code == remedies.WINDOW_CLOSED:
        return "A janela de 24 horas tinha fechado. Reenvie quando o cliente escrever."
    if code is None:
        return "A mensagem não saiu a tempo."
    if remedy_for(code) is remedies.UNDELIVERABLE:
        return f"O WhatsApp não consegue entregar a este número (código {code})."
    return f"O WhatsApp recusou a mensagem (código {code})."


def _refusal(error: DeskError) -> RefusalError:
    return RefusalError(*_REFUSALS.get(error.code, (400, "Não foi possível fazer isso.")))
