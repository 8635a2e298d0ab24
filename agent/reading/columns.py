"""Lines pasted from a spreadsheet: which column counts, and which name the product."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from catalog.tables import read_table, split_list
from units.text import fold

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_AMOUNT = re.compile(rf"({_NUMBER.pattern}) ?([^\W\d]+[23²³]?)?\.?")
_CODE = re.compile(r"\d{5,}|0\d\d+")
_PRICE = re.compile(r"r\$.*|[\d.]+,\d\d")
_SEPARATORS = ("\t", "|", ";")
_FEWEST_CELLS = 3  # two cells are an ordinary line with a separator


class TableRow(NamedTuple):
    words: str
    amount: str
    counter: str


@cache
def _headings() -> dict[str, str]:
    rows = read_table("reader/columns.tsv", 2)
    return {fold(word): role for role, words in rows for word in split_list(words)}


def table_rows(
    lines: Sequence[str], is_counter: Callable[[str], bool]
) -> dict[int, TableRow | None]:
    """Return the table's lines by their place. A line of headings or of rules is None."""
    cells = _cells(lines)
    rows: dict[int, TableRow | None] = {}
    named: list[str] = []
    for at, row in list(cells.items()):
        roles = [_role(cell) for cell in row]
        is_heading = "quantity" in roles and not any(map(_NUMBER.fullmatch, row))
        if is_heading or not any(map(str.isalnum, "".join(row))):
            named = roles if is_heading else named
            rows[at] = None
            del cells[at]
    columns = list(zip(*cells.values(), strict=True))
    if not columns or (not named and len(columns) < _FEWEST_CELLS):
        return {}
    roles = _settled(columns, named or [""] * len(columns), is_counter)
    for at, row in cells.items():
        said = {
            role: " ".join(cell for cell, own in zip(row, roles, strict=True) if own == role)
            for role in roles
        }
        amount = _AMOUNT.fullmatch(said.get("quantity", ""))
        figure, counter = amount.groups("") if amount else ("", "")
        words = said.get("product", "").strip() or said.get("code", "")
        rows[at] = TableRow(words, figure, counter or said.get("unit", "")) if words else None
    return rows


def _cells(lines: Sequence[str]) -> dict[int, list[str]]:
    for separator in filter("".join(lines).__contains__, _SEPARATORS):
        split = {
            at: [cell.strip() for cell in line.strip("| ").split(separator)]
            for at, line in enumerate(lines)
            if separator in line.strip("|; \t")
        }
        widths = Counter(map(len, split.values())).most_common(1)
        if widths and widths[0][1] > (separator == ";"):
            width = widths[0][0]
            return {at: row for at, row in split.items() if len(row) == width}
    return {}


def _role(heading: str) -> str:
    first = re.match(r"[a-z#]*", fold(heading))
    return _headings().get(first[0] if first else "", "")


def _settled(
    columns: Sequence[Sequence[str]], named: Sequence[str], is_counter: Callable[[str], bool]
) -> list[str]:
    """Give each column its role: by its heading, and otherwise by what it holds."""
    roles = []
    for column, role in zip(columns, named, strict=True):
        held = _held([fold(cell) for cell in column if cell], is_counter)
        # "Item" heads an index in one sheet and the product in the next.
        roles.append(role if role and not (role == "other" and held == "product") else held)
    counted = [at for at, role in enumerate(roles) if role in ("figure", "index", "price")]
    if counted and "quantity" not in roles:
        beside = {at + side for at, role in enumerate(roles) if role == "unit" for side in (-1, 1)}
        likeliest = max(
            counted,
            key=lambda at: (
                roles[at] != "index" or at > 0,
                at in beside,
                roles[at] != "price",
                at if roles[at] != "price" else -at,
            ),
        )
        is_index = likeliest == 0 and roles[0] == "index" and 1 not in beside
        roles[likeliest] = "other" if is_index else "quantity"
    return ["product" if role == "figure" and at else role for at, role in enumerate(roles)]


def _held(cells: Sequence[str], is_counter: Callable[[str], bool]) -> str:
    if all(is_counter(cell.rstrip(".")) for cell in cells):
        return "unit" if cells else "other"
    if all(map(_CODE.fullmatch, cells)):
        return "code"
    if all(map(_PRICE.fullmatch, cells)):
        return "other" if cells[0].startswith("r$") else "price"
    if all(map(str.isdecimal, cells)):
        numbers = list(map(int, cells))
        if numbers == list(range(numbers[0], numbers[0] + len(cells))):
            return "index" if numbers[0] == 1 or len(cells) > 2 else "figure"
    amounts = [_AMOUNT.fullmatch(cell) for cell in cells]
    is_figure = all(found and (not found[2] or is_counter(found[2])) for found in amounts)
    return "figure" if is_figure else "product"
