"""Every reply, written before it is sent."""

import re
import secrets
import sqlite3
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import lru_cache
from typing import Any

import orjson
from unidecode import unidecode

from records.chain import Chain, EntryKind, Erasure, digest
from records.database import Database, RecordsError, moment
from records.shown import QuoteRecord, ShownProduct
from records.subject import STEP_ROWS, DataSubject, decode, encode

# No digits, so a reference never reads as a figure; no vowels, so it never spells a word.
REF_LETTERS = "BCDGHJMNQRSTVWXZ"
REF_LENGTH = 6
_REFS_REMEMBERED = 256  # handed out, and perhaps not yet recorded
_AS_LETTERS = str.maketrans("0123456789abcdef", REF_LETTERS)


@dataclass(frozen=True, slots=True, kw_only=True)
class Offer:
    """One turn. `seq`, `at` and `hash` are set by `Offers.append`."""

    ref: str = ""
    conversation: str
    question: str = ""
    text: str
    outcome: str = "answered"
    channel: str = ""
    author: str = "assistant"  # or "staff"
    catalog_version: str = ""
    products: tuple[ShownProduct, ...] = ()
    quote: QuoteRecord | None = None
    tools: tuple[str, ...] = ()
    extra: dict[str, Any] = field(default_factory=dict)  # the caller's own; erased with the words
    seq: int = 0
    at: datetime = field(default=moment(0))
    hash: str = ""
    erased: bool = False


@dataclass(frozen=True, slots=True)
class OfferTerms:
    """The part of an offer that is in the chain, and outlives an erasure."""

    outcome: str
    channel: str
    author: str
    catalog_version: str
    products: tuple[ShownProduct, ...]
    quote: QuoteRecord | None
    tools: tuple[str, ...]
    words_digest: str

    @property
    def skus(self) -> set[str]:
        lines = self.quote.lines if self.quote else ()
        return {product.sku for product in self.products} | {line.sku for line in lines}


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    """Which offers to find. The conditions that are set must all hold."""

    ref: str | None = None
    conversations: Sequence[str] | None = None
    product: str | None = None  # a code, or words of the name as shown
    since: datetime | None = None
    until: datetime | None = None  # exclusive


def normal_ref(typed: str) -> str:
    """Read a reference as people pass it on: "ref. bcd-ghj" is BCDGHJ."""
    return re.sub(r"^REF(ER[EÊ]NCIA)?", "", re.sub(r"[\W_]", "", typed.upper()))


class Offers(DataSubject):
    SCHEMA = """
    CREATE TABLE offer_words (
        seq INTEGER PRIMARY KEY, salt TEXT NOT NULL, conversation TEXT NOT NULL,
        question TEXT NOT NULL, text TEXT NOT NULL, extra TEXT NOT NULL
    );
    CREATE INDEX offer_words_conversation ON offer_words (conversation, seq);
    CREATE TABLE offer_products (
        sku TEXT NOT NULL, seq INTEGER NOT NULL, PRIMARY KEY (seq, sku)
    ) WITHOUT ROWID;
    CREATE TABLE product_names (
        sku TEXT NOT NULL, name TEXT NOT NULL, PRIMARY KEY (sku, name)
    ) WITHOUT ROWID;
    CREATE TABLE offer_messages (message TEXT PRIMARY KEY, seq INTEGER NOT NULL) WITHOUT ROWID;
    CREATE INDEX offer_messages_seq ON offer_messages (seq);
    CREATE INDEX offer_products_sku ON offer_products (sku, seq);
    """

    def __init__(self, db: Database) -> None:
        super().__init__(db)
        self.chain = Chain(db)
        self._handed_out: OrderedDict[str, None] = OrderedDict()

    def new_ref(self) -> str:
        """Return a reference that no reply and no quote has."""
        sql = "SELECT 1 FROM entries WHERE ref = ? UNION ALL SELECT 1 FROM orders WHERE ref = ?"
        while True:
            ref = secrets.token_hex(REF_LENGTH // 2).translate(_AS_LETTERS)
            if not self.db.value(sql, (ref, ref)) and ref not in self._handed_out:
                self._handed_out[ref] = None
                if len(self._handed_out) > _REFS_REMEMBERED:
                    self._handed_out.popitem(last=False)
                return ref

    def append(self, offer: Offer, message_ids: Sequence[str] = ()) -> Offer:
        """Record an offer. Raises RecordsError if one of the messages already has an answer."""
        ref, salt = offer.ref or self.new_ref(), secrets.token_hex(16)
        words = (salt, offer.conversation, offer.question, offer.text, encode(offer.extra))
        terms = OfferTerms(
            offer.outcome,
            offer.channel,
            offer.author,
            offer.catalog_version,
            offer.products,
            offer.quote,
            offer.tools,
            digest(*words),
        )
        with self.db.joined():
            at = self.db.now()
            link = self.chain.append(EntryKind.OFFER, terms, at, ref)
            self.db.execute("INSERT INTO offer_words VALUES (?, ?, ?, ?, ?, ?)", (link.seq, *words))
            self._index(link.seq, terms)
            for message in set(message_ids):
                self.db.execute(
                    "INSERT INTO offer_messages VALUES (?, ?)", (digest(message), link.seq)
                )
        return replace(offer, ref=ref, seq=link.seq, at=moment(at), hash=link.hash)

    def get(self, ref: str) -> Offer | None:
        return next(iter(self.find(Filter(ref=ref))), None)

    def answering(self, message_ids: Sequence[str]) -> Offer | None:
        """Return the offer that already answers one of these messages."""
        for message in message_ids:
            sql = "SELECT seq FROM offer_messages WHERE message = ?"
            seq = self.db.value(sql, (digest(message),))
            if seq and (row := self.db.row(f"{_SELECT} WHERE seq = ?", (seq,))):
                return _offer(row)
        return None

    def latest_extra(self, conversation: str, name: str, among: int) -> Any:
        """Return this field of `extra`, from the newest of the last few offers that has it."""
        return self.db.value(
            "SELECT json_extract(extra, ?) AS field FROM (SELECT seq, extra FROM offer_words"
            " WHERE conversation = ? ORDER BY seq DESC LIMIT ?)"
            " WHERE field IS NOT NULL ORDER BY seq DESC LIMIT 1",
            (f"$.{name}", conversation, among),
        )

    def find(self, wanted: Filter, limit: int = 50) -> list[Offer]:
        """Return the newest matches first."""
        where, values = _conditions(wanted)
        sql = f"{_SELECT} WHERE {where} ORDER BY seq DESC LIMIT ?"
        is_narrow = wanted.ref is not None or wanted.conversations is not None
        read = self.db.rows if is_narrow and wanted.product is None else self.db.search
        return [_offer(row) for row in read(sql, (*values, limit))]

    def every(self, wanted: Filter) -> Iterator[Offer]:
        """Yield every match, oldest first, without stalling a running server."""
        where, values = _conditions(wanted)
        with self.db.snapshot() as reader:
            for row in reader.execute(f"{_SELECT} WHERE {where} ORDER BY seq", values):
                yield _offer(row)

    def outcomes(self, since: datetime) -> dict[str, int]:
        """Count the assistant's turns by outcome, the most frequent first."""
        with self.db.snapshot() as reader:
            rows = reader.execute(
                "SELECT json_extract(body, '$.outcome'), count(*) FROM entries WHERE at >= ?"
                " AND json_extract(body, '$.author') = 'assistant'"
                " AND json_extract(body, '$.channel') != 'try' GROUP BY 1 ORDER BY 2 DESC",
                (since.timestamp(),),
            )
            return dict(rows.fetchall())

    def erase(self, conversation: str) -> Iterator[int]:
        sql = f"SELECT seq FROM offer_words WHERE conversation = ? ORDER BY seq LIMIT {STEP_ROWS}"
        while rows := self.db.rows(sql, (conversation,)):
            yield self._erase_words([seq for (seq,) in rows])

    def expire(self, before: float) -> Iterator[int]:
        # Found now, and so before the first step takes the lock.
        rows = self.db.search(
            "SELECT seq FROM entries WHERE at < ? AND seq IN (SELECT seq FROM offer_words)",
            (before,),
        )
        return (
            self._erase_words([seq for (seq,) in rows[start : start + STEP_ROWS]])
            for start in range(0, len(rows), STEP_ROWS)
        )

    def drop_before(self, before: float) -> Iterator[int]:
        """Remove the oldest offers altogether."""
        while last := self.chain.last_before(before, STEP_ROWS):
            count: int = self.db.value(
                "SELECT count(*) FROM entries WHERE kind = 'offer' AND seq <= ?", (last.seq,)
            )
            for table in ("offer_words", "offer_products", "offer_messages"):
                self.db.execute(f"DELETE FROM {table} WHERE seq <= ?", (last.seq,))
            self.chain.cut(last)
            yield count

    def latest_at(self) -> float:
        """Return when the last offer was made, or zero."""
        sql = "SELECT at FROM entries WHERE kind = 'offer' ORDER BY seq DESC LIMIT 1"
        return float(self.db.value(sql) or 0)

    def _index(self, seq: int, terms: OfferTerms) -> None:
        names = {line.sku: line.name for line in terms.quote.lines} if terms.quote else {}
        names |= {
            product.sku: f"{product.name} {product.description}" for product in terms.products
        }
        if names:
            rows = ", ".join(["(?, ?)"] * len(names))
            links = [cell for sku in names for cell in (sku, seq)]
            spellings = [cell for sku, name in names.items() for cell in (sku, _spelling(name))]
            self.db.execute(f"INSERT INTO offer_products VALUES {rows}", links)
            self.db.execute(f"INSERT OR IGNORE INTO product_names VALUES {rows}", spellings)

    def _erase_words(self, chosen: Sequence[int]) -> int:
        among = f"seq IN ({', '.join('?' * len(chosen))})"
        with self.db.transaction():
            self.db.execute(f"DELETE FROM offer_messages WHERE {among}", chosen)
            rows = self.db.rows(f"DELETE FROM offer_words WHERE {among} RETURNING seq", chosen)
            if entries := tuple(sorted(seq for (seq,) in rows)):
                self.chain.append(EntryKind.ERASURE, Erasure(entries), self.db.now())
        return len(entries)


_SELECT = "SELECT * FROM entries LEFT JOIN offer_words USING (seq)"


@lru_cache(maxsize=4096)
def _spelling(name: str) -> str:
    return _plain(name)


def _plain(text: str) -> str:
    return " " + " ".join(unidecode(text).lower().split())


def _conditions(wanted: Filter) -> tuple[str, list[object]]:
    conditions: list[tuple[str, Sequence[object]]] = [("kind = 'offer'", ())]
    if wanted.ref is not None:
        conditions.append(("ref IN (?, ?)", (wanted.ref, normal_ref(wanted.ref))))
    if wanted.conversations is not None:
        marks = ", ".join("?" * len(wanted.conversations))
        theirs = f"SELECT seq FROM offer_words WHERE conversation IN ({marks})"
        conditions.append((f"seq IN ({theirs})", wanted.conversations))
    if wanted.product is not None:
        conditions.append(_about(wanted.product))
    if wanted.since:
        conditions.append(("at >= ?", (wanted.since.timestamp(),)))
    if wanted.until:
        conditions.append(("at < ?", (wanted.until.timestamp(),)))
    where = " AND ".join(sql for sql, _ in conditions)
    return where, [value for _, values in conditions for value in values]


def _about(product: str) -> tuple[str, Sequence[object]]:
    """Match a code if any offer bears it, and otherwise the beginnings of a name's words."""
    words = [f" {word}" for word in _plain(product).split()]
    by_name = " AND ".join(["instr(name, ?)"] * len(words)) or "0"
    sql = (
        "seq IN (SELECT seq FROM offer_products WHERE sku IN (SELECT ? UNION"
        f" SELECT sku FROM product_names WHERE {by_name}"
        " AND NOT EXISTS (SELECT 1 FROM product_names WHERE sku = ?)))"
    )
    return sql, (product, *words, product)


def _offer(row: sqlite3.Row) -> Offer:
    try:
        terms, extra = decode(OfferTerms, row["body"]), orjson.loads(row["extra"] or "{}")
    except ValueError:
        raise RecordsError(
            f"Entry {row['seq']} is unreadable. Run `balcao records verify`."
        ) from None
    return Offer(
        ref=row["ref"],
        conversation=row["conversation"] or "",
        question=row["question"] or "",
        text=row["text"] or "",
        outcome=terms.outcome,
        channel=terms.channel,
        author=terms.author,
        catalog_version=terms.catalog_version,
        products=terms.products,
        quote=terms.quote,
        tools=terms.tools,
        extra=extra,
        seq=row["seq"],
        at=moment(row["at"]),
        hash=row["hash"],
        erased=row["salt"] is None,
    )
