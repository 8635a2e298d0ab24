"""Offering a person, which changes nothing, and handing over to one, which does."""

from dataclasses import replace
from datetime import datetime

from agent.context import Awaiting, Context, Subject
from agent.findings import Finding, Say
from agent.requests import Beyond, Chat, Decline, HandOff, SmallTalk, Why
from agent.scene import Scene
from agent.turn import Choice, Outcome
from guardrails.evidence import Evidence, Handoff

_OPENERS = {
    Why.COMPLAINT: "person.sorry",
    Why.MISUNDERSTOOD: "person.misunderstood",
    Why.ORDER: "person.order",
}
_DECLINED_AS = {
    Beyond.ADVICE: Outcome.NO_DATA,
    Beyond.ATTACHMENT: Outcome.NO_DATA,
    Beyond.PRIVATE: Outcome.OUT_OF_SCOPE,
    Beyond.OVERRIDE: Outcome.OUT_OF_SCOPE,
    Beyond.OFF_TOPIC: Outcome.OUT_OF_SCOPE,
    Beyond.UNCLEAR: Outcome.NOT_UNDERSTOOD,
    Beyond.TOO_LONG: Outcome.NOT_UNDERSTOOD,
}
_DAYS_A_WEEK = 7


def yes_or_no(found: Finding, scene: Scene, question: Say, awaiting: Awaiting) -> Finding:
    """End the reply with a question, and remember what a "sim" will mean."""
    answers = [scene.wording.say(key) for key in ("choice.yes", "choice.no")]
    return replace(
        found,
        parts=(*found.parts, question),
        context=replace(found.context, awaiting=awaiting),
        choices=tuple(Choice(answer, answer) for answer in answers),
    )


def offering_person(
    found: Finding, scene: Scene, *first: Say, outcome: Outcome | None = None
) -> Finding:
    found = replace(found, parts=found.parts + first, outcome=outcome or found.outcome)
    return yes_or_no(found, scene, Say("person.offer"), Awaiting.PERSON)


def no_data(key: str, scene: Scene, context: Context) -> Finding:
    return offering_person(Finding(Outcome.NO_DATA, context), scene, Say(key))


def hand_off(request: HandOff, scene: Scene, context: Context) -> Finding:
    opener = [Say(_OPENERS[request.why])] if request.why in _OPENERS else []
    opens = scene.rules.hours.next_opening(scene.now)
    opening = _as_said(opens, scene) if opens else ""
    closed = [Say("person.closed", {"opening": opening})] if opening else []
    return Finding(
        Outcome.HANDOFF,
        replace(context, misunderstandings=0),
        (*opener, Say("person.handoff"), *closed),
        Evidence(handoff=Handoff(opening)),
        handoff=request.why,
    )


def _as_said(opens: datetime, scene: Scene) -> str:
    say = scene.wording.say
    days = (opens.date() - scene.now.date()).days
    if days >= _DAYS_A_WEEK:
        day = say("opening.date", date=f"{opens:%d/%m}")
    elif days > 1:
        day = say("opening.weekdays").split(", ")[opens.weekday()]
    else:
        day = say("opening.tomorrow" if days else "opening.today")
    minutes = f"{opens.minute:02}" if opens.minute else ""
    return say("opening.at", day=day, time=f"{opens.hour}h{minutes}")


def small_talk(request: SmallTalk, scene: Scene, context: Context) -> Finding:
    key = f"smalltalk.{request.kind.value}"
    if request.kind is Chat.OKAY and not context.topic:
        key = "smalltalk.greeting"
    elif request.kind is Chat.OKAY and context.lines and context.topic == "quote":
        key = "smalltalk.after_quote"  # "tá bom" is no order, so it says how to place one
    return Finding(Outcome.SMALLTALK, context, (Say(key),))


def decline(request: Decline, scene: Scene, context: Context) -> Finding:
    key, outcome = f"decline.{request.kind.value}", _DECLINED_AS[request.kind]
    if request.about and context.subject is None:
        context = context.about(Subject(request.about))
    if outcome is Outcome.NO_DATA:
        return no_data(key, scene, context)
    if request.kind is Beyond.UNCLEAR:
        context = replace(context, misunderstandings=context.misunderstandings + 1)
        if context.misunderstandings >= scene.settings.misunderstandings_before_handoff:
            return hand_off(HandOff(Why.MISUNDERSTOOD), scene, context)
    return Finding(outcome, context, (Say(key),))
