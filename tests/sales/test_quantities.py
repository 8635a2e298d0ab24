from decimal import Decimal

import pytest

from sales.counting import Counting
from sales.lines import Conversion, LineStatus
from sales.picks import Holds, Picks
from tests.sales.shelves import chooser_of, fill

BRICK, ROLL, TILE = "TIJOLO 8 FUROS", "CABO FLEXIVEL 2,5MM AZUL 100M", "PISO CERAMICO 50X50"
SHOP = (f"{BRICK}; MIL; 900", f"{ROLL}; RL; 250", f"{TILE}; CX; 70", "BUCHA 8 C/1000; PCT; 60")


@pytest.mark.parametrize(
    ("row", "asked", "quantity"),
    [
        ("CIMENTO 50KG; SC", ("cimento", 3, "sacos"), 3),
        ("CIMENTO 50KG; ", ("cimento", 3), 3),
        ("CIMENTO 50KG; XPTO", ("cimento", 1), 1),
        ("CIMENTO 50KG; XPTO", ("cimento", 3), None),
        ("CIMENTO 50KG; XPTO", ("cimento", 3, "XPTO"), 3),
        ("CIMENTO 50KG; SC", ("cimento", "2.5"), None),
        ("CIMENTO 50KG; SC", ("cimento", 120, "kg"), None),
        ("CIMENTO CP II; KG", ("cimento", 3, "sacos"), None),
        ("AREIA MEDIA; M3", ("areia", "1.5", "metro"), "1.5"),
        (f"{BRICK}; MIL; 900", ("tijolo", 500), None),
        (f"{BRICK}; MIL; 900", ("tijolo", "0.5", "milheiro"), "0.5"),
        (f"{BRICK}; UN; 1", ("tijolo", "0.5", "milheiro"), 500),
        ("BUCHA 8 C/1000; PCT; 60", ("bucha 8", 50), None),
        ("BUCHA 8 C/1000; UN; 60", ("bucha 8", 50), None),
        ("BUCHA 8 C/1000; ; 60", ("bucha 8", 50), None),
        ("BUCHA 8; UN; 60", ("bucha 8", 50), None),
        ("BUCHA 8 C/1000; UN; 60", ("bucha 8", 2, "pacotes"), 2),
        ("BUCHA 8 C/1000; UN; 0.2", ("bucha 8", 50), 50),
        ("BUCHA 8 C/1000; UN; 0.2", ("bucha 8", 2, "pacotes"), None),
        ("JOELHO ESGOTO 40 C/50; UN; 2", ("joelho 40", 8), 8),
        ("JOELHO ESGOTO 40 C/50; UN; 95", ("joelho 40", 8), None),
        ("SACO DE ENTULHO C/10; PA; 21", ("saco de entulho", 20, "sacos"), None),
        ("REJUNTE CINZA 1KG; PCT", ("rejunte", 5, "kg"), 5),
        ("REJUNTE CINZA 1KG; KG", ("rejunte", 5), 5),
        ("REJUNTE CINZA 5KG; SC", ("rejunte", 5, "kg"), 1),
        ("REJUNTE CINZA 5KG; SC", ("rejunte", 7, "kg"), None),
        ("PREGO 17X21 1KG; KG", ("prego 17x21", 200), None),
        (f"{ROLL}; RL; 250", ("fio 2,5", 100, "m"), None),
        (f"{ROLL}; UN; 3", ("fio 2,5", 1, "rolo"), None),
        ("CAIXA DE LUZ 4X2; CX", ("caixa de luz", 12), 12),
        ("LUVA DE RASPA; UN", ("luva de raspa", 2, "pares"), 2),
        ("DOBRADICA 3 CARTELA C/3; CT", ("dobradiça 3", 2, "cartelas"), 2),
        ("DOBRADICA 3; CT", ("dobradiça 3", 2, "cartelas"), None),
        ("BUCHA 8 CAIXA C/500; CT; 9", ("bucha 8", 2, "caixas"), None),
        ("DOBRADICA 3; UN", ("dobradiça 3", 2, "pares"), None),
    ],
)
def test_a_quantity_is_counted_only_where_word_and_unit_agree(row, asked, quantity):
    filled = fill(chooser_of(row), *asked)
    assert filled.status is (LineStatus.PRICED if quantity else LineStatus.UNIT)
    assert filled.quantity == (quantity and Decimal(quantity))


def test_the_row_sold_in_the_customers_unit_is_preferred():
    shop = chooser_of(f"{ROLL}; RL; 250", "CABO FLEXIVEL 2,5MM AZUL; MT; 3")
    assert fill(shop, "fio 2,5", 30, "metros").product.unit == "MT"
    assert fill(shop, "fio 2,5", 1, "rolo").product.unit == "RL"
    assert fill(shop, "fio 2,5", 30, "metros", assumed_sku=ROLL).product.unit == "MT"


@pytest.mark.parametrize(
    ("asked", "quantity", "conversion"),
    [
        (("tijolo", 500), "0.5", Conversion(1000)),
        (("tijolo", 2, "milheiros"), 2, None),
        (("fio 2,5", 200, "metros"), 2, Conversion(100, "m")),
        (("fio 2,5", 120, "m"), 2, Conversion(100, "m", rounded_up=True)),
        (("fio 2,5", 2, "rolos"), 2, None),
        (("piso", 30, "m²"), 12, Conversion(Decimal("2.5"), "m²")),
        (("piso", 31, "metros"), 13, Conversion(Decimal("2.5"), "m²", rounded_up=True)),
        (("bucha 8", 50), 1, Conversion(1000, rounded_up=True)),
    ],
)
def test_what_the_owner_declared_converts_and_shows_its_working(asked, quantity, conversion):
    holds = {ROLL: (100, "m"), TILE: ("2.5", "m²"), "BUCHA 8 C/1000": (1000, "")}
    picks = Picks(holds={sku: Holds(Decimal(n), of) for sku, (n, of) in holds.items()})
    shop = chooser_of(*SHOP, counting=Counting(unit_holds={"mil": Decimal(1000)}), picks=picks)
    filled = fill(shop, *asked)
    assert (filled.quantity, filled.conversion) == (Decimal(quantity), conversion)


def test_a_shops_own_words_replace_the_tables():
    counting = Counting({"UN": ["fardo"], "CX": ["", "caixote"]})
    assert counting.is_counter("caixotes")
    assert not counting.is_counter("cimento")
    assert counting.counts("", "cx.")
    assert not counting.counts("", "UN")
    assert fill(chooser_of("BUCHA 8 C/100; CX; 20", counting=counting), "bucha 8", 3).quantity == 3
