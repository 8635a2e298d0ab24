"""Driving the state machine, with a model when there is one and the built-in path behind it."""

from agent.interpreter import Interpreter, ModelError, ModelTurn, Rejected
from agent.machine import Checked, Grounded, Heard, Stopped
from agent.model.vetting import vet
from agent.requests import Beyond, Decline, Request
from agent.understanding.reader import Reading, understand

_DRAFTS = 2  # the first, and one rewrite with the reasons


def conduct(heard: Heard, interpreter: Interpreter | None) -> Checked:
    if len(heard.message) > heard.scene.settings.max_message_chars:
        reading, interpreter = Reading((Decline(Beyond.TOO_LONG),)), None
    else:
        try:
            reading = understand(heard.message, heard.scene, heard.context)
        except Exception as error:  # it searches too, so it fails as a tool does
            heard.trace.note("tool_failed", error=repr(error))
            return Stopped(heard).apologise()
    model, requests = _consult(interpreter, heard, reading.requests)
    state = heard.understood_as(requests).run_tools()
    if isinstance(state, Stopped):
        return state.apologise()
    drafted = _draft(model, state) if model else None
    greeting = heard.scene.wording.say(reading.greeting) if reading.greeting else ""
    return drafted or state.check_plain(greeting)


def _consult(
    interpreter: Interpreter | None, heard: Heard, own: tuple[Request, ...]
) -> tuple[ModelTurn | None, tuple[Request, ...]]:
    """Return the model, unless it failed, and its requests, unless they cannot be trusted."""
    if interpreter is None:
        return None, own
    try:
        model = interpreter.begin(heard.message, heard.context, heard.trace)
        requests = model.understand()
    except ModelError as error:
        heard.trace.note("model_failed", error=str(error))
        return None, own
    index = heard.scene.index
    return model, vet(requests, own, heard.message, heard.context, index, heard.trace)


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
