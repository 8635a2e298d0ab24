"""Each dimension's sizes in order: for ranges, and for the neighbours of a missing size."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from heapq import merge

from catalog import keys
from index.rows import NO_ROWS, Rows, any_of

# Sizes are skipped this many at a time where a product has none of them.
_FLIGHT = 24


def _number(ratio: str) -> float:
    top, _, below = ratio.partition("/")
    return int(top) / int(below or 1)


class Ranges:
    """The rows that state a range, such as 100-240V. A set of 6 A 32MM may skip sizes."""

    def __init__(self, sizes: dict[str, Rows], sets: Rows) -> None:
        found = defaultdict(list)
        for key, rows in sizes.items():
            if key.startswith(keys.RANGE):
                dimension, low, high = key[1:].split(":")
                found[dimension].append((_number(low), _number(high), rows - sets))
        self._steps: dict[str, tuple[list[float], list[Rows]]] = {}
        for dimension, ranges in found.items():
            ends = sorted({end for low, high, _ in ranges for end in (low, high)})
            up_to = [
                any_of(rows for low, high, rows in ranges if low < end <= high) for end in ends
            ]
            self._steps[dimension] = ends, [*up_to, NO_ROWS]

    def around(self, dimension: str, amount: float) -> Rows:
        steps = self._steps.get(dimension)
        return steps[1][bisect_left(steps[0], amount)] if steps else NO_ROWS


class Ladders:
    def __init__(self, sizes: dict[str, Rows]) -> None:
        found = defaultdict(list)
        for key, rows in sizes.items():
            dimension, _, amount = key.partition(":")
            if amount and key[0].isalpha() and "@" not in amount and _number(amount):
                found[dimension].append((_number(amount), rows))
        self._rungs = {name: sorted(each, key=lambda rung: rung[0]) for name, each in found.items()}
        self._flights = {
            name: [
                any_of(rows for _, rows in rungs[at : at + _FLIGHT])
                for at in range(0, len(rungs), _FLIGHT)
            ]
            for name, rungs in self._rungs.items()
        }

    def stating(self, dimension: str) -> Rows:
        """Return the rows that have any size of this dimension."""
        return any_of(self._flights.get(dimension, ()))

    def outwards(self, dimension: str, amount: float, among: Rows) -> Iterator[Rows]:
        """Yield the rows of each size that `among` has, the nearest by ratio first."""
        rungs = self._rungs.get(dimension)
        if not rungs or not amount:
            return
        above = bisect_left(rungs, amount, key=lambda rung: rung[0])
        up, down = (
            self._climb(dimension, above, 1, among),
            self._climb(dimension, above - 1, -1, among),
        )
        for _, rows in merge(up, down, key=lambda rung: max(rung[0] / amount, amount / rung[0])):
            yield rows

    def _climb(
        self, dimension: str, at: int, step: int, among: Rows
    ) -> Iterator[tuple[float, Rows]]:
        rungs, flights = self._rungs[dimension], self._flights[dimension]
        while 0 <= at < len(rungs):
            flight = at // _FLIGHT
            end = min(len(rungs), (flight + 1) * _FLIGHT) if step > 0 else flight * _FLIGHT - 1
            if among.intersect(flights[flight]):
                yield from (rungs[i] for i in range(at, end, step) if among.intersect(rungs[i][1]))
            at = end
