"""What the gate remembers beyond the last good rows, so that no fault gets in by small steps."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from functools import reduce
from typing import NamedTuple

from catalog.product import Row
from catalog.sources.gate import ProductChange, Sizes, is_priced, needs_confirming, paired

RECENT = timedelta(days=30)


class Trusted(NamedTuple):
    """A row as last believed, for a product that has since jumped, lost its price or left."""

    row: Row
    since: date


@dataclass(frozen=True, slots=True)
class Memory:
    sizes: dict[date, Sizes] = field(default_factory=dict)  # each day's largest
    trusted: dict[str, Trusted] = field(default_factory=dict)

    @property
    def trusted_rows(self) -> dict[str, Row]:
        return {sku: each.row for sku, each in self.trusted.items()}

    def best(self, in_use: Sequence[Row], today: date) -> Sizes:
        return reduce(Sizes.or_larger, self._recent_sizes(today).values(), Sizes.of(in_use))

    def unconfirmed(self, rows: Sequence[Row]) -> tuple[ProductChange, ...]:
        if not self.trusted:
            return ()
        pairs = ((self.trusted[row.sku].row, row) for row in rows if row.sku in self.trusted)
        return tuple(ProductChange(*pair) for pair in pairs if needs_confirming(*pair))

    def following(self, before: Sequence[Row], after: Sequence[Row], today: date) -> "Memory":
        """Return the memory once `after` has taken the place of `before`."""
        believed = {row.sku: Trusted(row, today) for row in before if is_priced(row)} | self.trusted
        successors = paired([each.row._replace(sku=sku) for sku, each in believed.items()], after)
        trusted = {}
        for each, (old, new) in zip(believed.values(), successors, strict=True):
            if new and needs_confirming(old, new):
                trusted[new.sku] = each
            elif not is_priced(new) and today - each.since <= RECENT:
                trusted[(new or old).sku] = each
        sizes, now = self._recent_sizes(today), Sizes.of(after)
        return Memory(sizes | {today: now.or_larger(sizes.get(today, now))}, trusted)

    def confirming(self, skus: Collection[str]) -> "Memory":
        return replace(self, trusted={k: v for k, v in self.trusted.items() if k not in skus})

    def _recent_sizes(self, today: date) -> dict[date, Sizes]:
        return {day: sizes for day, sizes in self.sizes.items() if today - day <= RECENT}
