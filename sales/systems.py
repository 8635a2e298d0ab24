"""Reads a line with the rest of its list: an elbow among sewer pipes is for sewage."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from catalog.tables import read_table
from sales.marks import Mark, Rows, any_mark, having, lacking, read_mark, size_key
from sales.shortlist import Shortlist


class System(NamedTuple):
    name: str
    words: Mark
    owns: Mark
    shares: Mark
    usually: Mark


class Setting(NamedTuple):
    """What the rest of the list says about a line."""

    systems: tuple[System, ...] = ()  # none if it needs none, and several if the list does not say
    word: str = ""  # what goes without saying: a plumber's cola is for PVC


class _Clues(NamedTuple):
    bores: frozenset[str] = frozenset()
    named: System | None = None
    owner: System | None = None
    possible: tuple[System, ...] = ()


_NO_CLUES = _Clues()


@cache
def _systems() -> tuple[System, ...]:
    rows = read_table("sales/systems.tsv", 5)
    return tuple(System(name, *map(read_mark, cells)) for name, *cells in rows)


@cache
def _rivals(system: System) -> Mark:
    return any_mark([each.words for each in _systems() if each is not system])


def rows_of(rows: Rows, system: System) -> Rows:
    """Return the rows that name this system. If it has sizes of its own, silence will do too."""
    unrivalled = lacking(rows, _rivals(system)) if system.owns.sizes else ()
    return unrivalled or having(rows, system.words)


def _clues(found: Shortlist) -> _Clues:
    custom, query = found.custom, found.query
    if query is None or not (custom.is_piped or custom.system):
        return _NO_CLUES
    bores = frozenset(size_key(size.readings[0]) for size in query.bores[:1] if size.readings)
    systems = _systems()
    named = (s for s in systems if s.name == custom.system or s.words.among(found.asked))
    owner = next((s for s in systems if s.owns.among(bores)), None)
    possible = tuple(s for s in systems if s.shares.among(bores) or not bores)
    return _Clues(bores, next(named, None), owner, possible)


def _settle(at: int, clues: Sequence[_Clues], found: Shortlist) -> tuple[System, ...]:
    own = clues[at]
    if own.named or not found.custom.is_piped:
        return ()
    telling = (i for i, each in enumerate(clues) if each.named or each.owner)
    nearest = [clues[i] for i in sorted(telling, key=lambda i: abs(i - at))]
    for other in nearest:
        if other.named and other.bores & own.bores and having(found.rows, other.named.words):
            return (other.named,)
    if own.owner:
        return (own.owner,)
    around = [system for other in nearest if (system := other.named or other.owner) in own.possible]
    usual = [system for system in own.possible if system.usually.among(own.bores)]
    stocked = [system for system in own.possible if having(found.rows, system.words)]
    ordered = [s for s in usual if s in around] + around + [s for s in usual if s in stocked]
    return (ordered[0],) if ordered and ordered[0] else tuple(stocked)


def _lacking_word(at: int, shortlists: Sequence[Shortlist]) -> str:
    """Return the word that the nearest telling line lends to a bare noun."""
    found = shortlists[at]
    if not (found.custom.beside and found.is_bare):
        return ""
    others = sorted(range(len(shortlists)), key=lambda i: abs(i - at))[1:]
    told = ((word, shortlists[i].asked) for i in others for word in found.custom.beside)
    return next((w for w, said in told if read_mark(found.custom.beside[w]).among(said)), "")


def settings_of(shortlists: Sequence[Shortlist]) -> list[Setting]:
    clues = list(map(_clues, shortlists))
    return [
        Setting(_settle(at, clues, found), _lacking_word(at, shortlists))
        for at, found in enumerate(shortlists)
    ]
