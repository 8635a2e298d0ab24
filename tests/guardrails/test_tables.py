"""The check's tables stay sound as people edit them."""

import re

from catalog.tables import read_table
from guardrails.grounding.vocabulary import GROUPS, Part, families, vocabulary

TIME = "hoje amanha agora ainda ja logo sempre depois rapido"
FITNESS = "serve ideal adequado indicado perfeito melhor funciona"
COMPLETENESS = "tudo todo todos completo unico incluso"
PERMISSION = "pode posso podemos liberado autorizado"


def test_harmless_wording_has_no_word_of_time_fitness_completeness_or_permission():
    harmless = [phrase for phrase, role in vocabulary().roles.items() if role is Part.FILLER]
    words = {word for phrase in harmless for word in phrase.split()}
    words |= {word for word, models in families().items() if words.intersection(models)}
    assert {"infelizmente", "conferi"} <= words
    assert words.isdisjoint(f"{TIME} {FITNESS} {COMPLETENESS} {PERMISSION}".split())


def test_every_word_that_a_pattern_names_in_full_is_still_listed():
    patterns = " ".join(row[2] for row in read_table("check/grammar.tsv", 4))
    phrases = set(re.findall(r"(?<![\w:^])[a-zé]+(?:_[a-zéá]+)+\b", patterns))
    lengths = {phrase: vocabulary().longest(phrase.split("_"))[0] for phrase in phrases}
    assert [phrase for phrase, length in lengths.items() if length <= phrase.count("_")] == []


def test_every_family_that_an_entry_names_exists():
    named = {word for word in vocabulary().words if word[0] == "~"}
    assert len(named) > 20
    assert named <= {model for models in families().values() for model in models}


def test_every_role_that_a_pattern_names_exists():
    patterns = " ".join(row[2] for row in read_table("check/grammar.tsv", 4))
    named = set(re.findall(r"(?<![\w])[A-Z][A-Z_]+", patterns))
    modes = {"STATE", "ASK", "DENY", "SILENT", "CONTRAST"}
    assert named - modes - set(Part.__members__) - set(GROUPS) == set()
