"""The running service's care of its record. Every method blocks."""

import logging
import time
from threading import Event

from channels.health.board import Board, ServiceFault
from records.database import RecordsError
from records.store import Records
from records.switches import Switch

log = logging.getLogger(__name__)

QUIET_SECONDS = 1800


class Upkeep:
    def __init__(self, records: Records, board: Board) -> None:
        self._records = records
        self._board = board
        self._stop = Event()
        self._next_rewrite = time.monotonic() + QUIET_SECONDS

    def stop(self) -> None:
        self._stop.set()

    def tidy(self) -> None:
        self._records.apply_retention(stop=self._stop)
        self._records.handoffs.release_expired()

    def probe(self) -> None:
        """Notice that the record works again when no waiting message is there to prove it."""
        records = self._records
        if self._board.has(ServiceFault.RECORDS) and not records.inbox.count():
            with records.transaction():
                records.switches.set(Switch.PAUSE, records.switches.is_on(Switch.PAUSE))
            self._board.clear(ServiceFault.RECORDS)

    def rewrite_if_quiet(self) -> None:
        """Finish an erasure in a large file, at a time when it holds nobody up."""
        records = self._records
        if time.monotonic() < self._next_rewrite or not records.rewrite_owed:
            return
        if records.db.now() - records.offers.latest_at() >= QUIET_SECONDS:
            self._next_rewrite = time.monotonic() + QUIET_SECONDS
            try:
                records.rewrite()
            except RecordsError as error:  # replies can still be written, so it is not that fault
                log.error("The record is not yet rewritten after an erasure: %s", error)
