"""A thin client for the few calls that we make to Meta's Graph API."""

import asyncio
from contextlib import aclosing
from dataclasses import dataclass
from urllib.parse import quote

import aiohttp
import orjson
from yarl import URL

from channels.settings import WhatsAppSettings
from channels.whatsapp.compose import Content
from channels.whatsapp.loose import Loose

MEDIA_DOMAINS = (".fbsbx.com", ".fbcdn.net", ".whatsapp.net")
MAX_REDIRECTS = 3
DOWNLOAD_SECONDS = 60


class GraphError(Exception):
    """A call failed. The message is our own, because Meta's may quote a phone number."""


class RefusedError(GraphError):
    def __init__(self, status: int, code: int | None) -> None:
        detail = "" if code is None else f", error code {code}"
        super().__init__(f"Meta answered HTTP {status}{detail}")
        self.status = status
        self.code = code


class UnreachableError(GraphError):
    """No connection was made, so nothing was sent."""


class TooLargeError(GraphError):
    pass


@dataclass(frozen=True, slots=True)
class Media:
    data: bytes
    mime_type: str


def may_receive_token(url: URL, api_url: URL) -> bool:
    if not url.absolute or url.user is not None:
        return False
    if (url.scheme, url.host, url.port) == (api_url.scheme, api_url.host, api_url.port):
        return True
    return url.scheme == "https" and url.port == 443 and (url.host or "").endswith(MEDIA_DOMAINS)


class Graph:
    """Create it inside the event loop."""

    def __init__(self, settings: WhatsAppSettings) -> None:
        self._api = settings.api_url
        self._number = f"{settings.api_url}/{quote(settings.phone_id, safe='')}"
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

    async def send(self, address: str, content: Content, tag: str) -> str:
        """Return Meta's id of the accepted message."""
        # A user id is a country code, a dot and more. A phone number has no dot.
        recipient = {"recipient" if "." in address else "to": address}
        answer = await self._post_message({**recipient, **content, "biz_opaque_callback_data": tag})
        sent_id = answer["messages"].first["id"].text
        if not sent_id:
            raise GraphError("Meta's answer names no message")
        return sent_id

    async def mark_read(self, message_id: str, *, typing: bool) -> None:
        indicator = {"typing_indicator": {"type": "text"}} if typing else {}
        await self._post_message({"status": "read", "message_id": message_id, **indicator})

    async def describe_number(self) -> str:
        answer = await self._call(f"{self._number}?fields=verified_name,display_phone_number")
        return f"{answer['verified_name'].text} {answer['display_phone_number'].text}".strip()

    async def download(self, media_id: str, max_bytes: int) -> Media:
        try:
            return await self._download(media_id, max_bytes)
        except TooLargeError:
            raise
        except GraphError:  # an address lasts five minutes, so ask once for a new one
            return await self._download(media_id, max_bytes)

    async def _download(self, media_id: str, max_bytes: int) -> Media:
        about = await self._call(f"{self._api}/{quote(media_id, safe='')}")
        if (about["file_size"].whole or 0) > max_bytes:
            raise TooLargeError("the file is over the size limit")
        try:
            data = await self._fetch(URL(about["url"].text, encoded=True), max_bytes)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise GraphError(f"the download failed with {type(error).__name__}") from None
        return Media(data, about["mime_type"].text)

    async def _fetch(self, url: URL, max_bytes: int) -> bytes:
        timeout = aiohttp.ClientTimeout(total=DOWNLOAD_SECONDS)
        for _ in range(MAX_REDIRECTS + 1):
            if not may_receive_token(url, URL(self._api)):
                raise GraphError("the file is not on one of Meta's hosts")
            async with self._session.get(url, allow_redirects=False, timeout=timeout) as response:
                if response.status == 200:
                    return await _read_at_most(response, max_bytes)
                if "Location" not in response.headers:
                    raise RefusedError(response.status, None)
                url = url.join(URL(response.headers["Location"], encoded=True))
        raise GraphError("the download was redirected too often")

    async def _post_message(self, body: Content) -> Loose:
        data = orjson.dumps({"messaging_product": "whatsapp", **body})
        return await self._call(f"{self._number}/messages", data)

    async def _call(self, url: str, data: bytes | None = None) -> Loose:
        try:
            async with self._session.request(
                "GET" if data is None else "POST",
                url,
                data=data,
                headers=None if data is None else {"Content-Type": "application/json"},
                allow_redirects=False,
            ) as response:
                answer = Loose.parse(await response.read())
        except (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError) as error:
            raise UnreachableError(f"cannot reach {self._api}: {type(error).__name__}") from None
        except (aiohttp.ClientError, TimeoutError) as error:
            raise GraphError(f"no answer from {self._api}: {type(error).__name__}") from None
        if response.status != 200 or answer["error"]:
            raise RefusedError(response.status, answer["error"]["code"].whole)
        return answer


async def _read_at_most(response: aiohttp.ClientResponse, max_bytes: int) -> bytes:
    data = bytearray()
    async for chunk in response.content.iter_any():
        data += chunk
        if len(data) > max_bytes:
            raise TooLargeError("the file is over the size limit")
    return bytes(data)


def describe_number(settings: WhatsAppSettings) -> str:
    """Ask Meta whose number this is, which tries the token and the phone id. It blocks."""

    async def ask() -> str:
        async with aclosing(Graph(settings)) as graph:
            return await graph.describe_number()

    return asyncio.run(ask())
