"""A product that is named once and counted by size: "lixa 10 da 220, 5 da 320 e uma de 80"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agent.reading.cuts import Cut
from agent.reading.features import COUNT, GOODS, Run
from agent.reading.labels import Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.pieces import MARK

OF = ("de", "da", "do")
_ONE = ("um", "uma", "outro")
_MODEL = re.compile(r"\d{2,}[1-9]")
_JOINTS = (",", "e", ";", "+")


class _Step(NamedTuple):
    """The pieces of "5 m de 2,5": where its count, its link and what follows it stand."""

    first: int
    link: int
    after: int

    @property
    def runs(self) -> Iterator[Run]:
        yield Run(COUNT, self.first, self.first + 1)
        if self.link > self.first + 1:
            yield Run(Tag.COUNTER, self.first + 1, self.link)
        yield Run(GOODS, self.link + 1, self.after)


def with_series(line: Cut, lexicon: ShopLexicon) -> Cut:
    """The first figure of each step counts and the second is the size, never the other way."""
    each = next((run.first for run in line.runs if run.label == Tag.EACH), None)
    stops = [at for at, piece in enumerate(line.pieces[:each]) if piece.text == "."]
    steps = [step for step in _steps(line) if each is None or step.after <= max(stops, default=0)]
    joints = (at + 1 for at, piece in enumerate(line.pieces) if piece.text in _JOINTS)
    starts = {0, *joints, *(step.after for step in steps)}
    later = [step for step in steps if step.first in starts]
    for step in steps:
        if step in later:
            line = line.overlaid(list(step.runs))
        elif name := _name(step, line):
            is_followed = any(0 <= other.first - step.after <= 2 for other in later)
            whole = name._replace(after=step.after)
            is_counted, figure = _is_counted(name, line), line.pieces[step.first].text
            if is_followed:
                line = line if is_counted else line.overlaid([name, *step.runs])
            # "4 curva 45 de 50" has its count, and that of "trincha 319 de 3" would be an odd one.
            elif (is_counted and figure not in _ONE) or _MODEL.fullmatch(figure):
                line = line.overlaid([whole]) if lexicon.finds(line.words(*whole[1:])) else line
    return line


def _steps(line: Cut) -> Iterator[_Step]:
    pieces = line.pieces
    for link in range(1, len(pieces) - 1):
        if pieces[link].text not in OF or not pieces[link + 1].is_figure:
            continue
        count = (
            link - 1 - ("counter" in line.kinds[link - 1] and "noun" not in line.kinds[link - 1])
        )
        piece, before = pieces[max(count, 0)], pieces[max(count - 1, 0)]
        is_whole = not (piece.goes_on or (count and before.text in (*OF, "x", "tipo", "numero")))
        is_counted = piece.text in _ONE and line.has(COUNT)  # alone, "um de 50" is a lookup
        if count >= 0 and is_whole and (piece.text.isdecimal() or is_counted):
            yield _Step(count, link, _size_end(link + 1, line))


def _size_end(first: int, line: Cut) -> int:
    """A size goes as far as the CRF took it, and stops at the next joint."""
    taken = next((run.after for run in line.runs if run.first <= first < run.after), first + 1)
    pieces = line.pieces
    ends = (
        at
        for at in range(first + 1, taken)
        if pieces[at].text in _JOINTS and not pieces[at].goes_on
    )
    return next(ends, taken)


def _name(step: _Step, line: Cut) -> Run | None:
    """Return the product that the step follows, as the CRF cut it or else by its words."""
    first = step.first
    while first and _may_name(first - 1, line):
        first -= 1
    cut = (run for run in line.runs if run.label == GOODS and run.first < step.first <= run.after)
    first = next((run.first for run in cut), first)
    return Run(GOODS, first, step.first) if first < step.first else None


def _is_counted(name: Run, line: Cut) -> bool:
    counts = (run for run in line.runs if run.label in (COUNT, Tag.COUNTER))
    return any(0 <= name.first - run.after <= 1 for run in counts)


def _may_name(at: int, line: Cut) -> bool:
    return line.pieces[at].shape != MARK and line.kinds[at].endswith(("noun", "qualifier", "brand"))
