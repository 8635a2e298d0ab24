import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from records.offers import Filter
from records.store import FILE_NAME, Records
from tests.records.samples import PIPE, busy_turn, bytes_on_disk


@pytest.fixture
def migrated(tmp_path, clock):
    script = Path(__file__).with_name("version_1.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as old:
        old.executescript(f"BEGIN; {script.replace('BEGIN TRANSACTION;', '')}")
    with Records(tmp_path, clock=clock) as opened:
        yield opened


def layout(records):
    rows = records.db.rows(
        "SELECT m.type, m.name, coalesce(t.name, i.name), t.type FROM sqlite_master m"
        " LEFT JOIN pragma_table_info(m.name) t LEFT JOIN pragma_index_info(m.name) i"
    )
    return {tuple(row) for row in rows}


def test_a_migrated_file_is_laid_out_like_a_new_one(migrated, records):
    assert layout(migrated) == layout(records)


def test_a_version_one_file_opens_whole_and_goes_on(migrated):
    theirs = migrated.customers.conversations("31 98877-6655")
    [kept] = migrated.offers.find(Filter(conversations=theirs))
    assert (kept.question, kept.products) == ("telha", (PIPE,))
    assert migrated.delivery(kept.ref) == "queued"
    assert not migrated.inbox.first_sight("m1")
    busy_turn(migrated, "bia", "cimento")
    assert migrated.erase("31 98877-6655").offers_erased == 1
    assert b"telha" not in bytes_on_disk(migrated)
    assert migrated.verify().ok
