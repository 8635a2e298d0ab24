"""What customers asked for and did not get."""

import asyncio
import csv
import io
from dataclasses import asdict
from datetime import UTC, datetime, timedelta

from aiohttp import web
from pydantic import Field

from channels.counter.exchange import RequestForm, read_query
from channels.counter.routing import query
from channels.counter.shapes import JsonObject
from channels.staff.desk import Desk
from records.export import neutral
from records.gaps import Gap, GapKind

ROWS_ON_SCREEN = 50
ROWS_IN_SHEET = 10_000

_COLUMNS = ("Tipo", "Pedido", "Vezes", "Clientes", "Última vez", "Última mensagem", "Referência")
_KINDS = {
    GapKind.NOT_CARRIED: "Não temos",
    GapKind.SOLD_OUT: "Esgotado",
    GapKind.NO_DATA: "Falta o dado",
    GapKind.OUT_OF_SCOPE: "Fora do assunto",
    GapKind.NOT_UNDERSTOOD: "Não entendeu",
}


class GapFilter(RequestForm):
    days: int = Field(default=30, ge=1, le=3660)
    kind: GapKind | None = None
    limit: int = Field(default=ROWS_ON_SCREEN, ge=1, le=ROWS_IN_SHEET)

    @property
    def since(self) -> datetime:
        return datetime.now(UTC) - timedelta(days=self.days)


class GapsScreen:
    def __init__(self, desk: Desk) -> None:
        self._assistant = desk.assistant
        self._gaps = desk.assistant.records.gaps

    def routes(self) -> list[web.RouteDef]:
        return [
            query("/api/gaps", GapFilter, self._report),
            web.get("/api/gaps.csv", self._download),
        ]

    def _report(self, period: GapFilter) -> JsonObject:
        gaps = self._gaps.ranked(period.kind, period.since)
        listed = gaps[: period.limit]
        return {
            "counts": {kind.value: n for kind, n in self._gaps.counts(period.since).items()},
            "gaps": [asdict(gap) | {"found_now": self._found_now(gap)} for gap in listed],
            "total": len(gaps),
        }

    def _found_now(self, gap: Gap) -> bool:
        """A synonym, a new product or a delivery has closed this gap since."""
        if gap.kind is GapKind.SOLD_OUT:
            return any(hit.in_stock for hit in self._assistant.index.search(gap.subject).hits)
        missed = gap.kind in (GapKind.NOT_CARRIED, GapKind.NOT_UNDERSTOOD)
        return missed and self._assistant.index.search(gap.subject).total > 0

    async def _download(self, request: web.Request) -> web.Response:
        return web.Response(
            body=await asyncio.to_thread(self._sheet, read_query(request, GapFilter)),
            content_type="text/csv",
            charset="utf-8",
            headers={"Content-Disposition": 'attachment; filename="faltas.csv"'},
        )

    def _sheet(self, period: GapFilter) -> bytes:
        """Semicolons and a byte-order mark, as a Brazilian Excel expects."""
        sheet = io.StringIO()
        writer = csv.writer(sheet, delimiter=";", quoting=csv.QUOTE_ALL)
        writer.writerow(_COLUMNS)
        for gap in self._gaps.top(period.kind, period.since, ROWS_IN_SHEET):
            last = f"{gap.last_at.astimezone(self._assistant.rules.hours.zone):%d/%m/%Y %H:%M}"
            cells = (gap.subject, gap.count, gap.customers, last, gap.question, gap.ref)
            writer.writerow([_KINDS[gap.kind], *(neutral(str(cell)) for cell in cells)])
        return sheet.getvalue().encode("utf-8-sig")
