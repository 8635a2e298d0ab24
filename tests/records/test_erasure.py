import pytest

from records.database import RecordsError
from records.offers import Filter
from records.settings import RecordsSettings
from records.store import Records
from tests.records.samples import PIPE, busy_turn, bytes_on_disk, offer
from tests.sales.samples import offered

PHONE = "5531988776655"


def test_an_erased_customer_leaves_the_file_and_the_chain_holds(records):
    gone = records.customers.identify(phone=PHONE, bsuid="BR.4242", name="Zuleide").conversation
    for turn in range(40):
        saved = busy_turn(records, gone, f"rua das acacias {turn} " * turn * 9 + "acacias")
        kept = busy_turn(records, "bia", "rua dos ipes")
    anchor = records.verify().head
    marks = [b"acacias", b"88776655", b"BR.4242", b"Zuleide", gone.encode()]
    assert all(mark in bytes_on_disk(records) for mark in marks)

    with Records(records.path.parent) as other_process:
        assert other_process.erase("(31) 8877-6655").offers_erased == 40

    assert [mark for mark in marks if mark in bytes_on_disk(records)] == []
    verification = records.verify(anchor)
    assert (verification.ok, verification.offers, verification.erased) == (True, 80, 40)
    left = records.offers.get(saved.ref)
    assert (left.erased, left.text, left.products, left.at) == (True, "", (PIPE,), saved.at)
    assert records.offers.get(kept.ref) == kept
    assert records.traces.get(kept.ref).question == "rua dos ipes"


def test_a_conversation_named_by_its_number_is_erased_in_either_spelling(records):
    busy_turn(records, PHONE, "acacias")
    assert records.erase("553188776655").offers_erased == 1
    assert b"88776655" not in bytes_on_disk(records)


def test_an_erasure_that_a_reader_holds_up_says_so_and_can_be_finished(records, monkeypatch):
    busy_turn(records, "ana", "acacias")
    monkeypatch.setattr("records.scrubbing.LOG_PATIENCE_SECONDS", 0)
    with records.db.snapshot() as reader:
        reader.execute("SELECT * FROM entries").fetchall()
        with pytest.raises(RecordsError, match="run this again"):
            records.erase("ana")
    records.erase("ana")
    assert b"acacias" not in bytes_on_disk(records)


def test_erasing_a_stranger_removes_nothing(records):
    busy_turn(records, "ana", "telha")
    assert not any(records.erase(who) for who in ("", "%", "an", PHONE))


@pytest.mark.parametrize(
    "forget",
    [
        lambda records: records.erase(PHONE),
        lambda records: records.apply_retention(RecordsSettings(keep_words_days=1)),
    ],
)
def test_every_table_with_a_conversation_is_reached(records, clock, forget):
    tables = records.db.rows(
        "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c"
        " WHERE t.type = 'table' AND c.name = 'conversation'"
    )

    def filled():
        # An order stays, with no conversation.
        sql = "SELECT count(*) FROM {} WHERE conversation != ''"
        return {name: bool(records.db.value(sql.format(name))) for (name,) in tables}

    conversation = records.customers.identify(phone=PHONE).conversation
    busy_turn(records, conversation, "telha")
    records.orders.save(offered(conversation=conversation))
    assert all(filled().values()), "busy_turn must write to a new table too"
    clock.advance(days=2)
    forget(records)
    assert not any(filled().values()), filled()


def test_retention_erases_words_first_and_offers_later(records, clock):
    oldest = busy_turn(records, "ana", "acacias")
    clock.advance(days=300)
    older = busy_turn(records, records.customers.identify(phone=PHONE).conversation, "jasmins")
    clock.advance(days=100)
    recent = busy_turn(records, "bia", "ipes")

    removed = records.apply_retention(RecordsSettings(keep_words_days=90, keep_offers_days=365))
    records.scrub()

    assert (removed.offers_dropped, removed.offers_erased) == (1, 1)
    assert records.offers.get(oldest.ref) is None
    assert records.offers.get(older.ref).products == (PIPE,)
    assert records.offers.get(recent.ref) == recent
    assert not any(mark in bytes_on_disk(records) for mark in (b"acacias", b"jasmins", b"887766"))
    assert records.verify().ok


def test_the_chain_goes_on_after_everything_has_aged_out(records, clock):
    for _ in range(3):
        records.offers.append(offer())
        records.erase("ana")
        clock.advance(days=2)
        assert records.apply_retention(RecordsSettings(keep_offers_days=1)).offers_dropped == 1
        assert records.verify().ok


def test_a_clock_that_ran_backwards_drops_no_recent_offer(records, clock):
    recent = records.offers.append(offer())
    clock.advance(days=-900)
    records.offers.append(offer())
    clock.advance(days=900)
    records.apply_retention(RecordsSettings(keep_offers_days=365))
    assert records.offers.get(recent.ref) == recent
    assert records.verify().ok


def test_without_a_period_nothing_but_stale_context_goes(records, clock):
    saved = busy_turn(records, "ana", "telha")
    clock.advance(days=9000)
    assert records.apply_retention().other_rows == 1
    assert records.offers.find(Filter()) == [saved]
