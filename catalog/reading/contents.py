"""Guesses columns from their cells. A guess is only ever shown to the owner, and never loaded."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import zip_longest

from catalog.reading.sheet import Cell, Record

_FIGURE = re.compile(r"(R\$)?\s*-?\d[\d.,]*")
_MONEY = re.compile(r"(R\$)?\s*[\d.,]*\d[.,]\d\d?")
_SAMPLE = 200


def is_figure(cell: Cell) -> bool:
    return isinstance(cell, Decimal) or bool(_FIGURE.fullmatch(cell.strip()))


def guess_columns(records: Sequence[Record]) -> dict[str, int]:
    """Return the likeliest positions of the code, the description and the price."""
    rows = [cells for _, cells in records[:_SAMPLE] if sum(cell != "" for cell in cells) > 1]
    columns = {
        at: texts
        for at, column in enumerate(zip_longest(*rows, fillvalue=""))
        if 2 * len(texts := [text for cell in column if (text := str(cell).strip())]) > len(rows)
    }
    guesses: dict[str, int] = {}

    def take(field: str, fitness: Callable[[list[str]], float]) -> None:
        best = max(columns, key=lambda at: fitness(columns[at]), default=None)
        if best is not None and fitness(columns[best]):
            guesses[field] = best
            del columns[best]

    take("description", lambda texts: sum(map(str.isalpha, "".join(set(texts)))))
    take("price", _typical_amount)  # of a cost and a price, the price is the larger
    take("sku", _likeness_to_codes)
    guesses.setdefault("sku", guesses.get("description", 0))
    return {field: guesses[field] for field in ("sku", "description", "price") if field in guesses}


def _likeness_to_codes(texts: list[str]) -> float:
    is_unique = len(set(texts)) > 0.9 * len(texts)
    return is_unique * (1 if _is_money(texts) else 2)


def _is_money(texts: list[str]) -> bool:
    return 2 * sum(bool(_MONEY.fullmatch(text)) for text in texts) > len(texts)


def _typical_amount(texts: list[str]) -> float:
    if not _is_money(texts):
        return 0
    amounts = (re.split(r"[.,](?=\d\d?$)", text) for text in texts if _MONEY.fullmatch(text))
    values = sorted(float(re.sub(r"\D", "", whole) + f".{cents}") for whole, cents in amounts)
    return values[len(values) // 2]
