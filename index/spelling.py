"""Corrects a word that neither the trade nor the catalogue knows."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from string import ascii_lowercase

from rapidfuzz import process
from rapidfuzz.distance import OSA

from catalog.lexicon import BRANDS, NOUNS, SPELLINGS, plain, stem
from catalog.misspellings import SHORTEST_BY_SOUND, TRADE_SOUNDS
from catalog.sounds import close_sound, remembered_sound, sound
from index.portuguese import real_words
from index.postings import Postings

SHORTEST_BY_EAR = 4
# Below this, a loose vowel makes another real word: mula is not mola.
SHORTEST_LOOSE_REAL_WORD = 6
SHORTEST_FOR_ONE_SLIP = 5
SHORTEST_FOR_TWO_SLIPS = 9
SHORTEST_FOR_WRONG_START = 7
_LETTERS_SPELLED_BY_EAR = 2


def mend_catalogue_spelling(postings: Postings) -> None:
    """File TARGETA under tarjeta too, since ERPs misspell as customers do."""
    for word in postings.unknown_words():
        if len(word) >= SHORTEST_BY_SOUND:
            for right in TRADE_SOUNDS.get(remembered_sound(word), ()):
                postings.merge(word, stem(right))
                postings.merge(stem(right), word)


def _other_starts(key: str) -> Iterator[str]:
    """Yield the keys that one slip at the first letter would have turned into this one."""
    rest = key[1:]
    yield rest
    yield rest[:1] + key[:1] + rest[1:]
    for letter in ascii_lowercase:
        yield letter + key
        yield letter + rest


class Speller:
    def __init__(self, postings: Postings, slang: Iterable[str]) -> None:
        self.real = real_words()
        self._rows = postings.words
        self._slang = frozenset(slang)
        self._sounds = defaultdict(set, {key: set(words) for key, words in TRADE_SOUNDS.items()})
        for word in (*postings.unknown_words(), *self._slang):
            if len(word) >= SHORTEST_BY_EAR and word.isalpha():
                self._sounds[remembered_sound(word)].add(word)
        # By first letter and length, since no other key is within a slip or two.
        self._shelves: dict[tuple[str, int], list[str]] = defaultdict(list)
        for key in filter(None, self._sounds):
            self._shelves[key[0], len(key)].append(key)

    def by_ear(self, word: str) -> list[str]:
        """Return the other words that are said exactly as this one."""
        if len(word) < SHORTEST_BY_EAR:
            return []
        key = close_sound(word)
        return [w for w in self._sounds.get(sound(word), ()) if w != word and close_sound(w) == key]

    def noun_said_as(self, words: str) -> str | None:
        """Return the noun that these joined words sound like: "agua raz"."""
        return next((word for word in self._sounds.get(sound(words), ()) if word in NOUNS), None)

    def correct(self, word: str, typed: str) -> str | None:
        """Return the stem that a folded word was meant to be. `typed` keeps its accents."""
        if len(word) < SHORTEST_BY_EAR or not word.isalpha():
            return None
        is_loanword = word[-1] in "ei" and word[-2] in "bdgkpt" and word[:-1] in SPELLINGS
        if is_loanword and typed not in self.real:
            return word[:-1]  # led is said "lede"
        key = sound(plain(typed.replace("ç", "ss")) if "ç" in typed else word)
        alike = self._sounds.get(key) or self._sounds.get(key.removesuffix("s"))
        if alike and len(word) >= SHORTEST_LOOSE_REAL_WORD and not NOUNS.isdisjoint(alike):
            return self._likeliest(word, alike)
        candidates = alike or self._slips(word, key)
        if candidates and typed in self.real:
            candidates = set(self.by_ear(word))
        return self._likeliest(word, candidates)

    def _slips(self, word: str, key: str) -> list[str]:
        slips = 2 if len(word) >= SHORTEST_FOR_TWO_SLIPS else 1
        alike: list[str] = []
        for length in range(len(key) - slips, len(key) + slips + 1):
            alike += self._shelves.get((key[:1], length), ())
        near = self._near(key, alike, slips)
        if not near and len(word) >= SHORTEST_FOR_WRONG_START:
            near = [each for each in _other_starts(key) if each in self._sounds]
        found = [each for key in near for each in self._sounds[key]]
        if len(word) < SHORTEST_FOR_ONE_SLIP:  # only a dropped letter: "prgo"
            return [each for each in found if len(each) == len(word) + 1 and each in NOUNS]
        # Sounds are loose enough to make a canopla of quíntupla.
        most = slips + _LETTERS_SPELLED_BY_EAR
        return [w for w in found if len(w) >= SHORTEST_BY_EAR and OSA.distance(word, w) <= most]

    @staticmethod
    def _near(key: str, keys: list[str], slips: int) -> list[str]:
        found = process.extract(key, keys, scorer=OSA.distance, score_cutoff=slips, limit=None)
        return [each for each, distance, _ in found if distance == found[0][1]]

    def _likeliest(self, word: str, candidates: Collection[str]) -> str | None:
        if len(candidates) < 2:
            return next(map(stem, candidates), None)
        said, letters = close_sound(word), sorted(word)

        def doubt(candidate: str) -> tuple[int, bool, bool, int, str]:
            rows = len(self._rows.get(stem(candidate), ()))
            is_listed = candidate in SPELLINGS or candidate in self._slang or (candidate,) in BRANDS
            findable = rows or candidate in self._slang
            is_homophone = close_sound(candidate) == said  # "fexo" is fecho, and not fixo
            slips = 1 if is_homophone else OSA.distance(word, candidate)
            is_lookalike = not is_homophone and sorted(candidate) != letters
            return (slips + (not findable), not is_listed, is_lookalike, -rows, candidate)

        return stem(min(candidates, key=doubt))
