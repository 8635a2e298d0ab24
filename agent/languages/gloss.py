"""A Spanish or English message, word by word in Portuguese, for the reader and never for people."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from agent.languages.glossary import WordKind, glossary
from agent.languages.language import Language
from agent.languages.numerals import with_figures, with_steel_gauges
from agent.languages.order import name_first
from agent.languages.senses import as_in_view, as_sold
from agent.languages.spelling import respelled
from agent.languages.words import ForeignWord, looked_up
from agent.reading.lexicon import ShopLexicon

_OPENING_MARKS = str.maketrans("¿¡", "  ")


@dataclass(frozen=True, slots=True)
class Gloss:
    said: str
    words: tuple[ForeignWord, ...]
    ending: str

    @property
    def text(self) -> str:
        return "".join(word.gap + word.text for word in self.words) + self.ending

    def own_words(self, glossed: str) -> str:
        """Return what the customer wrote for a stretch of the gloss, such as a name or a street."""
        start, done, held = self.text.find(glossed), 0, []
        for word in self.words if glossed and start >= 0 else ():
            done += len(word.gap) + len(word.text)
            if start < done and done - len(word.text) < start + len(glossed):
                held.append(word)
        if not held:
            return glossed
        return self.said[min(word.start for word in held) : max(word.end for word in held)]


def gloss(
    message: str,
    language: Language,
    *,
    has_names: bool = False,
    in_view: Collection[str] = (),
    shop: ShopLexicon | None = None,
) -> Gloss:
    """With `has_names`, the "Wood" of "Tom Wood" is no timber. `in_view` are the goods' nouns."""
    said = unicodedata.normalize("NFC", message)
    plain = said.translate(_OPENING_MARKS)
    arranged = partial(_arranged, language=language)
    if shop and not has_names:
        found = looked_up(plain, glossary(language), partial(respelled, language, shop))
        found = as_sold(found, language, shop, arranged)
    else:
        found = looked_up(plain, glossary(language))
    if has_names:
        found = [_unless_a_name(word, plain[word.start : word.end]) for word in found]
    if in_view:
        found = as_in_view(found, language, in_view)
    ending = plain[found[-1].end :] if found else plain
    return Gloss(said, tuple(arranged(found)), ending)


def _arranged(found: Sequence[ForeignWord], language: Language) -> list[ForeignWord]:
    words = with_figures(list(_without_idle(found)), language)
    return with_steel_gauges(name_first(words)) if language is Language.ENGLISH else words


def _unless_a_name(word: ForeignWord, written: str) -> ForeignWord:
    is_name = written.istitle() and word.kind in (
        WordKind.GOODS,
        WordKind.BULK,
        WordKind.QUALITY,
        WordKind.COUNTER,
    )
    return word._replace(text=written, kind=WordKind.UNKNOWN) if is_name else word


def _without_idle(words: Sequence[ForeignWord]) -> Iterator[ForeignWord]:
    """Leave out the words that Portuguese does without, and keep the marks before them."""
    carried: str | None = None
    for word in words:
        gap = word.gap if carried is None else carried + word.gap.lstrip(" ")
        carried = None if word.text else gap
        if word.text:
            yield word._replace(gap=gap)
