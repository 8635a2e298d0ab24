"""Runs of pieces, and the questions that data/check/grammar.tsv answers about them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache

from catalog.tables import read_table
from guardrails.grounding.pieces import Atom
from guardrails.grounding.vocabulary import GROUPS, TERMS, Part, families

NOTHING = Atom(Part.BREAK, "", 0, 0)

_Condition = tuple[bool, re.Pattern[str]]


def _compile(pattern: str) -> re.Pattern[str]:
    """A run is matched as text, in which each piece is a list of tags: "< WORD arno :brand >"."""

    def tag(name: str) -> str:
        return f"(?{'!' if name[0] == '!' else '='}[^>]* {re.escape(name.lstrip('!'))} )"

    def piece(written: str) -> str:
        if written == "...":
            return "(?:<[^>]*>)*"
        choices = written.lstrip("#").rstrip("?*").split("|")
        tests = "|".join("".join(map(tag, filter(None, c.split("+")))) for c in choices)
        repeat = written[-1] if written[-1] in "?*" else ""
        return f"(?:<{tag('#') * (written[0] == '#')}(?:{tests})[^>]*>){repeat}"

    return re.compile("".join(map(piece, pattern.split())))


@cache
def _rules() -> dict[str, list[tuple[str, list[_Condition]]]]:
    found: dict[str, list[tuple[str, list[_Condition]]]] = {}
    for question, answer, patterns, _ in read_table("check/grammar.tsv", 4):
        conditions = [
            (not pattern.startswith("no "), _compile(pattern.removeprefix("no ")))
            for pattern in patterns.split(" & ")
        ]
        found.setdefault(question, []).append((answer.strip("-"), conditions))
    return found


@cache
def _named() -> frozenset[str]:
    """The words that some pattern names. Leaving the rest out lets like runs share an answer."""
    patterns = " ".join(row[2] for row in read_table("check/grammar.tsv", 4))
    return frozenset(re.findall(r"[~\w]+", patterns))


@lru_cache(maxsize=4096)
def _answer(question: str, run: str) -> str:
    for answer, conditions in _rules()[question]:
        if all(bool(pattern.search(run)) is wanted for wanted, pattern in conditions):
            return answer
    return ""


@lru_cache(maxsize=4096)
def _tags(role: Part, key: str, kind: str, unknown: bool, bare: bool, negated: bool) -> str:
    marks = {
        ":unknown": unknown and role in TERMS,
        ":bare": bare,
        ":spelled": key.isalpha(),
        ":plural": key.endswith(("s", "am")),
        ":range": " a " in key,
        ":fraction": "/" in key,
        ":fewer": key.startswith("a menos"),
        ":missing": "falt" in key,
        ":negated": negated,
        ":permits": key.startswith("pode ") and " me" not in key,
        ":with": "com" in key.split()[-2:],
    }
    groups = (name for name, members in GROUPS.items() if {role, key}.intersection(members))
    spellings = {re.sub(r"\W", "_", key), *families().get(key, ())}
    own = (role.name, *(spellings & _named()), f":{kind}")
    return " ".join([*own, *groups, *(mark for mark, holds in marks.items() if holds)])


def tags_of(piece: Atom) -> str:
    bare = piece.amount is not None
    return _tags(piece.role, piece.key, piece.kind, not piece.rows, bare, piece.negated)


@dataclass(slots=True, eq=False)
class Stretch:
    """Pieces that are read together."""

    pieces: list[Atom] = field(default_factory=list)

    def ends(self) -> tuple[Iterable[str], Iterable[str]]:
        """What a pattern may know of the run's surroundings, at its start and at its end."""
        return (), ()

    def read(self, question: str, focus: Atom | None = None, **facts: object) -> str:
        """Return the table's answer. Each true fact is one more tag of the run's start."""
        start, end = self.ends()
        pieces = sorted({*self.pieces, focus}, key=lambda p: p.start) if focus else self.pieces
        tagged = [
            " ^".join(["^", *start, *(name for name in facts if facts[name])]),
            *(tags_of(piece) + " #" * (piece is focus) for piece in pieces),
            " $".join(["$", *end]),
        ]
        return _answer(question, f"< {' >< '.join(tagged)} >")

    def all(self, *roles: Part) -> list[Atom]:
        return [piece for piece in self.pieces if piece.role in roles]

    def find(self, *roles: Part) -> Atom | None:
        for piece in self.pieces:  # a generator here would slow the whole check by a twentieth
            if piece.role in roles:
                return piece
        return None

    def before(self, piece: Atom) -> "Stretch":
        return Stretch([other for other in self.pieces if other.start < piece.start])

    def after(self, piece: Atom) -> "Stretch":
        return Stretch([other for other in self.pieces if other.start > piece.start])

    def at(self, place: int) -> Atom:
        return self.pieces[place] if -len(self.pieces) <= place < len(self.pieces) else NOTHING

    @property
    def terms(self) -> list[Atom]:
        return self.all(*TERMS)
