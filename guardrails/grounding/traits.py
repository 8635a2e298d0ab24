"""The words and figures that one product's record states."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from itertools import pairwise

from catalog.lexicon import BRANDS, FIRST_WORD, NOUNS, sense, stem, stem_set
from catalog.product import Kind, Product
from catalog.tables import read_table
from catalog.varieties import CONTRASTS
from units.registry import Dimension, Unit, unit_named
from units.scanner import tokenize
from units.text import fold
from units.tokens import Measure, Token, Word

MAKER = "3m"  # the one brand that is written like a measure

_NEGATIONS = ("sem", "s", "nao")
_RELATIONS = {"c": "com", "com": "com", "p": "para", "para": "para", "pra": "para"}
_POLES = {1: "monopolar", 2: "bipolar", 3: "tripolar"}
# "Cerâmico" is CERAMICA, "antirrespingo" ANTIRESPINGO and "ovalado" OVAL.
_VARIANTS = {"ico$": "ica", r"(?<=\w{3})s$": "", r"(?<=\w{4}r)r": "", "(?<=al)ado$": ""}
_SHORTEST_CUT = 6  # letters
_HORSES = (Dimension.CV, Dimension.HP)
_IMPLIED_UNITS = {Kind.ANGLE: "°", Kind.VOLTAGE: "V", Kind.POWER: "W"}


@cache
def _readings() -> list[tuple[re.Pattern[str], str, frozenset[str]]]:
    rows = read_table("check/readings.tsv", 3)
    return [(re.compile(written), read, stem_set(nouns)) for written, read, nouns in rows]


def _texts(product: Product) -> set[str]:
    """Return each way in which the record is written, or may be read."""
    reread = product.description.upper()
    for written, read, nouns in _readings():
        reread = written.sub(read, reread) if not nouns or product.noun in nouns else reread
    own = {product.description, product.name, *(found.text for found in product.attributes)}
    return own | ({reread} - {product.description.upper()})


@lru_cache(maxsize=4096)
def _spellings(word: str) -> frozenset[str]:
    """Return the ways in which a row may write the word."""
    forms = frozenset((word, stem(word)))
    return forms.union(re.sub(*rule, form) for rule in _VARIANTS.items() for form in forms)


def dimension_of(measure: Measure) -> Dimension | None:
    return measure.unit.dimension if measure.unit else None


def states(mine: Measure, said: Measure) -> bool:
    """A bare figure may repeat any of the row's; one with a unit needs that dimension."""
    if said.upper != mine.upper:
        return False
    if said.unit is None or said.unit is mine.unit:  # converting fractions is slow
        return said.value == mine.value
    if dimension_of(said) is Dimension.HORSE and dimension_of(mine) in _HORSES:
        return said.value == mine.value
    return dimension_of(said) is dimension_of(mine) and said.equals(mine)


@dataclass(frozen=True, slots=True)
class Traits:
    noun: str
    words: frozenset[str]
    without: frozenset[str]  # S/CAB states "sem cabeça", and not "cabeça"
    related: frozenset[tuple[str, str]]  # ("com", "cabo") of C/CABO; also "para", "de", "parte"
    counted: frozenset[tuple[Fraction, str]]  # "3 PAS", "18 AH"
    packs: frozenset[Fraction]  # counts of the product itself: C/50, and not C/3 FIL
    guesses: frozenset[str]  # words that are only one reading of a two-letter abbreviation
    measures: tuple[Measure, ...]
    chains: tuple[tuple[Measure, ...], ...]

    @property
    def voltages(self) -> set[Fraction]:
        return {m.value for m in self.measures if dimension_of(m) is Dimension.VOLTAGE}

    def has_word(self, word: str) -> bool:
        cuts = (word[:end] for end in (-1, -2) if len(word[:end]) >= _SHORTEST_CUT)
        is_cut = any(cut in self.words and not sense(cut).is_known for cut in cuts)  # TRAMONTI
        return is_cut or not self.words.isdisjoint(_spellings(word))

    def has_measure(self, said: Measure) -> bool:
        return any(states(mine, said) for mine in self.measures)

    def size_in(self, unit: Unit) -> Fraction:
        """How much one holds or runs to; zero for a bore or a thickness, which do not add up."""
        alike = (m for m in self.measures if m.unit and m.unit.dimension is unit.dimension)
        sizes = [m.amount for m in alike if m.unit != unit_named("mm") and not m.upper]
        return max(sizes, default=Fraction(0)) / unit.factor

    def has_chain(self, chain: Sequence[Measure]) -> bool:
        """14x19x39 must keep the order of the row's own chain."""
        if not all(map(self.has_measure, chain)):
            return False
        if len(chain) == 1:
            return True
        values = [link.value for link in chain]
        for own in self.chains:
            mine = [link.value for link in own]
            if set(values) <= set(mine):
                return any(mine[at : at + len(values)] == values for at in range(len(mine)))
        # "25 mm x 50 m" may join figures that the row gives apart.
        told_apart = not self.chains or all(link.unit for link in chain)
        return told_apart and len(set(values)) == len(values)

    def excludes_measure(self, said: Measure) -> bool:
        """Only a different value of the same kind contradicts; silence does not."""
        alike = [m for m in self.measures if dimension_of(said) in (None, dimension_of(m))]
        return bool(alike) and not self.has_measure(said)

    def excludes_word(self, word: str) -> bool:
        if self.has_word(word):
            return False
        if word == "bivolt":
            return len(self.voltages) == 1
        root = stem(word)
        if root in self.without:
            return True
        # "Plástico" and "PVC" are one value, so a row with either excludes neither.
        return any(
            self.words.isdisjoint(contrast.peers) and not self.words.isdisjoint(contrast.rivals)
            for contrast in CONTRASTS.get(root, ())
            if not contrast.nouns or self.noun in contrast.nouns
        )


def _chains(tokens: list[Token]) -> list[tuple[Measure, ...]]:
    chains: list[tuple[Measure, ...]] = []
    for token in tokens:
        if isinstance(token, Measure) and token.place == 1:
            chains.append((token,))
        elif isinstance(token, Measure) and token.place and chains:
            chains[-1] += (token,)
    return chains


def _name_the_maker(tokens: list[Token], product: Product) -> list[Token]:
    """Read 3M as a word where the catalogue took it for the maker, and not for a length."""
    if MAKER.upper() not in product.name.split():
        return tokens
    typed = [found.measure for found in product.attributes if found.measure]
    lengths = [t for t in tokens if isinstance(t, Measure) and t.text == "3 m"]
    makers = [t for t in lengths if not any(states(mine, t) for mine in typed)]
    return [Word(MAKER, t.start, t.end) if t in makers else t for t in tokens]


def _overruled(scanned: Measure, typed: list[Measure]) -> bool:
    """Whether the catalogue read this figure in another unit: an elbow's 90G is no 90 grams."""
    same = (m for m in typed if m.value == scanned.value)
    units = {m.unit for m in same if dimension_of(m) not in (None, Dimension.FLOW)}  # 21 L a minute
    return bool(scanned.unit and units) and scanned.unit not in units


def _implied(product: Product, chains: list[tuple[Measure, ...]]) -> Iterator[Measure]:
    """Yield bare figures with the unit that the name leaves no doubt about."""
    for kind, unit in _IMPLIED_UNITS.items():
        for bare in (found.measure for found in product.stated(kind) if found.measure):
            if kind is Kind.ANGLE or (bare.unit is None and bare.value >= 100):  # 2 may be cv
                yield bare.in_unit(unit_named(unit))
    diameters = (found.measure for found in product.stated(Kind.DIAMETER) if found.measure)
    yield from (m.in_unit(unit_named('"')) for m in diameters if not m.unit and "/" in m.figure)
    counts = [found.measure.value for found in product.stated(Kind.COUNT) if found.measure]
    for first, second in (chain for chain in chains if len(chain) == 2):
        sides = first.unit is None and dimension_of(second) is Dimension.LENGTH
        # In 20X50M the 20 is millimetres, and in 2X1,5MM the 2 counts wires.
        doubtful = "/" in first.figure or first.value in counts
        if sides and not doubtful and (second.unit != unit_named("m") or first.value < 10):
            yield first.in_unit(second.unit)


@lru_cache(maxsize=2048)
def traits_of(product: Product) -> Traits:
    codes = re.findall(r"\b[a-z]+\d+(?=-)", fold(product.description))  # MPW25 of MPW25-3
    words, without = {*product.words, *codes}, set[str]()
    related, counted = set[tuple[str, str]](), set[tuple[Fraction, str]]()
    guesses, written = set[str](), set[str]()
    typed = [attribute.measure for attribute in product.attributes if attribute.measure]
    measures, made_of = list(typed), product.stated(Kind.MATERIAL)
    chains: list[tuple[Measure, ...]] = []
    for text in sorted(_texts(product)):
        tokens = _name_the_maker(tokenize(text), product)
        scanned = (token for token in tokens if isinstance(token, Measure))
        measures += (m for m in scanned if text != product.description or not _overruled(m, typed))
        chains += _chains(tokens)
        sized = next((token.end for token in tokens if isinstance(token, Measure)), len(text))
        for before, token in pairwise([Word("", 0, 0), *tokens]):
            if isinstance(token, Word):
                negated = isinstance(before, Word) and before.text in _NEGATIONS
                read = sense(token.text, product.noun if before.end else FIRST_WORD)
                (without if negated else words).update((token.text, *read.possible))
                free = isinstance(before, Word) and not text.endswith("&", 0, before.start)  # B&C
                if free and (relation := _RELATIONS.get(before.text)):
                    related.update((relation, word) for word in read.possible)
                elif free and before.start and before.text in NOUNS and not made_of:
                    related.add(("de", stem(token.text)))  # CABO MADEIRA: only the handle is
                if token.text in NOUNS and token.start > sized and (token.text,) not in BRANDS:
                    related.add(("parte", token.text))  # CARRINHO 60L PNEU
                doubtful = len(token.text) < 3 and len(read.possible) > 1
                (guesses if doubtful else written).update(read.possible)
            if isinstance(before, Word) and before.text not in ("", *_NEGATIONS):
                words.add(before.text + token.text)  # PL 20 is also PL20
            elif isinstance(before, Measure) and before.unit is None and isinstance(token, Word):
                counted.update((before.value, word) for word in (token.text, *read.possible))
    poles = (found.measure for found in product.stated(Kind.POLES) if found.measure)
    words.update(_POLES[int(m.value)] for m in poles if m.value in _POLES)
    measures += _implied(product, chains)
    qualities = {stem(word) for found in product.attributes for word in fold(found.text).split()}
    of_parts = {n for n, word in counted if qualities.isdisjoint((word, *sense(word).possible))}
    packs = {found.measure.value for found in product.stated(Kind.PACK_COUNT) if found.measure}
    # A price inside a name is text, and never the product's price.
    stated = tuple(m for m in measures if dimension_of(m) is not Dimension.MONEY)
    volts = [m for m in stated if dimension_of(m) is Dimension.VOLTAGE]
    if any(m.value > 100 for m in volts):  # beside 220V, a drill's 2V counts speeds
        stated = tuple(m for m in stated if m not in volts or m.value > 3)
    worded = frozenset(words - without), frozenset(without), frozenset(related), frozenset(counted)
    doubted = frozenset(guesses - written)
    return Traits(product.noun, *worded, frozenset(packs - of_parts), doubted, stated, (*chains,))
