"""Finds what a row is, as opposed to what it mentions."""

from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from catalog.lexicon import (
    BRAND_STARTS,
    BRANDED_CONTAINERS,
    BRANDS,
    CONTAINERS,
    FIRST_WORD,
    LINKS,
    NOUNS,
    SHORTEST_CUT,
    SOLD_CONTAINERS,
    STOP_WORDS,
    TELLING_PAIRS,
    sense,
    stem_set,
)
from catalog.misspellings import mistyped_nouns
from catalog.pieces import Piece
from catalog.tables import read_table, split_list
from catalog.varieties import COLOURS, COMPOUNDS, KINDS, WRAPPERS
from units.figures import read_figures
from units.registry import Dimension, unit_named

_FURTHEST_NOUN = 4
_LONGEST_INITIALS = 2
_COUNTED_NOUNS = {Dimension.SOCKETS: "tomada", Dimension.KEYS: "interruptor"}
_MAKERS = BRAND_STARTS - NOUNS
_BINDING = COMPOUNDS | TELLING_PAIRS
_SWITCH_MODULES = ("1s", "2s", "3s")
_MISNAMED = [
    (stem_set(nouns), frozenset(map(unit_named, split_list(units))), noun, note)
    for nouns, units, noun, note in read_table("trade/misnamed.tsv", 4)
]
_MISNAMING = frozenset(noun for nouns, *_ in _MISNAMED for noun in nouns)
UNWRITTEN = -1  # the place of a noun that the row leaves out


def _nouns_by_second_word() -> dict[str, list[str]]:
    nouns = defaultdict(list)
    for noun, *rest in _BINDING:
        if rest and noun in NOUNS:
            nouns[rest[0]].append(noun)
    return dict(nouns)


_BOUND_BY = _nouns_by_second_word()


class Heading(NamedTuple):
    noun: str
    heads: tuple[str, ...]  # every word that may be asked for as the product
    at: int


def _narrower(noun: str, later: list[Piece]) -> list[str]:
    """Return the nouns that this one only introduces: the esmalte of TINTA ESMALTE."""
    wraps, kinds = noun in WRAPPERS, KINDS[noun]
    found: list[str] = []
    for piece in later:
        if piece.kind == "word":
            if nouns := sense(piece.text, noun).nouns:
                found += nouns if wraps and not found else filter(kinds.__contains__, nouns)
        elif piece.kind == "link" and not (wraps and LINKS[piece.text] == "with"):
            break
        elif wraps and piece.kind == "figures":
            unit = read_figures(piece.text)[-1].unit
            if unit and unit.dimension in _COUNTED_NOUNS:
                found.append(_COUNTED_NOUNS[unit.dimension])
        elif wraps and piece.text in _SWITCH_MODULES:
            found.append(_COUNTED_NOUNS[Dimension.KEYS])
    return found


def _nouns_of_initials(pieces: list[Piece], at: int) -> tuple[str, ...]:
    """Settle a short word: PA SX 8X40 is a parafuso, while PA DE BICO is a shovel."""
    text = pieces[at].text
    nouns = sense(text, FIRST_WORD).nouns
    if at or nouns == sense(text).nouns:
        return sense(text).nouns
    if len(text) == 1 and pieces[1].kind != "code":
        return nouns  # T SOLD 25 can only be a tê
    figures = [read_figures(piece.text)[0] for piece in pieces if piece.kind == "figures"]
    following = pieces[1].text
    is_shorthand = len(following) == 2 and following not in STOP_WORDS and following.isalpha()
    is_threaded = any(piece.text in ("m", "ma") for piece in pieces)
    if is_shorthand or is_threaded or any(each.place or each.is_fraction for each in figures):
        return tuple(noun for noun in nouns if noun != text)
    return sense(text).nouns


def _begun_compound(start: str, following: Piece) -> tuple[str, ...]:
    """Complete a noun by the word after it, if only one fits: F.ISOLANTE is a fita."""
    bound = (noun for word in sense(following.text).possible for noun in _BOUND_BY.get(word, ()))
    listed = sense(start, FIRST_WORD).nouns  # a PO is a porca or nothing
    nouns = {noun for noun in bound if (noun in listed if listed else noun.startswith(start))}
    return tuple(nouns) if len(nouns) == 1 else ()


def _nouns_at(pieces: list[Piece], at: int, words_passed: int) -> tuple[str, ...]:
    """Return the nouns that a word may be, so far into a name."""
    text = pieces[at].text
    meant = sense(text, FIRST_WORD)
    nouns = meant.nouns if len(text) > _LONGEST_INITIALS else _nouns_of_initials(pieces, at)
    if words_passed and text not in NOUNS and not COLOURS.isdisjoint(meant.possible):
        return ()  # the PT of DENVERLAJE PT is preto, and no pote
    is_initial = not (at or nouns) and pieces[1].kind == "word" and len(text) < SHORTEST_CUT
    if is_initial and (begun := _begun_compound(text, pieces[1])):
        return begun
    if not meant.is_known and words_passed > 1:
        return ()  # a late word that only begins like a noun is not the row's own
    if not (nouns or meant.is_known):
        return mistyped_nouns(text, is_first=not words_passed)
    if nouns[1:]:  # CH COMBINADA is a chave, and no chapa
        following = sense(pieces[at + 1].text).possible
        bound = [noun for noun in nouns if any((noun, word) in _BINDING for word in following)]
        return tuple(bound) or nouns
    return nouns


@lru_cache(maxsize=8192)
def _sure_nouns(piece: Piece) -> tuple[str, ...]:
    """Return a known word's noun, if it has one alone and no neighbour can change it."""
    meant = sense(piece.text, FIRST_WORD)
    is_sure = meant.is_known and len(meant.nouns) == 1 and len(piece.text) > _LONGEST_INITIALS
    return meant.nouns if is_sure else ()


def _with_other_names(heading: Heading, pieces: list[Piece], gaps: list[str]) -> Heading:
    """Add the nouns that follow a row's own after slashes: CRUZETA / ESPACADOR."""
    noun, heads, at = heading
    following = at + 1
    while gaps[following:] and gaps[following].strip() == "/" and pieces[following].root in NOUNS:
        heads += () if pieces[following].root in heads else (pieces[following].root,)
        following += 1
    return Heading(noun, heads, at) if following > at + 1 else heading


def _heading_at(pieces: list[Piece], at: int, passed: list[str], first_at: int) -> Heading | None:
    nouns = _sure_nouns(pieces[at]) or _nouns_at(pieces, at, len(passed))
    if not nouns:
        return None
    if passed and any((passed[-1], noun) in COMPOUNDS for noun in nouns):
        return Heading(passed[-1], tuple(passed), first_at)  # a FIXA FIO is no fio
    noun, root = nouns[0], pieces[at].root
    if passed and pieces[at - 1].kind == "stop" and noun not in KINDS.get(passed[-1], ()):
        return Heading(passed[0], (passed[0],), first_at)  # a BORDA DE PAPEL is no papel
    narrower = _narrower(noun, pieces[at + 1 :]) if noun in KINDS else ()
    as_written = () if root in NOUNS else (root,)
    return Heading(noun, (*nouns, *narrower, *passed, *as_written), at)


def _made_by(maker: str) -> tuple[str, ...]:
    """Return what a row is when it names only its maker, as VEDACIT 18L does."""
    return sense(maker, FIRST_WORD).nouns


def _is_packaging(noun: str, maker: str) -> bool:
    """Tell SIKA 1 LATA 18L and VEDACIT BALDE 18L from VONDER BALDE 12L."""
    if noun in BRANDED_CONTAINERS:
        return True
    return noun in CONTAINERS and noun not in SOLD_CONTAINERS and bool(_made_by(maker))


def _first_noun(pieces: list[Piece]) -> Heading:
    """Find the first noun of the trade, past a leading maker, code or adjective."""
    passed: list[str] = []
    first_at, skip_to, maker = 0, 0, ""
    for at, piece in enumerate(pieces):
        if passed and (piece.kind == "link" or len(passed) == _FURTHEST_NOUN):
            break
        if piece.kind != "word" or at < skip_to:
            continue
        if piece.root in _MAKERS:
            if (piece.root, pieces[at + 1].root) in BRANDS:
                skip_to = at + 2
            if at < skip_to or (piece.root,) in BRANDS:
                maker = piece.root
                continue
        if heading := _heading_at(pieces, at, passed, first_at):
            if maker and _is_packaging(heading.noun, maker):
                return Heading(maker, (maker, *_made_by(maker)), 0)
            return heading
        first_at = first_at if passed else at
        passed += sense(piece.text, FIRST_WORD).certain[:1] or (piece.text,)
    noun = passed[0] if passed else next((p.root for p in pieces if p.kind == "word"), "")
    return Heading(noun, (noun,) if passed else (noun, *_made_by(noun)), first_at)


def _by_its_measure(heading: Heading, pieces: list[Piece]) -> Heading:
    """A PORCELANATO INTERNO 20KG is the mortar for it."""
    measures = [m for piece in pieces if piece.kind == "figures" for m in read_figures(piece.text)]
    units = {measure.unit for measure in measures if measure.unit}
    has_size = any(measure.place or measure.is_fraction for measure in measures)
    has_size |= any(unit.dimension in (Dimension.LENGTH, Dimension.AREA) for unit in units)
    own = {heading.noun, *sense(pieces[heading.at].text).nouns}
    for nouns, telling, noun, note in _MISNAMED:
        is_exempt = (has_size and note != "any size") or (note == "later" and not heading.at)
        if not (is_exempt or nouns.isdisjoint(own) or telling.isdisjoint(units)):
            return Heading(noun, (noun,), UNWRITTEN)
    return heading


def find_heading(pieces: list[Piece], gaps: list[str]) -> Heading:
    heading = _with_other_names(_first_noun(pieces), pieces, gaps)
    return heading if _MISNAMING.isdisjoint(heading.heads) else _by_its_measure(heading, pieces)
