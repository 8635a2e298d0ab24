"""Goods that the CRF's likeliest cut passed over, taken by their odds."""

from collections.abc import Iterator, Sequence

from agent.reading.cuts import Cut
from agent.reading.features import COUNT, GOODS, Run
from agent.reading.labels import Tag
from agent.reading.pieces import MARK
from agent.reading.senses import tells_of_having

# A missed product costs more than an extra one, and so needs less than even odds.
_LIKELY = 0.25
_IN_A_SERIES = 0.02
_NOUN_IN_A_SERIES = 0.002
_POSSIBLE = 0.005
_JOINTS = (",", "e")
_OF_THE_TRADE = ("noun", "qualifier", "brand")
_SHARE_OF_THE_PEAK = 0.4


def doubted(line: Cut) -> dict[int, float]:
    """Return the free pieces that are worth a second look, with the odds that each needs."""
    free, texts = line.free, [piece.text for piece in line.pieces]
    floors = {at: _LIKELY for at in line.free_nouns if not tells_of_having(texts[:at])}
    for run in (run for run in line.runs if run.label == GOODS):
        for step, joint in (-1, run.first - 1), (1, run.after):
            at = joint + step
            is_open = at in floors or (at in free and texts[at + 1 :] in ([], ["?"]))
            if is_open and joint in free and texts[joint] in _JOINTS:
                floors[at] = _NOUN_IN_A_SERIES if at in floors else _IN_A_SERIES
    counted = [run.after for run in line.runs if run.label in (COUNT, Tag.COUNTER)]
    if counted and line.has(GOODS):  # an order is a series too
        articles = [at + 1 for at in free if texts[at] in ("um", "uma")]
        for at in set(free).intersection([*counted, *articles]):
            if line.kinds[at].endswith(_OF_THE_TRADE):
                floors[at] = _IN_A_SERIES
        floors |= {
            at: 0
            for at in _after_amounts(line)
            if at in free and line.kinds[at].endswith(_OF_THE_TRADE)
        }
    return floors


def _after_amounts(line: Cut) -> Iterator[int]:
    """Yield the piece that follows each "e 10 m de"."""
    pieces = line.pieces
    for at in range(1, len(pieces) - 3):
        is_counted = pieces[at].is_figure and "counter" in line.kinds[at + 1]
        if is_counted and pieces[at - 1].text in _JOINTS and pieces[at + 2].text == "de":
            yield at + 3


def with_likely_goods(line: Cut, floors: dict[int, float], odds: Sequence[float]) -> Cut:
    """`odds` are each piece's, of being part of some goods' name."""
    for at in sorted(floors, key=odds.__getitem__, reverse=True):
        if odds[at] >= floors[at] and at in line.free:
            line = _around(at, line, odds)
    return line


def with_likeliest_goods(line: Cut, odds: Sequence[float]) -> Cut:
    """The intent needs goods and none were seen. A word of the trade needs little to be taken."""
    free = [at for at in line.free if line.pieces[at].shape != MARK]
    known = [at for at in free if line.kinds[at].endswith(_OF_THE_TRADE) and odds[at] >= _POSSIBLE]
    strange = [at for at in free if odds[at] >= _LIKELY / 2]
    peak = max([*known, *strange], key=odds.__getitem__, default=None)
    return line if peak is None else _around(peak, line, odds)


def _around(peak: int, line: Cut, odds: Sequence[float]) -> Cut:
    near = {at for at in line.free if odds[at] >= odds[peak] * _SHARE_OF_THE_PEAK}
    first, after = peak, peak + 1
    while first - 1 in near:
        first -= 1
    while after in near:
        after += 1
    return line.recut([*line.runs, Run(GOODS, first, after)])
