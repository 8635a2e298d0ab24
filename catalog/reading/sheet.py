"""A grid of cells, from a text file or one sheet of a workbook, and the limits on its size."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from catalog.reading.faults import Place

MAX_FILE_BYTES = 100_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_ROWS = 500_000
MAX_CELLS = 30_000_000
MAX_ROW_CHARS = 2_000  # in the columns that are loaded
HEADER_WITHIN = 100  # rows that are not empty
WIDEST_HEADER = 1_000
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
    hidden: frozenset[int] = frozenset()  # lines

    def place(self, line: int, column: str = "") -> Place:
        return Place(self.name, line, column)


def column_letter(position: int) -> str:
    """Return the name that a spreadsheet gives the column: A for 0, AA for 26."""
    before, last = divmod(position, 26)
    return (column_letter(before - 1) if before else "") + chr(ord("A") + last)


def column_position(letters: str) -> int:
    digits = (ord(letter) - ord("@") for letter in reversed(letters.upper()))
    return sum(digit * 26**place for place, digit in enumerate(digits)) - 1
