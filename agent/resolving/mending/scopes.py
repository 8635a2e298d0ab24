"""A size or kind said once for several goods: "esgoto:", "de 25 me vê…", "…, tudo tigre"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from agent.reading import closed
from agent.reading.labels import Span, Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.mentions import Mention
from agent.reading.reading import Reading
from agent.resolving.targets import terms
from units.scanner import measures_in

_HEADING = re.compile(r"^[^\W\d][^:\n]*(?=:)|^[^\W\d][^\d:\n]*(?=\n)", re.MULTILINE)
_OPENER = re.compile(
    r"(?:^|(?<=[.;,!\n]) ?)(?:e )?(?:d[eoa]|pr[oa]|n[oa]) (?:(?!, )[^;!?\n])*$", re.IGNORECASE
)
_ALL_OF = re.compile(r",? ?\b(?:tudo|tod[oa]s) (?:(?!, |\. | e )[^;:!?\n])+", re.IGNORECASE)
_IT_IS = re.compile(r"(?:^|(?<=\W )|(?<=\n))é (?:uma?|[oa]) ((?:(?![.,] )[^!?\n])+)\. ", re.I)
_ANGLES = (45, 90)
_LONGEST_KIND = 3  # terms


class Scope(NamedTuple):
    kind: str  # blank ends the scope before it
    start: int  # of the words that say it
    end: int
    looks_back: bool = False


def scopes_in(reading: Reading, lexicon: ShopLexicon) -> list[Scope]:
    """Return a list's scopes in order. "De 50" after "esgoto de 40" is still of sewer pipe."""
    if not reading.tagged(Tag.PRODUCT, Tag.VARIANT)[1:]:
        return []
    found = {
        scope.start: scope
        for scopes in (_headings, _openers, _alls, _owned)
        for scope in scopes(reading, lexicon)
    }
    scopes: list[Scope] = []
    for scope in map(found.__getitem__, sorted(found)):
        if scopes and scope.kind and not _wordy(scope.kind):
            scope = scope._replace(kind=f"{_wordy(scopes[-1].kind)} {scope.kind}".strip())
        scopes.append(scope)
    return scopes


def without_scopes(reading: Reading, lexicon: ShopLexicon) -> Reading:
    """The words of a scope are no goods, and belong to no one product."""
    scopes = [scope for scope in scopes_in(reading, lexicon) if scope.kind]
    if not scopes:
        return reading
    spans = reading.spans
    for scope in scopes:
        spans = tuple(rest for span in spans for rest in _outside(span, scope, reading))
    said = {reading.text[scope.start : scope.end].strip(", ") for scope in scopes}
    leftovers = tuple(words for words in reading.leftovers if words not in said)
    return replace(reading.with_spans(spans), leftovers=leftovers)


def in_its_scope(
    mention: Mention, scopes: list[Scope], reading: Reading, lexicon: ShopLexicon
) -> Mention:
    """Below "esgoto:" or before "tudo de 32" a pipe is such a pipe, where the shop has one."""
    above = [s for s in scopes if not s.looks_back and s.end <= mention.start][-1:]
    below = [s for s in scopes if s.start > mention.start][:1]
    for scope in (*above, *(s for s in below if s.looks_back)):
        is_sized = any(size.value not in _ANGLES for size in measures_in(mention.words))
        kind = _wordy(scope.kind) if is_sized else scope.kind
        known, is_own = terms(mention.words), mention.words in reading.text
        kind = " ".join(word for word in kind.split() if not set(terms(word)) <= set(known))
        # What a line only inherits from the one before gives way to its scope.
        words = f"{mention.words} {kind}" if is_own else lexicon.index.refine(mention.words, kind)
        if kind and lexicon.confirms(words, kind):
            mention = replace(mention, words=words)
    return mention


def _wordy(kind: str) -> str:
    for size in reversed(measures_in(kind)):
        kind = kind[: size.start] + kind[size.end :]
    return " ".join(kind.split())


def _kind(words: str, lexicon: ShopLexicon) -> str:
    """Return what the words say of goods, or nothing if they are talk or name a product."""
    said = [word for word in words.lower().split() if not closed.is_only("scope", word)]
    kind = " ".join(said).strip(",.:")
    is_of_goods = all(not word.isalpha() or lexicon.is_of_lists(word) for word in terms(kind))
    is_kind = is_of_goods and len(terms(kind)) <= _LONGEST_KIND and not lexicon.has_noun(kind)
    return kind if is_kind else ""


def _headings(reading: Reading, lexicon: ShopLexicon) -> Iterator[Scope]:
    counts = reading.tagged(Tag.QUANTITY)
    for heading in _HEADING.finditer(reading.text):
        is_counted = any(heading.start() <= count.start < heading.end() for count in counts)
        kind = "" if is_counted else _kind(heading[0], lexicon)
        if kind or reading.text.startswith(":", heading.end()):
            yield Scope(kind, *heading.span())


def _openers(reading: Reading, lexicon: ShopLexicon) -> Iterator[Scope]:
    """An opener stands between a break and a quantity whose goods follow it."""
    text, previous = reading.text, 0
    goods = {span.start for span in reading.tagged(Tag.PRODUCT, Tag.COUNTER)}
    for count in reading.tagged(Tag.QUANTITY):
        opener = _OPENER.search(text[: count.start].rstrip(" ,:"), previous)
        if opener and count.end + 1 in goods and (kind := _kind(opener[0], lexicon)):
            yield Scope(kind, *opener.span())
        previous = count.end


def _alls(reading: Reading, lexicon: ShopLexicon) -> Iterator[Scope]:
    """ "Tudo" looks back at the goods before it, unless it heads others."""
    counts = [count.start for count in reading.tagged(Tag.QUANTITY)]
    for found in _ALL_OF.finditer(reading.text):
        end = min([found.end(), *(at for at in counts if at > found.start())])
        if kind := _kind(reading.text[found.start() : end], lexicon):
            is_heading = reading.text.startswith(":", end) or min(counts, default=0) >= end
            yield Scope(kind, found.start(), end, looks_back=not is_heading)


def _owned(reading: Reading, lexicon: ShopLexicon) -> Iterator[Scope]:
    """ "É um Bella Ducha 220. Manda 2 resistências" says what the goods must fit."""
    for found in _IT_IS.finditer(reading.text):
        is_of_goods = all(not w.isalpha() or lexicon.is_of_lists(w) for w in terms(found[1]))
        if is_of_goods and any(c.start >= found.end() for c in reading.tagged(Tag.QUANTITY)):
            yield Scope(found[1], *found.span())


def _outside(span: Span, scope: Scope, reading: Reading) -> Iterator[Span]:
    """In "do esgoto de 40 faltou 2 barra" the scope's words are the first goods too."""
    later = [other.tag for other in reading.spans if other.start >= scope.end][:3]
    is_goods = later[:2] == [Tag.QUANTITY, Tag.COUNTER] and Tag.PRODUCT not in later
    if span.end <= scope.start or span.start >= scope.end or (is_goods and not scope.looks_back):
        yield span
    elif span.start < scope.start:
        yield span._replace(text=reading.text[span.start : scope.start], end=scope.start)
