import pytest

from agent.turns.turn import Outcome
from guardrails.problems import entries
from sales.shortlist import exact_matches


@pytest.fixture
def customer(visit, demo_index):
    return visit(demo_index)


@pytest.mark.parametrize("table", ["symptoms", "lay_names"])
def test_every_part_in_the_tables_finds_rows_in_the_demo_shop(demo_index, table):
    parts = {part for entry in entries(table) for part in entry.parts}
    found = {part: exact_matches(demo_index, part) for part in parts}
    assert all(entry.parts for entry in entries(table))
    assert [part for part, its in found.items() if its.unconfirmed or not its.rows] == []


@pytest.mark.parametrize("table", ["symptoms", "lay_names", "dangers"])
def test_every_set_of_words_exists(table):
    groups = (group for entry in entries(table) for group in (*entry.groups, entry.unless))
    assert [word for group in groups for word in group if "@" in word] == []


@pytest.mark.parametrize(
    ("message", "word", "caveat"),
    [
        ("a descarga não para", "mecanismo", "não sei a causa"),
        ("torneira pingando", "reparo", "não sei a causa"),
        ("meu chuveiro parou de esquentar", "resist", "não sei a causa"),
        ("tem aquele negócio de medir que enrola?", "trena", "Se não for isso"),
        ("quero a pecinha sanfonada que vai embaixo da pia", "sifão", "Se não for isso"),
    ],
)
def test_a_symptom_or_a_description_shows_rows_and_claims_no_fit(
    customer, demo_index, message, word, caveat
):
    turn = customer.says(message)
    assert word in demo_index.product(turn.shown[0]).name.lower()
    assert len(turn.shown) <= 8
    assert caveat in turn.reply


def test_a_row_that_was_shown_can_be_ordered(customer):
    shown = customer.says("a descarga não para").shown
    assert [line.sku for line in customer.says("o 3", "quero 2").quote] == [shown[2]]


@pytest.mark.parametrize(
    "message",
    [
        "tô sentindo cheiro de gás na cozinha",
        "o chuveiro tá dando choque",
        "a tomada derreteu",
        "apareceu uma trinca na viga",
    ],
)
def test_a_danger_goes_to_a_person_with_no_product(customer, message):
    turn = customer.says(message)
    assert (turn.outcome, turn.shown) == (Outcome.HANDOFF, ())
    assert "193" in turn.reply


@pytest.mark.parametrize(
    "message",
    [
        "minha torneira tá pingando, tem vedante?",
        "tem sela trinca?",
        "a pia entupiu, tem desentupidor de 40 metros?",
        "quanto que tá saindo hoje aí a fita asfáltica, que o teto pinga",
        "tem máquina de solda?",
    ],
)
def test_a_message_that_names_its_product_stays_a_lookup(customer, message):
    assert customer.says(message).tools == ("search",)


def test_a_lookup_beside_a_danger_gets_its_rows_and_a_warning(customer):
    turn = customer.says("o chuveiro tá dando choque, quanto custa a resistência?")
    assert turn.shown
    assert "perigoso" in turn.reply


def test_a_fault_in_a_purchase_stays_a_complaint(customer):
    turn = customer.says("comprei uma torneira aí e já tá pingando")
    assert (turn.outcome, turn.shown) == (Outcome.HANDOFF, ())
    assert "Sinto muito" in turn.reply


def test_a_shop_without_the_parts_offers_a_person(visit):
    turn = visit().says("deu cupim no armário")
    assert (turn.outcome, turn.shown) == (Outcome.NO_DATA, ())
