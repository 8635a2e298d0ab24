"""The safest useful reading of a message that no cue fits, given the conversation."""

from agent.requests import (
    Beyond,
    Chat,
    Decline,
    Discount,
    FollowUp,
    Policy,
    Request,
    ShowQuote,
    SmallTalk,
)
from agent.understanding.courtesy import SHORT_ANSWER, carries_on
from agent.understanding.pieces import Role
from agent.understanding.situation import Situation
from index.portuguese import real_words

_CARRIED_ON: dict[str, Request] = {
    "proposal": Discount(),
    **{kind.value: Decline(kind) for kind in (Beyond.ADVICE, Beyond.PRIVATE, Beyond.OVERRIDE)},
}


_SMALL_WORDS = (Role.PLAIN, Role.LINK, Role.MEASURE)


def last_resort(now: Situation) -> list[Request]:
    message = now.message
    worded = [piece for piece in message.pieces if piece.role is not Role.BREAK]
    gibberish = sum(p.role is Role.UNKNOWN and p.word not in real_words() for p in worded)
    if 2 * gibberish >= len(worded):
        return [Decline(Beyond.UNCLEAR)]
    asks = message.has("question") or carries_on(now)
    ordinary = all(piece.role in _SMALL_WORDS for piece in worded)
    if request := _about_the_last_turn(now, asks=asks, ordinary=ordinary):
        return [request]
    lacks_subject = now.specific and not now.subject and len(worded) < SHORT_ANSWER
    if lacks_subject or (ordinary and now.asks):
        return [FollowUp()]
    return [_question(now, ordinary=ordinary) if asks else _remark(now, len(worded))]


def _about_the_last_turn(now: Situation, *, asks: bool, ordinary: bool) -> Request | None:
    """A message that brings nothing of its own goes on with what was being talked about."""
    message, topic = now.message, now.context.topic
    roles = [piece.role for piece in message.pieces if piece.role is not Role.BREAK]
    foreign = Role.EVERYDAY in roles
    hangs = carries_on(now) or message.has("pronoun")
    insists = (asks and hangs) or (len(roles) > 2 and (ordinary or not asks))
    if insists and topic in _CARRIED_ON:
        return _CARRIED_ON[topic]
    if not asks:
        return None
    if topic == "policy" and (hangs or not foreign):
        return Policy(message.original)
    if topic == "quote" and now.context.lines and ordinary:
        return ShowQuote()
    says_more = any(role not in (Role.PLAIN, Role.LINK) for role in roles)
    says_more = says_more or (len(roles) > 1 and message.at(0).word == "ele")
    says_more = says_more or (len(roles) > 2 and not message.has("want"))
    if now.subject and (hangs or not foreign) and says_more:
        return FollowUp(asks=message.original)
    return None


def _question(now: Situation, *, ordinary: bool) -> Request:
    """Near the trade it gets the offer of a person. Only foreign words make it another subject."""
    message = now.message
    if any(piece.role in (Role.NOUN, Role.QUALIFIER) for piece in message.pieces):
        return Decline(Beyond.ADVICE)
    if ordinary and message.has("want", "buy"):
        return FollowUp() if now.subject else SmallTalk(Chat.INVITE)
    if message.has("about_the_shop"):
        return Policy(message.original)
    if ordinary and now.subject:
        return FollowUp(asks=message.original)
    return Decline(Beyond.ADVICE if message.has("job") else Beyond.OFF_TOPIC)


def _remark(now: Situation, length: int) -> Request:
    if length > 2 * SHORT_ANSWER or now.named:
        return Decline(Beyond.UNCLEAR)
    makes_sense = length > 2 or now.context.topic not in ("", Beyond.UNCLEAR)
    return SmallTalk(Chat.OKAY) if makes_sense else Decline(Beyond.UNCLEAR)
