import pytest

from sales.lines import LineStatus
from sales.outliers import absurd_prices
from tests.sales.shelves import catalog_of, chooser_of, fill

SLIP = "PISTOLA APLICADORA REFORCADA"
GUNS = (f"{SLIP}; UN; 189990", "PISTOLA P/SILICONE ABERTA; PC; 32")


def test_an_absurd_price_is_never_stated_and_is_reported_with_its_sibling():
    shop = chooser_of(*GUNS)
    filled = fill(shop, "pistola reforçada")
    assert (filled.status, shop.absurd(filled.product)) == (LineStatus.NO_PRICE, True)
    assert fill(shop, "pistola").product.price == 32
    [found] = absurd_prices(catalog_of(*GUNS))
    assert (found.product.sku, found.beside.price) == (SLIP, 32)


def test_a_price_far_below_its_siblings_is_absurd_too():
    rows = ("TRENA ACO 3M; UN; 12", "TRENA ACO 5M; UN; 0.18", "TRENA ACO 8M; UN; 31")
    assert [each.product.sku for each in absurd_prices(catalog_of(*rows))] == ["TRENA ACO 5M"]


@pytest.mark.parametrize(
    "rows",
    [
        ("BUCHA NYLON 8; UN; 0.2", "BUCHA NYLON 8 C/500; UN; 70"),
        ("CABO FLEXIVEL 4MM; UN; 4", "CABO FLEXIVEL 4MM AZUL; RL; 380"),
        ("JOELHO SOLD 20MM; UN; 0.7", "JOELHO SOLD 60MM; UN; 25", "JOELHO SOLD 110MM; UN; 210"),
        ("CAIXA DE LUZ 4X2; UN; 2", "CAIXA D AGUA 2000L; UN; 1300"),
    ],
)
def test_packs_units_sizes_and_namesakes_explain_a_wide_gap(rows):
    assert absurd_prices(catalog_of(*rows)) == []
