"""ERPs misspell as customers do: which words of the trade an unknown one may be."""

from collections import defaultdict
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from catalog.lexicon import BRANDS, NOUNS, SPELLINGS, plain
from catalog.sounds import remembered_sound

SHORTEST_BY_SOUND = 5
_SHORTEST_WITH_SLIP = 6


def _trade_sounds() -> dict[str, set[str]]:
    sounds = defaultdict(set)
    for word in (*SPELLINGS, *(word for brand in BRANDS for word in brand)):
        sounds[remembered_sound(word)].add(word)
        if "ç" in (accented := SPELLINGS.get(word, "")):
            sounds[remembered_sound(plain(accented.replace("ç", "ss")))].add(word)
    return dict(sounds)


TRADE_SOUNDS = _trade_sounds()


@cache
def _nouns_as_long(length: int) -> list[str]:
    return sorted(noun for noun in NOUNS if 0 <= len(noun) - length <= 1)


@lru_cache(maxsize=16384)
def mistyped_nouns(word: str) -> tuple[str, ...]:
    """Return the nouns that a row's unknown first word may be: LUV, ESTENSAO, LAMPAA."""
    if len(word) == 3:
        return tuple(word + vowel for vowel in "aeo" if word + vowel in NOUNS)
    if len(word) < SHORTEST_BY_SOUND:
        return ()
    if heard := NOUNS.intersection(TRADE_SOUNDS.get(remembered_sound(word), ())):
        return tuple(sorted(heard))
    if len(word) < _SHORTEST_WITH_SLIP:
        return ()
    near = process.extract(word, _nouns_as_long(len(word)), scorer=OSA.distance, score_cutoff=1)
    # A changed letter may make another word or a maker's name; a dropped one seldom does.
    return tuple(
        noun for noun, _, _ in near if len(noun) > len(word) or sorted(noun) == sorted(word)
    )
