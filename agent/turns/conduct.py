"""Driving the state machine, with a model when there is one and the built-in reader behind it."""

from agent.requests import Beyond, Decline, Understanding
from agent.resolving.resolver import understand
from agent.turns.interpreter import Interpreter, ModelError, ModelTurn, Rejected
from agent.turns.machine import Checked, Grounded, Heard, Stopped
from agent.turns.turn import Act

_DRAFTS = 2  # the first, and one rewrite with the reasons


def conduct(heard: Heard, interpreter: Interpreter | None, conversation: str) -> Checked:
    """`conversation` names the one whose last turns a model is shown."""
    try:
        understanding, model = _read(heard, interpreter, conversation)
    except Exception as error:  # understanding searches too, so it fails as a tool does
        heard.trace.note("tool_failed", error=repr(error))
        return Stopped(heard).apologise()
    state = heard.understood_as(understanding).run_tools()
    if isinstance(state, Stopped):
        return state.apologise()
    return (_draft(model, state) if model else None) or state.check_blocks()


def _read(
    heard: Heard, interpreter: Interpreter | None, conversation: str
) -> tuple[Understanding, ModelTurn | None]:
    """Return what to do, and the model unless there is none or it has failed."""
    message, scene, context, trace = heard.words, heard.scene, heard.context, heard.trace
    if len(heard.message) > scene.settings.max_message_chars:
        return Understanding((Decline(Beyond.TOO_LONG),), Act.OTHER), None
    if interpreter:
        try:
            model = interpreter.begin(heard, conversation)
            return model.understand() or understand(message, scene, context, trace), model
        except ModelError as error:
            trace.note("model_failed", error=str(error))
    return understand(message, scene, context, trace), None


def _draft(model: ModelTurn, state: Grounded) -> Checked | None:
    rows, rejected = state.rows, None
    if rows is None:
        return None
    for _ in range(_DRAFTS):
        try:
            draft = model.write(rows, state.plain, rejected)
        except ModelError as error:
            state.heard.trace.note("model_failed", error=str(error))
            return None
        if draft is None:
            return None
        checked = state.check_draft(draft)
        if isinstance(checked, Checked):
            return checked
        rejected = Rejected(draft, checked.violations)
    return None
