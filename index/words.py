"""What one typed word means: as it stands, spelled out, corrected or completed."""

import re
from bisect import bisect_left
from collections.abc import Callable
from copy import copy
from functools import cache, lru_cache, partial

from catalog.lexicon import (
    ABBREVIATIONS,
    BRANDS,
    KNOWN_STEMS,
    NOUNS,
    SHORTEST_CUT,
    WITHOUT,
    sense,
    stem,
)
from index.items import QueryPart, read_items
from index.portuguese import real_words
from index.query import Meaning
from index.rows import any_of
from index.spelling import Speller, nearest_of
from index.thesaurus import Thesaurus

_MOST_COMPLETIONS = 200
_MOST_REMEMBERED = 8192
_DIMINUTIVE = re.compile(r"(.{3,}?)(?:zinh[oa]|(qu)?inh([oa]))")
_BRAND_WORDS = frozenset(word for brand in BRANDS for word in brand)


def either(stems: tuple[str, ...], meanings: list[Meaning]) -> Meaning:
    """Return a meaning that finds what any of these does. Nouns win as the product."""
    nouns = [meaning for meaning in meanings if meaning.is_noun]
    nouns = [meaning for meaning in nouns if meaning.as_product] or nouns[:1]
    return Meaning(
        stems,
        any_of([meaning.anywhere for meaning in meanings]),
        any_of([meaning.as_product for meaning in nouns or meanings]),
        any_of([meaning.as_typed for meaning in meanings]),
        bool(nouns),
        tuple(meaning.stems for meaning in nouns),
    )


def _by_ear(thesaurus: Thesaurus, speller: Speller, absent: Meaning) -> Meaning:
    """Try the other spellings of a word that the catalogue lacks: brocha is broxa."""
    words = speller.by_ear(own := absent.stems[0])
    if own in NOUNS:  # the second r gets dropped, but cera is no serra
        words = [word for word in words if word not in NOUNS or ("rr" in word) == ("rr" in own)]
    alike = [thesaurus.meaning(stem(word)) for word in words]
    return either(absent.stems, alike) if any(each.anywhere for each in alike) else absent


def _meaning(thesaurus: Thesaurus, speller: Callable[[], Speller], key: str, word: str) -> Meaning:
    meaning = thesaurus.meaning(key)
    is_listed = key in KNOWN_STEMS or key in thesaurus.words
    if not meaning.anywhere and (is_listed or key in thesaurus.slang):
        meaning = _by_ear(thesaurus, speller(), meaning)
    if is_listed:
        return meaning
    wholes = [each for each in sense(word).possible if each != key] if key.isalpha() else []
    if wholes and len(key) >= SHORTEST_CUT and word in real_words():
        return meaning  # "monta" is a word of its own, and no montante
    if len(wholes) == 1 and meaning.anywhere.issubset(thesaurus.meaning(wholes[0]).anywhere):
        return thesaurus.meaning(wholes[0])
    return either((key,), [meaning, *map(thesaurus.meaning, wholes)]) if wholes else meaning


class Words:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self._postings = postings = thesaurus.postings
        # Built at the first misspelt word, and shared with this object's copies.
        self.speller = cache(lambda: Speller(postings, thesaurus.slang))
        self._look_up_in(thesaurus)
        spelled_right = postings.words.keys() - postings.mended.keys()
        self.known = KNOWN_STEMS | thesaurus.slang | spelled_right | _BRAND_WORDS
        self._findable = sorted(postings.words.keys() | thesaurus.words)

    def through(self, thesaurus: Thesaurus) -> "Words":
        """Return the same words, looked up in another thesaurus of the same catalogue."""
        other = copy(self)
        other._look_up_in(thesaurus)
        return other

    def _look_up_in(self, thesaurus: Thesaurus) -> None:
        self._thesaurus = thesaurus
        self.meaning = lru_cache(_MOST_REMEMBERED)(partial(_meaning, thesaurus, self.speller))

    def alone(self, text: str) -> Meaning | None:
        """Return what a single word means, or None if it is foreign to the trade."""
        items = read_items(text)
        if len(items) != 1 or not items[0].word:
            return None
        item = self.respelled(items[0], text)
        meaning = self.meaning(item.key, item.word)
        return meaning if item.key in self.known or meaning.anywhere else None

    def respelled(self, item: QueryPart, text: str, before: str = "") -> QueryPart:
        """Mend a word that nobody knows. Abbreviations and joined words are not mistakes."""
        word, root = item.word, item.key.removeprefix(WITHOUT)
        if root in self.known or word in ABBREVIATIONS or root in self._postings.splits:
            return item
        typed = text[item.start : item.end].lower()
        plural = root + "s" if (root + "s",) in BRANDS else ""  # a maker, said in the singular
        right = plural or self._postings.mended.get(root)
        right = right or self.undiminished(root) or self.speller().correct(word, typed)
        phrases = self._thesaurus.tree.following.get(before)
        if phrases and root + "r" in phrases.following:  # "luva de corre", as it is said
            right = root + "r"
        elif phrases and right:
            right = nearest_of(root, right, phrases.following)
        denial = item.key.removesuffix(root)
        return item.read_as(denial + right, right) if right else item

    def undiminished(self, word: str) -> str:
        """Return the known word of which this is the diminutive, if there is one."""
        small = _DIMINUTIVE.fullmatch(word)
        if small is None:
            return ""
        root, hard_c, gender = small.groups("")
        start = root + "c" if hard_c else re.sub("gu$", "g", root)  # plaquinha, preguinho
        wholes = (start + gender, start, start + "e", stem(start + gender))
        return next((stem(whole) for whole in wholes if whole in self.known), "")

    def completed(self, item: QueryPart, text: str) -> Meaning:
        """Return what a word still being typed may become. A code is never guessed."""
        own = self.meaning(item.key, item.word)
        if not item.word.isalpha() or (item.key in KNOWN_STEMS and own.as_product):
            return own
        at = bisect_left(self._findable, item.word)
        following = self._findable[at : at + _MOST_COMPLETIONS]
        wholes = [word for word in following if word.startswith(item.word) and word.isalpha()]
        if wholes or own.anywhere:
            return either((item.key,), [own, *map(self._thesaurus.meaning, wholes)])
        mended = self.respelled(item, text)
        return self.meaning(mended.key, mended.word)
