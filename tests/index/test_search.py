from decimal import Decimal

import pytest

from catalog.product import Kind, Row
from index.results import Order, Reason
from index.synonym_file import Synonym
from tests.index.shelf import found, index_of, shipped

# The query, the one row that it must find, and rows that it must not.
ONLY = [
    ("caixa d'água 1000 L", "CX DAGUA 1.000LT", "CX DAGUA 2000L", "TAMPA P/CAIXA D AGUA 1000L"),
    ("arruela 3/16", "ARRUELA 3/16", "ARRUELA 5/16", "ARRUELA 13/16"),
    ("broca 5mm", "BROCA 5,0MM", "BROCA 2,5MM", "BROCA 5,5MM", "BROCA 5/16"),
    ("niple 1/2", 'NIPLE 1/2"', "NIPLE 1.1/2", "NIPLE 11/2", "NIPLE 2 1/2"),
    ("haste 2.4 m", "HASTE 5/8X2,40M", "HASTE 5/8X2,00M"),
    ("vedarosca", "VEDA ROSCA 18X10", "VEDA CALHA"),
    ("veda rosca", "VEDAROSCA 18X10", "VEDA CALHA"),
    ("argamassa AC-III", "ARGAMASSA AC3", "ARGAMASSA ACII", "ARGAMASSA"),
    ("conexões", "CONEXAO RAPIDA", "CONECTOR"),
    ("lixa", "LIXA 100", "SACO LIXO"),
    ("broca 1 polegada", 'BROCA CHATA 1"', "BROCA CHATA 25,4MM", "BROCA 1MM"),
    ("joelho 90mm", "JOELHO 90MM", "JOELHO 50X90", "JOELHO 90 GRAUS 40MM"),
    ("abraçadeira 100mm", "ABRAC 2,5X100", "ABRAC 2,5X200 C/100"),
    ("telha 2,44 x 1,10", "TELHA 244X110X5MM", "TELHA 244X50X4MM", "TELHA 1,83X1,10"),
    ("caixa 4x4", "CAIXA LUZ 4X4", "CAIXA LUZ 4X2"),
    ("parafuso 6x10", "PARAFUSO M6X10", "PARAFUSO M10X6"),
    ("fio de 4", "FIO FLEX 4MM2", "FIO PP 4X1,5MM2"),
    ("fio 2,5 mm", "FIO 2,5MM2", "FIO 25MM2"),
    ("chuveiro 110", "CHUVEIRO 5500X127", "CHUVEIRO 5500X220"),
    ("refletor 220v", "REFLETOR 100-240V", "REFLETOR 127V"),
    ("bomba de 2 cavalos", "BOMBA 4 EST 2CV", "BOMBA 2 EST 4CV"),
    ("disjuntor bipolar 20", "DISJ 2P 20A", "DISJ 1P 20A", "DISJ 2P 25A"),
    ("trincha dois e meio", "TRINCHA 2.1/2", "TRINCHA 2"),
    ("tê de 25", "TE SOLD 25MM", "TE SOLD 32X25MM"),
    ("joelho 25 sem rosca", "JOELHO 25MM", "JOELHO C/ROSCA 25MM"),
    ("porta", "PORTA LISA 80CM", "PORTA CADEADO 3"),
    ("esmalte", "TINTA ESMALTE 900ML", "REMOVEDOR ESMALTE"),
    ("saco de gesso", "GESSO 40KG", "SACO ENTULHO"),
    ("esmalte branco", "ESMALTE BRANCO", "ESMALTE BR PRETO"),
    ("esmerilhadeira", "ESMERILH ANG 800W", "DISCO P/ESMERILH"),
    ("grampeador 4 a 8mm", "GRAMPEADOR 4-8MM", "GRAMPEADOR 4-14MM"),
    ("lâmpada amarela", "LAMPADA 3000K", "LAMPADA 6500K"),
    ("óculos de proteção", "OCULOS FUME", "LUVA PROTECAO"),
    ("bucha 6 c/100", "BUCHA 6 C/100", "BUCHA 6 C/500"),
    ("bucha 8", "BUCHA S-08", "BUCHA S10"),
    ("luva de raspa", "LUV RASPA CANO CURTO", "LUVA 25"),
    ("extensão de 5", "ESTENSAO 5M", "EXTENSAO 3M"),
    ("lâmpada", "LAMPAA 9W", "LAMINA"),
    ("serrote tramontina", "SERROTE 18 TRAMONTIN", "SERROTE 18"),
    ("disjuntor 63a", "DISJ C63", "DISJ ABC-C6-3"),
    ("areia de aterrar", "AREIA P/ATERRO", "AREIA FINA"),
    ("fita 5 m", "FITA 19X5M", "FITA 5 CORES 18X10M"),
    ("cimento cp2", "CIMENTO CPIIZ32", "CIMENTO CPIII"),
    ("chapa", "CH DRYWALL 12,5MM", "CH COMBINADA 10MM"),
    ("tarjeta", "TARGETA 3", "TRINCHA 3"),
    ("inchada", "ENXADA 2,5", "ESCADA"),
    ("dobradissa", "DOBRADICA 3", "FECHADURA"),
    ("martleo", "MARTELO 27", "MARRETA"),
    ("lâmpada 30w", "LAMP BULBO 30", "LAMP PAR 30 75W"),
    ("fio de 4", "FIO FLEX 4MM2", "FIO CLASSE 4 OU 5 SECAO 10MM2"),
    ("tomada 10a", "TOMADA 10 OU 20A", "TOMADA LINHA 10 BR 20A"),
    ("luva 50 x 40", "LUVA RED 50 40MM", "LUVA 50MM"),
    ("rolo 23 cm", "ROLO LA 10MM 23", "ROLO LA 15CM 23"),
    ("parafuso 8,8 mm", "PARAFUSO 8,8X40", "PARAFUSO 8.8 M10X40"),
    ("porca de 2 polegadas", "PORCA UNC 2", "PORCA M2"),
    ("esguicho 3/4", "ESGUICHO 3/4 PC", "ESGUICHO 1/2 PC"),
    ("rebolo 6 polegadas", "REBOLO 6 FURO12MM", "REBOLO 8 FURO12MM"),
    ("serrote 9 1/2", "SERROTE 9. 1/2", "SERROTE 9"),
    ("serra circular 36 dentes", "SERRA CIRC 10X36X30", "SERRA CIRC 10X60X30"),
    ("vitrô 60x60", "VITRO A60X60L", "VITRO A80X80L"),
    ("contrapino 1/4 x 3 polegadas", "CONTRA PINO 1/4 X 3", "CONTRA PINO 1/4 X 2"),
    ("rolamento z-62", "ROLAMENTO Z - 62", "ROLAMENTO Z - 63"),
    ("três joelhos de 32", "JOELHO 32MM", "JOELHO 25MM"),
    ("tinta verde folha", "TINTA VERDE FOLHA", "TINTA VERDE NILO"),
    ("toque fosco", "TOQUE FOSCO 18L", "TINTA FOSCO 18L"),
    ("massa", "MASSA CORRIDA", "FOLHA DE LIXA MASSA 120"),
    ("ralo", "GRELHA / RALO 10CM", "GRELHA P/RALO 10CM"),
    ("soquete 17mm", "SOQUETE 17MM", "JOGO SOQUETE 8 A 32MM"),
    ("vergalhão 5/16", "FERRO 5/16 12M", "FERRO CHATO 5/16", "LIXA FERRO 5/16"),
    ("lixa 50", "LIXA G50", "LIXA G80 PCT 50 LIXAS"),
    ("lâmpada par 20", "LAMP PAR 20 50W", "LAMP PAR 30 75W"),
    ("trincha de 3", "TRINCHA 3", 'TRINCHA 1" 395/3'),
    ("resistência 3065", "RESIST 3065 6800W", "RESIST 3055 6800W"),
    ("conduíte de 50", "CONDUITE 50MM 25M", "CONDUITE 20MM 50M"),
    ("extensão 3 m", "EXTENSAO 2X0,75X3M", "EXTENSAO 3X0,75X5M"),
    ("mangueira 2 m", "MANGUEIRA 1/2 2M", "MANGUEIRA 1/2X2,0 R/50M"),
    ("ducha 4 temperaturas", "DUCHA 4T 6800W", "DUCHA 3T 5400W"),
    ("terminal 2 furos", "TERMINAL 50MM 2F", "TERMINAL 50MM 1F"),
    ("parafuso de bacia 8", "PARAF P/BACIA B08", "PARAF P/BACIA B10"),
    ("cadeado de 45", "CADEADO CR45", "CADEADO CR40"),
    ("cadeado cr45", "CADEADO CR45", "CADEADO 45MM"),
    ("esmalte base a", "ESMALTE BASE A 3,2L", "ESMALTE BASE B 3,2L", "ESMALTE BASE A OLEO"),
    ("cola", "COLA BRANCA", "FRISOLA DE PAPEL COL INFANTIL"),
    ("fexo", "FECHO REDONDO", "FIXO 10", "FIXO 12"),
    ("chave alen", "CHAVE ALLEN 5MM", "CHAVE FENDA"),
    ("broca 3/16", "BROCA 3\\16", "BROCA 3MM"),
    ("luva 3/4", "LUVA ROSCAVEL3/4", "LUVA ROSCAVEL1/2"),
    ("esmalte 3,6 litros", "ESMALTE AZUL 3600", "ESMALTE AZUL 900"),
    ("esguicho", "ZUMBRA ESGUINCHO 1/2", "MANGUEIRA"),
    ("desempenadeira", "DESEMPADEIRA LISA", "DESEMPENO"),
    ("luminária 60w", "LUMINARIA 60W", "LUMINARIA 60 LEDS"),
    ("joeho", "JOELHO 25", "JOGO"),
    ("machdo", "MACHADO 3,5", "MACHO M6", "MACHO M8"),
    ("ocrda", "CORDA 10MM", "ORLA"),
    ("furadeira bosh", "FURADEIRA BOSCH", "FURADEIRA SKIL"),
    ("tubo de descarga", "TUBO DESCAGA", "TUBO ESG"),
    ("abraçadeira rosca sem fim", "ABRAC RSF 1/2", "ABRAC TIPO U 1/2"),
    ("niple 1/2", "NIPLE 1/2", "NIPLE 1. 1/2"),
    ("verniz suvinil", "VERNIZ SUV.TRIPLO", "VERNIZ TRIPLO"),
]


@pytest.mark.parametrize("case", ONLY, ids=lambda case: case[0])
def test_finds_only_the_right_row(case):
    query, right, *wrong = case
    assert found(index_of(*wrong, right), query) == [right]


def test_nearly_every_dropped_or_swapped_letter_is_mended():
    nouns = ["joelho", "espelho", "refletor", "porcelanato", "silicone", "capacete", "chumbador"]
    index = index_of(*(noun.upper() for noun in nouns))
    slips = [
        (noun, typed)
        for noun in nouns
        for at in range(1, len(noun) - 1)
        for typed in (
            noun[:at] + noun[at + 1 :],
            noun[:at] + noun[at + 1] + noun[at] + noun[at + 2 :],
        )
    ]
    missed = [typed for noun, typed in slips if found(index, typed) != [noun.upper()]]
    assert len(missed) <= len(slips) // 30, missed


def test_a_cut_word_is_completed_from_the_catalogue_itself():
    assert len(found(index_of("ZIMBROT 10", "ZIMBROTADOR 12"), "zimbrotador")) == 2


@pytest.mark.parametrize(
    ("query", "row", "reason"),
    [
        ("luva soldável 25mm", "LUVA SOLD 32MM", Reason.OTHER_SIZE),
        ("luva soldável 3/4", "LUVA SOLD 25MM", Reason.EQUIVALENT),
        ("vergalhão 3/8", "VERGALHAO 10MM", Reason.EQUIVALENT),
        ("serrote tramontina", "SERROTE VONDER", Reason.OTHER_BRAND),
        ("ducha corona", "DUCHA FAME", Reason.OTHER_BRAND),
        ("rejunte preto", "REJUNTE BRANCO", Reason.OTHER_KIND),
        ("ventilador de teto", "VENTILADOR 40CM", Reason.OTHER_KIND),
        ("furadeira", "MANDRIL P/FURADEIRA", Reason.ACCESSORY),
    ],
)
def test_a_near_row_is_a_suggestion_and_no_hit(query, row, reason):
    result = index_of(row).search(query)
    assert (result.total, result.hits) == (0, ())
    assert [(near.product.description, near.reason) for near in result.suggestions] == [
        (row, reason)
    ]


def test_equivalents_depend_on_the_family():
    index = index_of("LUVA SOLD 40MM", "LUVA SOLD 50MM", "LUVA ESG 40MM", "LUVA ESG 50MM")
    for query, row in [
        ("luva soldável 1.1/2", "LUVA SOLD 50MM"),
        ("luva esgoto 1.1/2", "LUVA ESG 40MM"),
    ]:
        assert [near.product.description for near in index.search(query).suggestions] == [row]


@pytest.mark.parametrize(
    ("query", "row"),
    [
        ("telha", "TELA"),
        ("semana", "SEMENTE"),
        ("sabado", "SABAO"),
        ("monta", "MONTANTE"),
        ("quintuplas", "CANOPLA"),
        ("kkkk", "PRATELEIRA KQKQ"),
    ],
)
def test_a_real_word_is_not_corrected_to_a_look_alike(query, row):
    assert found(index_of(row), query) == []


def test_a_qualifier_on_which_rows_are_silent_is_reported():
    result = index_of("BALDE 12L").search("balde de plástico")
    assert (result.total, result.unconfirmed) == (1, ("plástico",))


def test_a_written_unit_outranks_a_bare_number():
    assert found(index_of("CAP 25", "CAP SOLD 25MM"), "cap 25 mm") == ["CAP SOLD 25MM", "CAP 25"]


def test_slang_is_applied_also_when_misspelt():
    index = index_of("SERRA COPO 32MM", "SERRA MARMORE", synonyms=shipped())
    assert found(index, "bailarina") == found(index, "bailarna") == ["SERRA COPO 32MM"]


def test_a_trade_name_finds_its_own_rows_before_others_of_the_kind():
    index = index_of("COLA BRANCA 1KG", "COLA CASCOREZ 1KG", "COLA BRANCA 5KG", synonyms=shipped())
    assert found(index, "cascorez 1 kg") == ["COLA CASCOREZ 1KG"]
    assert found(index, "cascorez 5 kg") == ["COLA BRANCA 5KG"]


def test_the_word_typed_outranks_its_synonym():
    both = [Synonym("joelho", "cotovelo"), Synonym("cotovelo", "joelho")]
    index = index_of("COTOVELO 25", "JOELHO 25", synonyms=both)
    assert found(index, "joelho") == ["JOELHO 25", "COTOVELO 25"]
    assert found(index, "cotovelo") == ["COTOVELO 25", "JOELHO 25"]


def test_a_synonym_without_rows_is_reported_and_a_new_one_takes_effect():
    live, dead = Synonym("zunga", "marreta"), Synonym("zanga", "betoneira")
    index = index_of("MARRETA 2KG")
    taught = index.with_synonyms([live, dead])
    assert taught.dead_synonyms == (dead,)
    assert (found(index, "zunga"), found(taught, "zunga")) == ([], ["MARRETA 2KG"])


def test_codes_are_exact():
    index = index_of(
        Row("70-118", "LIMA"),
        Row("70-119", "GROSA"),
        Row("000412", "PRUMO", barcode="07891234567895"),
    )
    assert found(index, "70-118") == ["LIMA"]
    assert found(index, "70-117") == []
    for code in ("412", "000412", "cod 0412", "7891234567895"):
        assert found(index, code) == ["PRUMO"]


def test_sellable_rows_come_first():
    one = Decimal(1)
    index = index_of(
        Row("a", "PRUMO A", stock=one),
        Row("b", "PRUMO B", "", one, Decimal(0)),
        Row("c", "PRUMO C", "", one, one),
    )
    assert found(index, "prumo") == ["PRUMO C", "PRUMO B", "PRUMO A"]


@pytest.fixture(scope="module")
def locks():
    rows = [
        Row(f"L{size}", f"CADEADO {size}MM", "UN", Decimal(100 - size))
        for size in range(40, 20, -1)
    ]
    return index_of(*rows, Row("L", "CADEADO 5CM"))


def test_paging_reaches_every_match_once(locks):
    pages = [found(locks, "cadeado", offset=offset) for offset in (0, 8, 16, 24)]
    assert [len(page) for page in pages] == [8, 8, 5, 0]
    assert len({row for page in pages for row in page}) == locks.search("cadeado").total == 21


@pytest.mark.parametrize(
    ("order", "first"),
    [
        (Order.CHEAPEST, "40MM"),
        (Order.DEAREST, "21MM"),
        (Order.SMALLEST, "21MM"),
        (Order.LARGEST, "5CM"),
    ],
)
def test_sorting_covers_all_matches(locks, order, first):
    assert found(locks, "cadeado", order=order)[0] == f"CADEADO {first}"


def test_facets_count_what_tells_matches_apart():
    index = index_of("DUCHA 5500W 127V", "DUCHA 5500W 220V", "DUCHA 5500W 220V BRANCA")
    facets = {facet.kind: facet.options for facet in index.search("ducha").facets}
    assert facets == {Kind.VOLTAGE: (("220 V", 2), ("127 V", 1))}


def test_a_variety_is_offered_once_and_never_when_it_was_asked_for():
    index = index_of(
        "TINTA ACRILICA PISO", "TINTA ACRILICA", "TINTA ACRILICO", "TINTA PISO", "TINTA EPOXI PISO"
    )
    assert index.search("tinta").facets[0].options == (("acrílica", 3), ("epóxi", 1), ("piso", 1))
    assert index.search("tinta piso").facets[0].options == (("acrílica", 1), ("epóxi", 1))


def test_typing_completes_a_word_but_never_a_size():
    index = index_of("CADEADO 25MM", "CADEADO 2MM")
    assert len(found(index, "cad", typing=True)) == 2
    assert found(index, "cadeado 2", typing=True) == ["CADEADO 2MM"]


@pytest.mark.parametrize(
    ("previous", "change", "row"),
    [
        ("tubo 25mm 6m", "de 32", "TUBO 32MM 6M"),
        ("tubo 25mm 6m", "de 3 metros", "TUBO 25MM 3M"),
        ("parafuso 4x40", "de 50", "PARAFUSO 4X50"),
        ("parafuso 4x40", "5x50", "PARAFUSO 5X50"),
        ("spray preto 400ml", "branco", "SPRAY BRANCO 400ML"),
        ("registro de gaveta 3/4", "de pressão", "REGISTRO PRESSAO 3/4"),
        ("disjuntor unipolar 20a", "bipolar", "DISJUNTOR 2P 20A"),
        ("trena vonder", "irwin", "TRENA IRWIN"),
    ],
)
def test_a_follow_up_replaces_its_like(previous, change, row):
    index = index_of(
        "TUBO 25MM 6M", "TUBO 32MM 6M", "TUBO 25MM 3M", "PARAFUSO 4X40", "PARAFUSO 4X50",
        "PARAFUSO 5X50", "SPRAY PRETO 400ML", "SPRAY BRANCO 400ML", "REGISTRO GAVETA 3/4",
        "REGISTRO PRESSAO 3/4", "DISJUNTOR 1P 20A", "DISJUNTOR 2P 20A", "TRENA VONDER",
        "TRENA IRWIN",
    )  # fmt: skip
    assert found(index, index.refine(previous, change)) == [row]


def test_explain_names_the_reading_and_the_reason():
    lines = index_of("TUBO 25MM", synonyms=[Synonym("cano", "tubo")]).explain("cano de 25")
    assert 'measure "25": 25 mm (diameter), 1 rows' in lines
    assert lines[-1] == "T0: has a synonym of cano, confirms 25"


def test_one_size_written_three_ways_is_one_option_and_chains_sort_by_every_number():
    index = index_of(
        "CHAVE FENDA 1/8X4", 'CHAVE FENDA 1/8X4"', 'CHAVE FENDA 1/8"X4"', "CHAVE FENDA 1/8X6"
    )
    assert index.search("chave fenda").facets[0].options == (("1/8 x 4", 3), ("1/8 x 6", 1))
    assert found(index, "chave fenda", order=Order.LARGEST)[0] == "CHAVE FENDA 1/8X6"


def test_new_synonyms_reach_a_phrase_that_a_conversation_has_asked_about():
    index = index_of("TRENA 5M")
    assert found(index.remembering, "zuzubalo") == []
    taught = index.with_synonyms([Synonym("zuzubalo", "trena")])
    assert found(taught.remembering, "zuzubalo") == ["TRENA 5M"]
    assert found(index.remembering, "zuzubalo") == []
