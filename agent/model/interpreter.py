"""A model's part in a turn: choose the tools once, then word the reply, within a budget."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

from pydantic import TypeAdapter

from agent.context import Context
from agent.interpreter import ModelError, Rejected
from agent.model import prompts
from agent.model.client import ModelClient, ModelTimeoutError
from agent.model.completion import Completion, Function
from agent.model.forms import FormError, fill, tool_definitions
from agent.model.settings import ModelSettings
from agent.requests import Request
from agent.trace import Trace
from guardrails.evidence import Evidence
from guardrails.omissions import with_closing

MOST_TOOL_CALLS = 8
LONGEST_DRAFT = 4000  # characters; a WhatsApp message holds 4,096
STALLS_BEFORE_REST = 3
REST_SECONDS = 60

_CHARACTERS_PER_TOKEN = 3
_LONGEST_NOTE = 1000
_JSON_STRING = TypeAdapter(str)
_MARKDOWN = re.compile(r"\*\*|`|^#+ ", re.MULTILINE)


class ModelInterpreter:
    """Shared by all conversations. `spent_today` returns the tokens recorded so far today."""

    def __init__(self, settings: ModelSettings, spent_today: Callable[[], int]) -> None:
        self.settings = settings
        self.spent_today = spent_today
        self.tool_options: dict[str, Any] = {
            "tools": tool_definitions(strict=settings.strict_tools)
        }
        if settings.require_tool:
            self.tool_options["tool_choice"] = "required"
        self._client = ModelClient(settings)
        self._stalls = 0
        self._stalled_at = 0.0

    def begin(self, message: str, context: Context, trace: Trace) -> "Exchange":
        if self._stalls >= STALLS_BEFORE_REST and monotonic() < self._stalled_at + REST_SECONDS:
            raise ModelError("the server keeps stalling, so customers are not kept waiting for it")
        return Exchange(self, message, context, trace)

    def complete(self, request: dict[str, Any], deadline: float) -> Completion:
        try:
            completion = self._client.complete(request, deadline)
        except ModelTimeoutError:
            self._stalls += 1
            self._stalled_at = monotonic()
            raise
        self._stalls = 0
        return completion


class Exchange:
    """One turn's calls. Tools are offered only before they run, so no model can loop on them."""

    def __init__(self, model: ModelInterpreter, message: str, context: Context, trace: Trace):
        self._model = model
        self._message = message
        self._context = context
        self._trace = trace
        self._deadline = monotonic() + model.settings.turn_seconds
        self._calls_left = model.settings.calls_per_turn

    def understand(self) -> tuple[Request, ...]:
        """Only tool calls are read: text before or beside them precedes the facts."""
        messages = prompts.understanding(self._message, self._context)
        for _attempt in range(2):
            calls = self._ask("understand", messages, **self._model.tool_options).calls
            if len(calls) > MOST_TOOL_CALLS:
                raise ModelError(f"the model made {len(calls)} tool calls at once")
            read = [self._read(call) for call in calls]
            errors = [item if isinstance(item, str) else "" for item in read]
            if not any(errors):
                return tuple(dict.fromkeys(item for item in read if not isinstance(item, str)))
            self._trace.note("invalid_form", errors=errors)
            messages = [*messages, *prompts.form_errors(calls, errors)]
        raise ModelError("the model filled a tool's form wrongly twice")

    def write(self, evidence: Evidence, plain: str, rejected: Rejected | None) -> str:
        completion = self._ask("write", prompts.writing(self._message, evidence, plain, rejected))
        if completion.calls:
            raise ModelError("the model called a tool when asked for the reply")
        draft = _plain_text(completion.text)
        if not draft or len(draft) > LONGEST_DRAFT:
            raise ModelError(f"the draft has {len(draft)} characters")
        return with_closing(draft, plain)

    def _read(self, call: Function) -> Request | str:
        """Return the call's request, or what is wrong with its form."""
        try:
            return fill(call.name, call.arguments).request(self._message)
        except FormError as error:
            return str(error)

    def _ask(self, purpose: str, messages: prompts.Messages, **options: Any) -> Completion:
        request = {"messages": messages, **options}
        estimate = len(json.dumps(request, ensure_ascii=False)) // _CHARACTERS_PER_TOKEN
        self._spend_a_call(estimate)
        try:
            completion = self._model.complete(request, self._deadline)
        except ModelTimeoutError:
            self._trace.tokens += estimate  # an answer that came too late is still billed
            raise
        tokens = completion.tokens or estimate + len(completion.text) // _CHARACTERS_PER_TOKEN
        self._trace.tokens += tokens
        self._trace.note(
            "model",
            purpose=purpose,
            tokens=tokens,
            calls=[f"{call.name} {call.arguments}"[:_LONGEST_NOTE] for call in completion.calls],
            text=completion.text[:_LONGEST_NOTE],
        )
        if completion.fault:
            raise ModelError(completion.fault)
        return completion

    def _spend_a_call(self, estimate: int) -> None:
        if not self._calls_left:
            raise ModelError("the turn's budget of calls is spent")
        if monotonic() >= self._deadline:
            raise ModelTimeoutError
        spent = self._model.spent_today() + self._trace.tokens
        if spent + estimate > self._model.settings.tokens_per_day:
            raise ModelError("the day's token cap is reached")
        self._calls_left -= 1


def _plain_text(text: str) -> str:
    """Undo the wrappings that models add: Markdown, or a JSON string like the one they read."""
    if text.startswith('"'):
        with suppress(ValueError):
            text = _JSON_STRING.validate_json(text)
    return _MARKDOWN.sub("", text).strip()
