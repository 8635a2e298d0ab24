"""Each way in which an export goes wrong, met at a start."""

import json
from datetime import date, timedelta

import pytest

from balcao.shop import Shop
from catalog.reading.faults import CatalogError, IncompleteFileError
from catalog.sources.feed import Acceptance, ChangedSinceError
from catalog.sources.memory import Memory
from tests.sources.conftest import COST, ROWS, export_text, repriced, with_first

FAULTS = {
    "divided by 100": (repriced("0.01"), "prices"),
    "times 100": (repriced(100), "prices"),
    "cost as price": (repriced("0.85"), "prices"),
    "price and stock swapped": ([r._replace(price=r.stock, stock=r.price) for r in ROWS], "prices"),
    "code and name swapped": (
        [r._replace(sku=r.description, description=r.sku) for r in ROWS],
        "other_codes",
    ),
    "names slid down": (
        [r._replace(description=ROWS[at - 1].description) for at, r in enumerate(ROWS)],
        "names",
    ),
    "other units": ([r._replace(unit="CX") for r in ROWS], "units"),
    "no stock": ([r._replace(stock=0) for r in ROWS], "no_stock"),
    "no prices": (repriced(0), "fewer_prices"),
    "half the rows": (ROWS[:20], "fewer_products"),
    "cut in the last cell": (
        export_text(ROWS).replace(";estoque;custo", "").replace(f";5;{COST}", "")[:-5],
        "no_stock cut",
    ),
}


def reasons(review):
    return " ".join(objection.reason for objection in review.held)


def first_price(review):
    return review.export.rows[0].price


@pytest.mark.parametrize("fault", FAULTS)
def test_a_wrong_export_is_held_at_every_start_until_a_good_one_comes(running, fault):
    rows, reason = FAULTS[fault]
    for review in running.start(rows), running.start():
        assert (reasons(review), list(review.export.rows)) == (reason, ROWS)
        assert all(objection.examples for objection in review.held)
    mended = running.start(repriced("1.04"))
    assert (mended.held, mended.unconfirmed, first_price(mended)) == ((), (), 52)


@pytest.mark.parametrize("fault", FAULTS)
def test_what_a_person_accepts_is_the_new_normal(running, fault):
    offered = running.start(FAULTS[fault][0]).offered
    running.feed.review(Acceptance(offered))
    review = running.start()
    assert (review.held, review.export.version) == ((), offered)


@pytest.mark.parametrize(
    "rows",
    [
        repriced("1.08"),
        repriced("0.95"),
        repriced("1.6", ROWS[:6]) + ROWS[6:],
        [*ROWS[3:], ROWS[0]._replace(sku="900")],
        [row._replace(stock=0) for row in ROWS[:12]] + ROWS[12:],
        [r._replace(sku=str(int(r.sku)), unit="un.") for r in ROWS],
        [r._replace(description=f"ACME {r.description.title()}") for r in ROWS],
    ],
    ids=["rise", "sale", "one supplier", "turnover", "sold out", "saved by Excel", "reworded"],
)
def test_ordinary_changes_pass(running, rows):
    review = running.start(rows)
    assert (review.held, review.unconfirmed, list(review.export.rows)) == ((), (), rows)


def test_an_older_export_is_held_and_a_wrong_clock_blocks_no_later_one(running):
    assert reasons(running.start(repriced("0.97"), days_old=200)) == "older"
    assert not running.start(repriced("1.01"), days_old=-200).held
    assert not running.start(repriced("1.02")).held


def test_small_cuts_do_not_add_up_unseen(running):
    assert not running.start(ROWS[:30]).held
    assert running.start(ROWS[:23]).hold == "23 products, down from 40"


def test_max_shrink_sets_the_limit(running):
    running.configure('file = "produtos.csv"\n[serve]\nmax_shrink = 0.1')
    assert reasons(running.start(ROWS[:30])) == "fewer_products"


def test_the_best_size_is_forgotten_after_a_month():
    day = date(2027, 1, 1)
    memory = Memory().following((), ROWS, day).following(ROWS, ROWS[:30], day + timedelta(1))
    assert [memory.best(ROWS[:30], day + timedelta(n)).products for n in (30, 31)] == [40, 30]


@pytest.mark.parametrize("change", [{"price": 0.5}, {"price": 150}, {"unit": "CX"}])
def test_one_row_that_jumps_has_no_price_until_it_is_accepted(running, change):
    rows = with_first(**change)
    for review in running.start(rows), running.start(), running.start(rows[:-1]):
        assert [row.price for row in review.export.rows[:2]] == [None, 60]
        assert (review.held, review.unconfirmed[0].before) == ((), ROWS[0])
    running.feed.review(Acceptance())
    assert first_price(running.start()) == rows[0].price


def test_a_mended_row_needs_no_acceptance(running):
    running.start(with_first(price=5000))
    assert first_price(running.start(with_first(price=52))) == 52


@pytest.mark.parametrize("between", [ROWS[1:], with_first(price=None)], ids=["absent", "unpriced"])
def test_a_jump_is_noticed_across_a_gap_and_lost_zeros(running, between):
    running.start(between)
    assert first_price(running.start(with_first(sku="0", price=5000))) is None


def test_accepting_fewer_rows_does_not_vouch_for_a_jump(running):
    running.start(with_first(ROWS[:20], price=5000))
    review = running.feed.review(Acceptance())
    assert (len(review.export.rows), first_price(review)) == (20, None)


def test_only_the_export_that_was_shown_can_be_accepted(running):
    shown = running.start(ROWS[:20]).offered
    running.write(repriced("0.01"))
    with pytest.raises(ChangedSinceError):
        running.feed.review(Acceptance(shown))
    assert first_price(running.start()) == 50


@pytest.mark.parametrize("text", ["", export_text(ROWS)[:-20]], ids=["empty", "half written"])
def test_an_unreadable_export_leaves_the_last_good_one_or_else_an_error(place, text):
    with pytest.raises(IncompleteFileError):
        place.start(text)
    place.start(ROWS)
    review = place.start(text)
    assert (list(review.export.rows), type(review.error)) == (ROWS, IncompleteFileError)


def test_a_code_blocked_later_leaves_the_last_good_catalogue_too(running):
    running.configure('file = "produtos.csv"\nblocked = [1]')
    assert "001" not in [row.sku for row in running.start("").export.rows]


def test_another_file_name_is_compared_with_the_same_past(running):
    running.write(repriced(100))
    running.export.rename("novo.csv")
    running.configure('file = "novo.csv"')
    assert reasons(running.start()) == "prices"


def test_other_files_and_state_folders_have_a_past_of_their_own(running):
    other = running.folder / "outro.csv"
    other.write_text(export_text(repriced(100)))
    assert first_price(Shop.open(catalog=other).review) == 5000
    assert (running.start().held, first_price(running.start())) == ((), 50)
    running.write(repriced(100))
    assert first_price(Shop.open(state=running.folder / "elsewhere").review) == 5000


def test_a_damaged_copy_is_not_a_way_past_the_gate(running):
    [copy] = running.folder.rglob("last-good.jsonl")
    copy.write_bytes(copy.read_bytes()[:50])
    with pytest.raises(CatalogError, match="sync --accept"):
        running.start(repriced(100))
    running.run("sync", "--accept")
    assert first_price(running.start()) == 5000


def test_an_unchanged_export_writes_nothing_and_no_cost_is_kept(running):
    before = running.feed.stamps()
    assert running.start().stamps == before
    assert "MARTELO" in running.stored() and COST not in running.stored()


def test_the_command_line_answers_from_the_last_good_catalogue_until_accepted(running, caplog):
    running.write(repriced("0.01"))
    assert "R$ 50,00" in running.run("ask", "martelo mod0").stdout.replace("\xa0", " ")
    assert "is held: 40 of 40 prices moved far" in caplog.text
    assert "held" in running.run("doctor", "--offline", status=1).stdout
    report = running.run("sync", status=1).stdout
    assert "code 000, MARTELO MOD0: 50.00 UN, stock 5 -> 0.50 UN" in report
    running.run("sync", "--accept")
    assert json.loads(running.run("catalog", "--json").stdout.split("\n")[0])["price"] == "0.50"


def test_the_command_line_confirms_one_row(running):
    running.write(repriced(10, ROWS[:2]) + ROWS[2:])
    assert "not waiting" in running.run("sync", "--confirm", "005", status=1).stderr
    said = running.run("sync", "--confirm", "001", "--json").stdout
    assert json.loads(said)["unconfirmed"] == ["000"]
