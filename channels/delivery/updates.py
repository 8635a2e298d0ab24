"""What a messaging service can tell us."""

from dataclasses import dataclass

from channels.delivery.remedies import Remedy
from records.inbox import Inbound


@dataclass(frozen=True, slots=True)
class Person:
    """Either the phone or the user id may be empty, but not both."""

    phone: str
    bsuid: str
    name: str = ""

    @property
    def address(self) -> str:
        return self.phone or self.bsuid


@dataclass(frozen=True, slots=True)
class Tap:
    label: str
    on: str  # the service's id of the message that offered the choice


@dataclass(frozen=True, slots=True)
class Received:
    sender: Person
    id: str
    sent_at: float
    message: Inbound | None  # None when there is nothing to answer, as for a sticker
    withdraws: str = ""  # the id of the message that this one edits or deletes
    tap: Tap | None = None
    stands_for: str = ""  # the id of a message that was announced without its content


def stand_in_id(message_id: str) -> str:
    """The content may follow under the same id, and must not then pass for a duplicate."""
    return f"{message_id}:unavailable"


@dataclass(frozen=True, slots=True)
class StaffEcho:
    """What staff wrote from the service's own app."""

    customer: Person
    id: str
    sent_at: float
    text: str


@dataclass(frozen=True, slots=True)
class StatusReport:
    sent_id: str
    tag: str
    status: str
    at: float
    error_code: int | None = None
    remedy: Remedy | None = None  # if it failed


@dataclass(frozen=True, slots=True)
class NumberChange:
    id: str
    before: Person
    after: Person


@dataclass(frozen=True, slots=True)
class OptOut:
    customer: Person


@dataclass(frozen=True, slots=True)
class AccountNews:
    event: str
    good: bool


@dataclass(frozen=True, slots=True)
class Ignored:
    why: str  # one of our own few words, because it becomes a metric's label


Update = Received | StaffEcho | StatusReport | NumberChange | OptOut | AccountNews | Ignored
