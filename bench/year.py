"""Fills a state folder with a synthetic year of WhatsApp turns, by bulk insert.

The turns repeat a few hundred real ones of the demo shop, under new references and customers.
The chain is valid.
"""

import random
import sqlite3
import time
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from balcao.shop import DEMO, Shop
from records.chain import digest, entry_hash, id_digest
from records.customers import phone_key
from records.offers import REF_LENGTH, REF_LETTERS
from records.store import FILE_NAME, Records
from records.subject import encode

DAY = 24 * 3600
CUSTOMERS = 20_000
REGULARS = 50  # the first customers, who between them write a quarter of the turns
SAMPLES = 300
BATCH = 10_000
_SAMPLES = """
SELECT entries.body, question, text, extra, traces.body AS trace,
    (SELECT group_concat(sku, ' ') FROM offer_products WHERE seq = entries.seq) AS skus
FROM entries JOIN offer_words USING (seq) JOIN traces USING (ref)
"""

Rows = dict[str, list[tuple[object, ...]]]


def phone(customer: int) -> str:
    return f"55319{80_000_000 + customer}"


def fill(state: Path, turns: int, questions: list[str]) -> None:
    rng, rows, now = random.Random(6), defaultdict(list), time.time()
    samples, rows["product_names"] = _samples(
        state.with_name("samples"), rng.sample(questions, SAMPLES)
    )
    Records(state).close()
    with closing(sqlite3.connect(state / FILE_NAME)) as db:
        db.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -1000000")
        previous, last_seen = "", {}
        numbers = rng.sample(range(len(REF_LETTERS) ** REF_LENGTH), turns)
        for seq, number in enumerate(numbers, 1):
            at = now - 365 * DAY * (1 - seq / (turns + 1))
            customer = rng.randrange(REGULARS if rng.random() < 0.25 else CUSTOMERS)
            last_seen[customer] = at
            ref = "".join(REF_LETTERS[int(digit, 16)] for digit in f"{number:0{REF_LENGTH}x}")
            previous = _add_turn(rows, rng.choice(samples), seq, at, ref, _key(customer), previous)
            if at > now - 30 * DAY:
                rows["seen_messages"].append((id_digest(ref), at))
            if seq % BATCH == 0:
                _insert(db, rows)
        for customer, at in last_seen.items():
            key, number = _key(customer), phone(customer)
            rows["customers"].append((key, number, "", f"Cliente {customer}", at))
            rows["aliases"].append((phone_key(number), key, at))
            rows["windows"].append((key, number, at))
        _insert(db, rows)
        db.execute("UPDATE chain_ends SET head = ?, hash = ?", (turns, previous))
        db.commit()


def _key(customer: int) -> str:
    return f"c-{digest(customer)[:16]}"


def _samples(state: Path, questions: list[str]) -> tuple[list[sqlite3.Row], list[tuple]]:
    shop = Shop.open(DEMO, state=state)
    with closing(shop):
        for number, question in enumerate(questions):
            shop.assistant.reply(str(number), question, channel="whatsapp")
        db = shop.records.db
        return db.rows(_SAMPLES), [tuple(row) for row in db.rows("SELECT * FROM product_names")]


def _add_turn(
    rows: Rows, sample: sqlite3.Row, seq: int, at: float, ref: str, key: str, previous: str
) -> str:
    """Return the new entry's hash."""
    words = (digest(seq)[:32], key, sample["question"], sample["text"], sample["extra"])
    terms = sample["body"].rpartition('"words_digest":')[0]
    body = f'{terms}"words_digest":"{digest(*words)}"}}'
    hashed, sent_id = entry_hash(previous, seq, at, "offer", ref, body), id_digest(f"out{seq}")
    content = encode({"type": "text", "text": {"body": sample["text"]}})
    rows["entries"].append((seq, at, "offer", ref, body, hashed))
    rows["offer_words"].append((seq, *words))
    rows["offer_products"] += [(sku, seq) for sku in (sample["skus"] or "").split()]
    rows["offer_messages"].append((digest(f"in{seq}"), seq))
    rows["traces"].append((ref, key, at, 0, sample["trace"]))
    rows["outbox"].append(
        (seq, f"{ref}/1", ref, key, "reply", content, "", at, at, "read", 1, sent_id, None)
    )
    for delay, status in enumerate(("sent", "delivered", "read")):
        rows["deliveries"].append((ref, sent_id, status, at + delay, None, key))
    if not sample["skus"]:
        rows["gaps"].append(("not_carried", *[sample["question"]] * 3, key, ref, at))
    return hashed


def _insert(db: sqlite3.Connection, rows: Rows) -> None:
    for table, values in rows.items():
        db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values[0]))})", values)
    rows.clear()
