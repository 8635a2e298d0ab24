"""Cuts a product's description into pieces, and finds its own noun among them."""

from typing import NamedTuple

from catalog.lexicon import BRAND_STARTS, BRANDS, FIRST_WORD, LINKS, NOUNS, STOP_WORDS, sense, stem
from catalog.misspellings import mistyped_nouns
from catalog.varieties import COMPOUNDS, KINDS, WRAPPERS
from units import grammar
from units.figures import read_figures
from units.registry import Dimension
from units.scanner import plain_word

_FURTHEST_NOUN = 4
_COUNTED_NOUNS = {Dimension.SOCKETS: "tomada", Dimension.KEYS: "interruptor"}
# On a row, PRO is a product line.
_WORD_KINDS = dict.fromkeys(STOP_WORDS, "stop") | dict.fromkeys(LINKS.keys() - {"pro"}, "link")

# The grammar's group (or "link", "stop"), the folded text, and its span.
Piece = tuple[str, str, int, int]


def cut(folded: str) -> list[Piece]:
    pieces = []
    for match in grammar.PIECE.finditer(folded):
        kind, text = match.lastgroup or "", match[0]
        start, end = match.span()
        if kind == "short":
            slashed = text + folded[end : end + 1]
            kind, text = ("link", slashed) if slashed in LINKS else ("word", plain_word(text))
        if kind == "word" or kind == "sign":
            kind = _WORD_KINDS.get(text, "word")
        elif kind != "figures" and kind != "link":
            text = plain_word(text)
        pieces.append((kind, text, start, end))
    return pieces


class Heading(NamedTuple):
    """What a row is, as opposed to what it mentions."""

    noun: str
    heads: tuple[str, ...]  # every word that may be asked for as the product
    at: int


def _narrower(noun: str, later: list[Piece]) -> list[str]:
    """Return the nouns that this one only introduces: the esmalte of TINTA ESMALTE."""
    wraps, kinds = noun in WRAPPERS, KINDS[noun]
    found: list[str] = []
    for kind, text, _, _ in later:
        if kind == "link" and not (wraps and LINKS[text] == "with"):
            break
        if kind == "word":
            nouns = sense(text, noun).nouns
            found += nouns if wraps and not found else [each for each in nouns if each in kinds]
        elif kind == "figures" and wraps:
            unit = read_figures(text)[-1].unit
            if unit and unit.dimension in _COUNTED_NOUNS:
                found.append(_COUNTED_NOUNS[unit.dimension])
    return found


def _brand_length(pieces: list[Piece], at: int) -> int:
    first = stem(pieces[at][1])
    if first not in BRAND_STARTS:
        return 0
    if at + 1 < len(pieces) and (first, stem(pieces[at + 1][1])) in BRANDS:
        return 0 if first in NOUNS else 2
    return int((first,) in BRANDS and first not in NOUNS)


def _nouns_of_initials(pieces: list[Piece], at: int) -> tuple[str, ...]:
    """Settle a short word: PA SX 8X40 is a parafuso, while PA DE BICO is a shovel."""
    text = pieces[at][1]
    nouns = sense(text, FIRST_WORD).nouns
    if len(text) > 2 or nouns == sense(text).nouns:
        return nouns
    figures = [read_figures(piece)[0] for kind, piece, _, _ in pieces if kind == "figures"]
    following = pieces[at + 1][1] if at + 1 < len(pieces) else ""
    is_shorthand = len(following) == 2 and following not in STOP_WORDS and following.isalpha()
    is_threaded = any(piece in ("m", "ma") for _, piece, _, _ in pieces)
    is_sized = is_threaded or any(each.place or each.is_fraction for each in figures)
    if at == 0 and (is_shorthand or is_sized):
        return tuple(noun for noun in nouns if noun != text)
    return sense(text).nouns


def _nouns_at(pieces: list[Piece], at: int, words_passed: int) -> tuple[str, ...]:
    """Return the nouns that a word may be, so far into a name."""
    text = pieces[at][1]
    meant = sense(text, FIRST_WORD)
    nouns = meant.nouns if len(text) > 3 else _nouns_of_initials(pieces, at)
    if not meant.is_known and words_passed > 1:
        return ()  # a late word that only begins like a noun is not the row's own
    if not (nouns or meant.is_known or words_passed):
        return mistyped_nouns(text)
    if nouns[1:] and at + 1 < len(pieces):  # CH COMBINADA is a chave, and no chapa
        following = sense(pieces[at + 1][1]).possible
        bound = [noun for noun in nouns if any((noun, word) in COMPOUNDS for word in following)]
        return tuple(bound) or nouns
    return nouns


def find_heading(pieces: list[Piece]) -> Heading:
    """Find the first noun of the trade, past a leading maker, code or adjective."""
    passed: list[str] = []
    first_at, skip_to = 0, 0
    for at, (kind, text, _, _) in enumerate(pieces):
        if (kind == "link" and passed) or len(passed) == _FURTHEST_NOUN:
            break
        if kind != "word" or at < skip_to:
            continue
        if length := _brand_length(pieces, at):
            skip_to = at + length
            continue
        meant, nouns = sense(text, FIRST_WORD), _nouns_at(pieces, at, len(passed))
        if passed and any((passed[-1], noun) in COMPOUNDS for noun in nouns):
            return Heading(passed[-1], tuple(passed), first_at)  # a FIXA FIO is no fio
        if nouns and not (passed and pieces[at - 1][0] == "stop"):
            noun = nouns[0]
            narrower = _narrower(noun, pieces[at + 1 :]) if noun in KINDS else ()
            as_written = () if (root := stem(text)) in NOUNS else (root,)
            return Heading(noun, (*nouns, *narrower, *passed, *as_written), at)
        first_at = first_at if passed else at
        passed.append(meant.certain[0] if meant.certain else text)
    if not passed:
        passed = [stem(text) for kind, text, _, _ in pieces if kind == "word"] or [""]
    return Heading(passed[0], tuple(passed[:1]), first_at)
