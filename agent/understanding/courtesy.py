"""Greetings, thanks and other small talk."""

from agent.requests import (
    Beyond,
    Chat,
    Decline,
    Request,
    SmallTalk,
)
from agent.understanding.pieces import Role
from agent.understanding.situation import Situation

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
    if carries_on(now) and not message.has(*_PARTING, *GREETINGS, "identity", "no"):
        return []
    kind = next((kind for cue, kind in _COURTESIES.items() if message.has(cue)), None)
    return [SmallTalk(kind)] if kind else []


def carries_on(now: Situation) -> bool:
    """Whether the message is a question that hangs on the one before."""
    message = now.message
    opens = message.at(0).word in ("e", "mas", "nem", "entao", "se") and len(message.pieces) > 1
    opens = opens and not any(span.start == 0 for span in message.find("hello"))
    return opens or message.at(len(message.pieces) - 1).word == "?!"
