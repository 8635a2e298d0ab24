"""Finds what is near a query that nothing matches, and says in what it differs."""

from collections.abc import Iterator
from operator import is_not

from catalog.lexicon import VAGUE_NOUNS
from catalog.varieties import APART, COMPOUNDS
from index.matching import Match, Matcher, ranked
from index.query import BRAND, PACKAGING, PRODUCT, Query, Requirement
from index.requirements import Sizer
from index.results import Reason, Suggestion
from index.rows import NO_ROWS, any_of
from units.tokens import Measure

MOST = 4
_PER_SIZE = 2

# Rows, why they are only near, and the part of the query that they do not confirm.
Near = tuple[list[int], Reason, str]


def _equivalent(requirement: Requirement, query: Query) -> list[Measure]:
    """Return the sizes that the family's table pairs with this one."""
    candidates = (requirement.size.written, *requirement.size.readings)
    return [
        other._replace(place=requirement.size.written.place)
        for pair in query.family.equal
        for own, other in (pair, pair[::-1])
        if any(own.approximately == each.approximately and own.equals(each) for each in candidates)
    ]


class Suggester:
    def __init__(self, matcher: Matcher) -> None:
        self.matcher = matcher
        self.postings = matcher.postings
        self._sizer = Sizer(self.postings)

    def suggest(self, query: Query) -> tuple[Suggestion, ...]:
        if query.product is None or not query.product.meaning.stems:
            return ()
        products = self.postings.products
        steps = (self._equivalents, self._without_brand, self._other_sizes, self._other_kinds)
        for step in steps if query.product.meaning.as_product else ():
            for rows, reason, part in step(query):
                if rows:
                    return tuple(Suggestion(products[row], reason, part) for row in rows[:MOST])
        rows, reason, part = self._for_missing_product(query)
        return tuple(Suggestion(products[row], reason, part) for row in rows)

    def has_better_equivalent(self, query: Query, match: Match) -> bool:
        """Say whether the trade's other name for the size confirms what the matches do not."""
        better = self.with_equivalents(query)
        return bool(better.rows) and len(better.unconfirmed) < len(match.unconfirmed)

    def with_equivalents(self, query: Query) -> Match:
        widened = self._widened(query)
        return self.matcher.match(query, query.terms, widened) if widened else Match(NO_ROWS)

    def _best(self, match: Match) -> list[int]:
        return ranked(match.rows, match.preferences, MOST)

    def _widened(self, query: Query) -> list[Requirement]:
        """Return the measures with their equivalents allowed, or nothing if none has one."""
        widened = []
        for requirement in query.measures if query.family.equal else ():
            others = self._sizer.require(_equivalent(requirement, query), "", query.family)
            rows = any_of([requirement.rows, *(each.likeliest or each.rows for each in others)])
            widened.append(Requirement(requirement.size, rows) if others else requirement)
        return widened if any(map(is_not, widened, query.measures)) else []

    def _equivalents(self, query: Query) -> Iterator[Near]:
        if widened := self._widened(query):
            match = self.matcher.match(query, query.terms, widened)
            swapped = [
                old for old, new in zip(query.measures, widened, strict=True) if old is not new
            ]
            typed = " x ".join(query.typed_measure(each) for each in swapped)
            yield self._best(match), Reason.EQUIVALENT, typed

    def _without_brand(self, query: Query) -> Iterator[Near]:
        if brands := [term for term in query.terms if term.role is BRAND]:
            terms = [term for term in query.terms if term.role is not BRAND]
            match = self.matcher.match(query, terms, query.measures)
            yield self._best(match), Reason.OTHER_BRAND, query.typed(brands[0])

    def _other_sizes(self, query: Query) -> Iterator[Near]:
        measures = query.measures
        for at in reversed(range(len(measures))):
            match = self.matcher.match(query, query.terms, measures[:at] + measures[at + 1 :])
            missing = measures[at]
            yield self._nearest(match, missing), Reason.OTHER_SIZE, query.typed_measure(missing)
        if len(measures) > 1:
            match = self.matcher.match(query, query.terms, ())
            span = measures[0].size.written.start, measures[-1].size.written.end
            yield self._nearest(match, measures[0]), Reason.OTHER_SIZE, query.text[slice(*span)]

    def _nearest(self, match: Match, missing: Requirement) -> list[int]:
        """Return rows of the neighbouring sizes, from the closest outwards."""
        rows, found = match.rows, []
        if len(rows) > MOST and missing.size.readings:
            wanted = missing.size.readings[0]
            assert wanted.unit
            ladders = self.postings.ladders
            for inside in ladders.outwards(wanted.unit.dimension, wanted.approximately, rows):
                found += ranked(rows & inside, match.preferences, _PER_SIZE)
                rows -= inside
                if len(found) >= MOST:
                    break
        return found or self._best(match)

    def _other_kinds(self, query: Query) -> Iterator[Near]:
        assert query.product
        others = [term for term in query.terms if term.role not in (PRODUCT, PACKAGING)]
        for term in reversed(others):
            kept = [each for each in query.terms if each is not term]
            match = self.matcher.match(query, kept, query.measures)
            yield self._best(match), Reason.OTHER_KIND, query.typed(term)
        match = self.matcher.match(query, [query.product], ())
        yield self._best(match), Reason.OTHER_KIND, query.text[query.product.end :].strip()

    def _for_missing_product(self, query: Query) -> Near:
        """Offer other kinds of a compound's noun, or else what is made for the product."""
        assert query.product
        meaning, typed = query.product.meaning, query.typed(query.product)
        rows = meaning.anywhere - meaning.as_product
        if rows or len(meaning.stems) == 1:
            for measure in query.measures:
                rows &= measure.rows
            return list(rows[:MOST] if rows else ()), Reason.ACCESSORY, typed
        noun = meaning.stems[0]
        keeps_noun = any(phrase[0] == noun for phrase in meaning.synonyms)
        is_kind = (meaning.stems in COMPOUNDS or keeps_noun) and meaning.stems[:2] not in APART
        if not is_kind or noun in VAGUE_NOUNS:
            return [], Reason.OTHER_KIND, typed
        rows = self.postings.nouns.get(noun, NO_ROWS) - self.postings.aparts.get(noun, NO_ROWS)
        for measure in query.measures:
            rows = rows & measure.rows or rows
        return ranked(rows, (), MOST), Reason.OTHER_KIND, typed
