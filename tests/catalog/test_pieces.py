"""The short cuts that make a load quick must not change what is read."""

import gc
import weakref

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catalog.bulk import without_collections
from catalog.describe import describe, describe_all
from catalog.families import family_of
from catalog.pieces import cut
from catalog.product import Row
from catalog.statements import figures_statement
from tests.index.shelf import index_of, shipped
from units import grammar
from units.text import fold

PARTS = [
    *("TUBO", "Joelho", "lâmpada", "AZ", "DE", "A", "X", "AC", "CP", "II", "IP", "MM", "POL", "N°"),
    *("25", "025", "2,5", "1/2", "11/2", "½", "4X2", "25MM", "127/220V", "E27", "57106/026", "3M"),
]
GAPS = [" "] * 6 + ["", "  ", ".", ", ", "-", "(", "="]
descriptions = st.lists(st.tuples(st.sampled_from(PARTS), st.sampled_from(GAPS)), max_size=8).map(
    lambda pairs: "".join(part + gap for part, gap in pairs)
)
checked = settings(derandomize=True, max_examples=300, deadline=None)


@checked
@given(descriptions)
def test_rows_are_cut_where_the_grammar_cuts_questions(description):
    pieces, _ = cut(description)
    matches = [match[0] for match in grammar.PIECE.finditer(fold(description))]
    assert [fold(piece.written) for piece in pieces[:-1]] == matches


@checked
@given(descriptions)
def test_cutting_loses_no_character(description):
    pieces, gaps = cut(description)
    whole = "".join(gap + piece.written for piece, gap in zip(pieces, gaps, strict=True))
    assert whole.upper() == description.upper()


def test_a_row_reads_the_same_alone_and_among_thousands():
    rows = [
        Row(str(at), f"{noun} {word} {size}")
        for at, (noun, word, size) in enumerate(
            (noun, word, size)
            for noun in ("LUVA", "TUBO", "FIO", "LAMP", "BROCA")
            for word in ("SOLD", "BR", "C/ROSCA", "Azul", "MADEIRA")
            for size in range(1, 100)
        )
    ]
    assert describe_all(rows) == tuple(map(describe, rows))


@pytest.mark.parametrize("noun", ["zimbro", "luva", "parafuso", "fio", "lampada", "prego"])
def test_a_number_beyond_every_scale_gets_the_keys_of_the_long_way(noun):
    family = family_of(noun, ())
    for text in ("7", "0250", "1727", "98765"):
        labelled = figures_statement(text, family, "number")  # a label rules the short cut out
        assert figures_statement(text, family, "").keys == labelled.keys


def test_a_load_leaves_the_collector_as_it_was():
    gc.freeze()
    try:
        with without_collections(), without_collections():
            assert not gc.isenabled()
        assert gc.isenabled()
        assert gc.get_freeze_count() > 0
    finally:
        gc.unfreeze()


def test_a_replaced_index_is_freed_without_the_collector():
    with without_collections():
        index = index_of("TUBO ESG 100MM", synonyms=shipped())
        assert index.search("cano de esgoto").total == 1
        postings = weakref.ref(index._postings)
        del index
        assert postings() is None


@pytest.mark.parametrize("description", ["水管", "수도관", "---", "✅"])
def test_a_name_with_no_latin_word_does_not_stop_the_load(description):
    index = index_of(description, "TUBO ESG 100MM")
    assert index.search("tubo 100").total == 1
