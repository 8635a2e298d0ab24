"""Loads an export into a catalogue."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from catalog.product import Catalog, Row
from catalog.reading.delimited import Splitter
from catalog.reading.faults import CatalogError, IncompleteFileError, Note
from catalog.reading.settings import CatalogSettings
from catalog.reading.text import decode

__all__ = ["CatalogError", "IncompleteFileError", "Loaded", "load_catalog"]


@dataclass(frozen=True, slots=True)
class Loaded:
    catalog: Catalog
    notes: tuple[Note, ...]
    columns: dict[str, str]


def load_catalog(path: Path, options: CatalogSettings | None = None) -> Loaded:
    from catalog.describe import describe_all

    data = path.read_bytes()
    records = [cells for _, cells in Splitter(",", 5).records(decode(data))][1:]
    rows = [
        Row(sku, name, unit, Decimal(price) if price else None, Decimal(stock) if stock else None)
        for sku, name, unit, price, stock in records
    ]
    exported_at = datetime.fromtimestamp(path.stat().st_mtime, UTC)
    version = hashlib.sha256(data).hexdigest()[:12]
    return Loaded(Catalog(describe_all(rows), version, exported_at), (), {})
