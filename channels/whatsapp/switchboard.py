"""One webhook for several numbers. A shop gets only what names it and bears its own signature."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from aiohttp import web

from channels.delivery.loose import Loose
from channels.serving.tenancy import on_behalf_of
from channels.settings import WhatsAppSettings
from channels.whatsapp.webhook import (
    NOT_AN_OBJECT,
    TAKEN,
    TOO_LARGE,
    WRONG_SIGNATURE,
    Webhook,
    WebhookAnswer,
    is_signed,
    subscription_answer,
)

_NOT_OPEN = WebhookAnswer(503, "The shop is not open. Send it again later.")


@dataclass(slots=True)
class Extension:
    """A shop's place on the switchboard. It keeps its number while its service is down."""

    name: str
    settings: WhatsAppSettings | None = None  # None until the shop's settings can be read
    webhook: Webhook | None = None


class Switchboard:
    def __init__(self) -> None:
        self.extensions: dict[str, Extension] = {}

    def holder(self, phone_id: str) -> Extension | None:
        return next((it for it, own in self._numbered() if own.phone_id == phone_id), None)

    async def verify(self, request: web.Request) -> web.Response:
        return subscription_answer(request, [own for _, own in self._numbered()])

    async def receive(self, request: web.Request) -> web.Response:
        status, text = await self._receive(request)
        return web.Response(status=status, text=text)

    def _numbered(self) -> list[tuple[Extension, WhatsAppSettings]]:
        everyone = self.extensions.values()
        return [(it, it.settings) for it in everyone if it.settings and it.settings.phone_id]

    async def _receive(self, request: web.Request) -> WebhookAnswer:
        try:
            raw = await request.read()
        except web.HTTPRequestEntityTooLarge:
            return TOO_LARGE
        body, numbered = Loose.parse(raw), self._numbered()
        apps = {own.app_secret: own for _, own in numbered}
        secret = next((key for key, own in apps.items() if is_signed(request, raw, own)), None)
        signers = [(it, own) for it, own in numbered if own.app_secret == secret]
        holders = {own.phone_id: it for it, own in numbered}
        shares: dict[str, list[Any]] = defaultdict(list)
        answers = [TAKEN if signers else WRONG_SIGNATURE]
        if signers and not isinstance(body.value, dict):
            return NOT_AN_OBJECT
        refused: dict[str, Webhook | None] = {}
        for account_id, phone_id, change in _changes(body):
            holder = holders.get(phone_id)
            if holder and holder.settings and holder.settings.app_secret == secret:
                shares[holder.name].append(change)
            elif holder:
                refused[holder.name] = holder.webhook
            elif not phone_id:
                for name in _in_account(account_id, signers):
                    shares[name].append(change)
            elif signers and any(it.settings is None for it in self.extensions.values()):
                answers.append(_NOT_OPEN)  # it may be the number of that unreadable shop
        for webhook in filter(None, refused.values()):
            webhook.count(WRONG_SIGNATURE)
        if refused and not shares:
            return WRONG_SIGNATURE
        answers += await asyncio.gather(
            *(_put_through(self.extensions[name], body, share) for name, share in shares.items())
        )
        # After a 503 Meta repeats the whole post, and a shop that took its share knows it again.
        return max(answers)


def _changes(body: Loose) -> Iterator[tuple[str, str, Any]]:
    """Yield each change after the ids of its account and of its number."""
    for entry in body["entry"].each:
        for change in entry["changes"].each:
            number = change["value"]["metadata"]["phone_number_id"]
            yield entry["id"].text, number.text, change.value


def _in_account(account_id: str, signers: list[tuple[Extension, WhatsAppSettings]]) -> list[str]:
    """News of an account names no number. A shop with an app to itself needs no `account_id`."""
    return [
        extension.name
        for extension, own in signers
        if (own.account_id == account_id if own.account_id else len(signers) == 1)
    ]


async def _put_through(extension: Extension, body: Loose, changes: list[Any]) -> WebhookAnswer:
    if extension.webhook is None:
        return _NOT_OPEN
    share = {"object": body["object"].value, "entry": [{"changes": changes}]}
    with on_behalf_of(extension.name):
        return await extension.webhook.take(Loose(share))
