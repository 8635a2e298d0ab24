import tomllib
from decimal import Decimal

import pytest

from catalog.tables import DATA, split_list
from index.results import Order
from sales.customs import every_custom
from sales.lines import LineStatus
from sales.marks import read_mark
from sales.picks import Picks
from tests.sales.shelves import chooser_of, fill, line, names

GREY, OTHER_GREY = "CIMENTO CP II 50KG CAUE", "CIMENTO CP II 50KG VOTORAN"
SHOP = (
    "CIMENTO BRANCO 1KG; PCT; 6",
    "CIMENTO CP II 25KG CAUE; SC; 22",
    f"{GREY}; SC; 38",
    f"{OTHER_GREY}; SC; 41",
    "CIMENTO CP V ARI 40KG; SC; 36",
    "JOELHO 45 SOLDAVEL 25MM",
    "JOELHO 90 SOLDAVEL 25MM",
    "JOELHO 90 SOLDAVEL 20MM",
    "JOELHO 90 SOLDAVEL 50MM",
    "JOELHO 90 ESGOTO 50MM",
    "JOELHO 90 ESGOTO 100MM",
    "JOELHO AZUL BUCHA LATAO 32X3/4",
    "TUBO ESGOTO 100MM 6M; BR",
    "TUBO SOLDAVEL 25MM 6M; BR",
    "ELETRODUTO PVC RIGIDO 3/4 3M; BR",
    "CURVA 90 ELETRODUTO 3/4",
    "CURVA 90 SOLDAVEL 25MM",
    "LUVA SOLDAVEL 25MM; UN; 1; 0",
    "LUVA DE CORRER SOLDAVEL 25MM; UN; 14",
    "LUVA DE CORRER SOLDAVEL 32MM; UN; 19",
    "BROCA SDS PLUS 8MM",
    "BROCA VIDEA 8MM",
    "REJUNTE 1KG AMENDOA",
    "REJUNTE 1KG CINZA",
    "REJUNTE 1KG BEGE",
    "AREIA FINA LAVADA; M3",
    "AREIA MEDIA LAVADA; M3",
    "COLA BRANCA EXTRA 1KG",
    "COLA PVC 175G",
    "TINTA ACRILICA FOSCA AZUL 18L; UN; 200",
    "TINTA ACRILICA FOSCA BRANCO NEVE 18L; UN; 200",
    "TINTA ACRILICA FOSCA BRANCO NEVE 3,6L; UN; 60",
    "VERNIZ MARITIMO 900ML",
    "DISJUNTOR DIN 2P 20A",
    "DISJUNTOR DIN 1P 20A",
    "DISJUNTOR DIN 1P 32A",
    "DISJUNTOR DIN 3P 63A",
    "FITA ISOLANTE 19MMX20M",
    "VERGALHAO CA50 10MM 12M; BR",
    "MARRETA 2KG; UN; -",
)


@pytest.fixture(scope="module")
def shop():
    return chooser_of(*SHOP)


@pytest.mark.parametrize(
    ("asked", "chosen"),
    [
        (("cimento", 5, "sacos"), GREY),
        (("cimento branco", 1, "pacote"), "CIMENTO BRANCO 1KG"),
        (("cimento votoran",), OTHER_GREY),
        (("cimento de 25kg",), "CIMENTO CP II 25KG CAUE"),
        (("cotovelo de 25",), "JOELHO 90 SOLDAVEL 25MM"),
        (("joelho 45 de 25",), "JOELHO 45 SOLDAVEL 25MM"),
        (("broca 8",), "BROCA VIDEA 8MM"),
        (("broca sds 8",), "BROCA SDS PLUS 8MM"),
        (("areia", 2, "metros"), "AREIA MEDIA LAVADA"),
        (("tinta", 1, "lata"), "TINTA ACRILICA FOSCA BRANCO NEVE 18L"),
        (("tinta", 1, "galão"), "TINTA ACRILICA FOSCA BRANCO NEVE 3,6L"),
        (("disjuntor 20",), "DISJUNTOR DIN 1P 20A"),
        (("disjuntor bipolar 20",), "DISJUNTOR DIN 2P 20A"),
    ],
)
def test_a_line_gets_the_usual_row_for_its_words(shop, asked, chosen):
    filled = fill(shop, *asked)
    assert (filled.status, filled.product.description) == (LineStatus.PRICED, chosen)


def test_an_assumed_line_says_so_and_names_what_else_there_is(shop):
    filled = fill(shop, "cimento", 3)
    assert filled.assumed
    assert {"Votoran", "25 kg"} <= set(filled.alternatives)
    assert filled.total == Decimal("114.00")
    assert not fill(shop, "broca sds 8").assumed


@pytest.mark.parametrize(
    "asked",
    [
        ("rejunte preto 1kg",),
        ("areia reciclada", 1, "m³"),
        ("luva soldável 32",),
        ("joelho 32",),
        ("disjuntor 63",),
        ("verniz", 1, "galão"),
        ("broca 12",),
    ],
)
def test_another_product_is_offered_and_never_put_down(shop, asked):
    filled = fill(shop, *asked)
    assert filled.status in (LineStatus.DOUBT, LineStatus.NOT_FOUND)
    assert filled.product is None
    assert filled.options


def test_white_glue_is_no_structural_adhesive(shop):
    assert fill(shop, "adesivo estrutural epoxi 1kg").product is None


@pytest.mark.parametrize(
    ("row", "phrase"),
    [
        ("KIT CHAVES 6 PECAS", "kit pintura"),
        ("ADAPTADOR 3 SAIDAS 20A", "adaptador 20"),
        ("TINTA PISO CINZA 18L", "tinta cinza 18l"),
        ("ESPATULA ACO CABO PLASTICO 8CM", "espátula de plástico"),
    ],
)
def test_the_only_row_that_has_the_words_may_still_be_another_product(row, phrase):
    assert fill(chooser_of(row), phrase).product is None


def test_a_rows_first_diameter_is_taken_for_its_own():
    shop = chooser_of("DISCO CORTE 4.1/2X7", 'DISCO CORTE INOX FINO 7"')
    assert fill(shop, "disco de corte 7").product.sku == 'DISCO CORTE INOX FINO 7"'


def test_a_harmless_word_that_the_row_leaves_out_is_reported(shop):
    filled = fill(shop, "fita isolante preta")
    assert (filled.status, filled.unconfirmed) == (LineStatus.PRICED, ("preta",))


def test_an_idle_word_does_not_lead_to_an_unusual_row():
    shop = chooser_of("INTERRUPTOR SIMPLES + TOMADA 10A", "TOMADA 2P+T 10A C/PLACA")
    assert fill(shop, "tomada simples").product.description == "TOMADA 2P+T 10A C/PLACA"


@pytest.mark.parametrize(
    ("phrase", "values"), [("disjuntor", ("20 A", "32 A")), ("rejunte", ("bege", "cinza"))]
)
def test_what_matters_and_is_missing_is_asked(shop, phrase, values):
    filled = fill(shop, phrase)
    assert filled.status is LineStatus.CHOICE
    assert set(values) <= set(filled.alternatives)
    assert len(filled.options) == len(filled.alternatives)
    assert not filled.has_more


def test_a_question_about_many_sizes_names_the_commonest_first():
    sizes = (110, 85, 75, 60, 160, 140, 125, 200, 40, 20, 25)
    filled = fill(chooser_of(*(f"TUBO SOLDAVEL {size}MM 6M; BR" for size in sizes)), "cano")
    assert [row.description.split()[2] for row in filled.options] == ["25MM", "20MM", "40MM"]
    assert filled.alternatives[:3] == ("20 mm", "25 mm", "40 mm")
    assert (len(filled.alternatives), filled.has_more) == (8, True)


def test_a_size_word_does_not_say_which_glue():
    glues = chooser_of("COLA MADEIRA 100G", "COLA MADEIRA 1KG", "COLA CONTATO 75G")
    assert fill(glues, "cola pequena").status is LineStatus.CHOICE
    assert fill(glues, "cola madeira pequena").product.description == "COLA MADEIRA 100G"


def test_a_product_outside_the_table_is_asked_about_only_when_its_rows_differ_much():
    near = chooser_of("RATOEIRA 10CM; UN; 5", "RATOEIRA 15CM; UN; 8")
    far = chooser_of("RATOEIRA 10CM; UN; 5", "RATOEIRA 40CM; UN; 80")
    assert fill(near, "ratoeira").status is LineStatus.PRICED
    assert fill(far, "ratoeira").status is LineStatus.CHOICE


@pytest.mark.parametrize(
    ("neighbour", "phrase", "chosen"),
    [
        ("cano 100", "joelho 50", "JOELHO 90 ESGOTO 50MM"),
        ("cano 25", "joelho 50", "JOELHO 90 SOLDAVEL 50MM"),
        ("eletroduto 3/4", "curva 3/4", "CURVA 90 ELETRODUTO 3/4"),
        ("cano 25", "curva 3/4", "CURVA 90 SOLDAVEL 25MM"),
        ("cano 25", "cola", "COLA PVC 175G"),
        ("cano 25", "cola pequena", "COLA PVC 175G"),
    ],
)
def test_a_line_is_read_with_the_rest_of_its_list(shop, neighbour, phrase, chosen):
    assert shop.fill([line(neighbour), line(phrase)])[1].product.description == chosen


def test_alone_a_size_of_two_systems_is_a_question(shop):
    filled = fill(shop, "joelho 50")
    assert (filled.status, filled.alternatives) == (LineStatus.CHOICE, ("soldável", "esgoto"))


def test_a_sold_out_row_stays_and_its_substitute_is_only_offered(shop):
    filled = fill(shop, "luva soldável 25")
    assert filled.product.description == "LUVA SOLDAVEL 25MM"
    assert names(filled.options) == ["LUVA DE CORRER SOLDAVEL 25MM"]


def test_within_a_kind_stock_comes_first_and_then_sales():
    rows = ("TRENA 5M VONDER; UN; 9; 0; 90", "TRENA 5M IRWIN", "TRENA 5M STANLEY; UN; 9; 3; 40")
    assert fill(chooser_of(*rows), "trena").product.description == "TRENA 5M STANLEY"


def test_a_trade_equivalent_fills_a_line_only_without_an_exact_row(shop):
    filled = fill(shop, "ferro 3/8", 4, "barras")
    assert (filled.product.description, filled.equivalent) == ("VERGALHAO CA50 10MM 12M", True)
    both = chooser_of("JOELHO SOLDAVEL 3/4", "JOELHO SOLDAVEL 25MM")
    filled = fill(both, "joelho 25")
    assert (filled.product.description, filled.equivalent) == ("JOELHO SOLDAVEL 25MM", False)


@pytest.mark.parametrize(
    ("row", "phrase"),
    [
        ("JOELHO ROSCAVEL 3/4", "joelho 25"),
        ("JOELHO ESGOTO 1.1/2", "joelho 50 soldável"),
        ("JOELHO AZUL 3/4X1/2", "joelho azul 20x1/2"),
    ],
)
def test_an_equivalent_of_another_system_or_bore_is_not_one(row, phrase):
    assert fill(chooser_of(row), phrase).product is None


def test_named_comes_before_bought_which_comes_before_the_shops_pick():
    shop = chooser_of(*SHOP, picks=Picks({"Cimentos": OTHER_GREY}))
    quick = "CIMENTO CP V ARI 40KG"
    assert fill(shop, "cimento").product.sku == OTHER_GREY
    assert fill(shop, "cimento cp2").product.sku == OTHER_GREY
    assert fill(shop, "cimento", bought={quick}).product.sku == quick
    assert fill(shop, "cimento caue", bought={quick}).product.sku == GREY
    assert fill(shop, "cimento", bought={"CIMENTO BRANCO 1KG"}).product.sku == OTHER_GREY


def test_a_pick_teaches_new_words_but_never_another_size():
    picks = Picks({"pó de obra": GREY, "joelho 20": "JOELHO 90 SOLDAVEL 25MM", "broca 8": "gone"})
    shop = chooser_of(*SHOP, picks=picks)
    assert fill(shop, "po de obra").product.sku == GREY
    assert fill(shop, "joelho 20").product.sku == "JOELHO 90 SOLDAVEL 20MM"
    assert fill(shop, "broca 8").product.sku == "BROCA VIDEA 8MM"


def test_an_assumed_row_stays_while_it_fits(shop):
    assert fill(shop, "cimento", assumed_sku=OTHER_GREY).product.sku == OTHER_GREY
    assert fill(shop, "cimento caue", assumed_sku=OTHER_GREY).product.sku == GREY
    assert fill(shop, "cimento", assumed_sku=GREY, without=("cauê",)).product.sku == OTHER_GREY


def test_a_row_that_a_person_chose_is_kept_and_never_replaced(shop):
    kept = fill(shop, "cimento", sku=OTHER_GREY, order=Order.CHEAPEST, brand="Cauê")
    assert (kept.product.sku, kept.assumed) == (OTHER_GREY, False)
    gone = fill(shop, "cimento", sku="withdrawn")
    assert (gone.status, gone.product) == (LineStatus.NOT_FOUND, None)
    assert gone.options


def test_a_wish_for_a_price_or_a_maker_changes_neither_size_nor_kind(shop):
    assert fill(shop, "cimento", order=Order.CHEAPEST, assumed_sku=OTHER_GREY).product.sku == GREY
    assert fill(shop, "cimento", order=Order.DEAREST).product.sku == OTHER_GREY
    assert fill(shop, "cimento", brand="votoran", assumed_sku=GREY).product.sku == OTHER_GREY
    assert fill(shop, "cimento", brand="Tigre").product.sku == GREY


def test_nothing_within_the_budget_is_a_miss_with_the_nearest_rows(shop):
    filled = fill(shop, "cimento", budget=Decimal(5))
    assert filled.status is LineStatus.NOT_FOUND
    assert filled.options


def test_a_line_without_a_quantity_or_a_price_keeps_its_row_and_has_no_total(shop):
    stale = chooser_of(*SHOP, stale=True)
    waiting = [fill(shop, "cimento", None), fill(shop, "marreta"), fill(stale, "cimento")]
    assert [each.status.value for each in waiting] == ["quantity", "no_price", "no_price"]
    assert all(each.product and each.total is None for each in waiting)


@pytest.mark.parametrize("phrase", ["", "   ", "???", "zzzz 25", "de", "x" * 5000])
def test_words_that_name_nothing_are_not_found(shop, phrase):
    assert fill(shop, phrase).status is LineStatus.NOT_FOUND
    assert not shop.ranked(line(phrase))


def test_a_lookup_leads_with_the_usual_product_and_keeps_the_others(shop):
    found = names(shop.ranked(line("cimento", None)))
    assert (found[0], found[-1], len(found)) == (GREY, "CIMENTO BRANCO 1KG", 5)


def test_a_lookup_honours_exclusions_a_budget_and_an_order(shop):
    asked = line("cimento", None, without=("branco", "25kg"), budget=Decimal(40))
    assert names(shop.ranked(asked)) == [GREY, "CIMENTO CP V ARI 40KG"]
    assert shop.ranked(line("cimento", None, order=Order.DEAREST))[0].sku == OTHER_GREY


def test_the_trade_table_holds_only_fields_and_traits_that_are_read():
    text = (DATA / "sales/usual.toml").read_text(encoding="utf-8")
    explained = {
        word.strip("`.") for row in text.splitlines() if row[:1] == "#" for word in row.split()
    }
    entries = tomllib.loads(text)
    nouns = [noun for entry in entries.values() for noun in split_list(entry.get("nouns", ""))]
    assert len(nouns) == len(set(nouns))
    for name, entry in entries.items():
        assert entry.keys() <= explained, name
        assert entry.get("like", "any") in entries, name
        for field in ("never", "never_equivalent", "rare", "usual", "prefer", "common"):
            for trait in split_list(entry.get(field, "")):
                assert all(any(read_mark(each)) for each in trait.split("|")), (name, trait)
    assert all(all(custom.ask) for custom in every_custom())


@pytest.mark.parametrize(
    ("asked", "right", "other"),
    [
        (("areia", 3, "sacos"), "AREIA ENSACADA 20KG; SC", "AREIA MEDIA; M3"),
        (("fio 4mm", 2, "rolos"), "CABO FLEX 4MM RL 100M SIL; RL; 300", "CABO FLEX 4MM; MT; 4"),
        (("conduíte 1/2",), "ELETRODUTO CORRUGADO 20MM", "ELETRODUTO RIGIDO 1/2"),
        (("cal de pintura",), "CAL PINTURA C/FIXADOR 8KG", "CAL HIDRATADA 20KG"),
    ],
)
def test_a_line_passes_over_a_row_that_only_fits_its_words(asked, right, other):
    filled = fill(chooser_of(other, right), *asked)
    assert (filled.status, filled.product.sku) == (LineStatus.PRICED, right.split(";")[0])
