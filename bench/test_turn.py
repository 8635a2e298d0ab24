"""A turn's cost, as ratios within one run: `pytest bench/test_turn.py -s`."""

import random
from statistics import median

import pytest

from balcao.shop import DEMO, Shop
from bench.workload import milliseconds
from training.corpus import read_examples

# The searches are the least that any answer must do.
MOST_TIMES_THE_SEARCHES = 14
LINES = 50


@pytest.fixture(scope="module")
def assistant(tmp_path_factory):
    shop = Shop.open(DEMO, state=tmp_path_factory.mktemp("state"))
    shop.assistant.reply("warm", "2 sacos de cimento e 3 joelho 25")
    yield shop.assistant
    shop.close()


def test_a_fifty_line_list_costs_a_bounded_multiple_of_its_searches(assistant, capsys):
    examples = read_examples(sealed=True) + read_examples()
    goods = sorted({s.text for e in examples for s in e.spans if s.tag == "p"})
    chance, turns, searches = random.Random(0), [], []
    for number in range(15):
        names = chance.sample(goods, LINES)
        text = "\n".join(f"{chance.randint(3, 60)} {name}" for name in names)
        turns.append(milliseconds(assistant.reply, f"list-{number}", text))
        others = chance.sample(goods, LINES)
        searches.append(sum(milliseconds(assistant.index.search, name) for name in others))
    ratio = median(turns) / median(searches)
    with capsys.disabled():
        print(f"\n{LINES} new lines: {median(turns):.1f} ms, {ratio:.1f} times their searches")
    assert ratio < MOST_TIMES_THE_SEARCHES
