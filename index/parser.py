"""Reads a question into terms and measures, each resolved to the rows that confirm it."""

import re
from bisect import bisect_left

from catalog.families import UNLISTED, Family, family_of
from catalog.keys import FIGURE
from catalog.lexicon import (
    ABBREVIATIONS,
    BRANDS,
    FIRST_WORD,
    KNOWN_STEMS,
    NOUNS,
    UNDERSTOOD_WORDS,
    VAGUE_NOUNS,
    WITHOUT,
    sense,
    stem,
)
from catalog.pieces import cut, find_heading
from catalog.sizes import WORD_MEASURES, relettered, word_measure
from index.items import Item, read_items
from index.postings import NO_ROWS, any_of
from index.query import Meaning, Query, Role, Term
from index.requirements import require
from index.roles import assign_roles
from index.spelling import Speller
from index.thesaurus import Thesaurus
from units.figures import read_figures
from units.registry import unit_named
from units.text import fold
from units.tokens import Measure

# Far more than any product needs; it bounds the work on a pasted page.
MOST_ITEMS = 40
_LONGEST_INCH_SIZE = 14  # beyond it, the POL of a screw is "polido"
_MOST_COMPLETIONS = 200
_DIMINUTIVE = re.compile(r"(.{3,}?)(?:zinh[oa]|(qu)?inh([oa]))")
_LETTERED = re.compile(r"(\d+)([a-z]+)")
_MM = unit_named("mm")
_BRAND_WORDS = frozenset(word for brand in BRANDS for word in brand)


def _merged(stems: tuple[str, ...], meanings: list[Meaning]) -> Meaning:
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


def _is_purpose_verb(item: Item) -> bool:
    return item.link in ("for", "of") and item.word.endswith(("ar", "er", "ir"))


class Parser:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self.thesaurus = thesaurus
        self.postings = postings = thesaurus.postings
        self.speller = Speller(postings, thesaurus.slang)
        self._known = KNOWN_STEMS | thesaurus.slang | postings.words.keys() | _BRAND_WORDS
        self._findable = sorted(postings.words.keys() | thesaurus.words.keys())

    def read(self, text: str, typing: bool = False) -> Query:
        return self._read(read_items(text), text, typing)

    def read_plainer(self, query: Query) -> Query | None:
        """Read a caixinha as a caixa, where the rest of the query still says which one."""
        product = query.product
        if product is None or "inh" not in product.meaning.stems[0]:
            return None
        whole = self._undiminished(product.meaning.stems[0])
        items = read_items(query.text)
        if whole not in NOUNS or len(items) < 2:
            return None
        items = [
            i._replace(key=whole, word=whole) if i.start == product.start else i for i in items
        ]
        return self._read(items, query.text, False)

    def _undiminished(self, word: str) -> str:
        small = _DIMINUTIVE.fullmatch(word)
        start = small[1] + "c" * bool(small[2]) if small else ""
        wholes = (start + (small[3] or ""), start, start + "e") if small else ()
        return next((stem(whole) for whole in wholes if whole in self._known), "")

    def _read(self, items: list[Item], text: str, typing: bool) -> Query:
        if len(items) > MOST_ITEMS:
            return Query(text, UNLISTED)
        if items[1:] and FIRST_WORD in ABBREVIATIONS.get(items[0].word, ()):
            # Staff type a row's own initials, which are read as the rows are.
            heading = find_heading(cut(fold(text)))
            items[0] = items[0] if heading.at else items[0]._replace(key=heading.noun)
        unfinished = typing and items and items[-1].word and items[-1].end == len(text)
        finished = len(items) - bool(unfinished)
        for at in range(finished):
            if items[at].key not in self._known and items[at].word:
                items[at] = self._respelled(items[at], text)
        query = Query(text, UNLISTED)
        measures = self._gather(items, query)
        if unfinished and query.terms and query.terms[-1].start == items[-1].start:
            query.terms[-1].meaning = self._completed(items[-1], text)
        assign_roles(query)
        query.family = _family(query)
        asked = _measures(query, measures, self.thesaurus)
        query.measures = require(asked, text, query.family, self.postings)
        return query

    def word_meaning(self, word: str) -> Meaning | None:
        """Return what one typed word means, or None if it is foreign to the trade."""
        items = read_items(word)
        if len(items) != 1 or not items[0].word:
            return None
        item = items[0] if items[0].key in self._known else self._respelled(items[0], word)
        meaning = self._meaning(item)
        return meaning if item.key in self._known or meaning.anywhere else None

    def _respelled(self, item: Item, text: str) -> Item:
        """Mend a word that nobody knows. Abbreviations and joined words are not mistakes."""
        word = item.word
        denial = WITHOUT * item.key.startswith(WITHOUT)
        root = stem(word)
        if root in self._known or word in ABBREVIATIONS or root in self.postings.splits:
            return item
        if whole := self._undiminished(root):
            return item._replace(key=denial + whole)
        right = self.speller.correct(word, text[item.start : item.end].lower())
        return item._replace(key=denial + right, word=right) if right else item

    def _meaning(self, item: Item) -> Meaning:
        thesaurus, key = self.thesaurus, item.key
        meaning = thesaurus.meaning(key)
        if key.startswith(WITHOUT) or not key.isalpha():
            return meaning
        if key not in KNOWN_STEMS and key not in thesaurus.words:
            # Staff type shorthand too.
            wholes = [whole for whole in sense(item.word).possible if whole != key]
            if len(wholes) == 1 and not meaning.anywhere - thesaurus.meaning(wholes[0]).anywhere:
                return thesaurus.meaning(wholes[0])
            if wholes:
                return _merged((key,), [meaning, *map(thesaurus.meaning, wholes)])
        elif not meaning.anywhere and (alike := self.speller.by_ear(key)):
            heard = _merged((key,), [thesaurus.meaning(stem(word)) for word in alike])
            return heard if heard.anywhere else meaning
        return meaning

    def _completed(self, item: Item, text: str) -> Meaning:
        own = self._meaning(item)
        if own.anywhere and item.key in KNOWN_STEMS and own.as_product:
            return own
        if not item.word.isalpha():  # a code is a size too, and is never guessed
            return own
        at = bisect_left(self._findable, item.word)
        wholes = self._findable[at : at + _MOST_COMPLETIONS]
        found = [
            self.thesaurus.meaning(w) for w in wholes if w.startswith(item.word) and w.isalpha()
        ]
        if found or own.anywhere:
            return _merged((item.key,), [own, *found])
        return self._meaning(self._respelled(item, text))

    def _longest_phrase(self, items: list[Item], at: int) -> tuple[Meaning | None, list[int]]:
        """Match a known phrase, which may step over a measure or the verb of "cola pra colar cano"."""
        branch = self.thesaurus.tree
        best: tuple[Meaning | None, list[int]] = None, [at]
        used = []
        for position in range(at, len(items)):
            item = items[position]
            if following := branch.following.get(item.key):
                branch = following
                used.append(position)
                if branch.meaning:
                    best = branch.meaning, used.copy()
            elif not (used and (item.measure or _is_purpose_verb(item))):
                break
        return best

    def _joined_pair(self, items: list[Item], at: int) -> Meaning | None:
        """Match two items that the catalogue or the trade writes as one: "auto brocante"."""
        if at + 1 == len(items) or items[at + 1].link in ("with", "without", "for"):
            return None
        first, second = items[at], items[at + 1]
        if not first.word or (second.measure and (second.measure.unit or first.key in NOUNS)):
            return None
        pair = first.key, second.key
        if pair in BRANDS:
            return self.thesaurus.joined(pair, {})
        whole = stem(first.word + (second.word or second.key))
        if second.word and first.key not in NOUNS and not (second.link or second.key in NOUNS):
            whole = whole if whole in self._known else self.speller.noun_said_as(whole) or whole
        if whole not in self._known or whole == first.key or (second.link and second.measure):
            return None
        meaning = self.thesaurus.meaning(whole)
        if second.measure:
            if not meaning.anywhere or second.measure.place:
                return None
            apart = self.postings.sizes.get(FIGURE + second.key, NO_ROWS)
            return _merged((whole,), [meaning, self.thesaurus.narrowed(first.key, apart)])
        return _merged((whole,), [meaning, self.thesaurus.joined(pair, {})])._replace(
            is_noun=meaning.is_noun or first.key in NOUNS
        )

    def _gather(self, items: list[Item], query: Query) -> list[Item]:
        """Add the query's terms, and return its measures."""
        measures: list[Item] = []
        taken: list[int] = []
        starts = self.thesaurus.tree.following
        for at, item in enumerate(items):
            if at in taken:
                continue
            meaning, taken = (
                self._longest_phrase(items, at) if item.key in starts else (None, taken)
            )
            if meaning is None and (meaning := self._joined_pair(items, at)):
                taken = [at, at + 1]
            if meaning:
                query.terms.append(Term(meaning, item.start, items[taken[-1]].end, item.link))
                measures += [
                    i for p in range(at, taken[-1]) if p not in taken and (i := items[p]).measure
                ]
                query.terms += self._loosened(query.terms[-1], items[taken[-1]])
                taken = list(range(at, taken[-1] + 1))
            elif item.measure:
                measures.append(item)
            else:
                query.terms.append(Term(self._meaning(item), item.start, item.end, item.link))
        self._name_counted_things(measures, query)
        return measures

    def _loosened(self, term: Term, last: Item) -> list[Term]:
        """Make a phrase's last word a mere qualifier, if rows often leave it out."""
        phrase = term.meaning
        noun, *rest = phrase.stems
        if (
            len(rest) != 1
            or rest[0] not in UNDERSTOOD_WORDS
            or noun not in NOUNS
            or noun in VAGUE_NOUNS
        ):
            return []
        own = self.thesaurus.meaning(noun)
        term.meaning = own._replace(
            anywhere=own.anywhere | phrase.anywhere,
            as_product=own.as_product | phrase.as_product,
            synonyms=phrase.synonyms,
        )
        term.end = last.start
        return [Term(phrase._replace(stems=(rest[0],), synonyms=()), last.start, last.end, "of")]

    def _name_counted_things(self, measures: list[Item], query: Query) -> None:
        """Make the "tomadas" of "2 tomadas" the product when nothing else is."""
        if any(term.meaning.is_noun for term in query.terms):
            return
        for item in measures:
            unit = item.measure.unit if item.measure else None
            if unit and unit.singular in NOUNS:
                query.terms.insert(
                    0, Term(self.thesaurus.meaning(unit.singular), item.start, item.end)
                )
                return


def _family(query: Query) -> Family:
    if query.product is None:
        return UNLISTED
    words = [word for term in query.terms for word in term.meaning.stems]
    words += [
        word for term in query.terms for phrase in term.meaning.synonyms[:1] for word in phrase
    ]
    meaning = query.product.meaning
    phrases = (meaning.stems, *meaning.synonyms)
    # A phrase with a synonym is slang, whose first word may be anything: "cola de cano".
    if len(meaning.stems) > 1 and not meaning.as_typed & meaning.as_product:
        phrases = (*meaning.synonyms, meaning.stems)
    for phrase in phrases:
        family = family_of(phrase[0], (*phrase[1:], *words))
        if family is not UNLISTED:
            return family
    return UNLISTED


def _measures(query: Query, items: list[Item], thesaurus: Thesaurus) -> list[Measure]:
    """Return the query's measures, with those that this family writes as words."""
    family, measures = query.family, []
    for item in items:
        assert item.measure
        measure = item.measure
        if item.label == "m" and not measure.unit:  # the thread M8
            measure = measure._replace(unit=_MM)
        elif measure.unit and (family.letters or measure.unit.singular):
            is_inch = measure.unit.symbol == '"' and measure.value <= _LONGEST_INCH_SIZE
            measure = measure if is_inch else relettered(measure, fold(query.text), family)
        is_maker = "brand_3m" in family.traits and query.text[item.start : item.end] in ("3m", "3M")
        if is_maker and item.link != "with" and not measure.place:
            query.terms.append(Term(thesaurus.bare("3m"), item.start, item.end, role=Role.BRAND))
        else:
            measures.append(measure)
    noun = query.product.meaning.stems[0] if query.product else ""
    for term in [term for term in query.terms if term is not query.product]:
        stated = _stated_by(term.meaning.stems, noun, family)
        if stated:
            query.terms.remove(term)
            measures += [each._replace(start=term.start, end=term.end) for each in stated]
    return measures


def _stated_by(stems: tuple[str, ...], noun: str, family: Family) -> tuple[Measure, ...]:
    if len(stems) != 1:
        return ()
    if stems[0] in WORD_MEASURES:
        entry = word_measure(stems[0], noun)
        return entry.measures if entry and not entry.is_soft else ()
    lettered = family.letters and _LETTERED.fullmatch(stems[0])
    unit = lettered and family.letters.get(lettered[2])
    return read_figures(f"{lettered[1]} {unit}") if lettered and unit else ()
