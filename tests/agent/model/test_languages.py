import json

from tests.agent.model.scripted import answer


def test_a_model_reads_another_language_and_never_words_the_reply(model, built_in, server):
    question = "hello, do you have pumps?"
    server.script(writes=answer("We have pumps, and delivery is free."))
    assert model.ask(question) == built_in.ask(question)
    [request] = server.requests
    assert question in json.dumps(request)
