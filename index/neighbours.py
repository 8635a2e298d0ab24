"""Finds the words that are a slip or two from a given one."""

from collections import defaultdict
from collections.abc import Iterable
from string import ascii_lowercase

from rapidfuzz import process
from rapidfuzz.distance import OSA


class Neighbours:
    """Shelves words by first letter and length, so that few of them need comparing."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = frozenset(words) - {""}
        self._shelves: dict[tuple[str, int], list[str]] = defaultdict(list)
        for word in self._words:
            self._shelves[word[0], len(word)].append(word)

    def nearest(self, word: str, slips: int) -> list[str]:
        """Return the closest words that begin with the same letter."""
        alike: list[str] = []
        for length in range(len(word) - slips, len(word) + slips + 1):
            alike += self._shelves.get((word[:1], length), ())
        found = process.extract(word, alike, scorer=OSA.distance, score_cutoff=slips, limit=None)
        return [each for each, distance, _ in found if distance == found[0][1]]

    def with_start_swapped(self, word: str) -> list[str]:
        swapped = word[1:2] + word[:1] + word[2:]
        return [swapped] if swapped in self._words else []

    def with_another_start(self, word: str) -> list[str]:
        """Return the words that one slip at the first letter would have turned into this one."""
        rest = word[1:]
        guesses = [letter + end for letter in ascii_lowercase for end in (word, rest)]
        return [*self._words.intersection([rest, *guesses]), *self.with_start_swapped(word)]
