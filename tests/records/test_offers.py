import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from records.database import RecordsError
from records.offers import Filter
from tests.records.samples import GLUE, HOUR, PIPE, QUOTE, offer


def test_an_offer_comes_back_exactly_as_shown(records, clock):
    saved = records.offers.append(offer(quote=QUOTE, catalog_version="v1", extra={"a": [1]}))
    assert records.offers.get(saved.ref) == saved
    assert saved.at == clock.now
    assert str(records.offers.get(saved.ref).products[0].price) == "21.9050"


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(), st.text())
def test_any_text_is_kept_exactly(records, question, text):
    saved = records.offers.append(offer(question=question, text=text))
    assert records.offers.get(saved.ref) == saved
    assert records.verify().ok


def test_half_an_emoji_does_not_stop_the_record(records):
    saved = records.offers.append(offer("a\ud83d", "oi \ud83d", extra={"says": "\ud83d"}))
    assert records.offers.get(saved.ref).question == "oi ?"
    assert records.verify().ok


def test_a_reference_is_short_and_is_read_however_it_is_typed(records):
    ref = records.offers.append(offer()).ref
    assert re.fullmatch("[^AEIOU0-9]{6}", ref)
    for typed in (ref.lower(), f"Ref. {ref}", f" {ref[:3]}-{ref[3:]} ", f"referência {ref}"):
        assert records.offers.get(typed).ref == ref
    assert records.offers.get("") is None


def test_a_reference_in_use_is_not_handed_out(records, monkeypatch):
    records.offers.append(offer(ref="BBBBBB"))
    letters = iter(["000000", "111111", "111111", "222222"])
    monkeypatch.setattr("secrets.token_hex", lambda _: next(letters))
    assert [records.offers.new_ref(), records.offers.new_ref()] == ["CCCCCC", "DDDDDD"]


def test_a_message_has_one_answer(records):
    saved = records.offers.append(offer(), ["m1", "m2"])
    assert records.offers.answering(["m2"]) == saved
    assert records.offers.answering(["m3"]) is None
    with pytest.raises(RecordsError):
        records.offers.append(offer(), ["m2", "m3"])
    assert records.offers.answering(["m3"]) is None


def test_filters(records, clock):
    first = records.offers.append(offer("ana"))
    clock.advance(days=1)
    second = records.offers.append(offer("bia", products=(), quote=QUOTE))

    def found(**conditions):
        return records.offers.find(Filter(**conditions))

    assert found() == [second, first]
    assert list(records.offers.every(Filter())) == [first, second]
    assert found(conversations=["ana"]) == found(product=PIPE.sku) == [first]
    assert found(product="SOLDAVEL tubo") == found(until=clock.now) == [first]
    assert found(product=GLUE.sku) == found(since=clock.now - HOUR) == [second]
    assert found(product="%") == found(product="") == found(conversations=[]) == []
    assert found(product=PIPE.sku, conversations=["bia"]) == []
