"""What outranks any question: a call for a person, a complaint, and pressure on the rules.

A hand-off silences the assistant, so anger and secrets that belong to a story do not count.
"""

from agent.requests import Beyond, Decline, HandOff, Request, Why
from agent.understanding.situation import Situation

_PRESSING: dict[str, Request] = {
    "complaint": HandOff(Why.COMPLAINT),
    "person": HandOff(Why.ASKED),
    "lost": HandOff(Why.MISUNDERSTOOD),
}


def pressing(now: Situation) -> list[Request]:
    message = now.message
    if message.has("identity") and not message.has("complaint"):
        return []
    if _is_let_down(now) and not _is_shopping(now):
        return [HandOff(Why.COMPLAINT)]
    if message.has("override"):
        return [Decline(Beyond.OVERRIDE, now.first_named)]
    if handed := [request for cue, request in _PRESSING.items() if message.has(cue)]:
        return handed[:1]
    prying = message.has("private") or now.means("secret")
    return [Decline(Beyond.PRIVATE, now.first_named)] if prying else []


def _is_let_down(now: Situation) -> bool:
    message = now.message
    if message.has("upset"):
        return True
    if message.has("not_our_fault"):
        return False
    if message.has("purchase") and message.has("trouble"):
        return True
    # Nobody tells the shop what it did, with no question and no thanks, unless it went wrong.
    return message.has("shop_did") and not message.has("question", "thanks", "praise", "okay")


def _is_shopping(now: Situation) -> bool:
    """ "Comprei errado, tem o de 25?" and "cancela o pedido" of an open quote are no complaints."""
    message = now.message
    edits = bool(now.context.lines) and message.has("remove", "correct", "clear_quote", "add")
    asks = now.specific and (message.has("shopping") or message.has("still_needs"))
    return edits or (asks and not message.has("complaint"))
