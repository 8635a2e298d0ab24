"""Answers to the assistant's own questions, and stock alerts."""

from agent.context import Awaiting
from agent.requests import (
    AddToQuote,
    Alert,
    CancelAlert,
    Edit,
    EditQuote,
    FollowUp,
    HandOff,
    Item,
    Request,
)
from agent.understanding.asides import RELAXING
from agent.understanding.changes import change_to
from agent.understanding.courtesy import SHORT_ANSWER
from agent.understanding.picks import pick_in
from agent.understanding.situation import Situation


def short_answer(now: Situation) -> list[Request]:
    """ "Sim" means whatever the last reply asked."""
    message, context = now.message, now.context
    awaiting, subject = context.awaiting, context.subject
    if awaiting is Awaiting.NOTHING or message.has("no"):
        return []
    pick = pick_in(now)
    short = len(message.pieces) <= SHORT_ANSWER and not now.specific and not now.asks
    agrees = (
        short and message.has("yes") and not message.has("more", "wait", "close_quote", *RELAXING)
    )
    agrees = agrees and all(piece.word not in ("nao", "?!") for piece in message.pieces)
    if awaiting is Awaiting.PERSON and agrees and not message.has("pronoun", "alert"):
        return [HandOff()]
    if awaiting is Awaiting.ALERT and agrees:
        return [Alert()]
    if awaiting is Awaiting.ALERT_CHOICE and pick is not None:
        return [FollowUp(pick=pick), Alert()]
    if agrees and subject and len(subject.listed) == 1:
        pick = 1
    if awaiting is Awaiting.LINE_CHOICE and agrees and pick:
        return [EditQuote(Edit.SET, pick=pick)]
    if awaiting is Awaiting.SUGGESTION and (pick or agrees) and not now.counted:
        line = context.wanted
        quoted = [AddToQuote((Item("", line.quantity, line.counted_in),))] if line else []
        return [FollowUp(pick=pick), *quoted] if pick else [FollowUp(pick=0)]
    return []


def alerts(now: Situation) -> list[Request]:
    if not now.message.has("cancel_alert", "alert"):
        return []
    phrase = now.recall(now.named[0]) if now.named else ""
    if now.message.has("cancel_alert"):
        return [CancelAlert(phrase)]
    if now.subject and (pick := pick_in(now)):
        return [FollowUp(pick=pick), Alert()]
    if now.subject and now.wants and (change := change_to(now.subject, now.wants[0], now)):
        phrase = now.scene.index.refine(now.subject.phrase, change)
    return [Alert(phrase)]
