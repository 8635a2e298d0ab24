"""The owner's corrections, laid over every export. The ERP's own rows are never changed."""

import hashlib
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from decimal import Decimal
from enum import StrEnum
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from catalog.product import Row
from catalog.reading.faults import CatalogError
from catalog.reading.load import Export, version_of
from catalog.sources.files import locked

FILE_NAME = "corrections.json"
_LOCK_SECONDS = 10


class Concern(StrEnum):
    ABSURD_PRICE = "absurd_price"
    NO_PRICE = "no_price"
    SAME_NAME = "same_name"
    PACK = "pack"


class Action(StrEnum):
    PRICE = "price"
    HIDE = "hide"
    DISMISS = "dismiss"
    HOLDS = "holds"  # only noted here; holds.tsv has the declaration


@dataclass(frozen=True, slots=True)
class Correction:
    decision: str  # shared by the rows that one click changed
    action: Action
    concern: Concern
    sku: str
    description: str
    unit: str
    erp_price: Decimal | None
    value: str  # the price, or what the pack holds
    by: str
    at: datetime
    lapsed: bool = False
    undone_by: str | None = None

    @property
    def stands(self) -> bool:
        return not self.lapsed and self.undone_by is None

    def is_overtaken_by(self, row: Row) -> bool:
        """A word about a price holds only for the price and unit that the owner saw."""
        is_about_price = self.action in (Action.PRICE, Action.DISMISS)
        return is_about_price and _offer(row.price, row.unit) != _offer(self.erp_price, self.unit)


def _offer(price: Decimal | None, unit: str) -> tuple[Decimal | None, str]:
    return price or None, unit.casefold()  # ERPs write "no price" as zero or as nothing


_STORED = TypeAdapter(list[Correction])


class Corrections:
    def __init__(self, folder: Path) -> None:
        self._path = folder / FILE_NAME

    def read(self) -> list[Correction]:
        """Return every correction ever made, the oldest first."""
        try:
            return _STORED.validate_json(self._path.read_bytes())
        except FileNotFoundError:
            return []
        except ValidationError:
            raise CatalogError(
                f"{self._path} is damaged; restore it, or delete it to drop the corrections",
                "o arquivo das correções do catálogo está danificado; restaure-o de uma cópia",
            ) from None

    def add(
        self, action: Action, concern: Concern, rows: Sequence[Row], value: str, by: str
    ) -> str:
        """Return the decision's id. `rows` are as the ERP has them."""
        decision, now = secrets.token_hex(6), datetime.now(UTC)
        made = [
            Correction(
                decision, action, concern, r.sku, r.description, r.unit, r.price, value, by, now
            )
            for r in rows
        ]
        self._rewrite(lambda kept: [*kept, *made])
        return decision

    def undo(self, decision: str, by: str) -> None:
        self._rewrite(
            lambda kept: [replace(c, undone_by=by) if c.decision == decision else c for c in kept]
        )

    def over(self, export: Export, erp_rows: Sequence[Row]) -> Export:
        """Return the export as customers get it."""
        standing = self._standing(erp_rows)
        hidden = {c.sku for c in standing if c.action is Action.HIDE}
        prices = {c.sku: Decimal(c.value) for c in standing if c.action is Action.PRICE}
        vouched = frozenset(prices) | {
            c.sku
            for c in standing
            if (c.action, c.concern) == (Action.DISMISS, Concern.ABSURD_PRICE)
        }
        if not hidden and not vouched:
            return export
        rows = tuple(
            row._replace(price=prices[row.sku]) if row.sku in prices else row
            for row in export.rows
            if row.sku not in hidden
        )
        version = hashlib.sha256(repr((version_of(rows), sorted(vouched))).encode()).hexdigest()
        return replace(export, rows=rows, version=version[:12], vouched=vouched)

    def _standing(self, erp_rows: Sequence[Row]) -> list[Correction]:
        standing = [each for each in self.read() if each.stands]
        rows = {row.sku: row for row in erp_rows} if standing else {}
        overtaken = {c for c in standing if c.sku in rows and c.is_overtaken_by(rows[c.sku])}
        if overtaken:
            # Written down, so that the fix does not return if the ERP goes back to its old price.
            with suppress(OSError):
                self._rewrite(
                    lambda kept: [replace(c, lapsed=True) if c in overtaken else c for c in kept]
                )
        return [each for each in standing if each not in overtaken]

    def _rewrite(self, change: Callable[[list[Correction]], list[Correction]]) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with locked(self._path.with_suffix(".lock"), _LOCK_SECONDS):
            draft = self._path.with_suffix(".new")
            draft.write_bytes(_STORED.dump_json(change(self.read()), indent=1))
            draft.replace(self._path)
