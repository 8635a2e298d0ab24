"""A thin client for the few calls that we make to Meta's Graph API."""

import asyncio
from base64 import b64decode
from collections.abc import Awaitable, Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import quote

import aiohttp
import orjson
from aiohttp.abc import AbstractStreamWriter
from yarl import URL

from channels.delivery.loose import Loose
from channels.delivery.transport import (
    Content,
    Media,
    RefusedError,
    TooLargeError,
    TransportError,
    UnreachableError,
)
from channels.settings import WhatsAppSettings
from channels.whatsapp.codes import NOT_ON_TEST_LIST, NUMBER_GONE, remedy_for
from channels.whatsapp.compose import WHATSAPP
from records.customers import other_spelling
from records.outbox import Outbound

T = TypeVar("T")

MEDIA_DOMAINS = (".fbsbx.com", ".fbcdn.net", ".whatsapp.net")
MAX_REDIRECTS = 3
DOWNLOAD_SECONDS = 60


class MetaRefusedError(RefusedError):
    """The message is our own, because Meta's may quote a phone number."""

    def __init__(self, status: int, code: int | None) -> None:
        detail = "" if code is None else f", error code {code}"
        super().__init__(f"Meta answered HTTP {status}{detail}", remedy_for(code, status), code)
        self.status = status


@dataclass(frozen=True, slots=True)
class Subscription:
    apps: dict[str, str]  # the name of each app that gets the account's webhooks, by id
    own_app: str  # the id of the token's app; empty if Meta did not say


class _Body(aiohttp.Payload):
    """A message's JSON. It calls `leaving` in the instant before it is written."""

    def __init__(self, message: Content, leaving: Callable[[], None]) -> None:
        self._data = orjson.dumps({"messaging_product": "whatsapp", **message})
        super().__init__(self._data, content_type="application/json")
        self._leaving = leaving
        self.has_left = self.is_withdrawn = False

    @property
    def size(self) -> int:
        return len(self._data)

    def decode(self, encoding: str = "utf-8", errors: str = "strict") -> str:
        return self._data.decode(encoding, errors)

    async def write(self, writer: AbstractStreamWriter) -> None:
        if not self.is_withdrawn:
            self._leaving()
            self.has_left = True
            await writer.write(self._data)


def may_receive_token(url: URL, api_url: URL) -> bool:
    if not url.absolute or url.user is not None:
        return False
    if (url.scheme, url.host, url.port) == (api_url.scheme, api_url.host, api_url.port):
        return True
    return url.scheme == "https" and url.port == 443 and (url.host or "").endswith(MEDIA_DOMAINS)


class Graph:
    """WhatsApp's `Transport`. Create it inside the event loop."""

    format = WHATSAPP

    def __init__(self, settings: WhatsAppSettings) -> None:
        self._api = settings.api_url
        self._number = f"{settings.api_url}/{quote(settings.phone_id, safe='')}"
        self._messages = URL(f"{self._number}/messages")
        self._session = aiohttp.ClientSession(
            # Callers bound their own concurrency, so a send never waits here for a connection.
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"Authorization": f"Bearer {settings.token.get_secret_value()}"},
            timeout=aiohttp.ClientTimeout(
                total=settings.timeout_seconds, connect=settings.timeout_seconds / 2
            ),
        )

    async def aclose(self) -> None:
        await self._session.close()

    async def send(self, address: str, message: Outbound, leaving: Callable[[], None]) -> str:
        if message.error_code == NOT_ON_TEST_LIST:
            address = other_spelling(address)
        # A user id is a country code, a dot and more. Without a plus, Meta may take a phone number
        # for a national one.
        recipient = {"recipient": address} if "." in address else {"to": f"+{address.lstrip('+')}"}
        body = {**recipient, **message.content, "biz_opaque_callback_data": message.label}
        if upload := body.pop("upload", None):
            kind = body["type"]
            body[kind] = {**body[kind], "id": await self._upload(upload)}
        answer = await self._post_message(_Body(body, leaving))
        sent_id = answer["messages"].first["id"].text
        if not sent_id:
            raise TransportError("Meta's answer names no message")
        return sent_id

    async def _upload(self, upload: Content) -> str:
        """Return the file's id. An upload shows the customer nothing, so it is safe to repeat."""
        form = aiohttp.FormData({"messaging_product": "whatsapp", "type": upload["type"]})
        data, name = b64decode(upload["data"]), upload["filename"]
        form.add_field("file", data, filename=name, content_type=upload["type"])
        try:
            media_id = (await self._call(f"{self._number}/media", form))["id"].text
        except RefusedError:
            raise
        except TransportError as error:
            raise UnreachableError(str(error)) from None
        if not media_id:
            raise UnreachableError("Meta's answer names no file")
        return media_id

    async def mark_read(self, message_id: str, *, typing: bool) -> None:
        indicator = {"typing_indicator": {"type": "text"}} if typing else {}
        mark = {"status": "read", "message_id": message_id, **indicator}
        await self._call(self._messages, _Body(mark, lambda: None))

    async def describe_number(self) -> str:
        answer = await self._call(f"{self._number}?fields=verified_name,display_phone_number")
        return f"{answer['verified_name'].text} {answer['display_phone_number'].text}".strip()

    async def subscription(self, account_id: str) -> Subscription:
        answer = await self._call(self._subscriptions(account_id))
        apps = [item["whatsapp_business_api_data"] for item in answer["data"].each]
        own_app = ""
        with suppress(RefusedError):
            own_app = (await self._call(f"{self._api}/app"))["id"].text
        return Subscription({app["id"].text: app["name"].text for app in apps}, own_app)

    async def subscribe(self, account_id: str) -> None:
        """Have the account's webhooks sent to the token's app."""
        await self._call(self._subscriptions(account_id), method="POST")

    def _subscriptions(self, account_id: str) -> str:
        return f"{self._api}/{quote(account_id, safe='')}/subscribed_apps"

    async def download(self, media_id: str, max_bytes: int) -> Media:
        try:
            return await self._download(media_id, max_bytes)
        except TooLargeError:
            raise
        except TransportError:  # an address lasts five minutes, so ask once for a new one
            return await self._download(media_id, max_bytes)

    async def _download(self, media_id: str, max_bytes: int) -> Media:
        about = await self._call(f"{self._api}/{quote(media_id, safe='')}")
        if (about["file_size"].whole or 0) > max_bytes:
            raise TooLargeError("the file is over the size limit")
        try:
            data = await self._fetch(URL(about["url"].text, encoded=True), max_bytes)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise TransportError(f"the download failed with {type(error).__name__}") from None
        return Media(data, about["mime_type"].text)

    async def _fetch(self, url: URL, max_bytes: int) -> bytes:
        timeout = aiohttp.ClientTimeout(total=DOWNLOAD_SECONDS)
        for _ in range(MAX_REDIRECTS + 1):
            if not may_receive_token(url, URL(self._api)):
                raise TransportError("the file is not on one of Meta's hosts")
            async with self._session.get(url, allow_redirects=False, timeout=timeout) as response:
                if response.status == 200:
                    return await _read_at_most(response, max_bytes)
                if "Location" not in response.headers:
                    raise MetaRefusedError(response.status, None)
                url = url.join(URL(response.headers["Location"], encoded=True))
        raise TransportError("the download was redirected too often")

    async def _post_message(self, body: _Body) -> Loose:
        try:
            return await self._call(self._messages, body)
        except TransportError as error:
            if body.has_left or isinstance(error, RefusedError):
                raise
            raise UnreachableError(str(error)) from None
        finally:
            body.is_withdrawn = True

    async def _call(
        self, url: str | URL, body: _Body | aiohttp.FormData | None = None, method: str = "GET"
    ) -> Loose:
        try:
            async with self._session.request(
                "POST" if body else method, url, data=body, allow_redirects=False
            ) as response:
                answer = Loose.parse(await response.read())
        except (aiohttp.ClientError, TimeoutError) as error:
            raise TransportError(f"no answer from {self._api}: {type(error).__name__}") from None
        if response.status != 200 or answer["error"]:
            raise MetaRefusedError(response.status, _error_code(answer["error"]))
        return answer


def _error_code(error: Loose) -> int | None:
    """Graph words an unknown or deleted phone id as an invalid parameter, with a subcode."""
    code = error["code"].whole
    return NUMBER_GONE if (code, error["error_subcode"].whole) == (100, NUMBER_GONE) else code


async def _read_at_most(response: aiohttp.ClientResponse, max_bytes: int) -> bytes:
    data = bytearray()
    async for chunk in response.content.iter_any():
        data += chunk
        if len(data) > max_bytes:
            raise TooLargeError("the file is over the size limit")
    return bytes(data)


def describe_number(settings: WhatsAppSettings) -> str:
    """Ask Meta whose number this is, which tries the token and the phone id. It blocks."""
    return asyncio.run(_ask(settings, Graph.describe_number))


def subscription(settings: WhatsAppSettings) -> Subscription:
    """Ask Meta which apps get the webhooks of `account_id`. It blocks."""
    return asyncio.run(_ask(settings, lambda graph: graph.subscription(settings.account_id)))


async def _ask(settings: WhatsAppSettings, question: Callable[[Graph], Awaitable[T]]) -> T:
    async with aclosing(Graph(settings)) as graph:
        return await question(graph)
