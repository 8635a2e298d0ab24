"""Notices a failing model, which the built-in path hides from customers and so from everyone."""

import logging

from channels.health.board import Board, ServiceFault
from channels.health.metrics import Metrics
from channels.health.streak import Streak
from records.store import Records

log = logging.getLogger(__name__)


class ModelWatch:
    """Reads the traces on record, and so sees the turns of every channel."""

    def __init__(self, records: Records, board: Board, metrics: Metrics) -> None:
        self._traces = records.traces
        self._metrics = metrics
        self._streak = Streak(board, ServiceFault.MODEL)
        self._seen_until = records.db.now()

    def look(self) -> None:
        """It blocks."""
        for at, trace in self._traces.after(self._seen_until):
            self._seen_until = at
            if trace.model_failed:
                # What follows a colon is the server's wording, which may quote the customer.
                cause = trace.model_error.partition(":")[0]
                log.warning("The model failed in turn %s: %s", trace.ref, cause)
                self._metrics.model_turns.labels("failed").inc()
                self._streak.failed(cause)
            elif trace.tokens:
                self._metrics.model_turns.labels("worked").inc()
                self._streak.worked()
