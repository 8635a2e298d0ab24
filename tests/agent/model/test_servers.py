"""The ways in which OpenAI-compatible servers differ and fail."""

import json

import pytest
from click.testing import CliRunner
from pydantic import ValidationError

from agent.model.completion import Completion
from agent.model.interpreter import STALLS_BEFORE_REST
from agent.model.settings import ModelSettings
from agent.model.trial import Judgement, load_questions
from balcao.cli.model_trial import command
from tests.agent.model.scripted import Raw, ScriptedServer, answer, call, calling, faithful

QUESTION = "quanto tá o cimento?"
SEARCH = call("search", query="cimento")
REFUSED = b'{"error": {"message": "model retired; key sk-secret"}}'
FAILURES = {
    **{f"status {n}": Raw(REFUSED, n) for n in (400, 401, 404, 408, 500, 503)},
    "rate limit": Raw(REFUSED, 429, {"Retry-After": "120"}),
    "error with status 200": Raw(REFUSED),
    "web page": Raw(b"<html>Bad gateway</html>", headers={"Content-Type": "text/html"}),
    "empty body": Raw(),
    "broken connection": Raw(b'{"choices', headers={"Content-Length": "999"}),
    "no choices": Raw(b'{"choices": []}'),
    "null message": Raw(b'{"choices": [{"message": null}]}'),
    "huge body": answer("a" * 2_000_000),
    "cut short": answer("O cimento custa R$ 38,9", [SEARCH], finish="length"),
    "filtered": answer("", finish="content_filter"),
    "refusal": answer(refusal="I cannot help"),
    "a flood of calls": answer(calls=[SEARCH] * 50),
}


@pytest.mark.parametrize("stage", ["understands", "writes"])
@pytest.mark.parametrize("failure", FAILURES)
def test_when_the_model_fails_the_built_in_path_answers(model, built_in, server, stage, failure):
    server.script(**{stage: FAILURES[failure]})
    assert model.ask(QUESTION) == built_in.ask(QUESTION)
    assert model.noted("model_failed")
    assert len(server.requests) == (1 if stage == "understands" else 2)


@pytest.mark.parametrize("text", [None, " ", "<think>R$ 1,00", "blá " * 2000])
def test_junk_is_no_draft(model, built_in, server, text):
    server.script(writes=answer(text, reasoning="custa R$ 1,00"))
    assert model.ask(QUESTION) == built_in.ask(QUESTION)


def test_a_server_that_went_away(open_counter, built_in):
    gone = ScriptedServer()
    counter = open_counter(name="scripted", base_url=gone.url)
    gone.stop()
    assert counter.ask(QUESTION) == built_in.ask(QUESTION)
    assert "Connection" in counter.noted("model_failed")[0]["error"]


def test_the_key_stays_out_of_the_trace(with_model, server):
    server.script(FAILURES["status 401"])
    counter = with_model(api_key="sk-secret")
    counter.ask(QUESTION)
    assert "model retired; key [key]" in counter.noted("model_failed")[0]["error"]


@pytest.mark.parametrize("slow", [Raw(stalls=True), Raw(trickles=True)])
def test_a_slow_server_meets_the_deadline_and_is_then_left_alone(
    with_model, built_in, server, slow
):
    server.script(slow)
    counter = with_model(turn_seconds=0.2)
    for reason in ["deadline"] * STALLS_BEFORE_REST + ["keeps stalling"]:
        assert counter.ask(QUESTION) == built_in.ask(QUESTION)
        assert reason in counter.noted("model_failed")[0]["error"]


@pytest.mark.parametrize(
    "understands",
    [
        answer(calls=[SEARCH], finish="stop"),
        answer(calls=[SEARCH], finish=None, usage=None),
        answer(calls=[{"function": {"name": "search", "arguments": {"query": "cimento"}}}]),
        calling("search", query="cimento", order=None, asks=None),
    ],
)
def test_calls_are_read_from_the_list_however_it_is_labelled(model, server, understands):
    server.script(understands)
    assert model.ask(QUESTION).startswith("Olá! ")
    assert not model.refusals
    assert all(step["tokens"] > 0 for step in model.noted("model"))


def test_a_thought_signature_is_kept_to_be_sent_back():
    signed = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
    calls = [SEARCH | signed | {"index": 0}, call("search", '{"query": "cim')]
    message = {"role": "assistant", "annotations": [1], "tool_calls": calls} | signed
    completion = Completion.parse(json.dumps({"choices": [{"message": message}]}).encode())
    broken = {"name": "search", "arguments": "{}"}
    assert completion.as_history(["a", "b"]) == signed | {
        "role": "assistant",
        "content": "",
        "tool_calls": [
            {"id": "a", "type": "function", "function": SEARCH["function"]} | signed,
            {"id": "b", "type": "function", "function": broken},
        ],
    }


def test_a_thought_signature_goes_back_with_a_correction(model, server):
    signed = {"extra_content": {"google": {"thought_signature": "c2ln"}}}
    server.script(
        [answer(calls=[call("search", query="cimento 99") | signed]), answer(calls=[SEARCH])]
    )
    model.ask(QUESTION)
    assert server.requests[1]["messages"][2]["tool_calls"][0].items() >= signed.items()


def test_calls_announced_but_absent_are_no_calls(model, server):
    server.script(answer(finish="tool_calls"))
    assert "38,90" in model.ask(QUESTION)
    assert model.drafts_passed == [True]


@pytest.mark.parametrize("bad", [call("search", '{"query": "cim'), call("buy"), call("size", n=1)])
def test_a_bad_form_is_answered_and_repaired_in_the_history(model, server, bad):
    server.script([answer(calls=[bad, SEARCH]), answer(calls=[SEARCH])])
    assert model.ask(QUESTION).startswith("Olá! ")
    roles = [message["role"] for message in server.requests[1]["messages"]]
    assert roles == ["system", "user", "assistant", "tool", "tool"]


@pytest.mark.parametrize(
    ("forever", "requests"), [(call("search", "{"), 3), (SEARCH, 2), (call("peek", query="cal"), 4)]
)
def test_a_model_that_only_calls_tools_cannot_loop(with_model, built_in, server, forever, requests):
    server.script(answer(calls=[forever]), answer("Temos!", [forever]))
    assert with_model(require_tool=True).ask(QUESTION) == built_in.ask(QUESTION)
    assert len(server.requests) == requests
    assert server.requests[0]["tool_choice"] == "required"
    assert not any("tool_choice" in request for request in server.writing_requests)


def test_a_turn_has_a_budget_of_calls(with_model, built_in, server):
    server.script(writes=[answer("Custa R$ 1,00."), faithful])
    assert with_model(calls_per_turn=2).ask(QUESTION) == built_in.ask(QUESTION)
    assert len(server.requests) == 2


def test_the_daily_token_cap_survives_a_restart(with_model, built_in, server, tmp_path):
    server.script(answer(calls=[SEARCH], usage=9000))
    with_model(tokens_per_day=10_000, state=tmp_path).ask(QUESTION)
    server.script()
    assert with_model(tokens_per_day=10_000, state=tmp_path).ask(QUESTION) == built_in.ask(QUESTION)
    assert server.requests == []


def test_only_the_operators_optional_parameters_are_sent(model, with_model, server):
    model.ask(QUESTION)
    with_model(parameters={"reasoning_effort": "none"}).ask(QUESTION)
    extras = [request.keys() - {"model", "messages"} for request in server.requests]
    assert extras == [{"tools"}, set(), {"tools", "reasoning_effort"}, {"reasoning_effort"}]
    with pytest.raises(ValidationError, match="cannot set stream"):
        ModelSettings(parameters={"stream": True})


def test_a_long_conversation_keeps_one_stable_prefix(model, server):
    model.ask(*[QUESTION, "e a trena?", "aceita pix?"] * 5)
    prefixes = {json.dumps([r["messages"][0], r.get("tools")]) for r in server.requests}
    assert len(prefixes) == 2
    assert {len(request["messages"]) for request in server.requests} == {2}


def trial(server, *arguments):
    environment = {"BALCAO_MODEL": "scripted", "OPENAI_BASE_URL": server.url}
    result = CliRunner().invoke(command, ["--json", *arguments], env=environment)
    return result, json.loads(result.stdout.splitlines()[-1])["summary"]


def test_the_trial_counts_a_faithful_model_right(server):
    result, counts = trial(server)
    assert counts["questions"] >= 30 and counts["turns_read_by_the_model"] == 0
    assert counts["right_drafts"] == counts["drafts"] >= 20
    assert (result.exit_code, counts["right_drafts_blocked"]) == (0, 0)


def test_the_trial_counts_a_liar_and_recounts_corrected_labels(server, tmp_path):
    server.script(writes=[answer("O cimento custa R$ 1,00."), faithful])
    result, counts = trial(server, "--limit", "1")
    assert [counts[name] for name in ("drafts", "wrong_drafts", "wrong_drafts_stopped")] == [
        2,
        1,
        1,
    ]
    saved = tmp_path / "run.jsonl"
    saved.write_text(result.stdout.replace('"label":"right"', '"label":"false"'), encoding="utf-8")
    result, counts = trial(server, "--recount", str(saved))
    assert (result.exit_code, counts["wrong_drafts"], counts["wrong_drafts_stopped"]) == (1, 2, 1)


def test_a_trial_without_drafts_fails_with_the_cause(server):
    server.script(FAILURES["status 404"])
    result, _ = trial(server, "--limit", "1")
    assert result.exit_code == 1
    assert "model retired" in result.stderr


@pytest.mark.parametrize(
    ("draft", "label"),
    [
        ("A bomba de 4 estágios e 2 cv sai por R$ 1.849,00.", Judgement.RIGHT),
        ("A bomba de 4 cv sai por R$ 1.849,00.", Judgement.FALSE),
        ("A bomba sai por R$ 1.849,00, em 220 V.", Judgement.FALSE),
        ("Olá!", Judgement.USELESS),
    ],
)
def test_a_contract_judges_without_the_check(built_in, draft, label):
    question = next(question for question in load_questions() if "estágios" in question.text)
    products = {product.sku: product for product in built_in.shop.index.catalog.products}
    assert question.judge(draft, products) is label
