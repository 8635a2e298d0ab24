"""What customers did, counted for the owner. Test chats of older releases are left out."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from decimal import Decimal

from records.gaps import TEST_CHANNEL
from records.store import Records
from sales.life import SOLD, Move, Status
from sales.sale import Sale

_REAL = f"json_extract(body, '$.channel') != '{TEST_CHANNEL}'"


@dataclass(slots=True)
class Day:
    day: date
    conversations: int = 0
    quotes: int = 0
    orders: int = 0
    value: Decimal = Decimal(0)


def times_met(records: Records, since: datetime) -> Counter[str]:
    """Count, by code, the replies that showed, suggested or quoted each product."""
    rows = records.db.search(
        "SELECT sku, count(*) FROM entries JOIN offer_products USING (seq)"
        f" WHERE at >= ? AND {_REAL} GROUP BY sku",
        (since.timestamp(),),
    )
    return Counter({row[0]: row[1] for row in rows})


def by_day(records: Records, first: date, last: date, zone: tzinfo) -> list[Day]:
    """A customer counts once a day, a quote when first told, and an order when it was placed."""
    days = {(d := first + timedelta(n)): Day(d) for n in range((last - first).days + 1)}
    since = datetime.combine(first, time(), zone).timestamp()
    customers: dict[date, set[str]] = defaultdict(set)
    quoted: dict[str, date] = {}
    for at, conversation, asked, quote in records.db.search(
        "SELECT at, conversation, question > '', CASE WHEN json_array_length(body, '$.quote.lines')"
        " THEN coalesce(json_extract(extra, '$.order'), ref) END"
        f" FROM entries JOIN offer_words USING (seq) WHERE at >= ? AND {_REAL} ORDER BY at",
        (since,),
    ):
        day = datetime.fromtimestamp(at, UTC).astimezone(zone).date()
        if asked:
            customers[day].add(conversation)
        if quote:
            quoted.setdefault(quote, day)
    quotes = Counter(quoted.values())
    for day, counts in days.items():
        counts.conversations, counts.quotes = len(customers[day]), quotes[day]
    for sale in records.orders.changed_since(since):
        placed = _placed_at(sale) if sale.status in (Status.PLACED, *SOLD) else None
        if placed and (total := days.get(placed.astimezone(zone).date())):
            total.orders += 1
            total.value += sale.amounts.net
    return list(days.values())


def _placed_at(sale: Sale) -> datetime | None:
    return next((step.at for step in sale.steps if step.move in (Move.PLACE, Move.CONFIRM)), None)
