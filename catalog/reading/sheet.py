"""A grid of cells, from a text file or one sheet of a workbook, and the limits on its size."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_ROWS = 500_000
MAX_CELLS = 30_000_000
MAX_ROW_CHARS = 2_000  # in the columns that are loaded
HEADER_WITHIN = 100  # rows that are not empty
UNCALCULATED = "a formula that was never calculated"  # stands in the cell

# Only a workbook's numeric cells are Decimal: they have no decimal mark to decide.
Cell = str | Decimal


class Record(NamedTuple):
    line: int
    cells: Sequence[Cell]


@dataclass(frozen=True, slots=True)
class Sheet:
    name: str  # empty for a text file
    records: list[Record]  # without the empty ones
    terminated: bool = True  # False when the last line has no line break

    def place(self, line: int) -> str:
        return f"sheet {self.name!r}, line {line}" if self.name else f"line {line}"
