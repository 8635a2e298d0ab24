from decimal import Decimal

import pytest

from balcao import Balcao, BalcaoError


def test_search_returns_exact_prices_and_records_nothing(folder):
    with Balcao("produtos.csv", state="kept") as shop:
        matches = shop.search("joelho 50")
    assert matches.total == 1
    assert (matches.hits[0].price, matches.hits[0].stock) == (Decimal("4.90"), 0)
    assert not (folder / "kept").exists()


def test_a_conversation_goes_on_after_the_shop_is_opened_again(folder):
    with Balcao("produtos.csv") as shop:
        assert shop.ask("tem joelho de 40?", conversation="a").shown == ("071",)
    with Balcao("produtos.csv") as shop:
        assert shop.ask("e de 50?", conversation="a").shown == ("072",)
        assert shop.ask("e de 50?", conversation="b").shown != ("072",)


def test_one_error_type_carries_every_cause(folder):
    with pytest.raises(BalcaoError, match=r"absent\.csv: no such file"):
        Balcao("absent.csv")
    with pytest.raises(BalcaoError, match=r"has no balcao\.toml"):
        Balcao(shop=folder)
