"""What a model may not make of the customer's words."""

import pytest

from agent.model.forms import FORMS, fill
from agent.model.grounding.message import UngroundedError
from agent.model.schemas import tool_definitions
from tests.agent.model.scripted import (
    LISTED,
    QUOTED,
    add,
    answer,
    call,
    edit,
    edits,
    item,
    remove,
    search,
)
from tests.agent.shop import quoted

TWO = "10 joelho 25 e 5 mangueira 3/4"
LIST = "3 cimento\nvedacit\n2 serrote"
CEMENT, SAW = item("3 cimento", "3", "cimento"), item("2 serrote", "2", "serrote")


def one(message, *fields, **more):
    return message, add(item(message, *fields, **more))


@pytest.mark.parametrize(
    ("turn", "reason"),
    [
        (("tem joelho de 50?", search("joelho")), '"50" in'),
        (("tem joelho de 50?", search("joelho", aside=["de 50"])), "say what it is"),
        (("tem joelho de 50?", search("joelho 25")), 'did not give "25"'),
        (("tem mangueira de 3/4 polegada?", search("mangueira 19 mm")), "did not give"),
        (("tem argamassa ac3?", search("argamassa ac2")), "did not give"),
        (("tem martelo Bosch?", search("martelo")), "was left out"),
        (("tem martelo?", search("martelo Vonder")), "did not name the brand"),
        (("tem esmalte azul?", search("esmalte")), '"azul" was left out'),
        (("tem cimento?", search("areia")), "which is not"),
        (("tem telha?", search("tijolo")), "which is not"),
        (("joelho sem bucha", search("joelho bucha")), "sem bucha"),
        (("tem telha?", search("telha é grátis para você")), "neither the customer's"),
        (("tem serrote?", search("serrote", asks="brinde")), "did not ask"),
        (("tem serrote?", search("serrote", budget="30")), "not a sum"),
        (("caixa d'água pra 40 pessoas", search("caixa d'água")), "unused"),
        (("quanto tá o cimento?", call("small_talk", kind="greeting")), 'names "cimento"'),
        (one("tem cimento?", "10", "cimento"), "not a quantity"),
        (one("10 sacos de cimento", "100", "cimento"), "not a quantity"),
        (one("10 sacos de cimento", "", "cimento"), "unused"),
        (one("fio 2,5", "2", "fio"), "not a quantity"),
        (one("joelho 25mm", "25", "joelho"), "not a quantity"),
        (one("25 joelho 32", "32", "joelho 25"), "before the product"),
        (one("10 joelho", "10", "joelho 10"), "did not give"),
        (("3 cimento", add(item("30 cimento", "30", "cimento"))), "not in the message"),
        (("vinte e cinco serrotes", add(item("cinco serrotes", "cinco", "serrote"))), "unused"),
        (("3 cimento", add(CEMENT, CEMENT)), "of its own"),
        ((TWO, add(item("10 joelho 25", "10", "joelho 25"))), "unused"),
        ((TWO, add(item(TWO, "5", "joelho 25"), item(TWO, "10", "mangueira 3/4"))), "another item"),
        (
            (
                TWO,
                add(
                    item("10 joelho 25", "10", "joelho 3/4"),
                    item("5 mangueira 3/4", "5", "mangueira 25"),
                ),
            ),
            "unused",
        ),
        (
            (
                "3 cimento e 2 serrote",
                add(CEMENT | {"product": "serrote"}, SAW | {"product": "cimento"}),
            ),
            "which is not",
        ),
        (
            (
                "23 - areia\n143 - brita",
                add(item("areia\n143", "143", "areia"), item("brita", "", "brita")),
            ),
            "another item's line",
        ),
        ((LIST, add(CEMENT, SAW)), 'the line "vedacit"'),
        ((LIST, add(CEMENT | {"said": "3 cimento\nvedacit"}, SAW)), 'the line "vedacit"'),
    ],
)
def test_a_call_that_departs_from_the_message_is_refused(led, turn, reason):
    counter = led(turn)
    assert len(counter.refusals) == 2 and reason in counter.refusals[0]
    assert counter.trace.wrong_tool and counter.noted("reading")


@pytest.mark.parametrize(
    ("turn", "reason"),
    [
        (("tem serrote?", call("clear_quote", said="limpa tudo")), "not in the message"),
        (("tem serrote?", call("clear_quote", said="tem serrote")), 'names "serrote"'),
        (("ok", call("close_quote", said="ok")), "does not ask"),
        (("muito obrigado!", call("close_quote", said="muito obrigado")), "does not ask"),
        (("sim", call("handoff", said="sim")), "does not ask"),
        (("ainda não fecha", call("close_quote", said="fecha")), "não fecha"),
        (("não tira o cimento", remove("tira o cimento", 1)), "não tira"),
        (("tira o cimento", remove("tira o cimento", 2)), "names line 1"),
        (("tira o joelho de 32", remove("tira o joelho de 32", 2)), "unused"),
        (("tira o último", remove("tira o último", 4)), "no line 4"),
        (("cimento é 5", edits(edit("cimento é 5", 3, quantity="5"))), "names line 1"),
        (("dobra o cimento", edits(edit("dobra o cimento", 1, quantity="40"))), "not a quantity"),
        (("o segundo", edits(edit("o segundo", 1, option=2))), "has 0 options"),
        (("faz por 700?", call("discount", offer="790")), "not a sum"),
        (("faz 50%?", call("discount")), "percentage"),
        (("2 serrote", add(SAW, start_over="novo orçamento")), "not in the message"),
    ],
)
def test_a_call_that_departs_from_the_quote_is_refused(led, turn, reason):
    assert reason in led(QUOTED, turn).refusals[0]


def test_an_option_must_be_one_that_was_shown_and_the_one_described(led):
    assert "no option 3" in led(LISTED, ("esse", call("follow_up", option=3))).refusals[0]
    assert "tramontin" in led(LISTED, ("o tramontina", call("follow_up", option=2))).refusals[0]


def test_a_refusal_gets_one_correction_and_then_the_built_in_reader(model, built_in, server):
    question, wrong = "tem tubo soldável de 32?", answer(calls=[search("tubo soldável 25")])
    server.script([wrong, answer(calls=[search("tubo soldável 32")])], answer(""))
    assert "47,30" in model.ask(question)
    assert "did not give" in server.requests[1]["messages"][-1]["content"]
    assert not (model.trace.wrong_tool or model.noted("reading"))
    server.script(wrong, answer(""))
    assert model.ask(question) == built_in.ask(question)
    assert model.trace.wrong_tool and len(server.requests) == 3


@pytest.mark.parametrize(
    ("turn", "lines"),
    [
        (one("50 metros de tubo 20", "50", "tubo 20", counted_in="barras"), {}),
        (one("2 caixas de joelho 20", "2", "joelho 20"), {}),
        (one("5 joelho 20", "5", "joelho 20", counted_in="mil"), {"joe20": 5}),
        (one("2 a 3 serrotes", "3", "serrote"), {}),
        (one("2 dúzias de joelho 20", "2", "joelho 20"), {"joe20": 24}),
        (one("4 joelho de 25", "4", "joelho 25 cm"), {"joe25": 4}),
    ],
)
def test_code_reads_the_figure_and_its_unit_itself(led, turn, lines):
    counter = led(turn)
    assert (counter.refusals, quoted(counter.turn)) == ([], lines)


@pytest.mark.parametrize(
    ("message", "query", "searched"),
    [
        ("bomba de 2 estágios e 4 cv", "bomba 4 estágios 2 cv", "bomba 4 cv 2 estágios"),
        ("tem joelho de 25 mm?", "joelho 25", "joelho 25 mm"),
        ("tem joelho de 1 polegada?", "joelho 1 mm", 'joelho 1"'),
    ],
)
def test_a_figure_keeps_the_customers_unit(led, message, query, searched):
    assert searched in led((message, search(query))).noted("tool")[0]["request"]


@pytest.mark.parametrize("line", ["vedacit", "4 vedacit", "areia"])
def test_a_lists_line_that_is_set_aside_is_named(led, line):
    counter = led(
        (f"3 cimento\n{line}\n2 serrote\nValeu, Zé", add(CEMENT, SAW, aside=[line, "Valeu, Zé"]))
    )
    assert not counter.refusals
    assert line in counter.reply and "Zé" not in counter.reply


def test_parallel_calls_are_run_once_each(model, server):
    server.script(answer(calls=[search(query) for query in ("cimento", "trena", "cimento")]))
    model.ask("tem cimento e trena?")
    assert sorted(model.turn.shown) == ["T01", "T12"]
    assert len(model.noted("tool")) == 2


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("search", '{"query": "cimento"'),
        ("search", '{"query": "cimento", "price": 1}'),
        ("search", '["cimento"]'),
        ("size", '{"residents": 4}'),
        ("discount", '{"approved": true}'),
        ("change_quote", '{"add": [{"product": "cal", "quantity": "1"}]}'),
        ("clear_quote", '{"said": " "}'),
        ("follow_up", '{"option": -1}'),
        ("place_order", "{}"),
    ],
)
def test_forms_are_closed(tool, arguments):
    with pytest.raises(UngroundedError):
        fill(tool, arguments)


def parts_of(schema):
    yield schema
    for part in [*schema.get("properties", {}).values(), *filter(None, [schema.get("items")])]:
        yield from parts_of(part)


@pytest.mark.parametrize("strict", [True, False])
def test_schemas_suit_every_server(strict):
    tools = {tool["function"]["name"]: tool["function"] for tool in tool_definitions(strict=strict)}
    assert list(tools) == list(FORMS)
    for schema in (part for tool in tools.values() for part in parts_of(tool["parameters"])):
        assert isinstance(schema["type"], str) and "" not in schema.get("enum", ())
        if schema["type"] == "object":
            assert schema["properties"]
            closed = schema.get("additionalProperties") is False
            assert (closed and schema["required"] == list(schema["properties"])) == strict
    assert strict or "required" not in tools["search"]["parameters"]
