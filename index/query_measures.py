"""Reads a question's measures in the light of the product that it asks for."""

from catalog.families import SOLE_FAMILIES, UNLISTED, Family, family_of
from catalog.sizes import LABELS, WORD_MEASURES, relettered, word_measure
from index.items import QueryPart
from index.query import BRAND, Query, Term
from index.thesaurus import Thesaurus
from units.figures import read_figures
from units.registry import unit_named
from units.text import fold
from units.tokens import Measure

_LONGEST_INCH_SIZE = 14  # beyond it, the POL of a screw is "polido"
_MM, _INCH = unit_named("mm"), unit_named("pol")


def family_asked(query: Query) -> Family:
    if query.product is None:
        return UNLISTED
    if family := SOLE_FAMILIES.get(query.product.meaning.stems):
        return family
    words: tuple[str, ...] = ()
    meant = words
    for term in query.terms:
        words += term.meaning.stems
        if term.meaning.synonyms:
            meant += term.meaning.synonyms[0]
    meaning = query.product.meaning
    phrases = (meaning.stems, *meaning.synonyms)
    # A phrase that only its synonyms find is slang, whose first word may be anything.
    is_phrase = len(meaning.stems) > 1
    if is_phrase and meaning.synonyms and not meaning.as_typed.intersect(meaning.as_product):
        phrases = (*meaning.synonyms, meaning.stems)
    for phrase in phrases:
        family = family_of(phrase[0], phrase[1:] + words + meant)
        if family is not UNLISTED:
            return family
    return UNLISTED


def _as_meant(item: QueryPart, measure: Measure, query: Query) -> Measure:
    unit = measure.unit
    if unit is None:
        if LABELS.get(item.label) == "unit":  # furos 8
            return measure.in_unit(unit_named(item.label))
        return measure.in_unit(_MM) if item.label == "m" else measure  # the thread M8
    if not (query.family.letters or unit.singular):
        return measure
    if unit is _INCH and measure.value <= _LONGEST_INCH_SIZE:
        return measure
    return relettered(measure, fold(query.text), query.family)


def _is_maker(item: QueryPart, measure: Measure, query: Query) -> bool:
    typed = query.text[item.start : item.end].lower()
    return typed == "3m" and item.link != "with" and not measure.place


def _stated_by(word: str, noun: str, family: Family) -> tuple[Measure, ...]:
    """Return the measures that a word states: bipolar, or the 24d of a saw."""
    if word in WORD_MEASURES:
        entry = word_measure(word, noun)
        return entry.measures if entry and not entry.is_soft else ()
    if family.prefixes and (number := family.number_in(word)):
        return read_figures(number)
    if family.letters and (measure := family.measure_in(word)):
        return read_figures(measure)
    return ()


def _is_model(term: Term, family: Family) -> bool:
    """Tell the CR30 that rows have, which is one maker's padlock, from an S8, which is a size."""
    code = term.meaning.stems[0]
    return code[:2].isalpha() and bool(
        family.prefixes and family.number_in(code) and term.meaning.anywhere
    )


def settle_measures(query: Query, items: list[QueryPart], thesaurus: Thesaurus) -> list[Measure]:
    """Return the query's measures. Terms that are measures leave it, and a 3M joins it."""
    family, measures = query.family, []
    for item in items:
        assert item.measure
        if "brand_3m" in family.traits and _is_maker(item, item.measure, query):
            query.terms.append(Term(thesaurus.bare("3m"), item.start, item.end, role=BRAND))
        else:
            measures.append(_as_meant(item, item.measure, query))
    for term in query.terms.copy():
        word, *rest = term.meaning.stems
        if term is query.product or rest or (word.isalpha() and word not in WORD_MEASURES):
            continue
        noun = query.product.meaning.stems[0] if query.product else ""
        if not _is_model(term, family) and (stated := _stated_by(word, noun, family)):
            query.terms.remove(term)
            measures += [each._replace(start=term.start, end=term.end) for each in stated]
    return measures
