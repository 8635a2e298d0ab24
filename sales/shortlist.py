"""The rows that could fill some words, set apart from those that are another product."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from catalog import keys
from catalog.families import family_of
from catalog.lexicon import (
    CONTAINERS,
    KNOWN_STEMS,
    SIZING_WORDS,
    TRADE_NAMES,
    VAGUE_NOUNS,
    WITHOUT,
    meanings,
)
from catalog.product import Product
from catalog.varieties import COLOURS, CONTRASTS, MATERIALS
from index.engine import Index
from index.query import BRAND, PRODUCT, QUALIFIER, Query, Term
from index.results import Candidates
from sales.customs import TOPICS, Custom, custom_for, custom_of
from sales.marks import Mark, Rows, Words, any_mark, having, lacking, read_mark, size_key

# Search gives the plainest rows first, so the usual one is seldom further down than this.
MOST_ROWS = 400
_MOSTLY = 2 / 3
_REDUCER = "reducao"
_GAP = re.compile(r"(?<=[\dm\"]) ?x ?_|_ ?x(?= ?\d)|_", re.IGNORECASE)  # with the x of 110 x 20
_INCHES = read_mark('0,1 a 12"')
_VERB = ("ar", "er", "ir")


@dataclass(slots=True, eq=False)
class Shortlist:
    query: Query | None
    custom: Custom
    typed: Words  # the customer's words and sizes
    asked: Words  # the same, and their synonyms
    rows: Rows = ()  # in search's order
    plain: Rows = ()  # those of the rows that have no rare trait, unless it was asked for
    others: Rows = ()  # they match the words, but are another product
    unconfirmed: tuple[str, ...] = ()
    is_doubtful: bool = False  # no word names the product, or an unconfirmed one makes another
    beyond: int = 0  # the matches that were not looked at
    exact: Rows | None = None  # when equivalent sizes were allowed, the rows of the very size

    @property
    def wanted(self) -> Sequence[Mark]:
        """The unusual traits that were asked for."""
        return (*self.custom.never.asked(self.typed), *self.custom.rare.asked(self.typed))

    @property
    def rare(self) -> Mark:
        return self.custom.rare.given(self.asked)

    @property
    def is_bare(self) -> bool:
        """One word names the product, and any other only stands for a size."""
        terms = self.query.terms if self.query else ()
        return sum(w not in self.custom.means for term in terms for w in term.meaning.stems) == 1

    @property
    def unbranded(self) -> str:
        """The words without the maker that they name, or nothing if they name none."""
        query = self.query
        brand = next((term for term in query.terms if term.role is BRAND), None) if query else None
        return query.text[: brand.start] + query.text[brand.end :] if query and brand else ""

    def plain_among(self, rows: Rows) -> Rows:
        return self.plain if rows is self.rows else lacking(rows, self.rare)

    def is_equivalent(self, row: Product) -> bool:
        return self.exact is not None and row not in self.exact and row in self.rows


def _typed(query: Query | None) -> Words:
    if query is None:
        return frozenset()
    said = {word for term in query.terms for word in term.meaning.stems}
    for size in query.sizes:
        said.update(map(size_key, (size.written, *size.readings)))
    if len({size.written.value for size in query.bores if not size.written.is_fraction}) > 1:
        said.add(_REDUCER)  # a "bucha 50x25" is no wall plug
    return frozenset(said)


def _asked(found: Candidates, typed: Words) -> Words:
    """Add the synonyms. The product's own count only as far as every match has them, because
    "tinta" finds an esmalte without asking for one."""
    said = set(typed)
    for term in found.query.terms if found.query else ():
        meaning = term.meaning
        others = set[str]().union(*meaning.synonyms, *map(meanings, meaning.stems)) - said
        if others and term.role is PRODUCT:
            for product in found.products:
                others.intersection_update(product.terms.words)
                if not others:
                    break
        said |= others
    return frozenset(said)


def _custom(found: Candidates, typed: Words, asked: Words) -> Custom:
    if not found.products:
        product = found.query and found.query.product
        return custom_of(product.meaning.stems[:1] if product else (), typed)
    first = found.products[0]
    if found.query is None or found.query.product is None:
        return custom_for(first)
    meaning, nouns = found.query.product.meaning, (first.noun, *first.terms.heads)
    noun = meaning.stems[0]
    if meaning.stems in TRADE_NAMES or any(noun in p.terms.heads for p in found.products):
        return custom_of((noun, *nouns), typed | asked.intersection(first.terms.words))
    # A word that no row uses may have an entry for its other sense: a cruzeta is also a fitting.
    meant = asked.union(*meaning.synonyms).intersection(first.terms.words)
    return custom_of((*nouns, noun), typed | meant)


def _is_use(term: Term, query: Query) -> bool:
    """A use runs on through a verb's object and "de": "pra cobrir os móveis da sala"."""
    before = next((each for each in reversed(query.terms) if each.end <= term.start), None)
    if term.link == "for" or before is None:
        return term.link == "for"
    word = term.meaning.stems[0]
    if term.link == "of" and word.endswith(_VERB) and word not in KNOWN_STEMS:
        return True  # "de caiar", but "de correr" is a kind of door
    runs_on = term.link == "of" or before.meaning.stems[-1].endswith(_VERB)
    return runs_on and word not in COLOURS and _is_use(before, query)


def _names_no_product(query: Query | None, rows: Rows) -> bool:
    """Say whether the words only describe, as "marrom de 25" does a pipe, a cap and a tee."""
    if query is None:
        return False  # a code, or a row's whole name
    meaning = query.product and query.product.meaning
    if meaning and (meaning.is_noun or meaning.stems[0] not in KNOWN_STEMS):
        return False
    alike = sum(rows[0].noun in row.terms.heads for row in rows)
    return alike < len(rows) * _MOSTLY


def _is_telling(term: Term, query: Query, custom: Custom) -> bool:
    """Say whether a row that is silent on this word may be another product."""
    words = term.meaning.stems
    if not custom.must.isdisjoint(words):
        return True
    denied = words[0].removeprefix(WITHOUT)
    if denied != words[0] and denied in custom.never.words | custom.rare.words:
        return False  # the usual elbow is "sem rosca" without saying so
    if not custom.is_listed and query.product and query.product.meaning.stems[-1] in VAGUE_NOUNS:
        return not custom.idle.issuperset(words)  # a kit is nothing without its other word
    if _is_use(term, query) and MATERIALS.isdisjoint(words):
        return False
    if SIZING_WORDS.issuperset(words) and any(s.kind not in TOPICS["content"] for s in query.sizes):
        return False
    spellings = (words, *term.meaning.synonyms)
    return not (any(map(custom.understood.issuperset, spellings)) or CONTAINERS.issuperset(words))


def _never(
    query: Query | None, custom: Custom, typed: Words, asked: Words, is_widened: bool
) -> Mark:
    if query is None:
        return Mark()  # a code, or a row's whole name
    marks = [custom.never.given(asked)]
    bores = {size.written.value for size in query.bores}
    is_threaded = len(bores) > 1 and any(s.written.is_fraction for s in query.bores)  # 25 x 1/2
    if is_widened and not is_threaded:
        marks.append(custom.never_equivalent.given(typed))
    # Widened, both ends of 20 x 1/2 would be met by the 1/2 of a 3/4 x 1/2.
    is_one_bore = is_widened and is_threaded and _are_paired(query, typed)
    if is_one_bore or (custom.has_equal_ends and len(bores) == 1):
        marks.append(Mark(sizes=frozenset([keys.TWO_ENDS])))
    return any_mark(marks)


def _are_paired(query: Query, typed: Words) -> bool:
    return any(typed.issuperset(map(size_key, pair)) for pair in query.family.equal)


def _sift(found: Candidates, without: Iterable[Mark], exact: Rows | None = None) -> Shortlist:
    query, rows, typed = found.query, found.products, _typed(found.query)
    asked = _asked(found, typed)
    custom = _custom(found, typed, asked)
    sifted = Shortlist(query, custom, typed, asked, beyond=found.total - len(rows), exact=exact)
    for unwanted in without:
        rows = lacking(rows, unwanted)
    if rows:
        never = _never(query, custom, typed, asked, exact is not None)
        sifted.rows = lacking(rows, never)
        sifted.others = having(rows, never) if len(sifted.rows) < len(rows) else ()
        sifted.plain = lacking(sifted.rows, sifted.rare)
    if query and found.unconfirmed:
        sifted.unconfirmed = tuple(map(query.phrase, found.unconfirmed))
        sifted.is_doubtful = any(_is_telling(term, query, custom) for term in found.unconfirmed)
    if sifted.rows and _names_no_product(query, sifted.plain or sifted.rows):
        sifted.is_doubtful = True
    return sifted


def _standing(found: Shortlist) -> tuple[bool, bool, bool]:
    is_usable = bool(found.rows) and not found.is_doubtful
    return is_usable, is_usable and bool(found.plain), bool(found.rows or found.others)


def exact_matches(index: Index, phrase: str, without: Iterable[str] = ()) -> Shortlist:
    return _sift(index.matches(phrase, MOST_ROWS), map(read_mark, without))


def _or_equivalents(index: Index, phrase: str, without: Sequence[Mark]) -> Shortlist:
    exact = _sift(index.matches(phrase, MOST_ROWS), without)
    query = exact.query
    if not (query and query.measures and query.family.equal) or all(_standing(exact)):
        return exact
    own = (*exact.rows, *exact.others)
    widened = index.equivalents(query, MOST_ROWS)
    # A 1 is 32 mm only on a row of a family that has such equivalents.
    kindred = [p for p in widened.products if family_of(p.noun, p.terms.words).equal]
    if any(size.written.is_fraction for size in query.bores) and not query.bores[1:]:
        kindred = [p for p in kindred if p in own or not _INCHES.on(p)]  # a 3/4 DN20 is no 1/2
    equivalent = _sift(widened._replace(products=kindred, total=len(kindred)), without, own)
    return equivalent if _standing(equivalent) > _standing(exact) else exact


def _needless(found: Shortlist, query: Query) -> Iterator[tuple[int, int, Mark]]:
    """Yield the span of each word or size that rows may leave out, and what contradicts it."""
    custom = found.custom
    is_stuck = (found.is_doubtful or not found.rows) and (found.others or custom.is_listed)
    spare = custom.understood if is_stuck else custom.idle
    for term in query.terms:
        words = term.meaning.stems
        if spare.issuperset(words) and (term.role is QUALIFIER or not words[0].isalpha()):  # E27
            contrasts = (c for word in set(words) - custom.idle for c in CONTRASTS.get(word, ()))
            yield term.start, term.end, Mark(frozenset(w for c in contrasts for w in c.rivals))
    for size in query.sizes if is_stuck else ():
        said = frozenset(map(size_key, size.readings))
        for standard, others in custom.standard.items():
            if read_mark(standard).among(said):
                yield size.written.start, size.written.end, read_mark(others)._replace(spared=said)


def shortlist(index: Index, phrase: str, without: Sequence[str] = ()) -> Shortlist:
    """Return the exact rows, unless only others are the thing asked.

    Those have the trade's equivalent of its size, or leave out what goes without saying: the plain
    socket that a "tomada simples" means seldom says so, nor a pipe that it is 6 m long.
    """
    unwanted = list(map(read_mark, without))
    found = _or_equivalents(index, phrase, unwanted)
    query = found.query
    if query is None or all(_standing(found)) or not (needless := list(_needless(found, query))):
        return found
    shorter, spans = query.text, sorted({(start, end) for start, end, _ in needless})
    for start, end in reversed(spans):
        shorter = f"{shorter[:start]}_{shorter[end:]}"
    unwanted += (rival for *_, rival in needless)
    plainer = _or_equivalents(index, _GAP.sub(" ", shorter), unwanted)
    is_same = plainer.custom is found.custom  # without its pedreiro, a luva is a coupling
    if is_same and _standing(plainer)[:2] > _standing(found)[:2] and all(_standing(plainer)):
        left_out = (query.text[start:end] for start, end in spans)
        return replace(plainer, unconfirmed=(*plainer.unconfirmed, *left_out))
    return found
