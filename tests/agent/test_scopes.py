"""A size or a kind that is said once for several goods."""

import pytest

from tests.agent.shop import quoted


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("8 joelho soldável e 4 tê, tudo de 25", {"joe25": 8, "te25": 4}),
        ("8 joelho soldável 4 tê tudo de 25", {"joe25": 8, "te25": 4}),
        ("8 joelho soldável\n4 tê\ntudo de 25", {"joe25": 8, "te25": 4}),
        ("tudo de 25: 8 joelho soldável e 4 tê", {"joe25": 8, "te25": 4}),
        ("de 25 me vê 8 joelho soldável e 4 tê. de 20 só 1 tê", {"joe25": 8, "te25": 4, "te20": 1}),
        ("3 tê de 20 e 8 joelho soldável, tudo de 25", {"te20": 3, "joe25": 8}),
        ("2 serrote e 4 tê, tudo de 25", {"serr1": 2, "te25": 4}),
        ("tudo bem? 2 serrote e 4 tê de 20", {"serr1": 2, "te20": 4}),
    ],
)
def test_a_scope_gives_its_size_to_the_goods_that_lack_one(customer, text, lines):
    turn = customer.says(text)
    assert (quoted(turn), "parcial" in turn.reply) == (lines, False)
