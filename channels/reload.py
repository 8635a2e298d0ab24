"""Follows the ERP's export and the synonyms, and swaps in each good new version."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from agent.assistant import Assistant
from catalog.product import Catalog
from catalog.reading.faults import CatalogError
from channels.board import Board, Fault
from channels.metrics import Metrics
from index.engine import Index
from index.synonym_file import Synonym, SynonymError

log = logging.getLogger(__name__)

# A file can become readable without changing, as when Windows lifts the ERP's lock on it.
RETRY_SECONDS = 15.0

Stamp = tuple[int, int, int] | None


def stamp(path: Path) -> Stamp:
    """Return something that changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


@dataclass(frozen=True, slots=True)
class Source:
    export: Path
    loaded_stamp: Stamp  # taken before the serving catalogue was read
    load_catalog: Callable[[], Catalog]
    synonyms_file: Path
    load_synonyms: Callable[[], Sequence[Synonym]]


class Reloader:
    """Its methods block, so the service calls them in a thread."""

    def __init__(
        self,
        assistant: Assistant,
        source: Source,
        board: Board,
        metrics: Metrics,
        max_shrink: float,
    ) -> None:
        self._assistant = assistant
        self._source = source
        self._board = board
        self._metrics = metrics
        self._max_shrink = max_shrink
        self._lock = threading.RLock()
        self._tried = self._last_seen = source.loaded_stamp
        self._retry_at: float | None = None
        self._synonyms_stamp = stamp(source.synonyms_file)
        self._synonyms = source.load_synonyms()

    def look(self) -> None:
        """Reload what has changed. An export must first stay the same for two looks in a row."""
        current = stamp(self._source.export)
        steady, self._last_seen = current == self._last_seen, current
        retry = self._retry_at is not None and time.monotonic() >= self._retry_at
        if steady and (current != self._tried or retry):
            self.reload()
        if stamp(self._source.synonyms_file) != self._synonyms_stamp:
            self.refresh_synonyms()
        if self._assistant.prices_stale:
            self._board.report(Fault.CATALOG_STALE, "the export is past max_price_age_hours")
        else:
            self._board.clear(Fault.CATALOG_STALE)

    def reload(self, *, accept_shrunken: bool = False) -> None:
        with self._lock:
            self._tried, self._retry_at = stamp(self._source.export), None
            try:
                catalog = self._source.load_catalog()
                if stamp(self._source.export) != self._tried:
                    return  # the ERP is still writing, and the next look will notice
                if not accept_shrunken and (loss := self._loss(catalog)):
                    self._refuse(Fault.CATALOG_SHRUNK, loss)
                    return
                self._read_synonyms()
                self._assistant.swap_index(Index(catalog, self._synonyms))
            except (CatalogError, OSError) as error:
                self._retry_at = time.monotonic() + RETRY_SECONDS
                self._refuse(Fault.CATALOG_UNREADABLE, str(error))
                return
        log.info("Catalogue %s loaded: %d products", catalog.version, len(catalog.products))
        self._metrics.reloads.labels("loaded").inc()
        self._board.clear(Fault.CATALOG_UNREADABLE, Fault.CATALOG_SHRUNK)
        self._board.changed()

    def refresh_synonyms(self) -> None:
        with self._lock:
            if self._read_synonyms():
                self._assistant.swap_index(self._assistant.index.with_synonyms(self._synonyms))

    def _read_synonyms(self) -> bool:
        self._synonyms_stamp = stamp(self._source.synonyms_file)
        try:
            self._synonyms = self._source.load_synonyms()
        except (SynonymError, OSError) as error:
            self._board.report(Fault.SYNONYMS, str(error))
            return False
        self._board.clear(Fault.SYNONYMS)
        return True

    def _loss(self, catalog: Catalog) -> str:
        before, after = _sizes(self._assistant.index.catalog), _sizes(catalog)
        for what, count in before.items():
            if after[what] < count * (1 - self._max_shrink):
                return f"{self._source.export}: {after[what]} {what}, down from {count}"
        return ""

    def _refuse(self, fault: Fault, cause: str) -> None:
        self._metrics.reloads.labels("refused").inc()
        self._board.clear(*{Fault.CATALOG_UNREADABLE, Fault.CATALOG_SHRUNK} - {fault})
        self._board.report(fault, cause)


def _sizes(catalog: Catalog) -> dict[str, int]:
    priced = sum(product.price is not None for product in catalog.products)
    return {"products": len(catalog.products), "priced products": priced}
