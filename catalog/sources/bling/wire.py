"""Calls to Bling, within its rate limit. Exceeding it for long gets the shop's address banned."""

import asyncio
import json
import time
from collections import deque
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from decimal import Decimal
from typing import Any, NamedTuple

import aiohttp

from catalog.sources.bling.settings import BlingSettings
from catalog.sources.live import SyncError

TIMEOUT = aiohttp.ClientTimeout(total=30)
WAITS = (1.0, 2.0, 4.0, 8.0)  # seconds before each new try

Fields = Mapping[str, str | int]


class BlingAnswer(NamedTuple):
    status: int  # 0 when none came
    body: Any = None

    def error(self, key: str) -> str:
        error = self.body.get("error") if isinstance(self.body, dict) else None
        return str(error.get(key, "") if isinstance(error, dict) else error or "")[:40]

    def failure(self) -> SyncError:
        if not self.status:
            return SyncError("no answer came", "o Bling não respondeu; confira a internet")
        if self.status == 429:
            period = "daily" if self.error("period") == "day" else "rate"
            return SyncError(
                f"the account's {period} limit is used up; the next sync goes on from here",
                "o limite de consultas da conta no Bling acabou; a sincronização continua depois",
            )
        if self.status == 403:
            return SyncError(
                "the app may not read products; give it that scope, and authorise it again",
                "o aplicativo não pode ler os produtos; dê-lhe a permissão e conecte de novo",
            )
        return SyncError(
            f"unexpected answer: {self.status} {self.error('type')}".strip(),
            f"o Bling deu uma resposta inesperada ({self.status}); tente mais tarde",
        )


class Wire:
    def __init__(self, session: aiohttp.ClientSession, settings: BlingSettings) -> None:
        self._session = session
        self._url = settings.api_url
        self._ended: deque[float] = deque(maxlen=settings.calls_per_second)

    async def call(
        self,
        path: str,
        authorization: str,
        *,
        query: Fields | None = None,
        form: Fields | None = None,
    ) -> BlingAnswer:
        """GET, or POST a `form`. That is repeated only if surely unused: a token works once."""
        for wait in (*WAITS, None):
            answer = await self._once(path, authorization, query, form)
            is_throttled = answer.status == 429 and answer.error("period") != "day"
            has_failed = form is None and (not answer.status or answer.status >= 500)
            if wait is None or not (is_throttled or has_failed):
                break
            await asyncio.sleep(wait)
        return answer

    async def _once(
        self, path: str, authorization: str, query: Fields | None, form: Fields | None
    ) -> BlingAnswer:
        # Counted from when calls ended, so that no delay on the way can bunch them up.
        if len(self._ended) == self._ended.maxlen:
            await asyncio.sleep(self._ended[0] + 1 - time.monotonic())
        headers = {"Authorization": authorization, "Accept": "application/json", "enable-jwt": "1"}
        try:
            async with self._session.request(
                "POST" if form else "GET",
                self._url + path,
                params=query,
                data=form,
                headers=headers,
                allow_redirects=False,
            ) as response:
                content = await response.read()
        except (aiohttp.ClientError, TimeoutError):
            return BlingAnswer(0)
        finally:
            self._ended.append(time.monotonic())
        try:
            return BlingAnswer(response.status, json.loads(content, parse_float=Decimal))
        except ValueError:
            return BlingAnswer(response.status)


@asynccontextmanager
async def connected(settings: BlingSettings) -> AsyncIterator[Wire]:
    async with aiohttp.ClientSession(timeout=TIMEOUT) as session:
        yield Wire(session, settings)
