import random
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from records.backup import back_up
from records.database import Database, RecordsError
from records.offers import Filter
from records.outbox import Purpose
from records.schema import prepare
from records.store import FILE_NAME, Records
from tests.records.samples import HOUR, busy_turn, offer

FIRST = "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('a;b');"
ADD_COLUMN = "ALTER TABLE notes ADD size INTEGER; UPDATE notes SET size = length(text);"


def test_a_new_file_is_version_two_in_wal_mode(records):
    assert records.db.value("PRAGMA user_version") == 2
    assert records.db.value("PRAGMA journal_mode") == "wal"


def test_an_older_file_is_migrated_once_and_keeps_its_rows(tmp_path):
    with closing(Database(tmp_path / "file")) as db:
        prepare(db, FIRST, ())
        for _ in range(2):
            prepare(db, "not run on an existing file", (ADD_COLUMN,))
        assert tuple(db.row("SELECT * FROM notes")) == ("a;b", 3)
        assert db.value("PRAGMA user_version") == 2


def test_a_failed_migration_changes_nothing(tmp_path):
    with closing(Database(tmp_path / "file")) as db:
        prepare(db, FIRST, ())
        with pytest.raises(RecordsError, match="absent"):
            prepare(db, FIRST, (ADD_COLUMN, "DROP TABLE absent;"))
        assert tuple(db.row("SELECT * FROM notes")) == ("a;b",)
        assert db.value("PRAGMA user_version") == 1


def test_an_sqlite_that_is_too_old_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(RecordsError, match=r"needs SQLite 3\.35"):
        Records(tmp_path)


def run_sql(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: run_sql(path, "PRAGMA user_version = 9"), "newer Balcão"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "another program"),
        (lambda path: path.write_bytes(b"not a database" * 100), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_and_left_alone(tmp_path, spoil, message):
    Records(tmp_path).close()
    spoil(tmp_path / FILE_NAME)
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(RecordsError, match=message):
        Records(tmp_path)
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_a_state_folder_that_is_a_file_is_named(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(RecordsError, match="taken"):
        Records(tmp_path / "taken")


def test_an_outer_failure_undoes_the_inner_blocks(records):
    with pytest.raises(ZeroDivisionError), records.transaction():
        busy_turn(records, "ana", "telha")
        raise ZeroDivisionError
    assert records.offers.find(Filter()) == []
    assert records.contexts.get("ana") is None
    assert records.verify().ok


def test_an_inner_failure_undoes_only_itself(records):
    with records.transaction():
        records.offers.append(offer(), ["m1"])
        with pytest.raises(RecordsError), records.transaction():
            records.offers.append(offer(), ["m1"])
        records.contexts.put("ana", "{}", HOUR)
    assert len(records.offers.find(Filter())) == 1
    assert records.contexts.get("ana") == "{}"
    assert records.verify().ok


def test_a_full_disk_commits_no_part_of_a_turn_even_if_the_error_is_swallowed(records):
    records.db.value("PRAGMA max_page_count = 1")
    with pytest.raises(RecordsError), records.transaction():
        records.contexts.put("ana", "{}", HOUR)
        with pytest.raises(RecordsError, match="full"):
            records.contexts.put("bia", "x" * 1_000_000, HOUR)
        records.alerts.add("ana", "1", "Tubo")
    assert (records.contexts.get("ana"), records.alerts.waiting()) == (None, [])
    records.db.value("PRAGMA max_page_count = 100000")
    assert records.offers.append(offer()).seq == 1


def test_a_batch_commits_once_and_a_failure_in_it_undoes_only_itself(tmp_path):
    with Records(tmp_path) as records, Records(tmp_path) as another_process:
        with records.db.batch():
            busy_turn(records, "ana", "telha")
            with pytest.raises(ZeroDivisionError), records.transaction():
                busy_turn(records, "bia", "cal")
                raise ZeroDivisionError
            busy_turn(records, "caio", "areia")
            assert another_process.offers.find(Filter()) == []
        assert [it.question for it in another_process.offers.find(Filter())] == ["areia", "telha"]
        assert another_process.verify().ok


def test_another_thread_does_not_wait_for_a_batch_and_reads_only_what_is_committed(records):
    with ThreadPoolExecutor(1) as pool, records.db.batch():
        first = records.offers.append(offer())
        assert pool.submit(records.offers.get, first.ref).result(30) == first
        assert records.verify().offers == 1
        records.offers.append(offer())
    assert records.verify().offers == 2


@pytest.mark.parametrize("another_thread_comes", [False, True])
def test_nothing_is_built_on_a_batch_that_was_lost(records, another_thread_comes):
    with ThreadPoolExecutor(1) as pool, pytest.raises(RecordsError), records.db.batch():
        ref = records.offers.append(offer()).ref
        records.db.value("PRAGMA max_page_count = 1")
        with pytest.raises(RecordsError, match="full"):
            records.contexts.put("bia", "x" * 1_000_000, HOUR)
        if another_thread_comes:
            assert pool.submit(records.offers.get, ref).result(30) is None
        with pytest.raises(RecordsError, match="rolled back"):
            records.outbox.add(ref, "ana", Purpose.REPLY, [{}])
    assert (records.verify().offers, records.outbox.count()) == (0, 0)
    records.db.value("PRAGMA max_page_count = 100000")
    assert records.offers.append(offer()).seq == 1


def test_threads_and_connections_share_one_chain(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        opened = list(pool.map(Records, [tmp_path] * 3))
        refs = set(pool.map(lambda n: opened[n % 3].offers.append(offer()).ref, range(120)))
    verification = opened[0].verify()
    assert (verification.ok, verification.offers, len(refs)) == (True, 120, 120)
    for records in opened:
        records.close()


def test_only_the_thread_that_asks_skips_the_wait_for_the_disk(tmp_path):
    normal, full = 1, 2

    def level():
        with db.transaction():
            return db.value("PRAGMA synchronous")

    with closing(Database(tmp_path / "file")) as db, ThreadPoolExecutor(1) as pool:
        with db.unsynced():
            assert [level(), pool.submit(level).result(), level()] == [normal, full, normal]
        assert db.value("PRAGMA synchronous") == full


def test_a_sync_that_the_disk_refuses_is_an_error(tmp_path, monkeypatch):
    def refuse(descriptor):
        raise OSError("the disk is gone")

    with Records(tmp_path) as records:
        records.offers.append(offer())
        records.db.sync()
        monkeypatch.setattr("records.database._sync_file", refuse)
        with pytest.raises(RecordsError, match="the disk is gone"):
            records.db.sync()


WRITER = """
import itertools, sys
from records.store import Records
from tests.records.samples import busy_turn
records = Records(sys.argv[1])
for n in itertools.count():
    print(busy_turn(records, f"c{n}", "telha").ref, flush=True)
"""


def start_writer(state, root):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, str(state)], stdout=subprocess.PIPE, text=True, cwd=root
    )


def test_a_killed_process_loses_no_commit_and_leaves_no_half_turn(tmp_path, pytestconfig):
    acknowledged, delays = set(), random.Random(6)
    for _ in range(4):
        with start_writer(tmp_path, pytestconfig.rootpath) as writer:
            acknowledged.add(writer.stdout.readline().strip())
            time.sleep(delays.uniform(0, 0.05))
            writer.kill()
            acknowledged.update(writer.stdout.read().split())
    with Records(tmp_path) as records:
        refs = {found.ref for found in records.offers.every(Filter())}
        assert acknowledged <= refs
        assert refs == {proposal.ref for proposal in records.proposals.pending()}
        assert records.verify().ok


def test_a_backup_taken_under_writes_opens_as_a_record(tmp_path, pytestconfig):
    with start_writer(tmp_path / "live", pytestconfig.rootpath) as writer:
        try:
            ref = writer.stdout.readline().strip()
            with Records(tmp_path / "live") as live:
                assert back_up(live.db, tmp_path / "copy" / FILE_NAME).ok
                with pytest.raises(RecordsError, match="already exists"):
                    back_up(live.db, tmp_path / "copy" / FILE_NAME)
        finally:
            writer.kill()
    assert [path.name for path in (tmp_path / "copy").iterdir()] == [FILE_NAME]
    with Records(tmp_path / "copy") as restored:
        assert restored.offers.get(ref).question == "telha"
        restored.offers.append(offer())
        assert restored.verify().ok
