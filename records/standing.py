"""All that decides whether the assistant may speak to a customer, read in one statement."""

from typing import NamedTuple

from records.database import Database
from records.switches import Switch

_SQL = f"""
SELECT
    EXISTS (SELECT 1 FROM switches WHERE name = '{Switch.PAUSE}' AND is_on),
    EXISTS (SELECT 1 FROM switches WHERE name = '{Switch.PILOT}' AND is_on),
    EXISTS (SELECT 1 FROM held_replies WHERE conversation = ? AND decision = 'pending'),
    (SELECT taken_by FROM handoffs WHERE conversation = ? AND until > ?),
    (SELECT reason FROM unanswered WHERE conversation = ?)
"""


class Standing(NamedTuple):
    paused: bool
    pilot: bool
    has_held_reply: bool
    taken_by: str | None  # None without a hand-off, and empty while nobody attends it
    flagged_for: str | None  # why the customer is on the staff's list

    @property
    def is_handed_off(self) -> bool:
        return self.taken_by is not None

    @property
    def is_quiet(self) -> bool:
        """Whether the assistant must not speak to this customer now."""
        return self.paused or self.is_handed_off


def standing(db: Database, conversation: str) -> Standing:
    values = (conversation, conversation, db.now(), conversation)
    paused, pilot, held, taken_by, reason = db.rows(_SQL, values)[0]
    return Standing(bool(paused), bool(pilot), bool(held), taken_by, reason)
