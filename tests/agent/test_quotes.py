"""Lists, quantities, units and edits."""

from decimal import Decimal

import pytest

from agent.turns.notices import ListTooLong
from tests.agent.shop import build_index, quoted

SAME_LIST = [
    "4 sacos de cimento 50kg\n25 tê de 20\n2 metros de areia",
    "orçamento pf: 4 sc cimento de 50kg, 25 te de 20 e 2 m3 de areia. Obrigado!",
    "quatro saco de cimento 50kg vinte e cinco te de 20 dois metros de areia",
    "- 4x cimento 50kg\n- 25x te soldavel 20\n- 2m³ areia",
    "1. 4 sacos cimento 50kg\n2. 25 te 20mm\n3. 2 metros de areia",
    "cimento 50kg - 4 sacos\ntê de 20: 25\nareia - 2 metros",
    "cimento 50kg 4sc\nte soldavel 20 25un\nareia 2 m3",
    "cimento 50kg\n4 sacos\ntê de 20\n25 unidades\nareia\n2 metros",
    "4 sacos de cimento 50kg\n25 tê de 20\n2 metros de areia\ncartão 3x",
]


@pytest.mark.parametrize("text", SAME_LIST)
def test_a_list_reads_the_same_however_it_is_typed(customer, text):
    turn = customer.says(text)
    assert quoted(turn) == {"cim50": 4, "te20": 25, "areia": 2}
    assert "Total: R$ 475,60" in turn.reply


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("meia dúzia de joelho de 20", {"joe20": 6}),
        ("20 tê de 25", {"te25": 20}),
        ("2 joelho de 40", {"joe40": 2}),
        ("3 joelho soldável de 20 e 2 de 32", {"joe20": 3, "joe32": 2}),
        ("tem cadeado de 40? preciso de 3", {"cad40": 3}),
        ("meio metro de brita", {"brita": Decimal("0.5")}),
        ("mangueira cristal 12 metros", {"mang": 12}),
        ("2 milheiros de tijolo", {"tijolo": 2}),
        ("3 mil tijolos e 2 mil tê de 20", {"tijolo": 3, "te20": 2000}),
        ("um serrote, uma pá de bico e um rolo de lã", {"serr1": 1, "pa": 1, "rolo": 1}),
    ],
)
def test_quantity_is_told_from_size(customer, text, lines):
    assert quoted(customer.says(text)) == lines


def test_a_line_shows_the_exact_price_and_rounds_its_total(customer):
    reply = customer.says("3 joelho soldável 25").reply
    assert "3 UN × R$ 1,2550 = R$ 3,77" in reply
    assert "válido até 08/03/2027" in reply


def test_every_line_is_accounted_for_and_a_partial_total_says_so(customer):
    turn = customer.says("10 joelho soldável 32\n1 martelo\n2 betoneira\n1 enxada\n1 joelho esgoto")
    for said in [
        "10 UN × R$ 3,40 = R$ 34,00\n   Atenção: só 7 em estoque.",
        "R$ 42,00\n   🔹 Escolhi este. Também há: Vonder.",
        '3. Não encontrei "betoneira"',
        "4. Enxada Larga: preço a confirmar",
        "R$ 8,70\n   Atenção: sem estoque",
        "Total parcial: R$ 84,70",
    ]:
        assert said in turn.reply
    gaps = customer.assistant.records.gaps.top()
    assert [gap.subject for gap in gaps if gap.kind == "not_carried"] == ["betoneira"]


@pytest.mark.parametrize("answer", ["o da vonder", "o martelo pode ser o mais barato"])
def test_an_open_line_is_settled_by_talking(customer, answer):
    turn = customer.says("2 martelo e 1 serrote", answer)
    assert quoted(turn) == {"martB": 2, "serr1": 1}
    assert "Total: R$ 101,00" in turn.reply


@pytest.mark.parametrize(
    ("edit", "lines"),
    [
        ("tira o serrote", {"joe25": 4}),
        ("o serrote eu já tenho", {"joe25": 4}),
        ("remove o item 2", {"joe25": 4}),
        ("sem o joelho fica quanto?", {"serr1": 2}),
        ("tira 1 joelho", {"joe25": 3, "serr1": 2}),
        ("muda o joelho pra 9", {"joe25": 9, "serr1": 2}),
        ("são 9 joelhos", {"joe25": 9, "serr1": 2}),
        ("bota 9 joelho em vez de 4", {"joe25": 9, "serr1": 2}),
        ("mais 2 joelhos", {"joe25": 6, "serr1": 2}),
        ("me enganei, o joelho é de 32", {"joe32": 4, "serr1": 2}),
        ("troca o serrote por pá de bico", {"joe25": 4, "pa": 2}),
        ("tira o serrote e põe 3 cadeado de 30", {"joe25": 4, "cad30": 3}),
        ("novo orçamento: 1 cadeado de 30", {"cad30": 1}),
        ("qual o total?", {"joe25": 4, "serr1": 2}),
        ("cancela tudo", {}),
    ],
)
def test_a_quote_is_edited_by_talking(customer, edit, lines):
    assert quoted(customer.says("4 joelho soldável de 25 e 2 serrote", edit)) == lines


@pytest.mark.parametrize(
    ("edit", "quantity"),
    [("muda pra 5", 5), ("mais 2", 6), ("menos 1", 3), ("e se forem 30?", 30), ("o dobro", 8)],
)
def test_an_edit_with_no_name_changes_the_line_under_discussion(customer, edit, quantity):
    assert quoted(customer.says("4 sacos de cimento de 50kg", edit)) == {"cim50": quantity}


def test_an_edit_that_could_mean_any_line_asks_which(customer):
    assert "Qual item" in customer.says("4 tê de 25 e 2 serrote", "muda pra 5").reply
    assert quoted(customer.says("total")) == {"te25": 4, "serr1": 2}


@pytest.mark.parametrize(
    ("text", "unit", "answer", "lines"),
    [
        ("50 metros de fio azul", "RL", "1", {"fio": 1}),
        ("500 tijolos", "MIL", "2 mil", {"tijolo": 2}),
        ("500 tijolos", "MIL", "500", {}),
        ("3 sacos de areia", "M3", "3", {"areia": 3}),
    ],
)
def test_a_word_that_does_not_count_the_unit_gets_a_question(customer, text, unit, answer, lines):
    turn = customer.says(text)
    assert (turn.outcome, turn.quote) == ("clarify", ())
    assert f"Quantos {unit} você quer?" in turn.reply
    assert quoted(customer.says(answer)) == lines


def test_a_question_about_a_line_outlives_an_aside(customer):
    assert quoted(customer.says("500 tijolos, vocês entregam?", "1")) == {"tijolo": 1}


def test_one_reply_prices_what_it_can_and_one_message_answers_the_rest(customer):
    listed = customer.says("500 tijolos\n2 cadeado\n3 serrote\n4 tê")
    assert quoted(listed) == {"serr1": 3}
    assert "Para completar:\n1. Tijolo" in listed.reply
    assert '2. "cadeado"' in listed.reply
    answered = customer.says("meio milheiro, o cadeado é de 45 e o tê de 20")
    assert quoted(answered) == {"tijolo": Decimal("0.5"), "cad45": 2, "serr1": 3, "te20": 4}


def test_options_are_picked_by_their_labels(customer):
    listed = customer.says("2 cadeado\n4 tê")
    assert [choice.says for choice in listed.choices] == ["1a", "1b", "1c"]
    assert quoted(customer.says("1b e 2a")) == {listed.shown[1]: 2, listed.shown[3]: 4}


def test_an_assumed_line_is_marked_and_keeps_its_row(customer):
    turn = customer.says("2 martelo e 3 cadeado de 30")
    assert [(line.sku, line.assumed) for line in turn.quote] == [("martA", True), ("cad30", False)]
    customer.assistant.swap_index(build_index(("martB", "stock", "900")))
    assert "martA" in quoted(customer.says("total"))


@pytest.mark.parametrize("wish", ["tudo o mais barato", "tudo vonder"])
def test_a_wish_for_every_line_changes_no_size_or_kind(customer, wish):
    turn = customer.says("2 martelo, 3 cadeado de 50 e 4 sacos de cimento", wish)
    assert quoted(turn) == {"martB": 2, "cad50": 3, "cim50": 4}


@pytest.mark.parametrize("change", ["tira o serrote", "cancela tudo", "dobra tudo", "mais 3 tê 20"])
def test_the_last_change_can_be_undone(customer, change):
    before = quoted(customer.says("2 serrote e 4 tê de 25"))
    assert quoted(customer.says(change)) != before
    assert quoted(customer.says("desfaz")) == before


@pytest.mark.parametrize(
    "text",
    [
        "não apaga o orçamento",
        "não tira o serrote",
        "não vou fechar agora",
        "não precisa chamar vendedor",
        "não quero conversar com atendente",
    ],
)
def test_a_denial_destroys_nothing(customer, text):
    assert customer.says("2 serrote e 4 tê de 25", text).outcome != "handoff"
    assert quoted(customer.says("total")) == {"serr1": 2, "te25": 4}


def test_the_owners_declaration_turns_pieces_into_the_unit(visit):
    turn = visit(unit_holds={"MIL": 1000}).says("500 tijolos")
    assert quoted(turn) == {"tijolo": Decimal("0.5")}
    assert "Você pediu 500, e cada MIL tem 1000." in turn.reply


def test_pieces_never_multiply_a_price_per_thousand(customer):
    assert customer.says("2 milheiros de tijolo", "muda pra 3000").quote == ()


def test_the_owner_decides_which_words_count_a_unit(visit):
    customer = visit(counting_words={"M3": ("carrada",)})
    assert quoted(customer.says("2 carradas de areia")) == {"areia": 2}


def test_an_equivalent_size_fills_the_line_and_says_so(customer):
    turn = customer.says("5 cano soldável de 1/2")
    assert quoted(turn) == {"tubo20": 5}
    assert "Medida equivalente" in turn.reply


def test_an_accepted_suggestion_keeps_the_quantity(customer):
    assert quoted(customer.says("5 mangueira cristal de 1/2", "pode ser", "5 metros")) == {
        "mang": 5
    }
    assert quoted(customer.says("cancela tudo", "3 serrote de 24", "sim")) == {"serr1": 3}


def test_a_quote_is_priced_again_at_every_turn(customer):
    customer.says("2 metros de areia")
    customer.assistant.swap_index(build_index(("areia", "price", "150")))
    assert "Total: R$ 300,00" in customer.says("quanto ficou?").reply


def test_closing_with_no_terms_places_an_order_for_a_person_to_confirm(customer):
    turn = customer.says("2 serrote", "pode fechar")
    assert (turn.outcome, quoted(turn)) == ("handoff", {"serr1": 2})
    assert customer.assistant.records.orders.get(turn.ref).status == "placed"


def test_sixty_lines_are_all_counted(customer):
    lines = [f"{n} cadeado de {20 + 5 * (n % 11)}mm" for n in range(1, 61)]
    assert [line.quantity for line in customer.says("\n".join(lines)).quote] == [*range(1, 61)]


def test_a_list_past_the_limit_is_refused_and_the_quote_is_kept(visit):
    customer = visit(max_list_lines=2)
    assert "muito longa" in customer.says("2 serrote", "1 tê de 20\n1 tê de 25").reply
    assert quoted(customer.says("total")) == {"serr1": 2}
    with pytest.raises(ListTooLong, match="2 lines"):
        customer.assistant.read_list("1 serrote\n1 tê de 20\n1 tê de 25")


def test_a_clerk_reads_settles_and_records_a_list(customer):
    assistant = customer.assistant
    states = assistant.read_list("2 serrote\n1 martelo\n500 tijolos\n1 enxada\n1 betoneira")
    statuses = ["priced", "priced", "unit", "no_price", "not_found"]
    assert [state.status for state in states] == statuses
    lines = [("serr1", Decimal(2)), ("tijolo", Decimal("0.5"))]
    assert assistant.price_lines(lines).total == Decimal(493)
    turn = assistant.record_quote(lines, ["martelo"])
    assert "Total parcial: R$ 493,00" in turn.reply
    assert '3. "martelo": fora do total' in turn.reply
    assert assistant.records.offers.get(turn.ref).text == turn.reply


@pytest.mark.parametrize(
    "line", [("nope", "1"), ("serr1", "0"), ("serr1", "NaN"), ("serr1", "1e9")]
)
def test_a_clerks_bad_line_is_named(customer, line):
    with pytest.raises(ValueError, match=line[0]):
        customer.assistant.price_lines([(line[0], Decimal(line[1]))])


def test_one_quantity_for_each_product_that_was_asked_about(customer):
    turn = customer.says("quanto tá o cimento 25kg e o martelo?", "3 de cada")
    assert quoted(turn) == {"cim25": 3, "martA": 3}


def test_a_later_size_replaces_one_in_inches(customer):
    lines = customer.assistant.read_list("10 tubo soldável 3/4, 5 de 1/2 e 8 de 20")
    read = [(line.line.quantity, line.line.phrase.split()[2:]) for line in lines]
    assert read == [(10, ["3/4"]), (5, ["1/2"]), (8, ["20"])]


@pytest.mark.parametrize(
    ("words", "enamel"), [("esmalte preto", "esmP"), ("o esmalte é branco", "esmB")]
)
def test_a_lines_name_with_a_kind_says_which_it_is(customer, words, enamel):
    assert quoted(customer.says("2 esmalte\n3 tê de 20", words)) == {enamel: 2, "te20": 3}


def test_another_size_of_a_lines_product_is_only_looked_up(customer):
    assert customer.says("2 joelho 25\n3 tê de 20", "joelho 32").shown == ("joe32",)
    assert quoted(customer.says("total")) == {"joe25": 2, "te20": 3}
