"""Answers to the quote's questions. Each goes to a waiting line whose rows bear it out.

The questions leave few things to be said, so no tagger is needed. What no waiting line explains
is left to the reader.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from agent.conversation.context import Context
from agent.reading import closed
from agent.reading.mentions import Count
from agent.requests import Add, Amend, Change
from agent.resolving.answers.fit import AnswerFit
from agent.resolving.answers.parts import Cutter, Part, Tie
from agent.resolving.targets import holds, is_a_colour, line_nouns, terms
from agent.turns.scene import Scene
from sales.lines import Line
from units.amounts import Quantity

_LONGEST_ANSWER = 1000  # characters
_MOST_SHARES = 8

_Placed = list[tuple[Part, Change | None]]  # None for a line that is only repeated


class Answers(NamedTuple):
    changes: tuple[Change, ...]
    rest: str  # the clauses that answer nothing


def answers_in(message: str, scene: Scene, context: Context) -> Answers:
    if len(message) > _LONGEST_ANSWER:
        return Answers((), message)
    cutter = Cutter(line_nouns(context), len(context.lines), scene.reader.lexicon)
    clauses = list(cutter.clauses(message))
    others = {at for at, clause in enumerate(clauses) if "?" in clause}
    if others and not any(mark in message.rstrip("? ") for mark in ".?\n"):
        return Answers((), message)  # one sentence, which asks
    parts = [replace(p, clause=at) for at, it in enumerate(clauses) for p in cutter.parts(it)]
    parts = _with_shared_kinds([part for part in parts if part.clause not in others])
    placed = _Placing(scene, context).placed(parts)
    others |= {part.clause for part in set(parts).difference(part for part, _ in placed)}
    # After other talk, a bare figure may be a house's number.
    named = [part.clause for part in parts if not part.is_bare or part.is_linked]
    last = next((at for at in sorted(others) if "?" not in clauses[at]), len(clauses))
    others.update(range(last, min((at for at in named if at > last), default=len(clauses))))
    changes = (change for part, change in placed if change and part.clause not in others)
    rest = ", ".join(filter(None, (clauses[at] for at in sorted(others))))
    return Answers(tuple(_with_splits(changes, scene, context)), rest)


def _with_shared_kinds(parts: list[Part]) -> list[Part]:
    """ "Tinta e selador de 18" and "bucha 8, broca também" say one size for several lines."""
    for at in reversed(range(len(parts) - 1)):
        first, second = parts[at : at + 2]
        is_counted = second.count and second.is_linked
        if first.noun and not (first.words or first.count) and second.noun and not is_counted:
            parts[at] = replace(second, clause=first.clause, noun=first.noun)
    for at, part in enumerate(parts[1:], 1):
        if closed.value_of("as_above", part.words):
            parts[at] = replace(parts[at - 1], clause=part.clause, noun=part.noun, place=part.place)
    return parts


def _with_splits(changes: Iterable[Change], scene: Scene, context: Context) -> Iterator[Change]:
    """A line's second answer with a quantity of its own is another line."""
    phrases, counted = [line.phrase for line in context.lines], set[int]()
    for change in changes:
        if isinstance(change, Amend) and change.change:
            phrase = scene.index.changed(phrases[change.place], change.change)
            if change.quantity and change.place in counted:
                counter = change.counted_in or context.lines[change.place].counted_in
                yield Add(Line(phrase, change.quantity, counter, said=phrase))
                continue
            if change.quantity:
                counted.add(change.place)
            else:
                phrases[change.place] = phrase
        yield change


class _Placing:
    def __init__(self, scene: Scene, context: Context) -> None:
        self._fit, self._context = AnswerFit(scene, context), context
        self._answered: list[int] = []
        self._named = set[int]()

    def placed(self, parts: list[Part]) -> _Placed:
        naming = (part for part in parts if part.words and not part.is_bare)
        self._named = {at for part in naming for at in self._places(part)[:1]}
        placed: _Placed = []
        while parts:
            end = next((at for at, it in enumerate(parts) if at and not it.is_bare), len(parts))
            run = parts[:end]
            found = self._as_a_split(run) or self._in_order(run) or self._alone(run[0])
            self._answered += (change.place for _, change in found if isinstance(change, Amend))
            placed += found
            parts = parts[len({part for part, _ in found}) or 1 :]
        return placed

    def _places(self, part: Part, among: Iterable[int] | None = None) -> list[int]:
        lines = self._context.lines
        if part.place is not None and part.place < len(lines):
            return [part.place] if part.option or part.place in self._fit.waiting else []
        places = self._fit.waiting if among is None else among
        return [at for at in places if part.noun in ((), terms(lines[at].phrase)[:1])]

    def _as_a_split(self, run: list[Part]) -> _Placed:
        """ "2 de 100 e 2 de 50" part the line of 4, as "6, 8 e 10" do the line of 3."""
        head, every = run[0], [*self._fit.waiting, *range(len(self._context.lines))]
        for place in self._places(head, dict.fromkeys(every)) if run[1:] else ():
            for end in range(min(len(run), _MOST_SHARES), 1, -1):
                if shares := self._shares(run[:end], place):
                    return shares
                if not head.is_bare and (shares := self._shares(run[1:end], place)):
                    return [(head, self._fit.change(head, place)), *shares]  # what all have
        return []

    def _shares(self, parts: list[Part], place: int) -> _Placed:
        whole = self._context.lines[place].quantity
        are_rivals = all(part.words[:1].isdigit() or is_a_colour(part.words) for part in parts)
        is_one_each = are_rivals and not (parts[0].is_bare and len(parts) == len(self._free))
        if not (whole and parts[1:] and (is_one_each or any(map(_is_a_share, parts)))):
            return []
        changes = [self._fit.change(share, place) for share in _as_shares(parts, whole)]
        parted = [it.quantity or 0 for it in changes if isinstance(it, Amend) and it.change]
        is_whole = len(parted) == len(parts) and sum(parted) == whole
        return list(zip(parts, changes, strict=True)) if is_whole else []

    @property
    def _free(self) -> list[int]:
        return [at for at in self._fit.waiting if at not in {*self._answered, *self._named}]

    def _in_order(self, run: list[Part]) -> _Placed:
        """As many bare answers as questions go one to each."""
        is_bare = all(part.is_bare and not part.for_all and part.tie is Tie.NONE for part in run)
        if not is_bare or not 1 < len(run) == len(self._free):
            return []
        changes = list(map(self._fit.change, run, self._free))
        return list(zip(run, changes, strict=True)) if all(changes) else []

    def _alone(self, part: Part) -> _Placed:
        if part.tie is Tie.ITS_SHARE:
            return []
        places, answered = self._places(part), self._answered
        if part.tie is not Tie.NONE and part.is_bare:
            places = answered[-1:]
        elif closed.value_of("dropping", part.words) and part.noun:
            places = self._places(part, range(len(self._context.lines)))
        taken = {*answered, *self._named} if part.is_bare else set(answered)
        places.sort(key=lambda at: (at in taken, [at] != answered[-1:], at != self._context.cursor))
        found: _Placed = [(part, it) for at in places if (it := self._fit.change(part, at))]
        if not found and part.option and part.place in places:  # the 10a of a breaker, or a slip
            sized = self._alone(replace(part, place=None, option=None))
            return [(part, sized[0][1] if sized else Amend(places[0]))]
        is_a_count = part.count and part.count.counted_in and not part.kind  # "de 25, 1 rolo"
        if not found and is_a_count and part.is_bare and part.tie is Tie.NONE:
            return [(part, it) for _, it in self._alone(replace(part, tie=Tie.ITS_COUNT))]
        if not found and _is_repeated(part, self._context.lines):
            return [(part, None)]
        return found if part.for_all else found[:1]


def _is_repeated(part: Part, lines: Sequence[Line]) -> bool:
    """A corrected list repeats the lines that were right."""
    said = part.count.value if part.count and part.noun else None
    return isinstance(said, Quantity) and any(
        (terms(line.phrase)[:1], line.quantity) == (part.noun, said.value)
        and holds(line.phrase, part.kind)
        for line in lines
    )


def _is_a_share(part: Part) -> bool:
    is_counted = part.count and (part.kind or part.count.counted_in)
    return bool(is_counted) or part.words.startswith(("metade ", "resto "))


def _as_shares(parts: list[Part], whole: Decimal) -> Iterator[Part]:
    """ "Metade de 8" is half of the line, "o resto" what is left, and a bare kind one of it."""
    left = whole
    for part in parts:
        word, _, kind = part.words.partition(" ")
        if part.count and isinstance(part.count.value, Quantity) and _is_a_share(part):
            left -= part.count.value.value
            yield replace(part, is_linked=True)
            continue
        share = {"metade": whole / 2, "resto": left}.get(word)
        kind, share = (kind.removeprefix("de "), share) if share else (part.words, Decimal(1))
        left -= share
        yield replace(part, count=Count(str(share), Quantity(share)), kind=kind, is_linked=True)
