"""Splits delimited text into cells.

The csv module is not used because ERPs leave inch marks unescaped. Given `"TUBO 1/2""` it reads on
into the next line, and one product ends up with another's price.
"""

import re
from collections.abc import Iterator

SEPARATORS = "\t;|,"


class Splitter:
    """Reads records of one separator. `width` is the number of cells that a record should have."""

    def __init__(self, separator: str, width: int = 2) -> None:
        self._separator = separator
        self._width = width
        end = rf" *(?=[{separator}\n]|\Z)"
        self._escaped = re.compile(rf' *"((?:[^"]++|"")*+)"{end}')
        self._unescaped = re.compile(rf' *"([^\n]{{0,1000}}?)"{end}')
        self._bare = re.compile(rf"([^{separator}\n]*)")

    def records(self, text: str) -> Iterator[tuple[int, list[str]]]:
        """Yield each record with the number of its first line."""
        position, number = 0, 1
        while position < len(text):
            end = _line_end(text, position)
            line = text[position:end]
            if '"' in line:
                cells, end = self._quoted_record(text, position)
                yield number, cells
                number += text.count("\n", position, end)
            else:
                yield number, line.split(self._separator)
            position, number = end + 1, number + 1

    def _quoted_record(self, text: str, position: int) -> tuple[list[str], int]:
        cells = []
        while True:
            if (cell := self._escaped.match(text, position)) and not self._swallows_a_row(cell):
                cells.append(cell[1].replace('""', '"'))
            else:
                cell = self._unescaped.match(text, position)
                if cell is None or self._separator in cell[1].partition('"')[2]:
                    cell = self._bare.match(text, position)
                assert cell is not None  # a bare cell may be empty, so it always matches
                cells.append(cell[1])
            if not text.startswith(self._separator, cell.end()):
                return cells, cell.end()
            position = cell.end() + 1

    def _swallows_a_row(self, cell: re.Match[str]) -> bool:
        """Whether a cell of several lines starts and ends on lines that are whole rows."""
        if "\n" not in cell[1]:
            return False
        text = cell.string
        return all(
            text.count(self._separator, text.rfind("\n", 0, at) + 1, _line_end(text, at))
            >= self._width - 1
            for at in cell.span()
        )


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end
