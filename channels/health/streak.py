"""Judges a thing by its outcomes, whatever reason each failure gives."""

from channels.health.board import Board, ServiceFault

FAILURES_IN_A_ROW = 3


class Streak:
    """A few failures in a row are a fault, and the next success clears it."""

    def __init__(self, board: Board, fault: ServiceFault) -> None:
        self._board = board
        self._fault = fault
        self._failures = 0

    def failed(self, detail: str) -> None:
        self._failures += 1
        if self._failures >= FAILURES_IN_A_ROW:
            self._board.report(self._fault, f"several failures in a row; the last: {detail}")

    def worked(self) -> None:
        self._failures = 0
        self._board.clear(self._fault)
