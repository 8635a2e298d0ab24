"""Driving the state machine, with a model when there is one and the built-in path behind it."""

from agent.interpreter import Interpreter, ModelError, ModelTurn, Rejected
from agent.machine import Checked, Grounded, Heard, Stopped
from agent.model.vetting import vet
from agent.requests import Beyond, Decline
from agent.understanding.reader import Reading, understand

_DRAFTS = 2  # the first, and one rewrite with the reasons


def conduct(heard: Heard, interpreter: Interpreter | None) -> Checked:
    try:
        reading, model = _read(heard, interpreter)
    except Exception as error:  # understanding searches too, so it fails as a tool does
        heard.trace.note("tool_failed", error=repr(error))
        return Stopped(heard).apologise()
    state = heard.understood_as(reading.requests).run_tools()
    if isinstance(state, Stopped):
        return state.apologise()
    drafted = _draft(model, state) if model else None
    greeting = heard.scene.wording.say(reading.greeting) if reading.greeting else ""
    return drafted or state.check_plain(greeting)


def _read(heard: Heard, interpreter: Interpreter | None) -> tuple[Reading, ModelTurn | None]:
    """Return the requests to run, and the model unless there is none or it has failed."""
    message, scene, context, trace = heard.message, heard.scene, heard.context, heard.trace
    if len(message) > scene.settings.max_message_chars:
        return Reading((Decline(Beyond.TOO_LONG),)), None
    own = understand(message, scene, context)
    if interpreter is None:
        return own, None
    try:
        model = interpreter.begin(message, context, trace)
        proposed = model.understand()
    except ModelError as error:
        trace.note("model_failed", error=str(error))
        return own, None
    requests = vet(proposed, own.requests, message, context, scene.index, trace)
    return Reading(requests, own.greeting), model


def _draft(model: ModelTurn, state: Grounded) -> Checked | None:
    rejected = None
    for _ in range(_DRAFTS):
        try:
            draft = model.write(state.evidence, state.plain, rejected)
        except ModelError as error:
            state.heard.trace.note("model_failed", error=str(error))
            return None
        checked = state.check_draft(draft)
        if isinstance(checked, Checked):
            return checked
        rejected = Rejected(draft, checked.violations)
    return None
