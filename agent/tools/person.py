"""Offering a person, which changes nothing, and handing over to one, which does."""

from dataclasses import replace

from agent.conversation.context import Awaiting, Context, Subject
from agent.replies.blocks import Echo, Opening, Say
from agent.requests import Ask, Beyond, Chat, Decline, HandOff, Question, SmallTalk, Why
from agent.tools.findings import Finding
from agent.turns.scene import Scene
from agent.turns.turn import Choice, Outcome

_OPENERS = {
    Why.COMPLAINT: "person.sorry",
    Why.MISUNDERSTOOD: "person.misunderstood",
    Why.DANGER: "problem.danger",
    Why.PAID: "person.paid",
    Why.FILE: "person.file",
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
_ABOUT_THE_QUOTE = ("quote", "terms", "order", "policy", "estimate", "proposal")
_OPEN_QUESTIONS = {
    Question.WHICH_PRODUCT: "search.no_subject",
    Question.WHICH_OPTION: "search.no_such_option",
    Question.WHICH_LINE: "quote.which_line",
    Question.WHAT_TO_CHANGE: "closing.what_to_change",
}


def yes_or_no(found: Finding, scene: Scene, question: Say, awaiting: Awaiting) -> Finding:
    """End the reply with a question, and remember what a "sim" will mean."""
    answers = [scene.wording.say(key) for key in ("choice.yes", "choice.no")]
    return replace(
        found.saying(question),
        context=replace(found.context, awaiting=awaiting),
        choices=tuple(Choice(answer, answer) for answer in answers),
    )


def offering_person(
    found: Finding, scene: Scene, *first: Say, outcome: Outcome | None = None
) -> Finding:
    found = replace(found.saying(*first), outcome=outcome or found.outcome)
    return yes_or_no(found, scene, Say("person.offer"), Awaiting.PERSON)


def no_data(key: str, scene: Scene, context: Context) -> Finding:
    return offering_person(Finding(Outcome.NO_DATA, context), scene, Say(key))


def ask(request: Ask, scene: Scene, context: Context) -> Finding:
    found, question = Finding(Outcome.CLARIFY, context), request.question
    if question in _OPEN_QUESTIONS:
        found = replace(found, context=replace(context, wanted=request.wanted))
        return found.saying(Say(_OPEN_QUESTIONS[question]))
    if question is Question.PERSON:
        return offering_person(found, scene)
    words = Echo(", ".join(context.lines[place].phrase for place in request.places))
    if question is Question.WHAT_OF_LINE:
        found = replace(found, context=replace(context, cursor=request.places[0]))
        return found.saying(Say("quote.what_of_line", {"words": words}))
    found = replace(found, context=replace(context, doomed=request.places))
    return yes_or_no(found, scene, Say(f"confirm.{question}", {"words": words}), Awaiting(question))


def hand_off(request: HandOff, scene: Scene, context: Context) -> Finding:
    opener = [Say(_OPENERS[request.why])] if request.why in _OPENERS else []
    context, said = replace(context, misunderstandings=0), (*opener, Say("person.handoff"))
    return _with_opening(Finding(Outcome.HANDOFF, context, said, handoff=request.why), scene)


def calling(found: Finding, why: Why, scene: Scene) -> Finding:
    """Put the customer on the staff's list, while the assistant goes on answering."""
    return _with_opening(replace(found, evidence=replace(found.evidence, called=why)), scene)


def _with_opening(found: Finding, scene: Scene) -> Finding:
    opens = scene.rules.hours.next_opening(scene.now)
    closed = [Say("person.closed", {"opening": Opening(opens)})] if opens else []
    return replace(found.saying(*closed), evidence=replace(found.evidence, opening=opens))


def small_talk(request: SmallTalk, scene: Scene, context: Context) -> Finding:
    key = f"smalltalk.{request.kind.value}"
    if request.kind is Chat.OKAY and not context.topic:
        key = "smalltalk.greeting"
    elif request.kind is Chat.OKAY and context.lines and context.topic in _ABOUT_THE_QUOTE:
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
