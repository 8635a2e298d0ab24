"""Compares rows with each other and with common sense."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from catalog.product import CENTAVO, to_centavos
from catalog.reading.faults import Note, NoteKind
from catalog.reading.rows import ExportLine

_ROUNDS_TO_TWO_CENTAVOS = Decimal("0.015")


def without_repeats(lines: Sequence[ExportLine]) -> tuple[list[ExportLine], list[Note]]:
    """Keep each code's first row. Where the same product's rows disagree, neither is believed."""
    first: dict[str, ExportLine] = {}
    notes = []
    for line in lines:
        row = line.row
        earlier = first.setdefault(row.sku, line)
        if earlier is line:
            continue
        kept, text = earlier.row, f"the code is already on {earlier.place}"
        if _name_key(row.description) != _name_key(kept.description):
            text += f", for another product; this one is {row.description}"
        else:
            if row.price != kept.price:
                kept, text = kept._replace(price=None), f"{text}; prices differ, so none is quoted"
            if row.stock != kept.stock:
                kept, text = kept._replace(stock=None), f"{text}; stocks differ, so it is unknown"
            first[row.sku] = earlier._replace(row=kept)
        notes.append(line.note(NoteKind.REPEATED_CODE, text, skipped=True))
    return list(first.values()), notes


def doubts(lines: Sequence[ExportLine]) -> Iterator[Note]:
    """Yield a note for each loaded row that looks wrong."""
    named: dict[str, tuple[ExportLine, Decimal]] = {}
    for line in lines:
        row = line.row
        if row.stock is not None and row.stock < 0:
            text = f"a stock of {row.stock.normalize():f} counts as none"
            yield line.note(NoteKind.NEGATIVE_STOCK, text)
        if not (price := row.price):
            continue
        if price < 0:
            yield line.note(NoteKind.BAD_PRICE, f"{price:f} is negative, so none is quoted")
            continue
        if price < _ROUNDS_TO_TWO_CENTAVOS:
            fate = "is quoted as one centavo" if to_centavos(price) == CENTAVO else "is no price"
            yield line.note(NoteKind.TINY_PRICE, f"{price:f} {fate}: {row.description}")
        other, other_price = named.setdefault(_name_key(row.description), (line, price))
        if other is not line and to_centavos(other_price) != to_centavos(price):
            text = f"{price:f} here and {other_price:f} on {other.place}: {row.description}"
            yield line.note(NoteKind.SAME_NAME, text)


def _name_key(description: str) -> str:
    return " ".join(description.upper().split())
