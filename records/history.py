"""A conversation as a list of messages, read from the offers."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from records.offers import Filter, Offer, Offers


@dataclass(frozen=True, slots=True)
class Message:
    at: datetime
    author: str  # "customer", "assistant" or "staff"
    text: str
    ref: str


class History:
    def __init__(self, offers: Offers) -> None:
        self._offers = offers

    def of(self, conversation: str, turns: int = 50) -> list[Message]:
        """Return the messages of the latest turns, oldest first."""
        latest = self._offers.find(Filter(conversations=[conversation]), turns)
        return [message for offer in reversed(latest) for message in _messages(offer)]


def _messages(offer: Offer) -> Iterator[Message]:
    for author, text in (("customer", offer.question), (offer.author, offer.text)):
        if text:
            yield Message(offer.at, author, text, offer.ref)
