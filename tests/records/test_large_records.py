"""What keeps a large record from holding up a webhook. The timings are in bench/."""

import re
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from channels.health.board import Board
from channels.serving.upkeep import Upkeep
from records.offers import Filter
from records.outbox import CUSTOMERS_ALERT, Purpose
from records.settings import RecordsSettings
from records.store import Records
from records.subject import STEP_ROWS
from tests.records.samples import busy_turn, bytes_on_disk, offer

PERIODS = RecordsSettings(keep_words_days=1, keep_offers_days=5)
TURNS = 2 * STEP_ROWS + 5


@pytest.fixture
def aged(records, clock):
    with records.transaction():
        for _ in range(TURNS):
            busy_turn(records, "ana", "acacias")
            clock.advance(seconds=1)
    clock.advance(days=2)
    return records


def statements(records, job):
    seen = []
    records.db._connection.set_trace_callback(seen.append)
    job(records)
    records.db._connection.set_trace_callback(None)
    return seen


JOBS = {
    "lookup": lambda records: records.offers.find(Filter(conversations=["ana", "bia"])),
    "erasure": lambda records: records.erase("ana"),
    "retention": lambda records: records.apply_retention(PERIODS),
}


@pytest.mark.parametrize("job", JOBS)
def test_no_table_is_scanned_while_others_wait(aged, job):
    asked = [sql for sql in statements(aged, JOBS[job]) if re.match("(SELECT|DELETE).* WHERE", sql)]
    plans = {row[3] for sql in asked for row in aged.db.rows(f"EXPLAIN QUERY PLAN {sql}")}
    # The alerts' index holds a few minutes of alerts.
    scans = [plan for plan in plans if re.match(r"SCAN (?!\(|SUBQ|.*outbox_alerts|pragma_)", plan)]
    assert asked
    assert scans == []


@pytest.mark.parametrize("job", ["erasure", "retention"])
def test_a_long_deletion_commits_in_small_steps(aged, job, monkeypatch):
    sizes, execute = [], aged.db.execute
    monkeypatch.setattr(aged.db, "execute", lambda *args: sizes.append(n := execute(*args)) or n)
    commits = statements(aged, JOBS[job]).count("COMMIT")
    assert max(sizes) <= STEP_ROWS
    assert commits > sum(size for size in sizes if size > 0) / (3 * STEP_ROWS)
    verification = aged.verify()
    assert (verification.ok, verification.erased) == (True, TURNS)


def test_retention_stops_when_told_and_goes_on_later(aged, clock, monkeypatch):
    clock.advance(days=9)
    stop, cut = Event(), aged.chain.cut
    monkeypatch.setattr(aged.chain, "cut", lambda last: (cut(last), stop.set()))
    assert aged.apply_retention(PERIODS, stop=stop).offers_dropped == STEP_ROWS
    assert aged.verify().ok
    assert aged.apply_retention(PERIODS).offers_dropped == TURNS - STEP_ROWS
    assert aged.verify().ok


def test_erasure_under_traffic_succeeds_and_empties_the_log(aged, monkeypatch):
    monkeypatch.setattr("records.store.QUICK_REWRITE_BYTES", 0)
    with ThreadPoolExecutor(1) as pool, Records(aged.path.parent, aged.settings) as other:
        erasure = pool.submit(other.erase, "ana")
        while not erasure.done():
            aged.offers.append(offer("bia"))
            aged.db.value("PRAGMA wal_checkpoint(PASSIVE)")
            Event().wait(0.005)
        assert erasure.result().offers_erased == TURNS
    assert b"acacias" not in aged.path.with_name(f"{aged.path.name}-wal").read_bytes()
    assert aged.verify().ok


def test_erasure_reaches_a_queued_alert_and_the_others_in_it_are_named_again(records):
    for who in ("ana", "bia"):
        busy_turn(records, who, "telha")
    records.inbox.claim_unalerted()
    records.outbox.add(f"{CUSTOMERS_ALERT}1", "+551", Purpose.ALERT, [{"text": "Zuleide e Bia"}])
    records.outbox.add("fault-1", "+551", Purpose.ALERT, [{"text": "sem modelo"}])
    records.erase("ana")
    assert b"Zuleide" not in bytes_on_disk(records)
    assert [alert.ref for alert in records.outbox.queued("+551")] == ["fault-1"]
    assert [flag.conversation for flag in records.inbox.claim_unalerted()] == ["bia"]


def test_the_service_rewrites_a_large_file_once_nobody_writes(records, clock, monkeypatch):
    monkeypatch.setattr("records.store.QUICK_REWRITE_BYTES", 0)
    monkeypatch.setattr("channels.serving.upkeep.QUIET_SECONDS", 1e-9)
    upkeep = Upkeep(records, Board())
    busy_turn(records, "ana", "acacias")
    records.erase("ana")
    upkeep.rewrite_if_quiet()
    assert records.rewrite_owed
    clock.advance(seconds=1)
    upkeep.rewrite_if_quiet()
    assert not records.rewrite_owed
