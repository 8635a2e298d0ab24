"""What a call makes of one passage, and whether its figures and words are the customer's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz import fuzz, process

from agent.model.grounding.message import Extract, shows
from agent.reading import closed
from agent.reading.lexicon import ShopLexicon
from catalog.lexicon import BRANDS, FILLERS, stem
from units.registry import Dimension
from units.scanner import tokenize
from units.text import fold
from units.tokens import Measure, Token, Word

_MISSPELT = 78  # how alike a word and its misspelling are, out of 100
_LONGEST_BRAND = 3  # words
_NEIGHBOURS = re.compile(r"\b([a-z]+) (?=([a-z]{3,})\b)")
_AS_A_NOUN = re.compile(r"\b(?:a|o|uma?) [a-z]+")  # "uma makita" is a saw of any brand
_WITHOUT = "sem"
_A = ("um", "uma")  # mostly an article


@dataclass(frozen=True, slots=True)
class Claim:
    passage: Extract
    product: str  # the words that will be searched for
    beside: str = ""  # the call's other words: what is excluded, asked or preferred
    points_to: str = ""  # the line or option that is meant, as the customer could name it
    quantity: Extract | None = None

    @property
    def words(self) -> str:
        return f"{self.product} | {self.beside}"


def figures_in(text: str) -> list[Token]:
    """Sizes, and codes such as AC3."""
    tokens = [t for t in tokenize(text, spoken=True) if text[t.start : t.end].lower() not in _A]
    return [t for t in tokens if isinstance(t, Measure) or any(map(str.isdigit, t.text))]


def key(figure: Token) -> object:
    """A figure apart from its spelling. With another unit, or with none, it is another figure."""
    if isinstance(figure, Word):
        return figure.text
    return figure.amount, figure.unit and figure.unit.dimension, figure.upper


def may_name(figure: Token, own: Token) -> bool:
    """Whether a customer could point so at a figure that was shown: "o de 25", for 25 mm."""
    if isinstance(figure, Measure) and isinstance(own, Measure) and not (figure.unit and own.unit):
        return figure.value == own.value
    return key(figure) == key(own)


def as_said(product: str, own: Sequence[Token], known: Sequence[Token]) -> str:
    """Give each figure the unit that the customer gave it, or none. Only the catalogue adds one."""
    keys = set(map(key, known))
    for figure in reversed(figures_in(product)):
        if isinstance(figure, Word) or key(figure) in keys:
            continue
        said = {f.text for f in own if isinstance(f, Measure) and f.value == figure.value}
        bare = figure.figure if key(figure.in_unit(None)) in keys else ""
        if text := said.pop() if len(said) == 1 and not figure.place else bare:
            product = f"{product[: figure.start]}{text}{product[figure.end :]}"
    return product


def words_in(text: str) -> list[str]:
    tokens = tokenize(text, spoken=True)
    return [token.text for token in tokens if token.text.isalpha() and token.text not in FILLERS]


def stems_in(text: str) -> set[str]:
    """A counted noun, as in "4 tomadas", is inside its measure, and is a word all the same."""
    units = (t.text.partition(" ")[2] for t in figures_in(text))
    return set(map(stem, words_in(" ".join([text, *units]))))


def _brands(text: str) -> set[str]:
    stems = [stem(token.text) for token in tokenize(text)]
    runs = (stems[at : at + n + 1] for at in range(len(stems)) for n in range(_LONGEST_BRAND))
    return {" ".join(run) for run in runs if tuple(run) in BRANDS and "".join(run).isalpha()}


def _is_among(word: str, known: set[str]) -> bool:
    return bool(process.extractOne(stem(word), known, scorer=fuzz.ratio, score_cutoff=_MISSPELT))


def added_words(claim: Claim, known: set[str], lexicon: ShopLexicon) -> Iterator[str]:
    """Replies repeat a request's words, so each is the customer's or a word of the trade."""
    for brand in _brands(claim.words):
        if not (_is_among(brand, known) or all(_is_among(word, known) for word in brand.split())):
            yield f'the customer did not name the brand "{brand}"'
    for word in words_in(claim.words):
        if word != _WITHOUT and not (lexicon.role(word) or _is_among(word, known)):
            yield f'"{word}" is neither the customer\'s word nor one that the catalogue knows'
    if claim.product and not (
        _is_a_name(claim.product) or lexicon.finds(claim.product, whole=True)
    ):
        yield f'"{claim.product}" is more, or less, than a product\'s name'


def _is_a_name(product: str) -> bool:
    figures, words = figures_in(product), product.lower().split()
    units = {f.unit.dimension for f in figures if isinstance(f, Measure) and f.unit}
    states = Dimension.MONEY in units or "é" in words or shows(product, "stating")
    return not states and bool(figures or any(word[1:] for word in words))


def lost_words(
    claim: Claim, said: str, kept: set[str], known: set[str], lexicon: ShopLexicon
) -> Iterator[str]:
    """Slang and descriptions may be reworded. A brand, or a word that the trade knows, stays."""
    words, own = words_in(said), words_in(claim.product)
    names = [*own[:1], *filter(lexicon.has_noun, own)]
    is_reworded = bool(names) and stems_in(said).isdisjoint(map(stem, names))
    for brand in _brands(_AS_A_NOUN.sub("", fold(said)) if is_reworded else said):
        if not set(brand.split()) <= kept:
            yield f'the brand "{brand}" was left out of "{claim.product}"'
    carried, new = set(map(stem, own)), [word for word in own if stem(word) not in known]
    lost = [word for word in words if stem(word) not in kept and not lexicon.is_counter(word)]
    for first, second in _NEIGHBOURS.findall(fold(said)):
        if first == _WITHOUT and stem(second) in carried and _WITHOUT not in claim.product.lower():
            yield f'the customer said "sem {second}"'
        elif stem(first) in carried and second in lost and not new and _qualifies(second, lexicon):
            yield f'"{second}" was left out of "{claim.product}"'
    if is_reworded and not shows(said, "described"):
        nouns = [word for word in lost if lexicon.has_noun(word)]
        if nouns and nouns[0] not in _purposes(words) and _differ(nouns, own[0], lexicon):
            yield f'the customer asked for "{nouns[0]}", which is not "{own[0]}"'


def _qualifies(word: str, lexicon: ShopLexicon) -> bool:
    return bool(lexicon.role(word)) and not (shows(word, "idle") or closed.value_in("sort", word))


def _purposes(words: Sequence[str]) -> set[str]:
    """The words beside an infinitive, as in "fita de medir" and "cortar cano"."""
    pairs = (pair for pair in pairwise(words) if any(w.endswith(("ar", "er", "ir")) for w in pair))
    return {word for pair in pairs for word in pair}


def _differ(nouns: Sequence[str], other: str, lexicon: ShopLexicon) -> bool:
    search = lexicon.index.search
    rows = {row.sku for row in search(other).every_match()}
    theirs = (row.sku for noun in (*nouns, " ".join(nouns)) for row in search(noun).every_match())
    return bool(rows) and rows.isdisjoint(theirs)
