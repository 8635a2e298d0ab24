"""A model's part in a turn: read the message, then word a lookup's answer, within a budget."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from time import monotonic
from typing import Any

from pydantic import TypeAdapter

from agent.model import prompts
from agent.model.calls import understanding_of
from agent.model.client import ModelClient, ModelTimeoutError
from agent.model.completion import Completion
from agent.model.facts import Fields, PastTurn, conversation_fields, peek_fields
from agent.model.forms import fill
from agent.model.forms.base import Form
from agent.model.grounding.grounds import Grounds
from agent.model.grounding.message import UngroundedError
from agent.model.schemas import tool_definitions
from agent.model.settings import ModelSettings
from agent.requests import Understanding
from agent.turns.interpreter import ModelError, Rejected
from agent.turns.machine import Heard
from guardrails.evidence import Evidence

MOST_TOOL_CALLS = 16
TURNS_RECALLED = 4
LONGEST_DRAFT = 4000  # characters; a WhatsApp message holds 4,096
STALLS_BEFORE_REST = 3
REST_SECONDS = 60

_CHARACTERS_PER_TOKEN = 3
_LONGEST_NOTE = 1000
_LONGEST_REFUSAL = 2000
_NOT_RUN: Fields = {"error": "not run: repeat it with the other calls"}
_JSON_STRING = TypeAdapter(str)
_MARKDOWN = re.compile(r"\*\*|`|^#+ ", re.MULTILINE)


class ModelInterpreter:
    """Shared by all conversations.

    `spent_today` returns the tokens recorded so far today. `recent_turns` returns at most so many
    of a conversation's last turns since a moment, the oldest first.
    """

    def __init__(
        self,
        settings: ModelSettings,
        spent_today: Callable[[], int],
        recent_turns: Callable[[str, datetime, int], Sequence[PastTurn]],
    ) -> None:
        self.settings = settings
        self.spent_today = spent_today
        self.recent_turns = recent_turns
        self.tool_options: dict[str, Any] = {
            "tools": tool_definitions(strict=settings.strict_tools)
        }
        if settings.require_tool:
            self.tool_options["tool_choice"] = "required"
        self._client = ModelClient(settings)
        self._stalls = 0
        self._stalled_at = 0.0

    def begin(self, heard: Heard, conversation: str) -> "Consultation":
        if self._stalls >= STALLS_BEFORE_REST and monotonic() < self._stalled_at + REST_SECONDS:
            raise ModelError("the server keeps stalling, so customers are not kept waiting for it")
        return Consultation(self, heard, conversation)

    def complete(self, request: dict[str, Any], deadline: float) -> Completion:
        try:
            completion = self._client.complete(request, deadline)
        except ModelTimeoutError:
            self._stalls += 1
            self._stalled_at = monotonic()
            raise
        self._stalls = 0
        return completion


class Consultation:
    """One turn's calls. Each spends the budget, so no model can loop."""

    def __init__(self, model: ModelInterpreter, heard: Heard, conversation: str) -> None:
        self._model = model
        self._heard = heard
        self._conversation = conversation
        self._trace = heard.trace
        self._deadline = monotonic() + model.settings.turn_seconds
        self._calls_left = model.settings.calls_per_turn

    def understand(self) -> Understanding | None:
        """Only tool calls are read: text before or beside them precedes the facts."""
        messages, corrected = self._opening(), False
        while self._calls_left:
            completion = self._ask("understand", messages, **self._model.tool_options)
            if len(completion.calls) > MOST_TOOL_CALLS:
                raise ModelError(f"the model made {len(completion.calls)} tool calls at once")
            try:
                read = self._read(completion)
            except UngroundedError as error:
                reason = str(error)[:_LONGEST_REFUSAL]
                self._trace.note("calls_refused", reason=reason)
                if corrected or not completion.calls:
                    break
                read, corrected = [{"error": reason}, *[_NOT_RUN] * len(completion.calls[1:])], True
            if isinstance(read, Understanding):
                return read
            messages = [*messages, *prompts.tool_results(completion, read, len(messages))]
        self._trace.wrong_tool = True
        return None

    def _opening(self) -> prompts.Messages:
        heard, scene = self._heard, self._heard.scene
        since = scene.now - timedelta(minutes=scene.settings.context_minutes)
        recent = self._model.recent_turns(self._conversation, since, TURNS_RECALLED)
        fields = conversation_fields(recent, scene, heard.context)
        written = {"as_written": heard.message} if heard.gloss else {}
        return prompts.understanding(heard.words, {**fields, **written})

    def _read(self, completion: Completion) -> Understanding | list[Fields]:
        """Return what the calls settle on, or a result for each if the model is still looking."""
        heard, forms = self._heard, [fill(call.name, call.arguments) for call in completion.calls]
        if not forms:
            raise UngroundedError("the model called no tool")
        settled = [form for form in forms if isinstance(form, Form)]
        if len(settled) == len(forms):
            return understanding_of(settled, Grounds(heard.words, heard.scene, heard.context))
        left = {"may_peek_again": self._calls_left > 1}
        return [
            _NOT_RUN if isinstance(form, Form) else peek_fields(form.query, heard.scene) | left
            for form in forms
        ]

    def write(self, evidence: Evidence, plain: str, rejected: Rejected | None) -> str | None:
        if not self._calls_left:
            return None
        messages = prompts.writing(self._heard.message, evidence, plain, rejected)
        completion = self._ask("write", messages)
        if completion.calls:
            raise ModelError("the model called a tool when asked for the reply")
        draft = _plain_text(completion.text)
        if not draft or len(draft) > LONGEST_DRAFT:
            raise ModelError(f"the draft has {len(draft)} characters")
        return draft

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
