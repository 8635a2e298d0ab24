"""Tells the Business app's automatic greeting and away message from what a person wrote.

An echo does not say which it is, so its timing and wording must.
"""

from collections.abc import Sequence

from catalog.tables import read_table
from channels.delivery.updates import StaffEcho
from records.inbox import WINDOW, Window
from units.text import fold

PROMPT_SECONDS = 15
_SHORTEST_LEARNT = 20  # characters; a person can send "bom dia" as promptly
_MOST_REMEMBERED = 64
_STOCK_PHRASES = tuple(fold(row[0]) for row in read_table("channel/automatic.tsv"))


def _plain(text: str) -> str:
    return " ".join(fold(text.replace("\u200e", "")).split())


class AutomaticMessages:
    def __init__(self, declared: Sequence[str]) -> None:
        self._declared = frozenset(map(_plain, declared))
        self._first_sent_to: dict[str, str] = {}

    def includes(self, echo: StaffEcho, conversation: str, window: Window | None) -> bool:
        text = _plain(echo.text)
        if text in self._declared:
            return True
        since = echo.sent_at - window.last_sent_at if window else float("inf")
        prompt = abs(since) <= PROMPT_SECONDS
        # An echo can overtake the message that set it off.
        if any(phrase in text for phrase in _STOCK_PHRASES):
            return prompt or since > WINDOW.total_seconds()
        if not prompt or len(text) < _SHORTEST_LEARNT:
            return False
        if len(self._first_sent_to) > _MOST_REMEMBERED:
            self._first_sent_to.clear()
        return self._first_sent_to.setdefault(text, conversation) != conversation
