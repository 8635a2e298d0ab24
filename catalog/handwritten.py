"""Reads the TOML files that an owner edits by hand, and figures as Brazilians type them."""

import re
import tomllib
from collections.abc import Callable, Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from catalog.reading.faults import CatalogError
from catalog.reading.text import decode

Shape = TypeVar("Shape", bound=BaseModel)

# What a paste from a browser or a chat brings along.
_PASTED = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u2009\u202f", " ") | dict.fromkeys("\u200b\u200e\u200f\u2060", "")
)
_GROUPED = r"[1-9]\d{0,2}(?:\.\d{3})+"
_FIGURE = re.compile(
    rf"(?:R\$ *)?(?:(?P<whole>{_GROUPED}|\d+)(?:,(?P<decimals>\d+))?|(?P<plain>\d+\.\d+))"
    r" *(?:%|reais)?",
    re.ASCII | re.IGNORECASE,
)
_DOUBTFUL = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")
_ASSIGNMENT = re.compile(r"(\s*[\w.\"-]+\s*=\s*)([^#]*?)(\s*(?:#.*)?)")
_NOT_A_NUMBER = {"decimal_parsing", "float_parsing", "int_parsing"}
_MOST_MENDS = 200


class HandwritingError(ValueError):
    """A file is not TOML, or holds a figure that can be read two ways."""

    def __init__(self, cause: str, portuguese: str) -> None:
        super().__init__(cause)
        self.portuguese = portuguese


def unpasted(text: str) -> str:
    return text.translate(_PASTED)


def read_figure(typed: str) -> Decimal | None:
    """Read "7,5", "10%" or "R$ 1.000". A dot is a decimal point only where it cannot group."""
    found = _FIGURE.fullmatch(unpasted(typed).strip())
    if not found:
        return None
    decimals = f".{found['decimals']}" if found["decimals"] else ""
    return Decimal(found["plain"] or found["whole"].replace(".", "") + decimals)


def is_doubtful(number: str) -> bool:
    """Whether TOML and a Brazilian would read this number a thousandfold apart."""
    return bool(_DOUBTFUL.fullmatch(number))


def toml_figure(value: Decimal) -> str:
    text = f"{value.normalize():f}"
    return f"{text}0" if is_doubtful(text) else text


def toml_text(path: Path) -> str:
    """Return a file's text as valid TOML. A missing file is an empty one."""
    try:
        lines = unpasted(decode(path.read_bytes())).split("\n")
    except FileNotFoundError:
        return ""
    except CatalogError:
        raise HandwritingError(
            "cannot be read as text; save it again as UTF-8", "não é um arquivo de texto"
        ) from None
    for mends in range(_MOST_MENDS + 1):
        try:
            tomllib.loads("\n".join(lines))
            break
        except tomllib.TOMLDecodeError as error:
            place = re.search(r"line (\d+)", str(error))
            at = int(place[1]) - 1 if place else len(lines) - 1
            mended = _mended(lines[at])
            if mended == lines[at] or mends == _MOST_MENDS:
                raise _not_toml(error, at + 1, lines[at]) from None
            lines[at] = mended
    return "\n".join(lines)


def read_toml(path: Path) -> dict[str, Any]:
    text = toml_text(path)

    def exact(number: str) -> Decimal:
        _refuse_doubt(number, text)
        return Decimal(number)

    values = tomllib.loads(text, parse_float=exact)
    for quoted in _texts(values):
        _refuse_doubt(quoted, text)
    return values


def validated(shape: type[Shape], values: dict[str, Any]) -> Shape:
    """Validate, taking "7,5" or "10%" in quotes wherever the shape wants a number."""
    try:
        return shape.model_validate(values)
    except ValidationError as error:
        for fault in error.errors():
            if fault["type"] in _NOT_A_NUMBER:
                _replace(values, fault["loc"], read_figure)
    return shape.model_validate(values)


def _replace(holder: Any, place: tuple[str | int, ...], read: Callable[[str], object]) -> None:
    try:
        for step in place[:-1]:
            holder = holder[step]
        figure = read(holder[place[-1]])
    except (LookupError, TypeError):  # the fault is about a key, and not its value
        return
    if figure is not None:
        holder[place[-1]] = figure


def _texts(value: object) -> Iterator[str]:
    """Yield each text that is a setting's whole value. One in a list is a code or a word."""
    if isinstance(value, dict):
        for inner in value.values():
            yield from [inner] if isinstance(inner, str) else _texts(inner)
    elif isinstance(value, list):
        for inner in value:
            yield from _texts(inner)


def _mended(line: str) -> str:
    """Turn `max_percent = 7,5%` into TOML, and straighten a word processor's quotes."""
    found = _ASSIGNMENT.fullmatch(line)
    if found and not is_doubtful(found[2].rstrip("% ")):
        figure = read_figure(found[2])
        if figure is not None and not found[2].isdigit():
            return found[1] + toml_figure(figure) + found[3]
    return re.sub("[“”]", '"', line)


def _not_toml(error: tomllib.TOMLDecodeError, number: int, line: str) -> HandwritingError:
    hint = (
        "Put a Windows path in single quotes: file = 'C:\\ERP\\produtos.csv'"
        if "\\" in line
        else 'Write name = "text", name = 1.5 or name = true, once each'
    )
    return HandwritingError(f"{error}. {hint}", f"tem um erro de escrita na linha {number}")


def _refuse_doubt(number: str, text: str) -> None:
    if not is_doubtful(number):
        return
    found = re.search(rf"^[^#\n]*(?<![\d.]){re.escape(number)}(?!\d)", text, re.MULTILINE)
    line = text.count("\n", 0, found.start() if found else 0) + 1
    large, small = number.replace(".", ""), toml_figure(Decimal(number))
    raise HandwritingError(
        f"line {line}: the dot of {number} may mark thousands or decimals; "
        f"write {large} or {small}",
        f"tem “{number}” na linha {line}, que pode ser {large} ou {small.replace('.', ',')}",
    )
