from datetime import date

import pytest

from records.approvals import Decision
from records.gaps import GapKind
from records.store import Records
from records.switches import Switch
from tests.records.samples import HOUR


def key(records, **identity):
    return records.customers.identify(**identity).conversation


@pytest.mark.parametrize(
    "typed",
    [
        "5531988776655",
        "553188776655",
        "+55 (31) 98877-6655",
        "31 8877-6655",
        "031988776655",
        "BR.1",
    ],
)
def test_a_customer_is_found_however_staff_type_the_number(records, typed):
    conversation = key(records, phone="553188776655", bsuid="BR.1")
    assert conversation in records.customers.conversations(typed)


def test_the_ninth_digit_does_not_make_two_customers(records):
    assert key(records, phone="553188776655") == key(records, phone="5531988776655", bsuid="BR.1")
    assert records.customers.identify(bsuid="BR.1").phone == "5531988776655"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("553132221100", "5531932221100"),  # a landline, and a mobile with the same ending
        ("5531988776655", "5511988776655"),
        ("5491188776655", "541188776655"),  # not Brazil
    ],
)
def test_different_numbers_stay_apart(records, one, other):
    first = key(records, phone=one)
    assert first != key(records, phone=other)
    assert first not in records.customers.conversations(other)


def test_a_new_number_keeps_the_customer_and_a_passed_on_number_does_not(records, clock):
    first = key(records, phone="5531988776655", bsuid="BR.1", name="Ana")
    assert key(records, phone="5531977770000", bsuid="BR.1") == first
    clock.advance(days=200)
    second = key(records, phone="5531988776655", bsuid="BR.2")
    assert second != first
    assert key(records, phone="5531988776655") == second
    assert {first, second} <= set(records.customers.conversations("31988776655"))
    assert records.customers.get(first).name == "Ana"


def test_a_customer_needs_some_identity(records):
    with pytest.raises(ValueError, match="phone number or a user id"):
        records.customers.identify(name="Ana")


def test_context_survives_a_restart_and_expires(records, clock):
    records.contexts.put("ana", '{"subject": "tubo"}', HOUR)
    with Records(records.path.parent, clock=clock) as restarted:
        assert restarted.contexts.get("ana") == '{"subject": "tubo"}'
        clock.advance(hours=1)
        assert restarted.contexts.get("ana") is None


def test_a_handoff_is_extended_by_staff_and_ends_by_itself(records, clock):
    started = records.handoffs.start("ana", "complaint", HOUR)
    assert [records.handoffs.mark_alerted("ana") for _ in range(2)] == [True, False]
    clock.advance(minutes=50)
    taken = records.handoffs.start("ana", "staff", HOUR, taken_by="balcao")
    assert (taken.reason, taken.since, taken.taken_by) == ("complaint", started.since, "balcao")
    clock.advance(minutes=50)
    assert records.handoffs.active() == [taken]
    clock.advance(minutes=10)
    assert (records.handoffs.get("ana"), records.handoffs.active()) == (None, [])
    again = records.handoffs.start("ana", "asked", HOUR)
    assert (again.reason, again.taken_by, again.alerted) == ("asked", "", False)


def test_release(records, clock):
    for conversation in ("ana", "bia"):
        records.handoffs.start(conversation, "asked", HOUR)
    assert [records.handoffs.release("ana") for _ in range(2)] == [True, False]
    clock.advance(hours=2)
    assert [records.handoffs.release_expired() for _ in range(2)] == [["bia"], []]


def test_a_switch_is_seen_by_another_process_at_once(records):
    with Records(records.path.parent) as other:
        assert not other.switches.is_on(Switch.PAUSE)
        records.switches.set(Switch.PAUSE, True)
        assert other.switches.is_on(Switch.PAUSE)
        assert not other.switches.is_on(Switch.PILOT)


@pytest.mark.parametrize("subject", ["held", "proposals"])
def test_an_approval_is_decided_once(records, subject):
    approvals = getattr(records, subject)
    approvals.add("BBBBBB", "ana", "5%", {"percent": 5})
    assert [waiting.details for waiting in approvals.pending("ana")] == [{"percent": 5}]
    assert approvals.pending("bia") == []
    assert approvals.decide("BBBBBB", False, "gerente").decided_by == "gerente"
    assert approvals.decide("BBBBBB", True) is None
    assert (approvals.get("BBBBBB").decision, approvals.pending()) == (Decision.REFUSED, [])


def test_an_alert_is_kept_once_and_claimed_once(records):
    for conversation, sku in ("ana", "1"), ("ana", "1"), ("ana", "2"), ("bia", "1"):
        records.alerts.add(conversation, sku, "Tubo")
    assert [records.alerts.remove("ana", "1") for _ in range(2)] == [1, 0]
    assert records.alerts.remove("ana") == 1
    assert [alert.conversation for alert in records.alerts.waiting()] == ["bia"]


def test_gaps_are_grouped_by_subject_and_counted_by_kind(records, clock):
    records.gaps.add(GapKind.NO_DATA, "ana", "qual a garantia?")
    clock.advance(days=1)
    for conversation, subject in (
        ("ana", "Manta térmica"),
        ("bia", "manta termica!"),
        ("bia", "cal"),
    ):
        clock.advance(seconds=1)
        records.gaps.add(GapKind.NOT_CARRIED, conversation, f"tem {subject}", subject)
    top = records.gaps.top(GapKind.NOT_CARRIED)
    assert [(gap.subject, gap.count, gap.customers) for gap in top] == [
        ("manta termica!", 2, 2),
        ("cal", 1, 1),
    ]
    assert list(records.gaps.counts().values()) == [3, 1, 0, 0, 0]
    assert records.gaps.counts(clock.now - HOUR)[GapKind.NO_DATA] == 0


def test_tokens_add_up_by_day(records):
    monday, tuesday = date(2026, 3, 9), date(2026, 3, 10)
    for day, count in (monday, 5), (tuesday, 7), (tuesday, 4):
        records.tokens.add(day, count)
    assert (records.tokens.used(monday), records.tokens.used(date(2026, 3, 11))) == (5, 0)
    assert records.tokens.by_day(tuesday) == {tuesday: 11}
