"""Fetches a customer's photo or document, and has it opened."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor

from channels.delivery.transport import TooLargeError, Transport, TransportError
from channels.files.opener import FILES_AT_ONCE, Opener
from channels.files.pages import FileFault, Opened

log = logging.getLogger(__name__)


class Attachments:
    def __init__(self, transport: Transport, opener: Opener) -> None:
        self._transport = transport
        self._opener = opener
        self._slots = asyncio.Semaphore(FILES_AT_ONCE)  # each holds megabytes
        self._threads = ThreadPoolExecutor(FILES_AT_ONCE, thread_name_prefix="file")

    async def open(self, media_id: str) -> Opened:
        async with self._slots:
            try:
                media = await self._transport.download(media_id, self._opener.max_bytes)
            except TooLargeError:
                return FileFault.TOO_LARGE
            except TransportError as error:
                log.warning("A file could not be fetched: %s", error)
                return FileFault.UNFETCHED
            loop = asyncio.get_running_loop()
            try:
                return await loop.run_in_executor(self._threads, self._opener.open, media.data)
            except Exception:  # a fault of ours must not hold up the customer's later messages
                log.exception("A file could not be opened")
                return FileFault.UNKNOWN
