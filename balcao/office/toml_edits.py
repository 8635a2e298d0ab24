"""Changes values in a TOML file, and leaves its comments and everything else as they are."""

import re
import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.container import OutOfOrderTableProxy
from tomlkit.items import AoT, Table

from balcao.office.forms import ORIGIN, Doubtful, Values, without_origins
from catalog.handwritten import HandwritingError, is_doubtful, toml_figure, toml_text

# Deleting a table would take the comments below it, which are often about the next one.
# So it is emptied and marked instead, and only its header is cut from the text.
_GONE = "balcao: removed"
_GONE_HEADER = re.compile(rf"^[ \t]*\[.*# {_GONE}\n?", re.MULTILINE)


def read_values(path: Path) -> Values:
    def exact(number: str) -> object:
        return Doubtful(number) if is_doubtful(number) else Decimal(number)

    return tomllib.loads(toml_text(path), parse_float=exact)


def write_values(path: Path, values: Values) -> None:
    document = tomlkit.parse(toml_text(path))
    _update(document, read_values(path), values)
    text = re.sub(r"\n{3,}(?=\[|#|\Z)", "\n\n", _GONE_HEADER.sub("", tomlkit.dumps(document)))
    path.write_text(text.strip("\n") + "\n", encoding="utf-8", newline="\n")
    if read_values(path) != without_origins(values):
        raise HandwritingError(
            "its layout cannot be edited safely", "está escrito de um jeito que a página não altera"
        )


def _update(table: Any, old: Values, new: Values) -> None:
    for key in old.keys() - new.keys():
        _remove(table, key)
    for key, value in new.items():
        if key == ORIGIN or (key in old and value == old[key]):
            continue
        if isinstance(value, dict) and isinstance(old.get(key), dict):
            _update(table[key], old[key], value)
        elif _are_rows(value) and key in old and isinstance(table[key], AoT):
            _update_rows(table[key], old[key], value)
        else:
            table[key] = _item(value)


def _update_rows(tables: AoT, old: list[Values], new: list[Values]) -> None:
    kept = {row[ORIGIN]: row for row in new if ORIGIN in row}
    for at, row in enumerate(old):
        if at in kept:
            _update(tables[at], row, kept[at])
        else:
            _empty(tables[at])
    for row in new:
        if ORIGIN not in row:
            tables.append(_table(row))


def _remove(table: Any, key: str) -> None:
    item = table[key]
    if isinstance(item, AoT):
        for row in item:
            _empty(row)
    elif isinstance(item, Table) and not item.is_super_table():
        _empty(item)
    else:
        del table[key]


def _empty(table: Table | OutOfOrderTableProxy) -> None:
    for key in list(table):
        _remove(table, key)
    if isinstance(table, Table):
        table.comment(_GONE)


def _are_rows(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _table(values: Values, *, is_row: bool = True) -> Table:
    table = tomlkit.table()
    # Tables go last, since a key written after one would belong to it.
    for key, value in sorted(values.items(), key=lambda pair: _are_rows(pair[1])):
        if key != ORIGIN:
            table[key] = _inline(value) if is_row and isinstance(value, dict) else _item(value)
    table.trivia.indent = "\n"
    if not is_row:
        table.add(tomlkit.nl())
    return table


def _inline(values: Values) -> object:
    table = tomlkit.inline_table()
    table.update({key: _item(value) for key, value in values.items()})
    return table


def _item(value: Any) -> object:
    if isinstance(value, Decimal):
        return tomlkit.value(toml_figure(value))
    if isinstance(value, dict):
        return _table(value, is_row=False)
    if _are_rows(value):
        return AoT([_table(row) for row in value])
    return [*map(_item, value)] if isinstance(value, list) else value
