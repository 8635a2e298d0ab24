from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from index.neighbours import Neighbours

WORD = st.text("abc", min_size=3, max_size=5)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sets(WORD, min_size=20), WORD)
def test_the_shelves_hide_no_word_that_is_one_slip_away(words, typed):
    words -= {typed}
    near = [word for word in words if word[0] == typed[0] and OSA.distance(word, typed) == 1]
    assert sorted(Neighbours(words).nearest(typed, 1)) == sorted(near)
