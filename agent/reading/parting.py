"""Parting what the CRF took for one name: goods with no comma between, or a last quantity."""

from collections.abc import Iterator
from itertools import pairwise

from agent.reading.cuts import Cut
from agent.reading.features import COUNT, GOODS, Run
from agent.reading.labels import Tag
from agent.reading.lexicon import ShopLexicon
from agent.reading.series import OF

_FEW = ("um", "uma", "duas")
_COUNTERS = ("unit-counter", "word-counter")
_LINKS = (*OF, "para", "com", "sem", "/", "e", "o", "a", "tipo")


def parted(line: Cut, lexicon: ShopLexicon) -> Cut:
    return line.recut([part for run in line.runs for part in _goods_in(run, line, lexicon)])


def with_counted_kinds(line: Cut) -> Cut:
    texts = [piece.text for piece in line.pieces]
    return line.recut([part for run in line.runs for part in _kinds_in(run, texts)])


def _kinds_in(run: Run, texts: list[str]) -> Iterator[Run]:
    """The second "uma" of "uma externa uma interna" counts as the first does."""
    first = run.first
    is_counted = run.label == GOODS and first and texts[first - 1] in _FEW
    for at in range(run.first + 1, run.after - 1) if is_counted else ():
        if texts[at] in _FEW and texts[at - 1] not in (*_LINKS, "por", "x") and at > first:
            yield from (Run(GOODS, first, at), Run(COUNT, at, at + 1))
            first = at + 1
    yield run._replace(first=first)


def _goods_in(run: Run, line: Cut, lexicon: ShopLexicon) -> Iterator[Run]:
    """A noun with no link before it starts another product, where only the parts have rows."""
    starts = [
        at
        for at in range(run.first + 1, run.after)
        if run.label == GOODS
        and line.kinds[at] == "wordnoun"
        and line.pieces[at - 1].text not in _LINKS
    ]
    is_a_pair = run.after - run.first == 2  # "chave mandril" is one thing that the shop lacks
    if (
        not starts
        or is_a_pair
        or line.has(COUNT)
        or lexicon.finds(line.words(run.first, run.after))
    ):
        yield run
        return
    parts, first = [], run.first
    for start, end in pairwise([*starts, run.after]):
        if not lexicon.finds(line.words(first, end), whole=True):
            parts.append(Run(GOODS, first, start))
            first = start
    parts.append(run._replace(first=first))
    are_goods = all(lexicon.finds(line.words(part.first, part.after)) for part in parts)
    yield from parts if are_goods else [run]


def with_last_quantities(line: Cut, lexicon: ShopLexicon) -> Cut:
    """In "enxada 2, picareta 3" every item has the first one's shape, unless it has such a size."""
    if not line.counts_last:
        return line
    is_settled = sum(run.label == COUNT for run in line.runs) > 1
    runs = []
    for run, following in zip(line.runs, [*line.runs[1:], None], strict=True):
        last = run.after - 1 - line.kinds[run.after - 1].startswith(_COUNTERS)
        is_open = run.label == GOODS and not (following and following.label == COUNT)
        ends_in_figure = last > run.first and line.pieces[last].text.isdecimal()
        is_linked = line.pieces[last - 1].text in (*_LINKS, "x")
        if not is_open or not ends_in_figure or is_linked:
            runs.append(run)
        elif is_settled or last < run.after - 1 or not lexicon.finds(line.words(*run[1:])):
            counter = [Run(Tag.COUNTER, last + 1, run.after)] * (last + 1 < run.after)
            runs += [run._replace(after=last), Run(COUNT, last, last + 1), *counter]
        else:
            runs.append(run)
    return line.recut(runs)


def with_shared_quantity(line: Cut) -> Cut:
    """In "lixa 80, 120 e 150, 5 de cada" only the last figure counts, and the others are sizes."""
    each = next((run for run in line.runs if run.label == Tag.EACH), None)
    counts = [run for run in line.runs if each and run.label == COUNT and run.after <= each.first]
    nouns = [at for at, kind in enumerate(line.kinds) if kind.endswith("noun")]
    if not counts or not (before := [at for at in nouns if at < counts[-1].first]):
        return line
    start, end = before[-1], counts[-1].first
    runs = [run for run in line.runs if not (run.label == COUNT and start < run.first < end)]
    for at in range(start, end):
        if line.pieces[at].is_figure and not any(run.first <= at < run.after for run in runs):
            runs.append(Run(GOODS, at, at + 1))
    return line.recut(runs)
