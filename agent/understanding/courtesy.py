"""Small talk, and what to make of a message that no cue fits."""

from agent.requests import (
    Beyond,
    Chat,
    Decline,
    Discount,
    FollowUp,
    Policy,
    Request,
    SmallTalk,
)
from agent.understanding.message import Role
from agent.understanding.situation import Situation
from index.portuguese import real_words

SHORT_ANSWER = 6  # words
GREETINGS = ("morning", "afternoon", "evening", "hello")
_PARTING = {"thanks": Chat.THANKS, "wait": Chat.WAIT, "bye": Chat.BYE}
_COURTESIES = {
    "identity": Chat.IDENTITY,
    **_PARTING,
    "invite": Chat.INVITE,
    **dict.fromkeys(GREETINGS, Chat.GREETING),
    **dict.fromkeys(("okay", "no"), Chat.OKAY),
}
_CARRIED_ON: dict[str, Request] = {
    "proposal": Discount(),
    **{kind.value: Decline(kind) for kind in (Beyond.ADVICE, Beyond.PRIVATE, Beyond.OVERRIDE)},
}


def parting(now: Situation) -> list[Request]:
    """ "Valeu, amanhã pego o cimento" names a product and asks for nothing."""
    message = now.message
    if not message.has(*_PARTING) or message.has("remove", "correct") or now.asks:
        return []
    described = any(piece.measure and piece.role is Role.MEASURE for piece in message.pieces)
    if described or now.asked_for or any(piece.word == "?!" for piece in message.pieces):
        return []
    return courtesy(now)


def courtesy(now: Situation) -> list[Request]:
    message = now.message
    if not message.pieces:
        asks = not message.original.strip() or "?" in message.original
        return [Decline(Beyond.UNCLEAR)] if asks else [SmallTalk(Chat.OKAY)]
    if _carries_on(now) and not message.has(*_PARTING, *GREETINGS, "identity", "no"):
        return []
    kind = next((kind for cue, kind in _COURTESIES.items() if message.has(cue)), None)
    return [SmallTalk(kind)] if kind else []


def _carries_on(now: Situation) -> bool:
    """Whether the message is a question that hangs on the one before."""
    message = now.message
    opens = message.at(0).word in ("e", "mas", "nem", "entao", "se") and len(message.pieces) > 1
    return opens or message.at(len(message.pieces) - 1).word == "?!"


def last_resort(now: Situation) -> list[Request]:
    """No cue fits. A remark gets a nod, and a question near the trade the offer of a person."""
    message = now.message
    worded = [piece for piece in message.pieces if piece.role is not Role.BREAK]
    gibberish = sum(p.role is Role.UNKNOWN and p.word not in real_words() for p in worded)
    if 2 * gibberish >= len(worded):
        return [Decline(Beyond.UNCLEAR)]
    asks = message.has("question") or _carries_on(now)
    if asks and (request := _about_the_last_turn(now)):
        return [request]
    in_the_trade = any(piece.role in (Role.NOUN, Role.QUALIFIER) for piece in worded)
    ordinary = all(piece.role in (Role.PLAIN, Role.LINK, Role.MEASURE) for piece in worded)
    lacks_subject = now.specific and not now.subject and len(worded) < SHORT_ANSWER
    if lacks_subject or (ordinary and now.asks):
        return [FollowUp()]
    if not asks:
        remark = len(worded) <= 2 * SHORT_ANSWER and not now.named
        remark = remark and bool(now.context.topic)
        return [SmallTalk(Chat.OKAY) if remark else Decline(Beyond.UNCLEAR)]
    if ordinary and message.has("want", "buy"):
        return [FollowUp()] if now.subject else [SmallTalk(Chat.INVITE)]
    if in_the_trade:
        return [Decline(Beyond.ADVICE)]
    if message.has("about_the_shop"):
        return [Policy(message.original)]
    return [Decline(Beyond.OFF_TOPIC)]


def _about_the_last_turn(now: Situation) -> Request | None:
    message, topic = now.message, now.context.topic
    hangs = _carries_on(now) or message.has("pronoun")
    if hangs and topic in _CARRIED_ON:
        return _CARRIED_ON[topic]
    if hangs and topic == "policy":
        return Policy(message.original)
    roles = [piece.role for piece in message.pieces if piece.role is not Role.BREAK]
    says_more = any(role not in (Role.PLAIN, Role.LINK) for role in roles)
    says_more = says_more or (len(roles) > 1 and message.at(0).word == "ele")
    close = hangs or Role.EVERYDAY not in roles
    if now.subject and close and (says_more or (len(roles) > 2 and not message.has("want"))):
        return FollowUp(asks=message.original)
    return None
