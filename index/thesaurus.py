"""Resolves words, compounds and synonyms to rows, once, when the index is built."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from catalog.families import family_of
from catalog.lexicon import BRANDS, KNOWN_STEMS, NOUNS, SHORTEST_CUT, WITHOUT, sense
from catalog.varieties import APART, COMPOUNDS, CONTRASTS, TRUE_KINDS, Contrast
from index.items import Item, read_items
from index.postings import Postings
from index.query import Meaning
from index.requirements import require
from index.rows import NO_ROWS, Rows, any_of
from index.synonym_file import Synonym

Phrase = tuple[str, ...]
_ADJECTIVE = re.compile(r"(?:ico|ado|ido|ivo|oso|vel)$")


@dataclass(slots=True)
class Branch:
    """A node of the tree of known phrases."""

    meaning: Meaning | None = None
    following: dict[str, "Branch"] = field(default_factory=dict)


@lru_cache(maxsize=16384)
def _items(text: str) -> tuple[Item, ...]:
    return tuple(read_items(text))


def _phrase(text: str) -> Phrase:
    return tuple(item.key for item in _items(text))


class Thesaurus:
    def __init__(self, postings: Postings, synonyms: Sequence[Synonym]) -> None:
        self.postings = postings
        self.tree = Branch()
        self.words: dict[str, Meaning] = {}
        self._trade_words = {word: self._look_up(word) for word in KNOWN_STEMS}
        self._cuts = {word: postings.cut_short(word) for word in KNOWN_STEMS}
        by_phrase: dict[Phrase, list[Synonym]] = defaultdict(list)
        for synonym in synonyms:
            by_phrase[_phrase(synonym.said)].append(synonym)
        # Single words go first, since phrases are made of them: "cano de esgoto".
        plain = {
            phrase[0]: self._with_synonyms(self.bare(phrase[0]), group, {})
            for phrase, group in by_phrase.items()
            if len(phrase) == 1
        }
        self.words = dict(plain)
        for phrase in (COMPOUNDS | by_phrase.keys()) - {()}:
            typed = self.joined(phrase, plain) if phrase[1:] else self.bare(phrase[0])
            meaning = self._with_synonyms(typed, by_phrase.get(phrase, []), plain)
            if phrase[1:]:
                self._plant(phrase, meaning)
            else:
                self.words[phrase[0]] = meaning
        self.slang = frozenset(word for phrase in by_phrase for word in phrase)

    def finds(self, text: str) -> Rows:
        """Return the rows that a synonym with this right side would find."""
        return self._right_side(text, {}).anywhere

    def meaning(self, word: str) -> Meaning:
        return self.words.get(word) or self.bare(word)

    def bare(self, word: str) -> Meaning:
        """Return what a stem finds without synonyms."""
        return self._trade_words.get(word) or self._look_up(word)

    def _look_up(self, word: str) -> Meaning:
        postings = self.postings
        own = anywhere = postings.words.get(word, NO_ROWS)
        heads = postings.heads.get(word, NO_ROWS)
        if (word,) in BRANDS and word not in KNOWN_STEMS:  # makers come last, and get cut
            own = anywhere = own | postings.cut_short(word, SHORTEST_CUT)
        for contrast in CONTRASTS.get(word, ()):
            if contrast.peers[0] == word:  # "de plástico" is confirmed by PVC
                anywhere |= self._with_peers(contrast)
        if pair := postings.splits.get(word):  # "vedarosca" is VEDA ROSCA
            both = postings.words.get(pair[0], NO_ROWS) & postings.words.get(pair[1], NO_ROWS)
            own, anywhere = own | both, anywhere | both
            heads |= both & postings.heads.get(pair[0], NO_ROWS)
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

    def joined(self, phrase: Phrase, known: dict[str, Meaning]) -> Meaning:
        """Return the rows that have every word of a phrase."""
        postings = self.postings
        first, *rest = (known.get(word) or self.bare(word) for word in phrase)
        anywhere, product, typed = first.anywhere, first.as_product, first.as_typed
        if not first.is_noun:
            anywhere_if_word = product if phrase[0][1:] else NO_ROWS  # the T of 2P+T is no product
            product = postings.heads.get(phrase[0], NO_ROWS) or anywhere_if_word
        if phrase[:2] in APART:
            product |= postings.heads.get(phrase[0], NO_ROWS)
        for word in rest:
            having = self._with_cuts(word) if anywhere else NO_ROWS
            anywhere, product = anywhere & having, product & having
            typed &= word.as_typed
        if len(phrase) == 2:
            whole = "".join(phrase)  # "veda rosca" is VEDAROSCA
            narrower = phrase[1] in TRUE_KINDS.get(phrase[0], ())
            also = postings.heads.get(phrase[1], NO_ROWS) if narrower else NO_ROWS
            product |= also | postings.heads.get(whole, NO_ROWS)
            also |= postings.words.get(whole, NO_ROWS)
            anywhere, typed = anywhere | also, typed | also
        is_noun = first.is_noun or phrase in COMPOUNDS
        return Meaning(phrase, anywhere, product, typed, is_noun, first.synonyms)

    def _with_cuts(self, word: Meaning) -> Rows:
        """In a known phrase, a word's bare start is enough: COLHER PED."""
        cut = self._cuts.get(word.stems[0])
        if cut is None:
            cut = self.postings.cut_short(word.stems[0])
        return word.anywhere | cut if cut else word.anywhere

    def _right_side(self, text: str, known: dict[str, Meaning]) -> Meaning:
        items = _items(text)
        words = tuple(item.key for item in items if not item.measure)
        measures = [item.measure for item in items if item.measure]
        if not words:
            everything = self.postings.everything if measures else NO_ROWS
            meaning = Meaning((), everything, everything, NO_ROWS, False)
        else:
            meaning = self.joined(words, known) if words[1:] else self.bare(words[0])
        if not measures:
            return meaning
        family = family_of(words[0] if words else "", words)
        for needed in require(measures, text, family, self.postings):
            anywhere, product = meaning.anywhere & needed.rows, meaning.as_product & needed.rows
            meaning = meaning._replace(anywhere=anywhere, as_product=product)
        return meaning

    def _with_synonyms(
        self, typed: Meaning, synonyms: list[Synonym], known: dict[str, Meaning]
    ) -> Meaning:
        if not synonyms:
            return typed
        others = [self._right_side(synonym.means, known) for synonym in synonyms]
        is_noun = typed.is_noun or any(other.is_noun for other in others)
        product = typed.as_product
        if is_noun and not typed.is_noun and len(typed.stems) == 1:
            # A paint called Bailarina is no serra copo.
            product = self.postings.heads.get(typed.stems[0], NO_ROWS) or self._named(typed, others)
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

    def _plant(self, phrase: Phrase, meaning: Meaning) -> None:
        branch = self.tree
        for word in phrase:
            branch = branch.following.setdefault(word, Branch())
        branch.meaning = meaning
