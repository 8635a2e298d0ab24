from hypothesis import given, settings
from hypothesis import strategies as st

from index.items import read_in_full, read_items

WORDS = (
    "luva Tê curva de DE do pra sem c/ c a e x por meia mil três quartos cat acii cpiv ref furos "
    'marca esg pvc metros mm 2 25 3/4 1"1/2 2,5mm 4x2 3p+t 4100nb 50, água. r$ n°8 '
)
CHUNKS = WORDS.split(" ")


@settings(derandomize=True, max_examples=600, deadline=None)
@given(st.lists(st.sampled_from(CHUNKS), max_size=6).map(" ".join))
def test_remembering_words_and_figures_changes_no_reading(text):
    assert read_items(text) == read_in_full(text)
