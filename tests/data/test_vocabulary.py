"""Slips that are easy to make when editing the vocabulary tables."""

from collections import Counter

import pytest

from catalog.lexicon import NOUNS, stem_set
from catalog.tables import SHIPPED_SYNONYMS, read_table, split_list
from index.synonym_file import read_synonyms
from units.text import fold


def table(name, width=1):
    return read_table(f"vocabulary/{name}.tsv", width)


def repeated(keys):
    return [key for key, count in Counter(keys).items() if count > 1]


@pytest.mark.parametrize("name", ["nouns", "words"])
def test_word_lists_hold_one_lower_case_word_a_line(name):
    rows = table(name)
    assert [row for row in rows if row != [row[0].lower()] or " " in row[0]] == []
    assert repeated(word for (word,) in rows) == []


@pytest.mark.parametrize(("name", "mark"), [("brands", "word"), ("compounds", "apart")])
def test_marked_lists_use_only_their_mark(name, mark):
    rows = table(name, 2)
    assert {row[1] for row in rows} == {"", mark}
    assert repeated(fold(row[0]) for row in rows) == []


def test_an_abbreviation_has_one_line_for_each_context():
    rows = table("abbreviations", 3)
    assert [row for row in rows if not (row[0].replace("&", "").isalpha() and row[1])] == []
    assert repeated((short, noun) for short, _, on in rows for noun in split_list(on) or [""]) == []


def test_a_whole_word_is_never_spelled_out_as_another():
    words = {fold(word) for (word,) in table("nouns") + table("words")}
    rewritten = [
        short
        for short, meanings, context in table("abbreviations", 3)
        if short in words and not context and not {",", "?"} & set(meanings)
    ]
    assert rewritten == []


def test_contexts_name_known_nouns():
    nouns = {word for (word,) in table("nouns")} | {"^"}
    rows = table("abbreviations", 3) + table("contrasts", 3)
    assert {noun for _, _, context in rows for noun in split_list(context)} - nouns == set()


def test_a_contrast_gives_each_word_one_value():
    for group, values, _ in table("contrasts", 3):
        assert len(split_list(values)) > 1, group
        assert repeated(values.replace("=", ", ").split(", ")) == [], group


def test_synonyms_neither_repeat_nor_mean_themselves():
    pairs = [(fold(line.said), fold(line.means)) for line in read_synonyms(SHIPPED_SYNONYMS)]
    assert repeated(pairs) == []
    assert [said for said, means in pairs if said == means] == []


def test_what_rows_leave_unsaid_is_limited_to_known_nouns():
    limits = [row[2] for row in read_table("trade/implied.tsv", 4) if row[2] != "-"]
    limits += [
        row[0] for name in ("omitted", "misnamed") for row in read_table(f"trade/{name}.tsv")
    ]
    assert {noun for cell in limits for noun in stem_set(cell)} - NOUNS == set()
