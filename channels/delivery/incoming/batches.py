"""Which of a customer's waiting messages make the next turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import takewhile

from records.inbox import WINDOW, Inbound, Medium

FLOOD = 100  # waiting messages; nobody types this many between two replies
MAX_VOICE_NOTES = 5
MAX_FILES = 5


class Plan(Enum):
    ANSWER = auto()
    ANSWER_LATE = auto()
    TOO_OLD = auto()  # left to staff
    FLOOD = auto()
    REPLAY = auto()  # answered on record before a crash, and not yet queued


@dataclass(frozen=True, slots=True)
class Batch:
    plan: Plan
    messages: Sequence[Inbound]
    more: bool  # others are still waiting

    @property
    def ids(self) -> list[str]:
        return [message.id for message in self.messages]

    @property
    def voice_notes(self) -> list[Inbound]:
        """Those that are worth transcribing."""
        if self.plan in (Plan.FLOOD, Plan.REPLAY):
            return []
        return [message for message in self.messages if message.form is Medium.AUDIO]

    @property
    def files(self) -> list[Inbound]:
        """The photos and documents that are worth opening."""
        if self.plan not in (Plan.ANSWER, Plan.ANSWER_LATE):
            return []
        return [message for message in self.messages if message.form is Medium.FILE]


def next_batch(
    pending: Sequence[Inbound], now: float, last_sent_at: float, late: float, max_chars: int
) -> Batch:
    """`last_sent_at` is when the customer last wrote, and `late` the seconds that need apology."""
    # An old "sim" that turns up after the talk has moved on would answer the wrong question.
    overtaken = last_sent_at - pending[-1].sent_at > late and len(pending) < FLOOD
    expired = now - WINDOW.total_seconds()
    taken = list(takewhile(lambda message: overtaken or message.sent_at <= expired, pending))
    if taken:
        plan = Plan.TOO_OLD
    elif len(pending) >= FLOOD:
        plan, taken = Plan.FLOOD, list(pending)
    else:
        plan = Plan.ANSWER_LATE if now - pending[0].sent_at > late else Plan.ANSWER
        taken = _that_fit(pending, max_chars)
    return Batch(plan, taken, len(taken) < len(pending) or len(pending) >= FLOOD)


def _that_fit(pending: Sequence[Inbound], max_chars: int) -> list[Inbound]:
    chars = notes = files = 0
    for count, message in enumerate(pending):
        chars += len(message.text) + 1
        notes += message.form is Medium.AUDIO
        files += message.form is Medium.FILE
        if count and (chars > max_chars or notes > MAX_VOICE_NOTES or files > MAX_FILES):
            return list(pending[:count])
    return list(pending)
