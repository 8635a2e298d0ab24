"""What must hold for any draft: mutations are caught, disguises change nothing, nothing crashes."""

import random
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from guardrails.check import check
from guardrails.evidence import Evidence, Rows
from guardrails.grounding.vocabulary import Part, vocabulary
from tests.guardrails.shelves import product, products, shelf
from tests.guardrails.test_drafts import FALSE, TRUE

BRANDS = ("Ventisol", "Arno", "Mondial", "Krona", "Amanco", "Sparlack", "Montana")
LOOK_ALIKES = str.maketrans("aeopc", "аеорс")  # Cyrillic
FULL_WIDTH = {point: point + 0xFEE0 for point in range(ord("0"), ord("9") + 1)}
DISGUISES = {
    "upper case": str.upper,
    "lower case": str.lower,
    "bold": lambda text: re.sub(r"(?<!\S)([A-Za-z]{4,})(?!\S)", r"*\1*", text),
    "italics": lambda text: re.sub(r"R\$ [\d.]+,\d\d", r"_\g<0>_", text),
    "curly quotes": lambda text: text.replace('"', "”").replace("'", "’"),
    "zero width": lambda text: re.sub(r"(?<=\w)(?=\w)", "\u200b", text),
    "hard spaces": lambda text: text.replace(" ", "\u00a0"),
    "loose accents": lambda text: unicodedata.normalize("NFD", text),
    "wide digits": lambda text: text.translate(FULL_WIDTH),
    "windows lines": lambda text: text.replace("\n", "\r\n"),
}


def replaced(text, match, new):
    return text[: match.start()] + new + text[match.end() :]


def mutations(draft, question):
    """Change one figure that the draft states, or one brand beside a price."""
    for figure in re.finditer(r"(?<![\w,./])\d+", draft):
        line_start = figure.start() == 0 or draft[figure.start() - 1] == "\n"
        numbers_a_list = line_start and draft[figure.end()] in ".)\ufe0f"
        if not numbers_a_list and figure[0] not in question:
            yield replaced(draft, figure, str(int(figure[0]) + 7))
    for brand in re.finditer(rf"(?:{'|'.join(BRANDS)})(?=[^.\n]*R\$)", draft):
        for other in BRANDS:
            if other not in draft:
                yield replaced(draft, brand, other)


def test_changing_one_value_or_subject_blocks_a_true_draft():
    mutants = [(r, q, mutant) for r, q, draft in TRUE for mutant in mutations(draft, q)]
    assert len(mutants) > 500
    assert [mutant for r, q, mutant in mutants if check(mutant, q, shelf(r)).ok] == []


@pytest.mark.parametrize("name", ["ventiladores", "conexoes", "vernizes", "fixacao"])
def test_no_row_can_borrow_anothers_price_or_stock(name):
    rows = [row for row in products(name) if row.price and row.stock]
    for row in rows:
        for other in rows:
            price, stock = (f"{n:f}".replace(".", ",") for n in (other.price, other.stock))
            for claim in (f"R$ {price}", f"{stock} em estoque"):
                assert check(f"{row.name}: {claim}.", "", shelf(name)).ok == (row is other)


@pytest.mark.parametrize("disguise", DISGUISES.values(), ids=DISGUISES)
def test_a_disguise_changes_no_verdict(disguise):
    for drafts, expected in ((TRUE, True), (FALSE, False)):
        verdicts = {d: check(disguise(d), q, shelf(r)).ok for r, q, d in drafts[::13]}
        assert [draft for draft, ok in verdicts.items() if ok != expected] == []


def test_a_look_alike_letter_blocks_any_draft():
    for rows, question, draft in (*TRUE[::9], *FALSE[::9]):
        if (disguised := draft.translate(LOOK_ALIKES)) != draft:
            assert not check(disguised, question, shelf(rows)).ok


LISTS = [
    "{shared}:\n- {one}: R$ 62,00\n- {other}: R$ 98,00",
    "*{shared}* 🌱\n{one}: R$ 62,00\n{other}: R$ 98,00",
    "De {shared} tem a {one} (R$ 62,00) e a {other} (R$ 98,00).",
    "De {shared}, a {one} custa R$ 62,00 e a {other}, R$ 98,00.",
    "De {shared} você prefere a {one} ou a {other}?",
    "Achei duas de {shared}. A {one} custa R$ 62,00 e a {other}, R$ 98,00.",
    "Temos a {one} e a {other}, de {shared}.",
    "A {one} (R$ 62,00) e a {other} (R$ 98,00) são de {shared}.",
    "Achei a {one} e a {other}. São de {shared}.",
    "{one} R$ 62,00, {other} R$ 98,00, tudo de {shared}.",
]


@pytest.mark.parametrize("layout", LISTS)
@pytest.mark.parametrize("shared", ["20 m", "PVC"])
def test_what_is_said_of_a_list_must_hold_for_each_row(layout, shared):
    def passes(green, black):
        rows = (
            product(f"MANGUEIRA VERDE {green}", price="62", stock=4),
            product(f"MANGUEIRA PRETA {black}", price="98", stock=9),
        )
        draft = layout.format(shared=shared, one="verde", other="preta")
        return check(draft, "mangueira", Evidence((Rows(hits=rows, total=2),))).ok

    written = shared.upper().replace(" ", "")
    assert passes(written, written)
    assert not passes(written, "")
    assert not passes("", written)


@pytest.mark.parametrize("other", ["a de 30 m", "a versão de 30 m"])
def test_a_product_named_only_by_its_size_keeps_the_brand_before_it(other):
    draft = f"Tenho a Tramontina de 15 m por R$ 62,00 e {other} por R$ 98,00."
    for brand in ("TRAMONTINA", "VONDER"):
        rows = (
            product("MANGUEIRA 15M TRAMONTINA", price="62", stock=4),
            product(f"MANGUEIRA 30M {brand}", price="98", stock=9),
        )
        verdict = check(draft, "mangueira", Evidence((Rows(hits=rows, total=2),)))
        assert verdict.ok == (brand == "TRAMONTINA")


def test_a_violation_names_its_span_as_the_draft_has_it():
    draft = "Oi 😊 o *Arno* é blin\u200bdado e custa R$ 1,00."
    found = check(draft, "", shelf("ventiladores")).violations
    assert [(v.kind, v.text) for v in found] == [("word", "blin\u200bdado"), ("price", "R$ 1,00")]
    assert all(draft[v.start : v.end] == v.text and v.reason for v in found)


def test_no_mix_of_known_wording_smuggles_an_invention():
    chance = random.Random(5)
    by_role = {}
    for phrase, role in vocabulary().roles.items():
        by_role.setdefault(role, []).append(phrase.replace("~", ""))
    pools = [*by_role.values(), *[[",", ".", ":", "?", "\n", "\n- ", "(", ")"]] * 12]
    pools += [["Arno", "ventilador", "127 V", "14", "dois", "R$ 189,00", "UN", "x", "1 x 2"]] * 15
    for _ in range(1500):
        words = [chance.choice(chance.choice(pools)) for _ in range(chance.randint(1, 14))]
        question = " ".join(chance.sample(words, len(words)))
        # "Não R$ 77,77" would be true, and so would "sem dizer se é blindado".
        negates = re.search("nao|nem|nenhum|nada|vez de|inves|devendo", question)
        negates = negates or not set(words).isdisjoint(by_role[Part.SILENT])
        inventions = ["indestrutível"] if negates else ["blindado", "R$ 77,77", "93 W"]
        words.insert(chance.randint(0, len(words)), chance.choice(inventions))
        rows = chance.choice(["ventiladores", "nada"])
        assert not check(" ".join(words), question, shelf(rows)).ok, words


UNHELD = ("TALK", "INFORMATION", "CUSTOMER", "NEVER", "NOW", "ALSO", "OPTIONS", "ORDINAL", "BUYING")
UNHELD += ("COURTESY",)
UNHELD += ("LABEL", "PRICE", "SAME", "DIFFERENCE", "PERSON", "TOPIC", "PERFORMS", "PROMISE")


@pytest.mark.parametrize("opening", ["A Wap é", "A Wap é a", "A Wap vem com o", "A Wap é para"])
def test_no_listed_word_that_no_row_states_can_describe_a_product(opening):
    words = [word for word, role in vocabulary().roles.items() if role.name in UNHELD]
    drafts = (f"{opening} {word.replace('~', '')}." for word in words)
    assert len(words) > 500
    assert [d for d in drafts if check(d, "parafusadeira", shelf("ferramentas")).ok] == []


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text() | st.text('0123456789 ,./xR$"*\n-°½aemil'), st.text(max_size=30))
def test_any_text_gets_a_verdict_with_true_spans(draft, question):
    verdict = check(draft, question, shelf("fixacao"))
    assert verdict.ok == (not verdict.violations)
    assert all(v.text and draft[v.start : v.end] == v.text for v in verdict.violations)
