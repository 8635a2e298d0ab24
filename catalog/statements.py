"""What one word, or one run of figures, states. Catalogues repeat both, so each is read once."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, lru_cache

from catalog import keys
from catalog.families import Family
from catalog.lexicon import (
    ABBREVIATIONS,
    BRAND_STARTS,
    FIRST_WORD,
    NOUNS,
    SPELLINGS,
    WITHOUT,
    sense,
    split_words,
    stem_set,
    stems_of,
)
from catalog.names import spell_figures, spell_word, takes_gender
from catalog.product import Attribute, Kind
from catalog.sizes import WORD_MEASURES, Size, kind_of, read_sizes, relettered, word_measure
from catalog.tables import read_table
from catalog.varieties import COLOURS, MATERIALS
from units.figures import read_figures
from units.registry import unit_named

_SLASHED = [(a, b, stem_set(c)) for a, b, c in read_table("trade/slashed.tsv", 3)]
_NAMED_KINDS = {kind.value: kind for kind in Kind if kind is not Kind.PACK_COUNT}
_RELABELLED = (None, Kind.SIZE, Kind.DIAMETER, Kind.THICKNESS)
_MEASURING = frozenset(WORD_MEASURES)
_KEYED = frozenset({"ordered", "ends", "walled"})  # the traits that add keys
_LONGEST_SIZE = 5  # digits; a longer number is a maker's reference
_REMEMBERED = 131072
_counted_words = cache(stems_of)


@dataclass(slots=True, eq=False)
class Statement:
    spelled: str
    certain: tuple[str, ...] = ()
    terms: tuple[str, ...] = ()
    keys: tuple[str, ...] = ()
    attributes: tuple[Attribute, ...] = ()


NOTHING = Statement("")


@dataclass(slots=True)
class WordStatement:
    said: Statement
    material: Attribute | None = None  # stated only if it is the product's own
    may_be_brand: bool = False
    variety: str = ""  # if it is the first such word after the noun


def _slashed(letter: str, noun: str) -> tuple[str, ...]:
    for short, meaning, nouns in _SLASHED:
        if short == letter and (not nouns or noun in nouns):
            return stems_of(meaning)
    return (letter,)


def _attributes_of(word: str, noun: str) -> list[Attribute]:
    if word in COLOURS:
        return [Attribute(Kind.COLOUR, SPELLINGS.get(word, word))]
    entry = word_measure(word, noun)
    measures = entry.measures if entry and not entry.is_soft else ()
    return [Attribute(kind_of(each.unit), each.text, each) for each in measures if each.unit]


@lru_cache(maxsize=_REMEMBERED)
def noun_statement(original: str, word: str, noun: str) -> Statement:
    """Read the word that heads a row."""
    if word != noun and word in NOUNS:  # initials, like the PA of a parafuso
        return Statement(word.upper(), (), (noun,))
    meant = sense(word, FIRST_WORD)
    terms = tuple(dict.fromkeys((*meant.possible, noun)))
    return Statement(spell_word(original, word, FIRST_WORD, False), meant.certain, terms)


@lru_cache(maxsize=_REMEMBERED)
def word_statement(original: str, word: str, noun: str, link: str) -> WordStatement:
    """Read any other word. What follows C/ or P/ describes another thing than the row's own."""
    meant = sense(word, noun)
    spelled = spell_word(original, word, noun, not link)
    terms = _slashed(word, noun) if link and len(word) == 1 else meant.possible
    if link == "without":
        return WordStatement(Statement(spelled, (), tuple(WITHOUT + term for term in terms)))
    first = meant.certain[0] if meant.certain else ""
    sizes: tuple[str, ...] = ()
    if not _MEASURING.isdisjoint(terms):
        entries = filter(None, (word_measure(term, noun) for term in terms))
        sizes = tuple(keys.measure_key(each) for entry in entries for each in entry.measures)
    is_own = link in ("", "of")
    attributes = _attributes_of(first, noun) if is_own else []
    is_material = is_own and first in MATERIALS
    is_variety = meant.is_known and first in SPELLINGS and first not in COLOURS
    return WordStatement(
        Statement(spelled, meant.certain, terms, sizes, tuple(attributes)),
        Attribute(Kind.MATERIAL, SPELLINGS.get(first, first)) if is_material else None,
        first in BRAND_STARTS and link != "for",
        spelled.lower() if is_variety else "",
    )


def usual_statement(original: str, word: str) -> WordStatement | None:
    """Read a word that follows no link, unless its meaning or gender depends on the row's noun."""
    meant = sense(word)
    if word in ABBREVIATIONS and (
        ABBREVIATIONS[word].keys() - {"", FIRST_WORD} or takes_gender(word, meant)
    ):
        return None
    return word_statement(original, word, "", "") if _MEASURING.isdisjoint(meant.possible) else None


def code_statement(original: str, code: str, is_grade: bool) -> Statement:
    spelled, terms = original.upper(), (code,)
    return Statement(
        spelled, terms, terms, (), (Attribute(Kind.GRADE, spelled),) if is_grade else ()
    )


def _labelled(size: Size, label: str, is_alone: bool) -> Kind | None:
    if label == "number" and size.kind and size.kind is not Kind.GRIT and not size.written.unit:
        return Kind.SIZE
    if is_alone and size.kind in _RELABELLED:
        return _NAMED_KINDS.get(label, size.kind)
    return size.kind


def _size_keys(sizes: list[Size], family: Family) -> list[str]:
    found: list[str] = []
    for size in sizes:
        own = keys.row_keys(size, "ordered" in family.traits)
        found += [keys.TWICE + key if key in found else key for key in own] if found else own
    if "walled" in family.traits:
        narrowest = min(sizes, key=lambda size: size.written.value)
        found += [keys.NARROWEST + keys.measure_key(each) for each in narrowest.readings]
    if "ends" in family.traits:
        ends = {size.written.figure for size in sizes if size.kind is Kind.DIAMETER}
        if len(ends) > 1 and sizes[0].written.place:
            found.append(keys.TWO_ENDS)
        else:  # a tee of 100 is also a tee of 100 x 100
            found += [keys.TWICE + key for key in found]
    return found


@lru_cache(maxsize=_REMEMBERED)
def figures_statement(text: str, family: Family, label: str) -> Statement:
    """Read a run of figures. `label` is what the word before it says that it is."""
    if label == "reference" or (text == "3m" and "brand_3m" in family.traits):
        return Statement(text.upper(), (), tuple(split_words(text)))
    if label == "parts" or (text.isdigit() and len(text) > _LONGEST_SIZE):
        in_phrase = (text,) if label else ()  # so that "3 pinos" finds it
        return Statement(text, (), in_phrase, (keys.FIGURE + str(int(text)),))
    if (
        not label
        and text.isdigit()
        and int(text) > family.largest
        and _KEYED.isdisjoint(family.traits)
    ):
        figure = str(int(text))  # most are makers' references, and there is nothing to weigh
        return Statement(text, (), (), (keys.FIGURE + figure, keys.UNEXPLAINED + figure))
    measures = [relettered(measure, text, family) for measure in read_figures(text)]
    spelled = spell_figures(text, measures)
    first = measures[0]
    if label == "pack_count" and len(measures) == 1 and not first.unit and first.figure.isdigit():
        count = first.in_unit(unit_named("pecas"))
        pack = Attribute(Kind.PACK_COUNT, f"c/{first.figure}", count)
        return Statement(spelled, (), (), (keys.measure_key(count),), (pack,))
    sizes = read_sizes(measures, family)
    attributes = []
    terms: list[str] = []
    for size in sizes:
        written = size.written
        if kind := _labelled(size, label, len(sizes) == 1) if label else size.kind:
            attributes.append(Attribute(kind, written.text, written, *size.readings[:1]))
        if written.unit and written.unit.singular:
            terms += _counted_words(written.unit.singular)
    if family.letters and text.endswith(" pol") and not measures[-1].unit:  # it was "polido"
        terms += sense("pol").possible
    return Statement(spelled, (), tuple(terms), tuple(_size_keys(sizes, family)), tuple(attributes))


def _implied_words() -> dict[str, list[tuple[str, str]]]:
    by_noun: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for word, entries in WORD_MEASURES.items():
        for entry in entries:
            for noun in entry.nouns if entry.is_soft else ():
                by_noun[noun] += [(keys.measure_key(each), word) for each in entry.measures]
    return dict(by_noun)


# By noun, each size key with the word that it implies: two sockets are a tomada dupla.
IMPLIED_WORDS = _implied_words()
