"""Reads a question again when nothing matches, allowing for what plain rows leave out."""

import re
from dataclasses import replace

from catalog.lexicon import NOUNS, ROOMS, VAGUE_NOUNS, plain, stem
from catalog.product import Kind
from catalog.varieties import COMPOUNDS
from index.items import read_items
from index.matching import Match, Matcher
from index.parser import Parser
from index.query import PACKAGING, REQUIRED, Query, Requirement, Term
from index.unsaid import OMITTING_NOUNS
from units.registry import Dimension

_SQUARE = 90
_DROPPED_R = re.compile(r"(\w{3,}[aei]d)[oô]\b", re.IGNORECASE)
Reading = tuple[Query, Match]


def _after_its_noun(term: Term, query: Query) -> Term | None:
    """Return the "marrom" of "cano marrom". A single word of slang leaves nothing to doubt."""
    items = read_items(query.typed(term))
    if not items[1:]:
        return None
    rest = replace(term.meaning, stems=term.meaning.stems[1:] or term.meaning.stems)
    return Term(rest, term.start + items[1].start, term.end)


class SecondReader:
    def __init__(self, parser: Parser, matcher: Matcher) -> None:
        self._parser, self._presuming, self._matcher = parser, parser.presuming(), matcher

    def read(self, query: Query) -> Reading | None:
        """Return the first other reading that matches. What it assumed is left unconfirmed."""
        if (heard := self._with_its_r(query)) or query.product is None:
            return heard
        return self._undiminished(query) or self._of_usual_kind(query) or self._for_any_use(query)

    def _match(self, query: Query) -> Match:
        return self._matcher.match(query, query.terms, query.measures)

    def _with_its_r(self, query: Query) -> Reading | None:
        """Speech drops the r of selador, and what is left is a real word."""
        found = _DROPPED_R.match(query.text)
        if not found or stem(plain(noun := f"{found[1].lower()}or")) not in NOUNS:
            return None
        again = self._parser.read(noun + query.text[found.end() :])
        match = self._match(again)
        return (again, match) if match.rows else None

    def _undiminished(self, query: Query) -> Reading | None:
        plainer = self._parser.read_plainer(query)
        if plainer is None:
            return None
        match = self._match(plainer)
        return (plainer, match) if match.rows and not match.unconfirmed else None

    def _of_usual_kind(self, query: Query) -> Reading | None:
        """CAL 20KG answers "cal hidratada", and JOELHO 25 answers "joelho 90 de 25"."""
        assert query.product
        meaning = query.product.meaning
        if OMITTING_NOUNS.isdisjoint(phrase[0] for phrase in (meaning.stems, *meaning.synonyms)):
            return None
        has_words = query.terms[1:] or meaning.stems[1:] or meaning.synonyms
        again = self._presuming.read(query.text) if has_words else query
        match, doubted = self._match(again), []
        if not match.rows and (turn := self._square_turn(again)):
            postings = self._matcher.postings
            silent = postings.everything - postings.ladders.stating(Dimension.ANGLE)
            measures = [replace(m, rows=silent) if m is turn else m for m in again.measures]
            match = self._matcher.match(again, again.terms, measures)
            doubted.append(Term(meaning, turn.size.written.start, turn.size.written.end))
        if not match.rows:
            return None
        for term in query.terms:
            if term.role is PACKAGING or match.rows.issubset(term.meaning.anywhere):
                continue
            if part := _after_its_noun(term, query) if term is query.product else term:
                doubted.append(part)
        return again, Match(match.rows, doubted, match.preferences)

    def _square_turn(self, query: Query) -> Requirement | None:
        for measure in query.measures if "square_turn" in query.family.traits else ():
            if measure.size.kind is Kind.ANGLE and measure.size.written.value == _SQUARE:
                return measure if query.measures[1:] else None
        return None

    def _for_any_use(self, query: Query) -> Reading | None:
        """In "disco pra granito 110" the size says which disco, so the use may go unconfirmed."""
        assert query.product
        noun = query.product.meaning.stems
        if noun[0] not in VAGUE_NOUNS or not query.measures:
            return None
        uses = [
            term
            for term in query.terms
            if term.role is REQUIRED and (term.link == "for" or term.meaning.stems[0] in ROOMS)
            if (*noun, *term.meaning.stems) not in COMPOUNDS
        ]
        if not uses:
            return None
        terms = [Term(t.meaning, t.start, t.end, t.link) if t in uses else t for t in query.terms]
        match = self._matcher.match(query, terms, query.measures)
        return (query, match) if match.rows else None
