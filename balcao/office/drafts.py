"""A catalogue that the owner is still choosing. Nothing is served from it until they confirm."""

import asyncio
import logging
import secrets
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import PurePath

from balcao.new_shop import pinned_columns
from balcao.office.forms import Values
from balcao.shop import Shop
from catalog.reading.faults import CatalogError
from catalog.reading.load import parse_export
from catalog.reading.preview import preview
from catalog.reading.settings import CatalogSettings
from catalog.sources.bling.oauth import authorize

log = logging.getLogger(__name__)

UPLOADS = "exportacao"  # a folder of its own, so that no file of the owner's is replaced
ROWS_SHOWN = 5
_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods")


def _token() -> str:
    return secrets.token_urlsafe(16)


@dataclass(slots=True)
class SheetDraft:
    """An uploaded or downloaded export. `options` says where it will be read from, and how."""

    name: str
    data: bytes
    written_at: datetime
    options: CatalogSettings
    id: str = field(default_factory=_token)

    def is_readable(self) -> bool:
        return _version(self.data, self.options) is not None

    def describe(self) -> Values:
        seen = preview(self.data, self.options, ROWS_SHOWN)
        rows = () if seen.error else parse_export(self.data, self.options).rows
        remedy = seen.error.setting if seen.error else ""
        priced = [row for row in rows if row.price]
        return {
            "id": self.id,
            "name": self.name,
            "sheets": seen.sheets,
            "sheet": self.options.sheet,
            "decimal": self.options.decimal,
            "stock_decimal": self.options.stock_decimal,
            "columns": [asdict(column) for column in seen.columns],
            "chosen": seen.guesses,
            "products": seen.products,
            "priced": len(priced),
            "first": [
                {"sku": r.sku, "name": r.description, "unit": r.unit, "listed_price": r.price}
                for r in (priced or rows)[:3]
            ],
            "error": seen.error and seen.error.for_owner,
            "doubts": [name for name in ("columns", "decimal") if name in remedy],
        }

    def settings(self) -> Values:
        """Return the `[catalog]` section that reads this export as the owner saw it."""
        export = parse_export(self.data, self.options)
        chosen = self.options.columns.model_dump(exclude_none=True)
        by_name = self.options.columns.model_copy(update=pinned_columns(export))
        again = _version(self.data, self.options.model_copy(update={"columns": by_name}))
        # Where two columns share a heading, only a letter tells them apart.
        columns = by_name.model_dump(exclude_none=True) if again == export.version else chosen
        return self.options.model_dump(exclude_defaults=True) | {"columns": columns}


@dataclass(slots=True)
class BlingDraft:
    """`shop` is the shop as it will be. The id doubles as OAuth's `state`."""

    shop: Shop
    id: str = field(default_factory=_token)
    reading: asyncio.Task[None] | None = None
    progress: tuple[int, int] = (0, 0)
    is_ready: bool = False
    error: str | None = None

    async def connect(self, code: str) -> None:
        await authorize(self.shop.settings.bling, self.shop.feed_dir, code)
        self.read()

    def read(self) -> None:
        """Start, or go on from where a failed reading stopped."""
        if self.reading is None or self.reading.done():
            self.error, self.reading = None, asyncio.create_task(self._read())

    async def _read(self) -> None:
        def note(done: int, total: int) -> None:
            self.progress = done, total

        try:
            await self.shop.feed.sync(note)
        except CatalogError as error:
            self.error = error.for_owner
        except Exception:
            log.exception("Bling could not be read")
            self.error = "A leitura falhou. Veja se há espaço no disco."
        else:
            self.is_ready = True

    def describe(self) -> Values:
        done, total = self.progress
        return {
            "id": self.id,
            "connected": self.reading is not None,
            "done": done,
            "total": total,
            "ready": self.is_ready,
            "error": self.error,
        }


def _version(data: bytes, options: CatalogSettings) -> str | None:
    try:
        return parse_export(data, options).version
    except CatalogError:
        return None


def upload_path(name: str) -> str:
    """Nothing but a known suffix comes from the name that the browser sent."""
    suffix = PurePath(name).suffix.lower()
    return f"{UPLOADS}/produtos{suffix if suffix in _SUFFIXES else '.csv'}"
