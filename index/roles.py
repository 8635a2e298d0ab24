"""Decides which term of a question is the product, and which others must be confirmed."""

from dataclasses import replace
from itertools import takewhile

from catalog.lexicon import (
    BRANDED_CONTAINERS,
    BRANDS,
    BULK_GOODS,
    CONTAINERS,
    KNOWN_STEMS,
    SOLD_CONTAINERS,
    TRAILING_NOUNS,
    UNDERSTOOD_WORDS,
    USUAL_WORDS,
    VAGUE_NOUNS,
    WHOLE_WORDS,
    WITHOUT,
)
from catalog.varieties import COLOURS, COMPOUNDS, MATERIALS, TRUE_KINDS, WRAPPERS
from index.items import ASIDES
from index.query import BRAND, PACKAGING, PRODUCT, QUALIFIER, REQUIRED, Query, Role, Term

_MAKINGS = MATERIALS - BULK_GOODS


def _is_container(term: Term, following: Term) -> bool:
    """Tell "saco de cimento" from "rolo de espuma", of which the catalogue has rolls."""
    own, held = term.meaning, following.meaning
    if own.stems[0] not in CONTAINERS or len(own.stems) > 1 or following.link in ASIDES:
        return False
    if own.stems[0] in WRAPPERS and own.stems[0] in VAGUE_NOUNS:
        return False  # a jogo de brocas is not one drill bit
    if own.stems[0] in BRANDED_CONTAINERS and held.stems in BRANDS:
        return True
    is_material = held.stems[0] in _MAKINGS and own.is_noun and len(held.stems) == 1
    if not held.is_noun or is_material:
        return not own.is_noun and bool(held.anywhere)
    if own.as_product.intersect(held.as_typed):
        return own.stems[0] not in SOLD_CONTAINERS and bool(held.as_product)
    return not own.is_noun or bool(held.as_product) or own.stems[0] not in SOLD_CONTAINERS


def _find_product(terms: list[Term]) -> Term:
    first = terms[0]
    if len(terms) == 1:
        return first
    if terms[2:] and terms[1].meaning.stems[0] in WHOLE_WORDS and _is_container(first, terms[2]):
        first.role = terms[1].role = PACKAGING
        return _find_product(terms[2:])
    if _is_container(first, terms[1]):
        first.role = PACKAGING
        return _find_product(terms[1:])
    is_brand = first.meaning.stems in BRANDS
    if not is_brand and (terms[1].link or (first.meaning.is_noun and not first.link)):
        return first  # whatever heads "x de y" is the product, known or not
    leading = [first, *takewhile(lambda term: term.link not in ASIDES, terms[1:])]
    nouns = [term for term in leading if term.meaning.is_noun and term.link not in ASIDES]
    if is_brand and len(nouns) > 1 and nouns[0] is first:
        return nouns[1] if nouns[1].meaning.as_product & first.meaning.as_typed else first
    return nouns[0] if nouns else first


def _role(term: Term, product: Term) -> Role:
    stems = term.meaning.stems
    brand = BRANDS.get(stems)
    is_brand = brand and (not brand.is_also_word or product.meaning.stems[0] in brand.makes)
    if term.link == "brand" or (is_brand and term.link != "for"):
        return BRAND
    if brand and term.link != "for" and stems[0] not in COLOURS and not term.meaning.is_noun:
        is_named = term.link == "of" and stems[0] not in USUAL_WORDS  # "da Coral"
        return BRAND if is_named else QUALIFIER
    if len(stems) == 1 and stems[0][0] != WITHOUT and not stems[0].isalpha():
        return QUALIFIER if stems[0] in USUAL_WORDS else REQUIRED
    if (*product.meaning.stems, *stems) in COMPOUNDS and stems[-1] not in UNDERSTOOD_WORDS:
        return REQUIRED
    return PACKAGING if len(stems) == 1 and stems[0] in CONTAINERS else QUALIFIER


def _is_mere_word(term: Term) -> bool:
    meaning = term.meaning
    return not meaning.is_noun and meaning.stems[0] in KNOWN_STEMS and meaning.stems not in BRANDS


def _in_either_order(product: Term, other: Term) -> None:
    """Accept the rows that the other noun heads: REGISTRO BASE is BASE REGISTRO."""
    own = product.meaning
    rows = own.as_product | (own.anywhere & other.meaning.as_product)
    product.meaning = replace(own, as_product=rows)


def _narrow(query: Query, product: Term) -> None:
    """Bind the term after the product to it, where the two name one thing."""
    at = query.terms.index(product) + 1
    if at == len(query.terms) or len(product.meaning.stems) > 1:
        return
    noun, following = product.meaning.stems[0], query.terms[at]
    word = following.meaning.stems[0]
    if noun in TRAILING_NOUNS and following.meaning.is_noun and following.link != "with":
        _in_either_order(product, following)
    if word in TRUE_KINDS.get(noun, ()) and following.link not in ASIDES:
        # "Tinta esmalte" is an esmalte, whether or not the row says tinta.
        own, narrow = product.meaning, following.meaning
        rows = (own.as_product & narrow.anywhere) | narrow.as_product
        product.meaning = replace(narrow, as_product=rows, synonyms=(*narrow.synonyms, own.stems))
        product.end = following.end
        del query.terms[at]
    elif (noun in VAGUE_NOUNS or _is_mere_word(product)) and following.role is not BRAND:
        is_plain = word in USUAL_WORDS or word in COLOURS or word in MATERIALS or word[0] == WITHOUT
        is_use = following.link == "for" and not following.meaning.is_noun
        if not is_plain and not is_use and following.link != "with":
            following.role = REQUIRED


def assign_roles(query: Query) -> None:
    if not query.terms:
        return
    query.product = product = _find_product(query.terms)
    product.role = PRODUCT
    if len(query.terms) == 1:
        return
    for term in query.terms:
        if term.role is QUALIFIER:
            term.role = _role(term, product)
            if term.meaning.stems[0] in TRAILING_NOUNS and not term.link:
                _in_either_order(product, term)
    _narrow(query, product)
