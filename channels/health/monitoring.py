"""The health check and the metrics page."""

import asyncio
from datetime import UTC, datetime

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from channels.counter.guards import is_loopback, is_proxied
from channels.health.board import Board, ServiceFault
from channels.health.metrics import Metrics
from channels.staff.desk import Desk
from records.database import RecordsError


class Monitoring:
    def __init__(self, desk: Desk, board: Board, metrics: Metrics) -> None:
        self._desk = desk
        self.board = board
        self._metrics = metrics

    async def health(self, _: web.Request) -> web.Response:
        """Anyone can reach this, so it says how things are and not why."""
        if self.board.has(ServiceFault.RECORDS):
            return web.json_response({"status": "failing"}, status=503)
        return web.json_response({"status": "degraded" if self.board.alerts else "ok"})

    async def metrics(self, request: web.Request) -> web.Response:
        if is_proxied(request) or not is_loopback(request.remote or ""):
            raise web.HTTPForbidden(text="Metrics are served to this machine only.")
        body = await asyncio.to_thread(self._render)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    def _render(self) -> bytes:
        metrics, assistant = self._metrics, self._desk.assistant
        catalog, records = assistant.index.catalog, assistant.records
        metrics.products.set(len(catalog.products))
        metrics.catalog_age.set((datetime.now(UTC) - catalog.exported_at).total_seconds())
        try:
            metrics.paused.set(self._desk.paused)
            metrics.backlog.labels("inbox").set(records.inbox.count())
            metrics.backlog.labels("outbox").set(records.outbox.count())
            metrics.backlog.labels("staff").set(len(records.inbox.flagged()))
        except RecordsError as error:
            self.board.report(ServiceFault.RECORDS, str(error))
        for kind in ServiceFault:
            metrics.faults.labels(kind).set(self.board.has(kind))
        return generate_latest(metrics.registry)
