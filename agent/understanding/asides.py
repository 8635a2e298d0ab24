"""Keeping out of product phrases the words and numbers that are doing another job."""

from agent.counting import Counting
from agent.understanding.message import Message
from agent.understanding.pieces import NAMING, Role
from agent.understanding.vocabulary import words

RELAXING = ("any_brand", "any_size", "any_colour")
# Their words ask for something or tell who is writing, and name nothing.
_NOT_NAMES = (
    *RELAXING,
    *("cheapest", "dearest", "largest", "smallest", "no_preference", "budget", "same_size"),
    *("more", "new_topic", "line_number", "double", "old_number", "about_oneself", "by_unit"),
)
_COMMANDS = (
    "remove",
    "show_quote",
    "clear_quote",
    "alert",
    "cancel_alert",
    "thanks",
    "bye",
    "okay",
)


def mute_other_numbers(message: Message, counting: Counting) -> None:
    """Prices, dates, hours and head counts are neither sizes nor quantities."""
    other = message.ends("before_other")
    for place, piece in enumerate(message.pieces):
        if piece.word != "#":
            continue
        following = message.at(place + 1)
        counts = following.role is Role.NOUN or counting.is_counter(following.word)
        if following.word in words().not_counted:
            message.mute(range(place, place + 2))
        elif place in other and not counts:
            message.mute(range(place, place + 1))


def mute_asides(message: Message, counting: Counting) -> None:
    for span in message.find("denial"):
        if not message.has("remove"):
            message.mute(range(span.stop, _denied_until(message, span.stop)))
    for span in message.find("replaced_number"):
        number = span[-1] - (message.at(span[-1]).measure is None)
        message.mute(range(number, number + 1))
    for span in message.find("stock_count"):
        if counting.is_counter(message.at(span.start + 1).word):
            message.mute(span)
    for span in (span for cue in _NOT_NAMES for span in message.find(cue)):
        message.mute(span)
    for place in (place for cue in _COMMANDS for span in message.find(cue) for place in span):
        if message.at(place).role in (Role.UNKNOWN, Role.QUALIFIER, Role.VERB):
            message.mute(range(place, place + 1))


def _denied_until(message: Message, start: int) -> int:
    """What is ruled out ends at the first plain word after it: "não de 25 | quanto fica"."""
    named = False
    for place in range(start, message.clause_end(start)):
        piece = message.at(place)
        if named and piece.role not in (*NAMING, Role.LINK):
            return place
        named = named or piece.role in NAMING
    return message.clause_end(start)
