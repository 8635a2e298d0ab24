"""ERPs misspell as customers do: which words of the trade an unknown one may be."""

import re
from collections import Counter, defaultdict
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from catalog.lexicon import BRANDS, NOUNS, SPELLINGS, plain
from catalog.sounds import remembered_sound

SHORTEST_BY_SOUND = 5
_SHORTEST_WITH_SLIP = 6
_SHORTEST_WITH_ADDED_LETTER = 8
_SHORTEST_WITH_TWO_DROPPED = 11
_SKELETON = re.compile(r".[^aeiou]{3,}[aeiou]?")  # three consonants are as often a maker's initials
_LATER_VOWELS = re.compile(r"\B[aeiou]+")
_DOUBLED = re.compile(r"([rs])(?=\1)")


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
    return sorted(noun for noun in NOUNS if -1 <= len(noun) - length <= 2)


def _skeletons(words: str) -> list[str]:
    return _DOUBLED.sub("", _LATER_VOWELS.sub("", words)).split()


@cache
def _nouns_by_skeleton() -> dict[str, str]:
    """Return the nouns that their consonants alone tell from all others: MNGR, TRNRA."""
    nouns = list(NOUNS)
    skeletons = _skeletons(" ".join(nouns))
    uses = Counter(skeletons)
    return {bones: noun for bones, noun in zip(skeletons, nouns, strict=True) if uses[bones] == 1}


def is_safe_slip(word: str, noun: str, slips: int) -> bool:
    """A changed letter may make another word or a maker's name; a dropped one seldom does."""
    if len(noun) >= len(word):
        return len(noun) - len(word) == slips or (slips == 1 and sorted(noun) == sorted(word))
    is_inside = word[0] == noun[0] and word[-2:] == noun[-2:]  # as in REAJUNTE
    return slips == 1 and is_inside and len(word) >= _SHORTEST_WITH_ADDED_LETTER


def _slipped_nouns(word: str) -> tuple[str, ...]:
    slips = 2 if len(word) >= _SHORTEST_WITH_TWO_DROPPED else 1
    near = process.extract(word, _nouns_as_long(len(word)), scorer=OSA.distance, score_cutoff=slips)
    return tuple(noun for noun, distance, _ in near if is_safe_slip(word, noun, distance))


@lru_cache(maxsize=16384)
def mistyped_nouns(word: str, *, is_first: bool) -> tuple[str, ...]:
    """Return the nouns that an unknown word may be: LUV, ESTENSAO, LAMPAA, MNGR.

    After a first word that may be a maker's name, only a slip in a long word is safe to mend.
    """
    if not is_first:
        return _slipped_nouns(word) if len(word) >= _SHORTEST_WITH_ADDED_LETTER else ()
    if len(word) == 3:
        return tuple(word + vowel for vowel in "aeo" if word + vowel in NOUNS)
    if _SKELETON.fullmatch(word) and (noun := _nouns_by_skeleton().get(_skeletons(word)[0])):
        return (noun,)
    if len(word) < SHORTEST_BY_SOUND:
        return ()
    if heard := NOUNS.intersection(TRADE_SOUNDS.get(remembered_sound(word), ())):
        return tuple(sorted(heard))
    return _slipped_nouns(word) if len(word) >= _SHORTEST_WITH_SLIP else ()
