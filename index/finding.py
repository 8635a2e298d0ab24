"""Takes a text to its rows: as a code, a whole name, a query, or that query read again."""

import re

from index.matching import Match, Matcher
from index.parser import Parser
from index.query import Query
from index.rows import NO_ROWS
from index.second_reading import SecondReader
from index.suggestions import Suggester

_CODE = re.compile(r"\s*(?:(?:c[oó]d(?:igo)?|sku|ean)[.:]?\s+)?(\S++)\s*", re.IGNORECASE)


class Finder:
    def __init__(self, parser: Parser, matcher: Matcher, suggester: Suggester) -> None:
        self._parser, self._matcher, self._suggester = parser, matcher, suggester
        self._postings = matcher.postings
        self._second_reader = SecondReader(parser, matcher)

    def match(self, text: str, typing: bool) -> tuple[Query | None, Match]:
        code = _CODE.fullmatch(text)
        if code and (rows := self._postings.with_code(code[1])):
            is_word = code[1].isalpha() and self._parser.words.alone(code[1])
            if not is_word:
                return None, Match(rows)
        query = self._parser.read(text, typing)
        if not query.terms and not query.measures:
            return query, Match(NO_ROWS)
        match = self._matcher.match(query, query.terms, query.measures)
        # A name copied from the ERP or from a reply finds its row, however odd its shorthand.
        named = self._postings.with_name(text)
        if named and not named.intersect(match.rows):
            return None, Match(named)
        if match.unconfirmed and self._suggester.has_better_equivalent(query, match):
            return query, Match(NO_ROWS)
        if not match.rows and (again := self._second_reader.read(query)):
            return again
        return query, match
