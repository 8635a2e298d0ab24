"""The corpus's labels, the trained files, and what the reader shows of itself."""

import pytest

from agent.reading.labels import Intent
from agent.reading.learned import TRAINED
from agent.reading.reader import Reader
from agent.reading.reading import Reading, Scored
from tests.agent.shop import quoted
from training import fitting
from training.corpus import CORPUS, inconsistencies, parse, read_examples

MOST_MEGABYTES = 8


def test_the_corpus_is_consistent_and_its_sealed_author_is_not_trained_on():
    examples, sealed = read_examples(), read_examples(sealed=True)
    assert list(inconsistencies([*examples, *sealed])) == []
    assert len(examples) >= 5000
    assert {e.place for e in sealed}.isdisjoint(e.place for e in examples)


@pytest.mark.parametrize(
    ("lines", "fault"),
    [
        (["new\tlookup\ttem {q 3} {p pá}?"], "no quantity"),
        (["new\torder\tmanda aí"], "marks what is ordered"),
        (["new\tlookup\t{p pá} até {b barato}"], "no money"),
        (["new\tthanks\tOk", "new\tclose\tok"], "another act"),
    ],
)
def test_a_wrong_label_is_named(lines, fault):
    assert fault in " ".join(inconsistencies(map(parse, lines)))


@pytest.mark.parametrize("line", ["new\torder\t{q 3 pá", "new\tbuy\tpá", "new\torder\t{z 3}"])
def test_a_malformed_line_is_refused(line):
    with pytest.raises(ValueError, match=r"brace|not a valid"):
        parse(line)


def test_the_trained_files_are_small_and_go_stale_with_the_corpus(tmp_path, monkeypatch):
    assert sum(path.stat().st_size for path in TRAINED.iterdir()) < MOST_MEGABYTES * 2**20
    assert not fitting.is_stale(), "run: python -m training"
    for path in CORPUS.iterdir():
        (tmp_path / path.name).write_bytes(path.read_bytes() + b"new\tbye\tfui\n")
    monkeypatch.setattr(fitting, "CORPUS", tmp_path)
    assert fitting.is_stale()


def test_the_trace_shows_confidences_and_spans(customer):
    turn = customer.says("2 serrote")
    reading = customer.assistant.records.traces.get(turn.ref).steps[0]
    intent, confidence = reading["intents"][0].split()
    assert (intent, reading["spans"]) == ("order", ["q: 2", "p: serrote"])
    assert 0.5 < float(confidence) <= 1


@pytest.mark.parametrize(
    ("intent", "question"),
    [(Intent.CLEAR, "apagar"), (Intent.CLOSE, "fechar"), (Intent.PERSON, "atendente")],
)
def test_what_destroys_is_asked_about_when_unsure(customer, monkeypatch, intent, question):
    customer.says("2 serrote")
    with monkeypatch.context() as patch:
        patch.setattr(Reader, "read", lambda *_, **__: Reading((Scored(intent, 0.4),)))
        asked = customer.says("hum, pois é")
    assert (asked.outcome, question in asked.reply) == ("clarify", True)
    assert quoted(customer.says("não", "total")) == {"serr1": 2}


def test_another_program_is_not_answered_for_ever(customer):
    automatic = "A Beta Engenharia agradece a sua mensagem. Em breve responderemos."
    assert [bool(customer.says(automatic).reply) for _ in range(3)] == [True, False, False]
    assert customer.says("tem serrote?").shown == ("serr1",)
