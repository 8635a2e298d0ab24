"""Finds the words that are a slip or two from a given one."""

from collections import defaultdict
from collections.abc import Iterable
from string import ascii_lowercase

from rapidfuzz import process
from rapidfuzz.distance import OSA

_SHORTEST_WITH_TWO_ENDS = 4


class Neighbours:
    """Shelves words by length and by their ends, so that few of them need comparing."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = frozenset(words) - {""}
        self._shelves: dict[tuple[str, int], list[str]] = defaultdict(list)
        for word in self._words:
            self._shelves[word[0], len(word)].append(word)
        self._by_ends: dict[tuple[str, int], dict[str, list[str]]] = {}

    def _sharing_an_end(self, word: str, length: int) -> list[str]:
        """One slip cannot change both the second letter and the last."""
        shelf = word[:1], length
        if shelf not in self._shelves:
            return []
        if shelf not in self._by_ends:
            ends = defaultdict(list)
            for each in self._shelves[shelf]:
                ends[each[:2]].append(each)
                ends["$" + each[-1]].append(each)
            self._by_ends[shelf] = dict(ends)
        by_end = self._by_ends[shelf]
        return by_end.get(word[:2], []) + by_end.get("$" + word[-1], [])

    def nearest(self, word: str, slips: int) -> list[str]:
        """Return the closest words that begin with the same letter."""
        alike: list[str] = []
        for length in range(len(word) - slips, len(word) + slips + 1):
            if slips == 1 and len(word) >= _SHORTEST_WITH_TWO_ENDS:
                alike += self._sharing_an_end(word, length)
            else:
                alike += self._shelves.get((word[:1], length), ())
        found = process.extract(word, alike, scorer=OSA.distance, score_cutoff=slips, limit=None)
        return [*{each: None for each, distance, _ in found if distance == found[0][1]}]

    def with_start_swapped(self, word: str) -> list[str]:
        swapped = word[1:2] + word[:1] + word[2:]
        return [swapped] if swapped in self._words else []

    def with_another_start(self, word: str) -> list[str]:
        """Return the words that one slip at the first letter would have turned into this one."""
        rest = word[1:]
        guesses = [letter + end for letter in ascii_lowercase for end in (word, rest)]
        return [*self._words.intersection([rest, *guesses]), *self.with_start_swapped(word)]
