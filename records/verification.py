"""Walks the chain and names every entry that was edited, removed or moved."""

import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import orjson

from records.chain import EntryKind, Erasure, Link, digest, entry_hash
from records.offers import OfferTerms
from records.orders import SEALED, Revision
from records.subject import T, decode

_ENTRIES = """
SELECT *, (SELECT json_group_array(sku) FROM offer_products WHERE seq = entries.seq) AS skus
FROM entries LEFT JOIN offer_words USING (seq) ORDER BY seq
"""


@dataclass(frozen=True, slots=True)
class BrokenLink:
    seq: int
    ref: str
    problem: str


@dataclass(frozen=True, slots=True)
class Verification:
    offers: int
    erased: int
    head: Link
    faults: tuple[BrokenLink, ...]

    @property
    def ok(self) -> bool:
        return not self.faults


def verify(reader: sqlite3.Connection, anchor: Link | None = None) -> Verification:
    """Check a snapshot. An anchor kept elsewhere also catches a chain that was hashed anew."""
    faults = [
        BrokenLink(0, "", f"the file is damaged: {message}")
        for (message,) in reader.execute("PRAGMA integrity_check(5)")
        if message != "ok"
    ]
    cuts = list(_bodies(reader, EntryKind.RETENTION, Link))
    start = previous = cuts[-1] if cuts else Link(0, "")
    erasures = _bodies(reader, EntryKind.ERASURE, Erasure)
    erased = {seq for erasure in erasures for seq in erasure.entries if seq > start.seq}
    offers = 0
    for row in reader.execute(_ENTRIES):
        problem = _link_problem(row, previous)
        if row["kind"] == EntryKind.OFFER:
            offers += 1
            problem = problem or _offer_problem(row, row["seq"] in erased)
        if problem:
            faults.append(BrokenLink(row["seq"], row["ref"] or "", problem))
        previous = Link(row["seq"], row["hash"])
    faults += _order_faults(reader)
    ends = [Link(*row) for row in reader.execute("SELECT head, hash FROM chain_ends")]
    if ends != [previous]:
        faults.append(
            BrokenLink(previous.seq, "", "entries after this one were removed or replaced")
        )
    if anchor and (problem := _anchor_problem(reader, anchor, start)):
        faults.append(BrokenLink(anchor.seq, "", problem))
    return Verification(offers, len(erased), previous, tuple(faults))


def _bodies(reader: sqlite3.Connection, kind: EntryKind, shape: type[T]) -> Iterator[T]:
    for (body,) in reader.execute("SELECT body FROM entries WHERE kind = ? ORDER BY seq", (kind,)):
        # A body that was spoiled is reported by its hash.
        with suppress(ValueError):
            yield decode(shape, body)


def _link_problem(row: sqlite3.Row, previous: Link) -> str:
    missing = row["seq"] - previous.seq - 1
    if missing > 0:
        return f"{missing} {'entry' if missing == 1 else 'entries'} before this one removed"
    if not isinstance(row["at"], float) or row["hash"] != entry_hash(
        previous.hash, row["seq"], row["at"], row["kind"], row["ref"], row["body"]
    ):
        return "edited or moved"
    return ""


def _offer_problem(row: sqlite3.Row, erased: bool) -> str:
    try:
        terms = decode(OfferTerms, row["body"])
    except ValueError:
        return "unreadable"
    if set(orjson.loads(row["skus"])) != terms.skus:
        return "its list of products was edited"
    if row["salt"] is None:
        return "" if erased else "its text was removed, and no erasure is on record"
    words = (row[column] for column in ("salt", "conversation", "question", "text", "extra"))
    return "" if digest(*words) == terms.words_digest else "its text or customer was edited"


def _order_faults(reader: sqlite3.Connection) -> Iterator[BrokenLink]:
    """Each order must be what its last entry in the chain says."""
    sealed = {entry.ref: entry.digest for entry in _bodies(reader, EntryKind.ORDER, Revision)}
    for row in reader.execute("SELECT * FROM orders"):
        if digest(*(row[column] for column in SEALED)) != sealed.pop(row["ref"], ""):
            yield BrokenLink(row["seq"], row["ref"], "the order was edited")
    yield from (BrokenLink(0, ref, "the order was removed") for ref, seal in sealed.items() if seal)


def _anchor_problem(reader: sqlite3.Connection, anchor: Link, start: Link) -> str:
    if anchor.seq < start.seq:
        return "the anchor is older than the retention period, so it cannot be checked"
    row = reader.execute("SELECT seq, hash FROM entries WHERE seq = ?", (anchor.seq,)).fetchone()
    found = Link(*row) if row else start
    return "" if found == anchor else "does not match the anchor: the chain was cut or rewritten"
