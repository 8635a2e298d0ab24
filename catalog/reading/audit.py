"""Compares rows with each other and with common sense."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from catalog.product import CENTAVO, to_centavos
from catalog.reading.faults import Note, NoteKind
from catalog.reading.rows import Line

_ROUNDS_TO_TWO_CENTAVOS = Decimal("0.015")


def without_repeats(lines: Sequence[Line]) -> tuple[list[Line], list[Note]]:
    """Keep each code's first row. Where the same product's rows disagree, neither is believed."""
    first: dict[str, Line] = {}
    notes = []
    for line in lines:
        row = line.row
        number, kept = first.setdefault(row.sku, line)
        if number == line.number:
            continue
        text = f"the code is already on line {number}"
        if _name_key(row.description) != _name_key(kept.description):
            text += f", for another product; this one is {row.description}"
        else:
            if row.price != kept.price:
                kept, text = kept._replace(price=None), f"{text}; prices differ, so none is quoted"
            if row.stock != kept.stock:
                kept, text = kept._replace(stock=None), f"{text}; stocks differ, so it is unknown"
            first[row.sku] = Line(number, kept)
        notes.append(Note(line.number, NoteKind.REPEATED_CODE, row.sku, text, skipped=True))
    return list(first.values()), notes


def doubts(lines: Sequence[Line]) -> Iterator[Note]:
    """Yield a note for each loaded row that looks wrong."""
    named: dict[str, tuple[int, Decimal]] = {}
    for number, row in lines:
        if row.stock is not None and row.stock < 0:
            text = f"a stock of {row.stock.normalize():f} counts as none"
            yield Note(number, NoteKind.NEGATIVE_STOCK, row.sku, text)
        if not (price := row.price):
            continue
        if price < 0:
            yield Note(
                number, NoteKind.BAD_PRICE, row.sku, f"{price:f} is negative, so none is quoted"
            )
            continue
        if price < _ROUNDS_TO_TWO_CENTAVOS:
            fate = "is quoted as one centavo" if to_centavos(price) == CENTAVO else "is no price"
            yield Note(number, NoteKind.TINY_PRICE, row.sku, f"{price:f} {fate}: {row.description}")
        other, other_price = named.setdefault(_name_key(row.description), (number, price))
        if other != number and to_centavos(other_price) != to_centavos(price):
            text = f"{price:f} here and {other_price:f} on line {other}: {row.description}"
            yield Note(number, NoteKind.SAME_NAME, row.sku, text)


def _name_key(description: str) -> str:
    return " ".join(description.upper().split())
