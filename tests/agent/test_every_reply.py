"""No turn ends in the fixed sentence, whatever the catalogue or the message."""

import random
import re
from contextlib import closing
from pathlib import Path

import pytest

from agent.reading.pieces import spellings
from balcao.shop import Shop
from catalog.tables import DATA
from tests.agent.shop import blocked_drafts, build_index

SHARED = Path(__file__).resolve().parents[3] / "shared" / "catalogs"
CATALOGUES = ["hardware", "merchant", "electrical", "paint", "fasteners", "sinapi"]
VISITS = 8


def visit_about(first, second):
    head, *rest = first.name.lower().split()
    return [
        f"tem {head}?",
        "qual o mais barato",
        "mais",
        f"quanto tá {head} {' '.join(rest[:2])}",
        "qual a marca?",
        f"tem {head} de 37mm?",
        f"3 {first.name}\n50 metros de {second.name}\n2 {second.name.split()[0]}",
        "a primeira",
    ]


@pytest.mark.parametrize("name", ["demo", *CATALOGUES])
def test_every_built_in_reply_passes_the_check(name, tmp_path):
    catalog = None if name == "demo" else SHARED / f"{name}.csv"
    if catalog and not catalog.exists():
        pytest.skip("the evaluation catalogues are not beside the checkout")
    with closing(Shop.open(catalog=catalog, state=tmp_path)) as shop:
        assistant, choose = shop.assistant, random.Random(name).choice
        products = assistant.index.catalog.products
        for number in range(VISITS):
            for text in visit_about(choose(products), choose(products)):
                turn = assistant.reply(str(number), text)
                assert blocked_drafts(assistant, turn) == [], text


def fuzz_vocabulary():
    """Words of the corpus, so that random messages reach every tool and not only misses."""
    cues = re.findall(r"[a-z]{2,}", (DATA / "reader/corpus/pt-d.tsv").read_text("utf-8"))
    names = [word for row in build_index().catalog.products for word in row.name.lower().split()]
    figures = ["0", "1", "2", "25", "3/4", "2,5", "1e9", "9" * 30, "10%", "R$ 5", "4x2", "50m"]
    marks = ["?", ",", "\n", "(", '"', "+", "-", "é", "😀", "\x00", "\ud800", "{x}", "e", "de", "o"]
    return [cues, names, names, figures, marks, sorted(spellings())]


@pytest.mark.parametrize("seed", range(4))
def test_no_message_breaks_the_turn(customer, seed):
    chance, pools = random.Random(seed), fuzz_vocabulary()
    assistant = customer.assistant
    for number in range(60):
        turn = assistant.reply(
            str(number), chance.choice(["2 serrote e 1 martelo", "tem joelho?", "oi"])
        )
        for _ in range(3):
            said = (chance.choice(chance.choice(pools)) for _ in range(chance.randint(1, 9)))
            text = " ".join(said)
            was_idle = turn.outcome in ("smalltalk", "out_of_scope")
            turn = assistant.reply(str(number), text)
            assert blocked_drafts(assistant, turn) == [], text
            assert turn.reply or turn.outcome == "handoff" or was_idle
            assert all(line.quantity > 0 for line in turn.quote)
