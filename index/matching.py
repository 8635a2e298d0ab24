"""Finds the rows that answer a query, with set operations alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from catalog import keys
from catalog.lexicon import BRANDS, SOLD_CONTAINERS, SPARE_PARTS, TRADE_NAMES, USUAL_WORDS, WITHOUT
from catalog.pins import LAYOUTS
from catalog.product import Kind
from catalog.varieties import COLOURS, CONTRASTS, MATERIALS, Contrast
from index.items import ASIDES
from index.postings import Postings
from index.query import PACKAGING, PRODUCT, QUALIFIER, Query, Requirement, Term
from index.rows import NO_ROWS, Rows, any_of
from units.registry import Dimension

# The endings that make a verb's noun: aterrar and aterro, vedar and vedação.
_DEEDS = ("o", "a", "e", "acao", "agem", "amento", "imento", "ura")
_MAKERS = frozenset(
    words[0] for words, brand in BRANDS.items() if len(words) == 1 and not brand.is_also_word
)


@dataclass(slots=True)
class Match:
    rows: Rows
    unconfirmed: Sequence[Term] = ()
    preferences: Sequence[Rows] = ()  # strongest first


def _most_telling_first(term: Term) -> tuple[bool, bool, int]:
    word = term.meaning.stems[0]
    is_usual = word in USUAL_WORDS or word in MATERIALS
    return is_usual, word not in CONTRASTS, len(term.meaning.anywhere)


def _may_describe(packaging: Term, query: Query) -> bool:
    """A galão is a size, and the words of "verde folha" and "tomada em barra" hold nothing."""
    meaning, product = packaging.meaning, query.product
    is_late = product is not None and packaging.start > product.start
    return meaning.anywhere != meaning.as_typed or (is_late and meaning.stems[0] in SOLD_CONTAINERS)


def _of_the_brand_named(rows: Rows, terms: Sequence[Term]) -> Rows:
    """A brand, alone or in "telha Brasilit", stands for its kind only when the shop lacks it."""
    for term in terms:
        meaning = term.meaning
        if meaning.synonyms and (meaning.stems[:1] in TRADE_NAMES or meaning.stems[-1] in _MAKERS):
            rows = rows & meaning.as_typed or rows
    return rows


class Matcher:
    def __init__(self, postings: Postings) -> None:
        self.postings = postings
        self._rivals = {
            contrast: any_of(postings.words.get(word, NO_ROWS) for word in contrast.rivals)
            for contrasts in CONTRASTS.values()
            for contrast in contrasts
        }
        self._spares = any_of(postings.heads.get(noun, NO_ROWS) for noun in SPARE_PARTS)

    def contrasts(self, term: Term, query: Query) -> list[Contrast]:
        """Return the groups in which this term excludes other values, for this product."""
        product = query.product.meaning if query.product else None
        nouns = {phrase[0] for phrase in (product.stems, *product.synonyms)} if product else set()
        meaning = term.meaning
        words = meaning.stems
        if words[0] not in CONTRASTS and meaning.synonyms:
            words = meaning.synonyms[0]
        return [
            contrast
            for word in words
            for contrast in CONTRASTS.get(word, ())
            if not contrast.nouns or not contrast.nouns.isdisjoint(nouns)
        ]

    def _contradicting(self, term: Term, query: Query) -> list[Rows]:
        word, words = term.meaning.stems[0], self.postings.words
        if word.startswith(WITHOUT):
            return [words.get(word[1:], NO_ROWS), self._threaded(word)]
        if word in LAYOUTS:
            return [self.postings.ladders.stating(Dimension.POLES)]
        rivals = [self._rivals[contrast] for contrast in self.contrasts(term, query)]
        return [words.get(WITHOUT + word, NO_ROWS), *rivals]

    def _threaded(self, word: str) -> Rows:
        """Denying "rosca" denies "roscável" too."""
        return self.postings.words.get(word[1:] + "vel", NO_ROWS)

    def match(self, query: Query, terms: Sequence[Term], measures: Sequence[Requirement]) -> Match:
        """Match these parts of the query: all of them, or fewer to find what is near."""
        rows = self.postings.everything
        soft, packagings, is_maker = [], [], False
        for term in terms:
            if term.role is PRODUCT:
                is_first = rows is self.postings.everything
                rows = term.meaning.as_product if is_first else rows & term.meaning.as_product
                is_maker = not term.meaning.is_noun and term.meaning.stems in BRANDS
            elif term.role is QUALIFIER:
                soft.append(term)
            elif term.role is PACKAGING:
                packagings.append(term)
            else:
                rows &= term.meaning.anywhere
        kind = rows
        for measure in measures:
            rows &= measure.rows
        if not rows:
            return Match(rows)
        unconfirmed: list[Term] = []
        if soft:
            rows = self._qualify(query, rows, kind, soft, unconfirmed)
        rows = _of_the_brand_named(rows, terms)
        if is_maker and (measures or terms[1:]):  # "hydra max" is the valve, not its repair kit
            rows = rows - self._spares or rows
        if measures:
            rows = self._likeliest(query, rows, measures)
        for term in packagings:
            if _may_describe(term, query):
                rows = rows & term.meaning.anywhere or rows
        return Match(rows, unconfirmed, self._preferences(terms, measures) if len(rows) > 1 else ())

    def _qualify(
        self, query: Query, rows: Rows, kind: Rows, soft: list[Term], unconfirmed: list[Term]
    ) -> Rows:
        confirming_all = rows
        for term in soft:
            confirming_all &= term.meaning.anywhere
        if confirming_all:
            return confirming_all
        for term in soft:
            for contradicting in self._contradicting(term, query):
                if rows.intersect(contradicting):
                    rows -= (rows & contradicting) - term.meaning.anywhere
        for term in sorted(soft, key=_most_telling_first) if soft[1:] else soft:
            word = term.meaning.stems[0]
            if confirmed := rows & term.meaning.anywhere or self._in_another_form(rows, word):
                rows = confirmed
            elif self._marks_a_variety(term, query, kind):
                return NO_ROWS
            else:
                unconfirmed.append(term)
        return rows

    def _in_another_form(self, rows: Rows, word: str) -> Rows:
        """Accept a word's bare start or its verb's noun, but no colour's start: VER is two."""
        if word in COLOURS:
            return NO_ROWS
        deeds = [word[:-2] + end for end in _DEEDS] if word.endswith(("ar", "ir")) else []
        named = any_of(self.postings.words.get(deed, NO_ROWS) for deed in deeds)
        return rows & (named | self.postings.cut_short(word))

    def _marks_a_variety(self, term: Term, query: Query, kind: Rows) -> bool:
        """Say whether this catalogue uses the word to tell one variety of the product from others.

        Where it does, a row of the right size that lacks the word is one of the others.
        """
        word = term.meaning.stems[0]
        if term.link in ASIDES or word in USUAL_WORDS or word in MATERIALS:
            return False
        if not query.measures or self.contrasts(term, query):
            return False
        return kind.intersection_cardinality(term.meaning.as_typed) > 1

    def _likeliest(self, query: Query, rows: Rows, measures: Sequence[Requirement]) -> Rows:
        """Keep the rows in which each measure has its usual role, if there are any."""
        for measure in measures:
            if measure.likeliest:
                rows = rows & measure.likeliest or rows
        if "ends" not in query.family.traits:
            return rows
        if sum(measure.size.kind is Kind.DIAMETER for measure in measures) == 1:
            rows = rows - self.postings.sizes.get(keys.TWO_ENDS, NO_ROWS) or rows
        return rows

    def _preferences(self, terms: Sequence[Term], measures: Sequence[Requirement]) -> list[Rows]:
        preferences = []
        for term in terms:
            meaning = term.meaning
            if meaning.as_typed is not meaning.anywhere and term.role is not PACKAGING:
                preferences.append(meaning.as_typed)
            if term.role is PRODUCT:
                for phrase in (meaning.stems, *meaning.synonyms[:3]):
                    if len(phrase) == 2 and (written_whole := self.postings.compounds.get(phrase)):
                        preferences.append(written_whole)  # COLA BRANCA before COLA SILICONE BR
                    if headed := self.postings.nouns.get(phrase[0]):
                        preferences.append(headed)
        for measure in measures:
            if measure.stated:
                preferences.append(measure.stated)
        return preferences


def ranked(rows: Rows, preferences: Sequence[Rows], count: int) -> list[int]:
    """Return the best `count` rows, tier by tier, in static order within a tier."""
    for at, preferred in enumerate(preferences):
        if not rows.issubset(preferred) and rows.intersect(preferred):
            weaker = preferences[at + 1 :]
            best = ranked(rows & preferred, weaker, count)
            if len(best) < count:
                best += ranked(rows - preferred, weaker, count - len(best))
            return best
    return list(islice(rows, count))
