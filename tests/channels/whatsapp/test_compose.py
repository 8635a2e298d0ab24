import pytest
from hypothesis import given
from hypothesis import strategies as st

from agent.turns.turn import Choice
from channels.delivery.pacing.allowance import Allowance
from channels.whatsapp import compose
from channels.whatsapp.codes import remedy_for
from tests.channels.whatsapp.limits import InvalidError, check_content

pieces = st.sampled_from(["a", "250", " ", "\n", "*", "_", "🧱", "x" * 900, "🧱" * 700, "\t"])
texts = st.lists(pieces, max_size=30).map("".join).filter(str.strip)


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("Lixa *2,5 x 15* cm", "Lixa ∗2,5 x 15∗ cm"),
        ("* Tubo", "∗ Tubo"),
        ("Cabo 2*1,5", "Cabo 2*1,5"),
        ("Tela ~fina~ _nova_", "Tela ∼fina∼ ˍnovaˍ"),
        ("Pix: a_b_c@loja.example", "Pix: a_b_c@loja.example"),
        ("https://loja.example/a_b_c", "https://loja.example/a_b_c"),
    ],
)
def test_markers_stay_text(text, sent):
    assert compose.literal(text) == sent


def test_only_a_total_on_a_line_of_its_own_stays_bold():
    text = "Cabo *2,5* e *4*\n*Total: R$ 5,00*"
    assert compose.literal(text) == "Cabo ∗2,5∗ e ∗4∗\n*Total: R$ 5,00*"


@given(texts, st.lists(st.builds(Choice, texts, st.sampled_from(["sim", "x" * 300])), max_size=12))
def test_any_reply_fits_metas_limits_and_loses_no_word(text, choices):
    parts = compose.reply(text, choices, "Ver opções")
    for part in [*parts, compose.template("name", "pt_BR", text)]:
        check_content(part)
    bodies = [
        it["text"]["body"] if "text" in it else it["interactive"]["body"]["text"] for it in parts
    ]
    assert "".join("".join(bodies).split()) == "".join(compose.literal(text).split())


def test_few_short_choices_are_buttons_and_a_long_title_is_cut_between_words():
    [short] = compose.reply("Qual?", [Choice("20 mm", "de 20"), Choice("25 mm", "de 25")])
    buttons = short["interactive"]["action"]["buttons"]
    assert [compose.said_by(button["reply"]["id"]) for button in buttons] == ["de 20", "de 25"]
    [long] = compose.reply("Qual?", [Choice("Caixa d'água redonda 2500 L", "1")], "Ver")
    [row] = long["interactive"]["action"]["sections"][0]["rows"]
    assert (row["title"], row["description"]) == (
        "Caixa d'água redonda…",
        "Caixa d'água redonda 2500 L",
    )


def test_the_stand_in_refuses_what_meta_would():
    with pytest.raises(InvalidError, match="4096"):
        check_content({"type": "text", "text": {"body": "🧱" * 2049}})


def test_the_pair_limit_is_waited_out_as_meta_says():
    assert [remedy_for(131056).wait(attempt) for attempt in range(1, 5)] == [1, 4, 16, 64]


def test_an_allowance_refills_and_is_forgotten():
    now = 0
    allowance = Allowance(2, 6, lambda: now)
    allowance.spend("a", 2)
    assert (allowance.wait("a"), allowance.wait("b")) == (6, 0)
    now = 6
    assert allowance.wait("a") == 0
    now = 12
    allowance.forget_idle()
    assert len(allowance) == 0
