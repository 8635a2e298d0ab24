"""Changes to a quote, in the words of a customer who gives reasons and takes short cuts."""

import pytest

from agent.reading.pieces import pieces_of
from agent.reading.quoted import Quoted, QuotedLine
from tests.agent.shop import quoted

LIST = (
    "12 joelho soldável 25\n6 joelho soldável 32\n3 esmalte branco\n2 cadeado 30\n"
    "9 tê 25\n4 m3 brita 1\n14 sacos de cimento 50kg"
)
LINES = {"joe25": 12, "joe32": 6, "esmB": 3, "cad30": 2, "te25": 9, "brita": 4, "cim50": 14}


def after(customer, *messages):
    lines = quoted(customer.says(LIST, *messages, "total"))
    return {sku: lines.get(sku, 0) for sku in {*lines, *LINES} if lines.get(sku) != LINES.get(sku)}


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("dos 3 esmalte, 1 vai ser preto", {"esmB": 2, "esmP": 1}),
        ("um dos cadeado é de 50", {"cad30": 1, "cad50": 1}),
        ("passa 4 dos tê pra 20", {"te25": 5, "te20": 4}),
    ],
)
def test_part_of_a_line_becomes_another(customer, text, changed):
    assert after(customer, text) == changed


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("a pedra aumenta pra 5", {"brita": 5}),
        ("o cadiado são 4", {"cad30": 4}),
        ("tira o joelho grande", {"joe32": 0}),
        ("o de 32 são 10", {"joe32": 10}),
        ("14 é muito, manda 10", {"cim50": 10}),
        ("e 2 do preto", {"esmP": 2}),
        ("troca pelo preto", {"esmB": 0, "esmP": 3}),
    ],
)
def test_a_line_is_known_by_a_nickname_a_size_or_its_old_quantity(customer, text, changed):
    assert after(customer, text) == changed


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("o portão ficou pesado, o cadeado tem que ser de 50", {"cad30": 0, "cad50": 2}),
        (
            "cadeado de 40, e o esmalte pode ser preto",
            {"cad30": 0, "cad40": 2, "esmB": 0, "esmP": 3},
        ),
        ("cimento 20 e brita 6", {"cim50": 20, "brita": 6}),
        ("dobra o esmalte e o cadeado", {"esmB": 6, "cad30": 4}),
        ("o cadeado sobe pra 35", {"cad30": 0, "cad35": 2}),
    ],
)
def test_each_change_reaches_its_own_line(customer, text, changed):
    assert after(customer, text) == changed


def test_a_count_that_fits_several_lines_changes_none(customer):
    assert after(customer, "na verdade são 8") == {}


def test_a_removal_is_taken_back_by_a_pronoun(customer):
    assert quoted(customer.says(LIST, "tira o cadeado", "não não, deixa ele", "total")) == LINES


def test_words_are_marked_by_what_they_are_to_the_quote():
    quote = Quoted([QuotedLine("12", "", "joelho soldável 25"), QuotedLine("25", "m", "fio azul")])
    pieces = pieces_of("doze joelhos de 25 não, o azul de 32")
    marks = quote.marks(pieces, ["word"] * len(pieces))
    assert list(filter(None, marks)) == ["count", "head", "count+size", "word", "new"]


@pytest.mark.parametrize(
    ("messages", "changed"),
    [
        (["bota 8", "o cadeado"], {"cad30": 8}),
        (["bota 8", "4"], {"cad30": 8}),
        (["mais 3", "de esmalte"], {"esmB": 6}),
        (["tira o joelho", "o de 32"], {"joe32": 0}),
        (["tira o joelho", "os dois"], {"joe25": 0, "joe32": 0}),
        (["o joelho são 10", "o de 32"], {"joe32": 10}),
        (["bota 8", "o joelho", "o último"], {"joe32": 8}),
        (["mais 2 cadeado e tira o joelho", "32"], {"cad30": 4, "joe32": 0}),
        (["tira o cadeado e o joelho", "o de 25"], {"cad30": 0, "joe25": 0}),
        (["bota 8", "mais um cadeado"], {"cad30": 3}),
        (["bota 8", "que horas fecha?", "o cadeado"], {}),
    ],
)
def test_the_answer_to_which_line_completes_the_change_once(customer, messages, changed):
    assert after(customer, *messages) == changed


@pytest.mark.parametrize(
    ("answers", "changed"), [([], {}), (["7"], {"cad30": 7}), (["pode tirar"], {"cad30": 0})]
)
def test_a_name_alone_removes_nothing_and_is_asked_about(customer, answers, changed):
    assert after(customer, "o cadeado", *answers) == changed


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("o esmalte a dona prefere preto", {"esmB": 0, "esmP": 3}),
        ("o cimento são 20. faltou 2 cadeado de 50", {"cim50": 20, "cad50": 2}),
        ("um esmalte é preto", {"esmB": 2, "esmP": 1}),
        ("o esmalte é 1 branco e 2 preto", {"esmB": 1, "esmP": 2}),
        ("branco não, preto", {"esmB": 0, "esmP": 3}),
        ("a parede vai subir mais, então 20 cimento", {"cim50": 20}),
        ("dos 3 esmalte, dois vão ser preto", {"esmB": 1, "esmP": 2}),
    ],
)
def test_half_of_a_change_is_not_lost_in_its_story(customer, text, changed):
    assert after(customer, text) == changed
