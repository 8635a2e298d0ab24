import pytest

from agent.languages.gloss import gloss
from agent.languages.glossary import NAMES, WordKind, further_senses, glossary
from agent.languages.language import Language
from balcao import Balcao

ES, EN = Language.SPANISH, Language.ENGLISH

ROWS = (
    "FORMAO 3/4",
    "TELHA COLONIAL CERAMICA",
    "TELHA FIBROCIMENTO 2,44",
    "PERFIL GUIA DRYWALL 70MM",
    "TRILHO ALUMINIO 2M",
    "ARAME GALVANIZADO 18",
    "FIO FLEXIVEL 10MM",
    "PORTA LISA MADEIRA 80",
    "DISCO DE LIXA 120",
    "LIXA MASSA 120",
    "PARAFUSO MADEIRA 4X40",
    "CIMENTO CP II 50KG",
    "CORRENTE GALVANIZADA 4MM",
    "CARRINHO DE MAO 60L",
    "MAMADEIRA BEZERRO 2L",
)


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("senses")
    lines = [f"{name.lower()};{name};UN;10,00;500" for name in ROWS]
    (folder / "rows.csv").write_text("\n".join(["codigo;descricao;unidade;preco;estoque", *lines]))
    with Balcao(folder / "rows.csv", state=folder) as opened:
        yield opened


def quote_after(shop, *messages):
    turns = [shop.ask(text, conversation=" ".join(messages)) for text in messages]
    return {sku: int(count) for sku, count in turns[-1].quote}


@pytest.mark.parametrize(
    ("said", "row"),
    [
        ("I need 4 3/4 chisels", "formao 3/4"),  # a further meaning
        ("I need 4 70mm tracks", "perfil guia drywall 70mm"),
        ("I need 4 aluminium tracks", "trilho aluminio 2m"),
        ("I need 4 rolls of 18 gauge galvanized wire", "arame galvanizado 18"),
        ("necesito 4 puertas placa de 80", "porta lisa madeira 80"),
        ("necesito 4 hojas de lija 120", "lixa massa 120"),
        ("necesito 4 tejas coloniales", "telha colonial ceramica"),  # a cognate
        ("necesito 4 tornillitos de 4x40", "parafuso madeira 4x40"),  # a diminutive
        ("necesito 4 carretiyas", "carrinho de mao 60l"),  # spelled by ear
        ("I need 4 wheelbarows", "carrinho de mao 60l"),  # a slip
    ],
)
def test_a_name_reaches_the_row_that_the_shop_has(shop, said, row):
    assert list(quote_after(shop, said)) == [row]


def test_an_electric_wires_gauge_is_never_taken_for_millimetres(shop):
    assert quote_after(shop, "I need 4 rolls of 10 gauge wire") == {}


@pytest.mark.parametrize(
    ("edit", "bottles", "barrows"),
    [
        ("cancel the bottles", None, 3),
        ("two more wheelbarrows", 2, 5),
        ("leave off the barrows", 2, None),
    ],
)
def test_a_quote_is_changed_in_everyday_words(shop, edit, bottles, barrows):
    quote = quote_after(shop, "I need 2 calf bottles and 3 wheelbarrows", edit)
    assert (quote.get("mamadeira bezerro 2l"), quote.get("carrinho de mao 60l")) == (
        bottles,
        barrows,
    )


@pytest.mark.parametrize(
    ("said", "in_view", "read"),
    [
        ("remove the hammer", "marreta", "tira o marreta"),
        ("add a hammer", "marreta", "adiciona um martelo"),
        ("2 bottles of glue", "mamadeira", "2 frasco de cola"),
    ],
)
def test_only_a_noun_that_refers_back_is_the_goods_in_view(said, in_view, read):
    assert gloss(said, EN, in_view={in_view}).text == read


@pytest.mark.parametrize("language", [ES, EN])
def test_no_quality_may_turn_into_goods(language):
    """The "plástico" that answers a question would be taken for a tarpaulin."""
    first = glossary(language)
    named = [
        key
        for key, senses in further_senses(language).items()
        if key in first and any(sense.kind in NAMES for sense in senses)
    ]
    assert [key for key in named if first[key].kind is WordKind.QUALITY] == []
