import pytest

from tests.index.shelf import found, index_of

WHOLE = "TOMADA 10A STECK"


def cut_at(width, *names):
    """These names among enough others that the ERP's width shows."""
    others = (f"PARAFUSO {length} CABECA CHATA PHILLIPS ZINCADO" for length in range(20, 32))
    return index_of(*(name[:width] for name in (*names, *others)))


def test_a_last_word_is_completed_from_the_rows_of_its_noun():
    assert "TOMADA DUPLA 20A BRANCA ST" in found(
        cut_at(26, WHOLE, "TOMADA DUPLA 20A BRANCA STECK"), "tomada steck"
    )


@pytest.mark.parametrize(
    ("width", "names"),
    [
        (26, ("TOMADA DUPLA 20A BRANCA STECK", "TOMADA 20A STRAHL")),
        (30, ("TOMADA DUPLA 20A BRANCA ST",)),
    ],
)
def test_not_when_it_has_two_endings_or_was_not_cut(width, names):
    assert found(cut_at(width, WHOLE, *names), "tomada steck") == [WHOLE]


def test_a_word_of_the_trade_cut_short_starts_no_model_name():
    assert found(index_of("CABO BLIND 4X1", "PORTA BLINDOMAX"), "blindomax") == ["PORTA BLINDOMAX"]
