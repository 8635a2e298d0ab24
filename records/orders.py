"""The stored quotes and orders. Each saved revision leaves an entry in the chain."""

import secrets
import sqlite3
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from records.chain import EntryKind, digest
from records.database import Database, RecordsError
from records.offers import Offers, normal_ref
from records.subject import STEP_ROWS, DataSubject, decode, encode
from sales.amounts import ZERO, Amounts
from sales.life import OPEN, SOLD, Status
from sales.sale import Sale

SEALED = ("salt", "ref", "conversation", "status", "revision", "body")
_PAST_ORDERS = 20
# One maximum a status, since each is then a single step in the index.
_EACH_SOLD = " UNION ALL ".join(["SELECT max(seq) AS seq FROM orders WHERE status = ?"] * len(SOLD))
_LAST_SOLD = f"SELECT max(seq) FROM ({_EACH_SOLD})"


class StaleError(RecordsError):
    """Someone else changed the quote since it was read."""


@dataclass(frozen=True, slots=True)
class Revision:
    """What the chain holds of one revision. It outlives an erasure."""

    ref: str
    revision: int
    status: Status
    amounts: Amounts
    digest: str  # empty when retention removed the order


class Orders(DataSubject):
    SCHEMA = """
    CREATE TABLE orders (
        ref TEXT PRIMARY KEY, conversation TEXT NOT NULL, status TEXT NOT NULL,
        revision INTEGER NOT NULL, body TEXT NOT NULL, salt TEXT NOT NULL, seq INTEGER NOT NULL,
        at REAL NOT NULL
    );
    CREATE INDEX orders_status ON orders (status, seq);
    """
    PERSONAL: ClassVar = {"orders": "at"}

    def __init__(self, db: Database, offers: Offers) -> None:
        super().__init__(db)
        self._offers = offers

    def save(self, sale: Sale) -> Sale:
        """Store the next revision. Raises StaleError unless `sale` came from the latest one."""
        with self.db.joined():
            if self._revision(sale.ref) != sale.revision:
                raise StaleError(f"{sale.ref} was changed by someone else. Open it again.")
            return self._write(sale, self.db.now())

    def get(self, ref: str) -> Sale | None:
        """Find it by its own reference, or by that of any reply about it."""
        own = self._select("ref IN (?, ?)", (ref, normal_ref(ref)))
        reply = None if own else self._offers.get(ref)
        about = reply.extra.get("order") if reply else None
        return next(iter(self._select("ref = ?", (about,)) if about else own), None)

    def listed(self, statuses: Collection[Status], limit: int | None = None) -> list[Sale]:
        """Return those last changed first. An offer past its date counts as expired."""
        stored = {*statuses, *([Status.OFFERED] if Status.EXPIRED in statuses else [])}
        found = self._select(f"status IN ({_marks(stored)})", tuple(stored), limit)
        return [sale for sale in found if sale.status in statuses]

    def changed_since(self, at: float) -> list[Sale]:
        return self._select("at >= ?", (at,))

    def open(self, conversation: str) -> Sale | None:
        """Return the quote that this customer is working on in a chat."""
        where = "conversation = ? AND +status IN (?, ?)"
        found = self._select(where, (conversation, *OPEN), 1, "rowid") if conversation else ()
        return next((sale for sale in found if sale.is_open and not sale.is_from_counter), None)

    def past(self, conversation: str) -> list[Sale]:
        """Return the orders that this customer placed and that stand, the newest first."""
        statuses = (Status.PLACED, *SOLD)
        where = f"conversation = ? AND +status IN ({_marks(statuses)})"
        found = self._select(where, (conversation, *statuses), _PAST_ORDERS, "rowid")
        return found if conversation else []

    def last_sold(self) -> int:
        """Return a number that changes whenever an order is confirmed."""
        return int(self.db.value(_LAST_SOLD, tuple(status.value for status in SOLD)) or 0)

    def erase(self, conversation: str) -> Iterator[int]:
        return self._anonymise("conversation = ?", conversation)

    def expire(self, before: float) -> Iterator[int]:
        return self._anonymise("at < ?", before)

    def _anonymise(self, where: str, value: object) -> Iterator[int]:
        """The shop keeps what it sold, and forgets to whom."""
        sql = f"SELECT * FROM orders WHERE conversation > '' AND {where} LIMIT {STEP_ROWS}"
        while rows := self.db.rows(sql, (value,)):
            with self.db.transaction():
                for row in rows:
                    self._write(_sale(row).anonymous(), row["at"])
            yield len(rows)

    def drop_before(self, before: float) -> Iterator[int]:
        """Remove the orders last changed before then, which an erasure may have chained later."""
        sql = f"SELECT * FROM orders WHERE at < ? LIMIT {STEP_ROWS}"
        while rows := self.db.rows(sql, (before,)):
            for sale in map(_sale, rows):
                gone = Revision(sale.ref, sale.revision + 1, sale.status, Amounts(ZERO), "")
                self._offers.chain.append(EntryKind.ORDER, gone, self.db.now())
                self.db.execute("DELETE FROM orders WHERE ref = ?", (sale.ref,))
            yield len(rows)

    def _write(self, sale: Sale, at: float) -> Sale:
        sale = replace(sale, revision=sale.revision + 1)
        salt, body = secrets.token_hex(16), encode(sale)
        row = (sale.ref, sale.conversation, sale.status.value, sale.revision, body)
        entry = Revision(sale.ref, sale.revision, sale.status, sale.amounts, digest(salt, *row))
        link = self._offers.chain.append(EntryKind.ORDER, entry, self.db.now())
        self.db.execute(
            "INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
            " conversation = excluded.conversation, status = excluded.status, at = excluded.at,"
            " revision = excluded.revision, body = excluded.body, salt = excluded.salt,"
            " seq = excluded.seq",
            (*row, salt, link.seq, at),
        )
        return sale

    def _revision(self, ref: str) -> int:
        return int(self.db.value("SELECT revision FROM orders WHERE ref = ?", (ref,)) or 0)

    def _select(
        self, where: str, values: tuple[object, ...], limit: int | None = None, by: str = "seq"
    ) -> list[Sale]:
        sql = f"SELECT ref, body FROM orders WHERE {where} ORDER BY {by} DESC LIMIT ?"
        now = self.db.clock()
        return [_sale(row).at(now) for row in self.db.rows(sql, (*values, limit or -1))]


def _marks(values: Collection[object]) -> str:
    return ", ".join("?" * len(values))


def _sale(row: sqlite3.Row) -> Sale:
    try:
        return decode(Sale, row["body"])
    except ValueError:
        raise RecordsError(
            f"Order {row['ref']} is unreadable. Run `balcao records verify`."
        ) from None
