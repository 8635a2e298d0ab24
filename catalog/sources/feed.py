"""One source behind the gate: says what to serve now, alike at a start and at a reload."""

import hashlib
import logging
from collections.abc import Collection
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from catalog.corrections import Corrections
from catalog.product import Row
from catalog.reading.faults import UNFINISHED, CatalogError, IncompleteFileError
from catalog.reading.load import Export, read_export, version_of
from catalog.reading.rows import code_key
from catalog.reading.settings import CatalogSettings
from catalog.sources.files import Stamp, locked, stamp
from catalog.sources.gate import HoldReason, Objection, ProductChange, objections
from catalog.sources.live import LiveSource, Progress, SyncError
from catalog.sources.memory import Memory
from catalog.sources.snapshot import Snapshot, read_snapshot, write_snapshot

log = logging.getLogger(__name__)

_LOCK_SECONDS = 30
# Whoever accepts one of these has seen the new prices or units, and vouches for every row's.
_ABOUT_OFFERS = {HoldReason.PRICES, HoldReason.UNITS, HoldReason.CUT}


class SyncBusyError(SyncError):
    """Another process is fetching."""


class ChangedSinceError(CatalogError):
    """What a person accepted is no longer what the source holds."""


@dataclass(frozen=True, slots=True)
class Acceptance:
    """A person's word for the held export or, if none is held, for the unconfirmed rows."""

    version: str | None = None  # of the export that they were shown; None: whichever is there
    skus: Collection[str] | None = None  # only these rows, and never a held export


@dataclass(frozen=True, slots=True)
class Review:
    export: Export  # what may be served
    offered: str = ""  # the version that the source holds
    held: tuple[Objection, ...] = ()
    unconfirmed: tuple[ProductChange, ...] = ()  # served with no price
    error: CatalogError | None = None  # why the source could not be read
    stamps: tuple[Stamp, Stamp] = (None, None)  # of the source and the copy, as reviewed
    erp_rows: tuple[Row, ...] = ()  # before any price was withheld or corrected

    @property
    def hold(self) -> str:
        return "; ".join(map(str, self.held))


class Feed:
    """`folder` keeps the last good catalogue. With None, the file is served as it is."""

    def __init__(
        self,
        folder: Path | None,
        file: Path | None,
        options: CatalogSettings,
        max_shrink: float,
        live: LiveSource | None = None,
        corrections: Corrections | None = None,
    ) -> None:
        self.corrections = corrections
        self.options = options
        self.live = live
        self._file = file
        self._max_shrink = max_shrink
        self._good = folder and folder / "last-good.jsonl"
        source = hashlib.sha256(options.source.encode()).hexdigest()[:12]
        self._fetched = folder / f"fetched-{source}.jsonl" if folder and live else None

    @property
    def name(self) -> str:
        return self.live.name if self.live else str(self._file)

    @property
    def is_empty(self) -> bool:
        """Whether nothing can be served before a first sync."""
        return self.stamps() == (None, None)

    @property
    def fetched_at(self) -> float | None:
        """When the last whole sync ended, in any process, in seconds since the epoch."""
        fetched = stamp(self._fetched)
        return fetched and fetched[0] / 1e9

    def stamps(self) -> tuple[Stamp, Stamp]:
        """Return something that changes whenever a review would."""
        return stamp(self._fetched) or stamp(self._file), stamp(self._good)

    async def sync(self, progress: Progress = lambda done, total: None) -> None:
        """Fetch the live source for the next review. If it fails, nothing changes."""
        assert self.live and self._fetched
        with ExitStack() as stack:
            try:
                stack.enter_context(locked(self._fetched.with_name("sync.lock"), 0))
            except TimeoutError:
                raise SyncBusyError(
                    "another sync is under way, perhaps in `balcao serve`; let it finish",
                    "já há uma sincronização em andamento; espere-a terminar",
                ) from None
            try:
                export = await self.live.fetch(progress)
            except CatalogError as error:
                error.path = error.path or self.live.name
                raise
            write_snapshot(self._fetched, Snapshot(export))

    def review(self, accept: Acceptance | None = None, export: Export | None = None) -> Review:
        """Pass or hold what the source has, or the `export` just read from it.

        Raise only if there is nothing at all to serve.
        """
        before = self.stamps()
        try:
            export = export or self._read()
        except CatalogError as error:
            if not (good := self._good and read_snapshot(self._good)):
                raise
            # Its traceback would keep the whole refused file in memory.
            return replace(self._serving(good), error=error.with_traceback(None), stamps=before)
        if self._good is None:
            return replace(self._corrected(export, export), offered=export.version, stamps=before)
        if accept and accept.version not in (None, export.version):
            raise ChangedSinceError(
                "the export has changed since it was shown; look at it again",
                "a exportação mudou enquanto você conferia; confira de novo",
            )
        good = None if accept else read_snapshot(self._good, export)
        if good and good.export == export:
            return replace(self._serving(good), offered=export.version, stamps=before)
        with ExitStack() as stack:
            with suppress(OSError):  # a folder that cannot be written is reported on saving
                stack.enter_context(locked(self._good.with_name("gate.lock"), _LOCK_SECONDS))
            review = self._judge(self._good, export, accept)
            return replace(review, offered=export.version, stamps=(before[0], stamp(self._good)))

    def _read(self) -> Export:
        if fetched := self._fetched and read_snapshot(self._fetched):
            export = fetched.export
        elif self._file is None:
            error = SyncError(
                "nothing has been fetched yet; run `balcao sync`",
                "o catálogo ainda não foi sincronizado",
            )
            error.path = self.name
            raise error
        else:
            before = stamp(self._file)
            export = read_export(self._file, self.options)
            if self._good and stamp(self._file) != before:
                raise IncompleteFileError(f"{self._file} is still being written", UNFINISHED)
        # A date in the future would make every later export look older.
        return replace(export, written_at=min(export.written_at, datetime.now(UTC)))

    def _judge(self, path: Path, export: Export, accept: Acceptance | None) -> Review:
        today = datetime.now(UTC).date()
        try:
            good = read_snapshot(path, export)
        except CatalogError:
            if not accept:
                raise
            good = None
        if good is None:
            return self._keep(path, Snapshot(export, Memory().following((), export.rows, today)))
        memory, rows = good.memory, good.export.rows
        best = memory.best(rows, today)
        held = objections(good.export, export, best, memory.trusted_rows, self._max_shrink)
        if held and (accept is None or accept.skus is not None):
            return replace(self._serving(good), held=held)
        if held:
            memory = replace(memory, sizes={})  # what was accepted is the new normal
        elif good.export.terminated:
            export = replace(export, terminated=True)  # so that the next cut is noticed too
        memory = memory.following(rows, export.rows, today)
        if accept and (not held or any(each.reason in _ABOUT_OFFERS for each in held)):
            waiting = [after.sku for _, after in memory.unconfirmed(export.rows) if after]
            memory = memory.confirming(set(waiting if accept.skus is None else accept.skus))
        return self._keep(path, Snapshot(export, memory))

    def _keep(self, path: Path, snapshot: Snapshot) -> Review:
        try:
            write_snapshot(path, snapshot)
        except OSError as error:
            log.warning("No copy of this catalogue could be kept in %s: %s", path.parent, error)
        return self._serving(snapshot)

    def _serving(self, snapshot: Snapshot) -> Review:
        export = snapshot.export
        rows = export.rows
        # A code may have been blocked since this copy was made.
        if blocked := {code_key(code) for code in self.options.blocked}:
            rows = tuple(row for row in rows if code_key(row.sku) not in blocked)
        if unconfirmed := snapshot.memory.unconfirmed(rows):
            waiting = {after.sku for _, after in unconfirmed if after}
            rows = tuple(row._replace(price=None) if row.sku in waiting else row for row in rows)
        if rows != export.rows:
            export = replace(export, rows=rows, version=version_of(rows))
        return replace(self._corrected(export, snapshot.export), unconfirmed=unconfirmed)

    def _corrected(self, export: Export, erp: Export) -> Review:
        served = self.corrections.over(export, erp.rows) if self.corrections else export
        return Review(served, erp_rows=erp.rows)
