"""Posts each fault, and its end, to the operator's URL: a way out that is not WhatsApp."""

import logging
import time

import aiohttp

from channels.delivery.pacing.allowance import Allowance
from channels.health.board import Board, ServiceFault, StandingFault
from channels.staff.words import for_staff

log = logging.getLogger(__name__)

POST_SECONDS = 10
RETRY_SECONDS = 15
# A fault that comes and goes is told this many times, and then once in this many seconds.
BURST, FLAP_SECONDS = 6, 600


class FaultHook:
    def __init__(self, url: str, shop: str, board: Board) -> None:
        self._url = url
        self._shop = shop
        self._board = board
        self._told: dict[ServiceFault, StandingFault] = {}
        self._allowance = Allowance(BURST, FLAP_SECONDS)
        self._retry_at = 0.0

    async def tell(self) -> None:
        """Bring the URL up to date with the board. What it does not take is posted again later."""
        if time.monotonic() < self._retry_at:
            return
        standing = {alert.kind: alert for alert in self._board.alerts}
        for kind in sorted(standing.keys() ^ self._told.keys()):
            if self._allowance.wait(kind):
                continue
            alert, event = (
                (standing[kind], "fault") if kind in standing else (self._told[kind], "resolved")
            )
            if problem := await self._post(alert, event):
                log.warning("serve.fault_url was not told of %s: %s", kind, problem)
                self._retry_at = time.monotonic() + RETRY_SECONDS
                return
            self._allowance.spend(kind)
            if self._told.pop(kind, None) is None:
                self._told[kind] = alert

    async def _post(self, alert: StandingFault, event: str) -> str:
        """Return what went wrong, in words that leave out the URL, since it is a secret."""
        body = {
            "event": event,
            "kind": alert.kind,
            "shop": self._shop,
            "since": alert.at.isoformat(timespec="seconds"),
            "text": for_staff(f"hook.{event}", shop=self._shop or "Balcão", text=alert.text),
            "detail": alert.detail,
        }
        timeout = aiohttp.ClientTimeout(total=POST_SECONDS)
        try:
            async with aiohttp.request(
                "POST", self._url, json=body, timeout=timeout, allow_redirects=False
            ) as response:
                return "" if 200 <= response.status < 300 else f"HTTP {response.status}"
        except (aiohttp.ClientError, TimeoutError) as error:
            return type(error).__name__
