"""The week at a glance."""

import asyncio
from collections import Counter
from datetime import datetime, time, timedelta

from aiohttp import web
from pydantic import Field

from channels.counter.exchange import RequestForm, answer, read_query
from channels.counter.login import Login
from channels.counter.screens.catalogue import Catalogue
from channels.counter.shapes import JsonObject
from channels.staff.desk import Desk
from records.activity import Day, by_day
from records.gaps import GapKind
from sales.life import Status
from sales.sale import Sale

LISTED = 5


class DashboardPeriod(RequestForm):
    days: int = Field(default=7, ge=1, le=90)


class Dashboard:
    def __init__(self, desk: Desk, login: Login, catalogue: Catalogue) -> None:
        self._assistant = desk.assistant
        self._records = desk.assistant.records
        self._login = login
        self._catalogue = catalogue

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/api/dashboard", self._handle)]

    async def _handle(self, request: web.Request) -> web.Response:
        self._login.require_owner(request)
        return answer(
            await asyncio.to_thread(self._describe, read_query(request, DashboardPeriod).days)
        )

    def _describe(self, length: int) -> JsonObject:
        records, zone = self._records, self._assistant.rules.hours.zone
        today = records.db.clock().astimezone(zone).date()
        both = by_day(records, today - timedelta(2 * length - 1), today, zone)
        days, since = both[length:], datetime.combine(both[length].day, time(), zone)
        offered = records.orders.listed([Status.OFFERED])
        left_open = sorted(offered, key=lambda sale: sale.amounts.net, reverse=True)
        concerns = Counter(worry.concern.value for worry in self._catalogue.open_worries())
        return {
            "days": days,
            "totals": _totals(days),
            "before": _totals(both[:length]),
            "missed": self._lost(GapKind.NOT_CARRIED, since),
            "sold_out": self._lost(GapKind.SOLD_OUT, since),
            "open": {
                "count": len(left_open),
                "value": sum(sale.amounts.net for sale in left_open),
                "top": [self._quote(sale) for sale in left_open[:LISTED]],
            },
            "to_confirm": len(records.orders.listed([Status.PLACED])),
            "unsent": records.outbox.count_unsent(since),
            "concerns": dict(concerns),
        }

    def _lost(self, kind: GapKind, since: datetime) -> JsonObject:
        gaps = self._records.gaps.ranked(kind, since)
        return {"count": sum(gap.count for gap in gaps), "top": gaps[:LISTED]}

    def _quote(self, sale: Sale) -> JsonObject:
        customer = self._records.customers.get(sale.conversation)
        return {
            "ref": sale.ref,
            "who": (customer and (customer.name or customer.phone)) or sale.label,
            "total": sale.amounts.net,
            "valid_until": sale.valid_until,
        }


def _totals(days: list[Day]) -> JsonObject:
    names = ("conversations", "quotes", "orders", "value")
    return {name: sum(getattr(day, name) for day in days) for name in names}
