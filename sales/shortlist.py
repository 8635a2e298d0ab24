"""The rows that could fill some words, set apart from those that are another product."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from catalog import keys
from catalog.lexicon import CONTAINERS, meanings
from catalog.product import Kind, Product
from index.engine import Index
from index.query import Query, Term
from index.results import Matches
from sales.customs import Custom, custom_of
from sales.marks import Mark, any_mark, read_mark, said_by, size_key

# Search gives the plainest rows first, so the usual one is seldom further down than this.
MOST_ROWS = 400


class Candidate(NamedTuple):
    product: Product
    said: frozenset[str]
    is_equivalent: bool = False


@dataclass(frozen=True, eq=False)
class Shortlist:
    query: Query | None
    custom: Custom
    asked: frozenset[str]  # the customer's words and sizes, and their synonyms
    rare: Mark
    rows: Sequence[Candidate]  # in search's order
    others: Sequence[Candidate]  # they match the words, but are another product
    unconfirmed: tuple[str, ...]
    is_doubtful: bool  # one of the unconfirmed words makes another product
    beyond: int = 0  # the matches that were not looked at


def having(rows: Sequence[Candidate], mark: Mark) -> list[Candidate]:
    return [row for row in rows if mark.on(row.product, row.said)]


def lacking(rows: Sequence[Candidate], mark: Mark) -> list[Candidate]:
    return [row for row in rows if not mark.on(row.product, row.said)]


def _asked(query: Query | None) -> frozenset[str]:
    if query is None:
        return frozenset()
    said: set[str] = set()
    for term in query.terms:
        said.update(term.meaning.stems, *term.meaning.synonyms, *map(meanings, term.meaning.stems))
    for size, *_ in query.measures:
        said.update(map(size_key, (size.written, *size.readings)))
    return frozenset(said)


def custom_for(product: Product) -> Custom:
    return custom_of((product.noun, *product.terms.heads), frozenset(product.words))


def _custom(query: Query | None, first: Product, asked: frozenset[str]) -> Custom:
    if query is None or query.product is None:
        return custom_for(first)
    typed = frozenset(word for term in query.terms for word in term.meaning.stems)
    nouns = (query.product.meaning.stems[0], first.noun, *first.terms.heads)
    return custom_of(nouns, typed | asked.intersection(first.terms.words))


def _is_telling(term: Term, custom: Custom) -> bool:
    """Say whether a row that is silent on this word may be another product."""
    words = term.meaning.stems
    if not custom.must.isdisjoint(words):
        return True
    if term.link == "for":
        return False
    spellings = (words, *term.meaning.synonyms)
    return not any(map(custom.understood.issuperset, spellings)) and words[0] not in CONTAINERS


def _never(query: Query | None, custom: Custom, asked: frozenset[str], is_equivalent: bool) -> Mark:
    if query is None:
        return Mark()  # a code, or a row's whole name
    marks = [custom.never.given(asked)]
    if is_equivalent:
        marks.append(custom.never_equivalent.given(asked))
    if custom.has_equal_ends and sum(m.size.kind is Kind.DIAMETER for m in query.measures) == 1:
        marks.append(Mark(frozenset([keys.TWO_ENDS])))
    return any_mark(marks) if marks[1:] else marks[0]


def _is_surely(mark: Mark, row: Candidate) -> bool:
    """A guess at an abbreviation is not enough to call a row another product."""
    product = row.product
    return mark.on(product, row.said) and mark.on(
        product, frozenset(product.words + product.terms.sizes)
    )


def _sift(
    found: Matches, without: Iterable[str], exact: Sequence[Product] | None = None
) -> Shortlist:
    query, asked = found.query, _asked(found.query)
    custom = _custom(query, found.products[0], asked) if found.products else custom_of((), asked)
    rows = [Candidate(p, said_by(p), exact is not None and p not in exact) for p in found.products]
    for unwanted in without:
        rows = lacking(rows, read_mark(unwanted))
    never = _never(query, custom, asked, exact is not None)
    fitting: list[Candidate] = []
    others: list[Candidate] = []
    for row in rows:
        (others if _is_surely(never, row) else fitting).append(row)
    return Shortlist(
        query,
        custom,
        asked,
        any_mark([custom.rare.given(asked), never]),
        fitting,
        others,
        tuple(map(query.phrase, found.unconfirmed)) if query else (),
        any(_is_telling(term, custom) for term in found.unconfirmed),
        found.total - len(found.products),
    )


def _standing(shortlist: Shortlist) -> tuple[bool, bool, bool]:
    is_usable = bool(shortlist.rows) and not shortlist.is_doubtful
    has_plain = is_usable and bool(lacking(shortlist.rows, shortlist.rare))
    return is_usable, has_plain, bool(shortlist.rows or shortlist.others)


def exact_matches(index: Index, phrase: str, without: Iterable[str] = ()) -> Shortlist:
    return _sift(index.matches(phrase, MOST_ROWS), without)


def shortlist(index: Index, phrase: str, without: Sequence[str] = ()) -> Shortlist:
    """Return the exact rows, or the trade's equivalents where only they are the thing asked."""
    exact = exact_matches(index, phrase, without)
    query = exact.query
    if not (query and query.measures and query.family.equal) or all(_standing(exact)):
        return exact
    own = [row.product for row in (*exact.rows, *exact.others)]
    equivalent = _sift(index.equivalents(query, MOST_ROWS), without, own)
    return equivalent if _standing(equivalent) > _standing(exact) else exact
