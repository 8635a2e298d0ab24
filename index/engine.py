"""The index of one catalogue. It never changes, so threads share it and a reload swaps it."""

from collections.abc import Callable, Sequence
from copy import copy
from functools import cache, cached_property, lru_cache, partial
from typing import Literal

from catalog.bulk import without_collections
from catalog.lexicon import BRANDS, KNOWN_STEMS, SHORTEST_CUT
from catalog.product import Catalog, Product
from index.changing import Changer
from index.explaining import explain
from index.facets import by_size, count_options, options_of
from index.finding import Finder
from index.matching import Match, Matcher, ranked
from index.parser import Parser
from index.postings import Postings
from index.query import Query
from index.refining import lacking, refine
from index.results import PAGE, Candidates, Facet, Order, Result
from index.rows import Rows
from index.spelling import mend_catalogue_spelling
from index.suggestions import Suggester
from index.synonym_file import Synonym
from index.thesaurus import Thesaurus

_PHRASES_REMEMBERED = 512
_Count = Callable[[Rows, frozenset[str]], tuple[Facet, ...]]


class Index:
    def __init__(self, catalog: Catalog, synonyms: Sequence[Synonym] = ()) -> None:
        self.catalog = catalog
        with without_collections():
            self._postings = Postings(catalog.products)
            mend_catalogue_spelling(self._postings)
            self._by_sku = {product.sku: product for product in reversed(catalog.products)}
            products = self._postings.products
            options = cache(lambda row: options_of(products[row]))
            self._count: _Count = lambda rows, said: count_options([*map(options, rows)], said)
            self._matcher = Matcher(self._postings)
            self._suggester = Suggester(self._matcher)
            self._learn(synonyms)

    def _learn(self, synonyms: Sequence[Synonym]) -> None:
        self.synonyms = tuple(synonyms)
        self._thesaurus = Thesaurus(self._postings, self.synonyms)
        self._parser = Parser(self._thesaurus)
        self._match = Finder(self._parser, self._matcher, self._suggester).match

    def with_synonyms(self, synonyms: Sequence[Synonym]) -> "Index":
        """Return an index of the same catalogue with these synonyms instead."""
        other = copy(self)
        vars(other).pop("remembering", None)
        other._learn(synonyms)
        return other

    @cached_property
    def remembering(self) -> "Index":
        """This index for conversations, whose every step asks about the same few phrases."""
        other = copy(self)
        other._match = lru_cache(_PHRASES_REMEMBERED)(self._match)
        other._count = lru_cache(_PHRASES_REMEMBERED)(self._count)
        return other

    @property
    def dead_synonyms(self) -> tuple[Synonym, ...]:
        """The synonyms that are switched off, because their right side matches no row."""
        return tuple(each for each in self.synonyms if not self._thesaurus.finds(each.means))

    def product(self, sku: str) -> Product | None:
        return self._by_sku.get(sku)

    def search(
        self, text: str, *, order: Order = Order.RELEVANCE, offset: int = 0, typing: bool = False
    ) -> Result:
        """Return one page of the matches. With `typing`, the last word may be unfinished."""
        query, match = self._match(text, typing)
        products, rows = self._postings.products, match.rows
        if not rows:
            suggestions = self._suggester.suggest(query) if query else ()
            return Result(text, 0, (), suggestions, offset=offset, order=order)

        offset = max(0, offset)
        if order is Order.RELEVANCE:
            best = ranked(rows, match.preferences, offset + PAGE)
            hits = tuple(map(products.__getitem__, best[offset:]))
        else:
            hits = tuple(self._in_order(match, order)[offset : offset + PAGE])
        doubts = match.unconfirmed
        unconfirmed = tuple(map(query.phrase, doubts)) if query and doubts else ()
        listing, facets = partial(self._in_order, match, order), partial(self._facets, rows, query)
        return Result(text, len(rows), hits, (), unconfirmed, offset, order, listing, facets)

    def _facets(self, rows: Rows, query: Query | None) -> tuple[Facet, ...]:
        terms = query.terms if query else ()
        return self._count(rows, frozenset(root for term in terms for root in term.meaning.stems))

    def matches(self, text: str, most: int) -> Candidates:
        """Return up to `most` of the matches, and how the text was read."""
        return self._listed(*self._match(text, False), most)

    def equivalents(self, query: Query, most: int) -> Candidates:
        """Return the matches when the trade's other names for the query's sizes are allowed."""
        return self._listed(query, self._suggester.with_equivalents(query), most)

    def _listed(self, query: Query | None, match: Match, most: int) -> Candidates:
        rows = ranked(match.rows, match.preferences, most)
        products = list(map(self._postings.products.__getitem__, rows))
        return Candidates(query, products, len(match.rows), match.unconfirmed)

    def refine(self, previous: str, change: str) -> str:
        """Return the question that a follow-up makes of the one before it."""
        return refine(previous, change, self._parser, self._matcher)

    def changed(self, previous: str, change: str) -> str:
        """Like `refine`, but where that has no rows, take the follow-up in a way that has."""
        return Changer(self.refine, lambda text: self._match(text, False)).changed(previous, change)

    def lacking(self, previous: str, unwanted: Sequence[str]) -> str:
        """Return the question without the words that are no longer wanted."""
        return lacking(previous, unwanted, self._parser) if unwanted else previous

    def word_role(self, word: str) -> Literal["noun", "qualifier"] | None:
        """Say whether a word names a product, describes one, or is foreign to the trade."""
        meaning = self._parser.words.alone(word)
        if meaning is None:
            return None
        root = meaning.stems[0]
        if meaning.is_noun:
            return "noun"
        if root in KNOWN_STEMS or meaning.stems in BRANDS:
            return "qualifier"
        is_slang = root in self._thesaurus.tree.following and not meaning.anywhere
        heads_a_row = root in self._postings.nouns and len(root) >= SHORTEST_CUT
        return "noun" if is_slang or heads_a_row else "qualifier"

    def holds_word(self, root: str) -> bool:
        """Whether the trade or a row has this very stem, with no spelling mended."""
        return root in KNOWN_STEMS or root in self._postings.words

    def explain(self, text: str) -> list[str]:
        """Return how the text was read, and why each row of the first page matched."""
        query, match = self._match(text, False)
        page = ranked(match.rows, match.preferences, PAGE)
        return explain(query, match, {row: self._postings.products[row] for row in page})

    def _in_order(self, match: Match, order: Order) -> list[Product]:
        rows = ranked(match.rows, match.preferences, len(match.rows))
        products = list(map(self._postings.products.__getitem__, rows))
        if order is Order.RELEVANCE:
            return products
        if order in (Order.SMALLEST, Order.LARGEST):
            return by_size(products, order is Order.LARGEST)
        priced = [product for product in products if product.price]
        priced.sort(key=lambda product: product.price or 0, reverse=order is Order.DEAREST)
        return priced + [product for product in products if not product.price]
