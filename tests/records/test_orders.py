import io
from dataclasses import replace
from datetime import timedelta

import pytest

from records.order_export import write_orders_csv
from records.orders import StaleError
from records.settings import RecordsSettings
from sales.amounts import Checkout, Handover
from sales.life import Move, Status
from tests.records.samples import bytes_on_disk
from tests.records.test_migration import migrated  # noqa: F401
from tests.sales.samples import offered

HOME = Checkout("Zuleica", Handover.DELIVERY, "Centro", "rua dos Jacarandás 9", "Pix")


def place(records, **options):
    now = records.db.clock()
    return records.orders.save(offered(checkout=HOME, now=now, **options).moved(Move.PLACE, now))


def test_an_order_is_kept_whole_in_a_file_of_the_first_format(migrated):  # noqa: F811
    saved = place(migrated)
    assert migrated.orders.get("ref. bcd-ghj") == saved
    assert migrated.orders.past("ana") == migrated.orders.listed([Status.PLACED]) == [saved]
    assert migrated.verify().ok


def test_a_change_made_from_an_old_revision_is_refused(records):
    seen = place(records)
    records.orders.save(replace(seen, label="first"))
    with pytest.raises(StaleError):
        records.orders.save(replace(seen, label="second"))
    assert records.orders.get(seen.ref).label == "first"


def test_an_offer_lapses_without_anyone_touching_it(records, clock):
    saved = records.orders.save(offered(now=clock()))
    assert records.orders.open("ana") == saved
    clock.now += timedelta(days=5)
    assert records.orders.open("ana") is None
    assert records.orders.listed([Status.OFFERED]) == []
    assert [sale.ref for sale in records.orders.listed([Status.EXPIRED])] == [saved.ref]


@pytest.mark.parametrize(
    "tampering",
    [
        "UPDATE orders SET body = replace(body, '38.90', '18.90')",
        "UPDATE orders SET status = 'paid'",
        "DELETE FROM orders",
    ],
)
def test_the_chain_catches_a_changed_order(records, tampering):
    saved = place(records)
    records.db.execute(tampering)
    assert [fault.ref for fault in records.verify().faults] == [saved.ref]


def test_erasure_forgets_the_buyer_and_keeps_the_sale(records):
    saved = place(records)
    records.erase("ana")
    assert b"Zuleica" not in bytes_on_disk(records) and b"Jacarand" not in bytes_on_disk(records)
    assert records.orders.past("ana") == []
    assert records.orders.get(saved.ref).amounts == saved.amounts
    assert records.verify().ok


def test_retention_first_forgets_the_buyer_and_then_the_order(records, clock):
    periods = RecordsSettings(keep_words_days=10, keep_offers_days=30)
    old = place(records)
    clock.now += timedelta(days=20)
    new = place(records, ref="ZZZZZZ", conversation="bia")
    records.apply_retention(periods)
    assert records.orders.get(old.ref).checkout.name == ""
    assert records.orders.get(new.ref) == new
    clock.now += timedelta(days=11)
    records.apply_retention(periods)
    assert [sale.ref for sale in records.orders.listed(list(Status))] == [new.ref]
    assert records.verify().ok


def test_a_name_stays_text_in_the_exported_orders(records):
    out = io.StringIO()
    write_orders_csv([offered(checkout=replace(HOME, name="=A1"))], records.customers, out, None)
    assert ';"\'=A1";' in out.getvalue()
