"""Sets of row numbers."""

from collections.abc import Iterable
from typing import TypeAlias

from pyroaring import FrozenBitMap

Rows: TypeAlias = FrozenBitMap
NO_ROWS = Rows()


def any_of(bitmaps: Iterable[Rows]) -> Rows:
    rows = NO_ROWS
    for bitmap in bitmaps:
        if not rows:
            rows = bitmap
        elif not bitmap.issubset(rows):  # the test is many times cheaper than a union
            rows |= bitmap
    return rows
