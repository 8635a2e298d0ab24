"""The check's two tables stay sound as people edit them."""

import re

from catalog.tables import read_table
from guardrails.grounding.vocabulary import GROUPS, Part, vocabulary

TIME = "hoje amanha agora ainda ja logo sempre depois rapido"
FITNESS = "serve ideal adequado indicado perfeito melhor funciona"
COMPLETENESS = "tudo todo todos completo unico incluso"
PERMISSION = "pode posso podemos liberado autorizado"


def test_harmless_wording_has_no_word_of_time_fitness_completeness_or_permission():
    harmless = [phrase for phrase, role in vocabulary().roles.items() if role is Part.FILLER]
    words = {word for phrase in harmless for word in phrase.split()}
    assert "infelizmente" in words
    assert words.isdisjoint(f"{TIME} {FITNESS} {COMPLETENESS} {PERMISSION}".split())


def test_every_word_that_a_pattern_names_in_full_is_still_listed():
    patterns = " ".join(row[2] for row in read_table("check/grammar.tsv", 4))
    phrases = set(re.findall(r"(?<![\w:^])[a-zé]+(?:_[a-zéá]+)+\b", patterns))
    assert {
        phrase for phrase in phrases if not vocabulary().role_of(phrase.replace("_", " "))
    } == set()


def test_every_role_that_a_pattern_names_exists():
    patterns = " ".join(row[2] for row in read_table("check/grammar.tsv", 4))
    named = set(re.findall(r"(?<![\w])[A-Z][A-Z_]+", patterns))
    modes = {"STATE", "ASK", "DENY", "SILENT", "CONTRAST"}
    assert named - modes - set(Part.__members__) - set(GROUPS) == set()
