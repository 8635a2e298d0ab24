from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from index.results import Order
from sales.lines import LineStatus
from sales.picks import Picks
from tests.sales.shelves import chooser_of, fill, line

NOUNS = ("JOELHO 90 SOLDAVEL", "LUVA SOLDAVEL", "BROCA VIDEA", "CADEADO LATAO")
SIZES = (20, 25, 32, 40, 50)
ROWS = {
    f"{noun} {size}MM {brand}": size
    for at, noun in enumerate(NOUNS)
    for size in SIZES[:at] + SIZES[at + 1 :]
    for brand in ("TIGRE", "KRONA")
}
SHELF = [f"{name}; UN; {5 + at % 7}; {at % 3}; {at % 5}" for at, name in enumerate(ROWS)]
PACKS = [
    (f"{noun} C/{count}", unit, count)
    for noun in ("BUCHA 8", "PARAFUSO 4X40", "ARRUELA 1/4", "ESPACADOR 2MM", "REBITE 4")
    for unit in ("UN", "PC", "", "PT", "PCT", "CX", "SC", "PA", "CT", "XX")
    for count in (100, 1000)
]
CODES = st.sampled_from(list(ROWS))


@settings(max_examples=200)
@given(
    st.sampled_from(NOUNS),
    st.sampled_from(SIZES),
    st.sampled_from(list(Order)),
    st.sampled_from(["", "Tigre"]),
    CODES,
    CODES,
    st.sets(CODES, max_size=6),
)
def test_nothing_leads_a_line_to_another_size(noun, size, order, brand, picked, assumed, bought):
    word = noun.split()[0].lower()
    shop = chooser_of(*SHELF, picks=Picks({word: picked, f"{word} {size}": picked}))
    asked = line(f"{word} {size}", 2, order=order, brand=brand, assumed_sku=assumed)
    filled = shop.fill([line("cano 25"), asked], bought)[1]
    assert bool(filled.product) == (f"{noun} {size}MM TIGRE" in ROWS)
    assert {ROWS[each.sku] for each in (filled.product, *shop.ranked(asked)) if each} <= {size}


@settings(max_examples=60)
@given(st.sampled_from(PACKS), st.integers(2, 5000), st.sampled_from(["", "unidades", "peças"]))
def test_pieces_are_never_multiplied_by_a_packs_price(pack, pieces, word):
    name, unit, count = pack
    shop = chooser_of(f"{name}; {unit}; {count * Decimal('0.05')}")
    assert fill(shop, name.split(" C/")[0].lower(), pieces, word).status is LineStatus.UNIT
