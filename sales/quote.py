"""A quote at today's prices."""

from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from catalog.product import Product
from sales.lines import FilledLine, LineStatus


@dataclass(frozen=True, slots=True)
class Quote:
    lines: tuple[FilledLine, ...]
    valid_until: datetime  # in the shop's time zone

    @property
    def priced(self) -> tuple[FilledLine, ...]:
        return tuple(line for line in self.lines if line.status is LineStatus.PRICED)

    @property
    def total(self) -> Decimal:
        return sum((line.total or Decimal(0) for line in self.lines), Decimal(0))

    @property
    def partial(self) -> bool:
        return len(self.priced) < len(self.lines)

    @property
    def products(self) -> tuple[Product, ...]:
        """Every row that a line names or offers."""
        rows = (row for line in self.lines for row in (line.product, *line.options))
        return tuple(row for row in rows if row)
