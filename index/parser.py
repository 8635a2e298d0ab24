"""Reads a question into terms and measures, each resolved to the rows that confirm it."""

from catalog.families import UNLISTED
from catalog.heading import find_heading
from catalog.keys import FIGURE
from catalog.lexicon import (
    ABBREVIATIONS,
    BRANDS,
    FIRST_WORD,
    NOUNS,
    NUMBERED_WORDS,
    SHORTEST_CUT,
    UNDERSTOOD_WORDS,
    VAGUE_NOUNS,
    stem,
)
from catalog.pieces import cut
from catalog.varieties import APART
from index.items import ASIDES, QueryPart, read_items
from index.query import Meaning, Query, Term
from index.query_measures import family_asked, settle_measures
from index.roles import assign_roles
from index.rows import NO_ROWS
from index.thesaurus import Thesaurus
from index.words import Words, either

# Far more than any product needs. A longer query matches nothing.
MOST_CHARACTERS = 2000
MOST_ITEMS = 40


def _is_purpose_verb(item: QueryPart) -> bool:
    return item.link in ("for", "of") and item.word.endswith(("ar", "er", "ir"))


def _as_first_word(item: QueryPart, text: str) -> list[QueryPart]:
    """Read an opening as the rows' are read: PA is a parafuso, and Decora a kind of tinta."""
    heading = find_heading(*cut(text))
    if heading.at or heading.noun == item.key:
        return [item]
    noun = item.read_as(heading.noun, item.word)
    is_shorthand = len(item.word) < SHORTEST_CUT or heading.noun.startswith(item.word)
    return [noun] if is_shorthand else [noun, item]


def _is_quantity(first: QueryPart, second: QueryPart) -> bool:
    """Say whether a question opens with how many are wanted: "duas luvas de cem"."""
    count = first.measure
    if not count or count.unit or count.place or not count.figure.isdigit() or second.link:
        return False
    return second.key in NOUNS and second.word != second.key and second.word.endswith("s")


class Parser:
    def __init__(self, thesaurus: Thesaurus, words: Words | None = None) -> None:
        self._thesaurus = thesaurus
        self._postings = thesaurus.postings
        self.words = words or Words(thesaurus)

    def presuming(self) -> "Parser":
        """Return a parser that takes a plain row to be of its product's usual kind."""
        thesaurus = self._thesaurus.presuming()
        return Parser(thesaurus, self.words.through(thesaurus))

    def read(self, text: str, typing: bool = False) -> Query:
        return self._read(read_items(text) if len(text) <= MOST_CHARACTERS else [], text, typing)

    def read_plainer(self, query: Query) -> Query | None:
        """Read a caixinha as a caixa, where the rest of the query still says which one."""
        product = query.product
        whole = self.words.undiminished(product.meaning.stems[0]) if product else ""
        if product is None or whole not in NOUNS or len(items := read_items(query.text)) < 2:
            return None
        items = [i.read_as(whole, whole) if i.start == product.start else i for i in items]
        return self._read(items, query.text, False)

    def _read(self, items: list[QueryPart], text: str, typing: bool) -> Query:
        query = Query(text, UNLISTED, [], [])
        if not 0 < len(items) <= MOST_ITEMS:
            return query
        if len(items) > 1 and FIRST_WORD in ABBREVIATIONS.get(items[0].word, ()):
            items[:1] = _as_first_word(items[0], text)
        if items[0].measure and len(items) > 1 and _is_quantity(items[0], items[1]):
            del items[0]
        unfinished = items[-1] if typing and items[-1].word and items[-1].end == len(text) else None
        for at, item in enumerate(items):
            if item.word and item.key not in self.words.known and item is not unfinished:
                items[at] = self.words.respelled(item, text, items[at - 1].key if at else "")
        figures = self._gather(items, query.terms)
        if unfinished and query.terms and query.terms[-1].start == unfinished.start:
            query.terms[-1].meaning = self.words.completed(unfinished, text)
        assign_roles(query)
        query.family = family_asked(query)
        is_one_word = not figures and len(query.terms) == 1
        if not is_one_word and (measures := settle_measures(query, figures, self._thesaurus)):
            query.measures = self._thesaurus.sizer.require(measures, text, query.family)
        return query

    def _gather(self, items: list[QueryPart], terms: list[Term]) -> list[QueryPart]:
        """Add the items' words and phrases to `terms`, and return their measures."""
        figures: list[QueryPart] = []
        starts, at, end = self._thesaurus.tree.following, 0, len(items) - 1
        while at <= end:
            item, found = items[at], None
            if at < end and item.key in starts:
                found = self._longest_phrase(items, at)
            if at < end and item.word and not found:
                found = self._joined_pair(items, at)
            if found:
                meaning, used = found
                last = items[used[-1]]
                terms += self._loosened(Term(meaning, item.start, last.end, item.link), item, last)
                if used[-1] - at >= len(used):
                    stepped_over = (items[each] for each in range(at, used[-1]) if each not in used)
                    figures += [each for each in stepped_over if each.measure]
                at = used[-1]
            elif item.measure:
                figures.append(item)
            else:
                meaning = self.words.meaning(item.key, item.word)
                terms.append(Term(meaning, item.start, item.end, item.link))
            at += 1
        if figures and not (terms and terms[0].meaning.is_noun):
            self._name_counted_thing(figures, terms)
        return figures

    def _longest_phrase(self, items: list[QueryPart], at: int) -> tuple[Meaning, list[int]] | None:
        """Match a known phrase, stepping over a measure or the verb of "cola pra colar cano"."""
        branch = self._thesaurus.tree.following[items[at].key]
        best, used = None, [at]
        for position in range(at + 1, len(items)):
            item = items[position]
            if following := branch.following.get(item.key):
                branch = following
                used.append(position)
                best = (branch.phrase, used.copy()) if branch.phrase else best
            elif not (item.measure or _is_purpose_verb(item)):
                break
        return best and (self._thesaurus.listed(best[0]), best[1])

    def _joined_pair(self, items: list[QueryPart], at: int) -> tuple[Meaning, list[int]] | None:
        """Match two items that the catalogue or the trade writes as one: "auto brocante"."""
        first, second = items[at], items[at + 1]
        number = second.measure
        if second.link in ASIDES or (number and (number.unit or number.place)):
            return None
        joined = self._code(first, second) if number else self._word(first, second)
        return (joined, [at, at + 1]) if joined else None

    def _code(self, word: QueryPart, number: QueryPart) -> Meaning | None:
        """Match "par 30" with PAR30 and with PAR 30."""
        whole = word.word + number.key
        is_product = word.key in NOUNS and word.key not in NUMBERED_WORDS
        if is_product or number.link:
            return None
        if whole not in self._postings.words and not self._postings.inside_codes(whole):
            return None
        apart = self._thesaurus.narrowed(
            word.key, self._postings.sizes.get(FIGURE + number.key, NO_ROWS)
        )
        return either((whole,), [self._thesaurus.meaning(whole), apart])

    def _word(self, first: QueryPart, second: QueryPart) -> Meaning | None:
        pair = first.key, second.key
        if pair in BRANDS:
            return self._thesaurus.joined(pair, self._thesaurus.bare)
        whole = first.word + second.key
        if whole not in self.words.known:
            whole = first.word + second.word
        if whole not in self.words.known and second.word[:1] in ("r", "s"):
            whole = first.word + second.word[0] + second.key  # "moto serra" is motosserra
        if whole not in self.words.known:
            may_be_split = not second.link and first.key not in NOUNS and second.key not in NOUNS
            heard = first.start == 0 and may_be_split and self.words.speller().noun_said_as(whole)
            whole = heard or first.key
        if whole == first.key:
            return None
        whole = stem(whole)
        meaning = self._thesaurus.meaning(whole)
        both = either((whole,), [meaning, self._thesaurus.joined(pair, self._thesaurus.bare)])
        both.is_noun = meaning.is_noun or first.key in NOUNS
        return both

    def _loosened(self, term: Term, first: QueryPart, last: QueryPart) -> list[Term]:
        """Make a phrase's last word a mere qualifier, if rows often leave it out."""
        phrase = term.meaning
        noun, *rest = phrase.stems
        if len(rest) != 1 or rest[0] not in UNDERSTOOD_WORDS:
            return [term]
        if noun not in NOUNS or noun in VAGUE_NOUNS or phrase.stems in APART:
            return [term]
        own = self._thesaurus.meaning(noun)
        anywhere, as_product = own.anywhere | phrase.anywhere, own.as_product | phrase.as_product
        wider = Meaning(own.stems, anywhere, as_product, own.as_typed, own.is_noun, phrase.synonyms)
        qualifier = Meaning((rest[0],), phrase.anywhere, phrase.as_product, phrase.as_typed, False)
        return [
            Term(wider, first.start, first.end, term.link),
            Term(qualifier, last.start, last.end, "of"),
        ]

    def _name_counted_thing(self, figures: list[QueryPart], terms: list[Term]) -> None:
        """Make the "tomadas" of "2 tomadas" the product when nothing else is."""
        if any(term.meaning.is_noun for term in terms):
            return
        for item in figures:
            unit = item.measure.unit if item.measure else None
            if unit and unit.singular in NOUNS:
                terms.insert(0, Term(self._thesaurus.meaning(unit.singular), item.start, item.end))
                return
