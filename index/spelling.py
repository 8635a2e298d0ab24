"""Corrects a word that neither the trade nor the catalogue knows."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain

from rapidfuzz import process
from rapidfuzz.distance import OSA

from catalog.lexicon import BRANDS, NOUNS, SPELLINGS, completions, plain, stem
from catalog.misspellings import SHORTEST_BY_SOUND, TRADE_SOUNDS, is_safe_slip
from catalog.sounds import close_sound, remembered_sound, sound
from index.neighbours import Neighbours
from index.portuguese import real_words
from index.postings import Postings

SHORTEST_BY_EAR = 4
# Below this, a loose vowel makes another real word: mula is not mola.
SHORTEST_LOOSE_REAL_WORD = 6
SHORTEST_FOR_ONE_SLIP = 5
SHORTEST_FOR_TWO_SLIPS = 9
SHORTEST_FOR_WRONG_START = 7
SHORTEST_MENDED_ON_ROWS = 6
SHORTEST_WITH_CHANGED_LETTER = 8
_LETTERS_SPELLED_BY_EAR = 2
_MOST_REMEMBERED = 8192
_TRADE_WORDS = Neighbours(SPELLINGS)


def mend_catalogue_spelling(postings: Postings) -> None:
    """File TARGETA under tarjeta too, since ERPs misspell as customers do."""
    for word in postings.unknown_words():
        heard = _heard_as(word) if len(word) >= SHORTEST_BY_SOUND else None
        meant = {stem(right) for right in heard or _meant_on_row(word)}
        for right in meant:
            postings.merge(word, right)
            if heard:
                postings.merge(right, word)
        is_own_name = word in postings.nouns and meant.isdisjoint(NOUNS)  # a product called so
        if len(meant) == 1 and len(word) >= SHORTEST_MENDED_ON_ROWS and not is_own_name:
            postings.mended[word] = right


def _heard_as(word: str) -> set[str] | None:
    """Its stem takes an unknown ENCHADA for a participle, so try the feminine too."""
    heard = TRADE_SOUNDS.get(key := remembered_sound(word))
    return heard or (TRADE_SOUNDS.get(key[:-1] + "a") if word.endswith("ado") else None)


def _meant_on_row(word: str) -> list[str]:
    """Return the trade's words of which a row's unknown word is a slip: DESCAGA, CONRRUGADO."""
    if len(word) < SHORTEST_MENDED_ON_ROWS or completions(word):
        return []
    near = _TRADE_WORDS.nearest(word, 1)
    if len(word) < SHORTEST_WITH_CHANGED_LETTER:
        near = [each for each in near if is_safe_slip(word, each, 1)]
    return near if len(near) == 1 and word not in real_words() else []


def nearest_of(word: str, guess: str, expected: Collection[str]) -> str:
    """Prefer a word that makes a known phrase: a "caixa sinfonada" is not sanfonada."""
    near = (
        None
        if guess in expected
        else process.extractOne(word, list(expected), scorer=OSA.distance, score_cutoff=1)
    )
    return near[0] if near else guess


class Speller:
    def __init__(self, postings: Postings, slang: Iterable[str]) -> None:
        self.real = real_words()
        self._rows = postings.words
        self._corrections: dict[tuple[str, str], str] = {}
        self._slang = frozenset(slang)
        self._sounds = defaultdict(set, {key: set(words) for key, words in TRADE_SOUNDS.items()})
        for word in (*postings.unknown_words(), *self._slang):
            if len(word) >= SHORTEST_BY_EAR and word.isalpha():
                self._sounds[remembered_sound(word)].add(word)
        self._keys = Neighbours(self._sounds)
        self._spellings = Neighbours(chain.from_iterable(self._sounds.values()))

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
        right = self._corrections.get((word, typed))
        if right is None:
            if len(self._corrections) > _MOST_REMEMBERED:
                self._corrections.clear()
            right = self._corrections[word, typed] = self._meant(word, typed) or ""
        return right or None

    def _meant(self, word: str, typed: str) -> str | None:
        is_loanword = word[-1] in "ei" and word[-2] in "bdgkpt" and word[:-1] in SPELLINGS
        if is_loanword and typed not in self.real:
            return word[:-1]  # led is said "lede"
        key = sound(plain(typed.replace("ç", "ss")) if "ç" in typed else word)
        if len(key) < 2:  # laughter: kkkk
            return None
        alike = self._sounds.get(key) or self._sounds.get(key.removesuffix("s"))
        if alike and len(word) >= SHORTEST_LOOSE_REAL_WORD and not NOUNS.isdisjoint(alike):
            return self._likeliest(word, alike)
        candidates = alike or self._slips(word, key)
        if alike and len(word) >= SHORTEST_FOR_ONE_SLIP:
            candidates = alike.union(self._spellings.nearest(word, 1))
        if candidates and typed in self.real:
            candidates = set(self.by_ear(word))
        return self._likeliest(word, candidates)

    def _slips(self, word: str, key: str) -> list[str]:
        """Try a slip of the finger, and then one in a word that was also spelled by ear."""
        found = self._spellings.nearest(word, 1) + self._spellings.with_start_swapped(word)
        slips = 2 if len(word) >= SHORTEST_FOR_TWO_SLIPS else 1
        if not found:
            near = self._keys.nearest(key, slips)
            if not near and len(word) >= SHORTEST_FOR_WRONG_START:
                near = self._keys.with_another_start(key)
            found = [each for key in near for each in self._sounds[key]]
        if len(word) < SHORTEST_FOR_ONE_SLIP:  # only a dropped letter: "prgo"
            return [each for each in found if len(each) == len(word) + 1 and each in NOUNS]
        # Sounds are loose enough to make a canopla of quíntupla.
        most = slips + _LETTERS_SPELLED_BY_EAR
        return [w for w in found if len(w) >= SHORTEST_BY_EAR and OSA.distance(word, w) <= most]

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
            # Letters are dropped and swapped more often than added or changed.
            is_usual = is_homophone or len(candidate) > len(word) or sorted(candidate) == letters
            return (slips + (not findable), not is_listed, not is_usual, -rows, candidate)

        return stem(min(candidates, key=doubt))
