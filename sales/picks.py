"""The shop's own choices, kept in two files that a clerk can edit."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from threading import Lock
from types import MappingProxyType
from typing import NamedTuple

from catalog.lexicon import FILLERS, stem
from catalog.reading.text import decode
from sales.counting import Counting, measure_named
from sales.marks import Words
from units.scanner import tokenize
from units.tokens import Word

USUAL_FILE = "usual.tsv"
HOLDS_FILE = "holds.tsv"
_HEADINGS = {
    USUAL_FILE: "# O produto de sempre: palavras do cliente <TAB> código. Exemplo: cimento\t1020",
    HOLDS_FILE: "# Quanto vem em uma unidade: código <TAB> conteúdo. Exemplo: 3040\t100 m",
}
_SEPARATOR = re.compile(r"\s*[\t;]\s*")
_AMOUNT = re.compile(r"([1-9]\d{0,2}(?:\.\d{3}){1,2}(?![\d.])|\d{1,9})(?:[,.](\d{1,6}))?\s*(\S*)")
_WRITING = Lock()


class PicksError(ValueError):
    """A pick cannot be read or kept. The message names the cause."""


class Holds(NamedTuple):
    """What one of a product's ERP unit holds."""

    amount: Decimal
    of: str = ""  # "m", "m²", "m³", "kg", "t" or "L"; empty for pieces

    @property
    def text(self) -> str:
        return f"{self.amount:f} {self.of}".replace(".", ",").strip()


@dataclass(frozen=True, eq=False)
class Picks:
    usual: Mapping[str, str] = field(default_factory=dict)  # a customer's words, and a code
    holds: Mapping[str, Holds] = field(default_factory=dict)  # by code

    def __post_init__(self) -> None:
        object.__setattr__(self, "usual", MappingProxyType(dict(self.usual)))
        object.__setattr__(self, "holds", MappingProxyType(dict(self.holds)))


def words_of(phrase: str) -> Words:
    """Return what stays of a phrase when order, accents, plurals and "de" are set aside."""
    return frozenset(
        stem(token.text) if isinstance(token, Word) else _figure(token.text, token.place)
        for token in tokenize(phrase, spoken=True)
        if not isinstance(token, Word) or token.text not in FILLERS
    )


def _figure(text: str, place: int) -> str:
    """A bare 25 and 25 mm are the same words, while 25x20 and 20x25 are not."""
    return text.removesuffix(" mm") + "x" * place


def read_holds(text: str) -> Holds:
    """Read "100 m", "2,32 m²" or "1.000"."""
    found = _AMOUNT.fullmatch(text.strip())
    amount = Decimal(f"{found[1].replace('.', '')}.{found[2] or ''}") if found else 0
    if not found or not amount:
        raise PicksError(f"{text!r} is not an amount above zero, such as 1000, 100 m or 2,32 m²")
    word = found[3]
    is_pieces = Counting().counts(word, "") or Counting().counts("", word)
    if not measure_named(word) and not is_pieces:
        raise PicksError(f"{word!r} is not one of m, m², m³, kg, t and L; leave it out for pieces")
    if "." in found[1] and measure_named(word):
        raise PicksError(f"the dot of {text!r} may mark thousands or decimals; use a comma or none")
    return Holds(Decimal(amount), measure_named(word))


def read_picks(folder: Path) -> Picks:
    usual = {words: sku for _, words, sku in _entries(folder / USUAL_FILE)}
    holds = {}
    for number, sku, amount in _entries(folder / HOLDS_FILE):
        try:
            holds[sku] = read_holds(amount)
        except PicksError as error:
            raise PicksError(f"{folder / HOLDS_FILE}, line {number}: {error}") from None
    return Picks(usual, holds)


def set_usual(folder: Path, words: str, sku: str) -> Picks:
    """Make this row the one that these words get. Return the shop's picks as they now stand."""
    if not words_of(words):
        raise PicksError(f"{words!r} has no word that names a product")
    words = " ".join(words.replace(";", " ").split()).lstrip("#")
    return _rewrite(folder, USUAL_FILE, words_of, words, _code(sku))


def remove_usual(folder: Path, words: str) -> Picks:
    return _rewrite(folder, USUAL_FILE, words_of, words)


def set_holds(folder: Path, sku: str, holds: Holds) -> Picks:
    """Declare what one of this product's unit holds."""
    return _rewrite(folder, HOLDS_FILE, str, _code(sku), read_holds(holds.text).text)


def remove_holds(folder: Path, sku: str) -> Picks:
    return _rewrite(folder, HOLDS_FILE, str, sku)


def _code(sku: str) -> str:
    if not sku.strip() or sku.startswith("#") or _SEPARATOR.search(sku) or not sku.isprintable():
        raise PicksError(f"the code {sku!r} cannot be written in a line of a table")
    return sku.strip()


def _lines(path: Path) -> list[str]:
    try:
        return decode(path.read_bytes()).splitlines()
    except FileNotFoundError:
        return []


def _unquoted(cell: str) -> str:
    """Undo what a spreadsheet does to a cell with an inch mark."""
    return cell[1:-1].replace('""', '"') if len(cell) > 2 and cell[0] == cell[-1] == '"' else cell


def _entries(path: Path) -> Iterator[tuple[int, str, str]]:
    for number, line in enumerate(_lines(path), 1):
        cells = [_unquoted(cell) for cell in _SEPARATOR.split(line.strip()) if cell]
        if not cells or cells[0].lstrip('"').startswith("#"):
            continue
        if len(cells) != 2:
            raise PicksError(
                f"{path}, line {number}: expected two cells with a tab or a semicolon between"
                f" them, and found {line.strip()!r}"
            )
        yield number, cells[0], cells[1]


def _rewrite(
    folder: Path, name: str, key: Callable[[str], object], left: str, right: str = ""
) -> Picks:
    """Replace or drop one entry, and keep the clerk's other lines and comments as they are."""
    path = folder / name
    with _WRITING:
        read_picks(folder)  # a faulty file is reported before anything changes
        old = {number for number, cell, _ in _entries(path) if key(cell) == key(left)}
        lines = [line for number, line in enumerate(_lines(path), 1) if number not in old]
        if right:
            lines = [*(lines or [_HEADINGS[name]]), f"{left}\t{right}"]
        if right or old:
            draft = path.with_suffix(".new")
            draft.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
            draft.replace(path)
        return read_picks(folder)
