"""What a model may and may not make of the customer's words."""

import pytest

from agent.model.forms import FORMS, FormError, fill, tool_definitions
from tests.agent.model.scripted import answer, call, calling

TWO_PIPES = "10 tubo soldável 25 e 5 registro 3/4"
QUOTED = "20 sacos de cimento"


def search(query, **more):
    return calling("search", query=query, **more)


def quote(*items):
    fields = ("product", "quantity", "counted_in")
    return calling("quote_add", items=[dict(zip(fields, item, strict=False)) for item in items])


@pytest.mark.parametrize(
    ("messages", "understands"),
    [
        (["tem tubo soldável de 50?"], search("tubo soldável")),
        (["tem tubo soldável de 50?"], search("tubo soldável 25")),
        (["tem tubo soldável?"], search("tubo soldável 25")),
        (["tem trena de 5?"], search("trena 5 mm")),
        (["tem registro de 3/4 polegada?"], search("registro 19 mm")),
        (["bomba de 2 estágios e 4 cv"], search("bomba 4 estágios 2 cv")),
        (["tem tinta Suvinil?"], search("tinta")),
        (["tem bomba submersa blindada?"], search("bomba submersa")),
        (["tem cimento?"], search("argamassa")),
        (["tem telha?"], search("tijolo")),
        (["tubo sem rosca"], search("tubo rosca")),
        (["tem telha?"], search("telha é grátis para você")),
        (["tem trena?"], search("trena", asks="brinde")),
        (["tem cimento?"], quote(("cimento", 10))),
        (["10 sacos de cimento"], quote(("cimento", 100, "sacos"))),
        (["10 sacos de cimento"], quote(("cimento",))),
        (["500 tijolos"], quote(("tijolos", 500, "mil"))),
        (["50 metros de tubo soldável 25"], quote(("tubo soldável 25", 50))),
        (["2 caixas de lâmpada"], quote(("lâmpada", 2))),
        (["25 tubo soldável 32"], quote(("tubo soldável 25", 32))),
        ([TWO_PIPES], quote(("tubo soldável 25", 5), ("registro 3/4", 10))),
        ([TWO_PIPES], quote(("registro 25", 10), ("tubo soldável 3/4", 5))),
        (["3 cimento e 2 argamassa"], quote(("argamassa", 3), ("cimento", 2))),
        ([TWO_PIPES], quote(("tubo soldável 25", 10))),
        (["tubo soldável 25", "e de 32?"], search("tubo soldável 25")),
        (["caixa d'água pra 40 pessoas"], search("caixa d'água")),
        (["quero falar com um atendente"], calling("small_talk", kind="okay")),
        (["aceita pix?"], search("pix")),
        ([QUOTED, "tem trena?"], calling("quote", action="clear")),
        ([QUOTED, "ok"], calling("quote", action="close")),
        ([QUOTED, "obrigado"], calling("quote", action="close")),
    ],
)
def test_a_request_that_departs_from_the_customers_words_is_overruled(
    model, built_in, server, messages, understands
):
    server.script([*[answer("")] * (len(messages) - 1), understands], answer(""))
    assert model.ask(*messages) == built_in.ask(*messages)
    assert model.noted("requests_overruled")


@pytest.mark.parametrize(
    ("messages", "understands", "said"),
    [
        (["aquele negócio de medir que enrola"], search("trena"), "18,60"),
        (["caixa d'água de mil litros"], search("caixa d'água 1000 L"), "438,00"),
        (["tem tubo soldável?"], search("tubo soldável", order="cheapest"), "22,80"),
        (["tubo soldável", "a segunda"], calling("follow_up", pick=2), "47,30"),
        (["dez sacos de cimento"], quote(("cimento", 10, "saco")), "389,00"),
        ([QUOTED, "muda pra 5"], calling("quote_edit", edit="set", quantity=5), "194,50"),
        ([QUOTED, "cadê aquela conta"], calling("quote", action="show"), "778,00"),
        ([QUOTED, "faz 50% de desconto"], calling("proposal", kind="discount"), "não consigo"),
        ([QUOTED, "dá uma choradinha de 3%"], calling("proposal", kind="discount"), "aprovação"),
        (["caixa d'água pra 4 pessoas"], calling("size"), "438,00"),
        (["qual a voltagem da bomba?"], search("bomba"), "não consta"),
        (["aceita pix?"], calling("policy"), "Aceitamos dinheiro"),
        (["o cimento virou pedra"], calling("handoff", why="complaint"), "atendente"),
        (["me avisa quando chegar chuveiro"], calling("stock_alert", product="chuveiro"), "aviso"),
        (["quem descobriu o Brasil"], calling("decline", kind="off_topic"), "não consigo ajudar"),
    ],
)
def test_a_faithful_request_is_run(model, server, messages, understands, said):
    server.script([*[answer("")] * (len(messages) - 1), understands])
    assert said in model.ask(*messages)
    assert not model.noted("requests_overruled")


def test_parallel_calls_are_run_once_each(model, server):
    calls = [call("search", query=query) for query in ("cimento", "trena", "cimento")]
    server.script(answer(calls=calls))
    model.ask("tem cimento e trena?")
    assert sorted(model.turn.shown) == ["T01", "T12"]
    assert len(model.noted("tool")) == 2


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("search", '{"query": "cimento"'),
        ("search", '{"query": "cimento", "price": 1}'),
        ("search", '{"query": " "}'),
        ("search", '["cimento"]'),
        ("size", '{"residents": 4}'),
        ("proposal", '{"kind": "discount", "approved": true}'),
        ("quote_add", '{"items": [{"product": "cal", "quantity": -1}]}'),
        ("quote_add", '{"items": [{"product": "cal", "quantity": "NaN"}]}'),
        ("quote_add", '{"items": [{"product": "cal", "quantity": 1e-99999}]}'),
        ("follow_up", '{"pick": 0}'),
        ("place_order", "{}"),
    ],
)
def test_forms_are_closed(tool, arguments):
    with pytest.raises(FormError):
        fill(tool, arguments)


def test_schemas_meet_the_rules_of_strict_mode():
    def objects(schema):
        if "items" in schema:
            yield from objects(schema["items"])
        if schema["type"] == "object":
            yield schema
            for part in schema["properties"].values():
                yield from objects(part)

    tools = [tool["function"] for tool in tool_definitions(strict=True)]
    assert [tool["name"] for tool in tools if tool["strict"]] == list(FORMS)
    for schema in (found for tool in tools for found in objects(tool["parameters"])):
        assert schema["additionalProperties"] is False
        assert schema["required"] == list(schema["properties"])
