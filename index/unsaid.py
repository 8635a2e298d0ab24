"""What rows leave unsaid: what their words imply, and what a plain row most likely is."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property, partial
from itertools import repeat
from typing import NamedTuple

from catalog.keys import UNEXPLAINED, measure_key
from catalog.lexicon import (
    BRAND_STARTS,
    CONTAINERS,
    KNOWN_STEMS,
    NOUNS,
    USUAL_WORDS,
    denials_marked,
    plain,
    sense,
    stem_set,
    stems_of,
)
from catalog.pins import LAYOUTS
from catalog.product import Product
from catalog.tables import read_table, split_list
from catalog.varieties import COLOURS, COMPOUNDS, CONTRASTS
from index.postings import Postings
from index.rows import NO_ROWS, Rows, any_of
from units.figures import read_figures
from units.registry import Dimension

_NO_KIND = COLOURS | CONTAINERS | USUAL_WORDS
_NO_NOUN = frozenset("-")


class Implication(NamedTuple):
    said: tuple[tuple[str, ...], ...]  # any of these phrases
    nouns: frozenset[str]  # empty for any product
    is_product: bool


class Omission(NamedTuple):
    nouns: frozenset[str]
    sizes: tuple[str, ...]  # empty for any size
    plain_words: frozenset[str]


def _implications() -> dict[str, list[Implication]]:
    table = defaultdict(list)
    for said, implied, nouns, product in read_table("trade/implied.tsv", 4):
        phrases = tuple(denials_marked(stems_of(phrase)) for phrase in split_list(said))
        limited_to = _NO_NOUN if nouns == "-" else stem_set(nouns)
        for word in stem_set(f"{implied} {product}"):
            table[word].append(Implication(phrases, limited_to, word in stem_set(product)))
    return dict(table)


def _omissions() -> dict[str, list[Omission]]:
    table = defaultdict(list)
    for nouns, omitted, others, sizes in read_table("trade/omitted.tsv", 4):
        words = {word for cell in split_list(omitted) for word in _as_asked(cell)}
        keys = tuple(map(_size_key, split_list(sizes)))
        entry = Omission(stem_set(nouns), keys, stem_set(f"{nouns} {omitted} {others}"))
        for word in words:
            table[word].append(entry)
    return dict(table)


def _size_key(size: str) -> str:
    measure = read_figures(plain(size))[0]
    return measure_key(measure) if measure.unit else UNEXPLAINED + measure.figure


def _as_asked(cell: str) -> tuple[str, ...]:
    return (cell,) if "+" in cell else stems_of(cell)


_IMPLICATIONS, _OMISSIONS = _implications(), _omissions()
OMITTING_NOUNS = frozenset(
    noun for entries in _OMISSIONS.values() for entry in entries for noun in entry.nouns
)


def _names_a_kind(omission: Omission, noun: str, word: str) -> bool:
    """Say whether a row's word names a kind of its product, other than the usual one."""
    meant = KNOWN_STEMS.intersection(sense(word, noun).possible)
    if not meant or word in BRAND_STARTS or not omission.plain_words.isdisjoint(meant):
        return False
    if word in COLOURS and not COLOURS.isdisjoint(omission.plain_words):
        return True
    return _NO_KIND.isdisjoint(meant) or (noun, word) in COMPOUNDS


def _is_plain(product: Product, names_a_kind: Callable[[str, str], bool]) -> bool:
    return not any(map(names_a_kind, repeat(product.noun), product.words))


class Unsaid:
    """Each word is worked out when it is first asked for, so a load pays nothing."""

    def __init__(self, postings: Postings) -> None:
        self._postings = postings
        self._plain: dict[Omission, Rows] = {}

    def implied(self, word: str) -> Rows:
        """Return the rows that say something of which this word is true."""
        if word not in _IMPLICATIONS:
            return NO_ROWS
        return any_of(self._implying(word, entry) for entry in _IMPLICATIONS[word])

    def products(self, noun: str) -> Rows:
        """Return the rows that are this product under another noun."""
        return any_of(self._saying(each) for each in _IMPLICATIONS.get(noun, ()) if each.is_product)

    def likely(self, word: str) -> Rows:
        """Return those, and the plain rows of the products whose usual kind this word names."""
        plain_rows = any_of(map(self._plain_rows, _OMISSIONS.get(word, ())))
        if word in LAYOUTS:
            plain_rows -= self._postings.ladders.stating(Dimension.POLES)
        return self.implied(word) | plain_rows

    @cached_property
    def _unnamed(self) -> Rows:
        """The rows in which no noun of the trade was found."""
        named = (rows for noun, rows in self._postings.heads.items() if noun in NOUNS)
        return self._postings.everything - Rows.union(NO_ROWS, *named)

    def _headed(self, nouns: frozenset[str]) -> Rows:
        heads, aparts = self._postings.heads, self._postings.aparts
        if nouns is _NO_NOUN:
            return self._unnamed
        return any_of(heads[noun] - aparts.get(noun, NO_ROWS) for noun in nouns if noun in heads)

    def _saying(self, entry: Implication) -> Rows:
        words = self._postings.words
        rows = any_of(
            words[phrase[0]].intersection(*(words.get(word, NO_ROWS) for word in phrase))
            for phrase in entry.said
            if phrase[0] in words
        )
        return rows & self._headed(entry.nouns) if rows and entry.nouns else rows

    def _plain_rows(self, omission: Omission) -> Rows:
        if omission not in self._plain:
            rows, products = self._headed(omission.nouns), self._postings.products
            if omission.sizes:
                rows &= self._postings.sized(omission.sizes)
            names_a_kind = cache(partial(_names_a_kind, omission))
            self._plain[omission] = Rows(
                [at for at in rows if _is_plain(products[at], names_a_kind)]
            )
        return self._plain[omission]

    def _implying(self, word: str, entry: Implication) -> Rows:
        """Leave out the rows that say otherwise: a TELHA COLONIAL PVC is not of clay."""
        rows, words = self._saying(entry), self._postings.words
        for contrast in CONTRASTS.get(word, ()) if rows else ():
            if not contrast.nouns or not contrast.nouns.isdisjoint(entry.nouns):
                for rival in filter(None, map(words.get, contrast.rivals)):
                    rows -= rival
        return rows
