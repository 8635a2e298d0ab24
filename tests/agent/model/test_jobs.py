"""A model asks for an estimate or for a symptom's parts, and supplies neither figure nor part."""

import pytest

from agent.turns.turn import Outcome
from tests.agent.model.scripted import call

WALL = "quanto cimento vai num muro?"


def test_the_figures_of_an_estimate_are_the_customers(led):
    counter = led((WALL, call("estimate", products=["cimento"])), ("10 por 2", call("estimate")))
    assert "para 20 m²:\n• cimento: 60 kg" in counter.reply


@pytest.mark.parametrize("fields", [{"products": ["bloco de 14"]}, {"area": "20"}])
def test_a_model_cannot_add_to_a_job(led, fields):
    counter = led((WALL, call("estimate", fields)))
    assert counter.refusals
    assert counter.turn.quote == ()


def test_the_table_and_not_the_model_judges_a_danger(led):
    assert led(("a tomada derreteu", call("problem"))).turn.outcome is Outcome.HANDOFF
    assert led(("a geladeira não gela", call("problem"))).turn.outcome is Outcome.NO_DATA
