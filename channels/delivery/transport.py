"""All that a messaging service must provide, besides handing its updates to `Channel.store`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from agent.turns.turn import Choice, Turn
from channels.delivery.remedies import Remedy
from records.outbox import Outbound

# One send, as JSON of the transport's own. It waits in the outbox, or for approval.
# A template's has the key "template", and a voice note's the key "audio".
Content = dict[str, Any]


class Reply(NamedTuple):
    """The assistant's words. `opener` labels a list of choices that must be opened."""

    text: str
    choices: Sequence[Choice] = ()
    opener: str = ""


class Verbatim(NamedTuple):
    text: str


class Pdf(NamedTuple):
    filename: str
    data: bytes


class VoiceNote(NamedTuple):
    ogg: bytes


class Template(NamedTuple):
    """Approved wording with one blank, which may go to someone who has not written lately."""

    name: str
    language: str
    parameter: str


Outgoing = Reply | Verbatim | Pdf | VoiceNote | Template


@dataclass(frozen=True, slots=True)
class Format:
    """It needs no connection, so that a command can queue what the service will send."""

    channel: str  # its name in the record
    parts: Callable[[Outgoing], list[Content]]

    def turn(self, said: Turn, opener: str = "") -> list[Content]:
        """A Pix code goes alone and untouched, because a customer copies a whole message."""
        if not said.pix:
            return self.parts(Reply(said.reply, said.choices, opener))
        before, _, after = said.reply.partition(said.pix)
        return self.parts(Reply(before.rstrip() + after)) + self.parts(Verbatim(said.pix))


@dataclass(frozen=True, slots=True)
class Media:
    data: bytes
    mime_type: str


class TransportError(Exception):
    """A call may or may not have arrived. The message is logged, so it names no customer."""


class RefusedError(TransportError):
    """With no `remedy`, the answer does not prove that the message was refused."""

    def __init__(self, cause: str, remedy: Remedy | None, code: int | None = None) -> None:
        super().__init__(cause)
        self.remedy = remedy
        self.code = code


class UnreachableError(TransportError):
    """Nothing was sent."""


class TooLargeError(TransportError):
    pass


class Transport(Protocol):
    """Each call raises TransportError when it fails."""

    format: Format

    async def send(self, address: str, message: Outbound, leaving: Callable[[], None]) -> str:
        """Return the service's id of the message. Call `leaving` in the instant before it goes."""

    async def mark_read(self, message_id: str, *, typing: bool) -> None: ...

    async def download(self, media_id: str, max_bytes: int) -> Media: ...

    async def aclose(self) -> None: ...
