"""Resolves words, compounds and synonyms to rows, each of them once."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain
from operator import attrgetter

from catalog.families import family_of
from catalog.keys import FIGURE, UNEXPLAINED
from catalog.lexicon import (
    BRAND_STARTS,
    BRANDS,
    FIRST_WORD,
    KNOWN_STEMS,
    NOUNS,
    SHORTEST_CUT,
    TRADE_NAMES,
    TWO_SENSES,
    WITHOUT,
    sense,
)
from catalog.varieties import APART, COMPOUNDS, CONTRASTS, TRUE_KINDS, Contrast
from index.items import read_items
from index.postings import Postings
from index.query import Meaning
from index.requirements import Sizer
from index.rows import NO_ROWS, Rows, any_of
from index.synonym_file import Synonym
from index.unsaid import Unsaid
from units.tokens import Measure

Phrase = tuple[str, ...]
Reader = Callable[[str], Meaning]
_ADJECTIVE = re.compile(r"(?:ico|ado|ido|ivo|oso|vel)$")
_LETTERS_AND_NUMBER = re.compile(r"([a-z]+)0*(\d+)")
_HAS_ROWS = attrgetter("as_product")
_MAKER_STARTS = Counter(word[:3] for word in BRAND_STARTS)
_WORD_STARTS = frozenset(word[:3] for word in KNOWN_STEMS)


@dataclass(slots=True)
class Branch:
    """A node of the tree of known phrases."""

    phrase: Phrase = ()  # empty where none ends
    following: dict[str, "Branch"] = field(default_factory=dict)


@lru_cache(maxsize=16384)
def _words_and_measures(text: str) -> tuple[Phrase, list[Measure]]:
    items = read_items(text)
    words = tuple([item.key for item in items if not item.measure])
    return words, [item.measure for item in items if item.measure]


@lru_cache(maxsize=16384)
def _phrase(text: str) -> Phrase:
    return tuple([item.key for item in read_items(text)])


def _shortest_cut(maker: str) -> int:
    """Three letters are enough where they begin no other maker, and no word of the trade."""
    start = maker[:3]
    is_alone = _MAKER_STARTS[start] == 1 and start not in _WORD_STARTS
    return len(start) if is_alone else SHORTEST_CUT


class Thesaurus:
    def __init__(self, postings: Postings, synonyms: Sequence[Synonym]) -> None:
        self.postings, self.sizer = postings, Sizer(postings)
        self._synonyms: dict[Phrase, list[Synonym]] = {}
        for synonym in synonyms:
            self._synonyms.setdefault(_phrase(synonym.said), []).append(synonym)
        phrases = COMPOUNDS | self._synonyms.keys()
        self.words = frozenset(phrase[0] for phrase in phrases if len(phrase) == 1)
        self.slang = frozenset(chain.from_iterable(self._synonyms))
        self.tree = Branch()
        for phrase in phrases:
            if phrase[1:]:
                self._plant(phrase)
        # Only listed words and phrases are kept, so no stream of questions can grow these.
        self._bare: dict[str, Meaning] = {}
        self._widened: dict[str, Meaning] = {}
        self._resolved: dict[Phrase, Meaning] = {}
        self._unsaid = Unsaid(postings)
        self._unwritten = self._unsaid.implied
        self._cuts = lru_cache(maxsize=8192)(postings.cut_short)
        # What the rows spell out is what gets asked for. The rest can wait for its first use.
        for word in KNOWN_STEMS.intersection(postings.words):
            self.meaning(word)
        for compound in postings.compounds:
            self.listed(compound)

    def presuming(self) -> "Thesaurus":
        """Return a thesaurus in which a plain row is taken to be of its product's usual kind."""
        other = copy(self)
        other._bare, other._widened, other._resolved = {}, {}, {}
        other._unwritten = self._unsaid.likely
        return other

    def finds(self, text: str) -> Rows:
        """Return the rows that a synonym with this right side would find."""
        sides = (text, *self._further(text))
        return any_of(self._right_side(side, self.bare).anywhere for side in sides)

    def meaning(self, word: str) -> Meaning:
        return self.listed((word,)) if word in self.words else self.bare(word)

    def listed(self, phrase: Phrase) -> Meaning:
        """Return what a compound, or the left side of a synonym, finds."""
        meaning = self._resolved.get(phrase)
        if meaning is None:
            typed = self.joined(phrase, self._in_phrase) if phrase[1:] else self.bare(phrase[0])
            meaning = self._resolved[phrase] = self._with_synonyms(typed, self._in_phrase)
        return meaning

    def bare(self, word: str) -> Meaning:
        """Return what a stem finds without synonyms."""
        meaning = self._bare.get(word)
        if meaning is None:
            meaning = self._look_up(word)
            if word in KNOWN_STEMS or word in self.postings.words:
                self._bare[word] = meaning
        return meaning

    def _in_phrase(self, word: str) -> Meaning:
        """Phrases are made of slang too, as "cano de esgoto" is, but only one level deep."""
        if (word,) not in self._synonyms:
            return self.bare(word)
        if word not in self._widened:
            self._widened[word] = self._with_synonyms(self.bare(word), self.bare)
        return self._widened[word]

    def _look_up(self, word: str) -> Meaning:
        postings = self.postings
        own = anywhere = postings.words.get(word, NO_ROWS)
        heads = postings.heads.get(word, NO_ROWS)
        if (word,) in BRANDS and word not in KNOWN_STEMS:  # makers come last, and get cut
            own = anywhere = own | postings.cut_short(word, _shortest_cut(word))
        if not own and (code := _LETTERS_AND_NUMBER.fullmatch(word)):  # "i-280" is I - 280
            letters = postings.words.get(code[1], NO_ROWS)
            bare, written = (postings.sized([mark + code[2]]) for mark in (UNEXPLAINED, FIGURE))
            own = anywhere = letters & bare or letters & written
        if word not in KNOWN_STEMS and (coded := postings.inside_codes(word)):
            own = anywhere = own | coded
        if unwritten := self._unwritten(word):
            anywhere, heads = anywhere | unwritten, heads | self._unsaid.products(word)
        for contrast in CONTRASTS.get(word, ()):
            if contrast.peers[0] == word:  # "de plástico" is confirmed by PVC
                anywhere |= self._with_peers(contrast)
        if pair := postings.splits.get(word):  # "vedarosca" is VEDA ROSCA
            both = postings.words.get(pair[0], NO_ROWS) & postings.words.get(pair[1], NO_ROWS)
            own, anywhere = own | both, anywhere | both
            heads |= both & postings.heads.get(pair[0], NO_ROWS)
        if (word,) in TRADE_NAMES and word in NOUNS:  # IMPERM SIKATOP is a sikatop
            kinds = sense(word, FIRST_WORD).nouns
            heads |= own & any_of(postings.heads.get(kind, NO_ROWS) for kind in kinds)
        if word in postings.aparts:
            heads -= postings.aparts[word]
        is_noun = word in NOUNS or bool(pair and pair[0] in NOUNS and heads)
        return Meaning((word,), anywhere, heads if is_noun else anywhere, own, is_noun)

    def _with_peers(self, contrast: Contrast) -> Rows:
        words, heads = self.postings.words, self.postings.heads
        rows = any_of(words.get(peer, NO_ROWS) for peer in contrast.peers)
        if contrast.nouns:
            return rows & any_of(heads.get(noun, NO_ROWS) for noun in contrast.nouns)
        return rows

    def narrowed(self, word: str, rows: Rows) -> Meaning:
        rows &= self.postings.words.get(word, NO_ROWS)
        return Meaning((word,), rows, rows, rows, False)

    def joined(self, phrase: Phrase, read: Reader) -> Meaning:
        """Return the rows that have every word of a phrase."""
        postings = self.postings
        first, *rest = map(read, phrase)
        if phrase[1].isdigit():  # the 1 of "sika 1" and "brita 1"
            rest[0] = self.narrowed(phrase[0], postings.sized([UNEXPLAINED + phrase[1]]))
        anywhere, product, typed = first.anywhere, first.as_product, first.as_typed
        if not first.is_noun:
            anywhere_if_word = product if phrase[0][1:] else NO_ROWS  # the T of 2P+T is no product
            product = postings.heads.get(phrase[0], NO_ROWS) or anywhere_if_word
            product |= self._unsaid.products(phrase[0])
        if phrase[:2] in APART:
            product |= postings.heads.get(phrase[0], NO_ROWS)
        for word in rest:
            having = self._with_cuts(word) if anywhere else NO_ROWS
            anywhere, product = anywhere & having, product & having
            typed = typed & word.as_typed if anywhere else NO_ROWS
        if len(phrase) == 2:
            whole = "".join(phrase)  # "veda rosca" is VEDAROSCA
            narrower = phrase[1] in TRUE_KINDS.get(phrase[0], ())
            if narrower or whole in postings.words:
                also = postings.heads.get(phrase[1], NO_ROWS) if narrower else NO_ROWS
                product |= also | postings.heads.get(whole, NO_ROWS)
                also |= postings.words.get(whole, NO_ROWS)
                anywhere, typed = anywhere | also, typed | also
        is_noun = first.is_noun or phrase in COMPOUNDS
        return Meaning(phrase, anywhere, product, typed, is_noun, first.synonyms)

    def _with_cuts(self, word: Meaning) -> Rows:
        """In a known phrase, a word's bare start is enough: COLHER PED."""
        cut = self._cuts(word.stems[0])
        return word.anywhere | cut if cut else word.anywhere

    def _right_side(self, text: str, read: Reader) -> Meaning:
        words, measures = _words_and_measures(text)
        if not words:
            everything = self.postings.everything if measures else NO_ROWS
            meaning = Meaning((), everything, everything, NO_ROWS, False)
        else:
            meaning = self.joined(words, read) if words[1:] else self.bare(words[0])
        if not measures:
            return meaning
        family = family_of(words[0] if words else "", words)
        for needed in self.sizer.require(measures, text, family):
            anywhere, product = meaning.anywhere & needed.rows, meaning.as_product & needed.rows
            meaning = replace(meaning, anywhere=anywhere, as_product=product)
        return meaning

    def _further(self, text: str) -> list[str]:
        """Return a right side's own synonyms: a caixonete is a batente, and that is a marco."""
        phrase = _phrase(text)
        return [] if phrase in TWO_SENSES else [s.means for s in self._synonyms.get(phrase, ())]

    def _with_synonyms(self, typed: Meaning, read: Reader) -> Meaning:
        synonyms = self._synonyms.get(typed.stems)
        if not synonyms:
            return typed
        others = [self._right_side(synonym.means, read) for synonym in synonyms]
        if not (typed.anywhere and typed.as_product) and not any(o.as_product for o in others):
            further = dict.fromkeys(side for each in synonyms for side in self._further(each.means))
            others += filter(_HAS_ROWS, (self._right_side(side, read) for side in further))
        is_noun = typed.is_noun or any(other.is_noun for other in others)
        product = typed.as_product
        if is_noun and not typed.is_noun and len(typed.stems) == 1:
            # A paint called Bailarina is no serra copo.
            product = self.postings.heads.get(typed.stems[0], NO_ROWS) or self._named(typed, others)
        if typed.is_noun and typed.stems in TRADE_NAMES:  # COLA CASCOREZ is a cascorez
            product |= self._named(typed, others)
        return Meaning(
            typed.stems,
            any_of([typed.anywhere, *(other.anywhere for other in others)]),
            any_of([product, *(self._as_product(other, typed.is_noun) for other in others)]),
            typed.as_typed,
            is_noun,
            (*(other.stems for other in others if other.stems), *typed.synonyms),
        )

    def _as_product(self, synonym: Meaning, stands_for_noun: bool) -> Rows:
        """A cerâmica is a PISO CERAMICO only by a synonym that says piso: fuses are ceramic too."""
        is_adjective = (
            len(synonym.stems) == 1 and not synonym.is_noun and _ADJECTIVE.search(synonym.stems[0])
        )
        return NO_ROWS if stands_for_noun and is_adjective else synonym.as_product

    def _named(self, typed: Meaning, others: list[Meaning]) -> Rows:
        """Return the rows that use a brand or slang word and could be the product that it names."""
        word = typed.stems[0]
        if not sense(word).is_known and not word.startswith(WITHOUT):
            return typed.anywhere
        nouns = [
            self.postings.heads.get(other.stems[0], NO_ROWS) for other in others if other.stems
        ]
        return typed.anywhere & any_of(nouns)

    def _plant(self, phrase: Phrase) -> None:
        branch = self.tree
        for word in phrase:
            if word not in branch.following:
                branch.following[word] = Branch()
            branch = branch.following[word]
        branch.phrase = phrase
