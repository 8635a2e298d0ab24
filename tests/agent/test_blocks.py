"""A reply states only this turn's evidence, and reads well on a phone."""

import random
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

import pytest

from agent.replies import blocks
from agent.replies.blocks import Figure, ListRows, QuoteLines, QuoteTotal, Reais, Say, Stated
from agent.replies.formats import money
from agent.replies.page import PageRenderer
from agent.replies.structure import UnfoundedReplyError, check_structure
from agent.replies.wording import Wording
from agent.tools import lookup
from agent.turns.evidence import TurnEvidence
from catalog.describe import describe_all
from catalog.product import Catalog, Row
from guardrails.evidence import Policy, Rows
from index.engine import Index
from sales.lines import FilledLine, Line, LineStatus
from sales.quote import Quote
from tests.agent.shop import FRIDAY_NOON, build_index, quoted

SEEDS = range(25)


def some_rows(chance):
    """Three rows that a turn found, and one that it did not."""
    *found, other = chance.sample([row for row in build_index().catalog.products if row.price], 4)
    return tuple(found), other


def quote_of(rows):
    three = Decimal(3)
    lines = (FilledLine(Line(row.name, three), LineStatus.PRICED, row, three) for row in rows)
    return Quote(tuple(lines), FRIDAY_NOON)


def passes(reply, evidence):
    try:
        check_structure(reply, evidence, build_index())
    except UnfoundedReplyError:
        return False
    return True


@pytest.mark.parametrize("seed", SEEDS)
def test_a_changed_figure_or_a_row_from_another_turn_is_caught(seed):
    chance = random.Random(seed)
    rows, other = some_rows(chance)
    evidence = TurnEvidence(searches=(Rows("x", rows, 3),))
    field = chance.choice(["price", "stock"])
    changed = rows[0]._replace(**{field: (getattr(rows[0], field) or 0) + Decimal("0.01")})
    assert passes([ListRows(rows)], evidence)
    assert not passes([ListRows((*rows, other))], evidence)
    assert not passes([ListRows((changed, *rows[1:]))], evidence)
    assert not passes([ListRows((changed,))], TurnEvidence(searches=(Rows("x", (changed,), 1),)))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_changed_quote_is_caught(seed):
    rows, other = some_rows(random.Random(seed))
    quote = quote_of(rows)
    evidence = TurnEvidence(quote=quote)
    recounted = replace(quote, lines=(replace(quote.lines[0], quantity=4), *quote.lines[1:]))
    assert passes([QuoteLines(quote, (0, 1, 2)), QuoteTotal(quote)], evidence)
    assert not passes([QuoteTotal(recounted)], evidence)
    assert not passes([QuoteLines(quote_of([other]), (0,))], evidence)


@pytest.mark.parametrize(
    "block",
    [
        Say("proposal.minimum", {"amount": Reais(Decimal("12.34"))}),
        Say("proposal.minimum", {"amount": "R$ 1,00"}),
        Say("search.partial", {"count": Figure(1), "total": Figure(77)}),
        Say("detail.stated", {"value": Stated(("220 V",))}),
        Say("detail.stated", {"value": Stated(("chuveiro turbo",))}),
        blocks.PolicySection(Policy("Entrega", "Hoje")),
    ],
)
def test_a_sentence_takes_no_figure_or_word_from_outside_the_evidence(block):
    evidence = TurnEvidence(searches=(Rows("chuveiro turbo", (build_index().product("chuv"),), 1),))
    assert passes([Say("detail.stated", {"value": Stated(("127 V",))})], evidence)
    assert not passes([block], evidence)


def test_an_unfounded_reply_gives_way_to_the_fixed_sentence(customer, monkeypatch):
    stray = build_index().product("bomba")
    monkeypatch.setattr(lookup, "ListRows", lambda rows: ListRows((*rows, stray)))
    turn = customer.says("tem serrote?")
    assert (turn.reply, turn.shown) == (customer.assistant.wording.say("person.failure"), ())


@pytest.mark.parametrize(
    ("amount", "written"),
    [("1049.9", "R$ 1.049,90"), ("3.751", "R$ 3,7510"), ("0.0425", "R$ 0,0425"), ("7", "R$ 7,00")],
)
def test_no_price_reads_as_thousands(amount, written):
    assert money(Decimal(amount)) == written


def test_a_price_in_the_customers_words_is_not_repeated(customer):
    reply = customer.says("2 serrote\n3 betoneira de 5 reais 90% nova").reply
    assert "betoneira" in reply
    assert "5 reais" not in reply
    assert "90%" not in reply


def test_an_export_with_no_unit_gets_a_question_that_can_be_answered(visit):
    rows = [Row("1", "ARAME FARPADO", "", Decimal(300), Decimal(9))]
    customer = visit(Index(Catalog(describe_all(rows), "v1", FRIDAY_NOON)))
    assert "Quantos você quer?" in customer.says("500 metros de arame farpado").reply
    assert quoted(customer.says("2")) == {"1": 2}


def test_fifty_lines_stay_short_and_a_change_repeats_only_itself(customer):
    listed = customer.says(
        "\n".join(f"{n % 4 + 1} martelo" for n in range(49)) + "\n2 serrote"
    ).reply
    assert len(listed.splitlines()) < 2 * 50 + 12
    assert max(map(len, listed.splitlines()[:100])) < 50
    changed = customer.says("o serrote são 5").reply
    assert len(changed.splitlines()) < 15
    assert "*Total: " in changed


def test_the_page_gets_the_same_figures_as_fields(customer):
    turn = customer.says("10 joelho soldável 32")
    page = PageRenderer(customer.assistant.phrasing).render(turn.blocks)
    by_kind = {block["kind"]: block for block in page}
    (line,) = by_kind["lines"]["lines"]
    assert (line["quantity"], line["price"], line["total"]) == ("10 UN", "R$ 3,40", "R$ 34,00")
    assert line["notes"] == ["Atenção: só 7 em estoque."]
    assert by_kind["total"]["total"] == "Total: R$ 34,00"


def test_every_sentence_of_a_format_1_wording_file_is_still_taken(tmp_path):
    table = Path(__file__).with_name("wording_keys.tsv").read_text(encoding="utf-8")
    own = {}
    for key, names in (line.split("\t") for line in table.splitlines()[1:]):
        own[key] = "Nosso: " + " ".join(f"{{{name}}}" for name in names.split())
    path = tmp_path / "wording.toml"
    path.write_text("\n".join(f'{key} = "{text}"' for key, text in own.items()), encoding="utf-8")
    assert own.items() <= Wording.load(path).sentences.items()
