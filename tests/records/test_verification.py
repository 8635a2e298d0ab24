import pytest

from records.chain import Link
from records.database import RecordsError
from records.offers import Filter
from tests.records.samples import offer

SWAP = "UPDATE {0} SET seq = -seq WHERE seq IN (2, 3); UPDATE {0} SET seq = 5 + seq WHERE seq < 0"
TAMPERING = {
    "price": ("UPDATE entries SET body = replace(body, '21.9', '29.9') WHERE seq = 2", 2),
    "junk": ("UPDATE entries SET body = 'junk' WHERE seq = 2", 2),
    "bytes": ("UPDATE entries SET body = x'ff00' WHERE seq = 2", 2),
    "time": ("UPDATE entries SET at = at - 60 WHERE seq = 3", 3),
    "time as text": ("UPDATE entries SET at = 'ontem' WHERE seq = 3", 3),
    "reference": ("UPDATE entries SET ref = 'XXXXXX' WHERE seq = 1", 1),
    "hash": ("UPDATE entries SET hash = 'f' WHERE seq = 4", 4),
    "text": ("UPDATE offer_words SET text = 'Temos a R$ 29,91.' WHERE seq = 2", 2),
    "question": ("UPDATE offer_words SET question = 'oi' WHERE seq = 2", 2),
    "customer": ("UPDATE offer_words SET conversation = 'bia' WHERE seq = 4", 4),
    "words removed": ("DELETE FROM offer_words WHERE seq = 3", 3),
    "hidden from search": ("DELETE FROM offer_products WHERE seq = 3", 3),
    "first removed": ("DELETE FROM entries WHERE seq = 1", 2),
    "middle removed": ("DELETE FROM entries WHERE seq = 2", 3),
    "last removed": ("DELETE FROM entries WHERE seq = 4", 3),
    "all removed": ("DELETE FROM entries", 0),
    "false retention": ("UPDATE chain_ends SET floor = 1; DELETE FROM entries WHERE seq = 1", 2),
    "reordered": (f"{SWAP.format('entries')}; {SWAP.format('offer_words')}", 2),
}


@pytest.fixture(autouse=True)
def four_offers(records):
    for _ in range(4):
        records.offers.append(offer())


def tamper(records, script):
    for sql in f"DROP TRIGGER entries_never_change; DROP TRIGGER entries_stay; {script}".split(";"):
        records.db.execute(sql)


@pytest.mark.parametrize("name", TAMPERING)
def test_tampering_is_caught_and_placed(records, name):
    script, seq = TAMPERING[name]
    assert records.verify().ok
    tamper(records, script)
    assert records.verify().faults[0].seq == seq


@pytest.mark.parametrize("sql", ["UPDATE entries SET at = 0", "DELETE FROM entries"])
def test_the_file_itself_refuses_changes(records, sql):
    with pytest.raises(RecordsError, match="append-only"):
        records.db.execute(sql)


def test_an_anchor_catches_a_tail_that_was_cut_with_care(records):
    anchor = records.verify().head
    records.offers.append(offer())
    assert records.verify(anchor).ok
    assert not records.verify(Link(anchor.seq, "0" * 64)).ok
    tamper(
        records,
        "DELETE FROM entries WHERE seq > 3;"
        "UPDATE chain_ends SET head = 3, hash = (SELECT hash FROM entries WHERE seq = 3)",
    )
    assert records.verify().ok
    assert not records.verify(anchor).ok


def test_an_unreadable_entry_points_to_verification(records):
    tamper(records, TAMPERING["junk"][0])
    with pytest.raises(RecordsError, match="Entry 2 is unreadable"):
        records.offers.find(Filter())
