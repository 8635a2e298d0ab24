"""Figures as Brazilians write them."""

from decimal import Decimal

_SWAP_MARKS = str.maketrans(",.", ".,")
_DOTTED_FROM = 10_000


def number(value: Decimal, least_decimals: int = 0) -> str:
    """Return 1.234,5 with every decimal that the value has."""
    decimals = len(format(value, "f").partition(".")[2].rstrip("0"))
    return f"{value:,.{max(decimals, least_decimals)}f}".translate(_SWAP_MARKS)


def count(value: Decimal) -> str:
    """Below 10.000 a count reads better without its dot."""
    return number(value).replace(".", "") if value < _DOTTED_FROM else number(value)


def money(amount: Decimal) -> str:
    """The one way in which money is written. R$ 3,751 would read as thousands, so it gets a 0."""
    written = number(amount, 2)
    return f"R$ {written}0" if written[-4:-3] == "," else f"R$ {written}"
