import re
from string import Formatter

import pytest

from agent.languages.detection import language_of
from agent.languages.language import Language
from agent.replies.wording import Wording, translation
from balcao import Balcao
from tests.agent.shop import quoted
from training.corpus import CORPUS, read_file

FOREIGN = (Language.SPANISH, Language.ENGLISH)


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("language", FOREIGN)
def test_every_sentence_is_translated_with_its_placeholders(language):
    home = {key: placeholders(text) for key, text in Wording.load().sentences.items()}
    assert {key: placeholders(text) for key, text in translation(language).items()} == home


@pytest.mark.parametrize(
    ("order", "removal", "language", "title"),
    [
        ("I need 1,000 25mm elbows and 2.5 m3 of sand", "remove the sand", "en", "Your quote"),
        ("quiero 1,000 codos de 25 y 2.5 m3 de arena", "quita la arena", "es", "Su presupuesto"),
    ],
)
def test_a_quote_is_made_changed_and_closed_by_the_words_that_it_teaches(
    customer, order, removal, language, title
):
    turn = customer.says(order)
    assert quoted(turn) == {"joe25": 1000, "areia": 2.5}
    assert turn.as_json()["language"] == language
    assert title in turn.reply
    assert "R$ 1.605,00" in turn.reply
    assert customer.assistant.records.offers.get(turn.ref).question == order
    close = re.findall(r'"(\w+)"', turn.reply)[-1]
    turn = customer.says(removal)
    assert list(quoted(turn)) == ["joe25"]
    undo = re.findall(r'"(\w+)"', turn.reply)[1]
    assert list(quoted(customer.says(undo))) == ["joe25", "areia"]
    assert customer.says(close).act == "close"


@pytest.mark.parametrize("asked", ["do you have padlocks?", "tienen candados?"])
def test_more_and_every_button_are_understood(customer, asked):
    first = customer.says(asked)
    say = customer.assistant.wording.in_language(first.language).say
    more = customer.says(say("search.more").split('"')[1])
    assert more.shown
    assert set(more.shown).isdisjoint(first.shown)
    assert first.choices
    for choice in first.choices:
        tapped = customer.says(asked, choice.says)
        assert (len(tapped.shown), tapped.language) == (1, first.language)


@pytest.mark.parametrize("asked", ["do you sell lawn mowers?", "venden cortadora de césped?"])
def test_yes_calls_a_person_and_the_silence_keeps_the_language(customer, asked):
    offer = customer.says(asked)
    assert customer.says(offer.choices[0].says).outcome == "handoff"
    assert customer.says("?").language == offer.language != "pt"


def test_a_size_that_is_absent_stays_absent(customer):
    for asked in ("do you have 2.5mm elbows?", "do you have a 20 foot handsaw?"):
        assert customer.says(asked).shown == ()


@pytest.mark.parametrize(
    ("opening", "then", "language"),
    [
        ("bom dia, tem martelo?", "thanks", "pt"),
        ("bom dia, tem martelo?", "tem da black decker, please?", "pt"),
        ("bom dia, tem martelo?", "sorry, do you have a saw?", "en"),
        ("hello", "10", "en"),
        ("hello", "obrigado", "en"),
        ("hola", "2 sacos de cimento, 3 joelhos de 25 e 1 serrote", "es"),
        ("hola", "vocês entregam hoje? quero falar com alguém", "pt"),
        ("cimento please", "10", "pt"),
    ],
)
def test_only_several_telling_words_change_the_language(customer, opening, then, language):
    assert customer.says(opening, then).language == language


@pytest.mark.parametrize(
    "text", ["o gerente está?", "serve este?", "tu vendes disjuntor?", "e aquele em aerosol?"]
)
def test_a_word_that_portuguese_uses_too_opens_no_other_language(text):
    assert language_of(text, None, lambda _: False) == "pt"


@pytest.mark.parametrize("text", ["tienen argamassa?", "vendes cemento?", "aerosol rojo"])
def test_spanish_opens_a_conversation_beside_a_word_that_is_portuguese(text):
    assert language_of(text, None, lambda _: False) == "es"


def test_no_portuguese_message_changes_a_portuguese_conversation():
    texts = [each.text for each in read_file(CORPUS / "sealed-pt.tsv")]
    assert {language_of(text, Language.PORTUGUESE, lambda _: False) for text in texts} == {"pt"}


def test_the_language_outlives_the_context(customer, clock):
    customer.says("hello, do you have hammers?")
    clock.advance(days=3)
    assert "has arrived" in customer.assistant.back_in_stock(customer.name, "martA").reply


def test_a_shops_wording_changes_portuguese_only(visit, tmp_path):
    (own := tmp_path / "wording.toml").write_text('[smalltalk]\ngreeting = "Fala, chefe!"')
    customer = visit(wording=Wording.load(own))
    assert "Fala, chefe!" in customer.says("bom dia").reply
    assert "How can I help?" in customer.says("good morning").reply


@pytest.mark.parametrize(
    ("order", "name", "address", "pay", "yes"),
    [
        ("I need 20 bags of cement", "Tom Wood", "Rua do Ouro 12, Centro", "cash", "Yes"),
        (
            "necesito 20 bolsas de cemento",
            "Luis Blanco",
            "Calle Los Pinos 12, Centro",
            "efectivo",
            "Sí",
        ),
    ],
)
def test_an_order_keeps_the_name_and_address_as_written(tmp_path, order, name, address, pay, yes):
    with Balcao(state=tmp_path) as shop:
        language = Language(shop.ask(order, conversation="c").language)
        say = Wording.load().in_language(language).say
        close = say("quote.how_to_close").split('"')[1]
        for text in (close, name, say("choice.delivery"), address, pay):
            summary = shop.ask(text, conversation="c")
        assert say("order.name", name=name) in summary.reply
        assert address in summary.reply
        assert say("order.placed", ref="").strip("! ") in shop.ask(yes, conversation="c").reply


@pytest.mark.parametrize(
    ("order", "again"),
    [("me vê 10 metros de fio", "20 metros"), ("I need 10 meters of wire", "actually 20 meters")],
)
def test_metres_said_again_are_never_rolls(customer, order, again):
    assert quoted(customer.says(order, again)).get("fio", 1) == 1


@pytest.mark.parametrize("said", [("tem bota?", "2 dessas"), ("do you have boots?", "2 of them")])
def test_a_count_of_the_one_row_shown_is_no_size(customer, said):
    assert quoted(customer.says(*said)) == {"bota": 2}
