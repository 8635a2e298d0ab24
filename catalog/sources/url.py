"""An export at a web address: a published sheet, or a file on the shop's own server."""

import asyncio
import re
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import aiohttp
from yarl import URL

from catalog.reading.load import Export, parse_export
from catalog.reading.settings import CatalogSettings
from catalog.reading.source import refuse_too_large
from catalog.sources.live import Progress, SyncError

TIMEOUT = aiohttp.ClientTimeout(total=300, sock_connect=20, sock_read=60)
_WEB_PAGE = re.compile(rb"\s*<(!doctype html|html|head)", re.I)


class UrlSource:
    def __init__(self, options: CatalogSettings) -> None:
        self._options = options

    @property
    def name(self) -> str:
        """Only the host: the rest of a published sheet's address is the key to it."""
        return URL(self._options.source).host or ""

    async def fetch(self, progress: Progress) -> Export:
        data, written_at = await download(self._options.source)
        return await asyncio.to_thread(parse_export, data, self._options, written_at)


def file_address(address: str) -> URL:
    """Return the file behind the link that people copy from Google Sheets, which is a page."""
    url = URL(address)
    if url.host != "docs.google.com" or url.name not in ("edit", "pubhtml"):
        return url
    tab = re.search(r"gid=(\d+)", address)
    name, key = ("export", "format") if url.name == "edit" else ("pub", "output")
    return url.with_name(name).with_query({key: "csv", "gid": tab[1]} if tab else {key: "xlsx"})


async def download(address: str) -> tuple[bytes, datetime]:
    """Return the file and when it was written, which is now unless the server says."""
    data = bytearray()
    try:
        async with (
            aiohttp.ClientSession(timeout=TIMEOUT) as session,
            session.get(file_address(address)) as response,
        ):
            if response.status != 200:
                raise SyncError(
                    f"the server answered {response.status}; check the address, and that it "
                    "opens without a login",
                    f"o endereço respondeu com o erro {response.status}; confira se está certo "
                    "e se abre sem senha",
                )
            refuse_too_large(response.content_length or 0)
            async for chunk in response.content.iter_any():
                data += chunk
                refuse_too_large(len(data))
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        # The error's own text may quote the whole address.
        raise SyncError(
            f"the download failed or was cut short ({type(error).__name__})",
            "não foi possível baixar o arquivo inteiro; confira o endereço e a internet",
        ) from None
    if _WEB_PAGE.match(data):
        raise SyncError(
            "the address gives a web page, perhaps a login; publish the sheet as CSV or XLSX",
            "o endereço abre uma página, e não uma planilha; publique-a como CSV ou XLSX",
        )
    written_at = datetime.now(UTC)
    with suppress(ValueError):
        written_at = parsedate_to_datetime(response.headers.get("Last-Modified", "")).astimezone(
            UTC
        )
    return bytes(data), written_at
