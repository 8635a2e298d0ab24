"""A number that is also on the Business app."""

import pytest

from tests.channels.whatsapp.rig import ANA, BETO
from tests.channels.whatsapp.standin import change, envelope, message, text
from tests.channels.whatsapp.test_handoff import let_pass

OWN_GREETING = "Aqui é o Depósito Alvorada, o melhor preço do bairro!"


async def echo(rig, words, to=ANA):
    sent = text("551130000000", words, to=to)
    await rig.meta.post(envelope([change("smb_message_echoes", message_echoes=[sent])]))


def is_muted(rig, who=ANA):
    return rig.records.handoffs.get(rig.key(who)) is not None


def unavailable(real):
    head = {key: real[key] for key in ("from", "id", "timestamp")}
    return head | {"type": "unsupported", "errors": [{"code": 131060}]}


@pytest.mark.parametrize(
    ("words", "seconds_later", "muted"),
    [
        ("\u200eDepósito Alvorada agradece seu contato. Como podemos ajudar?", 0, False),
        ("Não estamos disponíveis no momento.", 2, False),
        ("Agradecemos a preferência, já separo pra você", 120, True),
        ("Tenho sim, quantos você quer?", 2, True),
    ],
)
async def test_an_automatic_message_mutes_nothing(rig, words, seconds_later, muted):
    await rig.send(text(ANA, "martelo", age=seconds_later))
    await echo(rig, words)
    assert is_muted(rig) is muted
    assert rig.desk.history(rig.key())[-1].text == words


async def test_a_greeting_may_overtake_the_message_that_set_it_off(rig):
    await echo(rig, "Olá, seja bem-vindo!")
    assert "42,50" in (await rig.ask("martelo")).text


async def test_a_greeting_in_the_shops_own_words_is_learnt_from_its_repeat(rig):
    for who in ANA, BETO:
        await rig.ask("martelo", who)
        await echo(rig, OWN_GREETING, who)
    assert not is_muted(rig, BETO)


async def test_a_declared_greeting_is_known_at_any_time(idle_rig):
    await idle_rig.start(whatsapp={"automatic_messages": [OWN_GREETING.upper()]})
    await idle_rig.send(text(ANA, "martelo", age=300))
    await echo(idle_rig, OWN_GREETING)
    assert not is_muted(idle_rig)


@pytest.mark.parametrize("order", [1, -1], ids=["text last", "text first"])
async def test_the_text_of_an_unavailable_message_is_answered_once(rig, order):
    real = text(ANA, "tem martelo?")
    for item in [unavailable(real), real][::order] * 2:
        await rig.send(item)
    let_pass(rig, minutes=1)
    await rig.settle()
    [reply] = rig.meta.sent
    assert "42,50" in reply.text
    assert rig.says("channel.unreadable") not in reply.text


async def test_a_text_that_is_slow_to_come_is_asked_for_and_still_answered(rig):
    real = text(ANA, "tem martelo?", age=60)
    [request] = await rig.send(unavailable(real))
    [reply] = await rig.send(real)
    assert rig.says("channel.unreadable") in request.text
    assert "42,50" in reply.text


async def test_opening_the_chat_gets_no_complaint_and_opens_the_window(rig):
    assert await rig.send(message(ANA, "request_welcome", None)) == []
    assert rig.desk.conversation(rig.key()).window_open
