"""Where a message asks about one attribute of a product."""

from itertools import pairwise

from agent.context import Subject
from agent.counting import Counting
from agent.understanding.asides import RELAXING
from agent.understanding.message import Message
from agent.understanding.pieces import NAMING, PARTS, Role
from catalog.lexicon import stem
from catalog.varieties import COLOURS


def attribute_question(
    message: Message, subject: Subject | None, counting: Counting
) -> list[range]:
    """Return the places of the question's words; none if there is no such question."""
    if message.has("stock_count", "by_unit", *RELAXING):
        return []
    return (
        [span for span in message.find("detail") if not _precedes_a_request(span, message)]
        or _proposed_value(message, subject)
        or _parts_asked_about(message)
        or _unlisted_amounts(message, counting)
    )


def _precedes_a_request(span: range, message: Message) -> bool:
    """The noise of "o portão faz barulho, tem graxa?" is the story."""
    pause = message.clause_end(span.stop)
    if message.at(pause).word != "|" or message.at(span.start).word in ("qual", "quantos"):
        return False
    asked = (found.stop for found in message.find("asking") if found.start == pause + 1)
    return any(message.at(place).role is Role.NOUN for place in asked)


def _proposed_value(message: Message, subject: Subject | None) -> list[range]:
    """ "É inox?", "vem com bucha?"."""
    if message.has("correct"):
        return []
    if subject and subject.focus and message.at(0).word == "eh" and message.has("is_it"):
        clauses = [range(1, message.clause_end(1))]
    else:
        clauses = [range(s.stop, message.clause_end(s.stop)) for s in message.find("proposed")]
    return [span for span in clauses if _holds_a_value(span, message, subject)][:1]


def _holds_a_value(span: range, message: Message, subject: Subject | None) -> bool:
    asks_price = any(found.start in span for found in message.find("price"))
    named = any(piece.role is Role.NOUN for piece in message.pieces[: span.start])
    valued = any(message.at(place).role in PARTS for place in span)
    if message.has("claimed_price"):
        valued = valued and any(message.at(at).word == "#u" for at in span)
    return valued and not asks_price and (named or subject is not None)


def _parts_asked_about(message: Message) -> list[range]:
    """ "A bomba tem motor blindado?" asks about the pump, and not for a motor."""
    for span in message.find("has_part"):
        named = message.at(span.stop - 2).role in NAMING
        owner = any(message.at(place).role is Role.NOUN for place in span)
        part = message.at(span.stop)
        is_part = part.role in (Role.NOUN, Role.QUALIFIER) and stem(part.word) not in COLOURS
        if named and owner and is_part:
            return [range(span.stop, message.clause_end(span.stop))]
    return []


def _unlisted_amounts(message: Message, counting: Counting) -> list[range]:
    """ "Quantas micras?" asks for a figure, whatever it measures."""
    return [
        range(place, place + 2)
        for place, (piece, following) in enumerate(pairwise(message.pieces))
        if piece.word == "quantos"
        and following.role in (Role.UNKNOWN, Role.QUALIFIER)
        and not counting.is_counter(following.word)
    ]
