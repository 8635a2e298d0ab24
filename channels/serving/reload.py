"""Follows the catalogue's source and the synonyms, and swaps in each good new version."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from agent.assistant import Assistant
from catalog.reading.faults import CatalogError
from catalog.reading.load import Loaded
from catalog.sources.feed import Acceptance, ChangedSinceError, Feed, Review, SyncBusyError
from catalog.sources.files import stamp
from catalog.sources.gate import HoldReason
from channels.health.board import Board, ServiceFault
from channels.health.metrics import Metrics
from index.engine import Index
from index.synonym_file import Synonym, SynonymError

log = logging.getLogger(__name__)

# A file can become readable without changing, as when Windows lifts the ERP's lock on it.
RETRY_SECONDS = 15.0
_SHRINKING = {HoldReason.FEWER_PRODUCTS, HoldReason.FEWER_PRICES}


@dataclass(frozen=True, slots=True)
class Source:
    feed: Feed
    review: Review  # of the catalogue that the service starts with
    synonyms_file: Path
    load_synonyms: Callable[[], Sequence[Synonym]]


class Reloader:
    """All but `sync_when_due` block, so the service calls them in a thread."""

    def __init__(
        self, assistant: Assistant, source: Source, board: Board, metrics: Metrics
    ) -> None:
        self.review = source.review
        self.corrections = source.feed.corrections
        self.sync_error: CatalogError | None = None
        self.progress: tuple[int, int] | None = None  # of the sync under way
        self._assistant = assistant
        self._source = source
        self._feed = source.feed
        self._board = board
        self._metrics = metrics
        self._lock = threading.RLock()
        self._tried = self._last_seen = source.review.stamps
        self._retry_at: float | None = None
        self._sync_tried_at = 0.0
        self._synonyms_stamp = stamp(source.synonyms_file)
        self._synonyms = source.load_synonyms()
        self._post(source.review)

    def look(self) -> None:
        """Reload what has changed. An export must first stay the same for two looks in a row."""
        current = self._feed.stamps()
        steady, self._last_seen = current == self._last_seen, current
        retry = self._retry_at is not None and time.monotonic() >= self._retry_at
        if steady and (current != self._tried or retry):
            self.reload()
        if stamp(self._source.synonyms_file) != self._synonyms_stamp:
            self.refresh_synonyms()
        if self._assistant.prices_stale:
            self._board.report(ServiceFault.CATALOG_STALE, "the export is past max_price_age_hours")
        else:
            self._board.clear(ServiceFault.CATALOG_STALE)

    def reload(self, accept: Acceptance | None = None) -> None:
        with self._lock:
            self._tried = self._feed.stamps()
            try:
                review = self._feed.review(accept)
                if review.error and self._feed.stamps()[0] != review.stamps[0]:
                    return  # the ERP is still writing, and the next look will notice
                self._tried = review.stamps
                self._swap(review)
            except ChangedSinceError:
                self.reload()
                raise
            except Exception as error:  # MemoryError too: staff must hear, and it may pass
                review = replace(self.review, held=(), error=_as_catalog_error(error))
            if review.held or review.error:
                self._metrics.reloads.labels("refused").inc()
            self._post(review)

    async def sync_when_due(self) -> None:
        """Fetch the live source, if there is one. The next look reviews what came."""
        feed = self._feed
        fetched_at = feed.fetched_at or 0
        if self.sync_error and fetched_at > self._sync_tried_at:  # `balcao sync` has done it
            self._post_sync(None)
        due_at = max(fetched_at, self._sync_tried_at) + 60 * feed.options.sync_minutes
        if feed.live is None or time.time() < due_at:
            return
        try:
            await feed.sync(self._note_progress)
        except SyncBusyError:
            pass
        except Exception as error:
            self._post_sync(_as_catalog_error(error))
        else:
            self._post_sync(None)
        finally:
            self._sync_tried_at, self.progress = time.time(), None
            self._board.changed()

    def refresh_synonyms(self) -> None:
        with self._lock:
            if self._read_synonyms():
                self._assistant.swap_index(self._assistant.index.with_synonyms(self._synonyms))

    def _swap(self, review: Review) -> None:
        export, serving = review.export, self._assistant.index.catalog
        if (export.version, export.written_at) == (serving.version, serving.exported_at):
            return
        if export.version == serving.version:
            catalog = replace(serving, exported_at=export.written_at)
        else:
            catalog = Loaded.of(export).catalog
        self._read_synonyms()
        self._assistant.swap_index(Index(catalog, self._synonyms))
        log.info("Catalogue %s loaded: %d products", catalog.version, len(catalog.products))
        self._metrics.reloads.labels("loaded").inc()

    def _read_synonyms(self) -> bool:
        self._synonyms_stamp = stamp(self._source.synonyms_file)
        try:
            self._synonyms = self._source.load_synonyms()
        except (SynonymError, OSError) as error:
            self._board.report(ServiceFault.SYNONYMS, str(error))
            return False
        self._board.clear(ServiceFault.SYNONYMS)
        return True

    def _post(self, review: Review) -> None:
        self.review = review
        self._retry_at = time.monotonic() + RETRY_SECONDS if review.error else None
        hold = review.hold and f"{self._feed.name}: {review.hold}"
        has_shrunk = any(objection.reason in _SHRINKING for objection in review.held)
        waiting = len(review.unconfirmed)
        details = {
            ServiceFault.CATALOG_UNREADABLE: str(review.error or ""),
            ServiceFault.CATALOG_SHRUNK: hold if has_shrunk else "",
            ServiceFault.CATALOG_HELD: "" if has_shrunk else hold,
            ServiceFault.CATALOG_UNCONFIRMED: f"products to confirm: {waiting:,}"
            if waiting
            else "",
        }
        self._board.clear(*(fault for fault, detail in details.items() if not detail))
        for fault, detail in details.items():
            if detail:
                self._board.report(fault, detail)
        self._board.changed()

    def _post_sync(self, error: CatalogError | None) -> None:
        self.sync_error = error
        if error:
            self._board.report(ServiceFault.CATALOG_SYNC, str(error))
        else:
            self._board.clear(ServiceFault.CATALOG_SYNC)

    def _note_progress(self, done: int, total: int) -> None:
        self.progress = done, total
        if total and done % 25 == 0:
            self._board.changed()


def _as_catalog_error(error: Exception) -> CatalogError:
    if isinstance(error, CatalogError):
        return error.with_traceback(None)
    if isinstance(error, MemoryError):
        return CatalogError(
            "out of memory; it will be tried again",
            "faltou memória no computador; feche outros programas, e o Balcão tenta de novo",
        )
    log.error("The catalogue could not be updated", exc_info=error)
    return CatalogError(
        f"{type(error).__name__}: {error}", "houve uma falha inesperada; o Balcão tenta de novo"
    )
