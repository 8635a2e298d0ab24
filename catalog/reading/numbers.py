"""Reads a column of numbers. The decimal mark is decided once, by the whole column."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from catalog.reading.faults import CatalogError, Place
from catalog.reading.settings import DecimalMark
from catalog.reading.sheet import Cell

_LARGEST = Decimal(10) ** 12
_STRAY_SHARE = 0.05  # of cells typed with the other mark, above which the column is undecided
_ABC_CLASSES = {"A": Decimal(3), "B": Decimal(2), "C": Decimal(1), "D": Decimal(0)}

_PLAIN = re.compile(r"(\d{1,12})(?:([.,])(\d{1,20}))?", re.ASCII)
_CURRENCY = re.compile(r"r\$|brl|reais|^'", re.I)
_NEGATIVE = re.compile(r"[-−–]\s*(.+)|(.+?)\s*-|\(\s*(.+?)\s*\)")
_BLANK = frozenset({"", "-", "--", "–", "—", "null", "none", "nan", "n/a", "n/d", "\\n"})


def _grammar(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands} ]\d{{3}}){{1,3}}"
    return re.compile(rf"(?=.*\d)({grouped}|\d{{0,15}})(?:[{decimal}](\d{{0,20}}))?", re.ASCII)


_GRAMMARS: dict[DecimalMark, re.Pattern[str]] = {
    "comma": _grammar(",", "."),
    "point": _grammar(".", ","),
}


@dataclass(slots=True)
class Spelling:
    """A cell's value under each mark, None where the mark cannot read it."""

    comma: Decimal | None = None
    point: Decimal | None = None
    proves: DecimalMark | None = None
    blank: bool = False


@dataclass(frozen=True, slots=True)
class Numbers:
    values: list[Decimal | None]
    unreadable: list[int]  # positions of the cells that are neither blank nor a number
    mark: DecimalMark | None


def read_numbers(
    cells: Sequence[Cell],
    *,
    setting: str,
    place: Callable[[int], Place],
    chosen: DecimalMark | None,
    fallback: DecimalMark | None = None,
) -> Numbers:
    """Read the cells with the `chosen` mark, else the one that they prove, else the `fallback`."""
    counts = Counter(cells)
    spellings = {cell: _spell(cell) for cell in counts}
    votes: Counter[DecimalMark] = Counter()
    examples: dict[DecimalMark, Cell] = {}
    for cell, spelling in spellings.items():
        if spelling.proves:
            votes[spelling.proves] += counts[cell]
            examples.setdefault(spelling.proves, cell)

    def refuse(cell: Cell, cause: str) -> CatalogError:
        remedy = f'{setting} to "comma" (1.234,50) or "point" (1,234.50)'
        doubt = f"não dá para saber se os decimais de “{cell}” vêm depois da vírgula ou do ponto"
        return CatalogError(
            cause,
            f"{doubt}; escolha o separador decimal",
            place=place(cells.index(cell)),
            setting=remedy,
        )

    (major, most), (minor, fewest) = sorted(((m, votes[m]) for m in _GRAMMARS), key=lambda v: -v[1])
    if chosen == minor and most > fewest:
        cause = f"{examples[major]!r} and most of its column have a decimal {major}, not a {chosen}"
        raise refuse(examples[major], cause)
    if not chosen and fewest > _STRAY_SHARE * votes.total():
        cause = f"the column mixes decimal marks, as in {examples[minor]!r} and {examples[major]!r}"
        raise refuse(examples[minor], cause)
    mark = chosen or (major if most else fallback)
    if mark is None:
        for cell, spelling in spellings.items():
            if spelling.comma != spelling.point:
                raise refuse(cell, f"{cell!r} is ambiguous: {_both_readings(spelling)}")
    values = {cell: s.comma if mark == "comma" else s.point for cell, s in spellings.items()}
    bad = {cell for cell, value in values.items() if value is None and not spellings[cell].blank}
    unreadable = [at for at, cell in enumerate(cells) if cell in bad] if bad else []
    return Numbers([values[cell] for cell in cells], unreadable, mark)


def read_sales(cells: Sequence[Cell], mark: DecimalMark | None) -> list[Decimal | None]:
    """Read quantities sold or ABC classes. They only order products, so no cell is an error."""

    def value(cell: Cell) -> Decimal | None:
        if (grade := str(cell).strip().upper().rpartition(" ")[2]) in _ABC_CLASSES:
            return _ABC_CLASSES[grade]
        spelling = _spell(cell)
        return spelling.point if (spelling.proves or mark) == "point" else spelling.comma

    values = {cell: value(cell) for cell in set(cells)}
    return [values[cell] for cell in cells]


def _both_readings(spelling: Spelling) -> str:
    readings = [f"{v.normalize():f}" for v in (spelling.point, spelling.comma) if v is not None]
    return f"it may mean {' or '.join(readings)}, and no other cell shows the decimal mark"


def _spell(cell: Cell) -> Spelling:
    if isinstance(cell, Decimal):
        value = _canonical(cell)
        return Spelling(value, value)
    if plain := _PLAIN.fullmatch(cell):
        return _spell_plain(*plain.groups(""))
    text = _CURRENCY.sub("", unicodedata.normalize("NFKC", cell[:80]).strip()).strip()
    if text.lower() in _BLANK:
        return Spelling(blank=True)
    sign = ""
    if negative := _NEGATIVE.fullmatch(text):
        sign, text = "-", negative[negative.lastindex or 0]
    comma, point = (_value(_GRAMMARS[mark], sign, text.lstrip("+")) for mark in ("comma", "point"))
    # "1.050.000" proves nothing: it is what Excel makes of 105.0000.
    if point is None and comma is not None and "," in text:
        return Spelling(comma, None, "comma")
    if comma is None and point is not None and "." in text:
        return Spelling(None, point, "point")
    return Spelling(comma, point)


def _spell_plain(whole: str, mark: str, fraction: str) -> Spelling:
    """Read bare digits with at most one mark, as nearly every cell is, without the grammars."""
    value = _decimal(whole, fraction)
    if not mark:
        return Spelling(value, value)
    may_group = len(fraction) == 3 and len(whole) <= 3 and whole[0] != "0"
    grouped = _decimal(whole + fraction, "") if may_group else None
    if mark == ",":
        return Spelling(value, grouped, None if may_group else "comma")
    return Spelling(grouped, value, None if may_group else "point")


def _decimal(whole: str, fraction: str) -> Decimal:
    # Two decimals at least and no idle zeros, so that equal numbers are written alike.
    return Decimal(f"{whole}.{fraction.rstrip('0').ljust(2, '0')}")


def _value(grammar: re.Pattern[str], sign: str, text: str) -> Decimal | None:
    if not (found := grammar.fullmatch(text)):
        return None
    whole = found[1].replace(".", "").replace(",", "").replace(" ", "")
    value = _decimal(f"{sign}0{whole}", found[2] or "")
    return value if abs(value) < _LARGEST else None


def _canonical(value: Decimal) -> Decimal | None:
    if not value.is_finite():
        return None
    text = format(value.copy_abs(), ".12f") if value.adjusted() < -5 else f"{value.copy_abs():f}"
    return _value(_GRAMMARS["point"], "-" if value < 0 else "", text)
