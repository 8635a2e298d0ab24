"""However a list is laid out, each line keeps its own quantity, and no line vanishes."""

import random
from decimal import Decimal

import pytest

from tests.agent.shop import quoted

# A product as typed, its row, and the words that may count it.
GOODS = [
    ("cimento 50kg", "cim50", ["sacos", "sc"]),
    ("Cimento CP II 25kg", "cim25", ["sacos"]),
    ("areia média", "areia", ["m3", "metros", "m³"]),
    ("brita 1", "brita", ["m3"]),
    ("joelho soldável 25", "joe25", ["un", "pç"]),
    ("JOELHO 90 32MM", "joe32", ["un", "unidades"]),
    ("tê 20", "te20", ["un", "pçs"]),
    ("tubo soldável de 20", "tubo20", ["barras", "br"]),
    ("Fio 2,5 azul", "fio", ["rolos", "rl"]),
    ("mangueira cristal 3/4", "mang", ["m", "metros", "mts"]),
    ("chuveiro 5500w 127v", "chuv", ["un"]),
    ("serrote", "serr1", ["un"]),
    ("esmalte preto 900ml", "esmP", ["latas"]),
    ("rolo de lã 23cm", "rolo", ["un"]),
    ("cadeado 40", "cad40", ["un", "peças"]),
    ("bota pvc 40", "bota", ["pares"]),
]
SHAPES = [
    *("{n} {name}", "{n} {unit} {name}", "{n} {unit} de {name}", "{n}{unit} {name}", "{n}x {name}"),
    *(
        "{n} {unit} - {name}",
        "{n} - {name}",
        "{n}\t{name}",
        "{n} | {unit} | {name}",
        "({n}) {name}",
    ),
    *("{name} - {n}", "{name} - {n} {unit}", "{name}: {n}", "{name} = {n} {unit}", "{name} | {n}"),
    *("{name} ..... {n}", "{name}....{n} {unit}", "{name} x{n}", "{name} ({n})", "{name}\t{n}"),
    *(
        "{name}\t{unit}\t{n}",
        "{name} – {n}",
        "{name} → {n} {unit}",
        "{name} qtd {n}",
        "{name}; {n}",
    ),
]
MARKS = ["", "", "", "- ", "• ", "* ", "✅ ", "{i}. ", "{i}) ", "{i} - ", "{i}.\u2060 \u2060"]
STAMPS = ["[24/12 08:0{i}] Obra: ", "24/12/2026 08:0{i} - Obra: "]
OPENINGS = ["", "", "Bom dia, segue a lista:\n", "*OBRA CASA 7*\n", "Orçamento\n\nHIDRÁULICA\n"]
ENDINGS = ["", "", "\n\nObrigado!", "\nAtt, compras\n(31) 90000-0000", "\n~9 enxada~"]


def generated_list(chance):
    shape, mark = chance.choice(SHAPES), chance.choice([*MARKS, *STAMPS])
    is_table = shape.count("\t") + shape.count("|") > 1
    if is_table:
        mark = chance.choice(["", "{i}\t" if "\t" in shape else "{i} | "])
    goods = chance.sample(GOODS, chance.randint(2, 7))
    # Quantities that count up from 1 cannot be told from an index, so none is below 3.
    counts = chance.sample([3, 5, 8, 10, 12, 20, 25, 32, 40, 50, 100, 143], len(goods))
    lines = [
        (mark + shape).format(i=at, n=count, unit=chance.choice(units), name=name)
        for at, ((name, _, units), count) in enumerate(zip(goods, counts, strict=True), 1)
    ]
    text = chance.choice(OPENINGS) + chance.choice(["\n", "\r\n", "\n\n"]).join(lines)
    wanted = {sku: count for (_, sku, _), count in zip(goods, counts, strict=True)}
    return text + chance.choice(ENDINGS), wanted


@pytest.mark.parametrize("seed", range(4))
def test_no_layout_gives_a_line_another_quantity(customer, seed):
    chance = random.Random(seed)
    for _ in range(150):
        text, wanted = generated_list(chance)
        lines = customer.assistant.read_list(text)
        read = {line.product.sku: line.line.quantity for line in lines if line.product}
        assert read == wanted, text


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("7. serrote\n3. brita 1\n9. tê 20", {"serr1": 7, "te20": 9}),
        ("1. 7 serrote\n2. 9 tê 20", {"serr1": 7, "te20": 9}),
        ("1 serrote\n2 tê 20\n3 cadeado 40", {"serr1": 1, "te20": 2, "cad40": 3}),
        ("serrote 4\nchuveiro 2\ncimento 25kg 6", {"serr1": 4, "chuv": 2, "cim25": 6}),
        ("Item\tDescrição\tUn\tQtd\tPreço\n1\tserrote\tun\t4\t30,00", {"serr1": 4}),
        ("| qtde | produto |\n|---|---|\n| 4 | serrote |\n| 6 | tê 25 |", {"serr1": 4, "te25": 6}),
        ("cad45 - 3\n2 x joe20", {"cad45": 3, "joe20": 2}),
        ("1️⃣ 4 serrote\n2️⃣ 6 tê 25", {"serr1": 4, "te25": 6}),
        ("cadeado\n30 - 4\n45 - 6", {"cad30": 4, "cad45": 6}),
        ("CADEADO:\n4 de 30\n6 de 45", {"cad30": 4, "cad45": 6}),
        ("6 T 20 MM SOLD\n4 T 25MM", {"te20": 6, "te25": 4}),
        ("6 tê 20 (joelho não precisa)", {"te20": 6}),
        ("mangueira cristal 15 m", {"mang": 15}),
        ("brita 1 4 m3", {"brita": 4}),
        ("3 m3 de areia", {"areia": 3}),
        ("4 metros cúbicos de areia", {"areia": 4}),
        ("12 pç joelho soldável 20", {"joe20": 12}),
        ("serrote 2 un\nmangueira cristal 15 metros", {"serr1": 2, "mang": 15}),
        ("tê 20\ntê 25\n6 de cada", {"te20": 6, "te25": 6}),
        ("1 300 tê de 20", {"te20": 1300}),
        ("duas dúzias e meia de tê 25", {"te25": 30}),
        ("3 x 20m mangueira cristal", {"mang": 60}),
        ("dois metros e meio de areia", {"areia": Decimal("2.5")}),
        ("cadeado de 20, 35 e 60, 4 de cada", {"cad20": 4, "cad35": 4, "cad60": 4}),
    ],
)
def test_a_list_is_read_as_it_is_meant(customer, text, lines):
    assert quoted(customer.says(text)) == lines


@pytest.mark.parametrize("text", ["1. serrote\n2. chuveiro\n3. tê 20", "joelho 25\ntê 20"])
def test_an_index_or_a_size_is_no_quantity(customer, text):
    turn = customer.says(text)
    assert (turn.quote, "te20" in turn.shown) == ((), True)


def test_a_fraction_that_counts_nothing_is_the_size_of_the_product_above(customer):
    turn = customer.says("1 rolo de fio 2,5 azul\n2,5 azul, 3 rolos")
    assert [(line.sku, line.quantity) for line in turn.quote] == [("fio", 1), ("fio", 3)]


def test_a_flats_number_above_a_list_is_no_quantity_and_its_line_is_named(customer):
    turn = customer.says("Serrote apto 302\n10 sacos de cimento 50kg\n4 joelho soldável de 25")
    assert quoted(turn) == {"cim50": 10, "joe25": 4}
    assert "Serrote apto 302" in turn.reply


@pytest.mark.parametrize("stray", ["chuveiro", "betoneira", "xarpilex", "treco de içar balde"])
def test_a_line_with_no_quantity_is_named(customer, stray):
    turn = customer.says(f"4 serrote\n{stray}\n6 tê 20")
    assert quoted(turn) == {"serr1": 4, "te20": 6}
    assert stray in turn.reply.lower()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("6 a 8 serrote", "um número só"),
        ("0 serrote", "zero"),
        ("me manda -4 serrote", "negativa"),
        ("5000000000 serrote", "grande demais"),
    ],
)
def test_a_quantity_that_cannot_be_taken_gets_its_reason(customer, text, reason):
    turn = customer.says(text)
    assert (turn.quote, turn.outcome) == ((), "clarify")
    assert reason in turn.reply
